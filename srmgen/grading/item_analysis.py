"""Item analysis: statistics for each question, pooled over the labels that it has on different papers."""

from collections import Counter
from dataclasses import dataclass, field
from statistics import correlation, fmean, median, pvariance, stdev

from srmgen.common.progress import ProgressCallback, ignore_progress, track_progress
from srmgen.export.part_summary import summarize_part
from srmgen.grading.display_names import convert_markdown_to_line, format_mistake_name
from srmgen.grading.grader import Grades
from srmgen.grading.labels import get_label_sort_key
from srmgen.grading.model import PartGrade, SubmissionResult
from srmgen.grading.option_counts import OptionCounts
from srmgen.model.part import Part
from srmgen.model.problems import Paper, Problem, ProblemSet
from srmgen.model.slots import get_slot_ids
from srmgen.render.markdown.parser import escape_markdown

MIN_STUDENTS_FOR_CORRELATION = 3  # the correlation of 2 points is always 1 or -1
ZERO_TOLERANCE = 1e-9  # a smaller difference of scores is floating-point error

type OptionsKey = tuple[str, str, frozenset[str]]  # a stem, a prompt and the texts of the options


@dataclass(eq=False)
class QuestionStatistics:
    """The class's results on `reference_part` of `problem`, which is its first appearance in the set."""

    slot_id: int
    problem: Problem
    reference_part: Part
    occurrence: int  # 1-based, among the set's problems of the same kind
    number: str  # the label on the first paper; "3c on paper B" if that paper lacks the part
    labels: set[str] = field(default_factory=set)
    credits: list[float] = field(default_factory=list)  # each student's fraction of the part's points
    rest_scores: list[float] = field(default_factory=list)  # the same, over all other problems
    blank_count: int = 0
    pending_count: int = 0
    dropped_count: int = 0
    mistakes: Counter[str] = field(default_factory=Counter)
    option_counts: dict[OptionsKey, OptionCounts] = field(default_factory=dict)  # for each version

    @property
    def label(self) -> str | None:
        """The part's label, or None if it differs between papers."""
        return next(iter(self.labels)) if len(self.labels) == 1 else None

    @property
    def topic(self) -> str:
        """The problem's title; empty for a custom question, which has none of its own."""
        return "" if self.problem.is_custom else self.problem.title

    @property
    def summary_markdown(self) -> str:
        """What the part asks for; empty if that would only repeat `topic`."""
        summary = summarize_part(self.problem, self.reference_part)
        return "" if summary == escape_markdown(self.topic) else summary

    @property
    def name(self) -> str:
        """`topic` and `summary_markdown`, as plain text."""
        return ": ".join(filter(None, [self.topic, convert_markdown_to_line(self.summary_markdown)]))

    @property
    def difficulty(self) -> float | None:
        """The difficulty index, mean(`credits`), or None if no response is scored. Higher means easier."""
        return fmean(self.credits) if self.credits else None

    @property
    def discrimination(self) -> float | None:
        """The item-rest correlation, Pearson's r(`credits`, `rest_scores`), or None if it is undefined.

        The rest score excludes the other parts of the same problem, which depend on the same calculation.
        """
        if (
            len(self.credits) < MIN_STUDENTS_FOR_CORRELATION
            or _is_constant(self.credits)
            or _is_constant(self.rest_scores)
        ):
            return None
        return correlation(self.credits, self.rest_scores)

    def add_grade(self, problem: Problem, part_grade: PartGrade, rest_score: float) -> None:
        """Record a student's `part_grade` in `problem`, with their `rest_score` from 0 to 1."""
        part, verdict = part_grade.part, part_grade.verdict
        self.labels.add(part.label)
        if part.options and not part_grade.is_pending:
            self.option_counts[_build_options_key(problem, part)].add_grade(part_grade, rest_score)
        if not _is_scored(part_grade):
            self.dropped_count += part_grade.is_dropped
            self.pending_count += part_grade.is_pending
            return
        max_score = float(part_grade.max_score)
        credit = float(part_grade.score) / max_score if max_score else float(verdict.credit)
        self.credits.append(credit)
        self.rest_scores.append(rest_score)
        self.blank_count += verdict.status == "blank" and not part_grade.is_unscored
        if verdict.mistake and credit < 1:
            self.mistakes[verdict.mistake] += 1


