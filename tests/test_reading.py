"""Each way to save one table gives the same X and y, or a message that names the cause."""

import datetime
import random
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pyreadstat
import pytest
import xlwt

from lda_helpers import DataError
from lda_helpers.reading import file_rows, layout, prepare, read_table

HEADER = ["species", "length", "mass"]
ROWS = [
    ["Adélie", 39.1, 3750],
    ["Adélie", 39.5, 950],
    ["Adélie", None, 3250],
    ["None", 46.25, 4500],
    ["None", -0.5, 5700],
    ["None", 50, 4450],
]
X = pd.DataFrame(
    {"length": [39.1, 39.5, 46.25, -0.5, 50], "mass": [3750.0, 950, 4500, 5700, 4450]},
    index=[0, 1, 3, 4, 5],
)
Y = pd.Series(["Adélie"] * 2 + ["None"] * 3, X.index, name="species")


def text(sep=",", mark=".", thousands="", missing="", quote="", pad=""):
    def cell(value):
        if value is not None and not isinstance(value, str):
            value = f"{value:_}".replace(".", mark).replace("_", thousands)
        return f"{pad}{quote}{missing if value is None else value}{quote}{pad}"

    return "".join(sep.join(map(cell, row)) + "\n" for row in [HEADER, *ROWS])


def numbered(content, first):
    head, *lines = content.splitlines()
    return "\n".join([first + head] + [f'"{k}";{line}' for k, line in enumerate(lines, 1)])


@pytest.fixture
def save(tmp_path):
    def write(content, encoding="utf-8"):
        path = tmp_path / "my data é.csv"
        path.write_bytes(content.encode(encoding))
        return path

    return write


@pytest.fixture(params=["xlsx", "xls"])
def workbook(request, tmp_path):
    """Writes sheets of rows. `merge` is (top, bottom, column), counted from 1."""

    def write(*sheets, top=1, left=1, merge=(), stray=False):
        path = tmp_path / f"book.{request.param}"
        new = request.param == "xlsx"
        book = openpyxl.Workbook() if new else xlwt.Workbook()
        for k, rows in enumerate(sheets, 1):
            name = f"Year {k}"
            page = book.create_sheet(name) if new else book.add_sheet(name, cell_overwrite_ok=True)
            for first, last, j in merge:
                if new:
                    page.merge_cells(None, first, j, last, j)
                else:
                    page.merge(first - 1, last - 1, j - 1, j - 1)
            cells = [(i, j, v) for i, r in enumerate(rows, top) for j, v in enumerate(r, left)]
            if stray:
                cells.append((1_048_576, 16_384, "x") if new else (65_536, 256, "x"))
            for i, j, value in (cell for cell in cells if cell[2] is not None):
                if new:
                    page.cell(i, j, value)
                elif str(value).startswith("#"):
                    page.row(i - 1).set_cell_error(j - 1, value + "!" * (value == "#N/A"))
                elif isinstance(value, datetime.date):
                    page.write(i - 1, j - 1, value, xlwt.easyxf(num_format_str="D-MMM"))
                else:
                    page.write(i - 1, j - 1, value)
        book.save(path)
        return path

    return write


def run(path, predictors=("length", "mass"), **options):
    return prepare(read_table(path, **options), "species", predictors)


def assert_clean(path, **options):
    found_X, found_y = run(path, **options)
    pd.testing.assert_frame_equal(found_X, X, check_exact=True)
    pd.testing.assert_series_equal(found_y, Y)
    assert found_X.attrs == found_y.attrs == {}


def changed(row, column, value):
    rows = [list(r) for r in [HEADER, *ROWS]]
    rows[row - 1][column - 1] = value
    return rows


def column(values, sep=";"):
    lines = [f"{'AB'[k % 2]}{sep}{value}" for k, value in enumerate(values)]
    return "\n".join([f"species{sep}mass", *lines])


