"""A student's draw is stored data: if it changes, work that is already handed in loses marks."""

import numpy as np
import pandas as pd
import pytest

import lda_helpers as lh
from lda_helpers.course.sampling import sample_for

# Made without Python. For rows 0-99, and again for rows 100-199:
#   for i in $(seq 0 99); do echo "$(printf ab123:$i | sha256sum) $i"; done | sort | head -4
KNOWN_DRAWS = {
    "ab123": [16, 42, 61, 83, 116, 128, 131, 167],
    "20260042": [17, 54, 62, 96, 107, 157, 158, 197],
    "007": [3, 16, 22, 88, 136, 153, 174, 192],
    "zoë": [22, 74, 81, 93, 152, 159, 165, 195],
}


@pytest.fixture
def crabs():
    return lh.load_crabs()


@pytest.mark.parametrize(
    ("typed", "key"),
    [(key, key) for key in KNOWN_DRAWS]
    + [(" AB123\t", "ab123"), ("ZOË\u00a0", "zoë"), (20260042, "20260042")]
    + [(np.int64(20260042), "20260042")],
)
def test_known_draws(crabs, typed, key):
    pd.testing.assert_frame_equal(sample_for(typed, crabs, "sp", 4), crabs.loc[KNOWN_DRAWS[key]])


@pytest.mark.parametrize("seed", range(10))
def test_row_order_and_group_names_change_no_draw(crabs, seed):
    drawn = sample_for(seed, crabs, "sex", 20)
    shuffled = crabs.sample(frac=1, random_state=seed)
    shuffled["sex"] = pd.Categorical(shuffled["sex"].map({"F": 2, "M": 1}), categories=[3, 2, 1])
    assert sorted(sample_for(seed, shuffled, "sex", 20).index) == list(drawn.index)
    assert drawn["sex"].value_counts().to_dict() == {"F": 20, "M": 20}
    assert set(sample_for(seed, crabs, "sex", 7).index) < set(drawn.index)


def test_students_differ_and_every_row_has_a_fair_chance(crabs):
    draws = [tuple(sample_for(number, crabs, "sp", 50).index) for number in range(200)]
    assert len(set(draws)) == 200
    times_drawn = np.bincount(np.concatenate(draws), minlength=200)
    assert np.abs(times_drawn - 100).max() < 4.5 * np.sqrt(200 / 4)  # binomial, p = 1/2


def test_the_table_is_not_changed(crabs):
    drawn = sample_for("ab123", crabs, "sp", 100)
    drawn.loc[:, "FL"] = 0.0
    pd.testing.assert_frame_equal(crabs, lh.load_crabs())


@pytest.mark.parametrize("student_id", [..., "...", " … ", "", "  ", None, 12.0, True, ["a"]])
def test_a_missing_id_says_what_to_type(crabs, student_id):
    with pytest.raises(lh.DataError, match='STUDENT_ID = "'):
        sample_for(student_id, crabs, "sp", 4)


@pytest.mark.parametrize(
    ("change", "group", "size", "message"),
    [
        (lambda t: t.iloc[:110], "sp", 11, "fewer than 11 rows: 'O'. Use a size of 10"),
        (lambda t: t, "species", 4, "'species'.*'sp', 'sex'"),
        (lambda t: t, "sp", 0, "1 or more"),
        (lambda t: t, "sp", 2.5, "whole number"),
        (lambda t: t.iloc[:0], "sp", 4, "with rows"),
        (lambda t: t.to_numpy(), "sp", 4, "DataFrame"),
        (lambda t: t.set_index("index"), "sp", 4, "reset_index"),
        (lambda t: t.set_index(t.index / 2), "sp", 4, "reset_index"),
        (lambda t: t.assign(sp=t["sp"].mask(t.index == 17)), "sp", 4, "empty in rows 17"),
    ],
)
def test_bad_input_names_the_cause(crabs, change, group, size, message):
    with pytest.raises(lh.DataError, match=message):
        sample_for("ab123", change(crabs), group, size)
