"""Find rows that are not cases: totals and means, and second blocks of numbers."""

import re
from typing import Any

import numpy as np
import pandas as pd

from .cells import mostly_numbers, tidy
from .rows import source_of

WORD = (
    r"((grand|sub)[- ]?)?totals?|sums?|means?|averages?|avg|medians?|variances?|s\.?d|"
    r"st(d|andard?)?\.? ?dev\w*|std|m(in|ax|aks)(imum|imal)?|jumlah|jml|rata[- ]?(rata|2)|rerata|"
    r"rataan|simpangan baku|deviasi standar|varians|ragam|[σ∑]"
)
SUMMARY = re.compile(rf"(\S+ )?({WORD})\b\W*( \S+){{0,3}}|∑", re.IGNORECASE)


def summary_words(table: pd.DataFrame, labels: pd.Series, keep: list[Any]) -> np.ndarray:
    """For each row, the word that marks it as a summary, or None.

    "Average" can be a real rating, and "SD" a real school. So in a column of text the word must be
    rare, and every row that has it must close a group or the table, or have no group.
    """
    words = np.full(len(table), None)
    group = labels.cat.codes.to_numpy()
    for _, column in table.select_dtypes(exclude=["number", "bool"]).items():
        found = [v for v in column.unique() if isinstance(v, str) and SUMMARY.fullmatch(v.strip())]
        if not (found := [word for word in found if word not in keep]):
            continue
        hit, cells = column.isin(found).to_numpy(), column.to_numpy(dtype=object, na_value=None)
        cases = pd.Series(np.where(hit, -1, group))
        last = np.flatnonzero(~cases.duplicated(keep="last") & (cases >= 0))  # of each group
        above = np.maximum.accumulate(np.where(cases >= 0, np.arange(len(cases)), -1))
        closes = np.isin(above, last) & (cells != np.roll(cells, 1))
        is_group = not np.isin(group[hit], group[~hit]).any()
        fits = closes | (above == last.max(initial=-1)) | (group < 0)
        among_numbers = mostly_numbers(tidy(cells[~hit][:200]))
        for word in found[:200]:
            has = cells == word
            rare = has.sum() <= min(len(last) + 1, (~hit).sum() / 2)
            if among_numbers or rare and (fits[has].all() or is_group and has.sum() == 1):
                words[has] = word
    return words


def second_blocks(X: pd.DataFrame, labels: pd.Series, rows: pd.Series, table: Any) -> np.ndarray:
    """The rows under an empty row that bring no new group, and do not go on with the table."""
    apart, source = np.zeros(len(X), dtype=bool), source_of(table)
    if source is None or rows.name != "row":
        return apart
    order = np.argsort(rows.to_numpy())
    empty_above = (source.rows - np.arange(len(source.rows)))[table.index[order]]
    starts = np.flatnonzero(np.diff(empty_above)) + 1
    if not 0 < len(starts) <= min(len(X) / 3, 200):  # Some files have an empty row after each case.
        return apart
    group, values = labels.cat.codes.to_numpy()[order], X.to_numpy()[order]
    for start, stop in zip(starts, [*starts[1:], len(X)], strict=True):
        above = np.flatnonzero(~apart[:start] & (group[:start] >= 0))
        seen, block = group[above], group[start:stop]
        if len(above) < 3 or not np.isin(block[block >= 0], seen).all():
            continue
        in_order = np.count_nonzero(np.diff(seen)) < len(set(seen)) < len(seen) / 2
        starts_again = in_order and not np.isin(block, [seen[-1], -1]).all()
        own = pd.DataFrame(values[above[seen == block[0]]])
        summaries = np.array([own.mean(), own.sum(), own.std()])
        repeats = (np.abs(summaries - values[start]) <= 0.06 * summaries[2]).all(axis=1).any()
        short = X.shape[1] > 0 and stop - start <= 3 * len(set(block))
        apart[start:stop] = (block < 0).all() or starts_again or (short and repeats)
    return apart[np.argsort(order)]
