"""The HTML dialect of self-contained pages: formulas as MathML and figures as data URIs."""

import re
from functools import lru_cache
from urllib.parse import quote

from srmgen.figures import Figure
from srmgen.render.math.mathml import convert_to_mathml
from srmgen.render.plots.images import encode_data_uri, render_figure_image
from srmgen.render.writers.html_fragments import Dialect

CSS_PIXELS_PER_INCH = 96
MAX_UNBROKEN_TEX_LENGTH = 30  # characters of TeX; a longer formula may be broken across lines
_DISPLAY_MATH_TAG = '<math displaystyle="true">'
_OVERLINE_REPLACEMENT = '<mo stretchy="true">\u0332</mo></mover>', '<mspace class="overline"/></mover>'
_LEADING_SIGN = re.compile(r"^<mo>(?=[+−])")
_CELL = re.compile(r"<mtd[^>]*>(.*?)</mtd>")
# An operator with its text, or the end or start tag of an element that can contain others.
_STRUCTURE = re.compile(
    r"<(?:mo\b[^>]*>(?P<operator>[^<]*)|(?P<end>/)(?!m[ino]>|mtext>)|(?!/|m[in]\b|mtext\b)[^>]*+(?<!/)>)"
)


@lru_cache(maxsize=8192)
def _render_math(tex: str, is_display: bool) -> str:
    markup = convert_to_mathml(tex, is_display)
    # Chromium stretches the bar of \overline to the wrong length, so the stylesheet draws it.
    content = markup[markup.index(">") + 1 : -len("</math>")].replace(*_OVERLINE_REPLACEMENT)
    if not is_display:
        return (
            _insert_break_opportunities(content, "<math>")
            if len(tex) > MAX_UNBROKEN_TEX_LENGTH
            else f"<math>{content}</math>"
        )
    # `aligned` becomes a grid whose right-hand sides can wrap.
    rows = [_CELL.findall(row) for row in content.split("</mtr>")[:-1]]
    is_aligned = content.startswith('<mtable displaystyle="true"') and content.endswith("</mtable>")
    if is_aligned and content.count("<mtable") == 1 and all(len(row) == 2 for row in rows):
        sides = "".join(
            f"<div>{_insert_break_opportunities(side, _DISPLAY_MATH_TAG)}</div>"
            for row in rows
            for side in row
        )
        return f'<div class="formula aligned">{sides}</div>'
    return f'<div class="formula">{_insert_break_opportunities(content, _DISPLAY_MATH_TAG)}</div>'


def _insert_break_opportunities(markup: str, start_tag: str) -> str:
    return "<wbr>".join(f"{start_tag}{segment}</math>" for segment in _split_at_operators(markup))


def _split_at_operators(markup: str) -> list[str]:
    """Split `markup` before its top-level operators, because Chromium never breaks a line inside <math>."""
    segments, start, depth, bracket_depth = [], 0, 0, 0
    for tag in _STRUCTURE.finditer(markup):
        if (text := tag["operator"]) is None:
            depth += -1 if tag["end"] else 1
        elif depth <= 1:
            bracket_depth += (text in ("(", "[", "{")) - (text in (")", "]", "}"))
            if (
                not depth
                and bracket_depth <= 0
                and tag[0] == f"<mo>{text}"
                and text in "=≈+−⇒"
                and tag.start()
            ):
                segments.append(markup[start : tag.start()])
                start = tag.start()
    segments.append(markup[start:])
    # A leading plus or minus would otherwise be spaced as a unary operator.
    return segments[:1] + [_LEADING_SIGN.sub('<mo form="infix">', segment) for segment in segments[1:]]


def encode_svg_uri(svg: str) -> str:
    """Return a data URI of `svg` for a double-quoted attribute."""
    # Percent-encoding with single quotes is a quarter shorter than base64.
    return "data:image/svg+xml," + quote(svg.replace("'", "&apos;").replace('"', "'"), " '=:;/(),")


def _format_image_attributes(figure: Figure) -> str:
    if image := figure.image:
        uri = encode_data_uri(image)
        return f'class="figure" width="{round(image.width_inches * CSS_PIXELS_PER_INCH)}" src="{uri}"'
    return f'class="figure" src="{encode_svg_uri(render_figure_image(figure, "svg").decode())}"'


PAGE_DIALECT = Dialect(_render_math, _format_image_attributes)
