"""Convert block markup to paragraphs and tables. Lengths are in twips."""

import io
from base64 import b64decode
from collections.abc import Iterator
from html import escape
from itertools import accumulate
from xml.etree.ElementTree import Element

from msgspec import Struct
from msgspec.structs import replace
lazy from PIL import Image

from srmgen.render.writers.docx.package import Package
from srmgen.render.writers.docx.paragraphs import (
    ITEM_INDENT,
    PLAIN_RUN,
    TWIPS_PER_CM,
    TWIPS_PER_INCH,
    InlineNode,
    Paragraph,
    RunFormat,
    convert_inline,
    list_child_nodes,
)
from srmgen.render.writers.docx.tables import (
    CELL_MARGINS,
    FONT_HALF_POINTS,
    Block,
    Cell,
    Table,
    compute_column_widths,
    list_paragraphs,
    read_cell_padding,
)

EMUS_PER_TWIP = 635
MAX_IMAGE_HEIGHT = 8 * TWIPS_PER_INCH
CODE_HALF_POINTS = 17
CODE_CHARACTER_WIDTH = 103  # at CODE_HALF_POINTS
_BLOCK_TAGS = frozenset({"p", "group", "item", "list", "pre", "table", "image", "space"})


class BlockContext(Struct, frozen=True, kw_only=True):
    """What a block inherits from the blocks around it."""

    package: Package
    text_width: int
    style: str = "BodyText"  # of a paragraph that names none
    indent: int = 0
    run_format: RunFormat = PLAIN_RUN

    @property
    def available_width(self) -> int:
        """The width between the indent and the right margin."""
        return self.text_width - self.indent

    def build_paragraph(self, runs: str, style: str | None = None) -> Paragraph:
        """Return a paragraph of `runs` at this indent, in `style` or else the inherited style."""
        if runs.startswith("<m:oMath>") and runs.endswith("</m:oMath>"):
            # Word would center an equation that is alone in its paragraph, in display style.
            runs += convert_inline(["\u200b"])
        indent = f'<w:ind w:left="{self.indent}"/>' if self.indent else ""
        return Paragraph(style=style or self.style, runs=runs, indent=indent)


def _split_blocks(parent: Element) -> Iterator[Element | list[InlineNode]]:
    """Yield each block child of `parent`, and each sequence of inline nodes that blank lines delimit."""
    nodes: list[InlineNode] = []
    for node in list_child_nodes(parent):
        if isinstance(node, str):
            first_text, *other_texts = node.split("\n\n")
            nodes.append(first_text)
            for text in other_texts:
                yield nodes
                nodes = [text]
        elif node.tag in _BLOCK_TAGS:
            yield nodes
            yield node
            nodes = []
        else:
            nodes.append(node)
    yield nodes


def convert_blocks(parent: Element, context: BlockContext) -> list[Block]:
    """Return the content of `parent` in `context`. Inline content between its blocks forms paragraphs."""
    blocks: list[Block] = []
    for item in _split_blocks(parent):
        if isinstance(item, Element):
            blocks += _convert_block(item, context)
        elif any(not isinstance(node, str) or node.strip() for node in item):
            blocks.append(context.build_paragraph(convert_inline(item, context.run_format)))
    return blocks


def _convert_block(element: Element, context: BlockContext) -> list[Block]:
    match element.tag:
        case "p":
            return [_convert_paragraph(element, context)]
        case "group":
            return _convert_group(element, context)
        case "item":
            return _convert_item(element, context)
        case "list":
            start = element.get("start")
            numbering_id = context.package.add_numbering(None if start is None else int(start))
            return [block for item in element for block in _convert_item(item, context, numbering_id)]
        case "pre":
            return [_convert_code(element.text or "", context)]
        case "table":
            # Word merges adjacent tables, and a table has no spacing of its own.
            table = _convert_table(element, context)
            return [table, Paragraph(style="TableGap")]
        case "image":
            return [context.build_paragraph(_convert_image(element, context), "Figure")]
    height = round(float(element.get("cm", 0)) * TWIPS_PER_CM)
    # Space after a paragraph is cut off at the end of a page, whereas a line moves to the next page.
    attributes = (
        f'w:after="{height}"' if element.get("shrink") == "true" else f'w:line="{height}" w:lineRule="exact"'
    )
    return [Paragraph(style="WorkSpace", spacing=f"<w:spacing {attributes}/>")] if height else []


def _convert_paragraph(element: Element, context: BlockContext) -> Paragraph:
    runs = convert_inline(list_child_nodes(element), context.run_format)
    paragraph = context.build_paragraph(runs, element.get("style"))
    column_count = int(element.get("tabs", 1))
    paragraph.tabs = "".join(
        f'<w:tab w:val="left" w:pos="{context.indent + context.available_width * index // column_count}"/>'
        for index in range(1, column_count)
    )
    return paragraph


def _convert_group(element: Element, context: BlockContext) -> list[Block]:
    blocks = convert_blocks(element, replace(context, style=element.get("style", context.style)))
    if element.get("keep") == "true":
        for paragraph in list_paragraphs(blocks)[:-1]:
            paragraph.keeps_with_next = True
    if element.get("new-page") == "true" and blocks:
        list_paragraphs(blocks)[0].starts_page = True
    return blocks


