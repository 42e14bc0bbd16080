"""Refuse predictors that would give a result that looks good and means nothing."""

import numpy as np
import pandas as pd

from ..checks.errors import COLLINEAR, DataError, listing


def check_counters(numbers: pd.DataFrame, labels: pd.Series, keep: list) -> None:
    """An ID has many smallest steps and no ties. A measurement with so many of them has ties."""
    in_group = labels.groupby(labels.cat.codes.to_numpy()).cumcount().to_numpy() + 1
    for name, column in zip(numbers, numbers.to_numpy().T, strict=True):
        if name in keep or len(column) < 10 or (column[:100] % 1 > 0).any():
            continue
        steps = np.diff(np.sort(column[~np.isnan(column)]))
        ones, ties = (steps == steps[steps > 0].min(initial=np.inf)).sum(), (steps == 0).sum()
        enough = 7 if (np.diff(column) > 0).all() else max(min(20, 0.75 * len(steps)), 10 * ties, 7)
        if ones >= enough or (column == in_group).all():
            raise DataError(
                f"'{name}' only counts the rows, like an ID. In a sorted file an ID gives perfect, "
                "but false, results. Remove it from the predictors. If it really is a "
                f"measurement, set keep={[*keep, name]} (KEEP in the notebook)."
            )


def check_collinear(X: pd.DataFrame, keep: list) -> None:
    """Refuse a VIF above 100 whose residual is no larger than rounding would leave."""
    X = X.loc[:, ~X.columns.isin(keep) & (X.max() > X.min())]
    (n, p), values = X.shape, X.to_numpy()
    if p < 2 or n < p + 5:  # With so few rows, any columns fit each other closely.
        return
    scaled = (values - values.mean(axis=0)) / np.ptp(values, axis=0)
    eigenvalues, vectors = np.linalg.eigh(np.corrcoef(scaled, rowvar=False))
    inverse = vectors / np.maximum(eigenvalues, 1e-13) @ vectors.T
    vif = inverse.diagonal()
    slopes = inverse / vif[:, None]  # Row j regresses column j on the others, in units of SD.
    steps = np.array([_rounding_step(column[:1000]) for column in values.T]) / values.std(axis=0)
    rounding = slopes**2 @ steps**2 / 12  # Rounding to a step h adds a variance of h^2 / 12.
    if (computed := (vif > 100) & (n / (n - p) / vif <= 2 * rounding + 1e-11)).any():
        name = X.columns[j := np.where(computed, vif, 0).argmax()]
        raise DataError(
            f"Columns {listing(X.columns[np.abs(slopes[j]) > 0.03], 20)} are collinear: apart from "
            f"rounding, '{name}' can be computed from the others, like a total, a mean or "
            "the last of some percentages. Remove it from the predictors. To go on with it, for "
            f"example in stepwise selection, set keep={[*keep, name]} (KEEP in the notebook).",
            COLLINEAR,
        )


def _rounding_step(column: np.ndarray) -> float:
    """Such as 0.1 for one decimal. Codes and scores with few values are exact, so theirs is 0."""
    if len(set(column)) <= min(10, len(column) / 2):
        return 0
    steps = (step for step in 10.0 ** np.arange(6, -9, -1) if step <= np.ptp(column))
    return next((h for h in steps if np.abs(column / h - np.round(column / h)).max() < 1e-3), 0)
