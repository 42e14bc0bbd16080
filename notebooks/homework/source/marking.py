"""What the hidden tests of every assignment share.

The tests lie in .py files so that they never depend on a variable in the student's notebook.
"""

import os
import sys
import traceback
from collections.abc import Callable, Mapping
from copy import deepcopy
from typing import Any

import numpy as np
import pandas as pd

import lda_helpers as lh

LIBRARIES = {"lda_helpers", "sklearn"}


class Mistake(AssertionError):
    """Its message goes on the student's feedback page. No other error's message does.

    The first line is the kind of mistake, which the lecturer's summary counts.
    """


def student_id() -> str:
    """The ID under which the work was handed in. In the solved notebook, its own ID."""
    return os.environ.get("HOMEWORK_STUDENT_ID") or sys.modules["__main__"].STUDENT_ID


def unequal_groups(table: pd.DataFrame, group: str, sizes: dict[str, int]) -> pd.DataFrame:
    """Rows that are no student's sample: the groups have different sizes, and are mixed."""
    rows = pd.concat([table[table[group] == name].tail(size) for name, size in sizes.items()])
    return rows.iloc[np.random.RandomState(1).permutation(len(rows))]


def by_hand(function: Callable[..., Any], *inputs: Any) -> Any:
    """Call a student's function. Fail if any code of the libraries runs, under any name."""
    inputs, modules, earlier = deepcopy(inputs), set(), sys.getprofile()
    sys.setprofile(lambda frame, *_: modules.add(frame.f_globals.get("__name__")))
    try:
        answer = function(*inputs)
    except ModuleNotFoundError:
        raise  # the lecturer must install it
    except Exception as error:
        raise Mistake(_crash(error, function)) from error
    finally:
        sys.setprofile(earlier)
    if used := LIBRARIES & {str(name).split(".")[0] for name in modules}:
        raise Mistake(f"This question is by hand, but your answer uses {', '.join(sorted(used))}.")
    if answer is None:
        raise Mistake("Your function gives nothing back. It must end with `return`.")
    return answer


def same(
    answer: Any, expected: Any, usual: Mapping[str, Any] | None = None, otherwise: str = ""
) -> None:
    """Fail unless the numbers agree to about four digits. Labels may come in any order.

    `usual` maps a message to the wrong answer that earns it. Any other wrong answer gets the
    message `otherwise`, or else the diagnosis of `lh.check`.
    """
    if _agrees(answer, expected):
        return
    fitting = [message for message, wrong in (usual or {}).items() if _agrees(answer, wrong)]
    raise Mistake(" Or: ".join(fitting) or otherwise or _diagnosis(answer, expected))


def _agrees(answer: Any, expected: Any) -> bool:
    try:
        if isinstance(answer, dict):
            answer = pd.Series(answer)
        if np.shape(answer) != np.shape(expected):
            return False
        if isinstance(expected, pd.Series | pd.DataFrame) and isinstance(answer, type(expected)):
            axes = zip(["index", "columns"], answer.axes, expected.axes, strict=False)
            answer = answer.reindex(
                **{axis: new for axis, old, new in axes if not _unlabelled(old)}
            )
        values = np.asarray(answer, dtype=complex)  # np.linalg.eig can give complex numbers
        return np.allclose(values, np.asarray(expected, dtype=float), rtol=1e-3, atol=0)
    except Exception:  # a student can hand in any object at all
        return False


def _diagnosis(answer: Any, expected: Any) -> str:
    """What `lh.check` says, unless it says the same of any wrong numbers."""
    verdict = lh.check(answer, expected)
    if verdict.correct:
        return "The numbers are right, but not their shape or labels. The check said which to use."
    if verdict.message == lh.check(..., expected).message:
        return "The answer is not filled in."
    scale = 1 + np.abs(np.asarray(expected, dtype=float))
    noise = np.random.RandomState(1).uniform(1, 2, scale.shape)
    if verdict.message in (
        lh.check(expected + k * scale * noise, expected).message for k in (1, -1)
    ):
        return "Your result differs from ours. Go through the question again, step by step."
    return verdict.message.removeprefix("Not yet. ")


def _crash(error: Exception, function: Callable[..., Any]) -> str:
    """Quote the student's own line, but not the error's text, which may hold the test's data."""
    notebook = getattr(function, "__globals__", None)
    frames = [f for f in traceback.walk_tb(error.__traceback__) if f[0].f_globals is notebook]
    lines = [frame.line for frame in traceback.StackSummary.extract(iter(frames)) if frame.line]
    advice = "It must work for other rows, groups and numbers than yours."
    if isinstance(error, NameError):
        advice = f"The name {error.name} does not exist when the notebook runs from the top."
    where = f"The line is: {lines[-1]}\n" if lines else ""
    return f"Your function stopped with {type(error).__name__} in our test.\n{where}{advice}"


def _unlabelled(axis: pd.Index) -> bool:
    return list(axis) == list(range(len(axis)))
