"""Writing the problems, solutions and key of each paper in the document formats."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import zip_longest
from pathlib import Path
from typing import Literal

from srmgen.catalog.registry import KindRegistry
from srmgen.common.parallel import map_in_parallel
from srmgen.common.progress import ProgressCallback, ignore_progress
from srmgen.errors import SrmgenError
from srmgen.export.formats import DOCUMENT_FORMATS, choose_extension
from srmgen.export.key_view import format_key_grid, is_all_choice
from srmgen.export.paper_view import PaperView, list_paper_views
from srmgen.model.problems import ProblemSet
from srmgen.render import pdf
from srmgen.render.layouts.templates import render_file, render_layout
from srmgen.render.writers.base import Writer
lazy from srmgen.render.writers.docx.joining import join_documents

type DocumentName = Literal["problems", "solutions", "key"]

# The slowest document is first, so that the other two are rendered concurrently with it.
DOCUMENT_DIRECTORIES: frozendict[DocumentName, str] = frozendict(
    {"solutions": "instructor", "problems": "student", "key": "instructor"}
)
# In units of `DocumentFormat.cost_per_problem`. Starting the workers costs about 6.
MAX_SERIAL_COST = 24
MAX_TASKS_PER_WORKER = 60
# With this many documents, one worker writes all of a paper's, which share their parsed text and figures.
MIN_CHUNKED_DOCUMENTS = 24
# The file with all papers is joined from the papers' files, and not rendered from their bodies.
JOINED_FORMATS = ("pdf", "docx")


@dataclass(frozen=True, kw_only=True)
class _DocumentJob:
    """One document of one paper, in one format."""

    document_name: DocumentName
    format_name: str
    paper_view: PaperView
    path: Path
    registry: KindRegistry


def write_documents(
    problem_set: ProblemSet,
    output_directory: Path,
    format_names: Sequence[str],
    registry: KindRegistry,
    progress: ProgressCallback | None,
) -> None:
    """Write the documents of `problem_set` under `output_directory` in each of `format_names`.

    `registry` supplies the layouts, and `progress` is called after each document. A set with several
    papers also gets a combined file for each document, and its keys are only in that file.
    """
    if any(DOCUMENT_FORMATS[name].requires_fonts for name in format_names):
        _validate_student_names(problem_set)
    job_groups = _plan_jobs(problem_set, output_directory, format_names, registry)
    for name in format_names:
        DOCUMENT_FORMATS[name].create_writer("")  # Import the writer once, before the workers fork.
    # Order by paper: Typst caches its last ten documents, and ten solutions documents use much memory.
    bodies = _run_jobs([job for jobs in zip_longest(*job_groups.values()) for job in jobs if job], progress)
    if len(problem_set.papers) == 1:
        return
    for path, jobs in job_groups.items():
        _write_combined_document(
            problem_set, jobs, [bodies[job.path] for job in jobs], path, progress or ignore_progress
        )
        if jobs[0].document_name == "key":
            for job in jobs:
                job.path.unlink()


def _validate_student_names(problem_set: ProblemSet) -> None:
    """Raise SrmgenError that lists every student name with a character that no installed font has."""
    names = [f"{paper.student} {paper.student_id or ''}" for paper in problem_set.papers if paper.student]
    if all(name.isascii() for name in names):
        return
    # Typst starts threads, so it runs in workers and this process can still fork.
    missing_characters = map_in_parallel(pdf.find_unprintable_characters, names)
    errors = [
        f"  {name.strip()}: {pdf.describe_characters(characters)}"
        for name, characters in zip(names, missing_characters, strict=True)
        if characters
    ]
    if errors:
        lines = ["No font on this computer can print these names:", *errors, pdf.FONT_ADVICE]
        raise SrmgenError("\n".join(lines))


def _plan_jobs(
    problem_set: ProblemSet, output_directory: Path, format_names: Sequence[str], registry: KindRegistry
) -> dict[Path, list[_DocumentJob]]:
    """Return a job for each paper, grouped by the path of the file that holds all papers.

    The solutions and the key have a job for each version instead, if students share versions.
    """
    has_several_papers = len(problem_set.papers) > 1
    job_groups = {}
    for format_name in format_names:
        extension = choose_extension(format_name, format_names)
        for name, subdirectory in DOCUMENT_DIRECTORIES.items():
            path = output_directory / subdirectory / f"{name}.{extension}"
            views = list_paper_views(problem_set, per_version=name != "problems")
            job_groups[path] = [
                _DocumentJob(
                    document_name=name,
                    format_name=format_name,
                    paper_view=view,
                    path=path.with_name(f"{name}-{view.paper.id}.{extension}")
                    if has_several_papers
                    else path,
                    registry=registry,
                )
                for view in views
            ]
    return job_groups


def _run_jobs(jobs: Sequence[_DocumentJob], progress: ProgressCallback | None) -> dict[Path, str]:
    """Write the document of each of `jobs`, and return the rendered bodies by path."""
    total_cost = sum(
        len(job.paper_view.paper.problems) * DOCUMENT_FORMATS[job.format_name].cost_per_problem
        for job in jobs
    )
    results = map_in_parallel(
        _write_document,
        jobs,
        use_processes=total_cost > MAX_SERIAL_COST,
        max_tasks_per_worker=MAX_TASKS_PER_WORKER,
        chunk_size=len(DOCUMENT_DIRECTORIES) if len(jobs) >= MIN_CHUNKED_DOCUMENTS else 1,
    )
    bodies = {}
    for job, body in zip(jobs, results, strict=True):
        bodies[job.path] = body
        if progress:
            progress(len(bodies), len(jobs))
    return bodies


def _write_document(job: _DocumentJob) -> str:
    """Write the file of `job` and return its body. That of `JOINED_FORMATS` is empty."""
    view, name = job.paper_view, job.document_name
    writer = DOCUMENT_FORMATS[job.format_name].create_writer(f"{name}-{view.paper.id}")
    body, content = _render_document(name, view, job.format_name, writer, job.registry)
    _save_document(job.path, content, writer.files)
    return "" if job.format_name in JOINED_FORMATS else body


def render_pdf(problem_set: ProblemSet, name: DocumentName, registry: KindRegistry) -> bytes:
    """Return the document `name` of the only paper of `problem_set`, with the layouts of `registry`."""
    [view] = list_paper_views(problem_set, per_version=False)
    return _render_document(name, view, "pdf", DOCUMENT_FORMATS["pdf"].create_writer(name), registry)[1]


def _render_document(
    name: DocumentName, view: PaperView, format_name: str, writer: Writer, registry: KindRegistry
) -> tuple[str, bytes]:
    """Return the body and the file content of the document `name` of `view`."""
    body = render_layout(name, writer, registry, paper_view=view, paper=view.paper, layout=view.layout)
    if view.revision > 1 and "revision" not in body.lower():
        raise SrmgenError(
            f"The '{name}' layout for {format_name} in --templates does not print the revision, so "
            "a paper could be marked against the wrong key. "
            "Add << paper_view.paper_label | render_text >> to it."
        )
    title = _format_document_title(view.title, name)
    return body, render_file([body], writer, registry, title=title, paper_size=view.layout.size)


def _write_combined_document(
    problem_set: ProblemSet,
    jobs: Sequence[_DocumentJob],
    bodies: Sequence[str],
    path: Path,
    progress: ProgressCallback,
) -> None:
    """Write the documents of `jobs`, whose rendered layouts are `bodies`, as one file at `path`.

    `progress` counts the papers of a Word file, which is slow to join.
    """
    name, format_name, registry = jobs[0].document_name, jobs[0].format_name, jobs[0].registry
    title, paper_size = _format_document_title(problem_set.title, name), problem_set.layout.size
    writer = DOCUMENT_FORMATS[format_name].create_writer(name)
    grid_bodies = []
    if name == "key" and all(map(is_all_choice, problem_set.papers)):
        grid = format_key_grid([job.paper_view.paper for job in jobs])
        grid_bodies.append(
            render_layout("grid", writer, registry, paper_view=jobs[0].paper_view, grid_markdown=grid)
        )
    if format_name not in JOINED_FORMATS:
        content = render_file([*grid_bodies, *bodies], writer, registry, title=title, paper_size=paper_size)
        _save_document(path, content, writer.files)
        return
    source_paths = [job.path for job in jobs]
    if grid_bodies:
        path.write_bytes(render_file(grid_bodies, writer, registry, title=title, paper_size=paper_size))
        source_paths.insert(0, path)
    if format_name == "pdf":
        pdf.join_pdfs(source_paths, path, pad_to_even_pages=name != "key")
    else:
        join_documents(source_paths, path, title=title, progress=progress)


def _format_document_title(set_title: str, document_name: DocumentName) -> str:
    return set_title if document_name == "problems" else f"{set_title}: {document_name}"


def _save_document(path: Path, content: bytes, images: Mapping[str, bytes]) -> None:
    for relative_path, data in {path.name: content, **images}.items():
        destination = path.parent / relative_path
        destination.parent.mkdir(parents=True, exist_ok=True)
        destination.write_bytes(data)
