"""Evaluate printed TeX with numpy. Imports nothing from srmgen; docs/writing-a-lesson.md lists the syntax."""

import math
import re

import numpy as np

LAYOUT = re.compile(r"\\(?:left|right|[bB]igg?[lr]?|displaystyle|limits|q?quad)(?![a-zA-Z])|(?<!\\)\\[,;:! ]")
TOKEN = re.compile(
    r"\\(?:text|mathrm|operatorname|begin|end)\{[^{}]*\}|\\[a-zA-Z]+|\\.|(?<=[_^])\d|\d+(?:\.\d+)?|\S"
)
ALIASES = {r"\dfrac": r"\frac", r"\tfrac": r"\frac", r"\top": "T", r"\leq": r"\le", r"\geq": r"\ge"}
FUNCTIONS = {
    r"\ln": np.log,
    r"\log": np.log,
    r"\exp": np.exp,
    r"\max": lambda *values: np.max(values[0] if len(values) == 1 else np.broadcast_arrays(*values), axis=0),
    r"\min": lambda *values: np.min(values[0] if len(values) == 1 else np.broadcast_arrays(*values), axis=0),
}
CONSTANTS = {"e": math.e, r"\pi": math.pi}
BRACKETS = {"(": ")", "[": "]", "{": "}", r"\{": r"\}"}
BARS = {"|": "|", r"\lvert": r"\rvert"}
RELATIONS = ("=", r"\approx", r"\le", r"\ge", "<", ">")
OPERATORS = ("+", "-", r"\pm", r"\cdot", r"\times", "/")
TERMINATORS = {None, ",", "&", r"\\", r"\end{bmatrix}", r"\rvert", *BRACKETS.values(), *RELATIONS, *OPERATORS}


def tokenize(tex):
    """Return the tokens of `tex`, without spacing, and without the braces around a single token."""
    tokens = []
    for token in TOKEN.findall(LAYOUT.sub(" ", tex).replace("{,}", "")):
        if token == "}" and tokens[-2:-1] == ["{"]:
            del tokens[-2]
        else:
            tokens.append(ALIASES.get(token, re.sub(r"^\\(mathrm|operatorname)", r"\\text", token)))
    return tokens


def evaluate_sides(tex, symbols):
    """Return the value of each side of `tex`, and the relations between them."""
    parser = Parser(tokenize(tex.strip().rstrip(".,")), symbols)
    sides, relations = [parser.parse_expression()], []
    while parser.peek() in RELATIONS:
        relations.append(parser.advance())
        sides.append(parser.parse_expression())
    parser.expect(None)
    return sides, relations


def multiply(left, right):
    """Return the matrix product if an operand is a matrix, and otherwise the elementwise product."""
    if np.ndim(left) and np.ndim(right) and 2 in (np.ndim(left), np.ndim(right)):
        product = (left[:, None] if np.ndim(left) == 1 else left) @ right
        return product.item() if product.size == 1 else product
    return left * right


