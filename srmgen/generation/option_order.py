"""The order of a custom question's options on each paper.

An option that may move has its letter in the bank as its `id`. An option without an `id` keeps its position.
"""

import re
from collections.abc import Sequence
from fractions import Fraction
from itertools import groupby

from msgspec.structs import replace

from srmgen.answers.parsing.parser import AnswerParseError, parse_numeric_response
from srmgen.catalog.custom_text import find_math_spans, remove_images
from srmgen.generation.problems import set_part_solution
from srmgen.model.part import Option, Part
from srmgen.model.problems import Paper, Problem
from srmgen.sampling.random import derive_stream_seed

# An option about the other options as a group, such as "None of the above".
_SUMMARY_OPTION = re.compile(
    r"(?i)^\W*(?:none|all|both|neither|either)\W*$|^\W*(?:both|neither)\b"
    r"|\b(?:of|all|none) (?:the )?(?:\w+ )?(?:above|below|these|those|them|others?|options|answers|choices)\b"
    r"|\b(?:cannot|can't|can not) be (?:determined|calculated)|\b(?:not enough|insufficient) information"
    r"|\b(?:not|no \w+ is) (?:given|listed|shown|correct)\b"
)
_RELATIVE_OPTION = re.compile(r"(?i)\b(?:as|the|see) (?:above|below)\b|\b(?:previous|preceding|ditto)\b")
_ORDINAL = (
    r"(?:first|second|third|fourth|fifth|sixth|seventh|eighth|last|final|middle|next|\d(?:st|nd|rd|th))"
)
_OPTION_NOUN = r"(?:option|choice|answer|alternative|response|statement)s?"
_POSITION_REFERENCE = re.compile(
    rf"(?i)\b{_ORDINAL} (?:\w+ )?{_OPTION_NOUN}\b|\b(?:option|choice|alternative)s? #?\d\b"
)
# In a solution, the noun is often omitted: "the first is biased", "the last two are".
_IMPLICIT_POSITION_REFERENCE = re.compile(
    rf"(?i)\b{_ORDINAL}(?: (?:one|two|three|four|is|are|was|has|does|and|or)\b|[.,;:])|\b(?:former|latter)\b"
)
# "A" that starts a sentence is an article, unless the next word can follow the name of an option.
_ARTICLE = re.compile(
    r"(?:^|(?<=[.?!] ))A (?!(?:is|and|or|nor|but|only|alone|also|to|through|can|cannot|could|would|will|may"
    r"|might|must|should|did|had|not|never|always|if|because|since|as|with|for|in|by|too|then|just|the"
    r"|forgot|took|got|gave|left|made)\b)(?=[a-z0-9$*])",
    re.MULTILINE,
)
_ARTICLE_OR_SUBJECT = re.compile(r"\bA [a-z]+(?:[^su]s|ed|ly|n't)\b")  # "A overstates", "A fitted value"
_LETTER_FORMULA = re.compile(r"\$\W*(?:\\(?:text|math)\w*\W+)?[A-H]\W*\$")
_NUMBER = re.compile(r"-?\d*\.?\d+")


def names_options(text: str, options: Sequence[Option], *, is_explanation: bool) -> bool:
    """Return whether the Markdown `text` may refer to one of `options` by its letter or position.

    `is_explanation` is true for a solution or hint, where an ambiguous phrase counts as a reference.
    """
    for start, end in reversed(find_math_spans(text)):
        if not (is_explanation and _LETTER_FORMULA.fullmatch(text, start, end)):
            text = f"{text[:start]}${text[end:]}"
    text = re.sub(r"\(figure:[^)]*\)", "", text)
    if is_explanation and (_ARTICLE_OR_SUBJECT.search(text) or _IMPLICIT_POSITION_REFERENCE.search(text)):
        return True
    letter = f"[A-{options[-1].letter}]"
    lowercase_letter = letter.lower()
    letter_reference = (
        rf"(?<![^\W_]){letter}(?![^\W_])|(?<![\w(])\(?{lowercase_letter}\)"
        rf"|\b(?i:{_OPTION_NOUN})(?: is|:)? \W*(?!a \w){lowercase_letter}\b"
        rf"|\b{lowercase_letter},? (?:and|or|nor|&) {lowercase_letter}\b|\b{lowercase_letter} is\b"
    )
    return bool(_POSITION_REFERENCE.search(text) or re.search(letter_reference, _ARTICLE.sub("", text)))


