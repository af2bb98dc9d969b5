"""Matching of a question's text, as a form or an LMS exports it, to a paper's problems and parts."""

import html
import re
import unicodedata
from dataclasses import dataclass
from functools import lru_cache

from srmgen.export.lms.fields import build_fields
from srmgen.model.part import Part
from srmgen.model.problems import Paper, Problem

IMAGE = re.compile(r"!\[.*?\]\(figure:[^)]*\)", re.DOTALL)
BLOCK_MARKUP = re.compile(r"^[ |:-]+$|^ *(?:[-*]|[0-9]+\.) |^```\w*", re.MULTILINE)  # rules, bullets, fences
HTML_TAG = re.compile(r"</?(?:p|div|span|br|em|strong|table|t[rdh]|[uo]l|li|img)\b[^<>]*>")
IGNORED_CHARACTERS = re.compile(r"[^\w+\-/^=<>.,?!%]|_")
SENTENCE_END = ".?"
# The instructions that the Canvas export appends to a prompt, normalized.
INSTRUCTION = re.compile(r"enter|answerin|multiply|choose|select")
MULTIPLIER = re.compile(r"multiplyyouranswerby([0-9,]+)")


@dataclass(frozen=True)
class AnswerTarget:
    """The part, or the field of a part, whose responses a column holds."""

    label: str
    field_index: int | None = None  # set when the column holds one entry of the part, such as a vector's
    multiplier: int = 1  # the factor that students were told to apply


@lru_cache(maxsize=16_384)
def normalize_text(text: str) -> str:
    """Return the letters, digits, operators and punctuation of `text`, which HTML conversion preserves."""
    text = unicodedata.normalize("NFKC", html.unescape(HTML_TAG.sub("", text)))
    return IGNORED_CHARACTERS.sub("", text.casefold().replace("−", "-"))


@lru_cache(maxsize=16_384)
def _split_markdown(markdown: str) -> tuple[str, ...]:
    """Return the normalized segments of `markdown` between images, which an export replaces or omits."""
    return tuple(normalize_text(BLOCK_MARKUP.sub("", segment)) for segment in IMAGE.split(markdown))


def _list_wordings(problem: Problem, part: Part) -> set[str]:
    stem, prompt = "".join(_split_markdown(problem.question)), "".join(_split_markdown(part.prompt))
    letter = part.label.lstrip("0123456789")
    wordings = {stem + letter + prompt, stem + prompt, letter + prompt if prompt else "", prompt}
    return (wordings | {stem} if len(problem.parts) == 1 else wordings - {stem}) - {""}


class HeadingMatcher:
    """A matcher of column headings to the parts of `paper`."""

    def __init__(self, paper: Paper) -> None:
        self._wordings = [
            (wording, problem, part)
            for problem in paper.problems
            for part in problem.parts
            for wording in _list_wordings(problem, part)
        ]

    def match_heading(self, heading: str) -> list[AnswerTarget]:
        """Return the parts whose wording equals `heading`, or else is its longest prefix.

        More than one result means that `heading` is ambiguous.
        """
        text = normalize_text(heading)
        matches: list[tuple[int, AnswerTarget]] = []
        for wording, problem, part in self._wordings:
            if text and text.rstrip(SENTENCE_END) == wording.rstrip(SENTENCE_END):
                matches.append((len(text), AnswerTarget(part.label)))
            elif text.startswith(wording) and (target := _match_suffix(text, wording, problem, part)):
                matches.append((len(wording), target))
        return list(dict.fromkeys(_select_longest(matches)))


def _select_longest[Item](matches: list[tuple[int, Item]]) -> list[Item]:
    max_length = max((length for length, _ in matches), default=0)
    return [item for length, item in matches if length == max_length]


def _match_suffix(text: str, wording: str, problem: Problem, part: Part) -> AnswerTarget | None:
    """Return the target of `text` if it is the `wording` of `part` followed by instructions, or None."""
    suffix = text.removeprefix(wording)
    if not INSTRUCTION.match(suffix) and (wording[-1] not in SENTENCE_END or suffix[0].isdigit()):
        return None
    other_prompts = ("".join(_split_markdown(other.prompt)) for other in problem.parts if other is not part)
    if any(prompt and prompt in suffix for prompt in other_prompts):
        return None
    multiplier = int(match[1].replace(",", "")) if (match := MULTIPLIER.search(suffix)) else 1
    names = [normalize_text(field.name) for field in build_fields(part)]
    named_indexes = [index for index, name in enumerate(names) if name and name in suffix]
    if named_indexes:
        return AnswerTarget(part.label, max(named_indexes, key=lambda index: len(names[index])), multiplier)
    return None if "enteronly" in suffix else AnswerTarget(part.label, None, multiplier)


def match_problems(question_text: str, problems: list[Problem]) -> list[Problem]:
    """Return the `problems` whose stem and prompts occur in `question_text` and cover the most of it."""
    text = normalize_text(question_text)
    matches = []
    for problem in problems:
        sources = (problem.question, *(part.prompt for part in problem.parts))
        segments = [segment.rstrip(SENTENCE_END) for source in sources for segment in _split_markdown(source)]
        if any(segments) and all(_contains_segment(text, segment) for segment in filter(None, segments)):
            options = (_split_markdown(option.text) for part in problem.parts for option in part.options)
            segments += (segment for option in options for segment in option if segment in text)
            matches.append((sum(map(len, segments)), problem))
    return _select_longest(matches)


def _contains_segment(text: str, segment: str) -> bool:
    """Return whether `text` contains `segment` with its last number complete: "3+4" is not in "3+45"."""
    if segment not in text:
        return False
    return not segment[-1].isdigit() or bool(re.search(re.escape(segment) + r"(?![0-9+\-/^]|\.[0-9])", text))
