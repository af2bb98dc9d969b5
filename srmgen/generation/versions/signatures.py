"""The signature of a problem: what it asks, without its numbers."""

import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from srmgen.generation.problems import SolvedKind
from srmgen.model.problems import Problem

MAX_HAND_LENGTH = 25  # A longer list is shown in a figure, where its length does not change the work.
MAX_SIZE_GIVEN = 6  # An `int` given up to this is a size, such as a degree or a lag.
_IGNORED_PATTERN = re.compile(
    r"""
    !\[.*?\]\(figure:             # alternative text, which describes the data
    | \\(?:[dt]?frac|left|right|sqrt(?=\{\d)|times|cdot|q?quad)(?![a-z])
    | \\(?:begin|end)\{(?:aligned|gathered)\}
    | <(?=\s*(?:0\.0|[\d.]+e-))    # a bound on a p-value
    | (?<=\d)(?:e[-+]\d+|st\b|nd\b|rd\b|th\b)
    | \b(?:an?|is|are|has|have)\b  # words that agree with a number
    """,
    re.VERBOSE | re.DOTALL,
)
# A word includes its exponent, which shows the degree. A reciprocal and an inequality also count as words.
_WORD_PATTERN = re.compile(r"[^\W\d_]+(?:\^\d)?|/(?=\\[a-z])|[<>]")
_LABEL_PATTERN = re.compile(r"(?<=\s)[A-Z]\b")  # In an option, as in "plot P", it is a value like a number.


class Distance(NamedTuple):
    """The number of differences between two signatures in each field, the most important first."""

    part_ids: int = 0
    prompts: int = 0
    shapes: int = 0
    question: int = 0
    options: int = 0


class Signature(NamedTuple):
    """The features that the versions of a problem share."""

    part_ids: frozenset[object]  # with their indexes
    prompts: frozenset[object]  # the words of each part
    shapes: frozenset[object]  # the dimensions of each given and key
    question: frozenset[object]  # its words; their order and counts can depend on the data
    options: frozenset[object]  # the words of each option

    def measure_distance(self, other: Signature) -> Distance:
        """Return the distance to `other`."""
        return Distance(*(len(first ^ second) for first, second in zip(self, other, strict=True)))


def compute_signature(solved: SolvedKind, part_id: str | None) -> Signature:
    """Return the signature of `solved` when it asks only the part `part_id`, or every part if it is None."""
    kind, part_specs, template = solved
    asked_specs = [part for part in part_specs if part_id in (None, part.id)]
    template.set_asked_parts(part.id for part in asked_specs)
    givens = {name: getattr(kind, name) for name in kind.__dataclass_fields__}
    values = {
        name: [None] * value if type(value) is int and 0 < value <= MAX_SIZE_GIVEN else value
        for name, value in givens.items()
    }
    values |= {f"part {part.id}": part.options or part.value for part in asked_specs}
    return _build_signature(
        {
            part.id: "" if part.claims else template.render_section(f"part {part.id}", part=part.id)
            for part in asked_specs
        },
        values,
        template.render_section("question"),
        (template.render_option(option, part.id) for part in asked_specs for option in part.options),
    )


def compute_stored_signature(problem: Problem) -> Signature:
    """Return the signature of the stored `problem`. It is comparable only with others from this function."""
    return _build_signature(
        {part.id: "" if part.claims else part.prompt for part in problem.parts},
        problem.given,
        problem.question,
        (),
    )


def _build_signature(
    prompts: Mapping[str, str], values: Mapping[str, object], question: str, options: Iterable[str]
) -> Signature:
    return Signature(
        frozenset(enumerate(prompts)),
        frozenset((part_id, _list_words(prompt)) for part_id, prompt in prompts.items()),
        frozenset((name, _measure_shape(value)) for name, value in values.items()),
        frozenset(_list_words(question)),
        frozenset(_list_words(_LABEL_PATTERN.sub("", option)) for option in options),
    )


def _list_words(markdown: str) -> tuple[str, ...]:
    words = _WORD_PATTERN.findall(_IGNORED_PATTERN.sub(" ", markdown))
    return tuple(word.removesuffix("s") or word for word in words)


def _measure_shape(value: object) -> tuple[int, ...]:
    """Return the dimensions of `value`: none for a scalar, and only the length for a ragged list."""
    if not isinstance(value, tuple | list):
        return ()
    entry_shapes = set(map(_measure_shape, value))
    return (min(len(value), MAX_HAND_LENGTH), *(entry_shapes.pop() if len(entry_shapes) == 1 else ()))
