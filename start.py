"""Set up this course and open it in JupyterLab, or run its tests.

    python start.py          opens your own copy of the lessons   (on Windows: py start.py)
    python start.py test     runs the tests

The packages go into the folder .venv, and your copies into the folder my_work.
Any further options go on to JupyterLab or to pytest.
"""

from __future__ import annotations  # so that an old Python gets as far as our message

import ast
import contextlib
import json
import os
import runpy
import shutil
import signal
import subprocess
import sys
import time
import venv
from pathlib import Path

HERE = Path(__file__).resolve().parent
ENVIRONMENT = HERE / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
UV = "uv==0.14.0"  # it installs the same packages as pip, many times faster
LONGEST_PATH = 161  # of an installed file, after HERE and a slash; Windows allows 259 in all

JUPYTER_SETTINGS = {
    "etc/jupyter/labconfig/page_config.d/course.json": {
        "disabledExtensions": {
            "@jupyter/nbgrader:validate-assignment": True,  # it says "Success" on wrong answers
            "@jupyterlab/apputils-extension:announcements": True,
        }
    },
    # A link to the glossary or to a solution opens a page to read, and not an editor.
    "share/jupyter/lab/settings/overrides.d/course.json": {
        "@jupyterlab/docmanager-extension:plugin": {
            "defaultViewers": {"markdown": "Markdown Preview"}
        }
    },
    # The welcome below stays on the screen. nbgrader warns if it finds no file of settings.
    "etc/jupyter/nbgrader_config.py": {},
    "etc/jupyter/jupyter_server_config.json": {
        "ServerApp": {"log_level": "ERROR"},
        "LabApp": {"log_level": "ERROR"},
    },
}
WELCOME = """
JupyterLab is opening in your browser. Your notebooks are in the folder my_work.
  To carry on another day:  run this command again, click the cell where you stopped,
                            and choose Run > Run All Above Selected Cell.
  To get a clean notebook:  rename or delete it in my_work, and run this command again.
  To stop:                  save, and choose File > Shut Down. Until then, keep this window open.
"""


def variables() -> dict[str, str]:
    """The environment's own programs come first on the PATH."""
    path = os.pathsep.join([str(PYTHON.parent), os.environ.get("PATH", "")])
    # uv compiles no file, so Python must be free to keep those that it compiles.
    return {**os.environ, "PATH": path, "PYTHONDONTWRITEBYTECODE": ""}


def run(*arguments: str) -> int:
    """Run the environment's Python. It also gets each Ctrl+C, and decides whether to stop."""
    process = subprocess.Popen([PYTHON, *arguments], cwd=HERE, env=variables())
    while process.poll() is None:
        with contextlib.suppress(KeyboardInterrupt):
            process.wait()
    return process.returncode


def python_works() -> bool:
    """It stops working when the Python that made the environment is removed or replaced."""
    try:
        return subprocess.run([PYTHON, "-c", "import pip"], capture_output=True).returncode == 0
    except OSError:
        return False


def check_depth() -> None:
    """Try a path as long as the longest that we install. Some Windows computers allow it."""
    room, trial = 258 - LONGEST_PATH, HERE / ("x" * LONGEST_PATH)
    if len(str(HERE)) > room:
        try:
            trial.touch()
            trial.unlink()
        except PermissionError:
            raise
        except OSError:
            sys.exit(
                f"This folder is too deep for Windows. Its path has {len(str(HERE))} characters, "
                f"and the limit is {room}.\nMove it to a shorter path, such as "
                f"{Path.home() / 'lda'}, and run this again there."
            )


