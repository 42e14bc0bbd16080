"""A student's own copies, in my_work and in a folder outside the project."""

import re
import subprocess
import sys

import nbformat
import pytest
from installing import NOTEBOOKS, check_layout, run
from support import ROOT, read_notebook

from lda_helpers.course.copies import copy_course, copy_notebooks


def test_a_copy_loses_its_outputs_and_nothing_else(tmp_path):
    copy_notebooks(ROOT, tmp_path)
    for name in NOTEBOOKS:
        master = read_notebook(name)
        master.metadata.pop("widgets", None)
        for cell in master.cells:
            if cell.cell_type == "code":
                cell.outputs, cell.execution_count = [], None
        assert nbformat.read(tmp_path / f"{name}.ipynb", 4) == master
    assert (tmp_path / "rise.css").read_bytes() == (ROOT / "notebooks" / "rise.css").read_bytes()


def test_work_is_kept_and_a_deleted_file_is_put_back(tmp_path):
    assert all(copy_notebooks(ROOT, tmp_path))
    clean = (tmp_path / "02_penguins.ipynb").read_bytes()
    (tmp_path / "01_crabs.ipynb").write_bytes(b"my answers")
    (tmp_path / "02_penguins.ipynb").unlink()
    assert sum(copy_notebooks(ROOT, tmp_path)) == 1
    assert (tmp_path / "01_crabs.ipynb").read_bytes() == b"my answers"
    assert (tmp_path / "02_penguins.ipynb").read_bytes() == clean


@pytest.mark.parametrize("name", NOTEBOOKS)
def test_links_work_from_my_work(name, tmp_path):
    copy_notebooks(ROOT, tmp_path)
    folder = (ROOT / "my_work" / name).parent
    for link in re.findall(r"\.\./[\w./-]+\w", (tmp_path / f"{name}.ipynb").read_text("utf-8")):
        target = (folder / link).resolve()
        inside = target.is_relative_to(ROOT / "my_work")
        assert (tmp_path / target.relative_to(ROOT / "my_work") if inside else target).exists()


def test_the_command_lays_out_the_course_and_never_overwrites(tmp_path):
    folder = tmp_path / "Kuliah é 2"
    copy_course(ROOT, folder)
    check_layout(folder)
    (folder / "notebooks" / "01_crabs.ipynb").write_bytes(b"my answers")
    (folder / "data" / "iris.csv").unlink()
    assert "Copied 1 files" in run(sys.executable, "-m", "lda_helpers", folder)
    assert (folder / "notebooks" / "01_crabs.ipynb").read_bytes() == b"my answers"


def test_a_damaged_notebook_is_named_and_not_copied(tmp_path):
    (tmp_path / "notebooks").mkdir()
    (tmp_path / "notebooks" / "01_crabs.ipynb").write_bytes(b"<<<<<<< HEAD")
    with pytest.raises(SystemExit, match="01_crabs.ipynb is damaged"):
        copy_notebooks(tmp_path, tmp_path / "my_work")
    assert not list(tmp_path.glob("my_work/*"))


def test_a_file_in_the_way_gets_a_message(tmp_path):
    (tmp_path / "taken").write_bytes(b"")
    command = [sys.executable, "-m", "lda_helpers", str(tmp_path / "taken")]
    assert b"Choose another folder" in subprocess.run(command, capture_output=True).stderr
