"""Word tables that fit the page. One that is too wide is cut into several, by its columns."""

from collections.abc import Iterator
from typing import Any

from ..page import Block
from .styles import RULE, TEXT_WIDTH, literal, xml

PAGE = TEXT_WIDTH.twips
PADDING, WIDEST, ROOMY = 220, 2000, 900  # in twentieths of a point, like every width here


def tables(block: Block) -> list[Any]:
    """One table, or several that each repeat the row labels."""
    columns = list(zip(*block["rows"], strict=True))
    least, best = zip(*map(_widths, block["head"], columns), strict=True)
    parts = [
        xml(_table(block, chosen, _fitted([least[j] for j in chosen], [best[j] for j in chosen])))
        for chosen in _parts(list(least), block["stubs"])
    ]
    if len(parts) > 1 and tuple(block["head"][1:]) == columns[0]:
        # In a square table, numbers can stand for long headings.
        marks = [f"({k + 1})" for k in range(len(columns[0]))]
        rows = [[f"{marks[k]} {row[0]}", *row[1:]] for k, row in enumerate(block["rows"])]
        numbered = tables(block | {"head": [block["head"][0], *marks], "rows": rows})
        return min(parts, numbered, key=len)
    return parts


def _widths(head: str, cells: tuple[str, ...]) -> tuple[int, int]:
    """The width that a column needs if its words wrap, and the width at which nothing wraps."""
    longest = max(map(_width, set(cells)))
    word = max((1.1 * _width(word) for word in head.split()), default=0)
    least = max(min(longest, WIDEST), min(word, 1.5 * WIDEST))
    return int(least) + PADDING, int(max(longest, 1.1 * _width(head), ROOMY)) + PADDING


def _width(text: str) -> int:
    """A little more than 9-point Times needs."""
    return sum(
        55
        if c in " .,:;()'ijlft"
        else 95
        if c.isascii() and c not in "mw" and not c.isupper()
        else 145
        for c in text.replace("−", "0")
    )


def _parts(widths: list[int], stubs: int) -> Iterator[list[int]]:
    """The columns of each part: as few parts as fit, and of about equal size."""
    rest, room = list(range(stubs, len(widths))), PAGE - sum(widths[:stubs])
    for count in range(1, len(rest) + 1):
        size = -(-len(rest) // count)
        parts = [rest[start : start + size] for start in range(0, len(rest), size)]
        if size == 1 or all(sum(widths[j] for j in part) <= room for part in parts):
            yield from ([*range(stubs), *part] for part in parts)
            return


def _fitted(least: list[int], best: list[int]) -> list[int]:
    """Share the spare room among the columns that can use it."""
    share = min(1, max(0, PAGE - sum(least)) / max(1, sum(best) - sum(least)))
    widths = [low + share * (high - low) for low, high in zip(least, best, strict=True)]
    return [int(width * min(1, PAGE / sum(widths))) for width in widths]


def _table(block: Block, chosen: list[int], widths: list[int]) -> str:
    """Built as XML, because python-docx's cell by cell calls take seconds on a large table."""
    right, stay = block["right"], block.get("keep_with_next", False)
    styles = ["TableNumber" if right[j] else "TableText" for j in chosen]

    def row(cells: list[str], keep: bool, head: bool = False) -> str:
        line = f"<w:tcBorders><w:bottom {RULE(4)}/></w:tcBorders><w:vAlign w:val='bottom'/>" * head
        parts = zip(chosen, widths, styles, strict=True)
        return _row([_cell(cells[j], w, style, keep, head, line) for j, w, style in parts], head)

    rows, n, stubs = [row(block["head"], True, True)], len(block["rows"]), block["stubs"]
    if block["over"]:
        spans = [("", widths[:stubs]), (block["over"], widths[stubs:])]
        cells = [
            _cell(text, sum(w), "TableNote", True, True, f"<w:gridSpan w:val='{len(w)}'/>")
            for text, w in spans
        ]
        rows.insert(0, _row(cells, True))
    # A short table stays on one page, and a long one leaves no lonely row.
    rows += [
        row(cells, (i < n - 1 or stay) and (n <= 25 or i < 2))
        for i, cells in enumerate(block["rows"])
    ]
    grid = "".join(f"<w:gridCol w:w='{width}'/>" for width in widths)
    return (
        f"<w:tbl><w:tblPr><w:tblStyle w:val='ReportTable'/><w:tblW w:w='{sum(widths)}' "
        "w:type='dxa'/><w:jc w:val='center'/><w:tblLayout w:type='fixed'/></w:tblPr>"
        f"<w:tblGrid>{grid}</w:tblGrid>{''.join(rows)}</w:tbl>"
    )


def _row(cells: list[str], head: bool) -> str:
    return f"<w:tr><w:trPr><w:cantSplit/>{'<w:tblHeader/>' * head}</w:trPr>{''.join(cells)}</w:tr>"


def _cell(text: str, width: int, style: str, keep: bool, bold: bool, more: str) -> str:
    return (
        f"<w:tc><w:tcPr><w:tcW w:w='{width}' w:type='dxa'/>{more}</w:tcPr>"
        f"<w:p><w:pPr><w:pStyle w:val='{style}'/>{'<w:keepNext/>' * keep}</w:pPr>"
        f"<w:r>{'<w:rPr><w:b/></w:rPr>' * bold}<w:t>{literal(text)}</w:t></w:r></w:p></w:tc>"
    )
