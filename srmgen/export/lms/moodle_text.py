"""Escaping HTML for Moodle's text filters and its cloze parser."""

import re
from dataclasses import dataclass, replace
from functools import lru_cache

from srmgen.export.lms.markup import RichTextRenderer, escape_lms_markup
from srmgen.render.characters import NO_BREAK_SPACE
from srmgen.render.math.mathml import parse_math
from srmgen.render.math.unicode_inline import InlineMathWriter

FILE_BASE = "@@PLUGINFILE@@"
# Matches every entry of Moodle's default emoticon list.
_EMOTICON = re.compile(r"\((?:[nyh ]|grr|heart|martin)\)|:o?[()]|[:;^|}8BPVx]-[()/.\[\]|DIPXop]")
_TAG_OR_TEXT = re.compile(r"(?P<tag><[^>]*>)|[^<]+")


@dataclass
class MoodleTextRenderer(RichTextRenderer):
    """A renderer whose HTML Moodle's emoticon filter leaves unchanged."""

    file_base: str = FILE_BASE

    def render_blocks(self, markdown: str) -> str:
        """Render `markdown` as block-level HTML, with emoticon sequences escaped."""
        html = super().render_blocks(markdown)
        return _TAG_OR_TEXT.sub(_escape_emoticons, html) if _EMOTICON.search(html) else html

    def render_popover(self, markdown: str) -> str:
        """Render `markdown` with formulas as Unicode text, because MathJax skips a cloze pop-over."""
        return replace(self, render_math=_render_unicode_math).render_inline(markdown)


def _escape_emoticons(fragment: re.Match[str]) -> str:
    """The emoticon filter skips `nolink` spans. An attribute cannot hold one, so it gets an entity."""
    if fragment["tag"]:
        return _EMOTICON.sub(lambda match: f"{match[0][:-1]}&#{ord(match[0][-1])};", fragment[0])
    return f'<span class="nolink">{fragment[0]}</span>' if _EMOTICON.search(fragment[0]) else fragment[0]


@lru_cache(maxsize=4096)
def _render_unicode_math(tex: str, is_display: bool) -> str:
    html = escape_lms_markup(InlineMathWriter().render_line(parse_math(tex)).replace(NO_BREAK_SPACE, " "))
    return f"<p>{html}</p>" if is_display else html


def escape_cloze_text(html: str) -> str:
    """Escape `html` for a cloze field, which Moodle splits at } # and ~ and then entity-decodes once."""
    html = html.replace("&", "&amp;").replace("#", r"\#").replace("}", r"\}")
    return html.replace("~", "&#126;").replace("\n", "&#10;")
