"""The arithmetic grammar of responses, stored keys and follow-through formulas.

sum     = product (("+" | "-") product)*
product = signed (("*" | "/" | "x") signed | power | "%")*
signed  = ("+" | "-" | "$")* power
power   = atom "!"? ("^" signed)?
atom    = number | name | function argument | bracketed sum | "|" sum "|"
"""

from collections.abc import Mapping
from fractions import Fraction

from srmgen.answers.parsing import arithmetic
from srmgen.answers.parsing.arithmetic import (
    CONSTANTS,
    ONE,
    UNARY_FUNCTIONS,
    VARIADIC_FUNCTIONS,
    ZERO,
    Quantity,
    require_constant,
)
from srmgen.answers.parsing.limits import (
    MAX_NESTING_DEPTH,
    AnswerParseError,
    build_nesting_error,
    build_syntax_error,
)
from srmgen.answers.parsing.tokenizer import (
    BRACKETS,
    END,
    NAME,
    NUMBER,
    Token,
    tokenize_response,
    tokenize_stored_expression,
)

type Symbols = Mapping[str, Quantity]
VARIABLE = (ZERO, ONE)
_MAX_STORED_NESTING_DEPTH = 120
_FACTOR_START_KINDS = {NAME, *BRACKETS}
_LOG_BASES = frozendict({"log2": Fraction(2), "log10": Fraction(10)})
FUNCTIONS = {*UNARY_FUNCTIONS, *VARIADIC_FUNCTIONS, *_LOG_BASES}