VARIANTS = {
    "clean": text(),
    "tabs": text("\t"),
    "semicolons": text(";"),
    "decimal commas": text(";", ","),
    "tabs and decimal commas": text("\t", ","),
    "quoted decimal commas": text(",", ",", quote='"'),
    "thousands points": text(";", ",", "."),
    "thousands commas": text(",", ".", ",", quote='"'),
    "thousands spaces": text(";", ",", "\u00a0"),
    "CRLF": text().replace("\n", "\r\n"),
    "CR": text().replace("\n", "\r"),
    "sep line": "sep=;\n" + text(";", ","),
    "titles": "Penguins, 2024, by Sari\nYear:;2024\n\n" + text(";", ","),
    "wide title": "Penguins, from Palmer, Antarctica\n\n" + text(),
    "padded title": "Penguins,,\n,,\n" + text(),
    "two header levels": ",size,\n" + text(),
    "bare separators": text().replace("\n", "\n,,\n"),
    "not in A1": ",,,,\n" + "".join(f",,{line}\n" for line in text().splitlines()),
    "separator at the end": text().replace("\n", ",\n"),
    "R write.csv2": numbered(text(";", ","), '"";'),
    "R write.table": numbered(text(";"), ""),
    "spaces": text(pad="  "),
    "spaces around quotes": text(",", ",", quote='"', pad=" "),
    "runs of spaces": text("   ", missing="NA", pad=" "),
    "spaces and decimal commas": text(" ", ",", missing="NA"),
    "spaces under a title": "Penguins that we saw in 2024\n" + text(" ", missing="."),
    "capitals": text().replace("species,length", "SPECIES,Length"),
    "note at the bottom": text() + "\nSource: field book\n",
    **{f"missing {m}": text(missing=m) for m in ["NA", ".", "-", "#N/A"]},
}


@pytest.mark.parametrize("name", VARIANTS)
def test_variants_give_the_clean_result(save, name):
    for encoding in ["utf-8", "utf-8-sig", "utf-16", "cp1252"]:
        assert_clean(save(VARIANTS[name], encoding))


def test_random_tables_come_back_exactly(save):
    rng = random.Random(1)
    for _ in range(60):
        sep, mark = rng.choice([",.", ",,", ";,", ";.", "\t.", "\t,"])
        labels = rng.sample(["Größe", "señor", "a, b", "x;y", 'say "hi"', "€5", "<b>x</b>"], 2)
        scale, n = 10 ** rng.randint(-6, 9), rng.randint(4, 30)
        table = pd.DataFrame({"species": (labels * n)[:n]})
        table["mass"] = [rng.gauss(0, scale) for _ in range(n)]
        content = table.to_csv(sep=sep, decimal=mark, index=rng.random() < 0.5, lineterminator="\n")
        found_X, y = run(save(content, rng.choice(["utf-8", "utf-16", "cp1252"])), ["mass"])
        assert found_X["mass"].tolist() == table["mass"].tolist()
        assert y.tolist() == table["species"].tolist()


def test_table_has_numbers_and_a_plain_index(save):
    table = read_table(save("Title\n\n" + text(";", ",")))
    assert table.index.equals(pd.RangeIndex(6))
    assert list(table.dtypes[["length", "mass"]]) == ["float64", "int64"]
    assert file_rows(table).tolist() == [4, 5, 6, 7, 8, 9]


def test_numbers_as_column_names_and_a_single_column(save):
    assert list(read_table(save("Title\nkind,400,500\nA,NA,NA\nB,1,2\n"))) == ["kind", "400", "500"]
    assert read_table(save("mass\n1,5\n2,25\n"))["mass"].tolist() == [1.5, 2.25]


@pytest.mark.parametrize(
    ("values", "sep", "decimal", "expected"),
    [
        (["1.234", "2.500"], ";", ".", [1.234, 2.5]),
        (["1.234", "2.500"], ";", ",", [1234, 2500]),
        (["1.234", "2.500"], ",", None, [1.234, 2.5]),
        (["1.234", "0.500"], ";", None, [1.234, 0.5]),
        (["1.234", "2.500", "3.125", "4.5"], ";", None, [1.234, 2.5, 3.125, 4.5]),
        (["1.234", "999,5"], ";", None, [1234, 999.5]),
        (["1.234", "2.500", "3.125", "1.000.000"], ";", None, [1234, 2500, 3125, 1e6]),
        (["−1,5", "1,2E-03"], ";", None, [-1.5, 0.0012]),
    ],
)
def test_settled_numbers(save, values, sep, decimal, expected):
    assert run(save(column(values, sep)), ["mass"], decimal=decimal)[0].mass.tolist() == expected


