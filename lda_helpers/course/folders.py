"""Where the course's data, docs and notebooks are."""

from pathlib import Path

PACKAGE = Path(__file__).resolve().parent.parent
# They lie inside an installed package, and beside the package in the project's own folder.
COURSE = PACKAGE if (PACKAGE / "data").is_dir() else PACKAGE.parent
