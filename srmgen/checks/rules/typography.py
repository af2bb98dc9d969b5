"""The `clean` rules: printed text has no formatting errors in any output format."""

import re
from functools import lru_cache

from srmgen.checks.results import Violation, format_excerpt
from srmgen.checks.rules.passages import Passage, parse_passages
from srmgen.checks.rules.width import describe_overflow
from srmgen.errors import SrmgenError
from srmgen.model.problems import Problem
from srmgen.render.markdown.parser import FIGURE_SCHEME
from srmgen.render.math.mathml import convert_to_mathml

type _PatternRule = tuple[str, str, str]  # regex, rule in the `clean` group, description
type _Defect = tuple[str, str, str]  # rule in the `clean` group, description, excerpt

_PLURAL_NOUNS = (
    "observations|predictors|variables|coefficients|parameters|degrees|knots|points|rows|columns|folds|trees"
    "|clusters|components|leaves|nodes|splits|claims|policies|years|months|quarters|weeks|days|periods|steps"
    "|units|dollars|terms|models|neighbou?rs|errors|values|levels|classes|categories|lags|times|cases|samples"
)
_WORDS_BEFORE_COUNT = (
    "has|have|had|with|of|the|are|is|and|on|only|for|to|uses?|by|in|from|after|next|last|gives|at"
)
_FLOAT_NOISE_PATTERN = (r"\d\.\d{11,}|\d\.\d+e[-+]\d\d", "noise", "float noise")
_UNRENDERED_CODE_PATTERN = (
    r"<<|>>|<%|%>|\b(?:nan|zoo|Fraction\(|Rational\()|\*\*",
    "leftover",
    "code left in the text",
)
MATH_VIOLATION_PATTERNS = (
    (r"(?:[-+]|\\pm|\\times|\\cdot)\s*[-+]\s*(?:\d|\\[dt]?frac)", "signs", "two signs in a row"),
    (r"(?:^|[=(\[{&,]|\\approx)\s*-\s*0(?:\.0+)?(?![\d.])", "signs", "minus zero"),
    (
        r"(?<![\w.,}^])[01](?:\\,| )?(?:[a-zA-Z]|\\(?:beta|lambda)\b)",
        "coefficient",
        "a coefficient of 0 or 1",
    ),
    (r"(?<![\\a-zA-Z{])(?:sqrt|exp|log)\(|\b(?:None|True|False)\b", "leftover", "code left in the maths"),
    _FLOAT_NOISE_PATTERN,
    _UNRENDERED_CODE_PATTERN,
)
PROSE_VIOLATION_PATTERNS = (
    (r"\\[a-zA-Z]+|[_^]\{|\$(?!\d)", "maths", "TeX outside maths"),
    (r"^\|.*\|$", "maths", "a table row outside a table"),
    (r"[-+] -\d", "signs", "two signs in a row"),
    (r"(?<![\w.])-0(?:\.0+)?(?![.\d]*\d)", "signs", "minus zero"),
    _FLOAT_NOISE_PATTERN,
    _UNRENDERED_CODE_PATTERN,
)
_PLURAL = re.compile(rf"(?:^|\b(?:{_WORDS_BEFORE_COUNT}) |[,=(] ?)\$?1\$? (?:{_PLURAL_NOUNS})\b")
_LABELS = re.compile(r"\\(?:text|mathrm|operatorname)\{[^{}]*\}|_\{[^{}]*\}|_\w")
_COMPILED_PATTERNS = frozendict(
    {pattern: re.compile(pattern) for pattern, _, _ in MATH_VIOLATION_PATTERNS + PROSE_VIOLATION_PATTERNS}
)


def find_formatting_violations(problem: Problem) -> list[Violation]:
    """Return the `clean` violations in all the text of `problem`."""
    texts = [("question", problem.question), ("hint", problem.hint), ("solution", problem.method)]
    texts += [("solution", text) for section in problem.solution_sections for text in section]
    for part in problem.parts:
        texts.append((f"prompt of '{part.id}'", part.prompt))
        texts.append((f"hint of '{part.id}'", part.hint))
        texts += [(f"option of '{part.id}'", option.text) for option in part.options]
        texts += [(f"feedback for '{mistake.id}'", mistake.feedback) for mistake in part.mistakes]
    violations = []
    for location, markdown in texts:
        for passage in parse_passages(markdown):
            defects = list(_find_passage_defects(passage.source))
            defects += [
                ("figure", "no such figure", image)
                for image in passage.images
                if image.startswith(FIGURE_SCHEME)
                and image.removeprefix(FIGURE_SCHEME) not in problem.figures
            ]
            violations += [
                Violation(
                    f"clean.{rule}",
                    f"{location}: {description}: {excerpt}",
                    f"{location.split()[0]} {description[:11]}",
                )
                for rule, description, excerpt in defects
            ]
    return violations


@lru_cache(maxsize=4096)
def _find_passage_defects(source: str) -> tuple[_Defect, ...]:
    """Return the defects in the Markdown block `source`."""
    (passage,) = parse_passages(source)
    defects = [defect for text in passage.prose for defect in _find_prose_defects(text)]
    for tex in passage.formulas:
        defects += _find_formula_defects(tex)
    if plural_match := not passage.code and _PLURAL.search(source):
        defects.append(("plural", "a plural after 1", format_excerpt(source, *plural_match.span())))
    if "$$" in source.replace(r"\$", "") and not passage.display and not passage.code:
        defects.append(("maths", "$$ needs a blank line before and after it", format_excerpt(source)))
    return (*defects, *_find_layout_defects(passage))


@lru_cache(maxsize=8192)  # The text between two formulas is usually the same in every draw.
def _find_prose_defects(text: str) -> list[_Defect]:
    return _find_pattern_defects(text, PROSE_VIOLATION_PATTERNS)


@lru_cache(maxsize=8192)
def _find_formula_defects(tex: str) -> list[_Defect]:
    # Mask subscripts and \text, so that x_{1j} does not match as a coefficient of 1.
    return _find_pattern_defects(
        _LABELS.sub(lambda label: "_" if label[0][0] == "_" else "□", tex), MATH_VIOLATION_PATTERNS
    )


def _find_layout_defects(passage: Passage) -> list[_Defect]:
    try:
        for tex in passage.inline:
            convert_to_mathml(tex, False)
        overflow = describe_overflow(passage)
    except SrmgenError as error:
        return [("maths", "unknown TeX", " ".join(str(error).split()))]
    return [("width", overflow, format_excerpt(passage.source))] if overflow else []


def _find_pattern_defects(text: str, patterns: tuple[_PatternRule, ...]) -> list[_Defect]:
    return [
        (rule, description, format_excerpt(text, *match.span()))
        for pattern, rule, description in patterns
        if (match := _COMPILED_PATTERNS[pattern].search(text))
    ]