class Parser:
    """A recursive-descent evaluator of the expression `text`, with variables from `symbols`.

    `stored` selects the syntax and limits of stored keys instead of those of responses.
    """

    def __init__(self, text: str, symbols: Symbols, *, stored: bool = False) -> None:
        self.text = text
        self.symbols = symbols
        self.stored = stored
        self.tokens = tokenize_stored_expression(text) if stored else tokenize_response(text)
        self.token_index = 0
        self.depth = 0
        self.open_bar_count = 0
        self.is_approximate = False
        self.has_percent_sign = False
        self.has_currency_sign = False

    def evaluate_expression(self) -> Quantity:
        """Return the value of the entire text. Raise `AnswerParseError` if any of it is invalid."""
        value = self._parse_sum()
        self._expect_token(END)
        return arithmetic.drop_guard_digits(value) if self.is_approximate else value

    @property
    def _next_token(self) -> Token:
        return self.tokens[self.token_index]

    def _accept_token(self, kind: str) -> bool:
        is_match = self.tokens[self.token_index].kind == kind
        self.token_index += is_match
        return is_match

    def _expect_token(self, kind: str) -> None:
        if not self._accept_token(kind):
            raise build_syntax_error(self.text[self._next_token.start :])

    def _parse_sum(self) -> Quantity:
        value = self._parse_product()
        while (sign := self._next_token.kind) in ("+", "-"):
            self.token_index += 1
            term = self._parse_product()
            value = arithmetic.add(value, term if sign == "+" else arithmetic.negate(term))
        return value

    def _parse_product(self) -> Quantity:
        value = self._parse_signed()
        after_division = False
        while True:
            token = self._next_token
            if token.kind in ("*", "/") or self._is_multiplication_x(token):
                self.token_index += 1
                after_division = token.kind == "/"
                operation = arithmetic.divide if after_division else arithmetic.multiply
                value = operation(value, self._parse_signed())
            elif self._accept_token("%"):
                self.has_percent_sign = True
                value = arithmetic.divide(value, Fraction(100))
            elif self._implies_product(token):
                factor = self._parse_power()
                # 1/2x can only be x/2 in a polynomial, but 6/2(1+2) is ambiguous.
                if after_division and not isinstance(factor, tuple):
                    raise AnswerParseError("A product after / can be read in two ways: add brackets or a *.")
                value = arithmetic.multiply(value, factor)
            else:
                return value

    def _is_multiplication_x(self, token: Token) -> bool:
        if token.text != "x" or self.stored:
            return False
        following = self.tokens[self.token_index + 1 : self.token_index + 3]
        if "x" in self.symbols:
            return [token.text for token in following] == ["10", "^"]
        return following[0].kind != END

    def _implies_product(self, token: Token) -> bool:
        if token.kind == NUMBER:
            previous_token = self.tokens[self.token_index - 1]
            return previous_token.kind == ")" and previous_token.start + 1 == token.start
        return token.kind in _FACTOR_START_KINDS or (token.kind == "|" and not self.open_bar_count)

    def _parse_signed(self) -> Quantity:
        is_negative = False
        while (sign := self._next_token.kind) in ("+", "-", "$"):
            self.token_index += 1
            is_negative ^= sign == "-"
            self.has_currency_sign |= sign == "$"
        value = self._parse_power()
        return arithmetic.negate(value) if is_negative else value

    def _parse_power(self) -> Quantity:
        if self.depth > (_MAX_STORED_NESTING_DEPTH if self.stored else MAX_NESTING_DEPTH):
            raise build_nesting_error()
        self.depth += 1
        value = self._parse_atom()
        if self._accept_token("!"):
            value = arithmetic.factorial(require_constant(value))
        if self._accept_token("^"):
            exponent = self._validate_exponent(self._parse_signed())
            self.is_approximate |= exponent.denominator != 1
            value = (
                arithmetic.exp(exponent)
                if value is arithmetic.E
                else arithmetic.raise_to_power(value, exponent)
            )
        self.depth -= 1
        return value

    def _validate_exponent(self, value: Quantity) -> Fraction:
        if not self.stored:
            arithmetic.check_exponent(require_constant(value))
        return require_constant(value)

    def _parse_atom(self) -> Quantity:
        token = self._next_token
        self.token_index += 1
        if token.kind == NUMBER:
            return token.value
        if token.kind in BRACKETS:
            outer_bar_count, self.open_bar_count = self.open_bar_count, 0
            value = self._parse_sum()
            self._expect_token(BRACKETS[token.kind])
            self.open_bar_count = outer_bar_count
            return value
        if token.kind == "|":
            self.open_bar_count += 1
            value = abs(require_constant(self._parse_sum()))
            self._expect_token("|")
            self.open_bar_count -= 1
            return value
        name = token.text.lower()
        if token.text in self.symbols and not (name in FUNCTIONS and self._next_token.kind == "("):
            return self.symbols[token.text]
        if name in CONSTANTS:
            self.is_approximate = True
            return CONSTANTS[name]
        if name in VARIADIC_FUNCTIONS:
            return VARIADIC_FUNCTIONS[name](*self._parse_arguments())
        if name in FUNCTIONS:
            return self._parse_call(name)
        raise build_syntax_error(self.text[token.start :])

    def _parse_arguments(self) -> list[Fraction]:
        opening = self._next_token.kind if self._next_token.kind in BRACKETS else "("
        self._expect_token(opening)
        values = [require_constant(self._parse_sum())]
        while self._accept_token(","):
            values.append(require_constant(self._parse_sum()))
        self._expect_token(BRACKETS[opening])
        return values

    def _parse_call(self, name: str) -> Fraction:
        base = _LOG_BASES.get(name)
        if name == "log" and self._accept_token("_"):
            base = require_constant(self._parse_power())
        # ln(2)^2 squares the logarithm; ln 2^2 squares the 2.
        argument = require_constant(
            self._parse_atom() if self._next_token.kind in BRACKETS else self._parse_signed()
        )
        if name == "exp":
            self._validate_exponent(argument)
        value = UNARY_FUNCTIONS.get(name, arithmetic.ln)(argument)
        if base is not None:
            value = require_constant(arithmetic.divide(value, arithmetic.ln(base)))
        self.is_approximate |= not (name in ("abs", "factorial") or (name == "sqrt" and value**2 == argument))
        return value
