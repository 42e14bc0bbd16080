"""From a mistyped file name to the Word file, through JupyterLab's own menus."""

import docx
import nbformat
import pytest
from template import with_settings

pytestmark = pytest.mark.browser
OUTPUTS = ".jp-OutputArea-output"


def choose(page, menu, *items):
    page.get_by_role("menuitem", name=menu, exact=True).click()
    for item in items:
        page.locator(".lm-Menu-itemLabel").get_by_text(item, exact=True).click()


def type_file(page, text):
    """Replace the first line of the settings cell."""
    page.locator(".jp-CodeCell .cm-line", has_text="FILE = ").first.click()
    page.keyboard.press("Control+Home")
    page.keyboard.press("Shift+End")
    page.keyboard.insert_text(f"FILE = {text}")


def test_a_mistake_clears_the_page_and_a_whole_run_exports(lab, visit):
    folder = lab[0] / "homework for Monday"
    folder.mkdir()
    nbformat.write(with_settings(TEST=0.3), folder / "mine.ipynb")
    page = visit("lab/workspaces/mine/tree/homework for Monday/mine.ipynb")
    page.get_by_text("| Idle").wait_for()
    # The whole notebook, and not only the cells in view.
    outputs = """() => JSON.stringify([...document.querySelectorAll('.jp-OutputArea-output')]
        .map(output => output.textContent))"""
    type_file(page, r'"..\data\iris.csv"')
    choose(page, "Run", "Run All Cells")
    page.get_by_text("New cases classified by QDA").wait_for(state="attached")
    page.get_by_text("| Idle").wait_for()
    with page.context.expect_event("page") as opened, page.expect_download() as download:
        choose(page, "File", "Save and Export Notebook As", "Word")
    assert opened and download.value.suggested_filename == "mine.docx"
    assert len(docx.Document(download.value.path()).inline_shapes) == 6
    assert "setosa" in page.evaluate(outputs)
