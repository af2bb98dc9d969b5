"""Check one kind over many draws, at every level and in every style."""

import re
from dataclasses import replace

from srmgen.answers.values import CATEGORICAL_TYPES
from srmgen.catalog.ideas import load_topic_ideas
from srmgen.catalog.registry import KindRegistry
from srmgen.checks.problem import find_problem_violations
from srmgen.checks.results import RULE_NAMES, CheckReport, Violation
from srmgen.checks.rules.guessing import GuessingTally
from srmgen.checks.rules.variety import VarietyTally
from srmgen.checks.rules.wording import compute_wording_rates
from srmgen.checks.timeout import DrawTimeoutError, limit_cpu_time
from srmgen.common.progress import ProgressCallback, ignore_progress
from srmgen.errors import DrawError, SrmgenError, format_name_suggestion
from srmgen.generation.problems import draw_problem
from srmgen.kinds.core.template import list_declared_mistakes
from srmgen.model.part import AnswerType
from srmgen.model.problem_spec import ProblemSpec
from srmgen.model.problems import Problem, Style, Wording
from srmgen.sampling.random import SampleRejectedError, derive_stream_seed

LEVELS = (1, 2, 3)
WORDINGS: tuple[Wording, ...] = ("guided", "exam")  # They have the same draws, so they alternate.
DRAW_TIMEOUT_SECONDS = 5.0
# Per level and style. A failed draw can take thousands of attempts.
MAX_FAILED_DRAWS = 3
# Per level. A mistake that occurs in 7% of one level's draws goes unobserved in 1 of 1,400 runs.
MIN_DRAWS_FOR_MISTAKE_COVERAGE = 100


def check_kind(
    kind_id: str, draw_count: int, registry: KindRegistry, progress: ProgressCallback = ignore_progress
) -> CheckReport:
    """Check `draw_count` draws of the kind `kind_id` in `registry`, at each level and in each style.

    `progress` counts the draws of all levels.
    """
    report = CheckReport(kind_id)
    try:
        report.exemptions = load_exemptions(kind_id, registry)
        _KindChecker(kind_id, registry, report).check_draws(draw_count, progress)
    except SrmgenError as error:
        report.exemptions = {}
        advice = ' Quote a name with a dot: "varies.repeats" = "why".' * ("$.exempt" in str(error))
        report.add_violations([Violation("draws.error", f"{error}{advice}")], None)
    return report


def load_exemptions(kind_id: str, registry: KindRegistry) -> dict[str, str]:
    """Return the reason for each rule that `kind_id` in `registry` is exempt from.

    Raise `SrmgenError` if a rule name is unknown or a reason is blank.
    """
    exemptions = registry.get_kind_info(kind_id).exempt
    for rule, reason in exemptions.items():
        if rule not in RULE_NAMES:
            raise SrmgenError(
                f"[exempt] names '{rule}', which is no rule.{format_name_suggestion(rule, RULE_NAMES)}"
            )
        if not reason.strip():
            raise SrmgenError(f"[exempt] gives no reason for '{rule}'.")
    return exemptions


