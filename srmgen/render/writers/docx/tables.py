"""WordprocessingML tables, and the estimate of their column widths. Lengths are in twips."""

from html import escape
from xml.etree.ElementTree import Element

from msgspec import Struct

from srmgen.render.writers.docx.paragraphs import Paragraph

# These match the Table Text and Ruled Table styles. Word adjusts the columns to their actual content.
FONT_HALF_POINTS = 20
CHARACTER_WIDTH = 115
CELL_MARGINS = 200
MIN_FONT_HALF_POINTS = 12
MAX_UNWRAPPED_LENGTH = 14  # characters; a longer cell may be wrapped at its spaces

type Block = Paragraph | Table


class Cell(Struct, kw_only=True):
    """A table cell that covers `column_span` columns. Word requires `blocks` to end with a paragraph."""

    blocks: list[Block]
    width: int
    column_span: int

    def serialize(self) -> str:
        """Return the <w:tc> element."""
        span = f'<w:gridSpan w:val="{self.column_span}"/>' * (self.column_span > 1)
        content = "".join(block.serialize() for block in self.blocks)
        return f'<w:tc><w:tcPr><w:tcW w:w="{self.width}" w:type="dxa"/>{span}</w:tcPr>{content}</w:tc>'


class Table(Struct, kw_only=True):
    """A table whose first row is its header."""

    style: str
    rows: list[list[Cell]]
    column_widths: list[int]
    indent: int

    def serialize(self) -> str:
        """Return the <w:tbl> element."""
        position = f'<w:tblInd w:w="{self.indent}" w:type="dxa"/>' if self.indent else ""
        grid = "".join(f'<w:gridCol w:w="{width}"/>' for width in self.column_widths)
        rows = "".join(_serialize_row(row, is_header=index == 0) for index, row in enumerate(self.rows))
        return (
            f'<w:tbl><w:tblPr><w:tblStyle w:val="{escape(self.style)}"/>'
            f'<w:tblW w:w="{sum(self.column_widths)}" w:type="dxa"/><w:jc w:val="left"/>{position}'
            f'<w:tblLook w:val="0620"/></w:tblPr><w:tblGrid>{grid}</w:tblGrid>{rows}</w:tbl>'
        )


def _serialize_row(row: list[Cell], *, is_header: bool) -> str:
    cells = "".join(cell.serialize() for cell in row)
    # A spanning cell can be taller than a page, and Word would clip it if it could not be split.
    properties = "<w:cantSplit/>" * all(cell.column_span == 1 for cell in row) + "<w:tblHeader/>" * is_header
    return f"<w:tr>{properties and f'<w:trPr>{properties}</w:trPr>'}{cells}</w:tr>"


def list_paragraphs(blocks: list[Block]) -> list[Paragraph]:
    """Return the paragraphs of `blocks` in document order, including those in tables."""
    paragraphs = []
    for block in blocks:
        if isinstance(block, Paragraph):
            paragraphs.append(block)
        else:
            paragraphs += list_paragraphs(
                [inner for row in block.rows for cell in row for inner in cell.blocks]
            )
    return paragraphs


def _extract_placeholder_text(element: Element) -> str:
    """Return the text of `element`, with each formula as one word of about its length."""
    if element.tag == "math":
        return "x" * int(element.get("length", 0))
    return (element.text or "") + "".join(
        _extract_placeholder_text(child) + (child.tail or "") for child in element
    )


def read_cell_padding(cell: Element) -> list[float]:
    """Return the left and right padding of `cell` in em, which aligns the decimal points of its column."""
    return [float(width) for width in cell.get("padding", "0 0").split()]


def _count_padding_characters(cell: Element) -> int:
    return int(sum(read_cell_padding(cell)) * 10 * FONT_HALF_POINTS / CHARACTER_WIDTH)


def compute_column_widths(table: Element, available_width: int) -> tuple[list[int], int | None]:
    """Return column widths for `table` within `available_width`, and a reduced font size if one is needed.

    The `widths` attribute of `table` gives relative widths that fill the line. The size is in half points.
    """
    if weights := [float(weight) for weight in table.get("widths", "").split()]:
        return [int(available_width * weight / sum(weights)) for weight in weights], None
    max_widths, min_widths = [], []
    for column in zip(*table, strict=True):
        texts = ["x" * _count_padding_characters(cell) + _extract_placeholder_text(cell) for cell in column]
        words = [
            word
            for text in texts
            for word in (text.split(" ") if len(text) > MAX_UNWRAPPED_LENGTH else [text])
        ]
        max_widths.append(CELL_MARGINS + CHARACTER_WIDTH // 2 + CHARACTER_WIDTH * max(map(len, texts)))
        min_widths.append(CELL_MARGINS + CHARACTER_WIDTH // 2 + CHARACTER_WIDTH * max(map(len, words)))
    if sum(max_widths) <= available_width:
        return max_widths, None
    if sum(min_widths) <= available_width:
        share = (available_width - sum(min_widths)) / (sum(max_widths) - sum(min_widths))
        return [
            int(low + share * (high - low)) for low, high in zip(min_widths, max_widths, strict=True)
        ], None
    margins = CELL_MARGINS * len(min_widths)
    scale = max((available_width - margins) / (sum(min_widths) - margins), 0)
    widths = [int(CELL_MARGINS + scale * (width - CELL_MARGINS)) for width in min_widths]
    return widths, max(MIN_FONT_HALF_POINTS, int(scale * FONT_HALF_POINTS))
