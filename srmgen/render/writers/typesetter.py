"""The traversal of the Markdown syntax tree that the Typst and LaTeX writers share."""

import re
from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Literal
from urllib.parse import unquote

from srmgen.render.alignment import Alignment, read_cell_alignment
from srmgen.render.markdown.parser import FIGURE_SCHEME, parse_markdown
from srmgen.render.markdown.syntax_tree import SyntaxNode
from srmgen.render.math.column_centering import is_plain_number
from srmgen.render.writers.base import Writer

type EmphasisStyle = Literal["strong", "em"]
type _BlockRole = Literal["part", "option", "statement", "heading", "body"]

_LABEL_PATTERNS: frozendict[_BlockRole, re.Pattern[str]] = frozendict(
    {
        "part": re.compile(r"\([a-z]\)"),
        "option": re.compile(r"\([A-Z]\)"),
        "statement": re.compile(r"[IVX]+\."),
    }
)
_OPENING_QUOTE = re.compile(r"""(?<=[\s(\[])["']|^["'](?=\w\w|$)""")
_ZERO_WIDTH_TEX = re.compile(r"\\(?:left|right|[dt]?frac|text|math[a-z]+)|[{}^_ ]")
MAX_HORIZONTAL_OPTION_LENGTH = 11  # characters; five such options fit across a page
MAX_GRID_OPTION_LENGTH = 21  # characters; three such options fit across a page
MAX_UNWRAPPED_CELL_LENGTH = 24  # characters; a longer cell may be wrapped


@dataclass
class Column:
    """One table column, with what a writer needs to align and wrap it."""

    cells: list[str]  # in the writer's markup, the header cell first
    numbers: list[str]  # each cell's text if it is a plain number, else empty
    alignment: Alignment
    needs_wrapping: bool
    nodes: list[list[SyntaxNode]]  # each cell's inline content


def apply_smart_quotes(text: str) -> str:
    """Replace the straight quotation marks in `text` with typographic ones."""
    if "'" not in text and '"' not in text:
        return text
    opened = _OPENING_QUOTE.sub(lambda quote: "“" if quote[0] == '"' else "‘", text)
    return opened.replace('"', "”").replace("'", "’")


def _get_inline_nodes(node: SyntaxNode) -> list[SyntaxNode]:
    """Return the non-empty inline children of the paragraph, heading or cell `node`."""
    return [child for child in node.children[0].children if child.content or child.type != "text"]


def _extract_text(nodes: Sequence[SyntaxNode]) -> str:
    return "".join(_extract_text(node.children) if node.children else node.content for node in nodes)


def _count_printed_characters(nodes: Sequence[SyntaxNode]) -> int:
    texts = ((node.type == "math_inline", _extract_text([node])) for node in nodes)
    return sum(len(_ZERO_WIDTH_TEX.sub("", text) if is_math else text) for is_math, text in texts)


def _find_figure_node(node: SyntaxNode) -> SyntaxNode | None:
    """Return the image node of the block `node`, if `node` is a paragraph that consists of one figure."""
    inline_nodes = _get_inline_nodes(node) if node.type == "paragraph" else []
    is_figure = len(inline_nodes) == 1 and str(inline_nodes[0].attrs.get("src", "")).startswith(FIGURE_SCHEME)
    return inline_nodes[0] if is_figure else None


def _read_figure(image: SyntaxNode) -> tuple[str, str]:
    """Return the figure name and the alternative text of the node `image`."""
    return unquote(str(image.attrs["src"]).removeprefix(FIGURE_SCHEME)), image.content


def _classify_block(node: SyntaxNode) -> _BlockRole:
    """Return the role of the block `node`. A paragraph that is entirely bold counts as a heading."""
    if node.type != "paragraph":
        return "heading" if node.type in ("heading", "hr") else "body"
    inline_nodes = _get_inline_nodes(node)
    if not inline_nodes or inline_nodes[0].type != "strong":
        return "body"
    label = _extract_text(inline_nodes[:1])
    for role, pattern in _LABEL_PATTERNS.items():
        if pattern.fullmatch(label):
            return role
    return "heading" if len(inline_nodes) == 1 else "body"


