"""An upper estimate of a question's printed height, so that a layout need not measure most questions."""

from collections.abc import Mapping
from math import ceil

from srmgen.figures import Figure
lazy from srmgen.render.plots.layout import estimate_max_figure_height

CM_PER_INCH = 2.54
# For 10.5 pt text on A4, where a line is 0.48 cm high and holds about 90 characters of prose.
LINE_HEIGHT_CM = 0.5
PARAGRAPH_GAP_CM = 0.2
HEADING_HEIGHT_CM = 1.5
LINE_BYTES = 55  # in UTF-8, where a wide character has more bytes
CELL_LINE_BYTES, ROW_LINE_BYTES = 12, 45  # A table that wraps has narrow columns.
TABLE_ROW_SCALE, STACKED_LINE_SCALE = 1.2, 2.5
_STACKING_COMMANDS = ("frac", "binom", r"\sum", r"\prod", r"\int", r"\over", r"\under")


def estimate_question_height(markdown: str, figures: Mapping[str, Figure]) -> float:
    """Return a height in cm that the question `markdown`, with its heading and `figures`, does not exceed."""
    figure_inches = sum(
        estimate_max_figure_height(figure) * markdown.count(f"(figure:{name})")
        for name, figure in figures.items()
    )
    text_cm = sum(
        LINE_HEIGHT_CM * _count_printed_lines(line) if line else PARAGRAPH_GAP_CM
        for line in markdown.splitlines()
    )
    return HEADING_HEIGHT_CM + text_cm + CM_PER_INCH * figure_inches


def _count_printed_lines(line: str) -> float:
    """Return how many lines of text the source `line` can be as high as."""
    if line.startswith("|"):
        lengths = [len(cell.encode()) for cell in line.split("|")]
        count = TABLE_ROW_SCALE * max(1, max(lengths) / CELL_LINE_BYTES, sum(lengths) / ROW_LINE_BYTES)
    else:
        count = ceil(len(line.encode()) / LINE_BYTES)
    is_tall = line.startswith(("#", ">")) or any(command in line for command in _STACKING_COMMANDS)
    return (count + line.count("\\\\")) * (STACKED_LINE_SCALE if is_tall else 1)