@dataclass
class CommonMistake:
    """A named mistake and the `students` who made it, pooled over all problems of one kind."""

    id: str
    name: str  # plain text
    topic: str
    feedback: str  # of the first student who made the mistake
    students: set[int] = field(default_factory=set)  # indexes into the analyzed results
    numbers: set[str] = field(default_factory=set)  # of the questions on which it was made

    @property
    def location_text(self) -> str:
        """The question numbers and the topic, such as "2b, 4a: Ridge regression"."""
        numbers = ", ".join(sorted(self.numbers, key=_get_number_sort_key))
        return ": ".join(filter(None, [numbers, self.topic]))


@dataclass
class ItemAnalysis:
    """The statistics of a class. Blank submissions, and dropped and pending parts, are excluded."""

    percent_scores: list[float]
    questions: list[QuestionStatistics]
    reliability: float | None  # Cronbach's alpha over the problems that every student had
    shared_problem_count: int
    mistakes: list[CommonMistake]  # in descending order of frequency

    @property
    def summary_statistics(self) -> dict[str, float]:
        """The mean, median, extremes and sample standard deviation of `percent_scores`, by display name."""
        scores = self.percent_scores
        if not scores:
            return {}
        statistics = {
            "mean": fmean(scores),
            "median": median(scores),
            "lowest": min(scores),
            "highest": max(scores),
        }
        return statistics | ({"standard deviation": stdev(scores)} if len(scores) > 1 else {})


def compute_scored_percent(result: SubmissionResult) -> float | None:
    """Return the percentage that `result` earned on its scored parts, or None if it has no attempted one."""
    if result.is_blank:
        return None
    if result.is_complete:
        return float(result.percent)
    if not any(
        part_grade.override or part_grade.verdict.status != "blank"
        for part_grade in filter(_is_scored, result.part_grades)
    ):
        return None
    max_score = result.max_score - sum(part_grade.max_score for part_grade in result.pending_grades)
    return float(100 * result.score / max_score) if max_score else None


def analyze_grades(grades: Grades, progress: ProgressCallback = ignore_progress) -> ItemAnalysis:
    """Return the item analysis of the results in `grades` with a scored response, which `progress` counts."""
    questions_by_paper = _index_questions(grades.problem_set)
    percents = list(map(compute_scored_percent, grades.results))
    results = [
        result for result, percent in zip(grades.results, percents, strict=True) if percent is not None
    ]
    graded_questions = []
    mistakes: dict[tuple[str, str], CommonMistake] = {}
    for student_index, result in enumerate(track_progress(results, progress)):
        questions = questions_by_paper[result.submission.paper.id]
        graded_questions.append(dict(zip(questions, result.part_grades, strict=True)))
        for question, (problem, part_grade, rest_score) in zip(
            questions, _list_rest_scores(result), strict=True
        ):
            question.add_grade(problem, part_grade, rest_score)
            verdict = part_grade.verdict
            if verdict.mistake and _is_scored(part_grade) and part_grade.score < part_grade.max_score:
                if (key := (problem.kind, verdict.mistake)) not in mistakes:
                    name = format_mistake_name(part_grade.part, verdict)
                    mistakes[key] = CommonMistake(verdict.mistake, name, problem.title, verdict.feedback)
                mistakes[key].students.add(student_index)
                mistakes[key].numbers.add(question.number)
    attempted_questions = dict.fromkeys(question for row in graded_questions for question in row)
    problem_scores = _collect_problem_scores(graded_questions)
    return ItemAnalysis(
        [percent for percent in percents if percent is not None],
        sorted(attempted_questions, key=lambda question: _get_number_sort_key(question.number)),
        _compute_cronbach_alpha(problem_scores),
        len(problem_scores),
        sorted(mistakes.values(), key=lambda mistake: -len(mistake.students)),
    )


