"""The lessons in a real browser: Chromium on the PATH, driven by Playwright.

Run them with `pytest -m browser`. Each slide is saved as a picture in pytest's temporary folder.
"""

import json

import nbformat
import pytest
from jupyter_lab import choose, run_all
from support import read_notebook, tagged

pytestmark = pytest.mark.browser
SLIDE = "section.present section.present"
ERROR = "[data-mime-type='application/vnd.jupyter.stderr']"
ANSWERS = """slide => [...slide.querySelectorAll('details.result p:first-of-type')].filter(
    text => text.checkVisibility({visibilityProperty: true})).length"""
CUT_OFF = """slide => [...slide.querySelectorAll('.jp-Cell, .jp-Cell *')].filter(part => {
    const box = part.getBoundingClientRect();
    if (box.width < 50 || part.closest('.notes, .skip, mjx-assistive-mml')) return false;
    const scrolls = getComputedStyle(part).overflowX != 'visible'
        && part.scrollWidth > part.clientWidth + 3;
    return scrolls || box.top < 0 || box.bottom > 720 || box.right > 1281;
}).map(part => part.textContent.slice(0, 40))"""


def move_sliders(page, readings, folder):
    panels = page.locator(".widget-vbox")
    panels.nth(len(readings) - 1).wait_for(state="attached")
    for k, reading in enumerate(readings):
        panel = panels.nth(k)
        panel.evaluate("panel => panel.scrollIntoView({block: 'center'})")
        picture = panel.locator("img").element_handle()
        for key in ["ArrowRight", "ArrowRight", "ArrowLeft"]:
            before = picture.get_attribute("src")
            panel.locator(".noUi-handle").last.focus()
            page.keyboard.press(key)
            page.wait_for_function("([img, old]) => img.src != old", arg=[picture, before])
        assert panel.locator(".widget-readout").last.inner_text() == reading
        page.screenshot(path=folder / f"slider-{k + 1}.png")


def go_through_slides(page, name, folder):
    """Every slide fits and shows its maths, and an answer comes only with a key press."""
    cells = read_notebook(name).cells
    page.wait_for_selector(SLIDE)
    page.wait_for_selector("mjx-container", state="attached")
    page.wait_for_timeout(3000)  # the slide show lays itself out twice as it starts
    slide, faults, answers = page.locator(SLIDE), {}, 0
    for number in range(1, sum(c.metadata.slideshow.slide_type == "slide" for c in cells) + 1):
        page.wait_for_function(
            f"() => document.querySelectorAll('.slides > .past').length == {number - 1}"
        )
        assert not slide.evaluate(ANSWERS), number
        for _ in range(slide.locator(".fragment:not(.visible)").count()):
            page.keyboard.press("Space")
        page.screenshot(
            path=folder / f"{name}-{number:02}.jpg", quality=70, animations="disabled", type="jpeg"
        )
        answers += slide.evaluate(ANSWERS)
        raw_maths = "$" in slide.inner_text() or slide.locator("mjx-merror").count()
        if fault := slide.evaluate(CUT_OFF) or raw_maths:
            faults[number] = fault
        page.keyboard.press("Space")
    assert "Recap" in slide.inner_text() and not faults, json.dumps(faults)
    fragments = [c for c in cells if c.metadata.slideshow.slide_type == "fragment"]
    assert answers == sum("%%exercise" in c.source or "<details" in c.source for c in fragments)


@pytest.mark.parametrize("name, readings", [("01_crabs", ["1", "2"]), ("02_penguins", ["3"])])
def test_a_lecturer_runs_a_lesson_and_presents_it(name, readings, visit, tmp_path):
    page = run_all(visit, name)
    last = sum(cell.cell_type == "code" for cell in read_notebook(name).cells)
    page.get_by_text(f"[{last}]:").first.wait_for(state="attached")
    page.get_by_text("| Idle").wait_for()
    assert not page.locator(ERROR).count()
    move_sliders(page, readings, tmp_path)
    with page.expect_response(lambda r: r.request.method == "PUT" and "/contents/" in r.url):
        choose(page, "File", "Save Notebook")
    go_through_slides(visit(f"rise/notebooks/{name}.ipynb"), name, tmp_path)


def test_a_student_answers_and_comes_back_the_next_day(lab, visit, tmp_path):
    notebook = read_notebook("01_crabs")
    last = notebook.cells.index(tagged(notebook, "exercise")[3])
    notebook.cells = [c for c in notebook.cells[: last + 2] if "image/png" not in json.dumps(c)]
    notebook.cells = [c for c in notebook.cells if "sliders(" not in c.source]
    nbformat.write(notebook, lab[0] / "notebooks" / "student.ipynb")
    page = run_all(visit, "student")
    cell = page.locator(".jp-CodeCell").last
    output = cell.locator(".jp-OutputArea")

    def answer(code, verdict):
        cell.locator(".cm-content").fill(f"%%exercise crabs-4\n{code}")
        page.keyboard.press("Control+Enter")
        output.get_by_text(verdict).wait_for()
        page.screenshot(path=tmp_path / f"{verdict[:7]}.png")

    page.get_by_text("| Idle").wait_for()
    page.locator(".jp-WindowedPanel-outer").evaluate("panel => panel.scrollTo(0, 1e6)")
    page.get_by_text("%%exercise crabs-4").wait_for()
    answer("answer = [2, -0.5, 7]", "Look again at [h]")
    output.get_by_text("Hint").dblclick()
    assert "The gap is" not in output.inner_text()
    output.get_by_text("Worked solution").click()
    output.locator("details.result mjx-container").first.wait_for()
    assert "The gap is" in output.inner_text()
    answer("answer = b", "NameError")
    answer("h = 6 + 0 * h; answer = [[2, -0.5], h]", "Correct")

    choose(page, "Kernel", "Restart Kernel…")
    page.get_by_role("button", name="Confirm Kernel Restart").click()
    page.get_by_text("| Idle").wait_for()
    answer("answer = [2, -0.5, 6 + 0 * h]", "not found")
    assert "0.5" not in output.inner_text()
    assert "Run All Above Selected Cell" in page.locator(".jp-MarkdownCell").last.inner_text()
    choose(page, "Run", "Run All Above Selected Cell")
    answer("answer = [2, -0.5, 6 + 0 * h]", "Correct")


def test_labels_stay_text_in_the_page(lab, visit):
    code = """import lda_helpers as lh
lda = lh.LDA({"<b>x</b>": [1], "$a$": [2], "_other": [3]}, [[1]], "equal")
lh.show(lda.means)
lh.show_equations(lda.coefficients, lda.constants)
lda"""
    notebook = read_notebook("your_data")
    notebook.cells = [nbformat.v4.new_code_cell(code), nbformat.v4.new_markdown_cell("$z$")]
    nbformat.write(notebook, lab[0] / "notebooks" / "labels.ipynb")
    page = run_all(visit, "labels")
    page.get_by_text("Classification functions").wait_for()
    page.wait_for_selector(".jp-MarkdownCell mjx-container")
    page.wait_for_timeout(1000)
    shown = page.locator(".jp-OutputArea-output").all_inner_texts()
    assert len(shown) == 3 and all("<b>x</b>" in text and "$a$" in text for text in shown)
