"""The reader of overrides.csv, which resolves each row to its students and parts."""

from fractions import Fraction
from pathlib import Path
from typing import NamedTuple

from srmgen.catalog.rosters.headings import find_column
from srmgen.catalog.rosters.name_matching import compare_names
from srmgen.catalog.rosters.reader import Student
from srmgen.catalog.rosters.student_columns import StudentIdentity, select_student_columns
from srmgen.common.text import format_count, format_truncated_list
from srmgen.errors import SrmgenError
from srmgen.grading.model import AcceptedAnswer, GradingLog, Submission, format_points, parse_points
from srmgen.grading.overrides.accepted import parse_accepted_answer, translate_answer
from srmgen.grading.overrides.questions import Question, describe_matches, find_counterparts, find_question
from srmgen.grading.overrides.rules import OverrideRules, PartRule, RulesByLabel, TotalRule
from srmgen.grading.points import parse_adjustment, parse_bounded_points
from srmgen.grading.student_index import StudentIndex
from srmgen.grading.student_matching import PaperRegistry
from srmgen.model.problems import Paper, ProblemSet
from srmgen.tables import HeaderNotFoundError, normalize_heading, read_table

OVERRIDES_FILE = "overrides.csv"
OVERRIDES_HEADER = "student,id,part,points,comment,paper,accept"
PART_HEADINGS, POINTS_HEADINGS, COMMENT_HEADINGS, ACCEPT_HEADINGS = (
    ("part", "label", "question"),
    ("points", "score", "mark"),
    ("comment", "note"),
    ("accept", "accepted", "also accept"),
)
EVERYBODY, TOTAL, FULL_POINTS, DROP = "*", "total", "full", "drop"


class _OverrideRow(NamedTuple):
    location: str
    submission: Submission | None  # None for everybody
    paper: Paper | None  # from the paper column
    label: str
    points: str
    comment: str
    accept: str


def _is_header(cells: list[str]) -> bool:
    return all(
        find_column(cells, headings) is not None
        for headings in (PART_HEADINGS, POINTS_HEADINGS + ACCEPT_HEADINGS)
    )


def read_overrides(
    path: Path, problem_set: ProblemSet, submissions: list[Submission], log: GradingLog
) -> OverrideRules:
    """Return the rules in the file at `path`, and add the answers that it accepts to `submissions`.

    Each rejected row, and what each `*` row matches in `problem_set`, is recorded in `log`.
    """
    try:
        table = read_table(path, _is_header)
    except HeaderNotFoundError as error:
        raise SrmgenError(
            f"{path} needs the header '{OVERRIDES_HEADER}'. {error.first_row_description}"
        ) from error
    resolver = _RowResolver(problem_set, submissions, log)
    student_columns = select_student_columns(table)
    columns = [
        find_column(table.header, headings)
        for headings in (PART_HEADINGS, POINTS_HEADINGS, COMMENT_HEADINGS, ACCEPT_HEADINGS)
    ]
    if warning := table.get_encoding_warning(student_columns.read_identity(row).name for row in table.rows):
        log.notes.append(warning)
    for row in table.rows:
        location = f"{path.name}, {table.format_location(row)}"
        cells = ["" if column is None else row.cells[column] for column in columns]
        try:
            if overflow_error := table.find_overflow_error(row):
                raise SrmgenError(overflow_error)
            submission = resolver.find_submission(student_columns.read_identity(row))
            paper = resolver.find_paper([row.cells[column] for column in student_columns.papers], submission)
            resolver.add_row(_OverrideRow(location, submission, paper, *cells))
        except SrmgenError as error:
            log.errors.append(f"{location} was not applied: {error}")
    return resolver.rules


