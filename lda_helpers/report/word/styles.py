"""An empty A4 document with the report's styles. A student changes the look by changing these."""

from typing import Any
from xml.sax.saxutils import escape

import docx
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_ALIGN_PARAGRAPH as ALIGN
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls, qn
from docx.shared import Cm, Pt, RGBColor

from ..saving import printable

FONT = "Times New Roman"
TEXT_WIDTH = Cm(16)
STYLES = {  # size, bold, points before and after, alignment, kept with the next paragraph
    "Normal": (11, False, 4, 4, ALIGN.LEFT, False),
    "Title": (20, True, 0, 10, ALIGN.CENTER, True),
    "Subtitle": (12, False, 0, 2, ALIGN.CENTER, True),
    "Heading 1": (14, True, 18, 6, ALIGN.LEFT, True),
    "Heading 2": (12, True, 12, 4, ALIGN.LEFT, True),
    "Heading 3": (11, True, 10, 4, ALIGN.LEFT, True),
    "Appendix Heading": (14, True, 0, 6, ALIGN.LEFT, True),
    "Caption": (10, True, 10, 4, ALIGN.CENTER, True),
    "Figure Caption": (10, True, 2, 10, ALIGN.CENTER, False),
    "Figure": (11, False, 8, 0, ALIGN.CENTER, True),
    "Equation": (11, False, 4, 4, ALIGN.CENTER, True),
    "Equation Start": (11, False, 6, 2, ALIGN.LEFT, False),
    "Equation Continued": (11, False, 0, 2, ALIGN.LEFT, False),
    "Test Step": (11, False, 0, 3, ALIGN.LEFT, False),
    "Table Text": (9, False, 1.5, 1.5, ALIGN.LEFT, False),
    "Table Number": (9, False, 1.5, 1.5, ALIGN.RIGHT, False),
    "Table Note": (9, False, 0, 0, ALIGN.CENTER, False),
    "Footer": (10, False, 0, 0, ALIGN.CENTER, False),
}
BASED_ON = {"Figure Caption": "Caption", "Appendix Heading": "Heading 1"}
RULE = 'w:val="single" w:sz="{}" w:space="0" w:color="000000"'.format
TABLE_STYLE = f"""<w:style w:type="table" w:customStyle="1" w:styleId="ReportTable">
<w:name w:val="Report Table"/><w:basedOn w:val="TableNormal"/>
<w:tblPr><w:jc w:val="center"/><w:tblBorders><w:top {RULE(8)}/><w:bottom {RULE(8)}/></w:tblBorders>
<w:tblCellMar><w:left w:w="140" w:type="dxa"/><w:right w:w="70" w:type="dxa"/></w:tblCellMar>
</w:tblPr></w:style>"""


def xml(text: str) -> Any:
    """An element, from XML that uses Word's prefixes w: and m:."""
    return parse_xml(f"<root {nsdecls('w', 'm')}>{text}</root>")[0]


def literal(text: str) -> str:
    """Any text, made safe to stand inside XML."""
    return escape(printable(text))


def field(code: str, shown: object) -> Any:
    """A number that Word keeps up to date, such as that of a page or a table."""
    return xml(f'<w:fldSimple w:instr="{code}"><w:r><w:t>{shown}</w:t></w:r></w:fldSimple>')


def blank_document(language: str) -> Any:
    document: Any = docx.Document()
    for owner in (document.part, document.part.package):  # old copies of the default look
        for key, link in list(owner.rels.items()):
            if link.reltype.endswith(("stylesWithEffects", "thumbnail")):
                del owner.rels[key]
    page = document.sections[0]
    page.page_width, page.page_height = Cm(21), Cm(29.7)
    page.left_margin = page.right_margin = page.top_margin = page.bottom_margin = Cm(2.5)
    page.footer.paragraphs[0]._p.append(field("PAGE", 1))
    for name, look in STYLES.items():
        _define(document.styles, name, *look)
    step = document.styles["Test Step"].paragraph_format
    step.left_indent, step.first_line_indent = Cm(3.4), Cm(-3.4)
    step.tab_stops.add_tab_stop(Cm(3.4))
    document.styles["Equation Continued"].paragraph_format.left_indent = Cm(1)
    document.styles["Appendix Heading"].paragraph_format.page_break_before = True
    document.styles.element.append(xml(TABLE_STYLE))
    for mark in document.styles.element.xpath("//w:lang"):  # for the spelling checker
        mark.set(qn("w:val"), {"en": "en-GB", "id": "id-ID"}[language])
    for mode in document.settings.element.xpath("//*[@w:name='compatibilityMode']"):
        mode.set(qn("w:val"), "15")  # not "Compatibility Mode"
    _number_headings(document)
    return document


def _define(styles: Any, name: str, size: int, bold: bool, *layout: Any) -> None:
    if name not in styles:
        new = styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH)
        new.base_style = styles[BASED_ON.get(name, "Normal")]
    style = styles[name]
    for old in style.element.xpath("w:rPr | w:pPr/w:pBdr | w:pPr/w:contextualSpacing"):
        old.getparent().remove(old)  # the colours and fonts of python-docx's own theme
    style.font.name, style.font.size, style.font.bold = FONT, Pt(size), bold
    style.font.color.rgb = RGBColor(0, 0, 0)
    form = style.paragraph_format
    before, after, form.alignment, form.keep_with_next = layout
    form.space_before, form.space_after = Pt(before), Pt(after)
    form.line_spacing = 1.0 if name.startswith("Table") else 1.1


def _number_headings(document: Any) -> None:
    levels = "".join(
        f'<w:lvl w:ilvl="{k}"><w:start w:val="1"/><w:numFmt w:val="decimal"/>'
        f'<w:pStyle w:val="Heading{k + 1}"/><w:lvlText w:val="{text}"/>'
        '<w:pPr><w:ind w:left="510" w:hanging="510"/></w:pPr></w:lvl>'
        for k, text in enumerate(["%1", "%1.%2"])
    )
    numbering = document.part.numbering_part.element
    numbering.insert(0, xml(f'<w:abstractNum w:abstractNumId="90">{levels}</w:abstractNum>'))
    number = numbering.add_num(90).numId
    places = {"Heading 1": (0, number), "Heading 2": (1, number), "Appendix Heading": (0, 0)}
    for name, (level, list_number) in places.items():
        place = document.styles[name].element.get_or_add_pPr().get_or_add_numPr()
        place.get_or_add_ilvl().val, place.get_or_add_numId().val = level, list_number
