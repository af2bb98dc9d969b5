"""The terminal and JSON views of past questions."""

from collections.abc import Sequence
from datetime import UTC, datetime

from srmgen.answers.formatting.keys import format_answer_text
from srmgen.common.text import format_markdown_table
from srmgen.model.part import AnswerType
from srmgen.render.markdown.parser import escape_markdown
from srmgen.render.markdown.problems import format_part_markdown, format_solution_markdown, join_paragraphs
from srmgen.study.history.records import Answer, QuestionRecord
from srmgen.study.review import PastQuestion
from srmgen.study.terminal.formatting import format_problem_code


def format_past_question(question: PastQuestion) -> str:
    """Return Markdown for `question`: its stem and parts, each attempt, and its solution."""
    record, problem = question.record, question.problem
    facts = [_format_local_time(record), _format_outcome(record)]
    if record.mock_id:
        facts.append(f"mock {record.mock_id}" + (f", question {record.number}" if record.number else ""))
    blocks = [
        f"## Id {record.id}: {_format_title(record)}",
        "; ".join(facts) + ".",
        format_problem_code(record.code),
        f"**Note:** {escape_markdown(record.note)}" if record.note else "",
    ]
    if not problem:
        attempts = (
            f"Part {escape_markdown(answer.part_id)}. {_format_attempt(answer)}"
            for answer in question.answers
        )
        command = f"`srmgen show {record.code} --solution` draws it again, unless its kind has changed."
        return join_paragraphs(*blocks, question.notice, *attempts, command if record.code else "")
    blocks.append(problem.question)
    for part in problem.parts:
        blocks.append(format_part_markdown(part))
        blocks += list(map(_format_attempt, question.list_attempts(part.id))) or ["**Your answer:** none."]
    if question.is_open:
        return join_paragraphs(*blocks, question.notice)
    return join_paragraphs(*blocks, "### Solution", format_solution_markdown(problem))


def format_question_list(records: Sequence[QuestionRecord]) -> str:
    """Return a Markdown table with one row for each of `records`."""
    rows = (
        [str(record.id), _format_local_time(record), _format_title(record), _format_outcome(record)]
        for record in records
    )
    return format_markdown_table(["Id", "When", "Question", "Result"], "rlll", rows)


def serialize_past_question(question: PastQuestion) -> dict[str, object]:
    """Return `question` as one entry of `srmgen review --json`."""
    record, problem = question.record, question.problem
    parts = [
        {
            "id": part.id,
            "label": part.label,
            "prompt": part.prompt,
            "options": {option.letter: option.text for option in part.options},
            "key": None if question.is_open or part.type == AnswerType.MANUAL else format_answer_text(part),
        }
        for part in (problem.parts if problem else ())
    ]
    attempts = [
        {
            "part": answer.part_id,
            "response": answer.response,
            "status": answer.status,
            "credit": answer.credit,
            "hinted": answer.is_hinted,
            "mistake": answer.mistake_id,
            "feedback": answer.feedback,
        }
        for answer in question.answers
    ]
    return {
        "id": record.id,
        "at": datetime.fromtimestamp(record.timestamp, UTC).isoformat(timespec="seconds"),
        "kind": record.kind,
        "title": record.title,
        "level": record.level,
        "code": record.code,
        "mock": record.mock_id,
        "outcome": record.outcome,
        "flagged": record.is_flagged,
        "note": record.note,
        "question": problem.question if problem else None,
        "parts": parts,
        "attempts": attempts,
        "solution": problem.solution if problem and not question.is_open else None,
        "notice": question.notice,
    }


def _format_title(record: QuestionRecord) -> str:
    return escape_markdown(record.title or record.code or record.kind)


def _format_local_time(record: QuestionRecord) -> str:
    return f"{datetime.fromtimestamp(record.timestamp, UTC).astimezone():%Y-%m-%d %H:%M}"


def _format_outcome(record: QuestionRecord) -> str:
    return record.status_text + ", flagged" * record.is_flagged


def _format_attempt(answer: Answer) -> str:
    details: str = "solution shown" if answer.status == "revealed" else answer.status
    details += ", after a hint" * answer.is_hinted + ", not scored" * (answer.status == "pending")
    mistake = f" (Mistake `{answer.mistake_id}`.)" if answer.mistake_id else ""
    response = escape_markdown(answer.response) or "none"
    return f"**Your answer:** {response} ({details}). {answer.feedback}{mistake}"
