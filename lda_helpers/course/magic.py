"""`%%exercise NAME`: run a student's cell apart from the lesson, and give a verdict under it."""

import re
import sys
import traceback
from typing import Any

from .exercises import Verdict, check
from .key_files import Key, find_key
from .scratch import FILENAME, run_apart

# What a line that failed may show, and what to do about it.
SLIPS = {
    r"\b0,\d|\d,0\d": "Write a decimal with a point, like 0.5, and not with a comma.",
    r"\^": "For a power, write ** and not ^.",
    r"\bln\(": "In Python, ln is np.log.",
}
UNKNOWN_NAME = (
    "If it is a word or a letter of your answer, put it in quotes. If it is a variable, check its "
    "spelling. If the lesson makes it, choose Run > Run All Above Selected Cell, and try again."
)


def register() -> None:
    """Teach IPython the magic, if this code runs in IPython."""
    shell = "IPython" in sys.modules and sys.modules["IPython"].get_ipython()
    if shell:
        shell.register_magic_function(exercise, "cell")
        shell.input_transformers_cleanup.append(_magic_first)


def exercise(name: str, code: str) -> None:
    """Run this cell on copies of the notebook's variables, and check its `answer`."""
    from IPython.core.error import UsageError
    from IPython.core.getipython import get_ipython
    from IPython.display import display

    try:
        key = find_key(name.partition("#")[0].strip())
    except LookupError as error:
        raise UsageError(str(error)) from None
    verdict = _verdict(code, get_ipython().user_ns, key)  # type: ignore[union-attr]
    display(verdict)
    folds = {"Hint": "" if verdict else key.hint, "Worked solution": key.solution}
    folds = {title: text for title, text in folds.items() if text}
    if folds:
        markdown = "\n\n".join(_folded(title, text) for title, text in folds.items())
        display({"text/markdown": markdown, "text/plain": ", ".join(folds)}, raw=True)


def _magic_first(lines: list[str]) -> list[str]:
    """IPython sees `%%exercise` only on a cell's first line, and a student may type above it."""
    for i, line in enumerate(lines):
        if line.lstrip().startswith("%%"):
            if line.split()[0] == "%%exercise":
                return [line.lstrip(), *lines[:i], "\n", *lines[i + 1 :]]
            break
    return lines


def _verdict(code: str, variables: dict[str, Any], key: Key) -> Verdict:
    try:
        made = run_apart(code, {name: v for name, v in variables.items() if name != "answer"})
    except KeyboardInterrupt:
        return Verdict(False, "Stopped. If your code did not end, look for an endless loop.")
    except (Exception, SystemExit) as error:
        return Verdict(False, f"Not yet. {_explained(error, code)}")
    if "answer" not in made:
        return Verdict(False, "Not yet. Put your result in the variable answer: answer = ...")
    return check(made["answer"], key.expected, key.hints)


def _explained(error: BaseException, code: str) -> str:
    """The student's own line that failed, Python's reason, and what to try."""
    frames = traceback.extract_tb(error.__traceback__)
    numbers = [frame.lineno for frame in frames if frame.filename == FILENAME]
    reason = str(error)
    if isinstance(error, SyntaxError) and error.filename == FILENAME:
        numbers, reason = [error.lineno], error.msg
    line = dict(enumerate(code.split("\n"), 1)).get(numbers[-1] or 0, "").strip() if numbers else ""
    advice = [text for slip, text in SLIPS.items() if re.search(slip, line.partition("#")[0])]
    if isinstance(error, NameError) and not advice:
        advice = [UNKNOWN_NAME]
    reason = f"{type(error).__name__}: {reason}"
    shown = [f"Python stopped at this line:\n    {_short(line)}" if line else "", _short(reason)]
    return "\n".join(filter(None, shown + advice))


def _short(text: str) -> str:
    return text if len(text) <= 400 else f"{text[:400]} [cut]"


def _folded(title: str, text: str) -> str:
    kind = "hint" if title == "Hint" else "result"  # rise.css unfolds a result on a slide
    return f'<details class="{kind}"><summary><b>{title}</b></summary>\n\n{text}\n\n</details>'