def uv_settings(python: Path) -> dict[str, str]:
    """uv does not read pip's configuration, so we pass on a campus's mirror or proxy."""
    names = {"index-url": "UV_DEFAULT_INDEX", "proxy": "ALL_PROXY", "cert": "SSL_CERT_FILE"}
    command = [str(python), "-X", "utf8", "-m", "pip", "config", "list"]
    lines = subprocess.run(command, capture_output=True, encoding="utf-8").stdout.splitlines()
    pip = dict(line.split("=", 1) for line in lines if "=" in line)
    return {"UV_SYSTEM_CERTS": "true"} | {
        name: ast.literal_eval(pip[f"{section}.{option}"])
        for section in ("global", "install", ":env:")  # a later one wins, as in pip
        for option, name in names.items()
        if f"{section}.{option}" in pip
    }


def install(*packages: str) -> None:
    """Install with uv. Where uv cannot run, pip does the same more slowly."""
    settings = uv_settings(PYTHON) | variables()

    def works(*arguments: str) -> bool:
        return subprocess.call([PYTHON, "-m", *arguments], cwd=HERE, env=settings) == 0

    pip = ["pip", "install", "--disable-pip-version-check"]
    uv = ["uv", "pip", "install", "--python", str(PYTHON), "--reinstall"]
    uv += ["--link-mode=copy"] if os.name == "nt" else []  # OneDrive refuses uv's hard links
    if not (works(*pip, UV) and works(*uv, *packages) or works(*pip, *packages)):
        sys.exit("The installation failed. Check your internet connection, and run this again.")


def set_up() -> bool:
    """Install the packages, unless this folder already has exactly these. Were any installed?"""
    recipe = b"".join((HERE / name).read_bytes() for name in ("requirements.txt", "pyproject.toml"))
    place, record = os.fsencode(HERE), ENVIRONMENT / "installed-from"
    installed = record.read_bytes() if record.exists() else b""
    # The programs in an environment hold its full path, so they stop working when it is moved.
    sound = python_works() and (not installed or installed.endswith(b"\n" + place))
    if sound and installed == recipe + place:
        return False
    check_depth()
    print("Installing the packages. This needs the internet, and happens only once.", flush=True)
    if not sound:
        print("Making the folder .venv ...", flush=True)
        if ENVIRONMENT.exists():
            shutil.rmtree(ENVIRONMENT)
        venv.create(ENVIRONMENT, with_pip=True, symlinks=os.name != "nt")
    install("-r", "requirements.txt")
    record.write_bytes(recipe + place)
    return True


def serve() -> None:
    """Run JupyterLab. On Windows it would stop at the first Ctrl+C, without asking."""
    from jupyterlab.labapp import main

    last = float("-inf")

    def ask(*_: object) -> None:
        nonlocal last
        if time.monotonic() - last < 5:
            raise KeyboardInterrupt
        last = time.monotonic()
        print("JupyterLab is still running. To stop it, press Ctrl+C twice.", flush=True)

    signal.signal(signal.SIGINT, ask)
    main()


def main(arguments: list[str]) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("This course needs Python 3.11 or newer. You can get it from python.org.")
    fresh = set_up()
    if arguments[:1] == ["test"]:
        return run("-m", "pytest", "-n", "2", "--dist", "loadfile", *arguments[1:])
    for name, settings in JUPYTER_SETTINGS.items():
        (ENVIRONMENT / name).parent.mkdir(parents=True, exist_ok=True)
        (ENVIRONMENT / name).write_text(json.dumps(settings), "utf-8")
    copies = runpy.run_path(str(HERE / "lda_helpers" / "course" / "copies.py"))
    copies["copy_notebooks"](HERE, HERE / "my_work")
    if fresh:  # a first import is slow, so do it while JupyterLab opens
        imports = "import ipykernel.kernelapp, lda_helpers, sklearn.discriminant_analysis"
        subprocess.Popen([PYTHON, "-c", imports], env=variables(), stderr=subprocess.DEVNULL)
    print(WELCOME, flush=True)
    lesson = "--LabApp.default_url=/lab/tree/my_work/01_crabs.ipynb"
    return run("-c", "import start; start.serve()", lesson, *arguments)


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
    except OSError as error:
        sys.exit(
            f"{error}\nClose JupyterLab if it is open, check that you may write in this folder "
            "and that the disk is not full, and run this again."
        )
