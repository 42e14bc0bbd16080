"""Grade the notebooks in submissions/ASSIGNMENT/. Write marks/ and feedback/.

This runs the students' code on your computer. Run it again after you mark the written answers,
or after late work arrives. It never changes a file in submissions/ or marks/.
"""

import argparse
import io
import sys
from pathlib import Path


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("assignment", help="such as hw1")
    parser.add_argument("--timeout", type=int, default=30, help="seconds for one cell (30)")
    parser.add_argument(
        "--accept-id",
        nargs="+",
        action="extend",
        default=[],
        metavar="NAME",
        help="grade NAME.ipynb with the ID that the student typed, now and in later runs",
    )
    here = Path(__file__).parent
    parser.add_argument("--folder", type=Path, default=here, help="the folder of source/")
    options = parser.parse_args()
    if options.timeout < 1:
        parser.error("--timeout must be 1 or more")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a name may have any letters

    from grading.round import grade  # slow, so Ctrl+C may come here too
    from grading.submission import Stop

    try:
        grade(options.folder.resolve(), options.assignment, options.timeout, options.accept_id)
    except Stop as error:
        sys.exit(str(error))
    except OSError as error:
        sys.exit(f"Cannot use {error.filename}: {error.strerror}. If it is open, close it.")


if __name__ == "__main__":
    try:
        main()
    except KeyboardInterrupt:
        sys.exit("\nStopped. No work is lost. Run the same command to go on.")