class Parser:
    """A recursive-descent evaluator of `tokens`. `symbols` maps TeX fragments to values."""

    def __init__(self, tokens, symbols):
        self.tokens, self.index = tokens, 0
        self.symbols = {tuple(tokenize(name)): value for name, value in symbols.items()}
        self.bar_depth = 0

    def peek(self, offset=0):
        return self.tokens[self.index + offset] if self.index + offset < len(self.tokens) else None

    def advance(self):
        self.index += 1
        return self.peek(-1)

    def accept(self, *tokens):
        is_match = tuple(self.tokens[self.index : self.index + len(tokens)]) == tokens
        self.index += len(tokens) * is_match
        return is_match

    def expect(self, token):
        if self.peek() != token:
            raise ValueError(f"expected {token!r} at {' '.join(self.tokens[self.index :])!r}")
        self.index += 1

    def parse_expression(self):
        value = 0 if self.peek() in ("+", "-", r"\pm") else self.parse_term()
        while self.peek() in ("+", "-", r"\pm"):
            operator, term = self.advance(), self.parse_term()
            value = {"+": value + term, "-": value - term, r"\pm": np.array([value - term, value + term])}[
                operator
            ]
        return value

    def parse_term(self):
        value = self.parse_product()
        while self.peek() in (r"\cdot", r"\times", "/"):
            operator, operand = self.advance(), self.parse_product()
            value = value / operand if operator == "/" else multiply(value, operand)
        return value

    def parse_product(self):
        value = self.parse_factor()
        while self.peek() not in TERMINATORS and not (self.peek() == "|" and self.bar_depth):
            value = multiply(value, self.parse_factor())
        return value

    def parse_factor(self):
        value = self.parse_atom()
        while True:
            if self.accept("^", "T"):
                value = np.atleast_2d(value) if np.ndim(value) < 2 else value.T
            elif self.accept("^"):
                exponent = self.parse_atom()
                is_inverse = np.ndim(value) == 2 and exponent == -1
                value = np.linalg.inv(value) if is_inverse else np.float_power(value, exponent)
            elif self.accept("_", "+"):
                value = np.maximum(value, 0)
            elif self.accept("_"):
                indexes = tuple(round(index) for index in np.atleast_1d(self.parse_atom()))
                value = self.select_entry(value, indexes)
            elif self.accept("!"):
                value = np.vectorize(math.gamma)(value + 1)
            else:
                return value

    def select_entry(self, value, indexes):
        if isinstance(value, dict):
            return value[indexes[0] if len(indexes) == 1 else indexes]
        if min(indexes) < 1:
            raise IndexError(
                f"an array's subscripts start at 1; got {indexes}. Pass a dict for other indexes"
            )
        return value[tuple(index - 1 for index in indexes)]

    def parse_list(self, closing_token):
        values = [self.parse_expression()]
        while self.accept(","):
            values.append(self.parse_expression())
        self.expect(closing_token)
        return values

    def parse_call(self, function):
        if self.peek() in ("(", "[", r"\{"):
            return function(*self.parse_list(BRACKETS[self.advance()]))
        return function(self.parse_factor())

    def parse_atom(self):
        for name in sorted(self.symbols, key=len, reverse=True):
            if self.accept(*name):
                value = self.symbols[name]
                if callable(value):
                    return self.parse_call(value)
                return value if isinstance(value, dict) else np.asarray(value, dtype=float)[()]
        token = self.advance() or "the end"
        if token[0].isdigit():
            return float(token)
        if token in BRACKETS:
            values = self.parse_list(BRACKETS[token])
            return values[0] if len(values) == 1 else np.array(values)
        if token in BARS:
            self.bar_depth += 1
            (value,) = self.parse_list(BARS[token])
            self.bar_depth -= 1
            return np.abs(value)
        if token in FUNCTIONS:
            return self.parse_call(FUNCTIONS[token])
        if token in CONSTANTS:
            return CONSTANTS[token]
        match token:
            case r"\frac":
                return self.parse_argument() / self.parse_argument()
            case r"\binom":
                return math.comb(round(self.parse_argument()), round(self.parse_argument()))
            case r"\sqrt":
                return np.sqrt(self.parse_argument())
            case r"\sum" | r"\prod":
                return self.parse_reduction(np.sum if token == r"\sum" else np.prod)
            case r"\begin{bmatrix}":
                return self.parse_matrix()
        raise ValueError(f"no value for {token!r} in {' '.join(self.tokens[max(0, self.index - 1) :])!r}")

    def parse_argument(self):
        """Parse a braced group, or else exactly one token, which a longer symbol must not extend."""
        if self.peek() == "{":
            return self.parse_atom()
        parser = Parser([self.advance()], {})
        parser.symbols = self.symbols
        return parser.parse_atom()

    def parse_matrix(self):
        rows = [[self.parse_expression()]]
        while not self.accept(r"\end{bmatrix}"):
            if self.advance() != "&":
                rows.append([])
            rows[-1].append(self.parse_expression())
        return np.array(rows)

    def parse_reduction(self, reduce):
        """Parse a sum or product: a loop if it has both bounds, and otherwise a reduction of an array."""
        if self.peek() != "_" or self.peek(1) != "{" or self.peek(3) != "=":
            self.skip_subscript()
            return reduce(self.parse_term())
        variable = self.peek(2)
        self.index += 4
        (low,) = self.parse_list("}")
        self.expect("^")
        indexes = range(round(low), round(self.parse_argument()) + 1)
        start, outer_symbols, terms = self.index, self.symbols, []
        for index in indexes:
            self.index, self.symbols = start, {**outer_symbols, (variable,): index}
            terms.append(self.parse_term())
        self.symbols = outer_symbols
        # If the term is a whole array, as when `y_i` is a symbol, each index selects its own entry.
        if np.shape(terms[0]) == (len(indexes),):
            return reduce(np.diagonal(terms))
        return reduce(terms, axis=0)

    def skip_subscript(self):
        depth = int(self.accept("_") and self.advance() == "{")
        while depth:
            depth += {"{": 1, "}": -1}.get(self.advance(), 0)
