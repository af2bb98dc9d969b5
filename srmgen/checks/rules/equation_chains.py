"""Split a TeX formula into chains of sides joined by = and ≈."""

import re
from typing import NamedTuple

_LAYOUT = re.compile(
    r"\\(?:begin|end)\{(?:aligned|gathered)\}|\\(?:displaystyle|left|right|[bB]igg?[lr]?)(?![a-zA-Z])\.?"
)
_SPACE = re.compile(r"(?<!\\)\\[,;:! ]|~")
_NEW_LINE = r"\\\\(?:\[[^\]]*\])?\s*"
_CONTINUATION = re.compile(
    _NEW_LINE + r"&\s*(?:\\q?quad\s*|\\phantom\{[^{}]*\}\s*|\{\}\s*)*(?=[-+=≈]|\\(?:approx|times|cdot|pm)\b)"
)
_TOKEN = re.compile(
    r"""(?P<text>\\text\{[^{}]*\})
    | (?P<open>\\begin\{\w+\}|\\\{|[{(\[])
    | (?P<close>\\end\{\w+\}|\\\}|[})\]])
    | (?P<equals>&?\s*=\s*&?)
    | (?P<approx>&?\s*(?:≈|\\approx(?![a-zA-Z]))\s*&?)
    | (?P<separator>\\\\(?:\[[^\]]*\])?|[,;:<>&≤≥≠]
        |\\(?:q?quad|[lg]eq?|[lg]t|ll|gg|neq?|to|in|sim|implies|iff|(?:Long)?(?:[Rr]ight|[Ll]eft(?:right)?)arrow)
        (?![a-zA-Z]))
    | \\[a-zA-Z]+|\\.""",
    re.VERBOSE,
)
_CONJUNCTION = re.compile(r"\\text\{[\s,;]*(?:and|or|so|if|when|where|with|for|at|gives|then|but)\b")


class Side(NamedTuple):
    """One side of an equation."""

    tex: str
    is_approximate: bool  # preceded by ≈ rather than =


def parse_chains(formula: str) -> list[list[Side]]:
    """Return the chains in `formula`. An aligned line that starts with an operator continues its chain."""
    tex = _SPACE.sub(" ", _CONTINUATION.sub(" ", _LAYOUT.sub(" ", formula)))
    chains: list[list[Side]] = [[]]
    depth = start = 0
    is_approximate = False
    for token in _TOKEN.finditer(tex):
        token_type = "separator" if _CONJUNCTION.match(token[0]) else token.lastgroup
        if token_type in ("open", "close"):
            depth += 1 if token_type == "open" else -1
        elif depth == 0 and token_type in ("equals", "approx", "separator"):
            chains[-1].append(Side(_trim_side(tex[start : token.start()]), is_approximate))
            start, is_approximate = token.end(), token_type == "approx"
            if token_type == "separator":
                chains.append([])
    chains[-1].append(Side(_trim_side(tex[start:]), is_approximate))
    return [chain for chain in chains if any(side.tex for side in chain)]


def _trim_side(side: str) -> str:
    return " ".join(side.split()).rstrip(". ")
