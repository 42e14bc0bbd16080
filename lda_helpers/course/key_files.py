"""Read an exercise's key from a Markdown file. docs/instructors.md describes the form."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

KEYS = Path(__file__).with_name("keys")


@dataclass(frozen=True)
class Key:
    hint: str
    solution: str
    expected: Any
    hints: dict[str, Any]


def find_key(name: str) -> Key:
    """Look in the folder `keys` beside the notebook, and then among the course's own keys."""
    for file in [*sorted(Path("keys").glob("*.md")), *sorted(KEYS.glob("*.md"))]:
        opening, exercises = _sections(file.read_text("utf-8-sig", errors="replace"), "##")
        if name.casefold() in exercises:
            _, parts = _sections(exercises[name.casefold()], "###")
            values = _run(f"{opening}\n{parts.get('check', '')}", f"The key of {name} in {file}")
            hint, solution = parts.get("hint", ""), parts.get("solution", "")
            return Key(hint, solution, values["expected"], values.get("hints", {}))
    raise LookupError(
        f'No exercise is called "{name}". If you changed the line with %%exercise, undo that with '
        "Ctrl + Z. For your lecturer's own exercise, put their folder keys beside this notebook."
    )


def _sections(text: str, marks: str) -> tuple[str, dict[str, str]]:
    """The text before the first heading of this level, and the text under each heading."""
    opening, *rest = re.split(rf"^{marks} +(.*)$", text, flags=re.MULTILINE)
    pairs = zip(rest[::2], rest[1::2], strict=True)
    return opening, {title.strip().casefold(): body.strip() for title, body in pairs}


def _run(text: str, where: str) -> dict[str, Any]:
    """Run the blocks of Python in the text. They see none of the notebook's variables."""
    values: dict[str, Any] = {}
    try:
        exec("\n".join(re.findall(r"^```python *\n(.*?)^```", text, re.S | re.M)), values)
    except Exception as error:
        raise LookupError(f"{where} fails with {type(error).__name__}: {error}") from None
    if "expected" not in values:
        raise LookupError(f'{where} needs a block of Python under "### Check" that sets expected.')
    return values
