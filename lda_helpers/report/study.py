"""The rows that build the rule, the rows that judge it, and the new cases."""

from collections.abc import Callable, Mapping
from contextlib import redirect_stdout, suppress
from functools import cached_property, partial
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import numpy as np
import pandas as pd

from ..checks.errors import DataError, listing
from ..checks.priors import checked_costs, priors_and_costs
from ..reading import file_rows, new_cases, prepare, read_table, ungrouped
from ..reading.names import as_list
from ..stats import fit_fisher, fit_lda, fit_qda, holdout, leave_one_out
from .cases import case_table, verdicts
from .choosing import ROW_NUMBERS, matching, numbered, plain

MOST_REFITS, FOLDS = 200, 10  # with more rows than this, a slow rule is judged on 10 folds


class Study:
    """The data, as the settings ask. Every index holds the row numbers of the file.

    `X` and `y` build the rule. `X_test` and `y_test` judge it; without TEST they have no rows.
    `new` has the cases to classify, and `actual` the true groups of the rows that judge the rule.
    """

    def __init__(self, settings: SimpleNamespace) -> None:
        s = self.settings = settings
        whole = self._read(s.FILE, s.SHEET)
        left_out = numbered(whole, s.LEAVE_OUT, "LEAVE_OUT")
        table, rows = whole[~left_out], file_rows(whole)
        X, y = self._prepare(table)
        self.rows, self.left_out = rows, rows[left_out]
        self.incomplete = rows[table.index.difference(X.index)]
        self.test_file = _test_file(s)
        new = self._new_cases(table, X)
        if self.test_file:
            X_test, y_test = self._other_file(X, y)
            X, y = _by_row(X, table), _by_row(y, table)
        else:
            test = self._test_rows(whole, y)
            X_test, y_test = _by_row(X[test], table), _by_row(y[test], table)
            X, y = _by_row(X[~test], table), _by_row(y[~test], table)
        _check_split(y, y_test)
        self.X, self.X_test, self.new = _transformed(s.transform, X, X_test, new)
        self.changed = [name for name in self.X if name not in X or (self.X[name] != X[name]).any()]
        self.y, self.y_test, self.actual = y, y_test, y_test if len(y_test) else y
        self.costs = checked_costs(s.COSTS, priors_and_costs(y, s.PRIORS).index)
        self.weights = s.PRIORS  # of the groups, in the population's error rate
        if s.PRIORS is not None and self.actual.nunique() < y.nunique():
            print("The test rows lack a group, so there is no prior-weighted error rate.")
            self.weights = None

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
        parts = [fit(X[~out], y[~out], priors, costs).predict(X[out]) for out in self._folds]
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
        return pd.concat([self.actual.rename("actual"), table], axis=1)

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

    def _read(self, file: Any, sheet: Any) -> pd.DataFrame:
        if not isinstance(file, str | Path):
            raise DataError('Give FILE as a name in quotes, such as "survey.xlsx".')
        s = self.settings
        return read_table(file, sheet=sheet, decimal=s.DECIMAL, encoding=s.ENCODING)

    def _prepare(self, table: pd.DataFrame) -> tuple[pd.DataFrame, pd.Series]:
        """Stepwise selection may go on with an exact total, since every other fit refuses it."""
        s = self.settings
        prepared = partial(prepare, table, s.GROUP, s.PREDICTORS, keep_case=s.KEEP_CASE)
        try:
            return prepared(keep=s.KEEP)
        except DataError as refusal:
            if s.STEPWISE and "are collinear" in str(refusal):
                with redirect_stdout(None):
                    X, y = prepared(keep=as_list(s.KEEP) + as_list(s.PREDICTORS))
                try:
                    fit_lda(X, y)
                except DataError as error:
                    print(f"Only stepwise selection can build a rule. {error}")
                    return X, y
            raise

    def _test_rows(self, table: pd.DataFrame, y: pd.Series) -> pd.Series:
        test = self.settings.TEST
        if test is None:
            return pd.Series(False, y.index)
        if isinstance(test, float) and 0 < test < 1:
            return holdout(y, test, self.settings.SEED)
        if isinstance(test, int | float) or str(test).lstrip("(").startswith("0,"):
            raise DataError(
                'Write TEST as a share, such as 0.2 for 20%, or as rows, such as "2-41" or [5, 17].'
            )
        is_mapping = isinstance(test, Mapping)
        chosen = (matching(table, test) if is_mapping else numbered(table, test, "TEST"))[y.index]
        if not chosen.any():
            raise DataError("TEST chooses no complete row. Choose other rows, or set TEST = None.")
        return chosen

    def _other_file(self, X: pd.DataFrame, y: pd.Series) -> tuple[pd.DataFrame, pd.Series]:
        s = self.settings
        print("The test rows:")
        try:
            table = self._read(self.test_file, s.TEST_SHEET)
            X_test, y_test = prepare(table, s.GROUP, s.PREDICTORS, keep=s.KEEP, like=X)
        except DataError as error:
            raise DataError(f"In the TEST file (its sheet is set by TEST_SHEET): {error}") from None
        if X_test.equals(X):
            raise DataError(
                "The TEST file has the very rows that build the rule. Name another file, or "
                "another sheet in TEST_SHEET."
            )
        known = {plain(group): group for group in y.unique()} | {g: g for g in y.unique()}
        groups = [known.get(group, known.get(plain(group), group)) for group in y_test]
        return _by_row(X_test, table), _by_row(pd.Series(groups, y_test.index, name=y.name), table)

    def _new_cases(self, table: pd.DataFrame, X: pd.DataFrame) -> pd.DataFrame:
        s = self.settings
        if s.NEW_CASES is None or isinstance(s.NEW_CASES, list) and not s.NEW_CASES:
            return _by_row(ungrouped(table, s.GROUP, s.PREDICTORS), table)
        if isinstance(s.NEW_CASES, str | Path):
            cases = self._read(s.NEW_CASES, None)
            return _by_row(new_cases(cases, s.PREDICTORS, like=X), cases)
        new = new_cases(s.NEW_CASES, s.PREDICTORS, like=X, decimal=s.DECIMAL)
        return new.set_axis(pd.RangeIndex(1, len(new) + 1, name="case"))


