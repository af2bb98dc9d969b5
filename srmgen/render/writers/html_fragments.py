"""Render Markdown as an HTML fragment, in the dialect of a web page or of an LMS."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from html import escape

lazy from markdown_it.renderer import RendererHTML
lazy from markdown_it.token import Token

from srmgen.errors import SrmgenError
from srmgen.figures import Figure
from srmgen.render.alignment import (
    Alignment,
    compute_decimal_padding,
    is_numeric_column,
    read_cell_alignment,
)
from srmgen.render.markdown.parser import FIGURE_SCHEME, get_shared_parser, tokenize_markdown

DIGIT_WIDTH_EM, DECIMAL_POINT_WIDTH_EM = 0.5, 0.25


@dataclass(frozen=True)
class Dialect:
    """The callbacks and inline styles that differ between HTML targets."""

    render_math: Callable[[str, bool], str]  # receives the TeX source and whether it is display math
    format_image_attributes: Callable[[Figure], str]  # returns every <img> attribute except alt
    escape_text: Callable[[str], str] = escape
    table_style: str = ""  # inline CSS, for a target without a stylesheet
    cell_style: str = ""


@dataclass(frozen=True)
class _CellLayout:
    alignment: Alignment
    padding_em: float  # trailing space that aligns the decimal points of a column


@cache
def _get_cell_layout(alignment: Alignment, padding: str) -> _CellLayout:
    """Return the layout of a cell with `alignment`, which leaves space for `padding`, such as ".00"."""
    return _CellLayout(
        alignment, DIGIT_WIDTH_EM * padding.count("0") + DECIMAL_POINT_WIDTH_EM * padding.count(".")
    )


def write_html(markdown: str, figures: Mapping[str, Figure] | None, dialect: Dialect) -> str:
    """Return `markdown` as HTML in `dialect`, resolving its `figure:` images in `figures`."""
    tokens = tokenize_markdown(markdown)
    renderer = _FragmentRenderer(figures or {}, dialect, _compute_cell_layouts(tokens))
    return renderer.render_tokens(tokens).rstrip("\n")


def _compute_cell_layouts(tokens: Sequence[Token]) -> dict[int, _CellLayout]:
    """Return the layout of each table cell, keyed by the index of its opening token in `tokens`."""
    layouts: dict[int, _CellLayout] = {}
    rows: list[list[int]] = []
    for index, token in enumerate(tokens):
        if token.type == "tr_open":
            rows.append([])
        elif token.type in ("th_open", "td_open"):
            rows[-1].append(index)
        elif token.type == "table_close":
            for header_index, *body_indices in zip(*rows, strict=True):
                texts = [tokens[cell_index + 1].content.strip("*$") for cell_index in body_indices]
                declared = read_cell_alignment(tokens[header_index].attrs) or "left"
                alignment: Alignment = "right" if is_numeric_column(texts) else declared
                paddings = compute_decimal_padding(texts) if alignment == "right" else [""] * len(texts)
                for cell_index, padding in zip([header_index, *body_indices], ["", *paddings], strict=True):
                    layouts[cell_index] = _get_cell_layout(alignment, padding)
            rows = []
    return layouts


@dataclass(frozen=True)
class _FragmentRenderer:
    figures: Mapping[str, Figure]
    dialect: Dialect
    cell_layouts: Mapping[int, _CellLayout]

    def render_tokens(self, tokens: Sequence[Token]) -> str:
        return "".join([self._render_token(tokens, index) for index in range(len(tokens))])

    def _render_token(self, tokens: Sequence[Token], index: int) -> str:
        token, dialect = tokens[index], self.dialect
        match token.type:
            case "inline":
                return self.render_tokens(token.children or ())
            case "text":
                return dialect.escape_text(token.content)
            case "strong_open" | "em_open":
                return f"<{token.tag}>"
            case "strong_close" | "em_close":
                return f"</{token.tag}>"
            case "softbreak":
                return "\n"
            case "hardbreak":
                return "<br />\n"
            case "code_inline":
                return f"<code>{dialect.escape_text(token.content)}</code>"
            case "fence" | "code_block":
                return f"<pre>{dialect.escape_text(token.content)}</pre>\n"
            case "math_inline":
                return dialect.render_math(token.content, False)
            case "math_block":
                return dialect.render_math(token.content.strip(), True) + "\n"
            case "image":
                return self._render_image(token)
            case "table_open":
                return (
                    f'<table style="{dialect.table_style}">'
                    if dialect.table_style
                    else '<div class="wide"><table>'
                )
            case "table_close":
                return "</table>" if dialect.table_style else "</table></div>"
            case "th_open" | "td_open":
                style = f"{dialect.cell_style}text-align:{self.cell_layouts[index].alignment}"
                return f'<{token.tag} style="{style}">'
            case "th_close" | "td_close":
                padding_em = self.cell_layouts[index - 2].padding_em  # A cell is three tokens.
                spacer = f'<span style="padding-left:{padding_em:g}em"></span>' if padding_em else ""
                return f"{spacer}</{token.tag}>"
        # Every other token is a plain opening or closing tag.
        parser = get_shared_parser()
        assert isinstance(parser.renderer, RendererHTML)
        return parser.renderer.renderToken(tokens, index, parser.options, {})

    def _render_image(self, token: Token) -> str:
        source = str(token.attrs["src"])
        alt = escape(
            "".join(child.content or " " * (child.type == "softbreak") for child in token.children or ())
        )
        if not source.startswith(FIGURE_SCHEME):  # An external image becomes a link: pages load no resources.
            return f'<a href="{escape(source)}">{alt or escape(source)}</a>'
        name = source.removeprefix(FIGURE_SCHEME)
        if name not in self.figures:
            raise SrmgenError(f"There is no figure named '{name}'.")
        return f'<img {self.dialect.format_image_attributes(self.figures[name])} alt="{alt}">'
