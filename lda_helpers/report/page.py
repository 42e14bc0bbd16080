"""How each block of the report looks in the notebook.

A block is a dict with a "kind". It also travels in its output's metadata, for the Word export.
"""

from html import escape
from typing import Any

from ..display import boxed, plain_html

Block = dict[str, Any]
KEY = "lda_report"  # the block's place in the metadata


def forms(block: Block) -> dict[str, str]:
    """The block as text, and as the HTML, Markdown or LaTeX that a notebook shows."""
    match block["kind"]:
        case "table":
            return {"text/plain": _table_text(block), "text/html": _table_html(block)}
        case "formula":
            return {"text/plain": block["latex"], "text/latex": f"$${block['latex']}$$"}
        case "steps":
            steps = [f"- **{label}:** {text}".replace("\n", " ") for label, text in block["steps"]]
            text = "\n".join([f"**{block['title']}**\n", *steps])
            return {"text/plain": text, "text/markdown": text}
        case "equations":
            lines = [" ".join(terms) for terms in block["lines"]]
            return _boxed("\n\n".join(lines), "#0072B2")
        case "skipped":
            return _boxed(block["reason"], "#E69F00")
        case "aside":
            return _boxed(block["text"], "#888888")
        case "title":
            return _paragraph(block["title"], "\n".join(["", *block["lines"]]))
        case "figure":
            return _paragraph(block["caption"], "")
        case _:
            return _paragraph(block["label"] and f"{block['label']}: ", block["text"])


def _boxed(text: str, colour: str) -> dict[str, str]:
    return {"text/plain": text, "text/html": boxed(text, colour)}


def _paragraph(bold: str, text: str) -> dict[str, str]:
    html = f'<p style="white-space:pre-wrap"><b>{escape(bold)}</b>{escape(text)}</p>'
    return {"text/plain": bold + text, "text/html": plain_html(html)}


def _table_text(block: Block) -> str:
    rows = [block["head"], *block["rows"]]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    pads = [str.rjust if right else str.ljust for right in block["right"]]
    lines = [
        "  ".join(pad(cell, n) for cell, pad, n in zip(row, pads, widths, strict=True)).rstrip()
        for row in rows
    ]
    return "\n".join([block["caption"], *lines, block["note"]]).rstrip()


def _table_html(block: Block) -> str:
    def row(cells: list[str], tag: str) -> str:
        sides = ["" if right else ' style="text-align:left"' for right in block["right"]]
        pairs = zip(cells, sides, strict=True)
        return "<tr>" + "".join(f"<{tag}{side}>{escape(c)}</{tag}>" for c, side in pairs) + "</tr>"

    head, stubs = row(block["head"], "th"), block["stubs"]
    if block["over"]:
        span = f'colspan="{len(block["head"]) - stubs}" style="text-align:center"'
        head = f'<tr><th colspan="{stubs}"></th><th {span}>{escape(block["over"])}</th></tr>{head}'
    body = "".join(row(cells, "td").replace("&lt; ", "&lt;&nbsp;") for cells in block["rows"])
    return plain_html(
        f"<p><b>{escape(block['caption'])}</b></p>"
        '<div style="max-height:36em;overflow:auto"><table style="margin-left:0;table-layout:auto">'
        f"<thead>{head}</thead><tbody>{body}</tbody></table></div>{escape(block['note'])}"
    )
