"""Classification of column headings by their text."""

import re
from enum import Enum, auto
from functools import lru_cache

from srmgen.tables import normalize_heading


class Role(Enum):
    """What a column says about a student."""

    NAME = auto()
    FIRST_NAME = auto()
    LAST_NAME = auto()
    ID = auto()
    EMAIL = auto()
    PAPER = auto()


# The keys of Student.lms_ids and Paper.lms_ids.
CANVAS_ID, SIS_ID, LOGIN = "canvas_id", "sis_id", "login"
ID_NUMBER, ORG_DEFINED_ID = "id_number", "org_defined_id"
MOODLE_PARTICIPANT = "moodle_participant"  # "Participant 123", in an assignment's grading worksheet
LMS_ID_HEADINGS = frozendict(
    {
        "canvas id": CANVAS_ID,
        "canvas user id": CANVAS_ID,
        "sis user id": SIS_ID,
        "sis id": SIS_ID,
        "sis login id": LOGIN,
        "login id": LOGIN,
        "login": LOGIN,
        "username": LOGIN,
        "user name": LOGIN,
        "id number": ID_NUMBER,
        "idnumber": ID_NUMBER,
        "identifier": MOODLE_PARTICIPANT,
        "orgdefinedid": ORG_DEFINED_ID,
        "org defined id": ORG_DEFINED_ID,
    }
)


def _split_words(words: str) -> frozenset[str]:
    return frozenset(words.split())


# A heading has a role only if all of its words belong to that role or to STOP_WORDS.
STOP_WORDS = _split_words(
    "what whats which is s are your my the of please enter type write give select choose here below "
    "and as it appears on in roster do did you have required "
    "student students candidate university school college campus"
)
FIRST_WORDS = _split_words("first given forename forenames")
LAST_WORDS = _split_words("last family surname")
NAME_WORDS = (
    _split_words("name names full legal preferred sortable display middle") | FIRST_WORDS | LAST_WORDS
)
NUMBER_WORDS = _split_words("number no num")
ID_WORDS = _split_words("id sid uid netid identification matriculation registration roll")
EMAIL_WORDS = _split_words("email address id institutional")
PAPER_WORDS = _split_words("paper version form")
PAPER_QUALIFIERS = _split_words("exam test quiz id letter code get sit take receive were given taking")
COMPOUND_WORD = re.compile(r"\b(first|last|full|student)(name|id)\b")
QUESTION_NUMBER = re.compile(r"^\s*[0-9]+\s*[.:)]\s+")
REMARK = re.compile(r"\s*\(.*|(?<=[?:.])\s.*", re.DOTALL)
DUPLICATE_SUFFIX = re.compile(r"(?<=[a-z])[0-9]$")  # Microsoft Forms exports a second "Name" as "Name2".
SCORE_PREFIX = re.compile(r"(points|feedback)\s[-–]\s", re.IGNORECASE)
SCORE_SUFFIX = re.compile(r"\[(score|feedback)\]$|\((real|feedback)\)$", re.IGNORECASE)


def find_column(header: list[str], headings: tuple[str, ...]) -> int | None:
    """The index of the first of `headings` that `header` has, ignoring case and punctuation."""
    normalized = [normalize_heading(cell) for cell in header]
    return next((normalized.index(heading) for heading in headings if heading in normalized), None)


def is_score_heading(heading: str) -> bool:
    """Whether a form or a Moodle gradebook uses `heading` for points or feedback."""
    return bool(SCORE_PREFIX.match(heading) or SCORE_SUFFIX.search(heading))


@lru_cache(maxsize=4096)
def classify_heading(heading: str) -> Role | None:
    """Return the role of `heading`, such as "Surname" or "What is your student ID? (8 digits)"."""
    if is_score_heading(heading):
        return None
    if normalize_heading(heading) in LMS_ID_HEADINGS:
        return Role.ID
    heading = QUESTION_NUMBER.sub("", heading)
    return _classify_words(heading) or _classify_words(REMARK.sub("", heading))


def _classify_words(heading: str) -> Role | None:
    text = DUPLICATE_SUFFIX.sub("", normalize_heading(heading.replace("#", " number ")))
    words = set(COMPOUND_WORD.sub(r"\1 \2", text).replace("e mail", "email").split())
    keywords = words - STOP_WORDS
    if not keywords:
        return Role.NAME if text in ("student", "students") else None
    if keywords <= NAME_WORDS:
        is_first, is_last = bool(keywords & FIRST_WORDS), bool(keywords & LAST_WORDS)
        if is_first != is_last:
            return Role.FIRST_NAME if is_first else Role.LAST_NAME
        return Role.NAME if is_first or keywords & {"name", "names"} else None
    if "email" in keywords and keywords <= EMAIL_WORDS:
        return Role.EMAIL
    if keywords & PAPER_WORDS and keywords <= PAPER_WORDS | PAPER_QUALIFIERS:
        return Role.PAPER
    if keywords <= ID_WORDS | NUMBER_WORDS | {"user"} and (
        keywords & ID_WORDS or words & {"student", "candidate"}
    ):
        return Role.ID
    return None


def has_role(header: list[str], *roles: Role) -> bool:
    """Return whether any heading in `header` has one of `roles`."""
    return any(classify_heading(heading) in roles for heading in header)
