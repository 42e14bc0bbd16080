"""Check priors and costs. Both are matched to the groups by name."""

from collections.abc import Mapping
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from .errors import DataError, listing
from .inputs import Labels, as_codes, as_labels
from .typed import as_floats, matched, positions

Priors: TypeAlias = str | Mapping[Any, float] | pd.Series | None
Costs: TypeAlias = pd.DataFrame | Mapping[Any, Mapping[Any, float]] | None


def checked_priors(priors: Priors, groups: pd.Index, counts: Any = None) -> np.ndarray:
    """The priors in the order of `groups`. `None` means the sample proportions."""
    if priors is None and counts is not None:
        return counts / counts.sum()
    if isinstance(priors, str) and priors.strip().lower() == "equal":
        return np.full(len(groups), 1 / len(groups))
    if not isinstance(priors, Mapping | pd.Series):
        example = {group: round(1 / len(groups), 5) for group in groups}
        raise DataError(f'Give the priors as "equal" or by group name, such as {example}.')
    order = positions(priors.keys(), groups, "The priors", "groups")
    values = as_floats([prior for _, prior in priors.items()], groups.shape, "The priors")[order]
    if not (values > 0).all():
        raise DataError(
            f"The prior of group {listing(groups[~(values > 0)])} must be a number above 0. "
            "If a group cannot occur, leave its rows out."
        )
    if abs(values.sum() - 1) > 0.002:  # room for rounding, as in 0.333 three times
        raise DataError(
            f"The priors of {listing(groups)} add up to {values.sum():g}. Make them add up to 1."
        )
    return values / values.sum()


def checked_costs(costs: Costs, groups: pd.Index) -> pd.DataFrame | None:
    """The costs as a table: the true group in rows and the assigned group in columns."""
    if costs is None:
        return None
    if isinstance(costs, Mapping) and all(isinstance(row, Mapping) for row in costs.values()):
        costs = _costs_table(costs, groups)
    if not isinstance(costs, pd.DataFrame):
        raise DataError(
            "Give the costs by group name, as {true group: {assigned group: cost}} or as a "
            f"DataFrame with the true group in rows. The groups are {listing(groups)}."
        )
    rows = positions(costs.index, groups, "The rows of the costs", "groups")
    columns = positions(costs.columns, groups, "The columns of the costs", "groups")
    values = as_floats(costs, costs.shape, "The costs")[np.ix_(rows, columns)]
    right_answer = np.eye(len(groups), dtype=bool)
    good = np.where(right_answer, values == 0, np.isfinite(values) & (values >= 0))
    if not good.all():
        k, j = np.argwhere(~good)[0]
        raise DataError(
            f"The cost of assigning a true {listing([groups[k]])} to {listing([groups[j]])} is "
            f"{values[k, j]:g}. Give 0 for a right answer, and 0 or more for every mistake."
        )
    if not values.any():
        raise DataError("All costs are 0, so any rule is as good as another. Make one above 0.")
    return pd.DataFrame(values, groups.rename("true"), groups.rename("assigned"))


def _costs_table(costs: Mapping[Any, Mapping[Any, float]], groups: pd.Index) -> pd.DataFrame:
    """A right answer costs 0 unless the costs say otherwise."""
    true_groups = matched(costs, groups)
    if set(true_groups) != set(groups):
        example = {true: {other: 1 for other in groups if other != true} for true in groups}
        raise DataError(
            f"The costs start from {listing(costs)}, but the groups are {listing(groups)}. "
            f"Give a cost for every mistake of every true group, as in {example}."
        )
    rows = [
        {true: 0} | dict(zip(matched(row, groups), row.values(), strict=True))
        for true, row in zip(true_groups, costs.values(), strict=True)
    ]
    return pd.DataFrame(rows, true_groups)


def priors_and_costs(y: Labels, priors: Priors = None, costs: Costs = None) -> pd.DataFrame:
    """Check priors and costs. Gives, for each true group: its size, prior and costs."""
    labels = as_labels(y, "y")
    codes, groups = as_codes(labels, labels.index)
    counts, table = np.bincount(codes), checked_costs(costs, groups)
    sizes = pd.DataFrame({"n": counts, "prior": checked_priors(priors, groups, counts)}, groups)
    return sizes if table is None else sizes.join(table.add_prefix("cost if called "))
