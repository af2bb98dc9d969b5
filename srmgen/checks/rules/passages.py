"""Parse Markdown blocks into their prose, formulas, tables and code."""

import re
from dataclasses import dataclass, field
from functools import lru_cache

from srmgen.model.problems import Problem
from srmgen.render.markdown.parser import tokenize_markdown

# Replaces \$ during parsing, so that any dollar sign left in prose is an unmatched math delimiter.
DOLLAR_PLACEHOLDER = "¤"
_BLOCK = re.compile(r"^ *```.*?^ *```|\S[^\n]*+(?:\n(?![ \t]*\n)[^\n]*+)*+", re.MULTILINE | re.DOTALL)


@dataclass
class Passage:
    """One paragraph, table or block, parsed from the Markdown `source`."""

    source: str
    prose: list[str] = field(default_factory=list)
    inline: list[str] = field(default_factory=list)
    display: list[str] = field(default_factory=list)
    code: list[str] = field(default_factory=list)
    images: list[str] = field(default_factory=list)
    rows: list[list[list[tuple[bool, str]]]] = field(default_factory=list)  # cells of (is_math, text)

    @property
    def formulas(self) -> list[str]:
        """The TeX of the inline formulas, then of the display formulas."""
        return self.inline + self.display


@lru_cache(maxsize=512)  # Several rules read each text of a problem. Callers must not modify the list.
def parse_passages(markdown: str) -> list[Passage]:
    """Return one passage per block of `markdown`. Blocks are cached, since most recur across draws."""
    return [_parse_passage(block) for block in _BLOCK.findall(markdown)]


def parse_question_passages(problem: Problem) -> list[Passage]:
    """Return the passages of the question and prompts of `problem`."""
    return [
        passage
        for text in (problem.question, *(part.prompt for part in problem.parts))
        for passage in parse_passages(text)
    ]


def parse_working_passages(problem: Problem) -> list[Passage]:
    """Return the passages of the method and working of `problem`, excluding the printed answers."""
    texts = [problem.method, *(section.working for section in problem.solution_sections)]
    return [passage for text in texts for passage in parse_passages(text)]


def parse_feedback_passages(problem: Problem) -> list[Passage]:
    """Return the passages of the feedback for each mistake in `problem`."""
    return [
        passage
        for part in problem.parts
        for mistake in part.mistakes
        for passage in parse_passages(mistake.feedback)
    ]


@lru_cache(maxsize=4096)
def _parse_passage(source: str) -> Passage:
    passage = Passage(source)
    for block in tokenize_markdown(source.replace(r"\$", DOLLAR_PLACEHOLDER)):
        if block.type == "math_block":
            passage.display.append(block.content.replace(DOLLAR_PLACEHOLDER, r"\$"))
        elif block.type in ("fence", "code_block"):
            passage.code.append(block.content)
        elif block.type == "tr_open":
            passage.rows.append([])
        elif block.type == "inline":
            cell = []
            for token in block.children or ():
                if token.type == "math_inline":
                    passage.inline.append(token.content.replace(DOLLAR_PLACEHOLDER, r"\$"))
                    cell.append((True, passage.inline[-1]))
                elif token.type == "image":
                    passage.images.append(str(token.attrs["src"]))
                elif token.type in ("text", "code_inline"):
                    cell.append((False, token.content))
                    passage.prose += [token.content] * (token.type == "text")
            if passage.rows:
                passage.rows[-1].append(cell)
    return passage
