"""From a mistyped file name to the Word file, through JupyterLab's own menus."""

import docx
import nbformat
import pytest
from jupyter_lab import choose
from template import code_cells, with_settings

pytestmark = pytest.mark.browser


def type_file(page, text):
    """Replace the first line of the settings cell."""
    page.locator(".jp-CodeCell .cm-line", has_text="FILE = ").first.click()
    page.keyboard.press("Control+Home")
    page.keyboard.press("Shift+End")
    page.keyboard.insert_text(f"FILE = {text}")


def saved_outputs(page, path, until):
    """The text of the saved notebook's outputs, once it has these words."""
    page.locator(".jp-OutputArea-output", has_text=until).first.wait_for(state="attached")
    page.get_by_text("| Idle").wait_for()
    with page.expect_response(lambda r: r.request.method == "PUT" and "/contents/" in r.url):
        choose(page, "File", "Save Notebook")
    text = str([cell.outputs for cell in code_cells(nbformat.read(path, 4))])
    assert until in text
    return text


def test_a_whole_run_exports_and_a_mistake_leaves_nothing_of_it(lab, visit):
    path = lab[0] / "due Monday" / "mine.ipynb"
    path.parent.mkdir()
    nbformat.write(with_settings(TEST=0.3), path)
    page = visit("lab/workspaces/mine/tree/due Monday/mine.ipynb")
    page.get_by_text("| Idle").wait_for()
    type_file(page, r'"..\data\iris.csv"')
    choose(page, "Run", "Run All Cells")
    assert "setosa" in saved_outputs(page, path, until="New cases classified by QDA")
    with page.expect_download() as download:
        choose(page, "File", "Save and Export Notebook As", "Word")
    assert download.value.suggested_filename == "mine.docx"
    assert len(docx.Document(download.value.path()).inline_shapes) == 6

    page.locator(".jp-WindowedPanel-outer").evaluate("panel => panel.scrollTo(0, 0)")
    type_file(page, '"irsi.csv')  # a syntax error, too
    for _ in range(9):
        page.keyboard.press("Shift+Enter")
    assert "setosa" not in saved_outputs(page, path, until="No data yet")

    page.locator(".jp-WindowedPanel-outer").evaluate("panel => panel.scrollTo(0, 0)")
    type_file(page, '"irsi.csv"')
    choose(page, "Run", "Run All Cells")
    assert "setosa" not in saved_outputs(page, path, until="was not found")
    with page.context.expect_page() as refusal:
        choose(page, "File", "Save and Export Notebook As", "Word")
    refusal.value.get_by_text("The notebook has an error").wait_for()
