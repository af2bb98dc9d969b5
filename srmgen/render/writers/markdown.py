"""The writers of plain and GitHub-flavored Markdown, which substitute text without parsing it."""

import re

from srmgen.render.markdown.parser import FIGURE_SCHEME, escape_markdown
from srmgen.render.writers.base import Writer

_FIGURE = re.compile(rf"(?<=\]\(){FIGURE_SCHEME}([^)\s]+)")
_CODE_OR_MATH = re.compile(
    r"""(?P<code> ^[ >]*(?P<fence>`{3,}|~{3,}).*?^[ >]*(?P=fence) | (?P<ticks>`+)[^\n]+?(?P=ticks) )
      | ^(?P<margin>[ >]*)\$\$(?P<block>(?:(?!\$\$).)+)\$\$[ ]*$
      | \$\$(?P<large>.+?)\$\$
      | (?<!\d)\$(?P<inline>(?!\s)(?:\\.|[^\\$\n]|\n(?!\n))+?)(?<!\s)\$(?!\d)
      | (?P<dollar>\\?\$)
      | \\.""",
    re.DOTALL | re.MULTILINE | re.VERBOSE,
)


class MarkdownWriter(Writer):
    """Writes Markdown unchanged, except that `figure:` images become SVG files."""

    layout_extension = "md"

    def convert_markdown(self, markdown: str) -> str:
        if FIGURE_SCHEME not in markdown:
            return markdown
        return _FIGURE.sub(lambda match: self.add_figure_file(match[1], "svg"), markdown)

    def render_text(self, text: str) -> str:
        return escape_markdown(text)


class GitHubWriter(MarkdownWriter):
    """Writes formulas in code delimiters, because GitHub parses Markdown before math."""

    def convert_markdown(self, markdown: str) -> str:
        return _CODE_OR_MATH.sub(_convert_math_for_github, super().convert_markdown(markdown))

    def render_text(self, text: str) -> str:
        return self.convert_markdown(escape_markdown(text))


def _convert_math_for_github(match: re.Match[str]) -> str:
    if match["block"]:
        margin = match["margin"]
        lines = [line.removeprefix(margin) for line in match["block"].split("\n") if line.strip(" >")]
        return "\n".join(margin + line for line in ("```math", *lines, "```"))
    if tex := match["inline"] or match["large"]:
        return f"$`{' '.join(tex.split())}`$"
    if match["dollar"]:
        # GitHub parses two dollar signs on one line as math even if escaped; only a tag prevents that.
        start = match.string.rfind("\n", 0, match.start()) + 1
        line = match.string[start:].partition("\n")[0]
        return "<span>$</span>" if line.count("$") > 1 else r"\$"
    return match[0]
