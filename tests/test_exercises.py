"""`%%exercise` marks an answer, keeps the key out of sight, and leaves the lesson as it was."""

import ast
import re
import sys

import nbformat
import numpy as np
import pandas as pd
import pytest
from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.capture import capture_output
from support import LESSONS, ROOT, execute, read_notebook, tagged, text_of
from traitlets.config import Config

import lda_helpers as lh
from lda_helpers.course.key_files import find_key
from lda_helpers.course.magic import register

NAMES = [c.source.split()[1] for name in LESSONS for c in tagged(read_notebook(name), "exercise")]
WRECK = """
import copy, matplotlib
answer = copy.deepcopy(answer)
def wreck(value):
    if isinstance(value, pd.DataFrame | pd.Series):
        value.iloc[:] = value.iloc[::-1].to_numpy()
        value.index.name = "wrecked"
        value.drop(value.index[0], inplace=True)
    elif isinstance(value, np.ndarray) and value.flags.writeable:
        value[...] = 0
    elif isinstance(value, dict | list):
        value.clear()
    elif isinstance(value, lh.LDA | lh.QDA | lh.Fisher):
        for part in vars(value).values():
            wreck(part)
for value in [{names}]:
    wreck(value)
pd.set_option("display.precision", 1)
matplotlib.rcParams["font.size"] = 3
np.log = lh.confusion = None
{assigned} = np = pd = lh = None
"""
STATE = "import matplotlib; print(matplotlib.rcParams['font.size'], {names})"


def python_in(markdown):
    return re.search(r"```python\n(.*?)```", markdown, re.S)[1]


def name_of(cell):
    return cell.source.split()[1]


def assigned_in(cells):
    code = [c.source for c in cells if c.cell_type == "code" and not c.source.startswith("%%")]
    lines = [line for text in code for line in ast.parse(text).body if isinstance(line, ast.Assign)]
    parts = [part for line in lines for target in line.targets for part in ast.walk(target)]
    figures = {"_", "ax", "axes", "grid", "legend", "note", "panels"}  # slow to copy; never reused
    return sorted({part.id for part in parts if isinstance(part, ast.Name)} - figures)


def shown(cell):
    printed = "".join(output.get("text", "") for output in cell.outputs)
    return printed, [{**o.data, "image/png": None} for o in cell.outputs if "data" in o]


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Run a cell in IPython. Gives the text of each thing that it shows."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])  # IPython replaces it
    config = Config(HistoryManager={"enabled": False})
    shell = InteractiveShell.instance(config=config, ipython_dir=str(tmp_path))
    register()
    shell.push({"np": np, "pd": pd, "lh": lh, "h": 1.5, "X": lh.load_crabs().iloc[:, 3:]})

    def run(code):
        with capture_output() as captured:
            shell.run_cell(code)
        forms = [o.data.get("text/markdown") or o.data["text/plain"] for o in captured.outputs]
        return [text for text in (captured.stdout, captured.stderr) if text] + forms

    run.variables = shell.user_ns
    yield run
    InteractiveShell.clear_instance()


@pytest.mark.parametrize("lesson", LESSONS)
def test_right_answers_that_wreck_every_variable_change_no_later_output(lesson):
    stored, notebook = read_notebook(lesson), read_notebook(lesson)
    cells, states = [], []
    for i, cell in enumerate(notebook.cells):
        cells.append(cell)
        if cell.source.startswith("%%exercise"):
            names = assigned_in(notebook.cells[:i])
            cell.source += "\n" + python_in(find_key(name_of(cell)).solution)
            cell.source += WRECK.format(names=", ".join(names), assigned=" = ".join(names))
            pair = [nbformat.v4.new_code_cell(STATE.format(names=", ".join(names))) for _ in "ab"]
            cells[-1:] = [pair[0], cell, pair[1]]
            states.append(pair)
    originals, notebook.cells = notebook.cells, cells
    execute(notebook)
    assert len(states) >= 8
    for before, after in states:
        assert "".join(map(text_of, before.outputs)) == "".join(map(text_of, after.outputs))
    for cell, old in zip(originals, stored.cells, strict=True):
        if old.source.startswith("%%exercise"):
            assert text_of(cell.outputs[0]).startswith("Correct"), text_of(cell.outputs[0])
        elif cell.cell_type == "code" and "sliders(" not in cell.source:
            assert shown(cell) == shown(old), cell.source


@pytest.mark.parametrize("lesson", LESSONS)
def test_no_cell_holds_a_key_and_each_links_to_its_own(lesson):
    notebook = read_notebook(lesson)
    sources = "\n".join(cell.source for cell in notebook.cells)
    exercises = tagged(notebook, "exercise")
    assert exercises == [cell for cell in notebook.cells if cell.source.startswith("%%exercise")]
    assert len(set(NAMES)) == len(NAMES)
    assert "check(" not in sources
    for cell in exercises:
        key = find_key(name_of(cell))
        secrets = [key.hint, key.solution.split("\n")[0], python_in(key.solution), *key.hints]
        assert not any(secret.strip() in sources for secret in secrets)
        assert text_of(cell.outputs[0]).startswith("Not attempted")
        assert f".md#{name_of(cell)})" in notebook.cells[notebook.cells.index(cell) + 1].source


