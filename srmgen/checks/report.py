"""Format check reports as the text that `srmgen check` prints."""

from collections.abc import Iterator, Sequence

from srmgen.checks.results import ALL_KINDS, CheckReport, Failure, format_excerpt


def format_report_lines(report: CheckReport) -> Iterator[str]:
    """Yield the status, failures, exemptions and notes of `report`."""
    counts = f": {report.draw_count:,} problems, {report.link_count:,} links" if report.draw_count else ""
    yield f"{'FAIL' if report.failures else 'ok  '} {report.name}{counts}"
    for failure in report.failures.values():
        yield from _format_failure_lines(failure, report.command_format)
    for rule, reason in report.exemptions.items():
        yield f"  exempt from {rule}: {reason}"
    for note in report.notes:
        yield f"  note: {note}"
    if report.unevaluated_count:
        example = format_excerpt(report.unevaluated_example)
        yield f"  note: {report.unevaluated_count:,} numeric sides could not be evaluated, such as {example}"


def format_summary(reports: Sequence[CheckReport]) -> str:
    """Return the line with the totals of `reports`."""
    subject_reports = [report for report in reports if report.name != ALL_KINDS]
    return (
        f"{len(subject_reports)} checked, {sum(bool(report.failures) for report in subject_reports)} failed;"
        f" {sum(report.draw_count for report in subject_reports):,} problems,"
        f" {sum(report.link_count for report in subject_reports):,} links of arithmetic."
    )


def _format_failure_lines(failure: Failure, command_format: str) -> Iterator[str]:
    count = f" ({failure.count:,} draws)" if failure.count and failure.count > 1 else ""
    yield f"  {failure.rule}{count}: {failure.message}"
    if failure.code:
        yield f"    {command_format.format(failure.code)}"
