"""Naming and staging the feedback files. A file whose content would be the same is not rendered again."""

import re
import unicodedata
from collections.abc import Collection

from srmgen.catalog.rosters.headings import MOODLE_PARTICIPANT
from srmgen.common.progress import ProgressCallback
from srmgen.common.transaction import DirectoryTransaction
from srmgen.grading.grader import Grades
from srmgen.grading.model import SubmissionResult
from srmgen.grading.reports.feedback import FeedbackFormat, FeedbackRenderer

type FeedbackNames = dict[FeedbackFormat, dict[int, str]]  # relative paths, by format and result index

FEEDBACK_DIRECTORIES: frozendict[FeedbackFormat, str] = frozendict(
    {"html": "feedback", "pdf": "feedback-pdf"}
)
PARTICIPANT_NUMBER = re.compile(r"[^0-9]+([0-9]+)")  # "Participant 123", in the language of the Moodle site


def stage_feedback(
    transaction: DirectoryTransaction,
    grades: Grades,
    formats: Collection[FeedbackFormat],
    progress: ProgressCallback,
) -> FeedbackNames:
    """Stage the feedback on `grades` in each of `formats`, and return the names of the up-to-date files.

    An unedited file that was rendered from the same content stays as it is. `progress` counts the others.
    """
    current_names: FeedbackNames = {"html": {}, "pdf": {}}
    if not formats:
        return current_names
    renderer, stored_digests = FeedbackRenderer(grades), transaction.manifest.source_digests
    digests = renderer.compute_source_digests()
    requests: dict[int, dict[FeedbackFormat, str]] = {}
    for index, stem in enumerate(_build_feedback_stems(grades.results)):
        for format in formats:
            prefix = _format_moodle_prefix(grades.results[index]) if format == "pdf" else ""
            name = f"{FEEDBACK_DIRECTORIES[format]}/{prefix}{stem}.{format}"
            if stored_digests.get(name) == digests[index] and transaction.is_unedited(name):
                current_names[format][index] = name
            else:
                requests.setdefault(index, {})[format] = name
                stored_digests.pop(name, None)
    total_count = sum(map(len, requests.values()))
    for completed_count, file in enumerate(renderer.render_files(requests), 1):
        name = requests[file.result_index][file.format]
        current_names[file.format][file.result_index] = name
        transaction.write(name, file.content)
        if not file.has_missing_glyphs:  # The next run may find a font for them.
            stored_digests[name] = digests[file.result_index]
        progress(completed_count, total_count)
    progress(total_count, total_count)  # A PDF may have been skipped.
    return current_names


def _build_feedback_stems(results: list[SubmissionResult]) -> list[str]:
    """Return a unique ASCII file name, without an extension, for each of `results`."""
    stems: dict[str, None] = {}
    for result in results:
        submission = result.submission
        raw_name = (
            f"{submission.paper.id} {submission.student.name[:50]} {(submission.student.id or '')[:30]}"
        )
        ascii_name = unicodedata.normalize("NFKD", raw_name).encode("ascii", "ignore").decode().lower()
        stem = "-".join(re.findall("[a-z0-9]+", ascii_name))[:100]
        # A paper id alone does not identify a student, and can be a reserved file name on Windows.
        if "-" not in stem or stem in stems:
            stem += f"_row{submission.row_number or 1}"
        if stem in stems:  # Rows of different sheets can have the same number.
            stem += f"-{len(stems)}"
        stems[stem] = None
    return list(stems)


def _format_moodle_prefix(result: SubmissionResult) -> str:
    """Return the file name prefix by which Moodle assigns feedback to the student of `result`.

    It is empty if the student has no participant number, or if `result` has a remark.
    """
    match = PARTICIPANT_NUMBER.fullmatch(result.submission.student.lms_ids.get(MOODLE_PARTICIPANT, ""))
    return f"Participant_{match[1]}_assignfeedback_file_" if match and not result.remark else ""