@pytest.mark.parametrize(
    "lesson, results",
    [("01_crabs", ["56% to", "we are near the peak"]), ("02_penguins", ["95 errors"])],
)
def test_the_result_of_a_prediction_is_folded(lesson, results):
    sources = [cell.source for cell in read_notebook(lesson).cells]
    for result in results:
        assert {text.startswith("<details") for text in sources if result in text} == {True}


@pytest.mark.parametrize("name", NAMES)
def test_each_slip_earns_its_message_and_no_verdict_shows_the_key(name, run):
    key = find_key(name)
    for message, wrong in key.hints.items():
        run.variables["wrong"] = wrong
        assert run(f"%%exercise {name}\nanswer = wrong")[0] == f"Not yet. {message}"
    values = np.ravel(pd.Series(key.expected) if isinstance(key.expected, dict) else key.expected)
    secrets = [f"'{v}'" if isinstance(v, str) else f"{v:.9f}"[:4].rstrip("0.") for v in values]
    for code in ["answer = z", "answer = [", "answer = 1 / 0", "answer = 'z'", "answer = X", ""]:
        verdict, folded = run(f"%%exercise {name}\n{code}")
        assert verdict.startswith("Not yet") and len(verdict) < 400
        assert not any(secret in verdict for secret in secrets if len(secret) > 2)
        assert folded.count("<details") == 2 and not re.search("<details[^>]* open", folded)
        assert not re.sub(r"<details.*?</details>", "", folded, flags=re.S).strip()
    assert "expected" not in run.variables


@pytest.mark.parametrize(
    "code, words",
    [
        ("answer = [2, -0.5, 6]", "Correct"),
        ("a1 = 2; a2 = -0.5; h = 6\nanswer = [a1, a2, h]", "Correct"),
        ("def f():\n    global h\n    h *= 4\nf()\nanswer = [k for k in (2, -0.5, h)]", "Correct"),
        ("answer = [2, ..., ...]", "Not attempted"),
        ("answer = [2, -0,5, 6]", "decimal with a point"),
        ("answer = [2, -0,05, 6]", "decimal with a point"),
        ("answer = np.log(0,5)", "decimal with a point"),
        ("answer = h^2", "write **"),
        ("answer = ln(2)", "np.log"),
        ("answer = b", "in quotes"),
        ("answer = S_inv", "Run All Above"),
        ("Answer = [2, -0.5, 6]", "variable answer"),
        ("h = 6\nanswer = [2, -0.5 h]", "answer = [2, -0.5 h]\nSyntaxError"),
        ("answer = [2, -0.5, 6]\nX['nothing']\nh = 2", "X['nothing']\nKeyError"),
        ("raise SystemExit", "SystemExit"),
        ("raise KeyboardInterrupt", "Stopped"),
        ("raise ValueError('long ' * 999)", "[cut]"),
        ("del h, X", "variable answer"),
        ("X.columns.values[0] = 'new'; X.iloc[0, 0] = 0; 1 / 0", "Not yet"),
    ],
)
def test_verdicts(code, words, run):
    run.variables["answer"] = [2, -0.5, 6]  # an old value never counts
    verdict, _ = run(f"%%exercise crabs-4\n{code}")
    assert words in verdict and len(verdict) < 600
    assert run.variables["h"] == 1.5 and run.variables["X"].equals(lh.load_crabs().iloc[:, 3:])


def test_code_above_the_magic_is_part_of_the_exercise(run):
    assert run("# mine\nh = 6\n%%exercise crabs-4\nanswer = [2, -0.5, h]")[0].startswith("Correct")
    assert run.variables["h"] == 1.5


def test_prints_and_the_last_value_are_shown(run):
    assert run("%%exercise crabs-4\nprint('hello')\nanswer = ...\nh * 2")[:2] == ["hello\n", "3.0"]


def test_an_unknown_name_says_what_to_do(run):
    (message,) = run("%%exercise crabs-44\nanswer = 1")
    assert 'No exercise is called "crabs-44"' in message and "Ctrl + Z" in message


def test_the_example_in_the_manual(run, tmp_path):
    manual = (ROOT / "docs" / "instructors.md").read_text("utf-8").split("## Write an exercise")[1]
    cell, key = python_in(manual), re.search(r"````markdown\n(.*?)````", manual, re.S)[1]
    file = tmp_path / "keys" / "mine.md"
    file.parent.mkdir()
    file.write_text(key, encoding="utf-8-sig", newline="\r\n")  # as Notepad may save it
    assert run(cell)[0].startswith("Not attempted") and ".var()" in run(cell)[1]
    assert run(cell + python_in(key))[0].startswith("Correct")
    assert run(cell + "answer = 12.22")[0].startswith("Correct")
    assert run(cell + "answer = np.var(FL)")[0] == "Not yet. Divide by n - 1, not by n."
    for mistake, words in [("expcted =", "sets expected"), ("expected = Z +", "NameError")]:
        file.write_text(key.replace("expected =", mistake), encoding="utf-8")
        (message,) = run(cell)
        assert "mine.md" in message and words in message and "FL.var" not in message