@pytest.mark.parametrize(
    ("values", "sep", "message"),
    [
        (["950", "1.234"], ";", "row 3: '1.234' is ambiguous.*1234.*decimal="),
        (["6,8", "5.125", "4,9"], ";", "row 3: '5.125' is ambiguous"),
        (["950", "1.234"], ",", "row 3: '1.234' is ambiguous"),
        (["950", '"1,234"'], ",", "row 3: '1,234' is ambiguous"),
        (["0.982", "1,234", "0.511"], ";", "row 3: '1,234' is ambiguous"),
        (["1.234", "2.345", "3.456", "1,5"], ";", "row 2: '1.234' is ambiguous"),
        (["1.234", "2.345", "3.456", '"1,5"'], ",", "row 5: '1,5' does not fit"),
        (["1.5", "2,5", "3.5"], ";", "row 3: '2,5' does not fit"),
        (["1.5", "2..5", "3.5"], ";", "Column 'mass', row 3: '2..5' is not a number"),
        (["1", "1 2", "1_0", "4"], ";", "row 3: '1 2' is not a number.*Also check row 4"),
        (["1", "1e999", "3"], ";", "row 3: '1e999' is not a number"),
        (["1", "2,5", "3"], ",", "Row 3 has 3 cells, but the top row has 2"),
        (["1,5", "2,5", "3,5"], ",", "Row 2 has 3 cells, but the top row has 2"),
        (["1", '"2', "3", "4"], ",", "Row 3 has a quote"),
    ],
)
def test_open_numbers_and_typos(save, values, sep, message):
    with pytest.raises(DataError, match=message):
        run(save(column(values, sep)), ["mass"])


def test_a_typo_does_not_overrule_the_other_columns(save):
    with pytest.raises(DataError, match="row 2: '3.75' does not fit"):
        run(save(text(";", ",", ".").replace("3.750", "3.75")))


def test_a_short_row_is_refused_unless_it_only_lacks_a_comment(save):
    with pytest.raises(DataError, match="Row 3 has 3 cells"):
        read_table(save("species,a,b,c\nA,1,2,3\nB,2,3\nB,1,2,3\n"))
    assert read_table(save("species,a,note\nA,1,wet\nB,2\nB,3,dry\n"))["a"].tolist() == [1, 2, 3]


@pytest.mark.parametrize("bad", ["oops", '"1,234"', '"1,5"', "1.234"])
def test_an_unused_column_blocks_nothing(save, bad):
    rows = [f"{'AB'[k % 2]},{k}.125,{bad if k == 2 else 950},x,y" for k in range(1, 7)]
    found, _ = run(save("\n".join(["species,mass,other,note,note", *rows])), ["mass"])
    assert found["mass"].tolist() == [k + 0.125 for k in range(1, 7)]


@pytest.mark.parametrize(
    ("codes", "expected"),
    [
        (["1", "2", "", "2.0"], [1, 2, 2]),
        (["01", "1", "01", "1"], ["01", "1", "01", "1"]),
        (["1.10", "1.1", "1.10", "1.1"], ["1.10", "1.1", "1.10", "1.1"]),
        (["+", "-", "+", "-"], ["+", "-", "+", "-"]),
        (["None", "1", "None", "1"], ["None", "1", "None", "1"]),
    ],
)
def test_group_codes(save, codes, expected):
    _, y = run(save("species,mass\n" + "".join(f"{code},5\n" for code in codes)), ["mass"])
    assert repr(y.tolist()) == repr(expected)


@pytest.mark.parametrize("content", ["", "\n \n,,\n", "species,mass\n", "sep=;"])
def test_empty_file(save, content):
    with pytest.raises(DataError, match="empty"):
        read_table(save(content))


