"""The reader of a text sheet: one student's responses, in lines such as "1a: (3, 2, 1/2)"."""

import re
from dataclasses import dataclass, field, replace
from pathlib import Path

from srmgen.catalog.rosters.headings import Role, classify_heading
from srmgen.catalog.rosters.student_columns import (
    EMAIL,
    STUDENT_ID,
    Identifier,
    StudentIdentity,
    normalize_name,
)
from srmgen.errors import SrmgenError
from srmgen.grading.labels import LABEL_LETTER, LABEL_NUMBER, resolve_label
from srmgen.grading.model import GradingLog, Submission, get_parts_by_label
from srmgen.grading.readers.key_check import GradingKey
from srmgen.grading.readers.scanned_sheet import REVISION_HEADING, SET_HEADING
from srmgen.grading.student_index import IdentityError
from srmgen.grading.student_matching import PaperRegistry
from srmgen.model.part import AnswerType, Part
from srmgen.tables import MAX_ROWS
from srmgen.tables.decoding import DecodedText, format_encoding_warning

COMMENT = re.compile(r"(?:^|\s)#.*|^```\w*$")
METADATA_LINE = re.compile(r"([a-z][a-z .'’-]{0,40}?)\s*[:：=]\s*(.*)", re.I)
HASH_BEFORE_ID = re.compile(r"(?i)(?<=\bid: )#(?=[0-9])")  # "ID: #0017" is not a comment.
ANSWER_WORDS = ("first", "last", "given", "family", "form")  # These can also start a response line.
# After a label: a colon, similar punctuation or whitespace. A point before a digit is a decimal point.
LABEL_TERMINATOR = r"(?:\s*(?P<end>[.)]*\s*[:：]|=|\)\.?|\.(?![0-9]))|(?<=[)\]])|\s|$)\s*(?P<rest>.*)"
LETTERED_LINE = re.compile(LABEL_NUMBER + LABEL_LETTER + LABEL_TERMINATOR, re.I)
NUMBERED_LINE = re.compile(LABEL_NUMBER + LABEL_TERMINATOR, re.I)
LETTER_ONLY_LINE = re.compile(r"\(?(?P<letter>[a-z])(?:\)[:.]?|:)\s*(?P<rest>.+)", re.I)
MULTILINE_TYPES = (AnswerType.MATRIX, AnswerType.VECTOR)

type _Metadata = dict[Role | str, str]  # by role, SET_HEADING or REVISION_HEADING


@dataclass
class _Entry:
    label: str
    line_number: int
    part: Part | None  # None when the paper has no such part
    lines: list[str] = field(default_factory=list)
    bracket_depth: int = 0  # of brackets still open

    def append_line(self, text: str) -> None:
        if text:
            self.lines.append(text)
            self.bracket_depth += sum(map(text.count, "([{")) - sum(map(text.count, ")]}"))

    @property
    def can_continue(self) -> bool:
        return self.bracket_depth > 0 or (self.part is not None and self.part.type in MULTILINE_TYPES)


def has_labeled_line(text: str) -> bool:
    """Return whether a line of `text` starts like "1a:" or "Q2)", which no class sheet row does."""
    return bool(re.search(rf"^ *{LABEL_NUMBER}(?:{LABEL_LETTER})?[:).](?![0-9])", text, re.I | re.M))


def read_text_sheet(path: Path, decoded: DecodedText, key: GradingKey, log: GradingLog) -> Submission:
    """Return the submission in `decoded`, the text of the file at `path`, to be graded against `key`.

    Errors in single lines are recorded in `log`. Raises SrmgenError if the student or paper is not
    identified, if the sheet is for another key, or if no label is on the paper.
    """
    text = decoded.text
    if not text.strip():
        raise SrmgenError(f"{path} is empty, so it holds no answers.")
    if text.count("\n") > MAX_ROWS:
        raise SrmgenError(f"{path} is over the limit of {MAX_ROWS:,} lines.")
    metadata, lines = _split_metadata(path, text)
    if mismatch := key.find_mismatch(metadata.get(SET_HEADING, ""), metadata.get(REVISION_HEADING, "")):
        raise SrmgenError(f"{path} was not marked: {mismatch}")
    identity = _build_identity(metadata)
    if not decoded.is_unicode:
        log.notes.append(format_encoding_warning(path, [*identity.names, *text.split("\n")]))
    paper_registry = PaperRegistry(key.problem_set)
    try:
        identification = paper_registry.identify_submission(identity, [metadata.get(Role.PAPER, "")])
    except IdentityError as error:
        raise SrmgenError(f"{path}: {error} The paper goes on a line such as 'Paper: A'.") from error
    if identification.note:
        log.notes.append(identification.note)
    student, paper = identification.student, identification.paper
    submission = Submission(replace(student, name=student.name or str(identity) or path.stem), paper)
    submission.has_duplicate_name = len(paper_registry.student_index.find_by_name(student.name)) > 1
    entries = _parse_entries(lines, get_parts_by_label(paper), log)
    if not any(entry.part for entry in entries):
        example_label = next(iter(get_parts_by_label(paper)))
        raise SrmgenError(
            f"{path} holds no answers to this paper. "
            f"One student's file has lines such as '{example_label}: 7.5'; "
            f"a class's has a header row such as 'student,paper,{example_label}'."
        )
    for entry in entries:
        _record_entry(entry, submission, log)
    submission.responses = dict.fromkeys(get_parts_by_label(paper), "") | submission.responses
    return submission


