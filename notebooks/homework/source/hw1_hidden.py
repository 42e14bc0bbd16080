"""The hidden tests of homework 1. Each takes a student's answer, and fails if it is wrong.

Each `usual` holds the usual mistakes: what the student reads, and the answer that shows it.
"""

from collections.abc import Callable
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd
from marking import Mistake, by_hand, same, student_id, unequal_groups
from scipy.stats import norm

import lda_helpers as lh

MEASUREMENTS = ["culmen_length", "culmen_depth", "flipper_length", "body_mass"]
SEXES = ["female", "male"]
PRIORS = {"female": 0.7, "male": 0.3}
COSTS = {"female": {"female": 0, "male": 20}, "male": {"female": 200, "male": 0}}
SETTINGS = [(0.2, 9, 2), (0.7, 20, 200), (0.5, 1, 1)]  # prior_1, cost_21, cost_12
ACTIONS = ["tag", "release", "test"]
APPARENT = "It looks as if each bird was judged by a rule that had seen it. Use leave-one-out."
FIXED = "Your function has the team's own numbers written into it. Use only its inputs."
SWAPPED_COSTS = "The two costs are swapped. c(2|1) is the cost of calling a female male."
Function = Callable[..., Any]


def adelie() -> pd.DataFrame:
    return lh.load_penguins().query("species == 'Adelie'")


def own_birds() -> tuple[pd.DataFrame, pd.Series]:
    birds = lh.sample_for(student_id(), adelie(), "sex", 50)
    return birds[MEASUREMENTS], birds["sex"]


def other_birds() -> tuple[pd.DataFrame, pd.Series]:
    birds = unequal_groups(adelie(), "sex", {"female": 25, "male": 65})
    return birds[MEASUREMENTS], birds["sex"]


def q1(direction: Function) -> None:
    def vector(X: pd.DataFrame, y: pd.Series) -> pd.Series:
        functions = lh.fit_lda(X, y).coefficients
        return functions["female"] - functions["male"]

    X, y = other_birds()
    a, S, n = vector(X, y), lh.pooled_covariance(X, y), len(X)
    S_1, S_2 = (X[y == sex].cov() for sex in SEXES)
    n_1, n_2 = y.value_counts()[SEXES]
    matrices = {
        "You took the simple average of S1 and S2. The larger group must count more.": (
            (S_1 + S_2) / 2
        ),
        "You used the covariance of all the birds together. Pool the two groups' own.": X.cov(),
        "The divisor of S is wrong. Each group's mean uses up one degree of freedom.": (
            S * (n - 2) / n
        ),
        "The weights of S1 and S2 are the group sizes. Use their degrees of freedom.": (
            (n_1 * S_1 + n_2 * S_2) / n
        ),
    }
    usual = {message: np.linalg.solve(wrong, S @ a) for message, wrong in matrices.items()}
    usual["You multiplied by S. The formula has the inverse of S."] = S @ S @ a
    usual["Your function uses your own birds. Use only its inputs, X and y."] = vector(*own_birds())
    same(by_hand(direction, X, y), a, usual)


def q2(cut_off: Function) -> None:
    X, y = other_birds()
    for prior_1, cost_21, cost_12 in SETTINGS:
        model = lh.fit_lda(X, y, priors={"female": prior_1, "male": 1 - prior_1})
        a = (model.coefficients["female"] - model.coefficients["male"]).to_numpy()
        mean_1, mean_2 = model.means.loc[SEXES].to_numpy()
        priors, costs = np.log((1 - prior_1) / prior_1), np.log(cost_12 / cost_21)
        h = model.constants["male"] - model.constants["female"] + costs
        m = h - priors - costs
        usual = {
            "The logarithm has the wrong sign. A costly wasted tag must raise h.": 2 * m - h,
            SWAPPED_COSTS: m + priors - costs,
            "The two priors are swapped. More females must lower h.": m - priors + costs,
            "The priors are missing from your cut-off.": m + costs,
            "The costs are missing from your cut-off.": m + priors,
            "The midpoint m is missing from your cut-off.": h - m,
            "The midpoint is twice too large. Look for a missing 1/2.": h + m,
            "The logarithm is missing.": m + np.exp(h - m),
            "Use the natural logarithm, np.log, and not np.log10.": m + (h - m) / np.log(10),
            "You wrote 0.3 for the males' prior. Use prior_1.": m + np.log(0.3 / prior_1) + costs,
            FIXED: m + np.log(0.3 / 0.7 * 200 / 20),
        }
        same(by_hand(cut_off, a, mean_1, mean_2, prior_1, cost_21, cost_12), h, usual)


def left_out_table(priors: Any = None, costs: Any = None) -> pd.DataFrame:
    X, y = own_birds()
    return lh.confusion(y, lh.leave_one_out(X, y, "lda", priors, costs).predicted)


def q3a(plain_table: Any) -> None:
    X, y = own_birds()
    usual = {
        APPARENT: lh.confusion(y, lh.fit_lda(X, y).predict(X)),
        "This is the table of the beach rule.": left_out_table(PRIORS, COSTS),
    }
    same(plain_table, left_out_table(), usual)


