"""Walk through the notebook, and write its headings, results and answers as a Word document."""

import re
from collections import Counter
from datetime import UTC, datetime
from typing import Any

from docx.shared import Cm

from ..page import KEY, Block
from ..saving import printable
from ..wording import Wording
from .answers import Answer, add_picture, parse
from .maths import displayed, equation, upright_equation
from .styles import blank_document, field
from .tables import tables

PLACEHOLDER = re.compile(r"\*?Write your answer here\.\*?")
HEADING = re.compile(r"^(#{2,3}) +(?:[\d.]+ +)?(.+)$", re.MULTILINE)
LONG = 25  # a table with more rows goes to the appendix
FIGURE_SCALE = 0.68  # from text that suits a projector to text that suits a page
LINE = 78  # the letters in a line of an equation


def write(notebook: Any, title: Block) -> Any:
    """Of a cell tagged "guide", only the headings are kept. Other text is the student's own."""
    writer = Writer(title)
    for cell in notebook.cells:
        if cell.cell_type == "code":
            for output in cell.outputs:
                if block := output.get("metadata", {}).get(KEY):
                    writer.add(block, output.data)
        elif "guide" in cell.metadata.get("tags", []):
            for marks, text in HEADING.findall(cell.source):
                writer.heading(len(marks) - 1, text.strip())
        elif text := PLACEHOLDER.sub("", cell.source).strip():
            writer.answer(text, cell.get("attachments", {}))
    return writer.finish()


class Writer:
    def __init__(self, title: Block) -> None:
        self.words, self.document = Wording(title["language"]), blank_document(title["language"])
        self.styles = {style.name: style.style_id for style in self.document.styles}
        self.counts: Counter[str] = Counter()
        self.waiting: dict[int, str] = {}  # a heading is written once something stands under it
        self.appendix: list[Block] = []
        about = self.document.core_properties
        about.title, about.author = (printable(title[key])[:255] for key in ("title", "author"))
        about.comments, about.created = "", datetime.now(UTC)
        about.modified = about.created
        self._paragraph(title["title"], "Title")
        for line in title["lines"]:
            self._paragraph(line, "Subtitle")

    def heading(self, level: int, text: str) -> None:
        self.waiting = {k: above for k, above in self.waiting.items() if k < level} | {level: text}

    def answer(self, markdown: str, attachments: dict[str, Any]) -> None:
        self._write_headings()
        Answer(self.document, attachments).write(parse(markdown))

    def add(self, block: Block, data: dict[str, Any]) -> None:
        if block["kind"] in ("title", "aside", "caption"):
            return
        self._write_headings()
        match block["kind"]:
            case "table" if block["appendix"] or len(block["rows"]) > LONG:
                self.appendix.append(block | {"keep_with_next": False})
                phrase = "{caption}: see Table A{number} in the appendix."
                number = len(self.appendix)
                self._paragraph(self.words.say(phrase, caption=block["caption"], number=number))
            case "table":
                self._table(block)
            case "figure":
                picture = add_picture(
                    self._paragraph(style="Figure"), data["image/png"], FIGURE_SCALE
                )
                picture._inline.docPr.set("descr", printable(block["caption"]))
                self._caption("Figure {number}", block["caption"], "Figure Caption")
            case "formula":
                self._paragraph(style="Equation")._p.append(displayed(block["latex"]))
            case "equations":
                for terms in block["lines"]:
                    self._equation(terms)
            case "steps":
                self._paragraph(block["title"], "Heading 3")
                for label, text in block["steps"]:
                    form = self._step(label, *text.split("$")).paragraph_format
                    form.keep_with_next = label != block["steps"][-1][0]
            case "text" if block["label"]:
                self._step(block["label"], block["text"])
            case _:
                form = self._paragraph(block["text"]).paragraph_format
                form.keep_with_next = block["text"].endswith(":") or None

    def finish(self) -> Any:
        if self.appendix:
            self._paragraph(self.words.say("Appendix"), "Appendix Heading")
        for block in self.appendix:
            self._table(block, "Table A{number}")
        return self.document

    def _write_headings(self) -> None:
        for level, text in self.waiting.items():
            self._paragraph(self.words.say(text), f"Heading {level}")
        self.waiting = {}

    def _paragraph(self, text: str = "", style: str = "Normal") -> Any:
        paragraph = self.document.add_paragraph(printable(text))
        paragraph._p.style = self.styles[style]  # python-docx would search the styles every time
        return paragraph

    def _caption(self, series: str, text: str, style: str) -> None:
        self.counts[series] += 1
        name = self.words.say(series, number="")
        paragraph = self._paragraph(name, style)
        paragraph._p.append(field(rf"SEQ {name.replace(' ', '')} \* ARABIC", self.counts[series]))
        paragraph.add_run(printable(f". {text}"))

    def _table(self, block: Block, series: str = "Table {number}") -> None:
        self._caption(series, block["caption"], "Caption")
        *first_parts, last = tables(block)
        for table in first_parts:
            after = self._paragraph(self.words.say("(continued)"), "Table Note")
            after.paragraph_format.keep_with_next, after.paragraph_format.space_before = (
                True,
                Cm(0.2),
            )
            after._p.addprevious(table)
        after = self._paragraph(block["note"], "Table Note")
        after.paragraph_format.keep_with_next = block.get("keep_with_next")
        after._p.addprevious(last)

    def _equation(self, terms: list[str]) -> None:
        """Break a long equation between its terms, because LibreOffice would cut it off."""
        lines = [terms[0]]
        for term in terms[1:]:
            if len(lines[-1]) + len(term) > LINE:
                lines.append(term)
            else:
                lines[-1] += f" {term}"
        for i, line in enumerate(lines):
            paragraph = self._paragraph(style="Equation Continued" if i else "Equation Start")
            paragraph._p.append(upright_equation(line))
            paragraph.add_run(" ")  # alone on its line, an equation would be centred
            paragraph.paragraph_format.keep_with_next = i < len(lines) - 1

    def _step(self, label: str, *pieces: str) -> Any:
        """A label, then pieces of text and of LaTeX in turn."""
        paragraph = self._paragraph(style="Test Step")
        paragraph.add_run(f"{label}\t").italic = True
        for i, piece in enumerate(pieces):
            if i % 2:
                paragraph._p.append(equation(piece))
            else:
                paragraph.add_run(printable(piece))
        return paragraph
