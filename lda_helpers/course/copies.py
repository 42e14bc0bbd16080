"""A student's own copies of the course. No file is ever overwritten.

start.py runs this file by itself, so it imports only the standard library.
"""

import json
import sys
from pathlib import Path

# The solved homework lies deeper than these patterns reach.
NOTEBOOKS = ["*.ipynb", "rise.css", "homework/*.ipynb"]
KEYS = "../lda_helpers/course/keys/"  # as the lessons link to them


def copy_notebooks(course: Path, folder: Path, keys: str = KEYS) -> list[bool]:
    """Copy the lessons, the template and the homework. Gives True for each file that is new."""
    return _copy(course / "notebooks", NOTEBOOKS, folder, keys)


def copy_course(course: Path, folder: Path) -> list[bool]:
    """Copy the notebooks, and all that they link to, to a folder outside the project."""
    # The keys move, because a folder called lda_helpers could hide the package from Python.
    return [
        *copy_notebooks(course, folder / "notebooks", "../keys/"),
        *_copy(Path(__file__).parent, ["keys/*.md"], folder),
        *_copy(course, ["data/*.csv", "data/README.md", "docs/*.md"], folder),
    ]


def _copy(origin: Path, patterns: list[str], folder: Path, keys: str = KEYS) -> list[bool]:
    made = []
    for source in sorted(path for pattern in patterns for path in origin.glob(pattern)):
        target = folder / source.relative_to(origin)
        made.append(not target.exists())
        if made[-1]:
            content = _unrun(source, keys) if source.suffix == ".ipynb" else source.read_bytes()
            target.parent.mkdir(parents=True, exist_ok=True)
            with target.open("xb") as file:  # "x" refuses to overwrite
                file.write(content)
    return made


def _unrun(path: Path, keys: str) -> bytes:
    """The notebook without its outputs, so that it does not look as if it has run."""
    try:
        notebook = json.loads(path.read_text("utf-8").replace(KEYS, keys))
    except ValueError:  # as after a merge conflict
        sys.exit(
            f"{path} is damaged. Move it out of the course's folder. If it is one of the "
            "course's own notebooks, put a newly downloaded one there. Then run this again."
        )
    notebook["metadata"].pop("widgets", None)
    for cell in notebook["cells"]:
        if cell["cell_type"] == "code":
            cell.update(outputs=[], execution_count=None)
    return (json.dumps(notebook, indent=1, ensure_ascii=False) + "\n").encode()
