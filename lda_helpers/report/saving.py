"""What the workbook and the Word file share."""

import hashlib
import re
from collections.abc import Iterator
from itertools import count
from pathlib import Path


def numbered_paths(path: Path) -> Iterator[Path]:
    """a.docx, then a (2).docx, and so on: the names to try, so that no file is overwritten."""
    yield path
    yield from (path.with_stem(f"{path.stem} ({k})") for k in count(2))


def printable(text: str) -> str:
    """Office files cannot hold control characters."""
    return re.sub("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]", " ", text)


def file_digest(path: Path) -> str:
    """Text that changes whenever the file does."""
    return hashlib.sha256(path.read_bytes()).hexdigest()[:16]
