"""The Review pages: the list of past questions, and one question as it was presented."""

from typing import Any

from flask import Blueprint, abort, request, url_for
from werkzeug import Response

from srmgen.catalog.syllabus import TOPICS
from srmgen.model.problems import get_kind_topic
from srmgen.study.history.questions import QuestionFilter
from srmgen.study.progress import find_mistake_title
from srmgen.study.quiz_request import QuizRequest
from srmgen.study.review import PAGE_SIZE, PastQuestion, find_past_question, load_question_page
from srmgen.web.context import (
    get_clock,
    get_history,
    get_registry,
    read_choice,
    read_optional_integer,
    save_flag_form,
)
from srmgen.web.links import redirect_after_post
from srmgen.web.pages.practice import start_practice
from srmgen.web.rendering import render_page
from srmgen.web.syllabus_options import list_topic_options

FILTER_LABELS = frozendict(missed="Missed", flagged="Flagged", mistake="Mistakes")
MAX_LISTED_MISTAKES = 5
_FILTER_FIELDS = ("filter", "topic", "kind", "mistake", "mock")

blueprint = Blueprint("review", __name__, url_prefix="/review")


@blueprint.get("")
def list_questions() -> str:
    """Render the page `page` of the questions that match the query's `_FILTER_FIELDS`."""
    history, registry, question_filter = get_history(), get_registry(), _read_filter()
    page = load_question_page(history, question_filter, read_optional_integer("page") or 1)
    lists_mistakes = _read_filter_arguments() == {"filter": "mistake"} and page.page_number == 1
    return render_page(
        "review_list.html.j2",
        page=page,
        first_index=(page.page_number - 1) * PAGE_SIZE,
        arguments=_read_filter_arguments(),
        filter_labels=FILTER_LABELS,
        topics=list_topic_options(registry, history.exam),
        mistakes=history.find_frequent_mistakes(MAX_LISTED_MISTAKES) if lists_mistakes else [],
        find_mistake_title=lambda mistake: find_mistake_title(mistake, history),
        get_kind_title=_get_kind_title,
        get_topic_title=lambda kind: TOPICS.get(get_kind_topic(kind), ""),
    )


@blueprint.get("/<int:question_id>")
def show_question(question_id: int) -> str:
    """Render `question_id`. The query's `index` is its offset in the filtered list, for its neighbors."""
    question, index = _load_question(question_id), read_optional_integer("index")
    neighbors = {}
    if index is not None:
        offset = max(0, index - 1)
        records = get_history().questions.load_records(_read_filter(), 3, offset)
        for record_index, record in enumerate(records, offset):
            if record.id > question_id:
                neighbors["newer"] = {"question_id": record.id, "index": record_index}
            elif record.id < question_id:
                neighbors.setdefault("older", {"question_id": record.id, "index": record_index})
    return render_page(
        "review_question.html.j2",
        question=question,
        title=question.record.title or _get_kind_title(question.record.kind),
        arguments=_read_filter_arguments(),
        index=index,
        page_number=(index or 0) // PAGE_SIZE + 1,
        neighbors=neighbors,
    )


@blueprint.post("/<int:question_id>/flag")
def set_flag(question_id: int) -> Response:
    """Store the form's `is_flagged` and `note` for `question_id`, and return to it."""
    _load_question(question_id)
    save_flag_form(question_id)
    arguments: dict[str, Any] = {**_read_filter_arguments(), "index": read_optional_integer("index")}
    return redirect_after_post(url_for(".show_question", question_id=question_id, **arguments))


@blueprint.post("/<int:question_id>/retry")
def retry_question(question_id: int) -> Response:
    """Start a practice session with a new draw of `question_id`."""
    _load_question(question_id)
    return start_practice(
        QuizRequest(retry_question_ids=[question_id], registry=get_registry(), exam=get_history().exam)
    )


def _load_question(question_id: int) -> PastQuestion:
    question = find_past_question(get_history(), question_id, get_clock().time())
    return question or abort(404, f"There is no past question {question_id}.")


def _get_kind_title(kind: str) -> str:
    registry = get_registry()
    return registry.get_kind_info(kind).title if kind in registry.list_kind_ids() else kind


def _read_filter_arguments() -> dict[str, Any]:
    return {name: value for name in _FILTER_FIELDS if (value := request.args.get(name))}


def _read_filter() -> QuestionFilter:
    registry, name = get_registry(), read_choice("filter", FILTER_LABELS)
    topic, kind = read_choice("topic", registry.list_topics()), request.args.get("kind")
    return QuestionFilter(
        is_missed=name == "missed",
        is_flagged=name == "flagged",
        has_mistake=name == "mistake",
        mistake_id=request.args.get("mistake"),
        kinds=[kind] if kind else registry.find_kind_ids(topic) if topic else (),
        mock_id=read_optional_integer("mock"),
    )
