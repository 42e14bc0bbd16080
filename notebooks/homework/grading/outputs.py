"""Turn what a cell shows into plain text and pictures. Nothing that can run is kept."""

import base64
import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from bs4 import BeautifulSoup

MAX_LETTERS = 20_000  # of one cell's printed text
PICTURES = ["image/png", "image/jpeg", "image/gif", "image/webp", "image/bmp", "image/svg+xml"]
# Colab writes a pasted picture into the text. JupyterLab makes it an attachment.
INLINE_PICTURE = re.compile(r"data:(image/[\w.+-]+);base64,([A-Za-z0-9+/=]+)")
LINKED_PICTURE = re.compile(r"""(?:!\[[^\[\]]*\]\(|<img\s[^<>]*src=["']?)([^)"'>\n]{1,300})""")


@dataclass(frozen=True)
class Output:
    text: str = ""
    picture: str = ""  # a data: address


def pasted_pictures(cell: Mapping[str, Any]) -> list[Output]:
    """The pictures in a cell's text. For one that the notebook does not hold, a text says so."""
    attached = cell.get("attachments") or {}
    found = [_picture(bundle) or _lost(name) for name, bundle in attached.items()]
    for kind, content in INLINE_PICTURE.findall(cell["source"]):
        found.append(_picture({kind: content}) or _lost(kind))
    for link in LINKED_PICTURE.findall(cell["source"]):
        if not link.startswith("data:") and not (attached and link.startswith("attachment:")):
            found.append(_lost(link))
    return found


def without_picture_data(text: str) -> str:
    text = INLINE_PICTURE.sub("attachment:", text)
    return re.sub(r"!\[[^\[\]]*\]\(attachment:[^()\n]*\)", "[picture]", text)


def plain_outputs(cell: Mapping[str, Any]) -> list[Output]:
    """A code cell's outputs, without warnings and tracebacks."""
    shown: list[Output] = []
    room = MAX_LETTERS
    for output in cell.get("outputs") or []:
        if picture := _picture(output.get("data", {})):
            shown.append(picture)
        elif room > 0 and (text := re.sub(r"\x1b\[[\d;]*m", "", _text(output)).rstrip()):
            shown.append(Output(text[:room] + "\n(The rest is cut off.)" * (len(text) >= room)))
            room -= len(text)
    return shown


def _text(output: Mapping[str, Any]) -> str:
    if "ename" in output:
        return f"{output['ename']}: {output.get('evalue', '')}"
    if "text" in output:
        return "" if output.get("name") == "stderr" else str(output["text"])
    data = output.get("data", {})
    plain = str(data.get("text/plain", ""))
    if plain and not plain.startswith("<"):  # not a mere "<Styler at 0x7f...>"
        return plain
    if "text/html" not in data:
        return str(data.get("text/markdown") or data.get("text/latex") or plain)
    page = BeautifulSoup(f"<div>{data['text/html']}</div>", "html.parser")
    return "\n".join(row.get_text("\t", strip=True) for row in page.find_all("tr") or [page])


def _picture(bundle: Mapping[str, Any]) -> Output | None:
    for kind in filter(bundle.__contains__, PICTURES):
        content = str(bundle[kind])
        try:
            raw = (
                content.encode() if content.lstrip().startswith("<") else base64.b64decode(content)
            )
        except ValueError:
            continue
        return Output(picture=f"data:{kind};base64,{base64.b64encode(raw).decode()}")
    return None


def _lost(name: str) -> Output:
    return Output(f"The picture {name[:80]!r} cannot be shown from this notebook.")
