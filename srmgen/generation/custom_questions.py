"""Building a `Problem` from a custom question in a bank."""

from contextlib import suppress
from fractions import Fraction
from string import ascii_lowercase, ascii_uppercase
from typing import NamedTuple

from srmgen.answers.formatting.keys import format_answer_text
from srmgen.answers.formatting.numerals import list_roundings
from srmgen.answers.parsing.parser import AnswerParseError, parse_number, parse_numeric_response
from srmgen.answers.scoring.grader import grade_response
from srmgen.answers.scoring.tolerances import (
    REQUIRED_SIGNIFICANT_DIGITS,
    compute_stored_tolerances,
    format_tolerance,
)
from srmgen.answers.values import CATEGORICAL_TYPES, parse_stored_entries, parse_stored_number
from srmgen.catalog.banks import CustomPart, Entry, IllustratedEntry
from srmgen.errors import SrmgenError
from srmgen.generation.option_order import mark_movable_options
from srmgen.generation.problems import set_part_solution
from srmgen.model.part import AnswerType, Exact, Option, Part
from srmgen.model.problems import CUSTOM_KIND_ID, Problem

MAX_OPTIONS = 8


class Tolerance(NamedTuple):
    """The value of a `tolerance` key in a bank."""

    size: Fraction
    is_relative: bool  # `size` is a fraction of the key, not a distance from it


def build_custom_problem(entry: Entry, *, strict: bool) -> Problem:
    """Return the problem for the custom question `entry`. `strict` requires exact responses by default."""
    custom_parts = entry.part or [entry]
    if len(custom_parts) > len(ascii_lowercase):
        raise SrmgenError("a question can have at most 26 parts.")
    if entry.part and entry.answer is not None:
        raise SrmgenError("a question with parts gives each 'answer' in its part.")
    parts = [
        _build_custom_part(f"part_{letter}", custom_part, strict, entry.tolerance)
        for letter, custom_part in zip(ascii_lowercase, custom_parts, strict=False)
    ]
    if entry.part and all(part.type == AnswerType.MANUAL for part in parts):
        _validate_manual_part(entry)
    problem = Problem(
        kind=CUSTOM_KIND_ID,
        question=(entry.question or "").strip(),
        hint=entry.hint,
        method=entry.solution.strip() if entry.part else "",
        parts=parts,
        figures=dict(entry.figures) if isinstance(entry, IllustratedEntry) else {},
    )
    for part, custom_part in zip(parts, custom_parts, strict=True):
        if entry.shuffle and custom_part.shuffle:
            mark_movable_options(problem, part)
    return problem


def _validate_manual_part(custom_part: CustomPart) -> None:
    """Raise `SrmgenError` if `custom_part`, which has no answer, has a bank key that implies one."""
    for name in ("options", "type", "unit", "tolerance"):
        if getattr(custom_part, name) not in (None, [], AnswerType.MANUAL):
            raise SrmgenError(f"'answer' is missing. Give it, or remove '{name}' to mark the part by hand.")


