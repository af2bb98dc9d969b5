"""Apply the per-problem rules to papers composed from a bank."""

from math import ceil

from srmgen.catalog.bank_reader import find_bank
from srmgen.catalog.registry import KindRegistry
from srmgen.checks.kind import load_exemptions
from srmgen.checks.problem import find_problem_violations
from srmgen.checks.results import CheckReport, Violation
from srmgen.checks.rules.wording import compute_wording_rates, find_predictive_words
from srmgen.common.progress import ProgressCallback, ignore_progress, track_progress
from srmgen.errors import SrmgenError
from srmgen.generation.composer import compose_set

DRAWS_PER_PAPER = 10
CUSTOM_QUESTION_EXEMPTIONS = {"clean.leftover": "No template fills in an instructor's own question."}


def check_bank(
    name: str, draw_count: int, registry: KindRegistry, progress: ProgressCallback = ignore_progress
) -> CheckReport:
    """Check the bank `name` on one paper per DRAWS_PER_PAPER of `draw_count`, using kinds from `registry`.

    Identical problems, such as pinned and custom questions, are checked once. `progress` counts the papers.
    """
    report = CheckReport(name)
    checked_texts = set()
    for seed in track_progress(range(1, ceil(draw_count / DRAWS_PER_PAPER) + 1), progress):
        try:
            problems = compose_set([name], seed=str(seed), registry=registry).problems
        except SrmgenError as error:
            report.add_violations([Violation("draws.error", str(error))], None)
            break
        for number, problem in enumerate(problems, 1):
            if (text := repr((problem.question, problem.solution))) in checked_texts:
                continue
            checked_texts.add(text)
            is_kind = problem.kind in registry.list_kind_ids()
            kind_report = CheckReport(
                problem.kind,
                load_exemptions(problem.kind, registry) if is_kind else CUSTOM_QUESTION_EXEMPTIONS,
            )
            violations = [
                Violation(
                    rule,
                    f"problem {number}: {message}",
                    f"{problem.kind if problem.code else number} {location}",
                )
                for rule, message, location in find_problem_violations(problem, report)
                if not kind_report.is_exempt(rule)
            ]
            report.add_violations(violations, problem.code or f"{name} --seed {seed}")
    if (bank := find_bank(name, registry)) and bank.idea:
        report.rates += compute_wording_rates(bank.idea)
        report.add_violations(find_predictive_words(bank.idea), None)
    return report
