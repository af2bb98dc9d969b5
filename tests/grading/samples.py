"""Small problem sets with simple keys, and helpers that grade text against them."""

from msgspec.structs import replace

from srmgen.catalog.rosters.student_columns import NO_OPTIONS, ColumnOptions
from srmgen.grading.model import GradingLog
from srmgen.grading.pipeline import grade_sheets
from srmgen.grading.readers.key_check import GradingKey
from srmgen.grading.readers.sheet import read_sheet
from srmgen.model.part import Mistake, Option, Part
from srmgen.model.problems import Paper, Problem, ProblemSet


def build_problem(kind, *parts):
    """Return a problem of `kind` that has `parts`."""
    return Problem(
        kind=kind,
        title=kind.title(),
        question="Find $x$.",
        method=f"The working for {kind}.",
        parts=list(parts),
    )


def build_fit_problem(rss):
    """Return a problem with a vector part, a part whose key is `rss`, and a follow-through part."""
    mistake = Mistake("unsquared", "4", "Square the residuals first.")
    return build_problem(
        "fit",
        Part(id="coefficients", type="vector", exact=["3", "2", "1/2"]),
        Part(id="rss", type="number", exact=str(rss), mistakes=[mistake]),
        Part(id="mse", type="number", exact=f"{rss}/2", follows="rss/2", points="2"),
    )


GRAM_PROBLEM = build_problem("gram", Part(id="xtx", type="matrix", exact=[["4", "3"], ["3", "30"]]))
CHOICE_PROBLEM = build_problem(
    "pick",
    Part(id="answer", type="choice", exact="A", options=[Option(letter, f"${letter}$") for letter in "ABC"]),
)


def build_paper(paper_id, problems, student=None, student_id=None, **details):
    """Return a paper of `problems` with labeled parts. `details` are further `Paper` fields."""

    def label_parts(number, parts):
        letters = "abcdefgh" if len(parts) > 1 else [""]
        return [
            replace(part, label=f"{number}{letter}") for part, letter in zip(parts, letters, strict=False)
        ]

    problems = [
        replace(problem, parts=label_parts(number, problem.parts))
        for number, problem in enumerate(problems, 1)
    ]
    return Paper(id=paper_id, student=student, student_id=student_id, problems=problems, **details)


def build_question(text, key):
    """Return a custom question with the stem `text` and the integer `key`."""
    return replace(build_problem("own", Part(id="answer", type="count", exact=key)), question=text)


def build_set(*papers):
    """Return a set of `papers`."""
    return ProblemSet(title="Quiz <1>", seed="1", papers=list(papers))


PAPER_A_PROBLEMS, PAPER_B_PROBLEMS = (
    [build_fit_problem(10), GRAM_PROBLEM, CHOICE_PROBLEM],
    [CHOICE_PROBLEM, build_fit_problem(14), GRAM_PROBLEM],
)
SINGLE = build_set(build_paper("A", PAPER_A_PROBLEMS))
VERSIONS = build_set(build_paper("A", PAPER_A_PROBLEMS), build_paper("B", PAPER_B_PROBLEMS))
ROSTER = build_set(
    build_paper("A", PAPER_A_PROBLEMS, "Ana Peña", "007"), build_paper("B", PAPER_B_PROBLEMS, "Bo Li", "012")
)
ARITHMETIC = [build_question("What is 3 + 4?", "7"), build_question("What is 3 times 4?", "12")]
HEADER = "student,1a,1b,1c,2,3\n"
CORRECT_CELLS = '"(3, 2, 1/2)",10,5,[4 3; 3 30],A\n'


def grade_file(problem_set, path, options=NO_OPTIONS):
    """Grade the file at `path` against `problem_set`, with any overrides.csv beside it."""
    log = GradingLog()
    sheet = read_sheet(path, GradingKey(problem_set), options, log)
    return grade_sheets(problem_set, [sheet], log, path.parent)[0]


def grade_text(tmp_path, text, problem_set=SINGLE, name="answers.csv", name_column=None, **columns):
    """Write `text` to the file `name` in `tmp_path`, and grade it against `problem_set`."""
    path = tmp_path / name
    path.write_text(text, encoding="utf-8")
    return grade_file(problem_set, path, ColumnOptions(name_column, **columns))


def get_scores(grades):
    """Return the student name and score of each result in `grades`."""
    return [(result.submission.student.name, result.score) for result in grades.results]