def q3b(beach_table: Any) -> None:
    X, y = own_birds()
    swapped = {"female": {"female": 0, "male": 200}, "male": {"female": 20, "male": 0}}
    usual = {
        "The costs seem to be missing from your rule.": left_out_table(PRIORS),
        "The priors seem to be missing from your rule.": left_out_table(None, COSTS),
        "This is the table of the plain rule.": left_out_table(),
        SWAPPED_COSTS: left_out_table(PRIORS, swapped),
        APPARENT: lh.confusion(y, lh.fit_lda(X, y, priors=PRIORS, costs=COSTS).predict(X)),
    }
    same(beach_table, left_out_table(PRIORS, COSTS), usual)


def q4(expected_cost: Function) -> None:
    table = pd.DataFrame([[31, 9], [4, 71]], index=SEXES, columns=SEXES)
    errors, rates = np.array([9, 4]), np.array([9 / 40, 4 / 75])
    for prior_1, cost_21, cost_12 in SETTINGS:
        priors, costs = np.array([prior_1, 1 - prior_1]), np.array([cost_21, cost_12])
        terms = {
            "You divided by the column totals. The birds of one true sex are in a row.": (
                priors * costs * errors / [35, 80]
            ),
            "You divided by all the birds. An error rate is a share of one sex.": (
                priors * costs * errors / 115
            ),
            "You used the table's share of each sex. Use the priors.": costs * errors / 115,
            "You used the numbers of errors. Turn them into rates first.": priors * costs * errors,
            "The priors are missing from your expected cost.": costs * rates,
            SWAPPED_COSTS: priors * costs[::-1] * rates,
            FIXED: rates * [0.7 * 20, 0.3 * 200],
        }
        answer = by_hand(expected_cost, table, prior_1, cost_21, cost_12)
        same(answer, (priors * costs) @ rates, {text: sum(wrong) for text, wrong in terms.items()})


def q6(normal_errors: Function) -> None:
    def rates(mean: float, deviation: float, shift: float) -> np.ndarray:
        return norm.cdf([shift - mean, -shift - mean], scale=deviation)

    otherwise = "At least one rate differs from ours. Sketch both curves, with a shift above 0."
    for D, shift in [(3.1, 1.4), (2.0, 0.0), (1.2, -0.5)]:
        first, second = expected = rates(D**2 / 2, D, shift)
        usual = {
            "The rates are in the wrong order, or the shift has the wrong sign.": [second, first],
            "P(1|2) uses the wrong side of the males' curve.": [first, 1 - second],
            "P(2|1) uses the wrong side of the females' curve.": [1 - first, second],
            "These are the shares that the rule gets right.": 1 - expected,
            "Your two rates are equal. That is true only when the shift is 0.": [first, first],
            "You divided by the variance. Use the standard deviation.": rates(
                D**2 / 2, D**2, shift
            ),
            "You did not divide by the standard deviation of z.": rates(D**2 / 2, 1, shift),
            "The means of z have D squared in them, not D.": rates(D / 2, D, shift),
            "Your rates do not use the shift.": rates(D**2 / 2, D, 0),
        }
        same(by_hand(normal_errors, D, shift), expected, usual, otherwise)


def q8(pair_errors: Any) -> None:
    X, y = own_birds()
    pairs = {" + ".join(pair): X[list(pair)] for pair in combinations(MEASUREMENTS, 2)}
    errors = pd.Series({k: (lh.leave_one_out(x, y).predicted != y).sum() for k, x in pairs.items()})
    apparent = pd.Series({k: (lh.fit_lda(x, y).predict(x) != y).sum() for k, x in pairs.items()})
    usual = {
        APPARENT: apparent,
        "You counted the right predictions. Count the errors.": len(y) - errors,
        "These are error rates. The question asks for counts.": errors / len(y),
    }
    same(pair_errors, errors, usual)


def q10(best_action: Function) -> None:
    prices = [(20, 200, 8), (50, 10, 3), (20, 200, 40)]
    # No two actions cost the same at these points.
    cases = [(float(p), *price) for price in prices for p in np.arange(0.005, 1, 0.01)]
    actions = [by_hand(best_action, *case) for case in cases]
    if not all(isinstance(action, str) and action in ACTIONS for action in actions):
        raise Mistake('Your function must always return "tag", "release" or "test".')

    def cheapest(p: np.ndarray, cost_21: Any, cost_12: Any, cost_test: Any) -> np.ndarray:
        return np.argmin(np.broadcast_arrays((1 - p) * cost_12, p * cost_21, cost_test), axis=0)

    p, cost_21, cost_12, cost_test = np.transpose(cases)
    usual = {
        SWAPPED_COSTS: cheapest(p, cost_12, cost_21, cost_test),
        "You used P1 as the chance of a male.": cheapest(1 - p, cost_21, cost_12, cost_test),
        "You chose the highest expected cost.": cheapest(p, -cost_21, -cost_12, -cost_test),
        "Your function never chooses the test.": cheapest(p, cost_21, cost_12, np.inf),
        "You wrote 8 for the price of the test. Use cost_test.": cheapest(p, cost_21, cost_12, 8),
        FIXED: cheapest(p, 20, 200, 8),
    }
    otherwise = "For some probabilities and prices, another action has a lower expected cost."
    best = cheapest(p, cost_21, cost_12, cost_test)
    same([ACTIONS.index(action) for action in actions], best, usual, otherwise)
