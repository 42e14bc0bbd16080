"""Check priors and costs. Both are matched to the groups by name."""

from collections.abc import Mapping
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from .errors import DataError, listing

Priors: TypeAlias = str | Mapping[Any, float] | pd.Series | None
Costs: TypeAlias = pd.DataFrame | Mapping[Any, Mapping[Any, float]] | None


def checked_priors(priors: Priors, groups: pd.Index, counts: Any = None) -> np.ndarray:
    """The priors in the order of `groups`. `None` means the sample proportions."""
    if priors is None and counts is not None:
        return counts / counts.sum()
    if isinstance(priors, str) and priors.strip().lower() == "equal":
        return np.full(len(groups), 1 / len(groups))
    if not isinstance(priors, Mapping | pd.Series):
        example = {group: round(1 / len(groups), 4) for group in groups}
        raise DataError(f'Give the priors as "equal" or by group name, such as {example}.')
    check_names(list(priors.keys()), groups, "The priors", "groups")
    values = as_floats([priors[group] for group in groups], groups.shape, "The priors")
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
        if set(costs) != set(groups):
            example = {true: {other: 1 for other in groups if other != true} for true in groups[:3]}
            raise DataError(
                f"The costs start from {listing(costs)}, but the groups are {listing(groups)}. "
                f"Give a cost for every mistake of every true group, as in {example}."
            )
        rows = {true: {true: 0, **row} for true, row in costs.items()}
        costs = pd.DataFrame.from_dict(rows, orient="index")
    if not isinstance(costs, pd.DataFrame):
        raise DataError(
            "Give the costs by group name, as {true group: {assigned group: cost}} or as a "
            f"DataFrame with the true group in rows. The groups are {listing(groups)}."
        )
    check_names(list(costs.index), groups, "The rows of the costs", "groups")
    check_names(list(costs.columns), groups, "The columns of the costs", "groups")
    values = as_floats(costs.reindex(index=groups, columns=groups), costs.shape, "The costs")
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


def check_names(given: list[Any], wanted: pd.Index, what: str, kind: str) -> None:
    """Refuse names that are not exactly the wanted ones. Their order is free."""
    if len(given) != len(wanted) or set(given) != set(wanted):
        raise DataError(
            f"{what} name {listing(given) or 'nothing'}, but the {kind} are {listing(wanted)}. "
            "Name each of them once, with the same letter case. Write a number without quotes."
        )


def as_floats(values: Any, shape: tuple[int, ...], what: str) -> np.ndarray:
    """Numbers that were typed in, as an array of this shape."""
    try:
        numbers = np.array(values, dtype=float, ndmin=len(shape))
    except (TypeError, ValueError):
        raise DataError(f"{what} must hold only numbers. Write them like 0.25.") from None
    if numbers.shape != shape:
        raise DataError(f"{what} must have the shape {shape}, not {numbers.shape}. Check them.")
    return numbers
