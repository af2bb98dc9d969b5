"""The position of everything on a bubble sheet, for both the printer and the reader.

Lengths are millimeters from the top left of a frame that is centered on Letter or A4 paper. Printed sheets
outlive releases: a change to any position needs a new LAYOUT_VERSION, and the reader must keep the old one.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import StrEnum, auto
from fractions import Fraction
from functools import lru_cache
from hashlib import blake2b
from itertools import batched, chain
from math import ceil
from string import ascii_uppercase, digits
from typing import NamedTuple

from srmgen.errors import SrmgenError
from srmgen.model.part import AnswerType, Part
from srmgen.model.problems import Paper

type Point = tuple[float, float]

LAYOUT_VERSION = 1
FRAME_WIDTH, FRAME_HEIGHT = 190, 258
CODE_SIZE = 17
# The top left of each corner code, clockwise from the top left of the page.
CODE_ORIGINS: tuple[Point, ...] = ((0, 0), (173, 0), (173, 241), (0, 241))
# The answer area is a lattice of panels, with a solid square (an anchor) at every lattice point.
PANEL_WIDTH, PANEL_HEIGHT = 47, 72
ANCHOR_SIZE = 2.2
ANCHORS: tuple[Point, ...] = tuple((x, y) for y in (21, 93, 165, 237) for x in (1, 48, 95, 142, 189))
PANEL_ORIGINS: tuple[Point, ...] = tuple((x, y) for y in (21, 93, 165) for x in (1, 48, 95, 142))
BUBBLE_RADIUS, OUTLINE_WIDTH = 1.8, 0.22
GLYPH_FONT = "DejaVu Sans Mono"
GLYPH_SIZES = (2.2, 2.0, 1.5)  # for one, two and three characters
GLYPH_BASELINE_RATIO = 0.36  # the baseline's offset below the center of the bubble, over the glyph's size
HEADING_BASELINE = 5.6
BOX_TOP, BOX_HEIGHT = 7.0, 6.4
GRID_TOP, GRID_ROW_PITCH, GRID_COLUMN_PITCH = 16.4, 4.6, 4.8
LIST_TOP, LIST_ROW_PITCH, LIST_LEFT = 10.4, 6.2, 11.4
LIST_ROWS_PER_PANEL, BUBBLES_PER_LIST_ROW = 10, 8
NARROW_PITCH, WIDE_PITCH = 4.6, 5.4
DEFAULT_ID_FORMAT = "9" * 10  # applies if `Layout.id_format` is empty
ID_ROW_COUNT = 10  # the letters of one position continue in further columns
# The characters of a number after its sign. A grid with more than the default takes two panels.
DEFAULT_GRID_WIDTH, MAX_GRID_WIDTH = 8, 18
MAX_UNARY_SCORE, MAX_SCORE = 15, 999  # a score above the first is entered by decimal position
ID_LABEL, BORROWED_LABEL = "id", "borrowed"
BORROWED_BUBBLE_CENTER: Point = (25.0, 15.4)


class FieldType(StrEnum):
    """What a field of bubbles holds."""

    CHOICE = auto()  # letters; `Part.type` says whether several may be marked
    NUMBER = auto()
    SCORE = auto()  # the marker's points: the sum of the marked values
    ID = auto()
    BORROWED = auto()  # one bubble, marked by a student who is not the one named on the sheet


class Rectangle(NamedTuple):
    """An axis-aligned rectangle."""

    left: float
    top: float
    width: float
    height: float


class Bubble(NamedTuple):
    """A bubble centered at (`x`, `y`) that shows `glyph` and stands for `value`."""

    x: float
    y: float
    glyph: str
    value: str


class BubbleGroup(NamedTuple):
    """`bubbles` that are alternatives: a row of options, or a grid column with its write-in `box`."""

    bubbles: tuple[Bubble, ...]
    box: Rectangle | None = None


@dataclass(frozen=True)
class Field:
    """The bubbles of one value, relative to the origin of their panel."""

    type: FieldType
    label: str  # a part's label, ID_LABEL or BORROWED_LABEL
    groups: tuple[BubbleGroup, ...]
    bounds: Rectangle  # includes the label
    caption: str = ""  # distinguishes the two grids of an interval
    allows_multiple: bool = False


class Panel(NamedTuple):
    """`fields` that are printed and registered together, `width` by `height` from `origin`."""

    origin: Point
    fields: tuple[Field, ...]
    width: int = PANEL_WIDTH
    height: int = PANEL_HEIGHT


type PageLayout = tuple[Panel, ...]


@lru_cache(maxsize=256)
def _build_grid(
    field_type: FieldType, label: str, alphabets: tuple[str, ...], pitch: float, caption: str = ""
) -> Field:
    """Return a grid with a bubble for each character of each of `alphabets`, in columns `pitch` apart."""
    groups, column_count = [], 0
    first_x = 4.4 if field_type is FieldType.NUMBER else 2.8
    for alphabet in alphabets:
        columns = list(
            batched(alphabet, ID_ROW_COUNT if field_type is FieldType.ID else len(alphabet), strict=False)
        )
        xs = [round(first_x + (column_count + index) * pitch, 1) for index in range(len(columns))]
        bubbles = tuple(
            Bubble(x, round(GRID_TOP + index * GRID_ROW_PITCH, 1), value.replace("-", "−"), value)
            for x, characters in zip(xs, columns, strict=True)
            for index, value in enumerate(characters)
        )
        box = Rectangle(xs[0] - pitch / 2, BOX_TOP, len(columns) * pitch, BOX_HEIGHT)
        groups.append(BubbleGroup(bubbles, box))
        column_count += len(columns)
    bounds = Rectangle(0, 1, first_x + (column_count - 0.3) * pitch, PANEL_HEIGHT - 2)
    return Field(field_type, label, tuple(groups), bounds, caption)


def _list_choice_values(part: Part) -> list[dict[str, str]]:
    """Return the one group of the categorical `part`, as a value for each glyph."""
    if part.type == AnswerType.BOOLEAN:
        return [{"Y": "yes", "N": "no"}]
    return [{option.letter: option.letter for option in part.options}]


def _list_score_values(part: Part) -> list[dict[str, str]]:
    """Return the groups of the score row of `part`, each as a value for each glyph."""
    points = Fraction(part.points)
    if points > MAX_SCORE:
        raise SrmgenError(f"Part {part.label} has {points} points; a bubble sheet holds at most {MAX_SCORE}.")
    whole = int(points)
    if whole <= MAX_UNARY_SCORE:
        ranges = [range(whole + 1)]
    else:
        ranges = [range(step, min(whole, 9 * step) + 1, step) for step in (100, 10)] + [range(10)]
    groups = [{str(value): str(value) for value in values} for values in ranges if values]
    if (2 * points).denominator > 1:
        groups[0]["all"] = str(points)
    return [*groups, {"½": "1/2"}]


def _build_lists(field_type: FieldType, parts: Iterable[Part]) -> Iterator[tuple[Field, ...]]:
    """Yield the fields of each panel that the choice or score rows of `parts` take."""
    fields: list[Field] = []
    row_index = 0
    for part in parts:
        value_groups = (_list_score_values if field_type is FieldType.SCORE else _list_choice_values)(part)
        bubble_count = sum(map(len, value_groups))
        row_count = -(-bubble_count // BUBBLES_PER_LIST_ROW)
        if row_index + row_count > LIST_ROWS_PER_PANEL:
            yield tuple(fields)
            fields, row_index = [], 0
        pitch = WIDE_PITCH if bubble_count < BUBBLES_PER_LIST_ROW else NARROW_PITCH
        top = LIST_TOP + row_index * LIST_ROW_PITCH
        centers = (
            (round(LIST_LEFT + column * pitch, 1), round(top + row * LIST_ROW_PITCH, 1))
            for row in range(row_count)
            for column in range(BUBBLES_PER_LIST_ROW)
        )
        groups = tuple(
            BubbleGroup(tuple(Bubble(*next(centers), *item) for item in values.items()))
            for values in value_groups
        )
        bounds = Rectangle(0, top - LIST_ROW_PITCH / 2, PANEL_WIDTH, row_count * LIST_ROW_PITCH)
        allows_multiple = part.type == AnswerType.CHOICES
        fields.append(Field(field_type, part.label, groups, bounds, allows_multiple=allows_multiple))
        row_index += row_count
    if fields:
        yield tuple(fields)


def get_field_type(part: Part) -> FieldType:
    """Return the type of the field of `part`. A vector has no grids, whose count could reveal its length."""
    if part.type in (AnswerType.BOOLEAN, AnswerType.CHOICE, AnswerType.CHOICES):
        return FieldType.CHOICE
    if part.type in (AnswerType.NUMBER, AnswerType.COUNT, AnswerType.INTERVAL):
        return FieldType.NUMBER
    return FieldType.SCORE


def lay_out_paper(
    paper: Paper, grid_width: int = DEFAULT_GRID_WIDTH, id_format: str = ""
) -> list[PageLayout]:
    """Return the pages of the sheet of `paper`, whose number grids hold `grid_width` characters.

    `id_format` is `Layout.id_format`. Choice rows come first, then grids, then the marker's rows.
    The result depends on no key.
    """
    parts = {
        field_type: [
            part for problem in paper.problems for part in problem.parts if get_field_type(part) is field_type
        ]
        for field_type in FieldType
    }
    alphabets = ("-", *[f"./{digits}"] * grid_width)
    grids = (
        (_build_grid(FieldType.NUMBER, part.label, alphabets, GRID_COLUMN_PITCH, caption),)
        for part in parts[FieldType.NUMBER]
        for caption in (("lower end", "upper end") if part.type == AnswerType.INTERVAL else ("",))
    )
    panel_fields = chain(
        _build_lists(FieldType.CHOICE, parts[FieldType.CHOICE]),
        grids,
        _build_lists(FieldType.SCORE, parts[FieldType.SCORE]),
    )
    span = 1 if grid_width <= DEFAULT_GRID_WIDTH else 2
    origins = PANEL_ORIGINS[::span]
    if paper.student:
        bubble = Bubble(BORROWED_BUBBLE_CENTER[0] - 20, BORROWED_BUBBLE_CENTER[1] - 10, "!", "yes")
        group = BubbleGroup((bubble,), Rectangle(76, 2, 73, BOX_HEIGHT))
        field = Field(FieldType.BORROWED, BORROWED_LABEL, (group,), Rectangle(0, 0, 150, 10))
        identity_panel = Panel((20, 10), (field,), 150, 10)
    else:
        id_alphabets = tuple(
            ascii_uppercase if symbol == "A" else digits for symbol in id_format or DEFAULT_ID_FORMAT
        )
        field = _build_grid(FieldType.ID, ID_LABEL, id_alphabets, NARROW_PITCH)
        panel_count = ceil((field.groups[-1].bubbles[-1].x + NARROW_PITCH / 2) / PANEL_WIDTH)
        identity_panel = Panel(origins[0], (field,), panel_count * PANEL_WIDTH)
        origins = origins[ceil(panel_count / span) :]
    return [
        (identity_panel, *(Panel(*item, span * PANEL_WIDTH) for item in zip(origins, batch, strict=False)))
        for batch in batched(panel_fields, len(origins), strict=False)
    ]


def compute_layout_digest(page: PageLayout) -> str:
    """Return four hexadecimal digits that change when a field of `page` moves or changes its meaning."""
    description = ";".join(
        f"{field.label},{panel.origin[0]:.0f},{panel.origin[1]:.0f},{field.bounds.top:.1f},"
        + ",".join(bubble.value for group in field.groups for bubble in group.bubbles)
        for panel in page
        for field in panel.fields
    )
    return blake2b(description.encode(), digest_size=2).hexdigest().upper()