def test_missing_damaged_and_foreign_files(tmp_path, save):
    with pytest.raises(DataError, match="was not found"):
        read_table(tmp_path / "absent.csv")
    for start in ["PK\x03\x04", "\xd0\xcf\x11\xe0", "$FL2", "\x89PNG\x00\x00\x81"]:
        with pytest.raises(DataError, match="save it again"):
            read_table(save(start + "\x00\x01\x02" * 33, "latin-1"))
    with pytest.raises(DataError, match="decimal"):
        read_table(save(text()), decimal="comma")


def test_workbooks(workbook):
    assert_clean(workbook([HEADER, *ROWS]))
    assert_clean(workbook(changed(4, 2, "#N/A")))
    assert_clean(workbook(changed(2, 2, " 39,1 ")))
    assert_clean(workbook([["Read me"], ["Data from Palmer"]], [HEADER, *ROWS]))
    path = workbook([["Title"], [], HEADER, *ROWS], top=3, left=2)
    assert_clean(path)
    assert file_rows(read_table(path)).tolist() == [6, 7, 8, 9, 10, 11]


def test_merged_group_cells_count_for_each_row(workbook):
    rows = [[row[0] if k % 3 == 0 else None, *row[1:]] for k, row in enumerate(ROWS)]
    assert_clean(workbook([HEADER, *rows], merge=[(2, 4, 1), (5, 7, 1)]))


def test_a_stray_cell_in_the_far_corner(workbook):
    assert_clean(workbook([HEADER, *ROWS], stray=True))


def test_choosing_a_sheet(workbook):
    path = workbook(changed(2, 2, 7), [HEADER, *ROWS])
    with pytest.raises(DataError, match="Several sheets have data: 'Year 1', 'Year 2'.*SHEET"):
        read_table(path)
    for wrong in ["Year 3", 1]:
        with pytest.raises(DataError, match="no sheet named.*'Year 1', 'Year 2'"):
            read_table(path, sheet=wrong)
    assert_clean(path, sheet="year 2")


@pytest.mark.parametrize(
    ("place", "value", "message"),
    [
        (2, "#DIV/0!", "'length', row 3: '#DIV/0!' is an Excel error"),
        (1, "#REF!", "'species', row 3: '#REF!' is an Excel error"),
        (2, datetime.date(2024, 5, 1), "'length', row 3: '2024-05-01.* is a date"),
        (2, True, "'length', row 3: 'TRUE' is not a number"),
    ],
)
def test_cells_that_are_not_values(workbook, place, value, message):
    with pytest.raises(DataError, match=message):
        run(workbook(changed(3, place, value)))


def with_formula(path, row, place, stored):
    """A workbook with one formula. `stored` is (attributes, result), as in the sheet's XML."""
    book = openpyxl.Workbook()
    for values in changed(row, place, "=1+1"):
        book.active.append(values)
    book.save(path)
    with zipfile.ZipFile(path) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    with zipfile.ZipFile(path, "w") as archive:
        for name, part in parts.items():
            if b"<f>" in part:
                before, after = part.split(b"><f>1+1</f>")
                cell = "{}><f>1+1</f><v>{}</v>".format(*stored).encode()
                part = before + cell + after[after.index(b"</c>") :]
            archive.writestr(name, part)
    return path


def test_formulas(tmp_path):
    path = tmp_path / "formula.xlsx"
    assert_clean(with_formula(path, 3, 2, ("", 39.5)))
    assert_clean(with_formula(path, 4, 2, (' t="str"', "")))
    assert_clean(with_formula(path, 4, 2, ("", "")))
    with pytest.raises(DataError, match="formulas have no stored results"):
        run(with_formula(path, 3, 2, ("", 0)))


