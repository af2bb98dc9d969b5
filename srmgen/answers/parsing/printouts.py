"""Output of calculators, R, Python, numpy, pandas and spreadsheets, rewritten as plain values."""

import re

from srmgen.answers.parsing.words.remarks import withdraws_answer

_NUMBER = r"[-+]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?"
_NUMBER_CELL = re.compile(_NUMBER)
_REWRITES = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (
            r"^(?:>|>>>|In ?\[[0-9]+\]:) [^\n]*\n(?=\s*(?:[-0-9\[]|array|np\.|Out|#))",
            "",
        ),  # the echoed command
        (r"(?m)^(?:##|#>) ?|^Out ?\[[0-9]+\]:\s*", ""),
        # "2e - 5" is arithmetic on Euler's number. Every other spacing is an exponent.
        (r"(?<=[0-9.]) ?(?:EE?|\*\^) ?([-+]?) ?(?=[0-9])", r"e\1"),
        (r"(?<=[0-9.]) ?e(?: ([-+])|([-+]) )(?=[0-9])", r"e\1\2"),
        (r"(\.[0-9]+) ?e ([-+]) (?=[0-9])", r"\1e\2"),
        (r"(?<=[0-9]e)\(([-+]?[0-9]+)\)", r"\1"),
        (r"\b(?:np|numpy|math|torch|sympy|sp)\.(?=[a-zA-Z])", ""),
        (r",\s*dtype=[\w'<]+(?=\))", ""),
        (r"\b(True|False)_", r"\1"),
        (rf"\b(?:(?:u?int|float)[0-9]*|Decimal|Float|Integer|array|tensor)\('?({_NUMBER})'?\)", r"(\1)"),
        (r"\b(?:Fraction|Rational)\((-?[0-9]+), ?([0-9]+)\)", r"(\1/\2)"),
        (r"\b(?:array|tensor)\((\[[^()]*\])\)", r"\1"),
        (r"(?<=[\[(, ])'([-+.\w/*() ]+)'(?=[,\])])", r"\1"),
        (r"^([0-9]+)L$", r"\1"),
        (r"^(-?0\.000) ([0-9]{1,3})$", r"\1\2"),
    )
]
_R_VECTOR_INDEX = re.compile(r"(?m)^ *\[[0-9]+\] +")
_R_COLUMN_HEADER = re.compile(r"^(?:\s*\[, ?[0-9]+\])+\s*")
_R_ROW_INDEX = re.compile(r"\s*\[ ?[0-9]+,\]\s*")
_SERIES_FOOTER = re.compile(r"\s+(?:Name: [^\n,]*, )?dtype: \w+$")
_PERCENT_HEADER = re.compile(r"(?<=[0-9]) %")  # R's confint() prints "2.5 %"


def _is_number(cell: str) -> bool:
    return _NUMBER_CELL.fullmatch(cell) is not None


def _is_name(cell: str) -> bool:
    return re.fullmatch(r"\(Intercept\)|[A-Za-z][\w.:^()]*|[0-9.]+%", cell) is not None


def _convert_series(body: str) -> str | None:
    """The values of a pandas Series, whose rows each hold an index and a value."""
    cells = body.split()
    if len(cells) % 2 or not all(map(_is_number, cells[1::2])):
        return None
    return ", ".join(cells[1::2])


def _convert_table(text: str) -> str | None:
    """The values under a header row: R's named vector or matrix, or a pandas DataFrame."""
    header, *rows = (line.split() for line in _PERCENT_HEADER.sub("%", text).splitlines() if line.strip())
    if not rows or any(len(row) != len(rows[0]) for row in rows):
        return None
    is_named = all(map(_is_name, header))
    if len(rows[0]) == len(header) + 1:
        index = [row[0] for row in rows]
        is_sequential = any(index == [str(n + start) for n in range(len(rows))] for start in (0, 1))
        has_default_header = header == [str(n) for n in range(len(header))] and index[0] == "0"
        if not ((is_named or has_default_header) and (is_sequential or all(map(_is_name, index)))):
            return None
        rows = [row[1:] for row in rows]
    elif len(rows[0]) != len(header) or not is_named or not (len(header) > 1 or header == ["(Intercept)"]):
        return None

    if not all(_is_number(cell) for row in rows for cell in row) or withdraws_answer(
        " ".join(header).lower()
    ):
        return None
    return "\n".join(", ".join(row) for row in rows)


def convert_printout(text: str) -> str:
    """`text` without the type names, indices and headers that software prints around a value."""
    for pattern, replacement in _REWRITES:
        text = pattern.sub(replacement, text)
    text = text.strip()
    if text.startswith("[1] "):
        return " ".join(_R_VECTOR_INDEX.sub("", text).split())
    body = _R_COLUMN_HEADER.sub("", text)
    if _R_ROW_INDEX.match(body):
        return _R_ROW_INDEX.sub("\n", body).strip()
    if footer := _SERIES_FOOTER.search(text):
        return _convert_series(text[: footer.start()]) or text
    return (_convert_table(text) or text) if "\n" in text else text
