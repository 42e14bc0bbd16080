"""Each test written out: its hypotheses and its statistic, and the decision that follows."""

from typing import NamedTuple

import pandas as pd

from .wording import Wording


class Test(NamedTuple):
    null: str
    alternative: str
    statistic: str  # in LaTeX


EQUAL_MEANS = "all groups have the same mean vector", "at least two mean vectors differ"
NORMAL = "the data are multivariate normal", "the data are not multivariate normal"
D_IJ = r"d_{ij} = (x_i - \bar{x})' \hat{\Sigma}^{-1} (x_j - \bar{x})"
TESTS = {
    "Shapiro-Wilk test": Test(
        "the predictor is normal",
        "the predictor is not normal",
        r"W = \frac{(\sum_i a_i x_{(i)})^2}{\sum_i (x_i - \bar{x})^2}",
    ),
    "Mardia's test of skewness": Test(
        *NORMAL,
        r"\chi^2 = \frac{n b_1}{6}, \quad b_1 = \frac{1}{n^2} \sum_{i,j} d_{ij}^3, \quad " + D_IJ,
    ),
    "Mardia's test of kurtosis": Test(
        *NORMAL,
        r"z = \frac{b_2 - p(p + 2)}{\sqrt{8p(p + 2) / n}}, \quad b_2 = \frac{1}{n} \sum_i d_{ii}^2",
    ),
    "Henze-Zirkler test": Test(
        *NORMAL,
        r"\text{HZ} = \frac{1}{n} \sum_{i,j} e^{-\beta^2 (d_{ii} - 2 d_{ij} + d_{jj}) / 2}"
        r" - 2 (1 + \beta^2)^{-p/2} \sum_i e^{-\beta^2 d_{ii} / (2 + 2 \beta^2)}"
        r" + n (1 + 2 \beta^2)^{-p/2}",
    ),
    "Box's M": Test(
        "all groups have the same covariance matrix",
        "at least two covariance matrices differ",
        r"M = (n - g) \ln \lvert S \rvert - \sum_k (n_k - 1) \ln \lvert S_k \rvert",
    ),
    "Test of equal group means": Test(
        "the predictor has the same mean in every group",
        "at least two of its means differ",
        r"F = \frac{B_{jj} / (g - 1)}{W_{jj} / (n - g)}",
    ),
    "MANOVA": Test(*EQUAL_MEANS, r"\Lambda = \frac{\lvert W \rvert}{\lvert W + B \rvert}"),
    "Hotelling's T²": Test(
        *EQUAL_MEANS,
        r"T^2 = \frac{n_1 n_2}{n} (\bar{x}_1 - \bar{x}_2)' S^{-1} (\bar{x}_1 - \bar{x}_2), \quad "
        r"F = \frac{n - p - 1}{p (n - 2)} T^2",
    ),
    "Bartlett's chi-square": Test(
        "the groups do not differ on this axis or any later one",
        "they differ on at least one of these axes",
        r"\chi^2 = -(n - 1 - (p + g) / 2) \ln \Lambda",
    ),
    "Press's Q": Test(
        "the rule does as well as blind guessing",
        "its hit ratio differs from that of blind guessing",
        r"Q = \frac{(n - g \sum_k n_{kk})^2}{n (g - 1)}",
    ),
}


def steps(name: str, alpha: float, words: Wording) -> list[list[str]]:
    """What a reader needs before the numbers. Formulas stand between dollar signs."""
    test, say, level = TESTS[name], words.say, words.number(alpha)
    return [
        [say("Hypotheses"), f"$H_0$: {say(test.null)}.\n$H_1$: {say(test.alternative)}."],
        [say("Significance level"), rf"$\alpha$ = {level}"],
        [say("Test statistic"), f"${test.statistic}$"],
        [say("Decision rule"), say("Reject $H_0$ if the p-value is below {alpha}.", alpha=level)],
    ]


def decision(p: pd.Series, alpha: float, words: Wording) -> str:
    """One sentence, for one p-value or for a column of them."""
    rejected, level = p.index[p < alpha], words.number(alpha)
    if len(p) == 1:
        phrase = "H₀ is rejected, because the p-value is below {alpha}."
        other = "H₀ is not rejected, because the p-value is not below {alpha}."
        return words.say(phrase if len(rejected) else other, alpha=level)
    if len(rejected) in (0, len(p)):
        phrase = "H₀ is rejected in every row of the table."
        return words.say(phrase if len(rejected) else "H₀ is not rejected in any row of the table.")
    if len(rejected) > 8:
        return words.say("H₀ is rejected in {k} of the {n} tests.", k=len(rejected), n=len(p))
    keys = [map(words.label, key if isinstance(key, tuple) else [key]) for key in rejected]
    names = ", ".join(f"{inner[0]} ({outer})" if inner else outer for outer, *inner in keys)
    return words.say("H₀ is rejected for: {names}. It is not rejected for the rest.", names=names)
