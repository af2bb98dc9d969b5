"""Rendering problems as HTML for Jupyter."""

from collections.abc import Sequence
from zlib import crc32

from srmgen.model.problems import Problem
from srmgen.render.layouts.html_page import encode_font, read_stylesheet, render_html_fragment
from srmgen.render.markdown.problems import format_question_markdown, format_solution_markdown
from srmgen.render.math.font_subset import find_math_glyphs


def render_problems_html(problems: Sequence[Problem]) -> str:
    """Return `problems` as HTML with collapsed solutions, and CSS that is scoped to that HTML."""
    sections = "".join(
        _render_section(problem, f"Problem {number}" if len(problems) > 1 else "Problem")
        for number, problem in enumerate(problems, 1)
    )
    glyphs = find_math_glyphs(sections)
    font = encode_font(glyphs) if glyphs else ""
    # A notebook's outputs share one document, so each subset needs its own family name and class.
    family = f"srmgen-math-{crc32(font.encode()):08x}"
    font_rules = (
        f'@font-face {{ font-family: {family}; src: url(data:font/woff2;base64,{font}) format("woff2"); }}'
        f".srmgen.{family} math {{ font-family: {family}, math; }}"
    )
    style = read_stylesheet() + (font_rules if font else "")
    return f'<style>{style}</style><div class="srmgen {family}">{sections}</div>'


def _render_section(problem: Problem, heading: str) -> str:
    question = render_html_fragment(format_question_markdown(problem), problem.figures)
    solution = render_html_fragment(format_solution_markdown(problem), problem.figures)
    return (
        f'<section class="problem"><h3>{heading}</h3>{question}'
        f"<details><summary>Solution</summary>{solution}</details></section>"
    )
