"""Count a rule's mistakes, and compare them with guessing."""

import numpy as np
import pandas as pd
from scipy import stats

from ..checks.errors import DataError
from ..checks.inputs import Labels
from ..checks.predictions import checked_predictions, checked_weights, with_row
from ..checks.priors import Priors


def confusion(actual: Labels, predicted: Labels) -> pd.DataFrame:
    """Counts, with the actual group in rows and the predicted group in columns."""
    rows, columns, groups = checked_predictions(actual, predicted)
    counts = np.zeros((len(groups), len(groups)), dtype=np.int64)
    np.add.at(counts, (rows, columns), 1)  # each case adds 1 to its own cell
    return pd.DataFrame(counts, groups.rename("actual"), groups.rename("predicted"))


def error_rates(actual: Labels, predicted: Labels, priors: Priors = None) -> pd.DataFrame:
    """rate = errors / n, for each actual group and then in total.

    On the rows that built the rule, the total is the apparent error rate (APER). It weights the
    groups by their share of these rows. With `priors`, a last row weights them by their share of
    the population: the sum of prior_k rate_k.
    """
    table = confusion(actual, predicted)
    n = table.sum(axis=1).rename_axis(None)
    counts = pd.DataFrame({"n": n, "errors": n - np.diag(table)})[n > 0]
    rates = with_row(counts, "Total", counts.sum())
    rates["rate"] = rates["errors"] / rates["n"]
    if priors is None:
        return rates
    weighted = checked_weights(priors, n) @ (counts["errors"] / counts["n"])
    return with_row(rates, "Prior-weighted", {"rate": weighted})


def class_metrics(actual: Labels, predicted: Labels) -> pd.DataFrame:
    """Four shares for each group, seen as "this group" against "all the others".

    sensitivity: of its members, the share that the rule finds. It is also called recall.
    specificity: of the others, the share that the rule keeps out.
    precision: of the cases that the rule puts in it, the share that belong there.
    F1: the harmonic mean of sensitivity and precision. A share of no cases is NaN.
    """
    table = confusion(actual, predicted).rename_axis(index=None, columns=None)
    members, assigned, found = table.sum(axis=1), table.sum(axis=0), np.diag(table)
    others = members.sum() - members
    columns = {
        "sensitivity": found / members,
        "specificity": 1 - (assigned - found) / others,
        "precision": found / assigned,
        "F1": 2 * found / (members + assigned),
    }
    return pd.DataFrame(columns)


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
        [hits / n, shares.max(), (shares**2).sum(), Q, stats.chi2.sf(Q, 1)],
        ["hit ratio", "maximum chance", "proportional chance", "Press's Q", "p"],
    )
