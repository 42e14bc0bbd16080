"""Find rows that are not cases: totals and means, and second blocks of numbers."""

import re

import numpy as np
import pandas as pd

from .cells import mostly_numbers, tidy

SUMMARY = re.compile(
    r"(?i)\s*(\S+ )?((sub-?)?totals?|sums?|means?|averages?|avg|medians?|variances?|s\.?d|std|σ|∑|"
    r"st(d|andard?)?\.? ?dev\w*|m(in|ax|aks)(imum|imal)?|jumlah|jml|rata[- ]*(rata|2)|rerata|"
    r"rataan|simpangan baku|deviasi standar|varians|ragam)(?!\w)\W*( \S+){0,3}\s*$"
)


def summary_words(table: pd.DataFrame, group: np.ndarray, keep: list) -> pd.Series:
    """For each row, the word that marks it as a summary, or None. A missing `group` is -1."""
    words = np.full(len(table), None)
    for _, column in table.select_dtypes(exclude="number").astype(str).items():
        matches = (SUMMARY.match(str(cell)) for cell in column.unique() if cell not in keep)
        if not (found := {match.string: match[2].lower() for match in matches if match}):
            continue
        # "Average" can be a real rating, and "SD" a real school. So among text the word must be
        # rare, and each row with it must close a group or the table, or have no group.
        hit, cells = column.isin(list(found)).to_numpy(), column.to_numpy(dtype=object)
        is_case, word_in = ~hit & (group >= 0), column.map(found).to_numpy(dtype=object)
        ends = pd.Series(np.flatnonzero(is_case)).groupby(group[is_case]).max().to_numpy()
        above = np.maximum.accumulate(np.where(is_case, np.arange(len(hit)), -1))
        closes = np.isin(above, ends) & (cells != np.roll(cells, 1)) | (above == above[-1])
        fits = closes | (group < 0) | ((hit.sum() == 1) & ~np.isin(group, group[~hit]))
        among_numbers = mostly_numbers(tidy(v for v in cells[~hit][:200] if v != "None"))
        for has in (word_in == word for word in set(found.values())):
            if among_numbers or fits[has].all() and has.sum() <= min(len(ends) + 1, hit.size / 3):
                words[has] = cells[has]
    return pd.Series(words, table.index)


def second_blocks(numbers: pd.DataFrame, group: np.ndarray) -> np.ndarray:
    """The rows under an empty row that bring no new group, and do not go on with the table."""
    apart, rows = np.zeros(len(group), bool), numbers.index
    if rows.name != "row":
        return apart
    order = rows.argsort()
    empty_above = rows[order] - numbers.attrs["lda_source"].rows.searchsorted(rows[order])
    starts, group = np.flatnonzero(np.diff(empty_above)) + 1, group[order]
    if not 0 < len(starts) <= min(len(rows) / 3, 200):  # Some files space out every case.
        return apart
    for start, stop in zip(starts, [*starts[1:], len(rows)], strict=True):
        above = np.flatnonzero(~apart[:start] & (group[:start] >= 0))
        seen, block = group[above], group[start:stop]
        if len(above) >= 3 and set(block) <= {*seen, -1}:
            in_order = np.count_nonzero(np.diff(seen)) < len(set(seen)) < len(seen) / 2
            starts_again = in_order and not set(block) <= {seen[-1], -1}
            own, first = numbers.iloc[order[above[seen == block[0]]]], numbers.iloc[order[start]]
            near = [abs(first - s) <= 0.06 * own.std() for s in (own.mean(), own.sum(), own.std())]
            is_short = len(block) <= 3 * len(set(block))
            sums_up = is_short and len(first) and np.all(near, axis=1).any()
            apart[start:stop] = set(block) == {-1} or starts_again or sums_up
    return apart[order.argsort()]
