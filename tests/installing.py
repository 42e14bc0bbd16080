"""What the tests of installing and starting share."""

import os
import re
import runpy
import shutil
import subprocess
from pathlib import Path

from support import LESSONS, ROOT

NOTEBOOKS = [*LESSONS, "your_data", "homework/hw1_penguins", "homework/hw2_crabs"]
START = runpy.run_path(str(ROOT / "start.py"))
# A clean environment must not find the checkout, and it keeps the files that it compiles.
CLEAN = os.environ | {"PYTHONPATH": "", "PYTHONDONTWRITEBYTECODE": ""}


def run(*command, folder=None, env=None):
    result = subprocess.run([*map(str, command)], cwd=folder, env=env, capture_output=True)
    assert result.returncode == 0, (result.stdout + result.stderr).decode(errors="replace")[-4000:]
    return result.stdout.decode(errors="replace")


def clone(folder):
    """A repository with the project's files as they are now, committed or not."""
    for name in run("git", "ls-files", "-co", "--exclude-standard", folder=ROOT).splitlines():
        if (ROOT / name).exists():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(ROOT / name, folder / name)
    for step in ("init", "add .", "-c user.name=test -c user.email=test commit -m test"):
        run("git", *step.split(), folder=folder)
    return folder


def check_layout(folder: Path):
    """The notebooks are there, with all that they link to, and no solved homework."""
    found = {path.relative_to(folder / "notebooks").as_posix() for path in folder.rglob("*.ipynb")}
    assert found == {f"{name}.ipynb" for name in NOTEBOOKS}
    assert not list(folder.rglob("*.py")) and (folder / "notebooks" / "rise.css").exists()
    assert not (folder / "lda_helpers").exists()  # it could hide the package
    for path in folder.rglob("*.ipynb"):
        text = path.read_text("utf-8")
        assert "BEGIN SOLUTION" not in text and '"output_type"' not in text
        for link in re.findall(r"\.\./[\w./-]+\w", text):
            assert (path.parent / link).exists(), f"{path.name}: {link}"