def _parse_option_number(option: Option) -> Fraction | None:
    """Return the value of `option` if it is a number, otherwise the first number in it, if any."""
    text = remove_images(option.text).replace("\\$", "").replace("{,}", ",").replace("−", "-")
    try:
        return parse_numeric_response(text)[0].value.entries[0]
    except AnswerParseError, IndexError:
        match = _NUMBER.search(re.sub(r"(?<=\d),(?=\d{3})", "", text))
        return Fraction(match[0]) if match else None


def _is_numerically_ordered(options: Sequence[Option]) -> bool:
    numbers = [number for option in options if (number := _parse_option_number(option)) is not None]
    # The first two ranges share a number: "less than 5", "at least 5 but less than 10".
    has_distinct_numbers = len(numbers) == len(options) and len(set(numbers)) >= max(2, len(numbers) - 1)
    return has_distinct_numbers and sorted(numbers) in (numbers, numbers[::-1])


def mark_movable_options(problem: Problem, part: Part) -> None:
    """Set the `id` of each option of `part` whose position carries no meaning anywhere in `problem`."""
    options = part.options
    movable_options = [option for option in options if not _SUMMARY_OPTION.search(option.text)]
    wordings = [problem.question, *(other.prompt for other in problem.parts)]
    wordings += [option.text for other in problem.parts for option in other.options]
    if (
        len(movable_options) < 2
        # An LMS export identifies an option by its text, without any image.
        or len({remove_images(option.text) for option in options} - {""}) < len(options)
        or _is_numerically_ordered(movable_options)
        or any(_RELATIVE_OPTION.search(option.text) for option in movable_options)
        or any(names_options(text, options, is_explanation=False) for text in wordings)
        or _explanations_name_options(problem, options)
    ):
        return
    for option in movable_options:
        option.id = option.letter


def _explanations_name_options(problem: Problem, options: Sequence[Option]) -> bool:
    texts = [problem.hint, problem.method, *(part.solution.working for part in problem.parts)]
    return any(names_options(text, options, is_explanation=True) for text in texts)


def shuffle_options(problem: Problem, paper: Paper, seed: str) -> None:
    """Permute the movable options of `problem`, a newly built custom question on `paper`, by `seed`.

    No option moves past a fixed one, so "All of the above" refers to the same options on every paper.
    """
    stream_name = paper.version or paper.student_id or paper.student or paper.id

    def compute_sort_key(option: Option) -> int:
        all_texts = [other.text for part in problem.parts for other in part.options]
        return derive_stream_seed(
            seed, "options", stream_name, problem.question, *all_texts, option.text, len(parts)
        )

    parts: list[Part] = []
    for part in problem.parts:
        options: list[Option] = []
        for is_movable, run in groupby(part.options, key=lambda option: option.id is not None):
            members = list(run)
            options += sorted(members, key=compute_sort_key) if is_movable else members
        parts.append(_reorder_options(part, options))
    problem.parts = parts


def copy_option_order(problem: Problem, part: Part, printed_part: Part) -> Part:
    """Return `part` of the corrected `problem`, with its options in the order of `printed_part`.

    If the correction names options by letter, the solution and hint say which letters they are on the paper.
    """
    texts = [option.text for option in part.options]
    if texts == [option.text for option in printed_part.options]:
        return replace(part, options=printed_part.options)
    reordered = _reorder_options(
        part, [part.options[texts.index(option.text)] for option in printed_part.options]
    )
    reordered.options = printed_part.options
    if _explanations_name_options(problem, part.options):
        letters = {option.text: option.letter for option in printed_part.options}
        pairs = ", ".join(f"{option.letter} is ({letters[option.text]})" for option in part.options)
        note = f"*The explanation uses the options' original order and letters. On this paper, {pairs}.*"
        set_part_solution(reordered, f"{note}\n\n{part.solution.working}".strip())
        reordered.hint = problem.hint and f"{note}\n\n{problem.hint}"
    return reordered


def _reorder_options(part: Part, options: Sequence[Option]) -> Part:
    """Return `part` with `options`, a permutation of its own, relettered from A, and its key to match."""
    if list(options) == part.options:
        return part
    new_letters = {option.letter: old.letter for option, old in zip(options, part.options, strict=True)}
    reordered = replace(
        part,
        options=[replace(option, letter=new_letters[option.letter]) for option in options],
        exact=",".join(sorted(new_letters[letter] for letter in str(part.exact).split(","))),
    )
    set_part_solution(reordered, part.solution.working)
    return reordered
