"""start.py. The tests marked `install` need the package index; the others install nothing."""

import contextlib
import errno
import importlib.util
import json
import os
import re
import shutil
import signal
import subprocess
import sys
import time
import urllib.error
import urllib.request
import venv
from pathlib import Path

import pytest
from installing import CLEAN, START, clone, run
from support import ROOT


def load(folder):
    """start.py as a module, in this folder."""
    folder.mkdir(exist_ok=True)
    for name in ("start.py", "requirements.txt", "pyproject.toml"):
        shutil.copyfile(ROOT / name, folder / name)
    spec = importlib.util.spec_from_file_location("start", folder / "start.py")
    spec.loader.exec_module(start := importlib.util.module_from_spec(spec))
    return start


@pytest.fixture
def offline(monkeypatch):
    """Real environments, in which pip and uv are empty files and so install nothing."""

    def create(folder, with_pip, **options):
        venv.EnvBuilder(**options).create(folder)
        for name in ("pip.py", "uv.py"):
            (next(folder.rglob("site-packages")) / name).touch()

    monkeypatch.setattr(venv, "create", create)


def test_the_environment_is_rebuilt_only_when_it_is_broken(offline, tmp_path):
    start = load(tmp_path / "first")
    assert start.set_up() and not start.set_up()
    (start.ENVIRONMENT / "my package").touch()
    (start.HERE / "requirements.txt").write_bytes(b"newer\n")
    assert start.set_up() and (start.ENVIRONMENT / "my package").exists()

    start = load(start.HERE.rename(tmp_path / "moved"))
    assert start.set_up() and not (start.ENVIRONMENT / "my package").exists()

    start.PYTHON.unlink()
    start.PYTHON.write_bytes(b"")  # it is there, but cannot run
    assert start.set_up() and start.python_works() and not start.set_up()


@pytest.mark.parametrize("failing, last", [((), "uv"), (("uv",), "pip"), (("uv", "pip"), None)])
def test_pip_takes_over_from_uv_and_a_failure_is_tried_again(
    failing, last, offline, tmp_path, monkeypatch
):
    start, calls = load(tmp_path), []

    def call(command, **_):
        calls.append(command)
        return int(command[2] in failing)

    monkeypatch.setattr(subprocess, "call", call)
    if last:
        start.set_up()
        assert calls[-1][2] == last and calls[-1][-2:] == ["-r", "requirements.txt"]
    else:
        for _ in range(2):
            with pytest.raises(SystemExit, match="internet connection"):
                start.set_up()


def test_uv_gets_the_mirror_that_pip_has(tmp_path, monkeypatch):
    (tmp_path / "pip.ini").write_bytes(
        b"[global]\nindex-url = file:///all\nproxy = campus\n[install]\nindex-url = file:///a=b\n"
    )
    for name in [name for name in os.environ if name.startswith("PIP_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("PIP_CONFIG_FILE", str(tmp_path / "pip.ini"))
    monkeypatch.setenv("PIP_CERT", r"C:\new\campus.pem")
    settings = START["uv_settings"](sys.executable)
    assert settings["UV_DEFAULT_INDEX"] == "file:///a=b" and settings["ALL_PROXY"] == "campus"
    assert settings["SSL_CERT_FILE"] == r"C:\new\campus.pem"


@pytest.mark.parametrize("length, limit, refused", [(97, 259, 0), (98, 259, 1), (98, 32767, 0)])
def test_a_folder_too_deep_for_windows_is_refused(length, limit, refused, tmp_path, monkeypatch):
    def touch(path):
        if len(str(path)) > limit:
            raise FileNotFoundError(errno.ENOENT, "The system cannot find the path")

    start = load(tmp_path)
    start.HERE = Path("d" * length)
    monkeypatch.setattr(Path, "touch", touch)
    monkeypatch.setattr(Path, "unlink", touch)
    if refused:
        with pytest.raises(SystemExit, match="has 98 characters, and the limit is 97"):
            start.check_depth()
    else:
        assert start.check_depth() is None


@pytest.mark.install
@pytest.mark.skipif(os.name == "nt", reason="a test cannot press Ctrl+C for one process there")
def test_from_a_fresh_clone_to_jupyterlab_and_on_to_another_folder(tmp_path):
    folder = clone(tmp_path / "Kuliah é 2")
    env = CLEAN | {f"JUPYTER_{kind}_DIR": str(tmp_path / kind) for kind in ("CONFIG", "RUNTIME")}
    command = [sys.executable, "start.py", "--no-browser", "--allow-root", "--ip=127.0.0.1"]
    pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    server = subprocess.Popen(
        command, cwd=folder, env=env, encoding="utf-8", start_new_session=True, **pipes
    )

    def printed(pattern):
        return next(filter(None, (re.search(pattern, line) for line in server.stdout)))[0]

    def page(address):
        opener = urllib.request.build_opener(
            urllib.request.ProxyHandler({}), urllib.request.HTTPCookieProcessor()
        )
        for _ in range(300):  # the server prints its address just before it listens
            with contextlib.suppress(ConnectionError, urllib.error.URLError):
                return opener.open(address, timeout=60).read().decode()
            time.sleep(0.1)

    try:
        address = printed(r"http://127\S+token=\w+")
        settings = json.loads(re.search(r'application/json">(.*?)<', page(address), re.S)[1])
        assert settings["treePath"] == "my_work/01_crabs.ipynb"
        assert "@jupyter/nbgrader:validate-assignment" in settings["disabledExtensions"]
        os.killpg(server.pid, signal.SIGINT)
        printed("still running")
        assert page(address) and server.poll() is None
        while server.poll() is None:
            os.killpg(server.pid, signal.SIGINT)
            with contextlib.suppress(subprocess.TimeoutExpired):
                server.communicate(timeout=3)
        assert server.returncode == 0
    finally:
        if server.poll() is None:
            os.killpg(server.pid, signal.SIGTERM)

    files = [
        path.relative_to(folder) for path in folder.glob(".venv/**/*") if path.suffix != ".pyc"
    ]
    longest = max(len(re.sub(r"lib/python[\d.]+", "Lib", str(path))) for path in files)
    assert longest <= START["LONGEST_PATH"]

    (folder / "my_work" / "test_mine.py").write_bytes(b"not Python at all")
    assert not run("git", "status", "--porcelain", folder=folder)
    folder = folder.rename(tmp_path / "moved")
    collect = [sys.executable, "start.py", "test", "-q", "-n0", "--collect-only"]
    assert "my_work/" not in run(*collect, folder=folder, env=env)
    assert "alembic" in run(folder / ".venv" / "bin" / "alembic", "--version", env=env)
