"""Small sets with searchable instructor-only strings, and readers of the output files."""

import io

import pypdf

from srmgen.figures import Figure, Panel, points
from srmgen.model.part import Mistake, Option, Part
from srmgen.model.problems import Layout, Paper, Problem, ProblemSet

INSTRUCTOR_ONLY_STRINGS = [
    "86421",
    "75319",
    "HINTWORD",
    "WORKING",
    "MISTAKEWORD",
    "CODEWORD",
    "SEEDWORD",
    "TITLEWORD",
    "giveaway",
]


def build_free_problem(number=1, stem="Claims rose.", figures=False, tables=()):
    mistake = Mistake("mistake", "75319", "MISTAKEWORD here.")
    plot = Figure([Panel([points([1, 2], [3, 4])])])
    return Problem(
        kind="topic.kind",
        title="TITLEWORD",
        code="CODEWORD",
        hint="HINTWORD",
        question=stem + "\n\n![A plot](figure:giveaway)" * figures,
        method="**(a)** WORKING\n\n> **Answer (a):** $86421$" + "\n\n![A fit](figure:solved)" * figures,
        figures={"giveaway": plot, "solved": Figure([Panel([points([5, 9], [1, 0])])])} if figures else {},
        tables=list(tables),
        parts=[
            Part(
                id="sum", label=f"{number}a", type="number", exact="86421", prompt="Add.", mistakes=[mistake]
            ),
            Part(id="share", label=f"{number}b", type="number", exact="2/3", prompt="Divide.", points="3/2"),
        ],
    )


def build_choice_problem(number, letter):
    options = [Option(name, f"${index}$") for index, name in enumerate("ABCDE")]
    mistake = Mistake("mistake", "E", "MISTAKEWORD here.")
    part = Part(id="x", label=str(number), type="choice", exact=letter, options=options, mistakes=[mistake])
    return Problem(kind="topic.kind", question="Pick.", method="WORKING", parts=[part])


def build_sample_set(students=(None,), *, problems=None, title="Midterm", seed="SEEDWORD", **layout):
    papers = [
        Paper(id=id, student=student, problems=problems or [build_free_problem(stem=f"Stem{id}.")])
        for id, student in zip("ABCDEFGH", students, strict=False)
    ]
    return ProblemSet(title=title, seed=seed, layout=Layout(**layout), papers=papers)


def extract_pdf_pages(content):
    return [" ".join(page.extract_text().split()) for page in pypdf.PdfReader(io.BytesIO(content)).pages]


def read_files(directory):
    return {p.relative_to(directory).as_posix(): p.read_bytes() for p in directory.rglob("*") if p.is_file()}
