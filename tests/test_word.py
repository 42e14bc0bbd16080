"""The Word report, and its Indonesian wording."""

import ast
import re
import string

import nbformat
import pandas as pd
import pytest
from support import ROOT, made_up, read_notebook, tagged
from template import CRABS, IRIS, code_cells, page  # noqa: F401 (a fixture)

import lda_helpers as lh
from lda_helpers.checks import errors
from lda_helpers.plots.style import PHRASES, wording
from lda_helpers.report.hypotheses import TESTS
from lda_helpers.report.tables import table_block
from lda_helpers.report.word.document import HEADING
from lda_helpers.report.word.exporter import WordExporter
from lda_helpers.report.word.maths import equation
from lda_helpers.report.wording import Wording, catalogue

# ruff: noqa: F811 (a test names its fixture)
INDONESIAN = catalogue("id")
DOT = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJ"
DOT += "AAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=="


def export(notebook, **resources):
    return WordExporter().from_notebook_node(notebook, resources)


def styled(document, *styles):
    paragraphs = [p for p in document.paragraphs if p.style.name in styles]
    return ["".join(p._p.xpath(".//w:t/text() | .//m:t/text()")) for p in paragraphs]


def test_the_stored_notebook_gives_a_report_with_answers_and_no_teaching(page):
    page.notebook = read_notebook("your_data")
    first, *_, last = tagged(page.notebook, "answer")
    first.source += (
        " My **own** words: \\$5, a < b, $\\bar x_1$.\n\n3. one\n4. two\n\n![](attachment:a.png)"
    )
    first.attachments = {"a.png": {"image/png": DOT}}
    last.source = "|a|b|\n|-|-|\n|1|2|"
    page.notebook.cells.append(nbformat.v4.new_markdown_cell("## References\nA book."))
    document = page.word()
    text = "".join(document.element.xpath("//w:t/text()"))
    assert "My own words: $5, a < b, ." in text and styled(document, "List Number") == [
        "one",
        "two",
    ]
    assert not re.search(r"Your turn|How to read|Write your|lh\.|report\.|Run All|\\|/data", text)
    assert styled(document, "Heading 1")[-3:] == ["New cases", "Conclusion", "References"]
    captions = styled(document, "Caption")
    assert [c.split(".")[0] for c in captions] == [f"Table {k + 1}" for k in range(len(captions))]
    assert len(document.tables) == len(captions) + 1  # and the student's own
    assert len(document.inline_shapes) == len(styled(document, "Figure Caption")) + 1 == 7
    assert styled(document, "Equation Start")[0].startswith("LD1 = −2.10511 − 0.829378 × sepal_l")
    assert round(document.sections[0].page_height.cm, 1) == 29.7


def test_wide_tables_are_cut_into_parts_and_long_ones_go_to_the_appendix(page):
    X, y = made_up(1, n=200, p=12, g=8)
    X = (1e5 * X).add_prefix("a rather long name ")
    page.on(X, "Province number " + y).only("Group means", "lh.shapiro")
    page.notebook.cells = page.cells("Group means", "lh.shapiro")
    document = page.word()
    for table in document.tables:
        assert sum(column.width.cm for column in table.columns) <= 16.01
    cells = set(document.element.xpath("//w:tc//w:t/text()"))
    assert {f"{mean:.2f}".replace("-", "−") for mean in (X.groupby(y).mean().iloc[:, -1])} <= cells
    assert styled(document, "Caption")[-1] == "Table A1. Shapiro-Wilk test"
    assert len(document.tables[-1].rows) == 1 + 9 * 12


def test_the_command_overwrites_no_file_and_refuses_in_one_line(tmp_path):
    notebook, where = read_notebook("your_data"), {"path": str(tmp_path)}
    (tmp_path / "v1.2.docx").touch()
    assert export(notebook, unique_key="v1.2", metadata=where)[1]["unique_key"] == "v1.2 (2)"
    code_cells(notebook)[-1].execution_count = None
    with pytest.raises(SystemExit, match="was not run"):
        export(notebook, unique_key="a", metadata=where)


def test_a_column_has_one_format_and_loses_no_small_number():
    columns = {"p": [0.00099, 0.5], "b": [-0.00001234, 2.5], "c": [1e-9, 1e9], "n": [3.0, None]}
    rows = table_block(pd.DataFrame(columns), Wording("id"), digits=4)["rows"]
    assert rows == [
        ["0", "< 0,001", "−0,00001234", "1,0000E−09", "3"],
        ["1", "0,5000", "2,50000000", "1,0000E+09", "–"],
    ]
    near = table_block(pd.DataFrame({"p": [0.049954]}), Wording("en"), digits=0, alpha=0.05)
    assert near["rows"] == [["0", "0.049954"]]


def test_formulas_become_word_equations_and_unknown_latex_stays():
    formula = equation(r"\frac{\lambda}{\sqrt{n}} \sum_i (x_i - \bar{x})^2 + 1")
    tags = [node.tag.split("}")[1] for node in formula.iter()]
    assert [tag for tag in tags if tag in {"f", "rad", "nary", "sSup", "d", "sSub", "acc"}] == (
        ["f", "rad", "nary", "sSup", "d", "sSub", "acc"]
    )
    assert "".join(formula.itertext()) == "λnixi−x2+1"
    for latex in [r"\begin{matrix} 1 \end{matrix}", "x^", "(0, 1]", r"\frac{a", "\\"]:
        assert equation(latex).text == f"${latex}$"
    source = "\n".join(cell.source for cell in code_cells(read_notebook("your_data")))
    ours = re.findall(r'r"(.*)"', source) + [test.statistic for test in TESTS.values()]
    assert len(ours) > 20 and all(equation(latex).tag.endswith("oMath") for latex in ours)