class _KindChecker:
    """Draws problems of one kind and records their violations and rates in `report`."""

    def __init__(self, kind_id: str, registry: KindRegistry, report: CheckReport) -> None:
        self.kind_id, self.registry, self.report = kind_id, registry, report
        self.is_statements = registry.get_kind_info(kind_id).form == "statements"
        self.guessing_tally = GuessingTally()
        self.observed_mistake_ids: set[str] = set()
        self.untitled_mistake_ids: set[str] = set()
        self.numeric_code: str | None = None
        self.failed_draw_counts: dict[tuple[int, Style], int] = {}

    def check_draws(self, draw_count: int, progress: ProgressCallback) -> None:
        """Check `draw_count` draws per level, reporting each to `progress`, then the rules on all draws."""
        try:
            for level in LEVELS:
                variety_tally = VarietyTally(level)
                for draw_index in range(draw_count):
                    self._check_draw(level, draw_index, variety_tally)
                    progress(LEVELS.index(level) * draw_count + draw_index + 1, len(LEVELS) * draw_count)
                self.report.rates += [
                    rate for rate in variety_tally.compute_rates() if not self.report.is_exempt(rate.rule)
                ]
        except DrawTimeoutError:
            return
        self.guessing_tally.record_rates(self.report)
        if self.numeric_code and not self.report.link_count:
            message = (
                "no = or ≈ in the solutions joins two numeric sides; show the numbers put into a formula"
            )
            self.report.add_violations([Violation("arithmetic.none", message)], self.numeric_code)
        if self.is_statements:
            self.report.rates += compute_wording_rates(
                load_topic_ideas(self.registry.get_kind_info(self.kind_id).topic)
            )
        elif self.report.draw_count:
            self._check_mistake_coverage(draw_count)

    def _check_draw(self, level: int, draw_index: int, variety_tally: VarietyTally) -> None:
        # All styles use one stream seed, so options can usually be graded against the free-response part.
        stream_seed = derive_stream_seed("check", self.kind_id, level, draw_index)
        rejections: list[SampleRejectedError] = []
        spec = ProblemSpec(self.kind_id, level, "free", stream_seed, wording=WORDINGS[draw_index % 2])
        free_problem = self._try_draw_problem(
            spec, check_repeatability=draw_index == 0, rejections=rejections
        )
        if free_problem is None:
            return
        self._check_problem(free_problem, "free", free_problem)
        variety_tally.add_problem(free_problem, rejections)
        if any(part.type not in CATEGORICAL_TYPES for part in free_problem.parts):
            self.numeric_code = self.numeric_code or free_problem.code
        has_ranges = any(part.type == AnswerType.NUMBER for part in free_problem.parts)
        styles: tuple[Style, ...] = ("choice", "range") if has_ranges else ("choice",)
        for style in styles:
            if problem := self._try_draw_problem(
                replace(spec, style=style), check_repeatability=draw_index == 0
            ):
                self._check_problem(problem, style, free_problem)

    def _try_draw_problem(
        self,
        spec: ProblemSpec,
        *,
        check_repeatability: bool,
        rejections: list[SampleRejectedError] | None = None,
    ) -> Problem | None:
        failure_count = self.failed_draw_counts.get((spec.level, spec.style), 0)
        if failure_count >= MAX_FAILED_DRAWS:
            return None
        try:
            with limit_cpu_time(DRAW_TIMEOUT_SECONDS):
                problem = draw_problem(spec, self.registry, rejected=rejections)
                if check_repeatability and problem != draw_problem(spec, self.registry):
                    message = "one code gave two problems; take all randomness from `rng`"
                    self.report.add_violations([Violation("draws.repeatable", message)], spec.code)
        except DrawTimeoutError:
            message = f"a draw took over {DRAW_TIMEOUT_SECONDS:g} seconds, so the kind was checked no further"
            self.report.add_violations([Violation("draws.time", message)], spec.code)
            raise
        except SrmgenError as error:
            message = error.reason if isinstance(error, DrawError) else str(error)
            self.failed_draw_counts[spec.level, spec.style] = failure_count + (
                MAX_FAILED_DRAWS if isinstance(error, DrawError) and error.is_exhausted else 1
            )
            self.report.add_violations(
                [Violation("draws.error", message, re.sub(r"[-\d./]+", "", message))], spec.code
            )
            return None
        return problem

    def _check_problem(self, problem: Problem, style: Style, free_problem: Problem) -> None:
        source_parts = free_problem.parts if style != "free" and problem.given == free_problem.given else []
        requires_named_mistakes = style != "free" and not (self.is_statements or problem.parts[0].claims)
        self.report.add_violations(
            find_problem_violations(
                problem, self.report, source_parts, requires_named_mistakes=requires_named_mistakes
            ),
            problem.code,
        )
        self.guessing_tally.add_problem(problem, style)
        for mistake in (mistake for part in problem.parts for mistake in part.mistakes):
            self.observed_mistake_ids.update([mistake.id, *mistake.also])
            if not mistake.title:
                self.untitled_mistake_ids.add(mistake.id)

    def _check_mistake_coverage(self, draw_count: int) -> None:
        for mistake in list_declared_mistakes(self.kind_id, self.registry):
            if mistake not in self.observed_mistake_ids and not self.report.is_exempt("grader.unused"):
                message = f"no draw kept the mistake '{mistake}'"
                if draw_count >= MIN_DRAWS_FOR_MISTAKE_COVERAGE:
                    self.report.add_violations([Violation("grader.unused", message, mistake)], None)
                else:
                    self.report.notes.append(
                        f"{message}; that fails from --draws {MIN_DRAWS_FOR_MISTAKE_COVERAGE}"
                    )
        if self.untitled_mistake_ids:
            names = ", ".join(sorted(self.untitled_mistake_ids))
            self.report.notes.append(
                f"these mistakes have no title, so their values are not verified: {names}"
            )
