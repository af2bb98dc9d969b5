"""Rendering every student's feedback in worker processes.

One job renders a paper in both formats, which then share its parsed Markdown and its figures.
"""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from hashlib import blake2b
from itertools import batched
from typing import Literal, NamedTuple
lazy from importlib.metadata import distributions

import msgspec

from srmgen.common.parallel import map_in_parallel
from srmgen.common.text import format_truncated_list
from srmgen.grading.grader import Grades
from srmgen.grading.reports.feedback_content import StudentFeedback, build_student_feedback
from srmgen.grading.reports.feedback_html import PageAssets, RenderedPaper, render_page, render_paper
from srmgen.model.problems import Problem
lazy from srmgen.grading.reports.feedback_pdf import MISSING_GLYPH, PdfOutput, typeset_feedback
lazy from srmgen.render.pdf import describe_characters

type FeedbackFormat = Literal["html", "pdf"]

MAX_BATCH_SIZE = 60  # students; more would leave workers idle in a class with one paper
MAX_SERIAL_PROBLEMS, MAX_SERIAL_PDFS = 100, 8  # more are rendered in worker processes
MAX_TASKS_PER_WORKER = 60  # Typst's cache grows with each document
DIGEST_BYTES = 16


class FeedbackFile(NamedTuple):
    """The `content` in `format` of the feedback on the result at `result_index`."""

    format: FeedbackFormat
    result_index: int
    content: bytes
    has_missing_glyphs: bool = False


@dataclass(frozen=True)
class _Job:
    """The work for a batch of students who all had `problems`."""

    title: str
    paper_size: str
    problems: list[Problem]
    page_indexes: list[int]  # of the results that need a page
    needs_html: bool  # false if there is no page, or an earlier job renders the same problems
    pdf_students: dict[int, StudentFeedback]  # by result index


def _compute_digest(value: object) -> str:
    return blake2b(msgspec.json.encode(value), digest_size=DIGEST_BYTES).hexdigest()


class FeedbackRenderer:
    """A renderer of the feedback on `grades`. Students are identified by their index in `grades.results`."""

    def __init__(self, grades: Grades) -> None:
        self._grades = grades
        self._students = list(build_student_feedback(grades.results))
        papers = {result.submission.paper.id: result.submission.paper for result in grades.results}
        paper_digests = {paper.id: _compute_digest(paper.problems) for paper in papers.values()}
        self._paper_digests = [paper_digests[result.submission.paper.id] for result in grades.results]

    def compute_source_digests(self) -> list[str]:
        """Return a digest for each result, of everything that its feedback is rendered from."""
        problem_set = self._grades.problem_set
        versions = [distribution.version for distribution in distributions(name="srmgen")]
        return [
            _compute_digest((versions, problem_set.title, problem_set.layout.size, paper_digest, student))
            for paper_digest, student in zip(self._paper_digests, self._students, strict=True)
        ]

    def render_files(self, requests: Mapping[int, Collection[FeedbackFormat]]) -> Iterator[FeedbackFile]:
        """Yield the files in `requests`, which maps a result index to its formats.

        A PDF that cannot be typeset is skipped, with a note in the log of the grades.
        """
        jobs = list(self._plan_jobs(requests))
        use_processes = (
            sum(len(job.problems) for job in jobs if job.needs_html) > MAX_SERIAL_PROBLEMS
            or sum(len(job.pdf_students) for job in jobs) > MAX_SERIAL_PDFS
        )
        outputs = map_in_parallel(
            _run_job, jobs, use_processes=use_processes, max_tasks_per_worker=MAX_TASKS_PER_WORKER
        )
        assets, paper = PageAssets(), None
        errors: dict[int, str] = {}
        missing_characters: set[str] = set()
        for job, (new_paper, pdf_output) in zip(jobs, outputs, strict=True):
            paper = new_paper or paper
            for index in job.page_indexes:
                assert paper
                yield FeedbackFile(
                    "html", index, render_page(job.title, self._students[index], paper, assets)
                )
            if pdf_output:
                for index, pdf in pdf_output.pdfs.items():
                    yield FeedbackFile("pdf", index, pdf, bool(pdf_output.missing_characters[index]))
                errors |= pdf_output.errors
                missing_characters.update(*pdf_output.missing_characters.values())
        _log_pdf_failures(self._grades, missing_characters, errors)

    def _plan_jobs(self, requests: Mapping[int, Collection[FeedbackFormat]]) -> Iterator[_Job]:
        problem_set = self._grades.problem_set
        indexes_by_paper: dict[str, list[int]] = {}  # Papers with equal problems have one digest.
        for index in requests:
            indexes_by_paper.setdefault(self._paper_digests[index], []).append(index)
        for indexes in indexes_by_paper.values():
            has_pages = any("html" in requests[index] for index in indexes)
            for batch_index, batch in enumerate(batched(indexes, MAX_BATCH_SIZE, strict=False)):
                yield _Job(
                    title=problem_set.title,
                    paper_size=problem_set.layout.size,
                    problems=self._grades.results[indexes[0]].submission.paper.problems,
                    page_indexes=[index for index in batch if "html" in requests[index]],
                    needs_html=has_pages and batch_index == 0,
                    pdf_students={
                        index: self._students[index] for index in batch if "pdf" in requests[index]
                    },
                )


def _log_pdf_failures(grades: Grades, missing_characters: set[str], errors: dict[int, str]) -> None:
    if missing_characters:
        grades.log.notes.append(
            f"No installed font has {describe_characters(sorted(missing_characters))}, so the feedback "
            f"PDFs show {MISSING_GLYPH} there. The Noto fonts cover every script."
        )
    if errors:
        students = [grades.results[index].submission.student for index in errors]
        grades.log.notes.append(
            f"There is no feedback PDF for {format_truncated_list(students)}. {next(iter(errors.values()))}"
        )


def _run_job(job: _Job) -> tuple[RenderedPaper | None, PdfOutput | None]:
    return (
        render_paper(job.problems) if job.needs_html else None,
        typeset_feedback(job.title, job.paper_size, job.problems, job.pdf_students)
        if job.pdf_students
        else None,
    )