class Typesetter(Writer):
    """A writer that traverses the syntax tree; a subclass supplies the markup of each node type."""

    def convert_markdown(self, markdown: str) -> str:
        return self.render_blocks(parse_markdown(markdown).children)

    def render_blocks(self, nodes: Sequence[SyntaxNode]) -> str:
        """Render the block `nodes`. The blocks after a part's label are indented as the body of that part."""
        groups: list[tuple[_BlockRole, list[SyntaxNode]]] = []
        for node in nodes:
            role = _classify_block(node)
            previous_role = groups[-1][0] if groups else None
            if (previous_role == "part" and role not in ("part", "heading")) or (
                previous_role == "option" and _find_figure_node(node)
            ):
                groups[-1][1].append(node)
            else:
                groups.append((role, [node]))
        blocks = []
        for role, run in groupby(groups, key=lambda group: group[0]):
            members = [group for _, group in run]
            if role in ("part", "option", "statement"):
                blocks.append(self._render_labeled_group(role, members))
            else:
                blocks += [self._render_block(node, role) for (node,) in members]
        return "\n\n".join(blocks)

    def _render_labeled_group(self, role: _BlockRole, members: list[list[SyntaxNode]]) -> str:
        items, lengths = [], []
        for first, *rest in members:
            label, *inline_nodes = _get_inline_nodes(first)
            body = self.render_inline(inline_nodes, trim=True)
            blocks = (
                [
                    self.render_option_figure(*_read_figure(image))
                    for image in map(_find_figure_node, rest)
                    if image
                ]
                if role == "option"
                else [self.render_blocks(rest)]
            )
            items.append((_extract_text([label]), "\n\n".join([body, *blocks]).strip()))
            lengths.append(_count_printed_characters(inline_nodes) - 1)  # without the space after the label
        if role == "option" and all(len(group) == 1 for group in members):
            if len(items) <= 5 and max(lengths) <= MAX_HORIZONTAL_OPTION_LENGTH:
                return self.render_horizontal_options(items)
            if len(items) == 5 and max(*lengths[:-1], lengths[-1] / 2) <= MAX_GRID_OPTION_LENGTH:
                return self.render_option_grid(items)
        return self.render_labeled_list(items)

    def _render_block(self, node: SyntaxNode, role: _BlockRole) -> str:
        match node.type:
            case "paragraph":
                inline_nodes = _get_inline_nodes(node)
                if image := _find_figure_node(node):
                    return self.render_figure(*_read_figure(image))
                if role == "heading":
                    return self.render_heading(4, self.render_inline(inline_nodes[0].children))
                return self.render_inline(inline_nodes)
            case "heading":
                return self.render_heading(int(node.tag[1]), self.render_inline(_get_inline_nodes(node)))
            case "math_block":
                return self.render_display_math(node.content.strip())
            case "fence" | "code_block":
                return self.render_code_block(node.content.rstrip("\n").expandtabs())
            case "blockquote":
                return self.render_answer(self.render_blocks(node.children))
            case "bullet_list" | "ordered_list":
                start = int(node.attrs.get("start", 1)) if node.type == "ordered_list" else None
                return self.render_list([self.render_blocks(item.children) for item in node.children], start)
            case "table":
                rows = [row.children for section in node.children for row in section.children]
                return self.render_table(list(map(self._build_column, zip(*rows, strict=True))))
        return self.render_horizontal_rule()

    def _build_column(self, cells: Sequence[SyntaxNode]) -> Column:
        contents = list(map(_get_inline_nodes, cells))
        texts = [_extract_text(nodes).replace("{,}", ",") for nodes in contents]
        plain_numbers = [text if is_plain_number(text) else "" for text in texts]
        # In a table of two rows, a column holds two different quantities.
        numbers = plain_numbers if len(texts) > 2 else [""] * len(texts)
        text_lengths = [sum(len(node.content) for node in nodes if node.type == "text") for nodes in contents]
        is_prose = any(text_lengths[1:]) and not any(plain_numbers)
        alignment = read_cell_alignment(cells[0].attrs) or ("left" if is_prose else "center")
        needs_wrapping = max(text_lengths) > MAX_UNWRAPPED_CELL_LENGTH
        return Column(list(map(self.render_inline, contents)), numbers, alignment, needs_wrapping, contents)

    def render_inline(self, nodes: Sequence[SyntaxNode], *, trim: bool = False) -> str:
        """Render the inline `nodes`, removing leading whitespace if `trim`."""
        segments: list[str] = []
        for node in nodes:
            match node.type:
                case "text" | "image":
                    text = node.content.lstrip() if trim and not segments else node.content
                    segments.append(self.render_text(apply_smart_quotes(text)) if text else "")
                case "math_inline":
                    segments.append(self.render_inline_math(node.content))
                case "code_inline":
                    segments.append(self.render_inline_code(node.content))
                case "strong" | "em" as style:
                    segments.append(self.render_emphasis(style, self.render_inline(node.children)))
                case "link":
                    segments.append(self.render_inline(node.children))
                    if node.attrs["href"] != _extract_text(node.children):
                        segments.append(self.render_text(f" ({node.attrs['href']})"))
                case "hardbreak":
                    segments.append(self.render_line_break())
                case _:
                    segments.append("\n")
        return "".join(segments)

    @abstractmethod
    def render_inline_math(self, tex: str) -> str:
        """Render `tex` as inline math."""

    @abstractmethod
    def render_inline_code(self, text: str) -> str:
        """Render `text` in a monospace font."""

    @abstractmethod
    def render_emphasis(self, style: EmphasisStyle, body: str) -> str:
        """Render the markup `body` in bold or italics, according to `style`."""

    @abstractmethod
    def render_line_break(self) -> str:
        """Render a forced line break."""

    @abstractmethod
    def render_heading(self, level: int, body: str) -> str:
        """Render the markup `body` as a heading; `level` 1 is the outermost."""

    @abstractmethod
    def render_display_math(self, tex: str) -> str:
        """Render `tex` as display math."""

    @abstractmethod
    def render_code_block(self, text: str) -> str:
        """Render `text` verbatim."""

    @abstractmethod
    def render_answer(self, body: str) -> str:
        """Render the markup `body` of a block quote as an answer box."""

    @abstractmethod
    def render_list(self, bodies: list[str], start: int | None) -> str:
        """Render `bodies` as a list numbered from `start`, or bulleted if `start` is None."""

    @abstractmethod
    def render_labeled_list(self, items: list[tuple[str, str]]) -> str:
        """Render `items`, pairs of a label and its markup, as a vertical list."""

    @abstractmethod
    def render_horizontal_options(self, items: list[tuple[str, str]]) -> str:
        """Render `items`, pairs of a label and its markup, on one line."""

    def render_option_grid(self, items: list[tuple[str, str]]) -> str:
        """Render five short `items`, pairs of a label and its markup. An override prints them in two rows."""
        return self.render_labeled_list(items)

    @abstractmethod
    def render_table(self, columns: list[Column]) -> str:
        """Render a table of `columns`."""

    @abstractmethod
    def render_figure(self, name: str, alt: str) -> str:
        """Render the figure `name`, with the alternative text `alt`."""

    def render_option_figure(self, name: str, alt: str) -> str:
        """Render the figure `name` of an option. An override places it beside the option's letter."""
        return self.render_figure(name, alt)

    @abstractmethod
    def render_horizontal_rule(self) -> str:
        """Render a horizontal rule across the text width."""
