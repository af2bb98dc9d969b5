"""Formatting scores, durations and headings for the terminal view."""

from collections.abc import Sequence
from fractions import Fraction

from srmgen.answers.formatting.numerals import format_fixed, format_rounded
from srmgen.render.markdown.parser import escape_markdown


def format_points(value: Fraction | float) -> str:
    """Format `value` with at most two decimals."""
    return format_rounded(Fraction(value), 2)


def format_percent(proportion: Fraction | float | None) -> str:
    """Format `proportion` as a whole percentage, or "-" if it is None."""
    return "-" if proportion is None else f"{format_fixed(100 * Fraction(proportion), 0)}%"


def format_score(score: Fraction | float, max_score: Fraction | float) -> str:
    """Format `score` and `max_score` as "3 out of 4 (75%)"."""
    return f"{format_points(score)} out of {format_points(max_score)}" + (
        f" ({format_percent(score / max_score)})" if max_score else ""
    )


def format_duration(seconds: float) -> str:
    """Format `seconds` as M:SS or H:MM:SS. A negative value gives 0:00."""
    minutes, remaining_seconds = divmod(max(0, round(seconds)), 60)
    return (
        f"{minutes // 60}:{minutes % 60:02}:{remaining_seconds:02}"
        if minutes >= 60
        else f"{minutes}:{remaining_seconds:02}"
    )


def format_problem_code(code: str | None) -> str:
    """Return Markdown that labels the problem `code`, or "" if it is None."""
    return f"Code: `{code}`" if code else ""


def format_question_heading(
    number: int, question_count: int, title: str = "", annotations: Sequence[str] = ()
) -> str:
    """Return Markdown for question `number` of `question_count`: a rule, `annotations` and `title`."""
    suffix = f" ({', '.join(annotations)})" if annotations else ""
    return f"---\n**Question {number} of {question_count}**{suffix}" + (
        f"\\\n**{escape_markdown(title)}**" if title else ""
    )