def _split_metadata(path: Path, text: str) -> tuple[_Metadata, list[tuple[int, str]]]:
    """Return the values of the lines of `text` such as "Name: Ana", and the other lines, numbered."""
    metadata: _Metadata = {}
    lines = []
    for line_number, raw_line in enumerate(text.split("\n"), 1):
        raw_line = raw_line.replace("\ufeff", "").replace("\u200b", "")
        line = COMMENT.sub("", HASH_BEFORE_ID.sub("", raw_line)).strip()
        metadata_match = METADATA_LINE.fullmatch(line)
        key = metadata_match[1].lower() if metadata_match else ""
        role = key if key in (SET_HEADING, REVISION_HEADING) else classify_heading(key)
        if metadata_match and key not in ANSWER_WORDS and role:
            value = normalize_name(metadata_match[2].strip("_ "))
            if value and metadata.setdefault(role, value) != value:
                name = role.name.lower().replace("_", " ") if isinstance(role, Role) else role
                raise SrmgenError(
                    f"{path}, line {line_number}: a second {name}. A text file holds one student."
                )
        elif key != "date":
            lines.append((line_number, line))
    return metadata, lines


def _build_identity(metadata: _Metadata) -> StudentIdentity:
    first_name, full_name, last_name = (
        metadata.get(role) for role in (Role.FIRST_NAME, Role.NAME, Role.LAST_NAME)
    )
    names = (
        [full_name, f"{first_name} {last_name}"]
        if first_name and last_name
        else [" ".join(filter(None, [first_name, full_name, last_name]))]
    )
    kinds = {Role.ID: STUDENT_ID, Role.EMAIL: EMAIL}
    identifiers = (Identifier(kind, metadata[role]) for role, kind in kinds.items() if role in metadata)
    return StudentIdentity(tuple(filter(None, names)), tuple(identifiers))


def _parse_entries(lines: list[tuple[int, str]], parts: dict[str, Part], log: GradingLog) -> list[_Entry]:
    entries: list[_Entry] = []
    follows_blank_line = False
    for line_number, line in lines:
        previous_entry = entries[-1] if entries else None
        if not line:
            pass
        elif parsed_label := _parse_label(line, parts, previous_entry):
            label, remainder = parsed_label
            entries.append(_Entry(label, line_number, parts.get(label)))
            entries[-1].append_line(remainder)
        elif previous_entry and (
            not follows_blank_line
            or not previous_entry.lines
            or previous_entry.bracket_depth > 0
            or _is_continuation_row(line, previous_entry)
        ):
            previous_entry.append_line(line)
        else:
            log.notes.append(f"line {line_number} has no label, so it was not marked: {line[:60]!r}")
        follows_blank_line = not line
    return entries


def _is_continuation_row(line: str, previous_entry: _Entry) -> bool:
    return previous_entry.can_continue and not line[0].isalpha()


def _parse_label(line: str, parts: dict[str, Part], previous_entry: _Entry | None) -> tuple[str, str] | None:
    """Return the label that starts `line` and the remainder, or None.

    `parts` disambiguates lines such as "1 A" and "10 30".
    """
    line = re.sub(r"^[-*•]\s+(?=\S+:)", "", line)  # a bullet
    lettered_match, numbered_match = LETTERED_LINE.fullmatch(line), NUMBERED_LINE.fullmatch(line)
    if lettered_match:
        label, remainder = lettered_match["number"] + lettered_match["letter"].lower(), lettered_match["rest"]
        resolved_label = resolve_label(label, parts)
        # Where problem 1 has one part, "1 A" and "1. (A) 7.5" choose option A.
        if (
            resolved_label == label
            or _has_colon(lettered_match)
            or (resolved_label and remainder and not parts[resolved_label].options)
        ):
            return resolved_label or label, remainder
        sole_part = parts.get(lettered_match["number"])
        if sole_part and sole_part.options:
            return sole_part.label, numbered_match["rest"] if numbered_match else line[
                lettered_match.end("number") :
            ]
        if not sole_part and (lettered_match["end"] or line[lettered_match.end("letter") :].startswith(")")):
            return label, remainder
    if numbered_match and (
        _has_colon(numbered_match) or _is_problem_number(numbered_match, parts, previous_entry)
    ):
        return numbered_match["number"], numbered_match["rest"]
    if previous_entry and (letter_match := LETTER_ONLY_LINE.fullmatch(line)):
        label = re.sub("[a-z]+$", "", previous_entry.label) + letter_match["letter"].lower()
        if label in parts and (
            previous_entry.lines or not previous_entry.part or not previous_entry.part.options
        ):
            return label, letter_match["rest"]
    return None


def _has_colon(match: re.Match[str]) -> bool:
    return (match["end"] or "").endswith((":", "："))


def _is_problem_number(match: re.Match[str], parts: dict[str, Part], previous_entry: _Entry | None) -> bool:
    """Return whether the number in `match`, which has no colon, is a label and not part of a response."""
    if match[0][0].isalpha():
        return True
    if match["end"]:
        return not (previous_entry and previous_entry.bracket_depth > 0 and not match["rest"])
    expects_continuation = previous_entry is not None and (
        previous_entry.can_continue or not previous_entry.lines
    )
    return match["number"] in parts and bool(match["rest"]) and not expects_continuation


def _record_entry(entry: _Entry, submission: Submission, log: GradingLog) -> None:
    label, response = entry.label, "\n".join(entry.lines)
    if not response:
        return
    if entry.part is None:
        log.errors.append(
            f"line {entry.line_number}: paper {submission.paper.id} has no part {label}. It was not marked."
        )
    elif not submission.record_response(label, response):
        log.errors.append(
            f"line {entry.line_number}: {label} has a different answer on {submission.locations[label]}."
        )
    else:
        submission.locations.setdefault(label, f"line {entry.line_number}")
