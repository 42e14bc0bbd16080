"""`python -m lda_helpers FOLDER` copies the lessons, the template and the homework to FOLDER."""

import argparse
import os
import shlex
import sys
from pathlib import Path

from .course.copies import copy_course
from .course.folders import COURSE


def open_command(folder: Path) -> str:
    """The command that opens JupyterLab on the folder, with the Python that runs this code."""
    if os.name != "nt":
        return shlex.join([sys.executable, "-m", "jupyterlab", str(folder)])
    python, place = (str(path).replace("'", "''") for path in (sys.executable, folder))
    return (
        f'Command Prompt:  "{sys.executable}" -m jupyterlab "{folder}"\n'
        f"PowerShell:      & '{python}' -m jupyterlab '{place}'"
    )


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m lda_helpers", description=__doc__)
    parser.add_argument("folder", type=Path, help="files that are already there stay as they are")
    folder = parser.parse_args().folder.expanduser().resolve()
    try:
        made = copy_course(COURSE, folder)
    except OSError as error:
        sys.exit(f"Cannot write {error.filename}: {error.strerror}. Choose another folder.")
    sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    print(f"Copied {sum(made)} files. Kept {made.count(False)} that were already there.")
    print("To get a clean notebook, rename or delete it, and copy the course again.")
    print("To carry on another day, click your cell and choose Run > Run All Above Selected Cell.")
    print("Run this command, and then open notebooks/01_crabs.ipynb:\n")
    print(open_command(folder))


if __name__ == "__main__":
    main()
