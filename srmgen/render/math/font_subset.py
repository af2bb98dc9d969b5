"""Build subsets of the math font for embedding in HTML pages."""

import re
import unicodedata
from base64 import b64encode
from functools import cache, lru_cache
from html import unescape
from io import BytesIO
from pathlib import Path
from string import ascii_letters
from typing import NamedTuple

lazy import brotli
lazy from fontTools.subset import Options, Subsetter
lazy from fontTools.ttLib import TTFont, TTLibError

from srmgen.errors import SrmgenError


class Glyph(NamedTuple):
    """A `character` that a font subset must contain."""

    character: str
    has_variants: bool = False  # whether its larger sizes and its assembly are needed too


# CSS takes its primary font, and so the MATH table, from the first font that has a space.
# Including every digit lets pages that differ only in their numbers share a subset.
REQUIRED_GLYPHS = frozenset(map(Glyph, " 0123456789."))
NAME_IDS = [0, 1, 2, 13, 14]  # copyright, family, style, license and license URL
# The name, attributes and text of each MathML element that can hold text.
_TOKEN_ELEMENT = re.compile(r"<(m(?:[inos]|text))\b([^>]*)>([^<]*)")
# Chromium's `math-auto` transform draws <mi>x</mi> with the Mathematical Italic code point of x.
_ITALIC_CODE_POINTS = [*range(0x1D434, 0x1D468), 0x1D6A4, 0x1D6A5, *range(0x1D6E2, 0x1D71C)]
_ITALIC_FORMS = frozendict(h="\N{PLANCK CONSTANT}") | {
    chr(int(decomposition.removeprefix("<font> "), 16)): chr(code_point)
    for code_point in _ITALIC_CODE_POINTS
    if (decomposition := unicodedata.decomposition(chr(code_point)))
}
# With these glyphs added, most documents share one subset, which is bundled.
COMMON_GLYPHS = REQUIRED_GLYPHS | frozenset(
    Glyph(character, has_variants)
    for character in [
        *f"{ascii_letters}\xa0\u2061\u2063()[]{{}}|,;:!%$'′+−-=≈≠<>≤≥±×⋅·/∗∑√∞∼→⇒…⋯¯ˆ˜\u0302\u0303\u0304\u0332∫∏∂ℓ∣∈‖ΦΓΣΔΛ",
        *(_ITALIC_FORMS[letter] for letter in f"{ascii_letters}αβγδεηθλμνπρστφϕχω"),
    ]
    for has_variants in (False, True)
)


def find_math_glyphs(html: str) -> frozenset[Glyph]:
    """Return the glyphs that a browser needs to draw the MathML in `html`; empty if it has none.

    The result depends only on each start tag and the text that follows it, and not on their order.
    """
    if "<math" not in html:
        return frozenset()
    characters: set[str] = set()
    resizable: set[str] = set()
    for name, attributes, text in set(_TOKEN_ELEMENT.findall(html)):
        characters.update(
            _ITALIC_FORMS.get(text, unescape(text)) if name + attributes == "mi" else unescape(text)
        )
        if name == "mo" and 'stretchy="false"' not in attributes:
            resizable.update(unescape(text))
    if "<msqrt" in html or "<mroot" in html:
        resizable.add("\N{SQUARE ROOT}")
    return REQUIRED_GLYPHS.union(map(Glyph, characters), (Glyph(character, True) for character in resizable))


@lru_cache(maxsize=256)
def encode_font_subset(font_path: Path, glyphs: frozenset[Glyph]) -> str:
    """Return the font at `font_path` as base64 WOFF2, reduced to `glyphs` and their MATH table entries."""
    options = Options(hinting=False, name_IDs=NAME_IDS)
    options.drop_tables += ["GDEF", "GPOS", "GSUB", "gasp"]
    subsetter = Subsetter(options)
    subsetter.populate(unicodes={ord(glyph.character) for glyph in glyphs})
    font = TTFont(
        BytesIO(_read_uncompressed_font(font_path)), lazy=True, recalcBBoxes=False, recalcTimestamp=False
    )
    _prune_variants(font, glyphs)
    subsetter.subset(font)
    font.flavor = "woff2"
    font.save(output := BytesIO())
    return b64encode(output.getvalue()).decode()


def _prune_variants(font: TTFont, glyphs: frozenset[Glyph]) -> None:
    """Remove the size variants in `font` that `glyphs` do not need; they are about a third of a subset."""
    if "MATH" not in font or not (variants := font["MATH"].table.MathVariants):
        return
    character_map = font.getBestCmap()
    glyph_names = {character_map.get(ord(glyph.character)) for glyph in glyphs if glyph.has_variants}
    for coverage, constructions in (
        (variants.VertGlyphCoverage, variants.VertGlyphConstruction),
        (variants.HorizGlyphCoverage, variants.HorizGlyphConstruction),
    ):
        if coverage:
            constructions[:] = [constructions[index] for index in coverage.subset(glyph_names)]


@cache
def _read_uncompressed_font(font_path: Path) -> bytes:
    """Return the font at `font_path` without WOFF2 compression.

    The bundled font is stored without WOFF2's glyph transform, which takes 0.2 s to reverse.
    """
    try:
        font = TTFont(BytesIO(font_path.read_bytes()), recalcBBoxes=False, recalcTimestamp=False)
        font.flavor = None
        font.save(output := BytesIO())
    except (TTLibError, brotli.error) as error:
        raise SrmgenError(f"{font_path} cannot be read as a font: {error}") from error
    return output.getvalue()
