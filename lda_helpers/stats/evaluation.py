"""Count a rule's mistakes, and compare them with guessing."""

import numpy as np
import pandas as pd

from ..checks.errors import DataError, listing
from ..checks.inputs import Labels, as_codes, as_labels, check_pairing
from .distributions import chi2_p


def confusion(actual: Labels, predicted: Labels) -> pd.DataFrame:
    """Counts, with the actual group in rows and the predicted group in columns."""
    first, second = as_labels(actual, "actual"), as_labels(predicted, "predicted")
    check_pairing(actual, predicted, "actual and predicted")
    rows, groups = as_codes(first, first.index)
    columns, found = as_codes(second, second.index)
    if len(first) == 0:
        raise DataError("There are no rows to count. Check your filter.")
    if len(groups) > 1 and set(groups).isdisjoint(found):
        raise DataError(
            f"actual has the groups {listing(groups)}, but predicted has {listing(found)}. "
            "Use the same labels in both."
        )
    if extra := [group for group in found if group not in groups]:
        groups = _in_group_order([*groups, *extra], first)
        rows = groups.get_indexer(first)
    g = len(groups)
    cells = rows.astype(int) * g + np.array([groups.get_loc(group) for group in found])[columns]
    counts = np.bincount(cells, minlength=g * g).reshape(g, g)
    return pd.DataFrame(counts, groups.rename("actual"), groups.rename("predicted"))


def _in_group_order(groups: list[object], actual: pd.Series) -> pd.Index:
    if isinstance(actual.dtype, pd.CategoricalDtype):
        known = [group for group in actual.cat.categories if group in groups]
        return pd.Index(known + [group for group in groups if group not in known])
    return pd.Index(groups).factorize(sort=True)[1]


def error_rates(actual: Labels, predicted: Labels) -> pd.DataFrame:
    """rate = errors / n, for each actual group and then in total.

    On the rows that built the rule, this is the apparent error rate (APER).
    """
    table = confusion(actual, predicted)
    n = table.to_numpy().sum(axis=1)
    errors = n - table.to_numpy().diagonal()
    total = "Total"
    while total in table.index:  # a group may have this name
        total += " (all)"
    names = [*table.index[n > 0], total]
    n, errors = np.append(n[n > 0], n.sum()), np.append(errors[n > 0], errors.sum())
    return pd.DataFrame({"n": n, "errors": errors, "rate": errors / n}, names)


def chance_criteria(actual: Labels, predicted: Labels) -> pd.Series:
    """The hit ratio (the share classified rightly), beside three yardsticks.

    Maximum chance = the largest group's share. Proportional chance = sum of squared shares.
    Press's Q = (n - g hits)^2 / (n (g - 1)), which is chi-square with 1 df under blind guessing.
    Q is also large for a rule that is worse than guessing, so read the hit ratio first.
    """
    table = confusion(actual, predicted).to_numpy()
    n, g, hits = table.sum(), len(table), table.trace()
    if g < 2:
        raise DataError("There is only one group. Keep rows from at least two groups.")
    shares = table.sum(axis=1) / n
    Q = float(n - g * hits) ** 2 / (n * (g - 1))
    return pd.Series(
        [hits / n, shares.max(), (shares**2).sum(), Q, chi2_p(Q, 1)],
        ["hit ratio", "maximum chance", "proportional chance", "Press's Q", "p"],
    )
