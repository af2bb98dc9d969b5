"""Parsing and storing the exam date."""

import re
from datetime import date

from srmgen.errors import UsageError
from srmgen.study.history.store import History

SETTING_NAME = "exam_date"
CLEAR_KEYWORD = "none"
MAX_DAYS_AHEAD = 3 * 365  # a later date is almost certainly a mistyped year


def parse_exam_date(text: str, today: date) -> date | None:
    """Return the date in `text`, or None for `CLEAR_KEYWORD`.

    Raise `UsageError` unless it is year, month and day, from `today` to `MAX_DAYS_AHEAD` days later.
    """
    text = text.strip()
    if text.lower() == CLEAR_KEYWORD:
        return None
    if not (match := re.fullmatch(r"(\d{4})[-/.](\d\d?)[-/.](\d\d?)", text)):
        raise UsageError(f"The exam date must be YYYY-MM-DD, like today's {today}; got {text[:40]!r}.")
    try:
        exam_date = date(*map(int, match.groups()))
    except ValueError as error:
        raise UsageError(f"The exam date {text} does not exist: {error}.") from error
    if exam_date < today:
        raise UsageError(f"The exam date {exam_date} is in the past; today is {today}.")
    if (exam_date - today).days > MAX_DAYS_AHEAD:
        raise UsageError(f"The exam date {exam_date} is more than three years away. Check its year.")
    return exam_date


def load_exam_date(history: History) -> date | None:
    """Return the exam date in `history`, which may have passed, or None if none is set."""
    text = history.get_setting(SETTING_NAME)
    return date.fromisoformat(text) if text else None


def save_exam_date(history: History, exam_date: date | None) -> None:
    """Store `exam_date` in `history`. None clears it."""
    history.set_setting(SETTING_NAME, exam_date.isoformat() if exam_date else None)
