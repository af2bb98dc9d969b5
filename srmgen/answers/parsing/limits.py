"""Input limits that bound parsing time, and the parser's errors."""

from srmgen.errors import SrmgenError

MAX_RESPONSE_LENGTH = 2000
MAX_NESTING_DEPTH = 30
MAX_LITERAL_DIGITS = 100
MAX_EXPONENT = 400
MAX_POLYNOMIAL_DEGREE = 20
MAX_BIT_LENGTH = 3000  # of any numerator or denominator of an intermediate value: about 900 digits


class AnswerParseError(SrmgenError):
    """Text is not a valid value of the expected type. The message is plain text for the student."""


def build_syntax_error(remainder: str) -> AnswerParseError:
    """Return an error that quotes `remainder`, the text from the position where parsing failed."""
    remainder = "".join(
        character if character.isprintable() else "?" for character in " ".join(remainder.split())[:41]
    )
    if not remainder:
        return AnswerParseError("The answer stops before it is complete.")
    return AnswerParseError(
        f'Could not read "{remainder if len(remainder) <= 40 else remainder[:37] + "..."}".'
    )


def build_nesting_error() -> AnswerParseError:
    """Return the error for nesting deeper than MAX_NESTING_DEPTH."""
    return AnswerParseError(f"The answer is nested more than {MAX_NESTING_DEPTH} deep.")
