"""Numbered files, such as marks_002.csv. Nothing in marks/ is ever written twice."""

from pathlib import Path


def add_numbered(folder: Path, pattern: str, content: bytes) -> Path:
    """Write the next file with a name such as "marks_*.csv", unless the newest says the same."""
    folder.mkdir(parents=True, exist_ok=True)
    newest = max(folder.glob(pattern.replace("*", "[0-9]" * 3)), default=None)
    if newest and newest.read_bytes() == content:
        return newest
    number = int(newest.stem[-3:]) + 1 if newest else 1
    path = folder / pattern.replace("*", f"{number:03}")
    with path.open("xb") as file:
        file.write(content)
    return path
