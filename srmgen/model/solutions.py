"""Composing the Markdown of a worked solution from its opening and its parts' solutions."""

from collections.abc import Iterable, Sequence
from string import ascii_lowercase
from typing import NamedTuple

from srmgen.model.part import PartSolution

BLOCK_PREFIXES = ("$$", "|", "```", "![", "- ")  # Markdown that cannot follow a label on the same line
PARAGRAPH_SEPARATOR = "\n\n"


class SolutionSection(NamedTuple):
    """One part's solution as printed, in Markdown."""

    working: str  # starts with the part's letter, if the problem has several parts
    answer: str  # a block quote


def list_part_letters(part_count: int) -> list[str]:
    """Return the letters of `part_count` parts. The only part of a problem has the empty string."""
    return [""] if part_count == 1 else list(ascii_lowercase[:part_count])


def format_working_label(letter: str) -> str:
    """Return the Markdown that starts the working of the part `letter`."""
    return f"**({letter})**" if letter else ""


def format_answer_label(letter: str) -> str:
    """Return the Markdown that precedes the answer of the part `letter`."""
    return f"> **Answer ({letter}):** " if letter else "> **Answer:** "


def list_solution_sections(solutions: Sequence[PartSolution]) -> list[SolutionSection]:
    """Return the section that is printed for each of `solutions`, which are those of one problem."""
    return list(map(_format_section, list_part_letters(len(solutions)), solutions, strict=False))


def compose_solution(opening: str, sections: Iterable[SolutionSection]) -> str:
    """Return the Markdown of `opening` followed by `sections`."""
    blocks = [opening, *(block for section in sections for block in section)]
    return PARAGRAPH_SEPARATOR.join(filter(None, blocks))


def _format_section(letter: str, solution: PartSolution) -> SolutionSection:
    working = solution.working
    if letter and (working or solution.answer):
        separator = PARAGRAPH_SEPARATOR if working.startswith(BLOCK_PREFIXES) else " "
        working = format_working_label(letter) + separator + working
    return SolutionSection(working, solution.answer and format_answer_label(letter) + solution.answer)
