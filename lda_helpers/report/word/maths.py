"""Word's own equations, from the part of LaTeX that a report on discriminant analysis needs."""

import re
import unicodedata
from typing import Any

from .styles import literal, xml

TOKEN = re.compile(r"\\(?:text|mathrm|operatorname)\{[^{}]*\}|\\[A-Za-z]+|\\.|\d+(?:[.,]\d+)?|\S")
SIGNS = dict(
    pair.split(":")
    for pair in """times:× cdot:⋅ le:≤ leq:≤ ge:≥ geq:≥ ne:≠ neq:≠ approx:≈ pm:± sim:∼ to:→ in:∈
    rightarrow:→ Rightarrow:⇒ infty:∞ dots:… ldots:… cdots:⋯ top:⊤ mid:∣ %:% {:{ }:}""".split()  # noqa: SIM905
)
SPACES = {"quad": "\u2003", "qquad": "\u2003\u2003", ",": "\u2009", ";": " ", " ": " "}
ACCENTS = {"bar": "\u0305", "overline": "\u0305", "hat": "\u0302", "tilde": "\u0303"}
BRACKETS = {"(": ")", "[": "]", "|": "|", r"\lvert": r"\rvert"}
ENDS = {"+", "-", "=", ",", "}", ")", "]", r"\quad", r"\rvert"}  # of the term after a sum sign


def equation(latex: str) -> Any:
    """An equation that Word can edit. LaTeX that is not known here stays as it was typed."""
    tokens = [t for t in TOKEN.findall(latex) if t not in (r"\left", r"\right")]
    try:
        return xml(f"<m:oMath>{_until(tokens[::-1], set())}</m:oMath>")
    except (LookupError, RecursionError):
        return _as_typed(f"${latex}$")


def displayed(latex: str) -> Any:
    """The same on a line of its own, where Word draws fractions and sums at full size."""
    inner, line = equation(latex), xml("<m:oMathPara/>")
    if not inner.tag.endswith("oMath"):
        return inner
    line.append(inner)
    return line


def upright_equation(text: str) -> Any:
    """An equation of numbers and the student's own names, which are never read as symbols."""
    if set(text) & set('"{}\\'):  # in an equation, LibreOffice would garble these
        return _as_typed(text)
    return xml(f"<m:oMath>{_run(text, upright=True)}</m:oMath>")


def _as_typed(text: str) -> Any:
    return xml(f'<w:r><w:t xml:space="preserve">{literal(text)}</w:t></w:r>')


def _until(stack: list[str], ends: set[str]) -> str:
    """Read up to one of these tokens, and leave it on the stack."""
    parts = []
    while stack and stack[-1] not in ends:
        parts.append(_with_scripts(stack))
    return "".join(parts)


def _with_scripts(stack: list[str]) -> str:
    big = {r"\sum": "∑", r"\prod": "∏"}.get(stack[-1])
    base = stack.pop() if big else _atom(stack)
    scripts = {}
    while stack and stack[-1] in "_^":
        side = "sub" if stack.pop() == "_" else "sup"
        scripts[side] = _atom(stack)
    if big:
        hidden = "".join(f"<m:{s}Hide m:val='1'/>" for s in ("sub", "sup") if s not in scripts)
        limits = {"sub": "", "sup": ""} | scripts
        return _tag(
            "nary", naryPr=f"<m:chr m:val='{big}'/>{hidden}", **limits, e=_until(stack, ENDS)
        )
    name = "s" + "".join(side.title() for side in sorted(scripts))
    return _tag(name, e=base, **dict(sorted(scripts.items()))) if scripts else base


def _atom(stack: list[str]) -> str:
    token = stack.pop()
    if token == "{" or token in BRACKETS:
        inside = _until(stack, {BRACKETS.get(token, "}")})
        last = stack.pop()
        if token == "{":
            return inside
        left, right = ("|", "|") if token == r"\lvert" else (token, last)
        return _tag("d", dPr=f"<m:begChr m:val='{left}'/><m:endChr m:val='{right}'/>", e=inside)
    if not token.startswith("\\"):
        return _run(
            {"-": "−", "'": "′"}.get(token, token), upright=len(token) > 1 or token in ")]'"
        )
    name = token[1:]
    if name in ("frac", "tfrac", "dfrac"):
        return _tag("f", num=_atom(stack), den=_atom(stack))
    if name == "sqrt" and stack[-1] != "[":
        return _tag("rad", radPr="<m:degHide m:val='1'/>", deg="", e=_atom(stack))
    if name in ACCENTS:
        return _tag("acc", accPr=f"<m:chr m:val='{ACCENTS[name]}'/>", e=_atom(stack))
    if name in ("mathbf", "boldsymbol"):
        return _atom(stack).replace(
            "<m:r><w:rPr>", "<m:r><m:rPr><m:sty m:val='bi'/></m:rPr><w:rPr>"
        )
    if name.endswith("}") and "{" in name:
        return _run(name[name.index("{") + 1 : -1], upright=True)
    if name in ("ln", "log", "exp", "min", "max", "det"):
        return _run(f"\u2009{name}\u2009", upright=True)
    if name in SPACES:
        return _run(SPACES[name], upright=True)
    letter = f"{'CAPITAL' if name[0].isupper() else 'SMALL'} LETTER {name.upper()}"
    return _run(SIGNS.get(name) or unicodedata.lookup("GREEK " + letter.replace("MBDA", "MDA")))


def _tag(name: str, **parts: str) -> str:
    inside = "".join(f"<m:{part}>{content}</m:{part}>" for part, content in parts.items())
    return f"<m:{name}>{inside}</m:{name}>"


def _run(text: str, upright: bool = False) -> str:
    font = "<w:rPr><w:rFonts w:ascii='Cambria Math' w:hAnsi='Cambria Math'/></w:rPr>"
    form = "<m:rPr><m:nor/></m:rPr>" if upright else font
    return f"<m:r>{form}<m:t xml:space='preserve'>{literal(text)}</m:t></m:r>"
