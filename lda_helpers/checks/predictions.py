"""Check actual and predicted groups, before their mistakes are counted."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from .errors import DataError, listing
from .inputs import Labels, as_codes, as_labels, check_pairing
from .priors import Priors, checked_priors
from .typed import matched


def checked_predictions(
    actual: Labels, predicted: Labels
) -> tuple[np.ndarray, np.ndarray, pd.Index]:
    """Each row's actual and predicted group, as numbers; and the groups that they stand for."""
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
    return rows, np.array([groups.get_loc(group) for group in found])[columns], groups


def _in_group_order(groups: list[object], actual: pd.Series) -> pd.Index:
    if isinstance(actual.dtype, pd.CategoricalDtype):
        known = [group for group in actual.cat.categories if group in groups]
        return pd.Index(known + [group for group in groups if group not in known])
    return pd.Index(groups).factorize(sort=True)[1]


def checked_weights(priors: Priors, sizes: pd.Series) -> np.ndarray:
    """The priors of the groups in `sizes`, if each of them has rows to give it an error rate."""
    named = matched(priors.keys(), sizes.index) if isinstance(priors, Mapping | pd.Series) else []
    if untested := [group for group in named or sizes.index if not sizes.get(group)]:
        raise DataError(
            f"The prior-weighted rate needs rows from every group, and {listing(untested)} has "
            f"none. The rows are from {listing(sizes.index[sizes > 0])}. Check the names in the "
            "priors, or test on rows from every group."
        )
    return checked_priors(priors, sizes.index)


def with_row(table: pd.DataFrame, name: str, row: Any) -> pd.DataFrame:
    """The table with a last row, under a name that no group has."""
    while name in table.index:
        name += " (all)"
    return pd.concat([table, pd.DataFrame([dict(row)], [name])])
