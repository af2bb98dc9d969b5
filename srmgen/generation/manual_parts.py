"""Reporting the parts that have no key, so that a forgotten `answer` is noticed."""

from srmgen.common.text import format_truncated_list
from srmgen.model.part import AnswerType
from srmgen.model.problems import Paper


def describe_manual_parts(paper: Paper) -> str:
    """Return a note that lists the manually graded parts of `paper`, or "" if there are none."""
    labels = [
        f"{part.label} (bank entry {problem.entry_number})"
        for problem in paper.problems
        for part in problem.parts
        if part.type == AnswerType.MANUAL
    ]
    if not labels:
        return ""
    return (
        f"To be marked by hand, because the bank gives no 'answer': "
        f"{format_truncated_list(labels, max_items=30)} on paper {paper.id}."
    )
