"""Labels and equality chains: "RSS = 20/2 = 10" has one label and two terms."""

import re
from collections.abc import Callable

from srmgen.answers.parsing.brackets import mask_bracket_contents
from srmgen.answers.parsing.grammar import FUNCTIONS
from srmgen.answers.parsing.limits import AnswerParseError, build_syntax_error
from srmgen.answers.parsing.words.remarks import HEDGE_WORDS

# An equality symbol or phrase (group 1), or else a colon, "is" or "are".
_CHAIN_SEPARATOR = re.compile(
    r"(:?=+>?|~=?|->|(?<![a-z])(?:equals|(?:is )?equal to)(?![a-z]))|:|(?<![a-z])(?:is|are)(?![a-z])"
)
# Text before the value: a part label, R's "[1]" or assignment, or words such as "so" and "I got".
_RESPONSE_PREFIX = re.compile(
    r"\(?q?[0-9]{0,3}[a-df-h]\) +|\[1\] +|[a-z][\w.]* *<- +|[^\W\d]\w* in (?=[(\[])"
    r"|[0-9]{1,2}\. +(?=-?[0-9]*\.[0-9]+$)|(?:(?:so|thus|hence|therefore|it'?s|i (?:get|got)|answer\.?|ans\.?"
    r"|rss|sse|mse|se|df|ci),? +(?![-+*/] ))+"
)
# The value again in brackets: "2/3 (0.667)", "0.04 (4%)", "16 ($16,000)", "ln 3 (about 1.1)".
_RESTATED_VALUE = re.compile(
    r"(?: *\( *(?:=|~|about |approx\.? )|(?<=[0-9%]) \((?=[0-9.]+ ?%\))"
    r"|(?<=[0-9a-z]) \((?=\$[1-9][0-9,.]*\)|[0-9.]+ (?:thousand|million)[a-z ]*\))"
    r"|(?:(?<=/[0-9])|(?<=/[0-9]{2})|(?<=%)) \((?=-?[0-9]*\.[0-9]{2,}\)))([^()]*)\)$"
)
_BARE_NAME = re.compile(r"[a-z]|1e|max|min|exp|or")  # OR is an odds ratio
# A word or symbol that makes a label a hedge, a negation or an inequality.
_HEDGE = re.compile(
    rf"(?<![a-z])(?:{HEDGE_WORDS}|not|never|than|least(?![ -]squares)|most|cannot)(?![a-z])|n't"
    rf"|[<>≤≥≠±?]|[!/+\-]$"
)
# Names of quantities that are written with an operator or start with a number.
_COMPOUND_NAME = re.compile(
    r"(?:[∑σ]|sum(?: of)?) ?(?:[a-z]\w*|\([^()]*\))\^[({]?2[)}]?"
    r"|(?<![a-z])(?:r|s|sigma|chi|rho|tau|eta|[σχρτη])(?:[ _-]?hat)?(?:_?[(\[{][^()]*[)\]}]|_?[a-z0-9]{1,3})?"
    r"\^[({]?2[)}]?(?![0-9])"
    r"|\(?x ?(?:'|\^[({]?t[)}]?|t) ?\*? ?w?[xy]\)?(?:\^[({]?-1[)}]?)?|\^[({]?t[)}]?|\^(?= *$|_"
    r"|\((?![-0-9]+\)))"
    r"|(?:-2 ?\*? ?)?(?:log|ln) ?[-(]?(?:odds|l(?:ik(?:elihood)?)?)\b\)?|(?:log|ln) ?[(\[]+(p"
    r"|pi)\)? ?/[ (]+1 ?- ?\1[)\]]+"
    r"|(?:exp|e\^)[({]?(?:b|beta|β)_?[0-9]?[)}]?|\|[tz]\||\^?[({]?\*[)}]?$"
    r"|[0-9.]+ ?%|[0-9]+(?:st|nd|rd|th|[- ](?:step|fold|year|month|period|day|sided|tailed|nn|means)s?)\b"
    r"|(?<=[a-zα-ω0-9])-(?=[a-z]{3})|(?<=[a-z]{3})-(?=[a-z])|^q?[0-9]+[a-z]?[.)] "
)
# An arithmetic operator, a function call or an operation in words.
_OPERATION = re.compile(
    r"[-+*/^|!]|^\.?[0-9]|^[(\[]#+[)\]](?! ?[a-z]{2})|^(?:twice|half|double|minus|negative) [a-z]$"
    r"|(?<![a-z])(?:sqrt|cbrt|exp|ln|log(?:2|10)?|abs|sin|cos|tan) ?(?:[({]|[a-z]$)"
    r"|(?<![a-z])[a-qt-z] (?:squared|cubed)$|(?<![a-z])[a-z] (?:plus|minus|times|over) [a-z0-9]"
)
_NAME_LIST = re.compile(r"[(\[][^\W\d][\w{} ]*(?:[,; ] *[^\W\d][\w{}]*)+[)\]](?:'|name)?")  # (b0, b1)
_SELF_PRODUCT = re.compile(r"([a-z]) ?\((?:\1 ?[-+]|[0-9]+ ?[-+] ?\1)")  # x(x + 1)
_UNKNOWNS = set("abcxyz") | {"xy"}
# Several consecutive words, or a number followed by a word.
_PROSE = re.compile(r"[\w)],? +[^\W\d]{2,} +\w|^[^a-z]*[0-9],? +[a-z]")
# A number or a bracketed list, followed by a separator or a word.
_STARTS_WITH_VALUE = re.compile(r"[-+$]*(?:[0-9.]+(?:/[0-9]+)?%?|[(\[]#*[)\]])(?:\s*[,;\n]|\s+[a-z])")
# "e" or "pi" used as the name of a residual or a probability.
_CONSTANT_AS_NAME = re.compile(r"(?:e|pi)(?:$|[(\[_'0-9])|pi */ *\(1 *- *pi\)$|1 *- *pi$")
_TRAILING_LABEL = re.compile(r"[^\W\d](?:_?[0-9]|\([^()]\))?|[rtm]ss|ss[ert]|mse|se|df")  # 16 = RSS
_WORD = re.compile(r"[^\W\d_]+")


