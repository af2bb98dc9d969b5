"""Minifying the HTML and CSS that srmgen itself writes. These are not general-purpose parsers."""

import re
from collections.abc import Set
from functools import lru_cache

_START_TAG = re.compile(r"(<[a-z][^>=]*+=[^>]*+>)")
_SIMPLE_ATTRIBUTE_VALUE = re.compile(r'="([\w.:-]+)"(?=[ >])')
_CELL_ALIGNMENT = re.compile(r"(<t[dh]) style=text-align:")
# Each of these starts with a literal, which the regex engine searches for quickly.
_OPTIONAL_LINE_BREAK = re.compile(r"\n(?<=>\n)(?=<(?:p|div|t[a-z]+|[ou]l|li|/?blockquote)\b)")
_OPTIONAL_END_TAG = re.compile(r"</(?:(?:td|th|tr|li)>\n?|p>\n?(?=<(?:p|/?div|/?blockquote)\b))")
_ELEMENT_NAME = re.compile(r"<([a-z]\w*)")
_CLASS_ATTRIBUTE = re.compile(r' class="([^"]*)"')
_CSS_COMMENT = re.compile(r"/\*.*?\*/", re.DOTALL)
_CSS_RULE = re.compile(r"([^{}]+)(\{[^{}]*\})")
_CSS_EMPTY_BLOCK = re.compile(r"@media[^{}]*\{\}")
_CSS_SEPARATOR = re.compile(r'("[^"]*")|\s*;?\s*(\})\s*|\s*([{;,>])\s*|(:)\s+')
_SELECTOR_NAME = re.compile(r"\[.*?\]|:[\w-]+(?:\((?:odd|even)\))?|(\.?[a-z][\w-]*)")


def minify_html(html: str) -> str:
    """Remove optional quotes, end tags and line breaks from `html`, whose text must be escaped."""
    segments = _START_TAG.split(html)  # The tags that have attributes are at the odd indexes.
    segments[1::2] = map(_minify_start_tag, segments[1::2])
    return _OPTIONAL_END_TAG.sub("", _OPTIONAL_LINE_BREAK.sub("", "".join(segments)))


@lru_cache(maxsize=256)
def _minify_start_tag(tag: str) -> str:
    return _CELL_ALIGNMENT.sub(r"\1 align=", _SIMPLE_ATTRIBUTE_VALUE.sub(r"=\1", tag))


def find_selector_names(html: str) -> frozenset[str]:
    """Return the element names and the dotted class names in `html`, which must not be minified yet."""
    classes = {f".{name}" for names in set(_CLASS_ATTRIBUTE.findall(html)) for name in names.split()}
    return frozenset(_ELEMENT_NAME.findall(html)) | classes


def minify_css(css: str, selector_names: Set[str]) -> str:
    """Remove from `css` comments, optional spaces, and selectors with a name outside `selector_names`."""

    def prune_rule(rule: re.Match[str]) -> str:
        selectors = [
            selector
            for selector in rule[1].split(",")
            if all(not name or name in selector_names for name in _SELECTOR_NAME.findall(selector))
        ]
        return ",".join(selectors) + rule[2] if selectors else ""

    compact = _CSS_SEPARATOR.sub(r"\1\2\3\4", _CSS_COMMENT.sub("", css).strip())
    return _CSS_EMPTY_BLOCK.sub("", _CSS_RULE.sub(prune_rule, compact))
