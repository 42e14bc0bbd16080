"""The calls with which `your_data.ipynb` writes its report."""

import base64
import io
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, redirect_stdout
from pathlib import Path
from typing import Any

import matplotlib.pyplot as plt
import pandas as pd

from ..checks.errors import DataError, listing
from ..checks.inputs import ALL_ROWS
from ..plots.style import wording
from . import hypotheses, workbook
from .account import account
from .equations import written_out
from .guard import Guard
from .page import forms
from .settings import read_settings
from .study import Study
from .tables import table_block
from .wording import Wording

MOST_TERMS = 64


class Report:
    """Shows tables, tests, equations and figures, in the notebook and in the Word file.

    Make it before the settings cell runs. Titles are translated if the catalogue has them, and
    keywords fill their {places}.
    """

    def __init__(self) -> None:
        from IPython.core.getipython import get_ipython

        if get_ipython() is None:
            raise DataError("A Report needs a notebook. Open your_data.ipynb in JupyterLab.")
        self._guard = Guard(get_ipython())
        self._untested: list[tuple[object, DataError]] = []  # the groups that a test left out

    def read_data(self) -> Study:
        """Read the file as the settings ask, and start the report with an account of them."""
        self._guard.withdraw()
        settings = read_settings(self._guard.shell.user_ns)
        with redirect_stdout(io.StringIO()) as notes:
            study = self._study = Study(settings)
        words = self._words = Wording(
            settings.LANGUAGE, [*study.X, study.y.name, *study.y.unique()]
        )
        self._guard.begin(study)
        author = {"Name": settings.NAME, "Student ID": settings.STUDENT_ID}
        self._show(
            kind="title",
            title=str(settings.TITLE or words.say("Discriminant analysis")),
            lines=[f"{words.say(label)}: {text}" for label, text in author.items() if text],
            author=str(settings.NAME or ""),
            language=settings.LANGUAGE,
            files=study.files,
            cells=sorted(set(self._guard.cells.values())),
        )
        self._show(kind="aside", text=notes.getvalue().strip())
        self._table(account(study, words), words.say("Data and settings"))
        return study

    @contextmanager
    def part(self, name: str) -> Iterator[None]:
        """One part of the report. If the data rule it out, it says why, and the rest goes on."""
        self._guard.check()
        self._untested = []
        try:
            yield
        except DataError as error:
            self._skip(name, error)
        for group, reason in self._untested:
            self._skip("{part} ({group})", reason, part=name, group=group)

    @contextmanager
    def figure(self, caption: str) -> Iterator[None]:
        """A part that draws one figure."""
        with self.part(caption), wording(self._words.words, decimal=self._words.decimal):
            try:
                yield
                figure, picture = plt.gcf(), io.BytesIO()
                figure.savefig(picture, format="png", dpi=110, bbox_inches="tight")
            finally:
                plt.close("all")
            block, png = {"kind": "figure", "caption": self._words.say(caption)}, picture.getvalue()
            self._guard.show({"kind": "caption"}, forms(block))
            data = {"text/plain": "<Figure>", "image/png": base64.b64encode(png).decode()}
            self._guard.show(block, data)

    def table(
        self,
        table: pd.DataFrame | pd.Series,
        title: str,
        digits: int = 2,
        appendix: bool = False,
        **values: object,
    ) -> None:
        """A table with a caption. A Series is one row. A long table goes to the appendix.

        Small numbers keep `digits` significant digits; 0 means four decimals in any case.
        """
        self._guard.check()
        if isinstance(table, pd.Series):
            table = table.to_frame(table.name or "").T
        self._table(table, self._say(title, values), digits, appendix)

    def test(self, name: str, result: pd.DataFrame | pd.Series) -> None:
        """Write a test out around its result, which has a column `p`, and decide it at ALPHA."""
        self._guard.check()
        words, alpha = self._words, self._study.settings.ALPHA
        table = result.to_frame(name).T if isinstance(result, pd.Series) else result
        self._show(kind="steps", title=words.say(name), steps=hypotheses.steps(name, alpha, words))
        verdicts = (table["p"] < alpha).map({True: "reject H₀", False: "do not reject H₀"})
        block = table_block(table.assign(decision=verdicts), words, digits=0, alpha=alpha)
        self._show(**block, caption=words.say(name), appendix=False, keep_with_next=True)
        decision = hypotheses.decision(table["p"], alpha, words)
        self._show(kind="text", label=words.say("Decision"), text=decision)

    def by_group(self, test: Callable[..., pd.DataFrame]) -> pd.DataFrame:
        """A test of normality in each group, then over all rows. A tiny group blocks no other.

        Call it inside a `part`, which names at its end the groups that could not be tested.
        """
        self._guard.check()
        X, y, results, reasons = self._study.X, self._study.y, [], []
        for name, rows in [*X.groupby(y, observed=True), ("all groups together", X)]:
            try:
                results.append(test(rows).rename({ALL_ROWS: name}, level=0))
            except DataError as error:
                message = str(error).replace(listing([ALL_ROWS]), listing([name]))
                reasons.append((name, DataError(message, error.cause)))
        if not results:
            raise reasons[0][1]
        self._untested += reasons
        table = pd.concat(results)
        return table.rename_axis(["group", *table.index.names[1:]])

    def equations(
        self,
        coefficients: pd.DataFrame,
        constants: pd.Series | None = None,
        name: str = "{}",
        case: pd.Series | None = None,
    ) -> None:
        """Each column as: name = constant + b1 × x1 + ... With a `case`, its values go in.

        Pages of equations are hard to read, so very many terms are shown as a table.
        """
        self._guard.check()
        if case is None and constants is not None and coefficients.size > MOST_TERMS:
            table = pd.concat([constants.to_frame("constant").T, coefficients])
            self.table(table.rename(columns=name.format), "Coefficients of the functions", digits=4)
            return
        lines = []
        for column, b in coefficients.items():
            constant = 0 if constants is None else constants.loc[column]
            lines.append(written_out(name.format(column), b, constant, self._words, case))
        self._show(kind="equations", lines=lines)

    def formula(self, latex: str) -> None:
        """A formula on a line of its own."""
        self._guard.check()
        self._show(kind="formula", latex=latex)

    def say(self, sentence: str, **values: object) -> None:
        """A paragraph."""
        self._guard.check()
        self._show(kind="text", label="", text=self._say(sentence, values))

    def workbook(self, sheets: Mapping[str, pd.DataFrame]) -> None:
        """Save these tables, whole, in a workbook beside the notebook. It overwrites nothing."""
        self._guard.check()
        name = f"{Path(self._study.settings.FILE).stem} - {self._words.say('cases')}.xlsx"
        path = workbook.save(Path(name), sheets, self._words)
        self.say("Every case is in the workbook {file}.", file=path.name)

    def _say(self, phrase: str, values: Mapping[str, Any]) -> str:
        words = self._words
        texts = {
            place: words.number(value) if isinstance(value, float) else words.label(value)
            for place, value in values.items()
        }
        return words.say(phrase, **texts)

    def _table(
        self, table: pd.DataFrame, caption: str, digits: int = 2, appendix: bool = False
    ) -> None:
        if table.empty:
            self._show(kind="text", label="", text=f"{caption}: {self._words.say('none')}.")
        else:
            block = table_block(table, self._words, digits)
            self._show(**block, caption=caption, appendix=appendix)

    def _skip(self, name: str, error: DataError, **values: object) -> None:
        """The notebook gives the whole message, in English. The report gives only its cause."""
        say = self._words.say
        text = say("Not possible with these data: {part}.", part=self._say(name, values))
        reason = f"Skipped: {Wording('en').say(name, **values)}. {error}"
        self._show(kind="skipped", text=f"{text} {say(error.cause)}".strip(), reason=reason)

    def _show(self, **block: Any) -> None:
        self._guard.show(block, forms(block))
