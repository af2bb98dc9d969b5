"""Compose a problem's question and solution as Markdown."""

import re
from fractions import Fraction
from operator import itemgetter

from msgspec.structs import replace

from srmgen.answers.formatting.numerals import format_point_value
from srmgen.common.text import join_with_conjunction, pluralize
from srmgen.model.part import AnswerType, Mistake, Part
from srmgen.model.problems import Problem
from srmgen.model.solutions import BLOCK_PREFIXES
lazy from srmgen.answers.formatting.keys import format_answer_markdown
lazy from srmgen.render.markdown.parser import escape_markdown

MAX_PRINTED_MISTAKES = 3

# For each answer type, matches a prompt that already states the response format.
_INSTRUCTION_PATTERNS = frozendict(
    {
        AnswerType.BOOLEAN: re.compile(r"(?i)\b(?:yes\W+(?:or\W+)?no|true\W+(?:or\W+)?false|y/n|t/f)\b"),
        AnswerType.CHOICES: re.compile(
            r"(?i)\b(?:select|choose|tick|check|mark|circle) (?:all|every)\b|\ball that apply\b"
        ),
    }
)


def join_paragraphs(*blocks: str) -> str:
    """Join the non-blank `blocks` with blank lines."""
    return "\n\n".join(block.strip("\n") for block in blocks if block.strip())


def get_part_letter(part: Part) -> str:
    """Return the letter in the label of `part`: "a" for "1a", and "" for a problem's only part."""
    return part.label.lstrip("0123456789")


def format_options_markdown(part: Part) -> str:
    """Format each option of `part` as a paragraph that starts with its bold letter."""
    return join_paragraphs(
        *(
            f"**({option.letter})**{'\n\n' if option.text.startswith('![') else ' '}{option.text}"
            for option in part.options
        )
    )


def format_points(points: Fraction) -> str:
    """Format `points` with its unit, such as "1 point" or "2.5 points"."""
    return f"{format_point_value(points)} {pluralize(points, 'point')}"


def format_part_markdown(part: Part, *, show_points: bool = False) -> str:
    """Format the letter, prompt and options of `part`; a lettered part has its points if `show_points`."""
    letter = get_part_letter(part)
    prefix = f"**({letter})** " if letter else ""
    if letter and show_points:
        prefix += f"*({format_points(Fraction(part.points))})* "
    separator = "\n\n" if part.prompt.startswith(BLOCK_PREFIXES) else ""
    return join_paragraphs(prefix + separator + part.prompt, format_options_markdown(part))


def append_instruction(part: Part, question: str) -> Part:
    """Return `part` with the response format appended to its prompt, unless it or `question` has it."""
    if part.type not in _INSTRUCTION_PATTERNS:
        return part
    if _INSTRUCTION_PATTERNS[part.type].search(f"{question}\n{part.prompt}"):
        return part
    if part.type == AnswerType.CHOICES:
        instruction = "Select all that apply."
    elif re.search(r"(?i)\?|\bwhether\b|\bif\b", part.prompt or question):
        instruction = "Answer yes or no."
    else:
        instruction = "Answer true or false."
    last_line = part.prompt.rpartition("\n")[2]
    separator = "\n\n" if last_line.startswith(BLOCK_PREFIXES) or last_line.endswith("$$") else " "
    return replace(part, prompt=f"{part.prompt}{separator}{instruction}".lstrip())


def format_question_markdown(problem: Problem, *, show_points: bool = False) -> str:
    """Format the question and parts of `problem`, with each part's points if `show_points`."""
    parts = (append_instruction(part, problem.question) for part in problem.parts)
    return join_paragraphs(
        problem.question, *(format_part_markdown(part, show_points=show_points) for part in parts)
    )


def select_likeliest_mistakes(problem: Problem) -> list[tuple[Part, Mistake]]:
    """Return up to MAX_PRINTED_MISTAKES mistakes of `problem` that have feedback, in the order of its parts.

    A part lists its likeliest mistake first, so every part's first mistake precedes any part's second.
    """
    candidates = [
        (rank, part_index, mistake)
        for part_index, part in enumerate(problem.parts)
        for rank, mistake in enumerate(mistake for mistake in part.mistakes if mistake.feedback)
    ]
    selected = sorted(candidates, key=itemgetter(0, 1))[:MAX_PRINTED_MISTAKES]
    return [(problem.parts[index], mistake) for _, index, mistake in sorted(selected, key=itemgetter(1, 0))]


def _format_mistaken_response(part: Part, mistake: Mistake) -> str:
    if part.type == AnswerType.CHOICE:
        return f"option {mistake.exact}"
    if part.type == AnswerType.CHOICES:
        selected, key = (set(re.findall(r"\w", str(exact))) for exact in (mistake.exact, part.exact))
        return "; ".join(
            f"{verb} {join_with_conjunction(sorted(letters))}"
            for verb, letters in (("selecting", selected - key), ("leaving out", key - selected))
            if letters
        )
    mistaken_part = replace(part, exact=mistake.exact, unit=None, accepted=[], band=[])
    return f"answer {format_answer_markdown(mistaken_part, decimals_only=True)}"


def format_mistake_markdown(part: Part, mistake: Mistake) -> str:
    """Format the title of `mistake`, the response to `part` that it leads to, and its feedback."""
    letter = get_part_letter(part)
    location = f"part {letter}, " * bool(letter) + _format_mistaken_response(part, mistake)
    title = escape_markdown(mistake.title) or "A mistake"
    return f"*{title}* ({location}). {mistake.feedback.strip()}"


def format_mistakes_markdown(problem: Problem) -> str:
    """Format the likeliest mistakes of `problem` as a list, or return "" if there are none."""
    items = [
        "- " + format_mistake_markdown(part, mistake).replace("\n", "\n  ")
        for part, mistake in select_likeliest_mistakes(problem)
    ]
    if not items:
        return ""
    is_single_choice = all(part.type == AnswerType.CHOICE for part in problem.parts)
    heading = "Why the other options tempt" if is_single_choice else "Common mistakes"
    return join_paragraphs(f"**{heading}**", "\n".join(items))


def format_reading_markdown(problem: Problem) -> str:
    """Format the lesson section and the reading that teach `problem`, or return "" if it has none."""
    if not (lesson := problem.lesson):
        return ""
    command = f"srmgen learn {lesson.topic} --section {lesson.section_number}"
    reading = f" Reading: {escape_markdown(lesson.reading)}." if lesson.reading else ""
    return f"Lesson: *{escape_markdown(lesson.section_title)}* (`{command}`).{reading}"


def format_solution_markdown(problem: Problem) -> str:
    """Format the solution of `problem`, its mistakes, its reading, and the command that shows it again."""
    code_note = f"To see this problem again: `srmgen show {problem.code}`" if problem.code else ""
    return join_paragraphs(
        problem.solution, format_mistakes_markdown(problem), format_reading_markdown(problem), code_note
    )
