"""Write a rule's functions out, term by term."""

from itertools import combinations_with_replacement

import numpy as np
import pandas as pd

from ..stats import QDA
from ..stats.primitives import inverse, log_det
from .wording import Wording


def written_out(
    name: str, b: pd.Series, constant: float, words: Wording, case: pd.Series | None = None
) -> list[str]:
    """The terms of: name = constant + b1 × x1 + ... With a case, its values replace the names."""
    terms = [f"{name} = {words.number(constant)}"] if constant else []
    for x, weight in b.items():
        if case is not None:
            x = (
                words.number(case[x], ".10g")
                if case[x] >= 0
                else f"({words.number(case[x], '.10g')})"
            )
        sign = f"{'−' if weight < 0 else '+'} " if terms else f"{name} = {'−' * (weight < 0)}"
        terms.append(f"{sign}{words.number(abs(weight))} × {x}")
    return terms if case is None else [*terms, f"= {words.number(constant + b @ case[b.index])}"]


def quadratic_terms(qda: QDA) -> tuple[pd.DataFrame, pd.Series]:
    """QDA's scores multiplied out: the coefficients (terms x groups), and the constants.

    q_k(x) = -1/2 x' S_k^-1 x + m_k' S_k^-1 x - 1/2 m_k' S_k^-1 m_k - 1/2 ln |S_k| + ln prior_k.
    """
    names = list(qda.means.columns)
    pairs = list(combinations_with_replacement(range(len(names)), 2))
    terms = names + [f"{names[i]}²" if i == j else f"{names[i]} × {names[j]}" for i, j in pairs]
    coefficients, constants = {}, {}
    for group, S_k in qda.covariances.items():
        m, S_inv = qda.means.loc[group].to_numpy(), inverse(S_k)
        products = [-S_inv[i, j] / (2 if i == j else 1) for i, j in pairs]
        coefficients[group] = [*(S_inv @ m), *products]
        constants[group] = -(m @ S_inv @ m + log_det(S_k)) / 2 + np.log(qda.priors.loc[group])
    return pd.DataFrame(coefficients, terms), pd.Series(constants)
