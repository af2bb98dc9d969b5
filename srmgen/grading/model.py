"""The data model of grading: submissions and their results."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cache, cached_property

from srmgen.answers.formatting.numerals import format_fixed, format_rounded
from srmgen.answers.scoring.verdict import Verdict
from srmgen.catalog.rosters.reader import Student
from srmgen.common.text import format_truncated_list
from srmgen.grading.readers.scanned_sheet import UNREAD_CELL
from srmgen.model.part import Exact, Part
from srmgen.model.problems import Paper, Problem

NO_NAME_WARNING = "no name"


@dataclass
class GradingLog:
    """Messages about the input. `errors` cause a nonzero exit status; `notes` do not."""

    errors: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class AcceptedAnswer:
    """A second key, `exact`, that the instructor accepts for one part, with their `comment`."""

    exact: Exact
    comment: str


@dataclass
class Submission:
    """The `responses` of one `student`, keyed by the part labels of `paper`."""

    student: Student
    paper: Paper
    responses: dict[str, str] = field(default_factory=dict)
    row_number: int | None = None  # in a class sheet
    locations: dict[str, str] = field(default_factory=dict)  # "column C" or "line 7", by label
    conflicting_labels: set[str] = field(default_factory=set)  # labels with two different responses
    warning: str = ""  # why the total score may be incorrect
    has_duplicate_name: bool = False  # whether another student on the roster has the same name
    unread_labels: set[str] = field(default_factory=set)  # labels whose response the scanner could not read
    marker_scores: dict[str, str] = field(default_factory=dict)  # the cell's text, by label; may be empty
    # The remaining fields are set on each run, and are not stored.
    sheet_name: str = ""  # of the sheet that has `row_number`
    is_later_attempt: bool = False  # whether it supersedes a row of another sheet
    sheet_names: dict[str, str] = field(default_factory=dict)  # by label, if the gradebook has several sheets
    row_numbers: dict[str, int | None] = field(default_factory=dict)  # by label, if merged from another row
    accepted_answers: dict[str, list[AcceptedAnswer]] = field(default_factory=dict)  # by label

    @property
    def answers(self) -> dict[tuple[str, bool], str]:
        """The non-empty responses and marker scores that were read, by label and whether it is a score."""
        return {
            (label, is_score): text
            for is_score, texts in ((False, self.responses), (True, self.marker_scores))
            for label, text in texts.items()
            if text and text != UNREAD_CELL
        }

    @property
    def covered_labels(self) -> set[str]:
        """The labels that have a response cell or a marker score cell, even an empty one."""
        return self.responses.keys() | self.marker_scores.keys()

    def record_response(self, label: str, response: str) -> bool:
        """Record `response` for `label`. Return False if it conflicts with a previous response."""
        if self.responses.setdefault(label, response) == response:
            return True
        self.responses[label] += f" | {response}"
        self.conflicting_labels.add(label)
        return False

    def format_location(self, label: str) -> str:
        """Return the location of the response to `label` in the input file, such as "row 3, column C"."""
        row_number = self.row_numbers.get(label, self.row_number)
        row = f"row {row_number}" if row_number else ""
        return ", ".join(filter(None, [self.sheet_names.get(label), row, self.locations.get(label)]))


@dataclass
class Sheet:
    """The `submissions` that were read from one file."""

    name: str  # the file's name, made unique within a gradebook
    path: str  # resolved
    checksum: int
    modified_time: float
    header_row_number: int | None  # None for one student's text sheet
    submissions: list[Submission]
    error_count: int = 0  # of input errors when it was read
    superseded_names: list[str] = field(default_factory=list)  # sheets that it overrides, set by --force
    change: str = ""  # what this run did with the sheet; not stored


@dataclass(frozen=True)
class Override:
    """The `points` and `comment` that the instructor assigned to one part."""

    points: Fraction
    comment: str
    is_from_sheet: bool = False  # a marker score in a class sheet, which any other override replaces


@dataclass(frozen=True)
class Adjustment:
    """A penalty (negative `points`) or a bonus on a total score, with the instructor's `comment`."""

    points: Fraction
    comment: str = ""
    percent: Fraction | None = None  # signed; set if it was given as a percentage of the available points

    @property
    def points_text(self) -> str:
        """`points` with its sign, such as "+3" or "-1.8 (-10%)"."""
        text = f"{'+' * (self.points > 0)}{format_points(self.points)}"
        return f"{text} ({'+' * (self.percent > 0)}{format_points(self.percent)}%)" if self.percent else text