@pytest.mark.parametrize("groups", [2, 3])
def test_every_word_that_the_student_did_not_type_is_indonesian(page, groups):
    X, y = made_up(groups, n=40, p=2, g=groups)
    X.iloc[5, 0], y[6] = None, None
    if groups == 2:
        costs, new = {"g0": {"g1": 2.5}, "g1": {"g0": 1}}, [{"v0": 99, "v1": 0}]
        page.on(X, y, TEST=0.25, PRIORS="equal", COSTS=costs, NEW_CASES=new, LEAVE_OUT=[3, 4])
    else:
        page.on(X, y.mask(y.index < 2, "g9"))
    document = page.set(LANGUAGE="id", NAME="Siti", STUDENT_ID=12).run().word()
    text = " ".join(document.element.xpath("//w:t/text() | //m:r[m:rPr]/m:t/text()"))
    sheets = pd.read_excel("my data - amatan.xlsx", sheet_name=None, engine="openpyxl")
    text += " ".join(f" {name} {' '.join(sheet)}" for name, sheet in sheets.items())
    known = re.sub(r"\{.*?\}", "", " ".join(INDONESIAN.values()))
    known += " Siti my csv xlsx Kind Pillai Lawley Roy"
    assert set(re.findall("[A-Za-z]{3,}", text)) - set(re.findall("[A-Za-z]{3,}", known)) == set()
    assert not re.search(r"\d\.\d", text) and "0,05" in text
    steps = [step.split(" ")[0][:8] for step in styled(document, "Test Step")[:5]]
    assert steps == ["Hipotesi", "Taraf", "Statisti", "Kriteria", "Keputusa"]


def phrases(source):
    """The literal phrases that this code hands to the report's calls."""
    places = {"say": 0, "part": 0, "figure": 0, "test": 0, "_skip": 0, "table": 1}
    for node in ast.walk(ast.parse(source)):
        name = isinstance(node, ast.Call) and getattr(
            node.func, "attr", getattr(node.func, "id", "")
        )
        if name in places and len(node.args) > places[name]:
            given = node.args[places[name]]
            for choice in [given.body, given.orelse] if isinstance(given, ast.IfExp) else [given]:
                if isinstance(choice, ast.Constant):
                    yield choice.value


def test_the_catalogue_lacks_no_phrase():
    notebook = read_notebook("your_data")
    sources = [cell.source for cell in code_cells(notebook)]
    sources += [file.read_text("utf-8") for file in (ROOT / "lda_helpers/report").rglob("*.py")]
    wanted = {phrase for source in sources for phrase in phrases(source)} | {*PHRASES, *TESTS}
    wanted |= {errors.FEW_ROWS, errors.CONSTANT, errors.COLLINEAR}
    wanted |= {text for test in TESTS.values() for text in test[:2]}
    wanted |= {text for c in tagged(notebook, "guide") for _, text in HEADING.findall(c.source)}
    assert len(wanted) > 130 and wanted - set(INDONESIAN) == set()
    for pair in INDONESIAN.items():
        english, indonesian = (
            {part[1:] for part in string.Formatter().parse(t) if part[1]} for t in pair
        )
        assert english == indonesian, pair


def test_the_catalogue_uses_the_glossarys_terms():
    rows = re.findall(
        r"(?m)^\| (\w.*?) \| .* \| (.*) \|$", (ROOT / "docs/glossary.md").read_text("utf-8")
    )
    glossary = {
        re.sub(r" \(.*\)", "", term): re.sub(r"\*| \(.*?\)", "", indonesian).split(", ")
        for terms, indonesian in ((a.lower(), b.lower()) for a, b in rows)
        for term in terms.split(", ")
    }
    compared = 0
    for english, indonesian in INDONESIAN.items():
        terms = glossary.get(english.lower()) or glossary.get(english.lower().removesuffix("s"))
        if terms and english not in (
            "LDA",
            "QDA",
            "MANOVA",
            "row",
        ):  # short names, and a file's row
            assert indonesian.lower() in terms, english
            compared += 1
    assert compared > 40


def test_no_answer_can_be_typed_where_it_would_be_lost():
    assert not any(
        c.metadata.get("editable", True) for c in tagged(read_notebook("your_data"), "guide")
    )


def test_typed_arithmetic_and_line_breaks_stay(page):
    page.notebook = read_notebook("your_data")
    typed = "0,5*3,2 + 0,7*(x+1)*-2 = *small*\nH1: a*b, **bold**"
    tagged(page.notebook, "answer")[-1].source = typed
    assert page.word().paragraphs[-1].text == "0,5*3,2 + 0,7*(x+1)*-2 = small\nH1: a*b, bold"


def test_a_predictor_in_rupiah_is_easy_to_read():
    words = Wording("id", ["age", "Rp"])
    assert words.number(-3.53597e-7) == "−3,53597×10⁻⁷"
    S = pd.DataFrame([[2.1234567, 289824.23], [289824.23, 2e12 / 3]], columns=["age", "Rp"])
    first, second = table_block(S, words, digits=4)["rows"]
    assert first[2] == second[1] == "2,8982E+05"
    X, y = made_up(0, p=2)
    with wording(INDONESIAN, ","):
        ax = lh.plots.scatter(1e7 * X, y)
    ax.figure.canvas.draw()
    assert any(label.get_text().endswith("0 jt") for label in ax.get_xticklabels())


def test_a_part_that_is_not_possible_gives_its_cause(page):
    X, y = made_up(0, p=2)
    page.on(X, y.mask(y.index < 2, "tiny"), LANGUAGE="id").only("lh.box_m")
    page.notebook.cells = page.cells("lh.box_m")
    assert "amatannya terlalu sedikit" in page.word().paragraphs[-1].text
