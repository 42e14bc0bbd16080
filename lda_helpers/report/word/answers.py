"""A student's Markdown as Word paragraphs: emphasis, lists, formulas, tables and pasted images."""

import base64
import io
from html import unescape
from typing import Any
from urllib.parse import unquote

import mistune
from docx.image.exceptions import UnrecognizedImageError

from ..saving import printable
from .maths import equation
from .styles import TEXT_WIDTH, xml
from .tables import tables

EMPHASIS = {"strong": "bold", "emphasis": "italic", "strikethrough": "strike"}
TALLEST = TEXT_WIDTH * 1.3


def _times(inline: Any, match: Any, state: Any) -> int:
    state.append_token({"type": "times", "raw": "*"})
    return match.end()


parse: Any = mistune.create_markdown(
    renderer=None, hard_wrap=True, plugins=["math", "table", "strikethrough"]
)
# In 0.5*3 + 0.7*x, the stars multiply. Markdown would drop them and slant what lies between.
parse.inline.register("times", r"(?<=[\w)])\*(?=[\w(-])", _times, before="emphasis")


def add_picture(paragraph: Any, data: str, scale: float = 1) -> Any:
    """A picture from its base64 text, shrunk to the page if need be."""
    picture = paragraph.add_run().add_picture(io.BytesIO(base64.b64decode(data)))
    scale = min(scale, TEXT_WIDTH / picture.width, TALLEST / picture.height)
    picture.width, picture.height = int(picture.width * scale), int(picture.height * scale)
    for side in "LR":  # LibreOffice would add a margin of its own
        picture._inline.set(f"dist{side}", "0")
    return picture


class Answer:
    """Writes one Markdown cell at the end of the document."""

    def __init__(self, document: Any, attachments: dict[str, dict[str, str]]) -> None:
        self.document, self.attachments = document, attachments

    def write(self, nodes: list[Any], style: str = "Normal", number: int | None = None) -> None:
        for node in nodes:
            if node["type"] == "list":
                self._list(node)
            elif node["type"] == "table":
                self._table(node)
            elif node["type"] == "block_quote":
                self.write(node["children"], "Quote")
            elif node["type"] == "heading":
                heading = f"Heading {min(3, max(1, node['attrs']['level'] - 1))}"
                self._inline(self.document.add_paragraph(style=heading), node)
            elif "children" in node or "raw" in node:
                paragraph = self.document.add_paragraph(style=style)
                if node["type"] == "block_math":
                    paragraph.style = "Equation"
                if number is not None:
                    paragraph._p.get_or_add_pPr().get_or_add_numPr().get_or_add_numId().val = number
                self._inline(paragraph, node)
                style, number = "List Continue" if style.startswith("List") else style, None

    def _list(self, node: Any) -> None:
        depth, ordered = min(node["attrs"]["depth"], 2), node["attrs"]["ordered"]
        style = f"List {'Number' if ordered else 'Bullet'}" + ["", " 2", " 3"][depth]
        number = None
        if ordered:  # each list starts its own count
            numbering = self.document.part.numbering_part.element
            shared = numbering.num_having_numId(
                self.document.styles[style].element.pPr.numPr.numId.val
            )
            own = numbering.add_num(shared.abstractNumId.val)
            own.add_lvlOverride(0).add_startOverride(node["attrs"].get("start", 1))
            number = own.numId
        for item in node["children"]:
            self.write(item["children"], style, number)

    def _table(self, node: Any) -> None:
        head, body = node["children"]
        names, *rows = ([_text(c) for c in row["children"]] for row in [head, *body["children"]])
        block = {"head": names, "rows": rows or [[""] * len(names)], "over": "", "stubs": 0}
        for table in tables(block | {"right": [False] * len(names)}):
            self.document.add_paragraph(style="Table Note")._p.addprevious(table)

    def _inline(self, paragraph: Any, node: Any, looks: tuple[str, ...] = ()) -> None:
        kind = node["type"]
        if kind in ("inline_math", "block_math"):
            paragraph._p.append(equation(node["raw"]))
        elif kind == "image":
            self._image(paragraph, node["attrs"]["url"])
        elif kind == "linebreak" or node.get("raw", "").rstrip("/> ") == "<br":
            paragraph._p.append(xml("<w:r><w:br/></w:r>"))
        elif "children" in node:
            for child in node["children"]:
                self._inline(
                    paragraph, child, (*looks, EMPHASIS[kind]) if kind in EMPHASIS else looks
                )
            if kind == "link" and node["attrs"]["url"] != _text(node):
                paragraph.add_run(f" ({node['attrs']['url']})")
        else:
            run = paragraph.add_run(printable(_text(node)))
            for look in looks:
                setattr(run.font, look, True)

    def _image(self, paragraph: Any, url: str) -> None:
        """A pasted image. Of any other, only the address is kept."""
        name = unquote(url).removeprefix("attachment:")
        try:
            add_picture(paragraph, next(iter(self.attachments[name].values())))
        except (KeyError, ValueError, UnrecognizedImageError):
            paragraph.add_run(printable(f"[{name}]"))


def _text(node: Any) -> str:
    if "children" in node:
        return "".join(map(_text, node["children"]))
    return unescape(node["raw"]) if node["type"] == "text" else node.get("raw", " ")