class _RowResolver:
    """Builds `rules` from rows. Each method raises SrmgenError, and changes nothing, if a row is invalid."""

    def __init__(self, problem_set: ProblemSet, submissions: list[Submission], log: GradingLog) -> None:
        self.rules = OverrideRules()
        self._problem_set, self._submissions, self._log = problem_set, submissions, log
        self._paper_registry = PaperRegistry(problem_set)
        self._student_index = StudentIndex(submission.student for submission in submissions)
        self._submissions_by_student: dict[Student, list[Submission]] = {}
        for submission in submissions:
            self._submissions_by_student.setdefault(submission.student, []).append(submission)

    def find_submission(self, identity: StudentIdentity) -> Submission | None:
        """Return the only submission that matches `identity`, or None if it denotes everybody.

        Matching is stricter than for responses: the index omits ungraded students, to whom a partial match
        could refer.
        """
        values = {*identity.names, *(identifier.value for identifier in identity.identifiers)}
        if values == {EVERYBODY}:
            return None
        if EVERYBODY in values or not values:
            raise SrmgenError(f"give either one student, or '{EVERYBODY}' and no id for everybody.")
        index = self._student_index
        matches = [
            submission
            for student in index.find_candidates(identity)
            for submission in self._submissions_by_student[student]
        ]
        if len(matches) != 1:
            relation = "is more than one of" if matches else "is not among"
            is_collective = str(identity).casefold() in ("all", "everybody", "everyone", "class")
            hint = f" Write '{EVERYBODY}' for everybody." if is_collective else ""
            raise SrmgenError(f"{str(identity)!r} {relation} the students marked.{hint}")
        student = matches[0].student
        for name in identity.names:
            if not index.find_by_name(name) and not compare_names(name, student.name).is_complete:
                raise SrmgenError(f"the name {name} is not that of {student}.")
        if unknown_ids := index.find_unknown_ids(identity, student):
            raise SrmgenError(f"{unknown_ids[0]} is not that of {student}.")
        has_identifier = any(index.find_by_identifier(item, identity) for item in identity.identifiers)
        if matches[0].has_duplicate_name and not has_identifier and student.id not in identity.names:
            raise SrmgenError(f"more than one student on the roster is named {student.name}. Give the id.")
        return matches[0]

    def find_paper(self, paper_ids: list[str], submission: Submission | None) -> Paper | None:
        """Return the paper in the cells `paper_ids`, which must be that of `submission` if there is one."""
        paper = self._paper_registry.resolve_paper(cell for cell in paper_ids if cell != EVERYBODY)
        if paper and submission and paper is not submission.paper:
            raise SrmgenError(f"{submission.student} sat paper {submission.paper.id}, not {paper.id}.")
        return paper

    def add_row(self, row: _OverrideRow) -> None:
        """Add the rule or the accepted answer that `row` states."""
        if normalize_heading(row.label) == TOTAL:
            self._add_total_rule(row)
            return
        paper = row.submission.paper if row.submission else row.paper or self._problem_set.papers[0]
        question = find_question(paper, row.label)
        matches = [question] if row.submission else find_counterparts(question, self._problem_set)
        if row.accept:
            self._add_accepted_answer(row, question, matches)
        else:
            self._add_part_rules(row, question, matches)

    def _add_part_rules(self, row: _OverrideRow, question: Question, matches: list[Question]) -> None:
        updates: list[tuple[RulesByLabel, str, PartRule]] = []
        for match in matches:
            rules = (
                self.rules.student_rules.setdefault(id(row.submission), {})
                if row.submission
                else self.rules.class_rules.setdefault(match.paper.id, {})
            )
            for part, points in zip(match.parts, _divide_points(row.points, match), strict=True):
                if (earlier := rules.get(part.label)) and earlier.points != points:
                    action = (
                        "drops it" if earlier.points is None else f"gives {format_points(earlier.points)}"
                    )
                    raise SrmgenError(
                        f"an earlier row has {part.label} on paper {match.paper.id} too: "
                        f"{earlier.location} {action}."
                    )
                updates.append((rules, part.label, PartRule(row.location, points, row.comment)))
        for rules, label, rule in updates:
            rules[label] = rule
        if row.submission:
            return
        action = "drops" if row.points.casefold() == DROP else f"gives everybody {row.points} for"
        self._log.notes.append(f"{row.location} {action} {describe_matches(question, matches)}.")
        matched_ids = {match.paper.id for match in matches}
        if other_ids := [paper.id for paper in self._problem_set.papers if paper.id not in matched_ids]:
            self._log.notes.append(
                f"{row.location} changes nothing on paper {format_truncated_list(other_ids)}, "
                "where that question is not asked."
            )

    def _add_accepted_answer(self, row: _OverrideRow, question: Question, matches: list[Question]) -> None:
        if row.points.casefold() not in ("", FULL_POINTS):
            raise SrmgenError(
                f"an accepted answer earns full marks, so leave points empty, not {row.points!r}."
            )
        answer = parse_accepted_answer(row.accept, question)
        translations = [
            (match, exact)
            for match in matches
            if (exact := translate_answer(answer, question, match)) is not None
        ]
        other_count = 0 if row.submission else len(self._problem_set.papers) - len(translations)
        if other_count and not row.paper:
            raise SrmgenError(
                f"{question.label} on paper {question.paper.id} has other numbers or options on "
                f"{format_count(other_count, 'paper')}, where {row.accept!r} means something else. "
                "Give the paper in a 'paper' column, with a row for each paper."
            )
        answer_by_paper = {
            match.paper.id: (match.parts[0].label, AcceptedAnswer(exact, row.comment))
            for match, exact in translations
        }
        for submission in [row.submission] if row.submission else self._submissions:
            if submission.paper.id in answer_by_paper:
                label, accepted = answer_by_paper[submission.paper.id]
                submission.accepted_answers.setdefault(label, []).append(accepted)
        if row.submission:
            return
        letters = [f"{exact} on {match.paper.id}" for match, exact in translations if exact != answer]
        self._log.notes.append(
            f"{row.location} accepts {row.accept} for "
            f"{describe_matches(question, [match for match, _ in translations])}."
            + (f" The same option is {format_truncated_list(letters)}." if letters else "")
            + (f" The question differs on {format_count(other_count, 'paper')}." if other_count else "")
        )

    def _add_total_rule(self, row: _OverrideRow) -> None:
        if row.accept:
            raise SrmgenError(f"'accept' needs a part, not '{TOTAL}'.")
        size, is_percent = parse_adjustment(row.points)
        named_paper = row.submission.paper if row.submission else row.paper
        papers = [
            paper
            for paper in ([row.submission.paper] if row.submission else self._problem_set.papers)
            if not named_paper or (paper.version or paper.id) == (named_paper.version or named_paper.id)
        ]
        limit = (
            100 if is_percent else sum((problem.total_points for problem in papers[0].problems), Fraction())
        )
        if abs(size) > limit:
            raise SrmgenError(
                f"{row.points!r} is more than the paper's {format_points(Fraction(limit))}{'%' * is_percent}."
            )
        submission_id = id(row.submission) if row.submission else None
        rule = TotalRule(
            size, is_percent, row.comment, submission_id, frozenset(paper.id for paper in papers)
        )
        if (location := self.rules.total_rules.setdefault(rule, row.location)) != row.location:
            raise SrmgenError(f"it repeats {location}. To apply both, give them different comments.")
        if not row.submission:
            paper_ids = (
                f" on paper {format_truncated_list([paper.id for paper in papers])}" if row.paper else ""
            )
            self._log.notes.append(f"{row.location} changes every total{paper_ids} by {row.points}.")


def _divide_points(text: str, question: Question) -> list[Fraction | None]:
    """Return the share of the points `text` for each part of `question`; None if it is dropped."""
    if text.casefold() == DROP:
        return [None] * len(question.parts)
    max_scores = [parse_points(part.points) for part in question.parts]
    total = sum(max_scores, Fraction())
    try:
        points = total if text.casefold() == FULL_POINTS else parse_bounded_points(text, total)
    except SrmgenError as error:
        raise SrmgenError(f"{error} They may also be '{FULL_POINTS}' or '{DROP}'.") from error
    return [points * max_score / total if total else total for max_score in max_scores]
