"""The width of a set's number grids, which is the same for every part so that it reveals no key."""

from fractions import Fraction

from srmgen.answers.formatting.numerals import format_fixed
from srmgen.answers.scoring.targets import Target, build_targets
from srmgen.errors import SrmgenError
from srmgen.export.bubble_sheets.geometry import (
    DEFAULT_GRID_WIDTH,
    MAX_GRID_WIDTH,
    FieldType,
    get_field_type,
)
from srmgen.model.problems import ProblemSet


def _fits_grid(target: Target, index: int, grid_width: int) -> bool:
    """Return whether `target` accepts a response of `grid_width` characters for its entry at `index`."""
    key, tolerance = target.value.entries[index], target.tolerances[index]
    candidates = (format_fixed(abs(key), places).lstrip("0") or "0" for places in range(grid_width, -1, -1))
    return len(str(abs(key))) <= grid_width or any(
        len(text) <= grid_width
        and target.accepts_entry(index, Fraction(text) * (-1 if key < 0 else 1), key, tolerance)
        for text in candidates
    )


def choose_grid_width(problem_set: ProblemSet) -> int:
    """Return DEFAULT_GRID_WIDTH if every key of `problem_set` can be entered in it, else MAX_GRID_WIDTH.

    Raise SrmgenError if a key fits neither.
    """
    grid_width = DEFAULT_GRID_WIDTH
    parts = (part for paper in problem_set.papers for problem in paper.problems for part in problem.parts)
    for part in (part for part in parts if get_field_type(part) is FieldType.NUMBER):
        target = build_targets(part)[0]
        for index in range(len(target.value.entries)):
            if _fits_grid(target, index, grid_width):
                continue
            grid_width = MAX_GRID_WIDTH
            if not _fits_grid(target, index, grid_width):
                raise SrmgenError(
                    f"The key of part {part.label} does not fit the {MAX_GRID_WIDTH} characters of a bubble "
                    "sheet's grid. Give the question a tolerance, or ask for the answer in another unit."
                )
    return grid_width
