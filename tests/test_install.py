"""The course, installed outside the checkout. These tests need the package index, and uv."""

import os
import shlex
import sys
import tomllib
import venv
import zipfile

import pytest
from installing import CLEAN, NOTEBOOKS, START, check_layout, clone, run
from support import ROOT

pytestmark = pytest.mark.install
HELPER_TESTS = """against_r figures conversions bad_input properties check plots reading preparing
    misleading_tables sampling"""
PIP = [sys.executable, "-m", "pip"]


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    """A clone, and the wheel that pip builds from it."""
    folder = tmp_path_factory.mktemp("project")
    run(*PIP, "wheel", "--no-deps", "-w", folder, clone(folder / "clone"))
    return folder / "clone", next(folder.glob("*.whl"))


@pytest.fixture
def python(tmp_path):
    venv.create(tmp_path / "clean env", symlinks=os.name != "nt")
    return tmp_path / "clean env" / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def uv(python, *arguments):
    env = START["uv_settings"](sys.executable) | CLEAN
    return run(sys.executable, "-m", "uv", "pip", *arguments, "--python", python, env=env)


def run_the_course(python, folder):
    printed = run(python, "-m", "lda_helpers", folder, folder=folder.parent, env=CLEAN)
    check_layout(folder)
    if os.name != "nt":
        assert run(*shlex.split(printed.splitlines()[-1]), "--version", env=CLEAN)[0].isdigit()
    paths = [folder / "notebooks" / f"{name}.ipynb" for name in NOTEBOOKS]
    for path in paths:
        path.write_bytes(path.read_bytes().replace(b'ID = \\"...\\"', b'ID = \\"a1\\"'))
    run(python, "-m", "nbconvert", "--execute", "--to", "notebook", "--inplace", *paths, env=CLEAN)
    assert all(b'"output_type"' in path.read_bytes() for path in paths)
    report = folder / "notebooks" / "your_data.ipynb"
    run(python, "-m", "nbconvert", "--to", "word", report, env=CLEAN)
    assert b"<w:tbl>" in zipfile.ZipFile(report.with_suffix(".docx")).read("word/document.xml")


def test_git_installs_the_files_of_the_wheel_and_no_solutions(project, tmp_path):
    source, wheel = project
    run(*PIP, "install", "--no-deps", "--no-compile", "-t", tmp_path, f"git+{source.as_uri()}")
    installed = {
        path.relative_to(tmp_path).as_posix(): path.read_bytes()
        for path in tmp_path.glob("lda_helpers/**/*")
        if path.is_file()
    }
    with zipfile.ZipFile(wheel) as files:
        packed = {name: files.read(name) for name in files.namelist() if "dist-info" not in name}
    assert installed == packed
    assert not [name for name in packed if "hidden" in name or "/source/" in name]


def test_the_course_runs_on_the_newest_packages(project, python, tmp_path):
    source, wheel = project
    uv(python, "install", wheel)
    run_the_course(python, tmp_path / "my course")
    run(python, "-m", "lda_helpers", tmp_path / "again", folder=source, env=CLEAN)
    check_layout(tmp_path / "again")  # there, the checkout comes first


def test_the_course_runs_on_the_oldest_packages_and_leaves_them_alone(project, python, tmp_path):
    """As in a hosted notebook."""
    source, wheel = project
    needs = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["dependencies"]
    uv(python, "install", "--resolution", "lowest-direct", *needs)
    uv(python, "install", "pyparsing<3.1", "pytest", "nbval", "xlwt")
    before = set(uv(python, "freeze").splitlines())
    run(*PIP, "--python", python, "install", wheel, env=CLEAN)
    assert before < set(uv(python, "freeze").splitlines())
    run_the_course(python, tmp_path / "my course")
    tests = [source / "tests" / f"test_{name}.py" for name in HELPER_TESTS.split()]
    assert " passed" in run(python, "-m", "pytest", "-q", *tests, folder=tmp_path, env=CLEAN)
