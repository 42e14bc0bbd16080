"""Answers from pingouin 0.7.0, and one from R's psych 2.2.9, on the data sets in tests/r."""

import pandas as pd
import pytest
from r.frozen import assert_close, load

import lda_helpers as lh

# HZ and p from pingouin.multivariate_normality: for each group, and then for all rows.
HENZE_ZIRKLER = {
    "penguins": [
        (0.939777757318, 0.141069403399),
        (0.764848684148, 0.554176643944),
        (0.932431242907, 0.135449040164),
        (5.10346262628, 4.04987888522e-67),
    ],
    "decoy_four": [
        (0.701723811053, 0.925964839878),
        (0.830825092459, 0.12500908223),
        (0.717223701373, 0.811274107979),
        (0.721812648624, 0.690432620527),
        (1.01083655842, 0.0260323970907),
    ],
    "fewer_predictors_than_axes": [
        (0.411112997942, 0.299810971396),
        (0.29249147443, 0.404970345292),
        (0.115356755239, 0.987465007298),
        (0.27415392243, 0.728150010641),
        (0.458525511044, 0.498043314148),
    ],
}


@pytest.mark.parametrize("name", HENZE_ZIRKLER)
def test_henze_zirkler(name):
    X, y, r = load(name)
    table = pd.concat([lh.henze_zirkler(X, y), lh.henze_zirkler(X)])
    assert list(table.index) == [*r["groups"], "all rows"]
    assert_close(table[["HZ", "p"]], HENZE_ZIRKLER[name])


def test_hotelling_equals_multivariate_ttest():
    X, y, _ = load("decoy_two")
    assert_close(lh.hotelling(X, y), [49.3418667612, 11.9149394168, 4, 85, 9.89101221845e-08])


def test_mardias_correction_equals_psychs_small_skew():
    """For this group of 12. psych divides by n - 1, so its figure is multiplied by (12/11)^3."""
    X, y, _ = load("decoy_four")
    assert_close(lh.mardia(X, y).loc["b", "chi2"], 37.393506908)