def _test_file(s: SimpleNamespace) -> str | Path | None:
    if isinstance(s.TEST, Path) or isinstance(s.TEST, str) and not ROW_NUMBERS.fullmatch(s.TEST):
        if str(s.TEST).strip(" 0123456789.,/%:") == "":
            raise DataError("Write the share in TEST with a point and no quotes: 0.2 for 20%.")
        return s.TEST
    if s.TEST_SHEET is not None and s.TEST is not None:
        raise DataError("TEST_SHEET needs TEST = None, or a file in TEST. Change one of them.")
    return None if s.TEST_SHEET is None else s.FILE


def _by_row(data: Any, table: pd.DataFrame) -> Any:
    return data.set_axis(pd.Index(file_rows(table)[data.index], name="row"))


def _check_split(y: pd.Series, y_test: pd.Series) -> None:
    if unseen := [group for group in y_test.unique() if group not in set(y)]:
        raise DataError(
            f"The group {listing(unseen)} is only among the test rows, so the rule cannot learn "
            "it. Check its spelling, or choose TEST so that every group keeps some rows."
        )


def _transformed(transform: Callable[..., Any], *parts: pd.DataFrame) -> list[pd.DataFrame]:
    """Apply the student's function to all the rows at once, so that all get the same change."""
    X = pd.concat([part for part in parts if len(part)], ignore_index=True)
    try:
        with np.errstate(all="ignore"):
            changed = transform(X.copy())
    except KeyError as error:
        raise DataError(f"transform asks for {error}. Use one of {listing(X.columns)}.") from None
    if not (isinstance(changed, pd.DataFrame) and changed.index.equals(X.index)):
        raise DataError("transform must keep every row, and end with: return X")
    results, start = [], 0
    for part, kind in zip(parts, ["row", "test row", "new case"], strict=True):
        result = changed.iloc[start : start + len(part)].set_axis(part.index).astype(float)
        if (bad := ~np.isfinite(result)).any(axis=None):
            raise DataError(
                f"transform gives no number for {listing(result.columns[bad.any()])} in {kind} "
                f"{listing(part.index[bad.any(axis=1)], 10)}. A logarithm needs values above 0. "
                "Correct those values, or use np.log1p, which is ln(1 + x)."
            )
        results.append(result)
        start += len(part)
    return results
