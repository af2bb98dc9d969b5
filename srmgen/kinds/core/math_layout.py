"""Alignment and wrapping of display math, in which a template writes one equation chain per line."""

import re
from functools import lru_cache

MAX_LINE_WIDTH = 70  # in characters, which suits both the page and an 80-column terminal
MAX_LEFT_SIDE_WIDTH = 26  # chains with a wider left-hand side are not aligned on it
MAX_RESULT_WIDTH = 16  # a narrower result stays on the line of the previous step

_DISPLAY = re.compile(r"^\$\$(.+?)\$\$ *$", re.DOTALL | re.MULTILINE)
_MATH_OR_SEPARATOR = re.compile(r"\\.|\$\$.+?\$\$|\$(?:\\.|[^$\\])+\$|\{,\}", re.DOTALL)
# A pinned name such as R&D is printed inside \text{}, where these characters need a backslash.
_TEX_TEXT = re.compile(r"\\text\{[^{}$]*[&%#_][^{}$]*\}")
_TEX_SPECIAL = re.compile(r"(?<!\\)[&%#_]")
_STRUCTURE = re.compile(r"\\begin|\\end|[][{}()=]|\\approx| [-+] ")
_MATRIX = re.compile(r"\\begin\{\w+\}(.*?)\\end\{\w+\}")
_ZERO_WIDTH_TEX = re.compile(
    r"\\(?:left|right|hat|bar|tilde|text|math\w+|boldsymbol|operatorname|[bB]igg?)\b|[{}^_]"
)
_COMMAND = re.compile(r"\\[a-zA-Z]+")


def format_display_math(markdown: str) -> str:
    """Return `markdown` with each `$$` block aligned and wrapped to `MAX_LINE_WIDTH`."""
    if "{,}" in markdown:  # A number's TeX thousands separator, which prose prints as a plain comma.
        markdown = _MATH_OR_SEPARATOR.sub(lambda match: "," if match[0] == "{,}" else match[0], markdown)
    markdown = _TEX_TEXT.sub(lambda match: _TEX_SPECIAL.sub(r"\\\g<0>", match[0]), markdown)
    return _DISPLAY.sub(_format_display_block, markdown) if "$$" in markdown else markdown


@lru_cache(maxsize=1024)
def _estimate_width(tex: str) -> int:
    if "\\" not in tex:
        return len(tex) - tex.count("^") - tex.count("_")
    tex = _MATRIX.sub(lambda match: f"[{max(match[1].split(chr(92) * 2), key=len)}]", tex)
    return len(_COMMAND.sub("xx", _ZERO_WIDTH_TEX.sub("", tex)))


def _split_at_top_level(tex: str, separators: tuple[str, ...]) -> list[str]:
    """Split `tex` before each of `separators` that is outside all brackets."""
    depth, split_indexes = 0, [0]
    for match in _STRUCTURE.finditer(tex):
        token = match[0]
        if token in ("{", "(", "[", r"\begin"):
            depth += 1
        elif token in ("}", ")", "]", r"\end"):
            depth -= 1
        elif depth == 0 and token in separators:
            split_indexes.append(match.start())
    return [
        tex[start:end].strip() for start, end in zip(split_indexes, [*split_indexes[1:], None], strict=True)
    ]


def _wrap_sum(side: str, available_width: int) -> list[str]:
    if _estimate_width(side) <= available_width:
        return [side]
    first, *rest = _split_at_top_level(side, (" + ", " - "))
    lines = [first]
    for term in rest:
        if _estimate_width(lines[-1]) + _estimate_width(term) < available_width:
            lines[-1] += f" {term}"
        else:
            lines.append(rf"\quad {term}")
    return lines


def _format_display_block(match: re.Match[str]) -> str:
    lines = [line.strip() for line in match[1].splitlines() if line.strip()]
    is_preformatted = r"\begin{aligned}" in match[1] or any(
        line.count(r"\begin") != line.count(r"\end") for line in lines
    )
    if is_preformatted or (len(lines) == 1 and _estimate_width(lines[0]) <= MAX_LINE_WIDTH):
        return "\n$$\n" + "\n".join(lines) + "\n$$\n"
    chains = [_split_at_top_level(line, ("=", r"\approx")) for line in lines]
    left_width = max(_estimate_width(chain[0]) for chain in chains)
    if left_width > MAX_LEFT_SIDE_WIDTH or any(len(chain) == 1 for chain in chains):
        chains, left_width = [["", *filter(None, chain)] for chain in chains], 0
    rows = []
    for left, *sides in chains:
        wrapped_lines = [" ".join(sides)]
        if _estimate_width(wrapped_lines[0]) > MAX_LINE_WIDTH - left_width:
            wrapped_lines = _wrap_equation_chain(sides, MAX_LINE_WIDTH - left_width)
        rows += [f"{left} &{wrapped_lines[0]}".lstrip(), *(f"&{piece}" for piece in wrapped_lines[1:])]
    return "\n$$\n\\begin{aligned}\n" + " \\\\\n".join(rows) + "\n\\end{aligned}\n$$\n"


def _wrap_equation_chain(sides: list[str], available_width: int) -> list[str]:
    """Return one line for each of `sides`; a short result stays on the previous line."""
    lines: list[str] = []
    for side in sides:
        if (
            lines
            and _estimate_width(side) < MAX_RESULT_WIDTH
            and _estimate_width(lines[-1]) + _estimate_width(side) < available_width
        ):
            lines[-1] += f" {side}"
        else:
            lines += _wrap_sum(side, available_width)
    return lines
