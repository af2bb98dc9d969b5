"""Small problem sets for the tests of the Moodle and Canvas exports."""

from srmgen.export.lms.canvas import build_canvas_zip
from srmgen.export.lms.moodle import build_moodle_xml
from srmgen.model.part import Option, Part
from srmgen.model.problems import Paper, Problem, ProblemSet
from tests.export.lms.readers import read_canvas, read_moodle

SPECIAL_CHARACTERS = r"Use $\frac{a}{b} < c$, $\{x\}$ and $y \sim x$: not ~ # } & <b> 50%"
OPTIONS = [Option(letter, f"{SPECIAL_CHARACTERS} {letter}") for letter in "ABCD"]


def build_part(type, exact, label="1", **attributes):
    return Part(id=f"p{label}", label=label, type=type, exact=exact, prompt=f"Find {label}.", **attributes)


def build_problem(*parts, question="Given this.", solution="Work it out.", kind="topic.kind", **attributes):
    return Problem(kind=kind, question=question, method=solution, parts=list(parts), **attributes)


def build_set(*problems, title="Quiz", **attributes):
    papers = [Paper(id=str(index), problems=paper_problems) for index, paper_problems in enumerate(problems)]
    return ProblemSet(title=title, seed="1", papers=papers, **attributes)


def export_parts(*parts, **attributes):
    """The Moodle fields and Canvas items of one problem."""
    problem_set = build_set([build_problem(*parts, **attributes)])
    [question] = read_moodle(build_moodle_xml(problem_set))
    return question.fields, [item for item in read_canvas(build_canvas_zip(problem_set))[1] if item.points]