def test_spss(tmp_path):
    path = tmp_path / "my data é.sav"
    data = pd.DataFrame(ROWS, columns=HEADER)
    pyreadstat.write_sav(data, str(path))
    assert_clean(path)
    data = data.assign(species=[1, 1, 1, 2, 2, 2], q=[1, 2, 3, 4, 5, 9]).fillna(999)
    labels = {"species": {1: "Adélie", 2: "None"}, "q": {1: "Never", 5: "Always", 9: "Refused"}}
    missing = {"length": [999], "q": [9]}
    pyreadstat.write_sav(data, str(path), variable_value_labels=labels, missing_ranges=missing)
    assert_clean(path)
    assert run(path, ["q"])[0]["q"].tolist() == [1, 2, 3, 4, 5]
    assert file_rows(read_table(path)).tolist() == [1, 2, 3, 4, 5, 6]


@pytest.mark.parametrize(
    ("labels", "expected"),
    [({1: "a", 2: "a"}, ["a (1)", "a (2)"]), ({1: "a"}, ["a", "2"]), ({}, [1, 2])],
)
def test_spss_codes_stay_apart(tmp_path, labels, expected):
    path = tmp_path / "codes.sav"
    data = pd.DataFrame({"species": [1, 2, np.nan], "mass": [1, 2, 3]})
    pyreadstat.write_sav(data, str(path), variable_value_labels={"species": labels})
    assert run(path, ["mass"])[1].tolist() == expected


def test_limits(tmp_path, save, workbook, monkeypatch):
    with pytest.raises(DataError, match="20,000,000 cells"):
        read_table(save("," * 9000 + "\n" + "a,1\n" * 9000))
    monkeypatch.setitem(layout.LIMITS, "bytes", 10**6)
    with pytest.raises(DataError, match="limit is 1,000,000 bytes"):
        read_table(save("a,1\n" * 500_000))
    path = tmp_path / "packed.xlsx"
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/worksheets/sheet1.xml", " " * 3_000_000)
    with pytest.raises(DataError, match="limit is 1,000,000 bytes"):
        read_table(path)
    monkeypatch.setitem(layout.LIMITS, "cells", 10)
    with pytest.raises(DataError, match="10 cells"):
        read_table(workbook([HEADER, *ROWS]))


@pytest.mark.parametrize("sep", ["   ", " \t", "\t", ",", ";"])
@pytest.mark.parametrize("title", ["", "Penguins\n\n"])
def test_a_file_without_names(save, sep, title):
    table = read_table(save(title + text(sep, missing="NA").split("\n", 1)[1] + "\x1a"))
    found_X, y = prepare(table, "V1", ["V2", "V3"])
    assert found_X.to_numpy().tolist() == X.to_numpy().tolist() and y.tolist() == Y.tolist()
    assert file_rows(table).iloc[0] == 1 + title.count("\n")


@pytest.mark.parametrize(
    ("content", "names", "rows"),
    [
        ("group,2019,2020\nA,2019,2020\nA,3,4\nB,5,6", "group 2019 2020", 3),
        ("group,1,2\n1,1,2\n2,2,1\n1,1,1", "group 1 2", 3),
        ("country,2019,2020\nPeru,1,2\nChad,3,4", "country 2019 2020", 2),
        ("0,1,2\n5.1,3.5,0\n4.9,3.0,1\n4.7,3.2,0", "0 1 2", 3),
        ("sex,smoker\nm,yes\nf,no\nf,yes\nm,no", "sex smoker", 4),
        ("1,45\n1,58\n2,50", "V1 V2", 3),
        ("m,yes\nf,no\nf,yes\nm,no", "V1 V2", 4),
        ("class\tpassed\nYear 1\tyes\nYear 2\tno\nYear 1\tno", "class passed", 3),
        ("  1.5  2.5  peru\n  1.7  2.1  chad\n  1.9  2.2  mali", "V1 V2 V3", 3),
        ('g x\n"New York" 1.234\n"San Juan" 2.345', "g x", 2),
        ("day\tx\n1 Jan 2020\t5\n2 Jan 2020\t6", "day x", 2),
    ],
)
def test_names_or_a_first_case(save, content, names, rows):
    table = read_table(save(content))
    assert (list(table), len(table)) == (names.split(), rows)


@pytest.mark.parametrize("note", ["Source: me", "\nSource: me", "\nKey:,1 = male", "\nn =,4,"])
def test_a_note_leaves_the_group_codes_numbers(save, note):
    content = f"species,length,mass\n1,5,6\n1,6,8\n2,7,7\n2,9,6\n{note}\n"
    assert repr(run(save(content))[1].tolist()) == "[1, 1, 2, 2]"