@dataclass(slots=True)
class PartGrade:
    """The `verdict` on one response to `part`, and its `score`, which reflects any `override`."""

    part: Part
    verdict: Verdict
    score: Fraction
    override: Override | None = None
    is_dropped: bool = False  # excluded from the total, so that `score` and `max_score` are 0
    is_unscored: bool = False  # only an instructor can score it: it has no key, or its scan is unreadable
    has_unread_score: bool = False  # a marker entered a score that is invalid or unreadable
    class_comment: str = ""  # of the overrides.csv row that dropped the part or accepted another answer
    review_override: Override | None = None  # from review.xlsx; retained even if `override` replaces it

    def set_override(self, override: Override) -> None:
        """Replace the score with that of `override`."""
        self.override, self.score = override, override.points

    def drop(self, comment: str) -> None:
        """Exclude the part from the total, for the reason `comment`."""
        self.is_dropped, self.override, self.score, self.class_comment = True, None, Fraction(0), comment

    @property
    def max_score(self) -> Fraction:
        """The points available for the part."""
        return Fraction(0) if self.is_dropped else parse_points(self.part.points)

    @property
    def is_pending(self) -> bool:
        """Whether the part waits for an instructor's score. Its `score` is 0 until then."""
        return self.is_unscored and self.override is None and not self.is_dropped

    @property
    def comment(self) -> str:
        """The instructor's comment on the part; empty if there is none."""
        return (self.override and self.override.comment) or self.class_comment

    @property
    def needs_review(self) -> bool:
        """Whether the part is pending or its verdict is uncertain, and it still counts with no override."""
        is_uncertain = self.verdict.needs_review or self.verdict.status in ("unreadable", "imprecise")
        return (is_uncertain or self.is_unscored) and self.override is None and not self.is_dropped

    @property
    def status_text(self) -> str:
        """The status as reports display it."""
        if self.is_dropped:
            return "dropped"
        if self.override:
            return "marked by the instructor"
        if self.is_pending:
            return "pending"
        return self.verdict.status + (", by follow-through" if self.verdict.follow_through else "")


@dataclass
class SubmissionResult:
    """The `part_grades` of one `submission`. Totals are cached, so apply overrides before reading them."""

    submission: Submission
    part_grades: list[PartGrade]  # one for each part of the paper, in order
    adjustments: list[Adjustment] = field(default_factory=list)

    @cached_property
    def unadjusted_score(self) -> Fraction:
        """The sum of the parts' scores."""
        return sum_fractions([part_grade.score for part_grade in self.part_grades])

    @cached_property
    def score(self) -> Fraction:
        """`unadjusted_score` plus `adjustments`. It is at least 0, and a bonus may exceed `max_score`."""
        return max(Fraction(0), sum((item.points for item in self.adjustments), self.unadjusted_score))

    @property
    def pending_grades(self) -> list[PartGrade]:
        """The part grades that wait for an instructor's score."""
        return [part_grade for part_grade in self.part_grades if part_grade.is_pending]

    @property
    def is_complete(self) -> bool:
        """Whether no part is pending, so that `score` is final."""
        return not any(part_grade.is_pending for part_grade in self.part_grades)

    @cached_property
    def max_score(self) -> Fraction:
        """The points available on the paper."""
        return sum_fractions([part_grade.max_score for part_grade in self.part_grades])

    @property
    def percent(self) -> Fraction:
        """100 * `score` / `max_score`, or 0 if `max_score` is 0."""
        return 100 * self.score / self.max_score if self.max_score else Fraction(0)

    @property
    def has_work(self) -> bool:
        """Whether any part has a response, an unread cell or a manual score."""
        return any(
            part_grade.override
            or part_grade.has_unread_score
            or (part_grade.verdict.status != "blank" and part_grade.verdict.response)
            for part_grade in self.part_grades
        )

    @property
    def is_blank(self) -> bool:
        """Whether there is neither work nor a bonus, as for a student who was absent."""
        return not self.has_work and not self.score

    @property
    def grades_to_review(self) -> list[PartGrade]:
        """The part grades that need the instructor's review."""
        return [part_grade for part_grade in self.part_grades if part_grade.needs_review]

    @property
    def score_text(self) -> str:
        """The score as reports display it: "2 out of 6 (33%)"."""
        percent_text = format_fixed(self.percent, 0)
        return f"{format_points(self.score)} out of {format_points(self.max_score)} ({percent_text}%)"

    @property
    def remark(self) -> str:
        """The note that reports print beside the score; empty if there is none."""
        labels = [part_grade.part.label for part_grade in self.pending_grades]
        remarks = [
            self.submission.warning or ("no answers" if self.is_blank else ""),
            f"incomplete: {format_truncated_list(labels)} not marked yet" if labels else "",
        ]
        return "; ".join(filter(None, remarks))

    def group_by_problem(self) -> Iterator[tuple[Problem, list[PartGrade]]]:
        """Yield each problem of the paper with the grades of its parts."""
        start = 0
        for problem in self.submission.paper.problems:
            yield problem, self.part_grades[start : start + len(problem.parts)]
            start += len(problem.parts)


def get_parts_by_label(paper: Paper) -> dict[str, Part]:
    """Return the parts of `paper`, keyed by label, in printed order."""
    return {part.label: part for problem in paper.problems for part in problem.parts}


@cache
def parse_points(stored_points: str) -> Fraction:
    """Return the value of `stored_points`, a `Part.points` string such as "3/2"."""
    return Fraction(stored_points)


def sum_fractions(values: list[Fraction]) -> Fraction:
    """Return the exact sum of `values`. Scores repeat, so counting is faster than adding each one."""
    counts = Counter(value.as_integer_ratio() for value in values)
    return sum(
        (Fraction(numerator * count, denominator) for (numerator, denominator), count in counts.items()),
        Fraction(0),
    )


def format_points(points: Fraction) -> str:
    """Return `points` to at most 2 decimals, without trailing zeros."""
    return format_rounded(points, 2)
