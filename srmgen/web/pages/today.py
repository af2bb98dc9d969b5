"""The Today page: the day's target, what can be resumed, and the exam date."""

from datetime import date, timedelta

from flask import Blueprint, flash, request, url_for
from werkzeug import Response

from srmgen.catalog.syllabus import AREAS
from srmgen.errors import UsageError
from srmgen.study.planning.daily_plan import choose_session_length, format_long_date
from srmgen.study.planning.exam_date import MAX_DAYS_AHEAD, parse_exam_date, save_exam_date
from srmgen.study.practice import PracticeSession
from srmgen.study.progress import build_progress_overview
from srmgen.web.context import get_clock, get_history, get_registry, read_choice
from srmgen.web.links import redirect_after_post
from srmgen.web.rendering import render_page

blueprint = Blueprint("today", __name__)


@blueprint.get("/")
def show_today() -> str:
    """Render the day's plan, or a welcome if no answer is on record."""
    history, clock, registry = get_history(), get_clock(), get_registry()
    now = clock.time()
    overview, today = build_progress_overview(history, registry, now), date.fromtimestamp(now)
    session_id = history.sessions.find_resumable_id()
    return render_page(
        "today.html.j2",
        overview=overview,
        today=today,
        max_exam_date=today + timedelta(days=MAX_DAYS_AHEAD),
        exams=list(AREAS),
        session_length=choose_session_length(overview["plan"]),
        session=PracticeSession.load(session_id, history, clock, registry) if session_id else None,
        mocks=history.load_unfinished_mocks(),
        format_long_date=format_long_date,
    )


@blueprint.post("/plan")
def save_plan() -> Response:
    """Store the form's `exam` and `exam_date`. A blank date, or the field `clear`, clears the date."""
    history, exam = get_history(), read_choice("exam", AREAS)
    text = "" if "clear" in request.form else request.form["exam_date"].strip()
    try:
        exam_date = parse_exam_date(text, date.fromtimestamp(get_clock().time())) if text else None
    except UsageError as error:
        flash(str(error), "warning")
    else:
        with history.begin_transaction():
            history.exam = exam or history.exam
            save_exam_date(history, exam_date)
        date_text = f"on {format_long_date(str(exam_date))}" if exam_date else "with no date set"
        flash(f"Saved: Exam {history.exam}, {date_text}.", "success")
    return redirect_after_post(url_for(".show_today"))
