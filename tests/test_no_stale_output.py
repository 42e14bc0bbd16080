"""No output of your_data.ipynb comes from earlier data or settings, whatever a student does."""

import re
import shutil

import pytest
from support import tagged
from template import CRABS, IRIS, code_cells, page, retype  # noqa: F401 (a fixture)

import lda_helpers as lh

# ruff: noqa: F811 (a test names its fixture)
QUICK = {"PREDICTORS": ["petal_length"], "TEST": 0.3}


def test_after_a_mistake_no_cell_shows_the_old_data(page):
    page.set(**IRIS, **QUICK).run()
    _, settings, transform, *rest = code_cells(page.notebook)
    for cell, old, new, first_error in [
        (settings, "iris.csv", "irsi.csv", "not found"),
        (settings, "'petal_length']", "'petal_length'", "never closed|invalid syntax"),
        (settings, "\nSEED", "\n  SEED", "unexpected indent"),
        (settings, '"species"', "species", "not defined"),
        (settings, "SEED = 1", "", "lost the line for SEED"),
        (transform, "return X", "return X)", "unmatched"),
        (transform, "def ", "de ", "invalid syntax"),
        (transform, "(X):", "(X)", "expected ':'"),
    ]:
        good, cell.source = cell.source, cell.source.replace(old, new)
        assert "setosa" in page.text
        page.run(cell)
        assert "setosa" not in page.text  # not even in the cells that were not run again
        page.run(*rest)  # Shift+Enter through the page
        assert re.search(first_error, page.errors[0]) and not page.text.strip()
        assert all(error.startswith("No data yet") for error in page.errors[2:])
        cell.source = good
        page.run(*page.cells("Group means")[1:])


def test_cells_out_of_order_show_the_new_data_or_nothing(page):
    page.set(**IRIS, **QUICK).run()
    top, rest = page.cells()[:4], page.cells()[4:]
    page.set(**CRABS).run(top[1], *rest)  # the data were not read again
    assert len(page.errors) == len(rest) and "setosa" not in page.text
    page.run(top[3], *reversed(rest))
    backwards = page.text
    assert "setosa" not in backwards and not page.errors and page.run().text == backwards


def test_a_file_that_has_gone_leaves_nothing_behind(page, tmp_path):
    shutil.copy(IRIS["FILE"], "a.csv")
    page.set(FILE="a.csv").only("Group means")
    (tmp_path / "a.csv").unlink()
    page.run(*page.cells("Group means")[3:])
    assert len(page.errors) == 2 and not page.text.strip()


@pytest.mark.parametrize(
    "code", ["X = X * 2", "y = 3", "X.iloc[0, 0] = 9", "PREDICTORS.pop()", "data = 1"]
)
def test_a_cell_of_the_students_own_cannot_mix_two_analyses(page, code):
    page.set(**IRIS).only().shell.run_cell(code)
    assert "Another cell has changed" in page.run(page.cells("lh.manova")[-1]).errors[0]


@pytest.mark.parametrize("form", ['"{}"', 'r"{}"', '""{}""', "'{}'  # it's \"mine\""])
def test_a_pasted_windows_path_works(page, tmp_path, form):
    (tmp_path / "Users" / "new").mkdir(parents=True)
    shutil.copy(IRIS["FILE"], "Users/new/table.csv")
    retype(page.notebook, "FILE", form.format(r".\Users\new\table.csv"))
    assert "File table.csv" in page.only().table("Data and settings")


def test_word_refuses_a_notebook_that_is_not_one_whole_run(page):
    def refused(reason):
        with pytest.raises(lh.DataError, match="(?s)" + reason.replace(" ", r"\s")):
            page.word()

    keep = page.cells("Group means")
    page.notebook.cells = keep
    refused("`import numpy as np` was not run")
    page.set(FILE="nothing.csv").run()
    refused("has an error.*nothing.csv")
    page.set(**IRIS).run()
    assert page.word().tables
    page.set(ALPHA=0.01)
    refused("edited after the last run")
    page.run(*tagged(page.notebook, "settings"))
    refused("earlier data or settings")
    yesterday = [output.copy() for output in page.run().outputs[-3:]]
    page.set(LEAVE_OUT=[2]).run(*keep[:4])
    keep[-1].outputs = yesterday
    refused("earlier data or settings")
    del keep[0]
    refused("Only a copy of")


def test_word_refuses_results_from_before_the_file_was_corrected(page, tmp_path):
    shutil.copy(IRIS["FILE"], "a.csv")
    page.set(FILE="a.csv").only("Group means").notebook.cells = page.cells("Group means")
    (tmp_path / "a.csv").write_bytes((tmp_path / "a.csv").read_bytes().replace(b"5.1", b"5.2"))
    with pytest.raises(lh.DataError, match="'a.csv' was changed"):
        page.word()
    assert page.run().word().tables
    (tmp_path / "a.csv").unlink()
    assert page.word().tables  # a lecturer may get the notebook without its file
