"""Judge a rule on a student's data, always on the same rows."""

from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from ..checks.errors import DataError, listing
from ..checks.priors import priors_and_costs
from ..stats import fit_fisher, fit_lda, fit_qda, leave_one_out
from .cases import case_table, verdicts
from .loading import Data

MOST_REFITS, FOLDS = 200, 10  # with more rows than this, a slow rule is judged on 10 folds


class Study(Data):
    """The data, and what a rule says about the rows that it has not seen."""

    def judge(self, fit: Callable[..., Any]) -> pd.Series:
        """The group that a rule gives to rows that it has not seen: the rows of `actual`.

        `fit` is a function such as `lh.fit_lda`. Without TEST, it runs again for every fold.
        """
        X, y, priors, costs = self.X, self.y, self.settings.PRIORS, self.settings.COSTS
        if len(self.y_test):
            return fit(X, y, priors, costs).predict(self.X_test)
        if fit in (fit_lda, fit_qda):
            return leave_one_out(X, y, "lda" if fit is fit_lda else "qda", priors, costs).predicted
        if (sizes := y.value_counts()).min() < 2:
            raise DataError(
                f"Cross-validation needs 2 rows in each group, but {listing([sizes.idxmin()])} "
                "has 1. Put that row in LEAVE_OUT."
            )
        priors = priors_and_costs(y, priors)["prior"]  # those of the full sample, in every fold
        parts = []
        for out in self._folds:
            try:
                parts.append(fit(X[~out], y[~out], priors, costs).predict(X[out]))
            except DataError as error:
                rows = listing(y.index[out], 5)
                raise DataError(f"The rule cannot be built without row {rows}. {error}") from None
        return pd.concat(parts).loc[y.index]

    def way(self, fit: Callable[..., Any] = fit_lda) -> str:
        """The name of the way in which `judge` judges this rule."""
        if len(self.y_test):
            return "test rows"
        every_row = fit in (fit_lda, fit_qda) or len(self.y) <= MOST_REFITS
        return "leave-one-out" if every_row else "10-fold cross-validation"

    def without_tiny_groups(self) -> tuple[pd.DataFrame, pd.Series]:
        """The groups with the rows for a covariance matrix of their own, if there are several."""
        large = self.y.groupby(self.y, observed=True).transform("size") > self.X.shape[1] + 1
        return (self.X[large], self.y[large]) if self.y[large].nunique() > 1 else (self.X, self.y)

    def judged_cases(self) -> pd.DataFrame:
        """What LDA says about each row that judges it, beside the row's actual group."""
        rule = self.X, self.y, self.settings.PRIORS, self.settings.COSTS
        if len(self.y_test):
            table = case_table(fit_lda(*rule), self.X_test)
        else:
            fair = leave_one_out(*rule[:2], "lda", *rule[2:])
            table = verdicts(fair.predicted, fair.posterior, self.costs)
        return pd.concat([self.actual.astype(object).rename("actual"), table], axis=1)

    def every_case(self) -> dict[str, pd.DataFrame]:
        """For each set of rows: the scores on the axes, what LDA says, and QDA's group."""
        rule = self.X, self.y, self.settings.PRIORS, self.settings.COSTS
        fisher, lda, sheets = fit_fisher(self.X, self.y), fit_lda(*rule), {}
        for name, X, y in [
            ("training rows", self.X, self.y),
            ("test rows", self.X_test, self.y_test),
            ("new cases", self.new, None),
        ]:
            if len(X):
                known = self.y if y is None else None  # only a new case can be unlike every group
                parts = [fisher.transform(X), case_table(lda, X, known)]
                with suppress(DataError):  # the report has said why QDA is not possible
                    qda = case_table(fit_qda(*rule), X, known)
                    parts.append(qda["predicted"].rename("predicted by QDA"))
                sheets[name] = pd.concat(
                    parts if y is None else [y.rename("actual"), *parts], axis=1
                )
        if len(self.y_test) == 0:
            with suppress(DataError):
                sheets["leave-one-out"] = self.judged_cases()
        return sheets

    @cached_property
    def _folds(self) -> list[np.ndarray]:
        """Shuffle each group's rows, and deal them out like cards."""
        n = len(self.y)
        count = n if n <= MOST_REFITS else FOLDS
        shuffled = np.random.RandomState(self.settings.SEED).permutation(n)
        order = shuffled[np.argsort(pd.factorize(self.y)[0][shuffled], kind="stable")]
        return [np.isin(np.arange(n), order[k::count]) for k in range(count)]