def test_a_comment_with_two_lines(save):
    content = 'g,a,b,note\nA,1,2,"Hard ones:\n1, 2, 5, 7"\nB,3,4,\nB,5,6,\n'
    assert read_table(save(content))["a"].tolist() == [1, 3, 5]
    for first, second in [('"big', '"small'), ('"', '"')]:
        with pytest.raises(DataError, match="Row 2 has a quote"):
            read_table(save(f"g,a,b,note\nA,1,2,{first}\nB,3,4,{second}\nB,5,6,\n"))


def test_a_row_of_units(save):
    with pytest.raises(DataError, match="row 2: 'mm' is not a number.*row holds units"):
        run(save(text().replace("mass\n", "mass\n,mm,g\n")))


def test_another_column_does_not_settle_a_doubtful_number(save):
    path = save("species,length,mass\nA,1.5,980\nA,2.5,1.250\nB,3.5,1.400\n")
    with pytest.raises(DataError, match="row 3: '1.250' is ambiguous"):
        run(path)
    found = run(path, decimal=",")[0].to_dict("list")
    assert found == {"length": [1.5, 2.5, 3.5], "mass": [980, 1250, 1400]}


@pytest.mark.parametrize(
    ("encoding", "label"),
    [
        ("cp1251", "Больной"),
        ("cp1253", "Ναι"),
        ("cp1250", "Biały"),
        ("gbk", "男"),
        ("cp932", "男性"),
    ],
)
def test_other_encodings_are_asked_for(save, encoding, label):
    path = save(text().replace("Adélie", label), encoding)
    with pytest.raises(DataError, match="CSV UTF-8.*encoding=.*ENCODING"):
        read_table(path)
    assert run(path, encoding=encoding)[1][0] == label
    with pytest.raises(DataError, match="encoding="):
        read_table(path, encoding="no such name")


def test_a_web_page_named_xls(save):
    with pytest.raises(DataError, match="web page.*save it again"):
        read_table(save("<html><table><tr><td>1</td></tr></table></html>"))


def test_a_missing_file_lists_its_neighbours(save):
    path = save(text())
    with pytest.raises(DataError, match="not found.*'my data é.csv'"):
        read_table(path.with_name("survey.xlsx"))
    with pytest.raises(DataError, match="lost a backslash"):
        read_table("C:\temp\new.csv")


def test_more_workbook_cells(workbook):
    with pytest.raises(DataError, match="row 3: '5,125' is ambiguous"):
        run(
            workbook([[*r[:2], f"{k}.5"] if k else r for k, r in enumerate(changed(3, 2, "5,125"))])
        )
    assert list(read_table(workbook([["g", 0, 2020], *ROWS]))) == ["g", "0", "2020"]
    assert list(read_table(workbook(ROWS))) == ["V1", "V2", "V3"]
    path = workbook(changed(2, 1, "Adélie_x000D_"))
    if path.suffix == ".xlsx":
        assert_clean(path)


@pytest.mark.parametrize(("ending", "kind"), [("dta", "dta"), ("xpt", "xport")])
def test_stata_and_sas(tmp_path, ending, kind):
    path = tmp_path / f"data.{ending}"
    getattr(pyreadstat, f"write_{kind}")(pd.DataFrame(ROWS, columns=HEADER), str(path))
    assert_clean(path)


def test_opendocument(tmp_path):
    def cell(value):
        if isinstance(value, int | float):
            return f'<table:table-cell office:value-type="float" office:value="{value}"/>'
        words = f"<text:p>{value or ''}</text:p>"
        return f'<table:table-cell office:value-type="string">{words}</table:table-cell>'

    rows = (f"<table:table-row>{''.join(map(cell, r))}</table:table-row>" for r in [HEADER, *ROWS])
    path = tmp_path / "data.ods"
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr(
            "content.xml", f'<table:table table:name="a">{"".join(rows)}</table:table>'
        )
    assert_clean(path)
