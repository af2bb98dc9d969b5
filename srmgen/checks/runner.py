"""Run the checks on a list of kinds, lessons and banks."""

from collections import deque
from collections.abc import Generator, Sequence
from functools import partial

from srmgen.catalog.bank_reader import find_bank
from srmgen.catalog.ideas import load_topic_ideas
from srmgen.catalog.lessons import format_lesson_id, list_lesson_topics
from srmgen.catalog.registry import BUNDLED_REGISTRY, STATEMENTS_DIRECTORY, KindRegistry, find_bundled_banks
from srmgen.checks.bank import check_bank
from srmgen.checks.kind import check_kind
from srmgen.checks.lesson import check_lesson
from srmgen.checks.results import ALL_KINDS, CheckReport, Failure
from srmgen.checks.rules.guessing import compute_overall_rates
from srmgen.checks.rules.wording import find_predictive_words
from srmgen.common.parallel import map_in_parallel
from srmgen.common.progress import ProgressCallback, ignore_progress

MIN_PARALLEL_DRAWS = 60  # subjects times draws; about 3 s of work


def run_checks(
    names: Sequence[str],
    draw_count: int,
    registry: KindRegistry = BUNDLED_REGISTRY,
    progress: ProgressCallback = ignore_progress,
) -> Generator[CheckReport]:
    """Yield a report for each kind, topic member, lesson or bank in `names`; empty `names` selects all.

    `draw_count` is per level and style, and `registry` supplies the kinds. `progress` counts the reports, or
    the steps of the only one. Each report is yielded as soon as no later test can change it.
    """
    subjects = _resolve_subjects(names, registry)
    subject_progress, progress = (ignore_progress, progress) if subjects[1:] else (progress, ignore_progress)
    check_subject = partial(
        _check_subject, draw_count=draw_count, registry=registry, progress=subject_progress
    )
    reports, test_count = [], 0
    pending_reports: deque[CheckReport] = deque()
    for report in map_in_parallel(
        check_subject, subjects, use_processes=len(subjects) * draw_count >= MIN_PARALLEL_DRAWS
    ):
        reports.append(report)
        pending_reports.append(report)
        test_count += sum(rate.test_count for rate in report.rates)
        # More tests only raise the threshold, so a rate that passes with those so far also passes at the end.
        while pending_reports and not _find_rate_failures(pending_reports[0], test_count):
            yield pending_reports.popleft()
        progress(len(reports), len(subjects))
    overall_report = CheckReport(ALL_KINDS, rates=compute_overall_rates(reports))
    if any(map(registry.is_statements_kind, subjects)):
        # A candidate meets every topic's statements, so a word is counted over all of them.
        topics = [path.stem for path in sorted(STATEMENTS_DIRECTORY.glob("*.toml"))]
        ideas = [idea for topic in topics for idea in load_topic_ideas(topic)]
        overall_report.add_violations(find_predictive_words(ideas), None)
    test_count += sum(rate.test_count for rate in overall_report.rates)
    for report in (*pending_reports, overall_report):
        report.failures |= _find_rate_failures(report, test_count)
        if report.failures or report is not overall_report:
            yield report


def _find_rate_failures(report: CheckReport, test_count: int) -> dict[tuple[str, str], Failure]:
    """Return a failure for each rate of `report` that is significant in a run of `test_count` tests."""
    return {
        (rate.rule, rate.description): rate.build_failure()
        for rate in report.rates
        if rate.is_significantly_high(test_count)
    }


def _resolve_subjects(names: Sequence[str], registry: KindRegistry) -> list[str]:
    lesson_topics = _map_lesson_ids_to_topics(registry)
    if not names:
        return [*registry.list_kind_ids(), *lesson_topics, *find_bundled_banks()]
    subjects = []
    for name in names:
        if name.lower() in lesson_topics:
            subjects.append(name.lower())
        elif find_bank(name, registry):
            subjects.append(name)
        else:
            subjects += registry.find_kind_ids(name.lower())
            subjects += [lesson_id for lesson_id, topic in lesson_topics.items() if topic == name.lower()]
    return list(dict.fromkeys(subjects))


def _map_lesson_ids_to_topics(registry: KindRegistry) -> dict[str, str]:
    return {format_lesson_id(topic): topic for topic in list_lesson_topics(registry)}


def _check_subject(
    name: str, draw_count: int, registry: KindRegistry, progress: ProgressCallback
) -> CheckReport:
    if topic := _map_lesson_ids_to_topics(registry).get(name):
        return check_lesson(topic, draw_count, registry, progress)
    return (check_kind if name in registry.list_kind_ids() else check_bank)(
        name, draw_count, registry, progress
    )
