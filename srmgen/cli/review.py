"""The `srmgen review` command."""

import json
import time
from collections.abc import Iterator, Sequence
from pathlib import Path

import click

from srmgen.cli import options
from srmgen.cli.document_output import print_paged
from srmgen.common.progress import track_progress
from srmgen.errors import SrmgenError, UsageError
lazy from srmgen.catalog.registry import KindRegistry
lazy from srmgen.render.terminal.capabilities import render_for_stdout
lazy from srmgen.study.history.questions import QuestionFilter
lazy from srmgen.study.history.records import QuestionRecord
lazy from srmgen.study.history.store import History, open_history
lazy from srmgen.study.quiz_request import QuizRequest, list_named_kinds
lazy from srmgen.study.review import PastQuestion, load_past_question
lazy from srmgen.study.terminal.console import Console
lazy from srmgen.study.terminal.practice import run_practice
lazy from srmgen.study.terminal.review import (
    format_past_question,
    format_question_list,
    serialize_past_question,
)

DEFAULT_REVIEW_COUNT = 20
_ANY_MISTAKE = "any"


@click.command("review")
@options.define_names_argument(required=False)
@click.option("--missed", is_flag=True, help="Only the questions that lost marks at the first try.")
@click.option("--flagged", is_flag=True, help="Only the questions that you flagged.")
@click.option(
    "--mistake",
    is_flag=False,
    flag_value=_ANY_MISTAKE,
    metavar="[ID]",
    help="Only the questions on which you made this named mistake, or any named mistake.",
)
@click.option(
    "--mock", "mock_id", type=click.IntRange(min=1), metavar="N", help="Only this mock's questions."
)
@click.option(
    "--id",
    "question_ids",
    type=int,
    multiple=True,
    metavar="N",
    help="Only this question. Repeat it for more.",
)
@click.option(
    "--count",
    type=click.IntRange(min=1),
    help=f"The latest so many.  [default: {DEFAULT_REVIEW_COUNT}; all with --json or --mock]",
)
@click.option("--list", "as_list", is_flag=True, help="Print one line for each question.")
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
@click.option("--retry", is_flag=True, help="Ask the questions again, with fresh numbers.")
@click.option(
    "--flag", "note", type=options.decode_argument, metavar="NOTE", help="Flag the question of --id."
)
@click.option("--unflag", is_flag=True, help="Remove the flag of the question of --id.")
@options.kinds
@options.templates
def run_command(
    names: tuple[str, ...],
    missed: bool,
    flagged: bool,
    mistake: str | None,
    mock_id: int | None,
    question_ids: tuple[int, ...],
    count: int | None,
    as_list: bool,
    as_json: bool,
    retry: bool,
    note: str | None,
    unflag: bool,
    kinds: Path | None,
    templates: Path | None,
) -> None:
    """See past questions as they were asked, with your answers and the solutions.

    The latest comes first. NAMES limit them to kinds, topics or areas.

    \b
    Examples:
      srmgen review --missed
      srmgen review "time series" --list
      srmgen review --flagged --retry
      srmgen review --id 12 --flag "The key looks wrong"
    """
    changes_flag = note is not None or unflag
    if sum((as_list, as_json, retry, note is not None, unflag)) > 1:
        raise UsageError("Give only one of --list, --json, --retry, --flag and --unflag.")
    if changes_flag and not question_ids:
        raise UsageError("--flag and --unflag need the --id of a question. `srmgen review --list` has them.")
    registry = KindRegistry(kinds, templates)
    with open_history(create=False) as history:
        for question_id in question_ids:
            if not history.questions.find_record(question_id):
                raise UsageError(f"There is no question {question_id}. `srmgen review --list` has the ids.")
        question_filter = QuestionFilter(
            is_missed=missed,
            is_flagged=flagged,
            has_mistake=mistake is not None,
            mistake_id=None if mistake in (None, _ANY_MISTAKE) else str(mistake).lower(),
            kinds=list_named_kinds(QuizRequest(names, registry=registry, exam=history.exam)) if names else (),
            mock_id=mock_id,
            ids=question_ids,
            includes_unanswered=bool(question_ids),
        )
        total_count = history.questions.count_records(question_filter)
        shows_all = as_json or mock_id or question_ids
        limit = count or (total_count if shows_all else DEFAULT_REVIEW_COUNT)
        records = history.questions.load_records(question_filter, limit)
        if mock_id:
            records.reverse()
        if as_json:
            entries = list(map(serialize_past_question, _load_questions(records, history)))
            click.echo(json.dumps(entries, indent=1))
        elif not records and retry:
            raise SrmgenError("No past question matches, so there is none to retry.")
        elif not records:
            click.echo("No past question matches. `srmgen quiz` records each question that you answer.")
        elif changes_flag:
            for record in records:
                history.questions.set_flag(record.id, not unflag, note or "")
                click.echo(f"Question {record.id} is {'not flagged' if unflag else 'flagged'}.")
        elif retry:
            retry_ids = [record.id for record in records]
            request = QuizRequest(retry_question_ids=retry_ids, registry=registry, exam=history.exam)
            run_practice(request, history, time, Console())
        else:
            _print_records(records, total_count, history, as_list=as_list)


def _load_questions(records: Sequence[QuestionRecord], history: History) -> Iterator[PastQuestion]:
    for record in track_progress(records, options.create_progress_reporter("Reading questions")):
        yield load_past_question(history, record, time.time())


def _print_records(
    records: Sequence[QuestionRecord], total_count: int, history: History, *, as_list: bool
) -> None:
    """Print `records` from `history`, which are the latest of `total_count` matches, in a pager."""
    if as_list:
        blocks = [render_for_stdout(format_question_list(records))]
    else:
        blocks = [
            render_for_stdout(
                format_past_question(question), question.problem.figures if question.problem else None
            )
            for question in _load_questions(records, history)
        ]
    if len(records) < total_count:
        blocks.append(f"These are the latest {len(records)} of {total_count:,}. --count shows more.")
    text = "\n\n".join(block.rstrip() for block in blocks)
    (click.echo if as_list else print_paged)(text)
