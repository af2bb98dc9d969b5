"""WordprocessingML paragraphs and runs. Lengths are in twips, which are twentieths of a point."""

import re
from collections.abc import Iterable
from functools import lru_cache
from html import escape
from xml.etree.ElementTree import Element

from msgspec import Struct
from msgspec.structs import replace

TWIPS_PER_INCH = 1440
TWIPS_PER_CM = TWIPS_PER_INCH / 2.54
ITEM_INDENT = 460  # the hanging indent of the Part, Option, Statement and List Paragraph styles
_RIGHT_TO_LEFT_LETTERS = "\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc"
_RIGHT_TO_LEFT_TEXT = re.compile(
    f"([{_RIGHT_TO_LEFT_LETTERS}]+(?:[ \u200c'.-]+[{_RIGHT_TO_LEFT_LETTERS}]+)*)"
)

type InlineNode = Element | str


class RunFormat(Struct, frozen=True, kw_only=True):
    """The character formatting that an inline element passes to its content."""

    style: str = ""
    is_bold: bool = False
    is_italic: bool = False
    half_points: int | None = None  # overrides the font size of the style

    def format_run(self, content: str, *, is_right_to_left: bool = False) -> str:
        """Return a run that holds the markup `content`."""
        properties = (
            f'<w:rStyle w:val="{escape(self.style)}"/>' * bool(self.style)
            + "<w:b/><w:bCs/>" * self.is_bold
            + "<w:i/><w:iCs/>" * self.is_italic
            + f'<w:sz w:val="{self.half_points}"/>' * bool(self.half_points)
            + "<w:rtl/>" * is_right_to_left
        )
        return f"<w:r>{properties and f'<w:rPr>{properties}</w:rPr>'}{content}</w:r>"


PLAIN_RUN = RunFormat()


class Paragraph(Struct, kw_only=True):
    """A paragraph in the named `style`. Each other field is markup, or a value, that overrides the style."""

    style: str
    runs: str = ""
    keeps_with_next: bool = False
    starts_page: bool = False
    numbering_id: int | None = None
    tabs: str = ""
    spacing: str = ""
    indent: str = ""
    alignment: str = ""
    section_properties: str = ""  # set on the last paragraph of a section

    def serialize(self) -> str:
        """Return the <w:p> element, with its properties in schema order."""
        properties = (
            f'<w:pStyle w:val="{escape(self.style)}"/>',
            "<w:keepNext/><w:keepLines/>" * self.keeps_with_next,
            "<w:pageBreakBefore/>" * self.starts_page,
            f'<w:numPr><w:ilvl w:val="0"/><w:numId w:val="{self.numbering_id}"/></w:numPr>'
            * bool(self.numbering_id),
            self.tabs and f"<w:tabs>{self.tabs}</w:tabs>",
            self.spacing,
            self.indent,
            self.alignment and f'<w:jc w:val="{escape(self.alignment)}"/>',
            self.section_properties,
        )
        return f"<w:p><w:pPr>{''.join(properties)}</w:pPr>{self.runs}</w:p>"


def list_child_nodes(element: Element) -> list[InlineNode]:
    """Return the text and the child elements of `element`, in document order."""
    nodes = [element.text, *(node for child in element for node in (child, child.tail))]
    return [node for node in nodes if node is not None]


def convert_inline(nodes: Iterable[InlineNode], run_format: RunFormat = PLAIN_RUN) -> str:
    """Return the inline `nodes` as runs and equations, starting from `run_format`."""
    return "".join(
        _convert_text(node, run_format) if isinstance(node, str) else _convert_element(node, run_format)
        for node in nodes
    )


@lru_cache(maxsize=8192)  # Most texts are table cells and phrases that every paper has.
def _convert_text(text: str, run_format: RunFormat) -> str:
    # Word orders the words of a run from right to left only if the run is marked so.
    return "".join(
        run_format.format_run(
            f'<w:t xml:space="preserve">{escape(segment, quote=False)}</w:t>',
            is_right_to_left=index % 2 == 1,
        )
        for index, segment in enumerate(_RIGHT_TO_LEFT_TEXT.split(text.replace("\n", " ")))
        if segment
    )


def _convert_element(element: Element, run_format: RunFormat) -> str:
    match element.tag:
        case "math":
            return element.text or ""
        case "br" | "tab":
            return run_format.format_run(f"<w:{element.tag}/>")
        case "field":
            return "".join(
                map(
                    run_format.format_run,
                    (
                        '<w:fldChar w:fldCharType="begin"/>',
                        f'<w:instrText xml:space="preserve"> {escape(element.text or "")} </w:instrText>',
                        '<w:fldChar w:fldCharType="separate"/>',
                        '<w:fldChar w:fldCharType="end"/>',
                    ),
                )
            )
        case "strong":
            run_format = replace(run_format, is_bold=True)
        case "em":
            run_format = replace(run_format, is_italic=True)
        case "span":
            run_format = replace(run_format, style=element.get("style", ""))
        case tag:
            raise ValueError(f"<{tag}> is not an inline element")
    return convert_inline(list_child_nodes(element), run_format)