def _build_custom_part(
    part_id: str, custom_part: CustomPart, strict: bool, question_tolerance: object
) -> Part:
    if custom_part.answer is None:
        _validate_manual_part(custom_part)
        part = Part(id=part_id, type=AnswerType.MANUAL, exact="", prompt=custom_part.prompt.strip())
        set_part_solution(part, custom_part.solution.strip())
        return part
    if custom_part.type == AnswerType.MANUAL:
        raise SrmgenError("a part of type manual is marked by hand. Move its 'answer' to 'solution'.")
    if len(custom_part.options) > MAX_OPTIONS:
        raise SrmgenError(f"a question can have at most {MAX_OPTIONS} options.")
    options = [
        Option(letter, text) for letter, text in zip(ascii_uppercase, custom_part.options, strict=False)
    ]
    exact = (
        _parse_option_letters(custom_part.answer, options)
        if options
        else _normalize_answer(custom_part.answer, custom_part.unit)
    )
    answer_type = custom_part.type or _infer_answer_type(custom_part.answer, exact, options)
    if (answer_type in (AnswerType.CHOICE, AnswerType.CHOICES)) != bool(options):
        raise SrmgenError("'options' go with the types choice and choices, and only with those.")
    if custom_part.tolerance is not None and answer_type in (*CATEGORICAL_TYPES, AnswerType.COUNT):
        raise SrmgenError(f"'tolerance' does not apply to an answer of type {answer_type}.")
    tolerance = _parse_tolerance(
        question_tolerance if custom_part.tolerance is None else custom_part.tolerance
    )
    try:
        widths = _compute_tolerance_widths(answer_type, exact, tolerance, strict=strict)
        part = Part(
            id=part_id, type=answer_type, exact=exact, unit=custom_part.unit, band=widths, options=options
        )
        part.prompt = custom_part.prompt.strip()
        is_parsable = grade_response(format_answer_text(part), part).status == "correct"
    except AnswerParseError, SrmgenError, ValueError, TypeError, AttributeError, IndexError:
        is_parsable = False
    if not is_parsable:
        raise SrmgenError(f"the answer {exact!r} cannot be read as a {answer_type}. Fix it, or set 'type'.")
    set_part_solution(part, custom_part.solution.strip())
    return part


def _parse_tolerance(tolerance: object) -> Tolerance | None:
    if tolerance is None:
        return None
    text = str(tolerance).strip()
    with suppress(AnswerParseError):
        if not isinstance(tolerance, list) and (size := parse_number(text)) >= 0:
            return Tolerance(size, is_relative=text.endswith("%"))
    raise SrmgenError(
        f"""'tolerance' must be a number that is 0 or more, or a percentage such as "1%"; got {text!r}."""
    )


def _compute_tolerance_widths(
    answer_type: AnswerType, exact: Exact, tolerance: Tolerance | None, *, strict: bool
) -> list[str]:
    """Return each half-width: `tolerance`, or the default, capped at 3-digit rounding for integers."""
    keys = parse_stored_entries(answer_type, exact)
    if tolerance and answer_type != AnswerType.COUNT:
        distances = [tolerance.size * (abs(key) if tolerance.is_relative else 1) for key in keys]
        return [format_tolerance(distance) for distance in distances]
    widths = compute_stored_tolerances(answer_type, exact, strict=strict)
    if any(key.denominator != 1 for key in keys):
        return widths
    return [
        format_tolerance(
            min(parse_stored_number(width), abs(list_roundings(key, REQUIRED_SIGNIFICANT_DIGITS)[0] - key))
        )
        if key
        else width
        for key, width in zip(keys, widths, strict=True)
    ]


def _normalize_answer(answer: object, unit: str | None) -> Exact:
    """Parse `answer` like a response: "60%" is 60 if `unit` is percent, and "$1,200" is 1200."""
    if isinstance(answer, list):
        return [_normalize_answer(entry, unit) for entry in answer]
    text = str(answer).strip()
    try:
        (interpretation,) = parse_numeric_response(text, unit=unit)
    except AnswerParseError, ValueError:  # no single number
        return text
    (value,) = interpretation.value.entries
    with suppress(AnswerParseError):
        if parse_stored_number(text) == value:
            return text
    return str(value)


def _parse_option_letters(answer: object, options: list[Option]) -> str:
    entries = answer if isinstance(answer, list) else str(answer).split(",")
    letters = sorted({str(letter).strip().upper() for letter in entries})
    if not letters or not set(letters) <= {option.letter for option in options}:
        raise SrmgenError(
            f"with options, 'answer' is a letter from A to {options[-1].letter}, or a list of them."
        )
    return ",".join(letters)


def _infer_answer_type(answer: object, exact: Exact, options: list[Option]) -> AnswerType:
    if options:
        return AnswerType.CHOICES if isinstance(answer, list) or "," in exact else AnswerType.CHOICE
    if isinstance(answer, bool):
        return AnswerType.BOOLEAN
    if isinstance(answer, list):
        return AnswerType.MATRIX if answer and isinstance(answer[0], list) else AnswerType.VECTOR
    return AnswerType.NUMBER
