"""The PDF of a set's bubble sheets, drawn with Typst at the positions that `geometry` gives."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import batched
from typing import NamedTuple

import segno
from msgspec.structs import replace

from srmgen.common.parallel import map_in_parallel
from srmgen.common.progress import ProgressCallback, collect_results, ignore_progress
from srmgen.export.bubble_sheets import geometry
from srmgen.export.bubble_sheets.codes import PageCode, format_corner_code
from srmgen.export.bubble_sheets.geometry import BubbleGroup, Field, FieldType, Panel
from srmgen.export.bubble_sheets.grid_width import choose_grid_width
from srmgen.model.problems import Paper, ProblemSet
from srmgen.model.set_id import compute_set_id
from srmgen.render.math.typst import quote_string
from srmgen.render.pdf import compile_pdf, concatenate_pdfs

PAGES_PER_BATCH = 10  # Typst needs several MB for each page, and caches its last ten documents.
INSTRUCTIONS = (
    "*Fill each bubble completely*, in dark pencil or pen. Y is yes or true; N is no or false. "
    "Fill several letters only where the question says so. "
    "*Numbers:* write one character in each box, with no gaps, and fill the matching bubble below it; "
    "the first box is for a minus sign. A decimal such as 12.5 or a fraction such as 25/2 will do. "
    "*To correct a mark,* erase it fully, or draw a large X through it, and fill the right bubble. "
    "Answer the parts under “Marker only” on the question paper. Keep the codes and black squares clean."
)
_PANEL_HEADINGS = frozendict(
    {FieldType.CHOICE: "Choices", FieldType.SCORE: "Marker only: points (add up)", FieldType.ID: "Student ID"}
)
_PREAMBLE = f"""
#set text(font: "New Computer Modern", size: 8pt, top-edge: "baseline", bottom-edge: "baseline")
#let put(x, y, body) = place(top + left, dx: x * 1mm, dy: y * 1mm, body)
#let fit-text(x, y, width, body, alignment: left) = put(x, y, context {{
  let ratio = calc.min(1, width * 1mm / calc.max(measure(body).width, 1pt))
  box(width: width * 1mm, align(alignment, scale(ratio * 100%, reflow: true, box(body))))
}})
#let outline-stroke = {geometry.OUTLINE_WIDTH}mm + black
#let bubble(x, y, glyph) = {{
  let (radius, size) = ({geometry.BUBBLE_RADIUS}, {geometry.GLYPH_SIZES}.at(glyph.clusters().len() - 1))
  put(x - radius, y - radius, circle(radius: radius * 1mm, stroke: outline-stroke))
  put(x - 3, y + size * {geometry.GLYPH_BASELINE_RATIO}, box(width: 6mm, align(center, text(
    font: "{geometry.GLYPH_FONT}", size: size * 1mm, fill: luma(70), glyph,
  ))))
}}
#let write-in-box(x, y, width, height) = put(
  x, y, rect(width: width * 1mm, height: height * 1mm, stroke: outline-stroke),
)
#let anchor(x, y) = {{
  let size = {geometry.ANCHOR_SIZE}
  put(x - size / 2, y - size / 2, square(size: size * 1mm, fill: black))
}}
#let corner-code(x, y, svg) = put(x, y, image(bytes(svg), format: "svg", width: {geometry.CODE_SIZE}mm))
#let sheet-page(body) = page(align(center + horizon, box(
  width: {geometry.FRAME_WIDTH}mm, height: {geometry.FRAME_HEIGHT}mm, {{
    set align(top + left)
    body
    for (x, y) in {geometry.ANCHORS} {{ anchor(x, y) }}
    put(21, 243, box(width: 148mm, par(leading: 3.4mm)[{INSTRUCTIONS}]))
  }},
)))
"""


class _Page(NamedTuple):
    """One of the `page_count` pages of the sheet for `paper`, whose problems a worker does not need."""

    paper: Paper
    code: PageCode
    page_count: int
    panels: Sequence[Panel]


def _draw_groups(groups: tuple[BubbleGroup, ...]) -> Iterator[str]:
    """Yield the Typst statements that draw `groups`, with the bubbles in reading order."""
    yield from (f"write-in-box{tuple(group.box)}" for group in groups if group.box)
    bubbles = sorted((bubble.y, bubble.x, bubble.glyph) for group in groups for bubble in group.bubbles)
    yield from (f"bubble({x}, {y}, {quote_string(glyph)})" for y, x, glyph in bubbles)


def _draw_label(field: Field) -> str:
    """Return the Typst statement that draws the text before the bubbles of `field`."""
    label, first_bubble = f"text(9.5pt, strong({quote_string(field.label)}))", field.groups[0].bubbles[0]
    match field.type:
        case FieldType.CHOICE | FieldType.SCORE:
            return f"fit-text(1.2, {first_bubble.y + 1}, 7, {label}, alignment: right)"
        case FieldType.NUMBER:
            return f'fit-text(4, {geometry.HEADING_BASELINE}, 40, {label} + h(2mm) + "{field.caption}")'
        case FieldType.BORROWED:
            return "fit-text(9.5, 6.2, 65)[Not your sheet? Fill this, and write your name and ID:]"
    return ""


def _draw_panel(panel: Panel, group_variables: dict[tuple[BubbleGroup, ...], str]) -> str:
    """Return the Typst statement that draws `panel`. New groups are added to `group_variables`."""
    statements = []
    if heading := _PANEL_HEADINGS.get(panel.fields[0].type):
        statements.append(f'fit-text(4, {geometry.HEADING_BASELINE}, 40, strong("{heading}"))')
    for field in panel.fields:
        variable = group_variables.setdefault(field.groups, f"groups-{len(group_variables)}")
        statements += [_draw_label(field), f"put(0, 0, {variable})"]
    body = "\n".join(statements)
    return f"put({panel.origin[0]}, {panel.origin[1]}, box(width: {panel.width}mm, {{\n{body}\n}}))"


def _draw_header(title: str, paper: Paper, code: PageCode, page_count: int) -> Iterator[str]:
    """Yield the Typst statements that draw the corner codes, `title` and name line of the page `code`."""
    for corner_index, (x, y) in enumerate(geometry.CODE_ORIGINS):
        symbol = segno.make_qr(format_corner_code(code, corner_index), error="M")
        size = len(symbol.matrix)
        path = "".join(
            f"M{column} {row}h1v1h-1z"
            for row, modules in enumerate(symbol.matrix)
            for column, is_dark in enumerate(modules)
            if is_dark
        )
        svg = f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {size} {size}"><path d="{path}"/></svg>'
        yield f"corner-code({x}, {y}, {quote_string(svg)})"
    revision = f", revision {code.revision}" if code.revision > 1 else ""
    name = f"Version {paper.version}" if paper.version else f"Paper {paper.id}"
    page_text = quote_string(f"{name}{revision}, page {code.page_number} of {page_count}")
    yield f"fit-text(22, 3.6, 92, text(12pt, {quote_string(title)}))"
    yield f"fit-text(117, 3.6, 51, text(10pt, strong({page_text})), alignment: right)"
    if paper.student:
        student = f"{paper.student} ({paper.student_id})" if paper.student_id else paper.student
        yield f"fit-text(22, 9.6, 146, text(11pt, strong({quote_string(student)})))"
    else:
        yield "put(22, 13, text(10pt)[Name]); put(33, 13.5, line(length: 135mm, stroke: outline-stroke))"
        yield "put(22, 17.5)[On every page, write your name, and write and fill in your ID.]"


def build_bubble_sheets(problem_set: ProblemSet, progress: ProgressCallback = ignore_progress) -> bytes:
    """Return a PDF with the sheet of each paper of `problem_set`, in order. `progress` counts batches."""
    set_id, grid_width = compute_set_id(problem_set), choose_grid_width(problem_set)
    pages = []
    for paper in problem_set.papers:
        id_format = "" if paper.student else problem_set.layout.id_format
        paper_pages = geometry.lay_out_paper(paper, grid_width, id_format)
        for number, panels in enumerate(paper_pages, 1):
            digest = geometry.compute_layout_digest(panels)
            code = PageCode(set_id, problem_set.revision, paper.id, number, grid_width, digest, id_format)
            pages.append(_Page(replace(paper, problems=[]), code, len(paper_pages), panels))
    batches = list(batched(pages, PAGES_PER_BATCH, strict=False))
    typeset_batch = partial(_typeset_pages, title=problem_set.title, size=problem_set.layout.size)
    results = map_in_parallel(typeset_batch, batches, use_processes=len(batches) > 2)
    pdfs = collect_results(results, len(batches), progress)
    return concatenate_pdfs(pdfs) if pdfs[1:] else pdfs[0]


def _typeset_pages(pages: Sequence[_Page], title: str, size: str) -> bytes:
    """Return a PDF of `pages`, for a set with `title` and the paper size `size`."""
    # Typst lays out the content of a variable once, however many pages show it.
    group_variables: dict[tuple[BubbleGroup, ...], str] = {}
    page_sources = []
    for page in pages:
        statements = [
            *_draw_header(title, page.paper, page.code, page.page_count),
            *(_draw_panel(panel, group_variables) for panel in page.panels),
        ]
        page_sources.append(f"#sheet-page({{\n{'\n'.join(statements)}\n}})")
    paper_size = "a4" if size == "a4" else "us-letter"
    lines = [
        f"#set document(title: {quote_string(f'{title}: bubble sheets')}, date: none)",
        f'#set page(paper: "{paper_size}", margin: 0mm)',
        _PREAMBLE,
        *(
            f"#let {variable} = box(width: {geometry.FRAME_WIDTH}mm, {{{';'.join(_draw_groups(groups))}}})"
            for groups, variable in group_variables.items()
        ),
        *page_sources,
    ]
    return compile_pdf("\n".join(lines), {})
