"""Splitting of vectors and matrices into entries, which the grammar then evaluates."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from srmgen.answers.parsing import arithmetic
from srmgen.answers.parsing.brackets import find_bracket_spans, mask_bracket_contents, split_top_level
from srmgen.answers.parsing.labels import is_expression, is_label
from srmgen.answers.parsing.limits import AnswerParseError, build_syntax_error
from srmgen.answers.parsing.units import Amount, parse_amount, split_unit, strip_approximation_prefix

type Shape = tuple[int, ...]  # () for a number, (n,) for a vector, (rows, columns) for a matrix
type Tree = Amount | list[Tree]

_LINE_BREAKS = re.compile(r"\s*[;,]?[ ]*\n\s*")
_SEMICOLONS = re.compile(";")
_COMMAS = re.compile(r", *and |[,&]| and ")
_NON_NUMERIC_COMMAS = re.compile(r", *and |(?<![0-9]),|,(?![0-9])|&| and ")  # not the comma of 6,800 or 17,5
# As in MATLAB, "1 -2" is two entries and "1 - 2" is one.
_SPACES = re.compile(r"(?<=[\w.)\]}%!])(?<!sqrt)(?<!ln)(?<!log) +(?=[-+]?[\w.(\[{$]|- sqrt)")
# A transpose operator after a closing bracket: ', ^T, .T or "transposed".
_TRANSPOSE = re.compile(r"(?<=[)\]}]) *(?:\^? ?['t]|\^ ?[({]['t][)}]|\.t|transposed?)$")
# The name of an R or numpy constructor, before its opening bracket.
_CONSTRUCTOR = re.compile(r"(?<![a-z])(?:np\.|numpy\.)?(c|t|array|vector|matrix|rbind|cbind|list)$")
# R's matrix(c(...), nrow, ncol, byrow). Groups: entries, first keyword, two dimensions, byrow.
_R_MATRIX = re.compile(
    r"matrix\((c\(.*\)), *(nrow *= *|ncol *= *)?([1-9])"
    r"(?:, *(?:ncol *= *)?([1-9]))?(, *byrow *= *t(?:rue)?)?\)"
)
_NAME_VALUE_SEPARATOR = re.compile(r" *[=:] *")
# A name with an index, such as "b1" or "beta_{2} hat". Groups: the prefix and the index.
_INDEXED_NAME = re.compile(r"(\D*)([0-9]{1,3})\}?(?:[ _]?hat)?")
# A binary plus or minus, other than the sign of an exponent.
_SUM = re.compile(r"[\w)](?<![0-9]e) *[-+]")
_MAX_LIST_DEPTH = 8
_RAGGED_ROWS_MESSAGE = "The rows are not all of the same length."


class Grid(NamedTuple):
    """A shape and its amounts in row-major order."""

    shape: Shape
    amounts: list[Amount]


def _transpose_tree(tree: Tree) -> Tree:
    grid = _flatten_tree(tree)
    if len(grid.shape) != 2:
        return tree
    return [[*grid.amounts[column :: grid.shape[1]]] for column in range(grid.shape[1])]


def _scale_tree(tree: Tree, factor: arithmetic.Quantity) -> Tree:
    if isinstance(tree, list):
        return [_scale_tree(branch, factor) for branch in tree]
    return tree._replace(value=arithmetic.multiply(tree.value, factor))


def _flatten_tree(tree: Tree) -> Grid:
    """Return the entries of `tree` in row-major order. A single row or column is a vector."""
    if not isinstance(tree, list):
        return Grid((), [tree])
    amounts = [branch for branch in tree if isinstance(branch, Amount)]
    if len(amounts) == len(tree):
        return Grid((len(tree),), amounts)
    rows = [_flatten_tree(branch) for branch in tree]
    if any(row.shape != rows[0].shape or len(row.shape) > 1 for row in rows):
        raise AnswerParseError(_RAGGED_ROWS_MESSAGE)
    return Grid((len(rows), *rows[0].shape), [amount for row in rows for amount in row.amounts])


def _parse_scalar_factor(before: str, after: str) -> arithmetic.Quantity:
    """Return the factor that the text `before` and `after` a list applies: "(1/12)*" or "/12"."""
    if after[:1] not in "*/" or _SUM.search(mask_bracket_contents(after)):
        raise build_syntax_error(after)
    if _SUM.search(mask_bracket_contents(before)):  # 1 + 2(3, 4) is not a multiple of a list
        raise build_syntax_error(before)
    leading_factor = parse_amount(before + "1" if before in ("", "-", "+") else before.rstrip("*x"))
    return arithmetic.multiply(leading_factor.value, parse_amount("1" + after).value)


def _sort_named_values(segments: list[str]) -> list[str]:
    """Return the values of `segments` such as "b1 = 2" and "b0 = 3", ordered by name."""
    pairs = [split_top_level(segment, _NAME_VALUE_SEPARATOR) for segment in segments]
    if not all(len(pair) == 2 and (is_label(pair[0]) or pair[0].startswith("e")) for pair in pairs):
        return segments
    if any(is_expression(pair[0]) for pair in pairs if not re.fullmatch(r"x\^[0-9]", pair[0])):
        return segments
    values = {pair[0]: pair[1] for pair in pairs}
    if len(values) < len(pairs):
        raise AnswerParseError("The same name is given two values.")
    indexed = {name: match for name in values if (match := _INDEXED_NAME.fullmatch(name))}
    if len(indexed) == len(values) and len({match[1] for match in indexed.values()}) == 1:
        return [values[name] for name in sorted(values, key=lambda name: int(indexed[name][2]))]
    if set(values) <= set("abcd") or set(values) <= set("xyz"):
        return [values[name] for name in sorted(values)]
    return [
        values[name] for name in sorted(values, key=lambda name: not name.startswith(("intercept", "low")))
    ]


class _ListParser(NamedTuple):
    """One interpretation of commas and spaces. The expected shape selects among interpretations."""

    comma_pattern: re.Pattern[str]
    splits_on_spaces: bool
    unit: str | None

    def parse_tree(self, text: str, depth: int = 0) -> Tree:
        """Parse `text`, at list nesting `depth`, into an amount or nested lists of amounts."""
        if depth > _MAX_LIST_DEPTH:
            return parse_amount(text, self.unit)
        for separator in (_LINE_BREAKS, _SEMICOLONS, self.comma_pattern):
            segments = split_top_level(text, separator)
            if len(segments) > 1:
                return self._parse_branches(segments if segments[-1] else segments[:-1], depth)
        if not text[-1:].isdigit() or "/" in text or "*" in text:
            bracketed = self._parse_bracketed_list(text, depth)
            if bracketed is not None:
                return bracketed
        if self.splits_on_spaces and len(segments := split_top_level(text, _SPACES)) > 1:
            return self._parse_branches(segments, depth)
        return parse_amount(text, self.unit)

    def _parse_branches(self, segments: list[str], depth: int) -> Tree:
        for segment in segments[1:]:
            if re.match("0[0-9]{2}", segment):  # the "000" of 1,000 is not an entry
                raise build_syntax_error(segment)
        branches = [self.parse_tree(segment, depth + 1) for segment in _sort_named_values(segments)]
        return branches if len(branches) > 1 else branches[0]

    def _parse_bracketed_list(self, text: str, depth: int) -> Tree | None:
        """Parse a bracketed list with its factor, divisor and transpose; None if `text` is not one."""
        if transpose_match := _TRANSPOSE.search(text):
            tree = self._parse_bracketed_list(text[: transpose_match.start()], depth)
            return None if tree is None else _transpose_tree(tree)
        if call := _R_MATRIX.fullmatch(text):
            return self._parse_r_matrix(call, depth)
        spans = find_bracket_spans(text)
        lists = [(start, end) for start, end in spans if self._contains_list(text, start, end)]
        if len(lists) > 1 and not re.sub(r"[(\[{]#*[)\]}]|\s", "", mask_bracket_contents(text)):
            return [self.parse_tree(text[start:end], depth + 1) for start, end in spans]
        if len(lists) != 1:
            return None
        start, end = lists[0]
        before, after = text[:start].strip(), text[end:].strip()
        tree = self.parse_tree(text[start + 1 : end - 1].strip(), depth + 1)
        if name := _CONSTRUCTOR.search(before):
            before = before[: name.start()].strip()
            tree = _transpose_tree(tree) if name[1] in ("t", "cbind") else tree
        return _scale_tree(tree, _parse_scalar_factor(before, after)) if before or after else tree

    def _contains_list(self, text: str, start: int, end: int) -> bool:
        if text[:start].endswith(("max", "min", "binom", "choose", "sqrt", "exp", "ln", "log", "^")):
            return False
        inside = text[start + 1 : end - 1].strip()
        if ";" in inside or "\n" in inside or self.comma_pattern.search(inside):
            return True
        return self.splits_on_spaces and bool(_SPACES.search(inside))

    def _parse_r_matrix(self, call: re.Match[str], depth: int) -> Tree:
        amounts = _flatten_tree(self.parse_tree(call[1], depth + 1)).amounts
        first_dimension = int(call[3])
        second_dimension = len(amounts) // first_dimension
        if first_dimension * second_dimension != len(amounts) or (
            call[4] and int(call[4]) != second_dimension
        ):
            raise AnswerParseError("The entries do not fill a matrix of that size.")
        rows, columns = (
            (second_dimension, first_dimension)
            if (call[2] or "").startswith("ncol")
            else (first_dimension, second_dimension)
        )
        if call[5]:
            return [[*amounts[row * columns : (row + 1) * columns]] for row in range(rows)]
        return [[*amounts[row::rows]] for row in range(rows)]


def _build_list_parsers(text: str, shape: Shape | None, unit: str | None) -> Iterator[_ListParser]:
    commas = [_COMMAS]
    if re.search("[0-9],[0-9]", text):
        is_decimal_mark = shape is not None and len(shape) == 1 and ";" in text
        commas = [_NON_NUMERIC_COMMAS] if is_decimal_mark else [_COMMAS, _NON_NUMERIC_COMMAS]
    for spaces in (False, True):
        for comma in commas:
            yield _ListParser(comma, spaces, unit)


def split_shared_unit(text: str, unit: str | None) -> tuple[str, Amount]:
    """Like `split_unit`, for a trailing unit that applies to every entry of the list `text`."""
    text = re.sub(r"(?<=[)\]]) *%$", " percent", strip_approximation_prefix(text))
    if re.search(r"[0-9][km]$", text):  # belongs to the last entry alone
        return text, Amount(arithmetic.ONE)
    return split_unit(text, unit)


def parse_grid(text: str, shape: Shape | None, unit: str | None = None) -> Grid:
    """Return the first parse of `text` that has `shape`, or else the first with the most dimensions.

    `unit` is the part's unit.
    """
    text, shared_unit = split_shared_unit(text, unit)
    if text.startswith("<") and text.endswith(">"):
        text = f"({text[1:-1]})"
    if text.startswith("|"):  # rows drawn between bars, one to a line
        text = re.sub(r"(?m)^ *\|(.*)\| *$", r"\1", text) if "\n" in text else text
    grids = []
    errors = []
    for parser in _build_list_parsers(text, shape, unit):
        try:
            grid = _flatten_tree(parser.parse_tree(text))
        except AnswerParseError as error:
            errors.append(error)
            continue
        grids.append(Grid(grid.shape, [amount.inherit_unit(shared_unit) for amount in grid.amounts]))
        if grid.shape == shape or (shape is None and grid.shape):
            return grids[-1]
    best = max(grids, key=lambda grid: len(grid.shape), default=None)
    # Ragged rows are an error, although "[[4,10],[10]]" could be parsed with decimal commas.
    ragged = [error for error in errors if str(error) == _RAGGED_ROWS_MESSAGE]
    if best is None or (ragged and len(best.shape) < 2):
        raise (ragged or errors)[0]
    return best
