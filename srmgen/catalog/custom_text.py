"""Normalizing the Markdown of custom questions, and rejecting what cannot be printed."""

import re
from collections.abc import Callable
from functools import partial

from srmgen.errors import SrmgenError

DEFAULT_ALT_TEXT = "Image"
_STORED_IMAGE = re.compile(r"!\[[^\]]*\]\(figure:[^)]*\)")
_IMAGE_TITLE = re.compile(r"""\s+(?:"[^"]*"|'[^']*')$""")
_BLANK_LINES_AT_IMAGE = re.compile(rf"\s*({_STORED_IMAGE.pattern})(?:[.,]?\s*)")
_MARKUP_TOKEN = re.compile(
    r"(?P<code>(?P<ticks>`+).+?(?P=ticks))"
    r"|(?P<math>\$\$.+?\$\$|(?<![0-9])\$(?!\s)(?:\\.|[^$\\]){1,2000}(?<!\s)\$(?![0-9]))"
    r"|\\\((?P<inline>.{1,2000}?)\\\)|\\\[(?P<display>.{1,2000}?)\\\]"
    r"|\\.|(?P<image>!\[(?P<alt>(?:[^\[\]]|\[[^\[\]]{0,100}\]){0,1000})\]"
    r"\((?P<target>(?:[^()\n]|\([^()\n]{0,100}\)){0,500})(?P<end>\))?)"
    r"|(?P<link>(?<!\w)\[[^\]]{1,300}\]\((?P<url>\w+://[^\s)]+)\))"
    r"|(?P<times>(?<=[\w)])\*(?=[\w(]))",
    re.DOTALL,
)


type ImageResolver = Callable[[str], str]  # takes an image's path and returns its figure name


def normalize_custom_markdown(text: str, resolve_image: ImageResolver | None = None) -> str:
    """Return `text` with LaTeX math delimiters, links and `*` as a product in srmgen's Markdown.

    Each image becomes a paragraph of its own. Without `resolve_image`, an image raises `SrmgenError`.
    """
    normalized = _MARKUP_TOKEN.sub(partial(_rewrite_token, resolve_image), text)
    if "](figure:" in normalized:
        normalized = _BLANK_LINES_AT_IMAGE.sub(r"\n\n\1\n\n", normalized)
    return normalized.strip()


def format_image_markdown(alt_text: str, figure_name: str) -> str:
    """Return the Markdown of the figure `figure_name`, with `alt_text` reduced to plain text."""
    plain_text = " ".join(re.sub(r"[\[\]\\$`*<>|]", "", alt_text).split())
    return f"![{plain_text or DEFAULT_ALT_TEXT}](figure:{figure_name})"


def remove_images(markdown: str) -> str:
    """Return the normalized `markdown` without its images."""
    return _STORED_IMAGE.sub("", markdown).strip()


def find_math_spans(text: str) -> list[tuple[int, int]]:
    """Return the start and end index of each formula in `text`, delimiters included."""
    return [
        token.span()
        for token in _MARKUP_TOKEN.finditer(text)
        if token["math"] or token["inline"] or token["display"]
    ]


def _rewrite_image(resolve_image: ImageResolver | None, token: re.Match[str]) -> str:
    if not resolve_image:
        raise SrmgenError("only a 'question' of your own can hold an image.")
    if not token["end"]:
        raise SrmgenError(f"an image is written ![description](plot.png); got {token['image'][:80]!r}.")
    line_start = token.string.rfind("\n", 0, token.start()) + 1
    if token.string[line_start : token.start()].lstrip().startswith("|"):
        raise SrmgenError(f"a table cannot hold an image. Move {token['image'][:80]!r} above or below it.")
    path = _IMAGE_TITLE.sub("", token["target"].strip()).removeprefix("<").removesuffix(">")
    return format_image_markdown(token["alt"], resolve_image(path))


def _rewrite_token(resolve_image: ImageResolver | None, token: re.Match[str]) -> str:
    if token["image"]:
        return _rewrite_image(resolve_image, token)
    if token["link"]:  # A printed page must show the URL.
        return f"{token['link'][1:].partition(']')[0]} (`{token['url']}`)"
    if token["inline"]:
        return f"${_escape_percent_signs(token['inline'].strip())}$"
    if token["display"]:
        return f"\n\n$$\n{_escape_percent_signs(token['display'].strip())}\n$$\n\n"
    if token["math"]:
        return _escape_percent_signs(token["math"])
    return r"\*" if token["times"] else token[0]  # or 2*3*4 would print as 234


def _escape_percent_signs(tex: str) -> str:
    """Escape each bare % in `tex`, which would start a TeX comment."""
    return re.sub(r"(?<!\\)%", r"\\%", tex)