def _convert_item(element: Element, context: BlockContext, numbering_id: int | None = None) -> list[Block]:
    """Return the blocks of a list item or labeled item. The first is a paragraph with a hanging indent."""
    inner_context = replace(context, indent=context.indent + ITEM_INDENT)
    blocks = convert_blocks(element, inner_context)
    first = blocks[0] if blocks else None
    if not isinstance(first, Paragraph) or first.style != context.style or first.numbering_id:
        first = Paragraph(style=context.style, keeps_with_next=bool(blocks))
        blocks.insert(0, first)
    if context.style != "Answer":  # Its shading must continue.
        first.style = element.get("style", "ListParagraph")
    first.numbering_id = numbering_id
    is_style_indent = not context.indent and first.style != "Answer"
    first.indent = (
        "" if is_style_indent else f'<w:ind w:left="{inner_context.indent}" w:hanging="{ITEM_INDENT}"/>'
    )
    return blocks


def _convert_code(text: str, context: BlockContext) -> Paragraph:
    lines = text.split("\n")
    scale = context.available_width / (CODE_CHARACTER_WIDTH * max(1, *map(len, lines)))
    run_format = RunFormat(half_points=max(10, int(scale * CODE_HALF_POINTS)) if scale < 1 else None)
    runs = run_format.format_run("<w:br/>").join(convert_inline([line], run_format) for line in lines)
    return context.build_paragraph(runs, "Code")


def _convert_table(element: Element, context: BlockContext) -> Table:
    widths, half_points = compute_column_widths(element, context.available_width)
    style = element.get("text-style", "TableText")
    cell_context = replace(context, style=style, indent=0, run_format=RunFormat(half_points=half_points))
    rows = [_convert_row(row, widths, cell_context) for row in element]
    for row in rows[:-1] if element.get("keep") == "true" else rows[:1]:
        for paragraph in list_paragraphs([block for cell in row for block in cell.blocks]):
            paragraph.keeps_with_next = True
    indent = context.indent + max(0, context.available_width - sum(widths)) // 2
    return Table(style=element.get("style", "RuledTable"), rows=rows, column_widths=widths, indent=indent)


def _convert_row(row: Element, column_widths: list[int], context: BlockContext) -> list[Cell]:
    spans = [int(cell.get("colspan", 1)) for cell in row]
    if sum(spans) != len(column_widths):
        raise ValueError(f"<tr> must span {len(column_widths)} columns; got {sum(spans)}")
    cells = []
    for cell, span, end in zip(row, spans, accumulate(spans), strict=True):
        width = sum(column_widths[end - span : end])
        cell_context = replace(
            context, text_width=max(1, width - CELL_MARGINS), style=cell.get("style", context.style)
        )
        cells.append(Cell(blocks=_convert_cell(cell, cell_context), width=width, column_span=span))
    return cells


def _convert_cell(cell: Element, context: BlockContext) -> list[Block]:
    blocks = convert_blocks(cell, context) or [context.build_paragraph("")]
    em_width = 10 * (context.run_format.half_points or FONT_HALF_POINTS)
    left, right = (round(width * em_width) for width in read_cell_padding(cell))
    for paragraph in (block for block in blocks if isinstance(block, Paragraph)):
        paragraph.alignment = cell.get("align", "")
        if left or right:
            paragraph.indent = f'<w:ind w:left="{left}" w:right="{right}"/>'
    return blocks


def _convert_image(element: Element, context: BlockContext) -> str:
    content = b64decode(element.text or "")
    with Image.open(io.BytesIO(content)) as image:
        width, height = (
            pixels / dpi * TWIPS_PER_INCH for pixels, dpi in zip(image.size, image.info["dpi"], strict=True)
        )
        relationship_id = context.package.add_image(content, str(image.format).lower())
    scale = EMUS_PER_TWIP * min(1, context.available_width / width, MAX_IMAGE_HEIGHT / height)
    extent = f'cx="{round(width * scale)}" cy="{round(height * scale)}"'
    number = context.package.allocate_id()
    # The name is generic, because a figure's own name could reveal a key.
    identity = f'id="{number}" name="Figure" descr="{escape(element.get("alt", ""))}"'
    return (
        f"<w:r><w:drawing><wp:inline><wp:extent {extent}/><wp:docPr {identity}/>"
        '<wp:cNvGraphicFramePr><a:graphicFrameLocks noChangeAspect="1"/></wp:cNvGraphicFramePr>'
        '<a:graphic><a:graphicData uri="http://schemas.openxmlformats.org/drawingml/2006/picture">'
        f"<pic:pic><pic:nvPicPr><pic:cNvPr {identity}/><pic:cNvPicPr/></pic:nvPicPr>"
        f'<pic:blipFill><a:blip r:embed="{relationship_id}"/><a:stretch><a:fillRect/></a:stretch>'
        f'</pic:blipFill><pic:spPr><a:xfrm><a:off x="0" y="0"/><a:ext {extent}/></a:xfrm>'
        '<a:prstGeom prst="rect"><a:avLst/></a:prstGeom></pic:spPr></pic:pic>'
        "</a:graphicData></a:graphic></wp:inline></w:drawing></w:r>"
    )
