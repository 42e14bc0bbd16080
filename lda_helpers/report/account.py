"""The report's account of the data and the settings that it used."""

from collections.abc import Mapping
from pathlib import Path

import pandas as pd

from ..reading.names import as_list
from .choosing import stretches
from .study import Study
from .wording import Wording


def account(study: Study, words: Wording) -> pd.DataFrame:
    """One row for each thing that a reader needs to repeat the analysis."""
    s, say = study.settings, words.say
    priors = "given" if isinstance(s.PRIORS, Mapping | pd.Series) else "equal"
    lines = {
        "File": _file(s.FILE, s.SHEET, words),
        "Group column": _joined(s.GROUP),
        "Predictors": _joined(study.X.columns),
        "Transformed predictors": _joined(study.changed),
        "Rows in the file": str(len(study.rows)),
        "Left out by choice": _rows(study.left_out, words),
        "No group, or a value missing": _rows(study.incomplete, words),
        "Rows that build the rule": str(len(study.y)),
        "The rule is judged by": _judged_by(study, words),
        "Priors": say("from the group sizes" if s.PRIORS is None else priors),
        "Costs": say("equal" if s.COSTS is None else "given"),
        "Significance level": words.number(s.ALPHA),
    }
    used = {item: text for item, text in lines.items() if text}
    return pd.DataFrame({"value": used}).rename_axis("item")


def _judged_by(study: Study, words: Wording) -> str:
    s, n = study.settings, len(study.y_test)
    if n == 0:
        return words.say("leave-one-out")
    if study.test_file:
        which = _file(study.test_file, s.TEST_SHEET, words)
    elif isinstance(s.TEST, float):
        phrase = "{share}% of each group at random, seed {seed}"
        which = words.say(phrase, share=words.number(100 * s.TEST), seed=s.SEED)
    elif isinstance(s.TEST, Mapping):
        which = "; ".join(f"{name} = {_joined(values)}" for name, values in s.TEST.items())
    else:
        which = words.say("rows {rows}", rows=stretches(study.y_test.index))
    return words.say("{n} test rows ({which})", n=n, which=which)


def _file(file: str | Path, sheet: object, words: Wording) -> str:
    """The name alone, because the folders are private."""
    name = Path(file).name
    return name if sheet is None else words.say("{file}, sheet {sheet}", file=name, sheet=sheet)


def _rows(rows: pd.Series, words: Wording) -> str:
    which = words.say("rows {rows}" if len(rows) > 1 else "row {rows}", rows=stretches(rows))
    return f"{len(rows)} ({which})" if len(rows) else ""


def _joined(items: object) -> str:
    return ", ".join(map(str, as_list(items)))
