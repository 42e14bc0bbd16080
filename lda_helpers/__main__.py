"""`python -m lda_helpers FOLDER` copies the lessons, the template and the homework to FOLDER."""

import argparse
import os
import shlex
import sys
from pathlib import Path

from .course.folders import COURSE

# The solved homework lies deeper than these patterns reach.
CONTENTS = [
    "notebooks/*.ipynb",
    "notebooks/rise.css",
    "notebooks/homework/*.ipynb",
    "data/*.csv",
    "data/README.md",
    "docs/*.md",
]


def lay_out(folder: Path) -> tuple[int, int]:
    """Copy each file that is not there yet. Gives the numbers of files copied and kept."""
    copied = kept = 0
    for source in sorted(path for pattern in CONTENTS for path in COURSE.glob(pattern)):
        target = folder / source.relative_to(COURSE)
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            with target.open("xb") as file:  # "x" refuses to overwrite
                file.write(source.read_bytes())
            copied += 1
        except FileExistsError:
            kept += 1
    return copied, kept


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
        copied, kept = lay_out(folder)
    except OSError as error:
        sys.exit(f"Cannot write {error.filename}: {error.strerror}. Choose another folder.")
    sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    print(f"Copied {copied} files. Kept {kept} that were already there.")
    print("Run this command, and then open notebooks/01_crabs.ipynb:\n")
    print(open_command(folder))


if __name__ == "__main__":
    main()
