"""Finding the question that a label denotes, on one paper and on every paper of a set."""

from typing import NamedTuple

from srmgen.common.text import format_count, format_truncated_list
from srmgen.errors import SrmgenError
from srmgen.grading.labels import parse_heading_label, resolve_label
from srmgen.grading.model import get_parts_by_label
from srmgen.model.part import Part
from srmgen.model.problems import Paper, Problem, ProblemSet
from srmgen.model.slots import get_slot_ids

MAX_LISTED_PAPERS = 6


class Question(NamedTuple):
    """One part, or all the `parts`, of the problem at `problem_index` on `paper`."""

    paper: Paper
    problem_index: int
    parts: list[Part]
    is_whole_problem: bool

    @property
    def problem(self) -> Problem:
        """The problem that has `parts`."""
        return self.paper.problems[self.problem_index]

    @property
    def label(self) -> str:
        """The problem's number, or the part's label."""
        return str(self.problem_index + 1) if self.is_whole_problem else self.parts[0].label


def find_question(paper: Paper, label_text: str) -> Question:
    """Return the part or whole problem that `label_text` denotes on `paper`, or raise SrmgenError."""
    label = parse_heading_label(label_text) or ""
    part_label = resolve_label(label, get_parts_by_label(paper))
    for index, problem in enumerate(paper.problems):
        parts = [part for part in problem.parts if part.label == part_label or label == str(index + 1)]
        if parts:
            return Question(paper, index, parts, len(parts) == len(problem.parts))
    raise SrmgenError(f"paper {paper.id} has no part {label_text!r}.")


def find_counterparts(question: Question, problem_set: ProblemSet) -> list[Question]:
    """Return `question` as it is on each paper of `problem_set` that has it, whatever the paper's order."""
    slot_ids = get_slot_ids(problem_set)
    slot_id = slot_ids[question.paper.id][question.problem_index]
    counterparts = []
    for paper in problem_set.papers:
        if slot_id not in slot_ids[paper.id]:
            continue
        index = slot_ids[paper.id].index(slot_id)
        parts = [
            part
            for part in paper.problems[index].parts
            if question.is_whole_problem or part.id == question.parts[0].id
        ]
        if parts:
            counterparts.append(Question(paper, index, parts, question.is_whole_problem))
    return counterparts


def describe_matches(question: Question, matches: list[Question]) -> str:
    """Return the label and title of `question`, and the labels of the other `matches` on their papers."""
    title = question.problem.title or " ".join(question.problem.question.split())[:40]
    text = f"{question.label} ({title})" if title else question.label
    others = [match for match in matches if match.paper is not question.paper]
    if not others:
        return f"{text} on paper {question.paper.id}"
    if all(match.label == question.label for match in others):
        return f"{text} on {format_count(len(matches), 'paper')}"
    labels = format_truncated_list(
        [f"{match.label} on {match.paper.id}" for match in others], MAX_LISTED_PAPERS
    )
    return f"{text} on paper {question.paper.id}, which is {labels}"
