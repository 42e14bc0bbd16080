"""The hidden tests of homework 2. Each takes a student's answer, and fails if it is wrong.

Each `usual` holds the usual mistakes: what the student reads, and the answer that shows it.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from marking import Mistake, by_hand, same, student_id, unequal_groups
from scipy.spatial.distance import cdist

import lda_helpers as lh

MEASUREMENTS = ["FL", "RW", "CL", "CW", "BD"]
SIZES = {"BF": 20, "BM": 45, "OF": 33, "OM": 12}
RIGHT_ONES = "You counted the right predictions. Count the errors."
Function = Callable[..., Any]


def crabs() -> pd.DataFrame:
    return lh.load_crabs().assign(group=lambda table: table["sp"] + table["sex"])


def own_crabs(size: int = 30) -> tuple[pd.DataFrame, pd.Series]:
    rows = lh.sample_for(student_id(), crabs(), "group", size)
    return rows[MEASUREMENTS], rows["group"]


def other_crabs(sizes: dict[str, int] = SIZES) -> tuple[pd.DataFrame, pd.Series]:
    rows = unequal_groups(crabs(), "group", sizes)
    return rows[MEASUREMENTS], rows["group"]


def q1(fisher_ratio: Function) -> None:
    X, y = other_crabs()
    B, W = lh.between_scatter(X, y).to_numpy(), lh.within_scatter(X, y).to_numpy()
    n, g = len(X), y.nunique()
    for a in np.array([[2, -1, 0.5, -3, 4], [0.0, 1, 0, 0, 0]]):
        z, between, within = X @ a, a @ B @ a, a @ W @ a
        means, sizes = z.groupby(y).mean(), y.value_counts()
        usual = {
            "You used the mean of the group means. Use the mean of all the crabs.": (
                sizes @ (means - means.mean()) ** 2 / within
            ),
            "The group sizes are missing from the top of the ratio.": (
                ((means - z.mean()) ** 2).sum() / within
            ),
            "The ratio is upside down.": within / between,
            "The bottom must measure from each group's own mean.": between / (between + within),
            "The bottom has S. It needs W, which has no divisor.": between / within * (n - g),
            "This is the F statistic. The ratio has no degrees of freedom in it.": (
                between / within * (n - g) / (g - 1)
            ),
        }
        same(by_hand(fisher_ratio, X, y, a), between / within, usual)


def q2(fisher_axes: Function) -> None:
    def signed(axes: np.ndarray, like: np.ndarray) -> np.ndarray:
        return axes * np.sign((axes.real * like).sum(axis=0))  # either sign is right

    for sizes in (SIZES, {"BF": 40, "BM": 15, "OF": 28}):
        X, y = other_crabs(sizes)
        B, W = lh.between_scatter(X, y).to_numpy(), lh.within_scatter(X, y).to_numpy()
        n, g, A = len(X), len(sizes), lh.fit_fisher(X, y).coefficients.to_numpy()
        axes = np.asarray(by_hand(fisher_axes, B, W, n, g))
        if axes.shape != A.shape:
            raise Mistake("The shape is wrong. It must be p rows and g - 1 columns, for any g.")
        usual = {
            "Your axes have length 1. Scale each so that a'Sa = 1.": A / np.linalg.norm(A, axis=0),
            "You scaled so that a'Wa = 1. The question asks for a'Sa = 1.": A / np.sqrt(n - g),
            "The divisor of S is n - g. You used n - 1.": A * np.sqrt((n - 1) / (n - g)),
            "The divisor of S is n - g. You used n.": A * np.sqrt(n / (n - g)),
            "The axes are in the wrong order. Put the largest first.": signed(A[:, ::-1], A),
        }
        same(signed(axes, A), A, usual)


def q3(axis_errors: Any) -> None:
    X, y = own_crabs()
    fisher = lh.fit_fisher(X, y)
    scores, centroids = fisher.transform(X), fisher.centroids

    def errors(axes: Callable[[int], slice], metric: str = "euclidean") -> pd.Series:
        counts = {}
        for r in (1, 2, 3):
            distances = cdist(scores.iloc[:, axes(r)], centroids.iloc[:, axes(r)], metric)
            counts[r] = (centroids.index[distances.argmin(axis=1)] != y.to_numpy()).sum()
        return pd.Series(counts)

    usual = {
        "You used axis r alone. Use the first r axes together.": errors(lambda r: slice(r - 1, r)),
        "You used all the axes for every r.": errors(lambda r: slice(None)),
        "It looks as if the differences were not squared.": errors(slice, "cityblock"),
        RIGHT_ONES: len(y) - errors(slice),
    }
    same(axis_errors, errors(slice), usual)


def q5(mistakes: Any) -> None:
    X, y = own_crabs()

    def counts(predicted: pd.Series, small: pd.Series) -> pd.Series:
        wrong_sex = predicted.str[1] != y.str[1]
        found = {
            "wrong species": (predicted.str[0] != y.str[0]).sum(),
            "wrong sex, small": (wrong_sex & small).sum(),
            "wrong sex, large": (wrong_sex & ~small).sum(),
        }
        return pd.Series(found)

    predicted, small = lh.leave_one_out(X, y).predicted, X["CL"] < 30
    usual = {
        "Small and large are swapped.": counts(predicted, ~small),
        "It looks as if each crab was judged by a rule that had seen it. Use leave-one-out.": (
            counts(lh.fit_lda(X, y).predict(X), small)
        ),
    }
    same(mistakes, counts(predicted, small), usual)


def q7(blended_scores: Function) -> None:
    X, y = other_crabs()
    pooled, own = lh.pooled_covariance(X, y), lh.group_covariances(X, y)
    priors, new = y.value_counts(normalize=True).sort_index(), crabs().loc[[0], MEASUREMENTS]

    def blend(alpha: float, S: Any = pooled) -> dict[Any, pd.DataFrame]:
        return {k: alpha * S_k + (1 - alpha) * S for k, S_k in own.items()}

    def scores(matrices: dict[str, pd.DataFrame]) -> pd.Series:
        return lh.QDA(lh.group_means(X, y), matrices, priors.to_dict()).scores(new).iloc[0]

    for alpha in (0.3, 0.0, 1.0):
        q, ln_prior = scores(blend(alpha)), np.log(priors)
        ln_det = pd.Series({k: np.linalg.slogdet(C)[1] for k, C in blend(alpha).items()})
        usual = {
            "alpha and 1 - alpha are swapped.": scores(blend(1 - alpha)),
            "S is not the simple average of the groups' matrices, when their sizes differ.": (
                scores(blend(alpha, sum(own.values()) / len(own)))
            ),
            "You used the covariance of all the crabs together. S is pooled within the groups.": (
                scores(blend(alpha, X.cov()))
            ),
            "You used equal priors. Each prior is the group's share.": q - ln_prior + np.log(1 / 4),
            "The term with the prior is missing.": q - ln_prior,
            "The term with the determinant is missing.": q + ln_det / 2,
            "The factor 1/2 is missing from the first two terms.": 2 * q - ln_prior,
        }
        same(by_hand(blended_scores, X, y, new.iloc[0], alpha), q, usual)


class NearestCrab:
    """A model that copies the group of the nearest training crab, so any leak shows."""

    def __init__(self, X: pd.DataFrame, y: pd.Series) -> None:
        self.X, self.y = np.asarray(X), np.asarray(y)

    def predict(self, X: pd.DataFrame) -> pd.Series:
        return pd.Series(self.y[cdist(X, self.X).argmin(axis=1)], index=getattr(X, "index", None))


def q8(cross_validate: Function) -> None:
    X, y = other_crabs()
    for count in (5, 3):
        fold = pd.Series(np.arange(len(X)) % count + 1, index=X.index)
        distances = cdist(X, X)
        distances[np.equal.outer(fold.to_numpy(), fold.to_numpy())] = np.inf
        expected = list(y.iloc[distances.argmin(axis=1)])
        answer = by_hand(cross_validate, X, y, fold, NearestCrab)
        if isinstance(answer, pd.Series) and set(answer.index) == set(X.index):
            answer = answer.loc[X.index]  # any order is right; without labels, it is X's order
        if list(answer) == expected:
            continue
        if list(answer) == list(y):
            raise Mistake("The model has seen the crabs that it predicts. Fit on the other folds.")
        if sorted(map(str, answer)) == sorted(expected):
            raise Mistake("The predictions are not in the order of the rows of X.")
        if len(answer) != len(X):
            raise Mistake("Each crab needs exactly one prediction, for any number of folds.")
        raise Mistake("Some predictions differ from ours. Check the rows that each model gets.")


def q9(test_errors: Any) -> None:
    mine = crabs().loc[own_crabs()[0].index]
    unseen, sizes = crabs().drop(mine.index), [8, 15, 30]
    fits = {"LDA": lh.fit_lda, "QDA": lh.fit_qda}
    models = {name: [fit(*own_crabs(size)) for size in sizes] for name, fit in fits.items()}

    def errors(rows: pd.DataFrame) -> pd.DataFrame:
        y = rows["group"]
        counts = {name: [(m.predict(rows) != y).sum() for m in models[name]] for name in models}
        return pd.DataFrame(counts, index=sizes)

    expected = errors(unseen)
    usual = {
        "You tested on your own crabs. Test on the unseen ones.": errors(mine),
        RIGHT_ONES: len(unseen) - expected,
        "These are error rates. The question asks for counts.": expected / len(unseen),
        "The columns for LDA and QDA are swapped.": expected.iloc[:, ::-1].set_axis(
            list(fits), axis=1
        ),
    }
    same(test_errors, expected, usual)
