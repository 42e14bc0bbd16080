"""The pieces of a written report: titled tables, equations, and parts that may not be possible."""

from collections.abc import Iterator
from contextlib import contextmanager

import pandas as pd

from ..checks.errors import DataError
from ..display import boxed, plain_html, table_forms


def show(table: pd.DataFrame | pd.Series, title: str = "") -> None:
    """Show a table under a title, with about four digits and at most 100 rows.

    A Series is shown as one row. The table itself is not rounded or changed.
    """
    if isinstance(table, pd.Series):
        table = table.to_frame(table.name or "").T
    text, html = table_forms(table, title)
    _display(text, plain_html(html))


def show_equations(coefficients: pd.DataFrame, constants: pd.Series, prefix: str = "") -> None:
    """Write out each column of coefficients as: name = constant + b1 × x1 + b2 × x2 + ..."""
    lines = []
    for name, column in coefficients.items():
        terms = [f"{'−' if b < 0 else '+'} {abs(b):.6g} × {x}" for x, b in column.items()]
        constant = f"{constants[name]:z.6g}".replace("-", "−")
        lines.append(f"{prefix}{name} = {constant} {' '.join(terms)}")
    _display("\n".join(lines), boxed("\n\n".join(lines), "#0072B2"))


@contextmanager
def part(name: str) -> Iterator[None]:
    """`with lh.part("QDA"):` runs one part of a report.

    If the data rule that part out, it says why, and the rest of the notebook goes on.
    """
    try:
        yield
    except DataError as error:
        message = f"Skipped: {name}. {error}"
        _display(message, boxed(message, "#E69F00"))


def _display(text: str, html: str) -> None:
    from IPython.core.getipython import get_ipython
    from IPython.display import display

    if get_ipython():
        display({"text/plain": text, "text/html": html}, raw=True)
    else:
        print(text)
