"""Read the rows that build the rule, the rows that judge it, and the new cases."""

from collections.abc import Callable, Mapping
from contextlib import redirect_stdout
from functools import partial
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import numpy as np
import pandas as pd

from ..checks.errors import COLLINEAR, DataError, listing
from ..checks.priors import checked_costs, priors_and_costs
from ..reading import file_rows, new_cases, prepare, read_table, ungrouped
from ..reading.names import as_list
from ..stats import fit_lda, holdout
from .choosing import ROW_NUMBERS, matching, numbered, plain
from .saving import file_digest


class Data:
    """The data, as the settings ask. Every index holds the row numbers of the file.

    `X` and `y` build the rule. `X_test` and `y_test` judge it; without TEST they have no rows.
    `new` has the cases to classify, and `actual` the true groups of the rows that judge the rule.
    """

    def __init__(self, settings: SimpleNamespace) -> None:
        s = self.settings = settings
        self.files: dict[str, str] = {}  # a digest of each file that was read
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

    def _read(self, file: Any, sheet: Any) -> pd.DataFrame:
        if not isinstance(file, str | Path):
            raise DataError('Give FILE as a name in quotes, such as "survey.xlsx".')
        s = self.settings
        table = read_table(file, sheet=sheet, decimal=s.DECIMAL, encoding=s.ENCODING)
        self.files[str(file)] = file_digest(Path(file).expanduser())
        return table

    def _prepare(self, table: pd.DataFrame) -> tuple[pd.DataFrame, pd.Series]:
        """Stepwise selection may go on with an exact total, since every other fit refuses it."""
        s = self.settings
        prepared = partial(prepare, table, s.GROUP, s.PREDICTORS, keep_case=s.KEEP_CASE)
        try:
            return prepared(keep=s.KEEP)
        except DataError as refusal:
            if s.STEPWISE and refusal.cause == COLLINEAR:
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
        if isinstance(test, float) and 0.5 < test < 1:
            raise DataError(
                "TEST is the share that tests the rule, not the share that builds it. Did you mean "
                f'{1 - test:.2g}? To test on more than half, name the rows, as in TEST = "2-41".'
            )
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
