"""Feedback pages: each student's responses, their grades and the worked solutions, as HTML."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import lru_cache
from html import escape

from srmgen.grading.reports.feedback_content import (
    Line,
    PartFeedback,
    StudentFeedback,
    build_problem_content,
)
from srmgen.model.problems import Problem
from srmgen.render.layouts.html_page import (
    encode_font,
    fill_page_layout,
    read_stylesheet,
    render_html_fragment,
)
from srmgen.render.layouts.minify import find_selector_names, minify_css, minify_html
from srmgen.render.math.font_subset import Glyph, find_math_glyphs

PROBLEMS_PLACEHOLDER = "<!--problems-->"  # replaced by the encoded problem fragments
DISPLAY_MATH_TAG = '<math displaystyle="true">'  # replaced by the first rule of FEEDBACK_CSS
FEEDBACK_CSS = """
.formula math{math-style:normal}
.mark{margin:.6em 0;padding:.3em .8em;border-left:4px solid #b3261e;break-inside:avoid}
.mark.full{border-color:#2e7d32}.mark.some{border-color:#b26a00}.mark.blank{border-color:#888}
.mark p{margin:.25em 0}.mark code{white-space:pre-wrap;overflow-wrap:anywhere}
"""
# The elements and classes that page.html.j2, render_page and _render_part put around the fragments.
FRAME_SELECTOR_NAMES = frozenset(
    {"body", "h1", "p", "code", "details", "summary", ".mark", ".full", ".some", ".blank"}
)


@dataclass
class PageAssets:
    """The font glyphs and CSS selectors that some HTML uses."""

    math_glyphs: frozenset[Glyph] = frozenset()
    selector_names: frozenset[str] = FRAME_SELECTOR_NAMES

    def extend(self, other: PageAssets) -> None:
        """Add the assets of `other`. A run's pages share one instance, so few font subsets are built."""
        if not other.math_glyphs <= self.math_glyphs:
            self.math_glyphs |= other.math_glyphs
        if not other.selector_names <= self.selector_names:
            self.selector_names |= other.selector_names


def _find_assets(html: str) -> PageAssets:
    # Tags and their text repeat so often that removing duplicates leaves a small fraction to search.
    distinct_markup = "<" + "<".join(set(html.split("<")[1:]))
    return PageAssets(find_math_glyphs(distinct_markup), find_selector_names(distinct_markup))


def _encode_fragment(html: str) -> bytes:
    return minify_html(html.replace(DISPLAY_MATH_TAG, "<math>")).encode()


@lru_cache(maxsize=1)
def _build_assets(math_glyphs: frozenset[Glyph], selector_names: frozenset[str]) -> tuple[str, str]:
    """Return the encoded font and the stylesheet."""
    font = encode_font(math_glyphs) if math_glyphs else ""
    # The scope .srmgen matters only in a notebook.
    return font, minify_css(read_stylesheet().replace(".srmgen ", " ") + FEEDBACK_CSS, selector_names)


@dataclass
class RenderedPaper:
    """The HTML that all students' pages share for one paper, and the `assets` that it uses."""

    questions: list[bytes]
    solutions: list[bytes]
    assets: PageAssets
    parts: dict[PartFeedback, bytes] = field(default_factory=dict)  # a cache, which `render_page` fills


def render_paper(problems: list[Problem]) -> RenderedPaper:
    """Return the HTML of `problems`, which are those of one paper."""
    questions, solutions = [], []
    for number, problem in enumerate(problems, 1):
        content = build_problem_content(number, problem)
        question = render_html_fragment(content.question_markdown, problem.figures)
        questions.append(f"<h2>{escape(content.heading)}</h2>{question}")
        solutions.append(render_html_fragment(content.solution_markdown, problem.figures))
    return RenderedPaper(
        list(map(_encode_fragment, questions)),
        list(map(_encode_fragment, solutions)),
        _find_assets("".join(questions + solutions)),
    )


def render_page(title: str, student: StudentFeedback, paper: RenderedPaper, assets: PageAssets) -> bytes:
    """Return the page of `student`, who had `paper`, under `title`, extending `assets`."""
    assets.extend(paper.assets)
    segments: list[bytes] = []
    for problem, question, solution in zip(student.problems, paper.questions, paper.solutions, strict=True):
        segments.append(question)
        for part in problem.parts:
            if part not in paper.parts:
                paper.parts[part] = _render_part(part, assets)
            segments.append(paper.parts[part])
        segments.append(b"<details>" if problem.is_correct else b"<details open>")
        segments += [b"<summary>Worked solution</summary>", solution, b"</details>\n"]
    opening_html = f"<h1>{escape(title)}</h1>{_render_lines(student.score_lines)}{PROBLEMS_PLACEHOLDER}"
    font, style = _build_assets(assets.math_glyphs, assets.selector_names)
    page_html = fill_page_layout(
        opening_html, title=f"{title}: {student.student_name}", style=style, font=font
    )
    page_start, _, page_end = page_html.encode().partition(PROBLEMS_PLACEHOLDER.encode())
    return b"".join([page_start, *segments, page_end])


def _render_lines(lines: Iterable[Line]) -> str:
    paragraphs = (
        "".join(f"<{style}>{escape(text)}</{style}>" if style else escape(text) for text, style in line)
        for line in lines
    )
    return "".join(f"<p>{paragraph}</p>" for paragraph in paragraphs)


def _render_part(part: PartFeedback, assets: PageAssets) -> bytes:
    segments = [f'<div class="mark {part.outcome}">{_render_lines(part.lines)}'.encode()]
    for fragment, fragment_assets in map(_render_markdown, part.markdown_blocks):
        segments.append(fragment)
        assets.extend(fragment_assets)
    return b"".join([*segments, b"</div>"])


@lru_cache(maxsize=8192)
def _render_markdown(markdown: str) -> tuple[bytes, PageAssets]:
    html = render_html_fragment(markdown, {})
    return _encode_fragment(html), _find_assets(html)
