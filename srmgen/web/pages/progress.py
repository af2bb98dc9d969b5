"""The Progress page: the mastery map, scores, mistakes and the forecast of reviews."""

from datetime import date

from flask import Blueprint

from srmgen.study.planning.daily_plan import format_long_date
from srmgen.study.progress import build_progress_overview
from srmgen.web.context import get_clock, get_history, get_registry
from srmgen.web.rendering import render_page

blueprint = Blueprint("progress", __name__)


@blueprint.get("/progress")
def show_progress() -> str:
    """Render the overview of the history."""
    return render_page(
        "progress.html.j2",
        overview=build_progress_overview(get_history(), get_registry(), get_clock().time()),
        format_long_date=format_long_date,
        parse_date=date.fromisoformat,
    )
