"""Run your_data.ipynb in an IPython shell in this process, which is quicker than a kernel."""

import atexit
import io
import re
import sys

import docx
import matplotlib.pyplot as plt
import nbformat
import pytest
from IPython.core.interactiveshell import InteractiveShell
from support import ROOT, read_notebook, tagged, text_of
from traitlets.config import Config

import lda_helpers as lh
from lda_helpers.report.word.exporter import WordExporter

IRIS = {"FILE": str(ROOT / "data" / "iris.csv")}
CRABS = {"FILE": str(ROOT / "data" / "crabs.csv"), "GROUP": "sex", "PREDICTORS": ["FL", "RW"]}
FIGURES = ["boxes", "pairs", "qq", "discriminant", "territories"]


def with_settings(**settings):
    """The template as a student gets it, with no outputs, and with these settings typed in."""
    notebook = read_notebook("your_data")
    for cell in code_cells(notebook):
        cell.outputs, cell.execution_count = [], None
    for name, value in settings.items():
        retype(notebook, name, repr(value))
    return notebook


def retype(notebook, name, text):
    (cell,) = tagged(notebook, "settings")
    cell.source, found = re.subn(f"(?m)^{name} = .*", lambda _: f"{name} = {text}", cell.source)
    assert found == 1


def code_cells(notebook):
    return [cell for cell in notebook.cells if cell.cell_type == "code"]


class Page:
    """A notebook, and the one shell that runs its cells. Like Shift+Enter, it never stops."""

    def __init__(self, shell):
        self.shell, self.notebook, self.by_id = shell, with_settings(), {}
        shell.display_pub.publish = self._publish
        shell.showtraceback = shell.showsyntaxerror = lambda *args, **kwargs: None

    def _publish(self, data, metadata=None, transient=None, update=False):
        output = nbformat.v4.new_output("display_data", data=data, metadata=metadata or {})
        if update:
            self.by_id[transient["display_id"]].update(output)
        else:
            self.cell.outputs.append(output)
            self.by_id[(transient or {}).get("display_id")] = output

    def set(self, **settings):
        for name, value in settings.items():
            retype(self.notebook, name, repr(value))
        return self

    def on(self, X, y, **settings):
        """Save these data as a student's file, and name it in the settings."""
        X.assign(kind=y).to_csv("my data.csv", index=False, sep=";", decimal=",")
        return self.set(FILE="my data.csv", GROUP="Kind", PREDICTORS=list(X), **settings)

    def cells(self, *words):
        """The cells down to the one that reads the data, and later ones with any of these words."""
        cells = code_cells(self.notebook)
        return cells[:4] + [c for c in cells[4:] if not words or any(w in c.source for w in words)]

    def run(self, *cells):
        for cell in cells or self.cells():
            self.cell = cell
            self.cell.outputs, self.cell.execution_count = [], self.shell.execution_count
            result = self.shell.run_cell(self.cell.source, store_history=True, cell_id=cell.id)
            if error := result.error_before_exec or result.error_in_exec:
                about = {"ename": type(error).__name__, "evalue": str(error), "traceback": []}
                self.cell.outputs.append(nbformat.v4.new_output("error", **about))
        return self

    def only(self, *words):
        """Run the top of the notebook and the cells with these words, which must not fail."""
        self.run(*self.cells(*words or ["read_data"]))
        assert self.errors == []
        return self

    @property
    def outputs(self):
        return [output for cell in code_cells(self.notebook) for output in cell.outputs]

    @property
    def text(self):
        return "\n".join(map(text_of, self.outputs))

    @property
    def errors(self):
        return [output.evalue for output in self.outputs if output.output_type == "error"]

    @property
    def skipped(self):
        return re.findall(r"(?m)^Skipped: (.*?)\. ", self.text)

    def table(self, caption):
        """The rows of the table with this caption, each as one string."""
        blocks = [output.get("metadata", {}).get("lda_report", {}) for output in self.outputs]
        (block,) = [b for b in blocks if b.get("kind") == "table" and b["caption"] == caption]
        return [" ".join(filter(None, row)) for row in block["rows"]]

    def word(self):
        return docx.Document(io.BytesIO(WordExporter().from_notebook_node(self.notebook)[0]))


@pytest.fixture
def page(tmp_path, monkeypatch):
    """The figures have tests of their own, so here each is a dot."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path / ".ipython"))
    for name in FIGURES:
        monkeypatch.setattr(
            lh.plots, name, lambda *args: plt.figure(figsize=(1, 1)).text(0, 0, ".")
        )
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])  # the shell replaces it
    shell = InteractiveShell.instance(config=Config(HistoryManager={"enabled": False}))
    atexit.unregister(shell.atexit_operations)  # it would collect garbage once for every test
    yield Page(shell)
    InteractiveShell.clear_instance()