def _index_questions(problem_set: ProblemSet) -> dict[str, list[QuestionStatistics]]:
    """Return the empty statistics of each part of each paper of `problem_set`, shared within a slot."""
    questions: dict[tuple[int, str], QuestionStatistics] = {}
    occurrences: dict[str, dict[int, int]] = {}
    questions_by_paper: dict[str, list[QuestionStatistics]] = {}
    slot_ids = get_slot_ids(problem_set)
    for paper in problem_set.papers:
        questions_by_paper[paper.id] = []
        for slot_id, problem in zip(slot_ids[paper.id], paper.problems, strict=True):
            kind_occurrences = occurrences.setdefault(problem.kind, {})
            occurrence = kind_occurrences.setdefault(slot_id, len(kind_occurrences) + 1)
            for part in problem.parts:
                if (key := (slot_id, part.id)) not in questions:
                    number = _format_number(part, paper, problem_set)
                    questions[key] = QuestionStatistics(slot_id, problem, part, occurrence, number)
                if part.options:
                    questions[key].option_counts.setdefault(
                        _build_options_key(problem, part), OptionCounts(paper.id, part)
                    )
                questions_by_paper[paper.id].append(questions[key])
    return questions_by_paper


def _format_number(part: Part, paper: Paper, problem_set: ProblemSet) -> str:
    return part.label if paper is problem_set.papers[0] else f"{part.label} on paper {paper.id}"


def _get_number_sort_key(number: str) -> tuple[object, ...]:
    label, _, paper_text = number.partition(" ")
    return get_label_sort_key(label), paper_text


def _build_options_key(problem: Problem, part: Part) -> OptionsKey:
    return problem.question, part.prompt, frozenset(option.text for option in part.options)


def _is_scored(part_grade: PartGrade) -> bool:
    return not part_grade.is_dropped and not part_grade.is_pending


def _list_rest_scores(result: SubmissionResult) -> list[tuple[Problem, PartGrade, float]]:
    """Return each part grade of `result` with its problem and the share earned on the other problems."""
    groups = list(result.group_by_problem())
    scored_groups = [list(filter(_is_scored, part_grades)) for _, part_grades in groups]
    scores = [sum(float(part_grade.score) for part_grade in group) for group in scored_groups]
    max_scores = [sum(float(part_grade.max_score) for part_grade in group) for group in scored_groups]
    total_score, total_max_score = sum(scores), sum(max_scores)
    rows = []
    for (problem, part_grades), score, max_score in zip(groups, scores, max_scores, strict=True):
        rest_max_score = total_max_score - max_score
        rest_score = (total_score - score) / rest_max_score if rest_max_score > ZERO_TOLERANCE else 0.0
        rows += [(problem, part_grade, rest_score) for part_grade in part_grades]
    return rows


def _collect_problem_scores(graded_questions: list[dict[QuestionStatistics, PartGrade]]) -> list[list[float]]:
    """Return the students' scores on each problem that all had; `graded_questions` has a dict per student.

    A part that is dropped, or pending for most students, is excluded. So is a student with another pending
    part, since one unreadable scan would otherwise exclude that part for the whole class.
    """
    scores_by_slot: dict[int, list[float]] = {}
    student_count = 0
    for row in graded_questions:
        included = [
            (question, part_grade)
            for question, part_grade in row.items()
            if not question.dropped_count and question.pending_count < len(question.credits)
        ]
        if any(part_grade.is_pending for _, part_grade in included):
            continue
        student_count += 1
        totals: dict[int, float] = {}
        for question, part_grade in included:
            totals[question.slot_id] = totals.get(question.slot_id, 0.0) + float(part_grade.score)
        for slot_id, total in totals.items():
            scores_by_slot.setdefault(slot_id, []).append(total)
    return [scores for scores in scores_by_slot.values() if len(scores) == student_count]


def _is_constant(values: list[float]) -> bool:
    return max(values) - min(values) < ZERO_TOLERANCE


def _compute_cronbach_alpha(item_scores: list[list[float]]) -> float | None:
    """Return k / (k - 1) * (1 - sum of item variances / variance of totals), or None if it is undefined.

    `item_scores` has a list of the students' scores for each of the k items.
    """
    totals = [sum(scores) for scores in zip(*item_scores, strict=True)]
    if len(item_scores) < 2 or len(totals) < MIN_STUDENTS_FOR_CORRELATION or _is_constant(totals):
        return None
    return (
        len(item_scores) / (len(item_scores) - 1) * (1 - sum(map(pvariance, item_scores)) / pvariance(totals))
    )
