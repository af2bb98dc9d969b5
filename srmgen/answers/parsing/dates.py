"""Detection of fractions that a spreadsheet has converted to dates."""

import re

from srmgen.answers.parsing.limits import AnswerParseError

_MONTHS = "jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec"
_DAY = "0?[1-9]|[12][0-9]|3[01]"
_YEAR = "(?:19|20)[0-9]{2}"
_TIME = r"(?:[ t][0-9]{1,2}:[0-9:.]+(?: ?[ap]m)?)?"
_DATE_PATTERNS = [
    re.compile(pattern + _TIME)
    for pattern in (
        rf"{_YEAR}([-/])(?P<numerator>0[1-9]|1[0-2])\1(?P<denominator>{_DAY})",
        rf"(?P<numerator>{_DAY})([-/.])(?P<denominator>{_DAY})\2{_YEAR}",
        rf"(?P<numerator>{_DAY})/(?P<denominator>{_DAY})/[2-4][0-9]",
        rf"(?P<denominator>{_DAY})[- /.]+(?P<numerator>{_MONTHS})[a-z]*(?:[- /][0-9]{{2,4}})?",
        rf"(?P<numerator>{_MONTHS})[a-z]*[- /.]+(?P<denominator>[0-9]{{1,4}})(?:,? {_YEAR})?",
    )
]


def reject_date(text: str) -> None:
    """Raise `AnswerParseError`, naming the probable fraction, if `text` is a date."""
    if len(text) < 5 or len(text) > 32:
        return
    for pattern in _DATE_PATTERNS:
        if date := pattern.fullmatch(text):
            numerator = (
                int(date["numerator"])
                if date["numerator"].isdigit()
                else _MONTHS.split("|").index(date["numerator"]) + 1
            )
            denominator = int(date["denominator"])
            raise AnswerParseError(
                f"This is a date. A spreadsheet probably made it from the fraction {numerator}/{denominator} "
                f"(or {denominator}/{numerator} where the day comes first)."
            )
