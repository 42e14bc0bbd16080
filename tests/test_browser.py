"""The lessons in a real browser: Chromium on the PATH, driven by Playwright.

Run them with `pytest -m browser`. Each slide is saved as a picture in pytest's temporary folder.
"""

import json
import time
from statistics import median

import nbformat
import pytest
from jupyter_lab import run_all
from support import LESSONS, read_notebook

pytestmark = pytest.mark.browser
SLIDE = "section.present section.present"
CUT_OFF = """slide => [...slide.querySelectorAll('.jp-Cell, .jp-Cell *')].filter(part => {
    const box = part.getBoundingClientRect();
    if (box.width < 50 || part.closest('.notes, .skip, mjx-assistive-mml')) return false;
    const scrolls = getComputedStyle(part).overflowX != 'visible'
        && part.scrollWidth > part.clientWidth + 3;
    return scrolls || box.top < 0 || box.bottom > 720 || box.right > 1281;
}).map(part => part.textContent.slice(0, 40))"""


@pytest.mark.parametrize("name, count", [("01_crabs", 2), ("02_penguins", 1)])
def test_a_lesson_runs_and_its_sliders_redraw(name, count, visit, tmp_path):
    page = run_all(visit, name)
    panels = page.locator(".widget-vbox")
    panels.nth(count - 1).wait_for(state="attached")
    page.get_by_text("| Idle").wait_for()
    assert not page.locator("[data-mime-type='application/vnd.jupyter.stderr']").count()
    for k in range(count):
        panel, times = panels.nth(k), []
        panel.evaluate("panel => panel.scrollIntoView({block: 'center'})")
        picture = panel.locator("img").element_handle()
        for key in ["ArrowRight", "ArrowRight", "ArrowRight", "ArrowLeft", "ArrowLeft"]:
            handle, before = panel.locator(".noUi-handle").last, picture.get_attribute("src")
            handle.focus()
            start = time.perf_counter()
            page.keyboard.press(key)
            page.wait_for_function("([img, old]) => img.src != old", arg=[picture, before])
            times.append(time.perf_counter() - start)
        assert (
            panel.locator(".widget-readout").last.inner_text()
            == {"01_crabs": ["1", "2"], "02_penguins": ["3"]}[name][k]
        )
        print(f"{name}, figure {k + 1}: {1000 * median(times):.0f} ms from key to picture")
        page.screenshot(path=tmp_path / f"slider-{k + 1}.png")


@pytest.mark.parametrize("name", LESSONS)
def test_every_slide_fits_and_shows_its_maths(name, visit, tmp_path):
    kinds = [cell.metadata.slideshow.slide_type for cell in read_notebook(name).cells]
    page = visit(f"rise/notebooks/{name}.ipynb")
    page.wait_for_selector(SLIDE)
    page.wait_for_selector("mjx-container", state="attached")
    page.wait_for_timeout(3000)  # the slide show lays itself out twice as it starts
    faults = {}
    for number in range(1, kinds.count("slide") + 1):
        page.wait_for_function(
            f"() => document.querySelectorAll('.slides > .past').length == {number - 1}"
        )
        for _ in range(page.locator(f"{SLIDE} .fragment:not(.visible)").count()):
            page.keyboard.press("Space")
        page.wait_for_timeout(300)
        page.screenshot(path=tmp_path / f"{name}-{number:02}.png")
        slide = page.locator(SLIDE)
        raw_maths = "$" in slide.inner_text() or slide.locator("mjx-merror").count()
        if fault := slide.evaluate(CUT_OFF) or raw_maths:
            faults[number] = fault
        page.keyboard.press("Space")
    assert "Recap" in page.locator(SLIDE).inner_text() and not faults, json.dumps(faults)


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