def is_label(text: str, *, is_first: bool = True) -> bool:
    """Return whether `text` is a name that can be discarded. `is_first` is true if it starts the response."""
    masked = mask_bracket_contents(text)
    if _HEDGE.search(masked) or (
        _STARTS_WITH_VALUE.match(masked) and (not is_first or re.search("[,;\n]", masked))
    ):
        return False
    return any(word not in FUNCTIONS and word != "e" for word in _WORD.findall(text))


def is_expression(label: str) -> bool:
    """Whether `label` operates on an unknown, as "2x" and "x^2" do, so that its value is not the answer's.

    "R^2" and "p-value" are names, and a formula over several quantities, such as "SSE/(n - 2)", defines one.
    """
    text = _COMPOUND_NAME.sub("name", label)
    if _SELF_PRODUCT.match(text):
        return True
    if _NAME_LIST.fullmatch(text) or not _OPERATION.search(mask_bracket_contents(text)):
        return False
    names = set(re.findall(r"[^\W\d]\w*", text)) - FUNCTIONS - {"e"}
    return len(names) < 2 or names <= _UNKNOWNS or _PROSE.search(text) is not None


def _reject_expression(label: str) -> None:
    if is_expression(label):
        raise AnswerParseError(f'"{label[:40]}" is an expression, not a label. Give the value alone.')


def parse_equality_chain[Term](text: str, parse_term: Callable[[str], Term]) -> list[Term]:
    """Apply `parse_term` to each term of the equality chain `text`, skipping labels."""
    if prefix := _RESPONSE_PREFIX.match(text):
        text = text[prefix.end() :]
    text = _RESTATED_VALUE.sub(r" = \1", text) if text.endswith(")") else text
    if not _CHAIN_SEPARATOR.search(text):
        return [parse_term(text)]
    terms: list[Term] = []
    position = 0
    for separator in _CHAIN_SEPARATOR.finditer(mask_bracket_contents(text)):
        segment, is_first = text[position : separator.start()].strip(), not position
        position = separator.end()
        if not segment or (not terms and (_CONSTANT_AS_NAME.match(segment) or _BARE_NAME.fullmatch(segment))):
            continue
        if not separator[1] and not terms and is_label(segment, is_first=is_first):
            if is_first and separator[0] != ":":
                _reject_expression(segment)
            continue
        try:
            terms.append(parse_term(segment))
        except AnswerParseError:
            if terms or not is_label(segment, is_first=is_first):
                raise
            if is_first:
                _reject_expression(segment)
        else:
            if not separator[1] and not separator[0].isalpha():  # 2:3 is not a chain
                raise build_syntax_error(text[separator.start() :])
    last_segment = text[position:].strip()
    try:
        return [*terms, parse_term(last_segment)]
    except AnswerParseError:
        if terms and text[:position].endswith("=") and _TRAILING_LABEL.fullmatch(last_segment):
            return terms
        raise
