"""nbval re-runs the notebooks. These tests prove that it bites, and close its blind spots."""

import json
import re
import subprocess
import sys

import nbformat
import pytest
from support import LESSONS, ROOT, outputs, read_notebook, text_of

ALL = [*LESSONS, "your_data"]
FIGURE = r"pairplot|lh\.plots\.(scatter|turning)"
# For each printed figure of figures.json, a piece of the one cell that must show it.
CELLS = {
    "crabs": {
        "means": "mean_B, mean_O =",
        "covariance_B": "S_B = deviations",
        "covariance_O": "S_O = orange",
        "pooled": "S = ((n_B - 1)",
        "pooled_inverse": "S_inv = pd",
        "a": "a = S_inv @ (",
        "h": "h = a @",
        "first_scores": "scores = X @ a",
        "mass_ld1": "weights = pd",
        "function_B": "lda = lh.fit_lda(X, y)",
        "function_O": "lda = lh.fit_lda(X, y)",
        "confusion": "by_hand = pd",
    },
    "penguins": {
        "shapiro_p": "lh.shapiro(",
        "box_chi2": "lh.box_m(",
        "priors": "priors = counts",
        "means": "means = lh.group_means",
        "mass_coefficients": "A = V /",
        "proportions": '"proportion":',
        "first_posteriors_adelie": "posterior = products",
        "grand_mean": "grand_mean = X",
        "between": "B = (between",
        "within": "W = within",
        "eigenvalues": '"proportion":',
        "unit_coefficients": "V = pd",
        "first_unit_scores": "unit_scores = X",
        "unit_centroids": "unit_centroids = means",
        "cutting_scores": "cutting = (",
        "lda_confusion": "lda_table = lh",
        "qda_confusion": "lh.confusion(y, qda_predicted)",
        "lda_error_rates": "lh.error_rates(y, lda_predicted)",
        "qda_error_rates": "lh.error_rates(y, qda_predicted)",
    },
}


def test_nbval_notices_one_changed_digit(tmp_path):
    notebook = read_notebook("01_crabs")
    last = next(i for i, cell in enumerate(notebook.cells) if "9.923719" in json.dumps(cell))
    *earlier, cell = [c for c in notebook.cells[: last + 1] if not re.search(FIGURE, c.source)]
    changed = nbformat.from_dict(json.loads(json.dumps(cell).replace("9.923719", "9.923718")))
    changed.id = "changed"
    notebook.cells = [*earlier, cell, changed]
    nbformat.write(notebook, tmp_path / "copy.ipynb")
    command = [sys.executable, "-m", "pytest", "-c", str(ROOT / "pyproject.toml"), "copy.ipynb"]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True)
    assert result.returncode == 1 and b"1 failed" in result.stdout and b"9.923718" in result.stdout


@pytest.mark.parametrize("name", ALL)
def test_stored_outputs_are_whole(name):
    notebook = read_notebook(name)
    code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    assert [cell.execution_count for cell in code] == list(range(1, len(code) + 1))
    assert not any("nbval" in f"{c.source} {c.metadata}".lower() for c in code)  # none opts out
    for output in outputs(notebook):
        text = text_of(output).replace("Replace each ... with", "")
        assert output.output_type != "error" and output.get("name") != "stderr"
        assert not re.search(r"\.\.\.|\d+ rows x \d+ columns|\(the first \d+ of", text)
        assert not re.search(r"-0\.0+\b(?!\d)", text)  # its sign differs between processors


@pytest.mark.parametrize("name, data", [("01_crabs", "crabs"), ("02_penguins", "penguins")])
def test_each_printed_figure_is_in_its_own_cell(name, data):
    figures = json.loads((ROOT / "tests" / "figures.json").read_text("utf-8"))[data]["figures"]
    code = [cell for cell in read_notebook(name).cells if cell.cell_type == "code"]
    for title, rows in figures.items():
        (cell,) = [cell for cell in code if CELLS[data][title] in cell.source]
        text = " ".join(map(text_of, cell.outputs))
        shown = [float(word) for word in re.findall(r"-?\d+\.?\d*", text)]
        for printed in (entry for row in rows for entry in row):
            value = float(printed)
            slack = max(10.0 ** -len(printed.partition(".")[2]) / 2, 1e-4 * abs(value), 1e-6)
            slack = max(slack, 5e-5) if title.startswith("function") else slack  # four decimals
            gap, nearest = min((abs(number - value), number) for number in shown)
            assert gap <= slack, (title, printed)
            shown.remove(nearest)  # each number on the page counts once


@pytest.mark.parametrize("name", ALL)
def test_links_lead_somewhere(name):
    prose = " ".join(
        cell.source for cell in read_notebook(name).cells if cell.cell_type == "markdown"
    )
    links = re.findall(r"\]\(([^)#]+)", prose)
    assert links and all((ROOT / "notebooks" / link).exists() for link in links)


@pytest.mark.parametrize("name", LESSONS)
def test_no_figure_size_depends_on_the_fonts(name):
    """seaborn widens a grid by its legend's width, and nbval compares the size as text."""
    sizes = re.findall(r"<Figure size (\S+)x", " ".join(map(text_of, outputs(read_notebook(name)))))
    assert sizes and all(float(width) % 10 == 0 for width in sizes)
