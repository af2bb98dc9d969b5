"""The rules that overrides.csv states, and their application to results."""

from collections import Counter
from dataclasses import dataclass, field
from fractions import Fraction

from srmgen.common.text import format_count
from srmgen.grading.model import (
    Adjustment,
    GradingLog,
    Override,
    PartGrade,
    Submission,
    SubmissionResult,
)


@dataclass(frozen=True)
class PartRule:
    """The `points` that the row at `location` gives to one part. None drops the part."""

    location: str
    points: Fraction | None
    comment: str


@dataclass(frozen=True)
class TotalRule:
    """A penalty or bonus of `size` points, or percent of the available points."""

    size: Fraction
    is_percent: bool
    comment: str
    submission_id: int | None  # `id` of a submission; None for everybody who has one of `paper_ids`
    paper_ids: frozenset[str]

    def applies_to(self, submission: Submission) -> bool:
        """Return whether the rule is for `submission`."""
        return self.submission_id in (None, id(submission)) and submission.paper.id in self.paper_ids


type RulesByLabel = dict[str, PartRule]


@dataclass
class OverrideRules:
    """The accepted rows of overrides.csv, other than those that accept an answer."""

    student_rules: dict[int, RulesByLabel] = field(default_factory=dict)  # by `id` of a submission
    class_rules: dict[str, RulesByLabel] = field(default_factory=dict)  # of `*` rows, by paper id
    total_rules: dict[TotalRule, str] = field(default_factory=dict)  # the location of each

    def apply_student_points(self, results: list[SubmissionResult]) -> None:
        """Give `results` the points in the rows that name a student."""
        for result in results:
            if rules := self.student_rules.get(id(result.submission)):
                for part_grade in result.part_grades:
                    if (rule := rules.get(part_grade.part.label)) and rule.points is not None:
                        part_grade.set_override(Override(rule.points, rule.comment))

    def apply_remaining_rules(self, results: list[SubmissionResult], log: GradingLog) -> None:
        """Apply drops, `*` points and adjustments to `results`, and note in `log` what they supersede.

        Call this after every other manual score is set, and before reading a total. A `*` row gives nothing
        to a blank submission, whose student was probably absent.
        """
        outcome_counts: Counter[tuple[str, str]] = Counter()
        for result in results:
            is_blank = not result.has_work
            student_rules = self.student_rules.get(id(result.submission), {})
            class_rules = self.class_rules.get(result.submission.paper.id, {})
            for part_grade in result.part_grades if student_rules or class_rules else ():
                label = part_grade.part.label
                if outcome := _apply_part_rules(
                    part_grade, student_rules.get(label), class_rules.get(label), is_blank=is_blank
                ):
                    outcome_counts[outcome] += 1
            for rule in self.total_rules:
                if rule.applies_to(result.submission) and (rule.submission_id or not is_blank):
                    points = rule.size * result.max_score / 100 if rule.is_percent else rule.size
                    result.adjustments.append(
                        Adjustment(points, rule.comment, rule.size if rule.is_percent else None)
                    )
        log.notes += (
            f"{location} {template.format(format_count(count, 'mark'))}."
            for (location, template), count in outcome_counts.items()
        )


def _apply_part_rules(
    part_grade: PartGrade, student_rule: PartRule | None, class_rule: PartRule | None, *, is_blank: bool
) -> tuple[str, str] | None:
    """Apply the rule that has precedence. If two scores conflict, return a location and a note's template."""
    previous = part_grade.override
    for rule in (student_rule, class_rule):
        if rule and rule.points is None:
            part_grade.drop(rule.comment)
            return (rule.location, "sets aside {} given by hand") if previous else None
    if not class_rule or class_rule.points is None or is_blank:
        return None
    if student_rule:
        is_different = student_rule.points != class_rule.points
        return (class_rule.location, "leaves {} that a student's own row gives") if is_different else None
    part_grade.set_override(Override(class_rule.points, class_rule.comment))
    is_different = previous is not None and previous.points != class_rule.points
    return (class_rule.location, "takes precedence over {} given by hand") if is_different else None
