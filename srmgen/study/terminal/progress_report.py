"""The progress report as Markdown."""

from collections.abc import Iterator
from datetime import date

from srmgen.common.text import format_count, format_markdown_table
from srmgen.render.markdown.parser import escape_markdown
from srmgen.render.markdown.problems import join_paragraphs
from srmgen.study.planning.daily_plan import DailyPlan, format_long_date
from srmgen.study.planning.mastery import MASTERY_LEVELS
from srmgen.study.planning.report_types import CoverageSummary, GroupSummary, MistakeSummary, ProgressReport
from srmgen.study.terminal.formatting import format_duration, format_percent, format_score

MAX_LISTED_MOCKS = 8
MAX_FORECAST_DAYS = 7


def format_progress_markdown(report: ProgressReport) -> str:
    """Return `report` as a Markdown document."""
    return join_paragraphs(*_format_blocks(report))


def _format_blocks(report: ProgressReport) -> Iterator[str]:
    yield f"## Progress for Exam {report['exam']}"
    if report["answers"]:
        yield (
            f"{format_count(report['answers'], 'answer')}, "
            f"{format_percent(report['accuracy'])} right at the first try. "
            f"You have tried {report['kinds_tried']} of the {report['kinds']} skills."
        )
    else:
        yield "No answers are on record yet."
    yield format_markdown_table(
        ["Area", "Exam weight", "Answers", "Right", "Skills tried"], "lrrrr", _format_area_rows(report)
    )
    yield "### Plan"
    yield _format_plan(report["plan"])
    if report["answers"]:
        yield "### Expected mock score"
        yield "{summary} {caveat}".format_map(report["expected_score"]).strip()
        yield "### Mastery"
        yield format_markdown_table(
            ["Skills in", *map(str.capitalize, MASTERY_LEVELS), "Ideas met"],
            "lrrrrr",
            _format_mastery_rows(report),
        )
        yield "### Reviews coming due"
        days = report["forecast"][:MAX_FORECAST_DAYS]
        weekdays = [f"{date.fromisoformat(day['date']):%a}" for day in days[1:]]
        yield format_markdown_table(["Today", *weekdays], "r" * len(days), [[day["due"] for day in days]])
    if trend := report["trend"]:
        yield "### Trend"
        rows = ([period["from"], period["answers"], format_percent(period["accuracy"])] for period in trend)
        yield format_markdown_table(
            ["Day" if trend[0]["days"] == 1 else "Week from", "Answers", "Right"], "lrr", rows
        )
    if mocks := report["mocks"][-MAX_LISTED_MOCKS:]:
        yield "### Mocks"
        rows = (
            [
                mock["date"],
                escape_markdown(mock["title"]),
                format_score(mock["score"], mock["out_of"]),
                format_duration(mock["seconds"]),
            ]
            for mock in mocks
        )
        yield format_markdown_table(["Date", "Paper", "Score", "Time"], "llrr", rows)
    if report["weakest"]:
        yield "### Weakest skills"
        rows = (
            [
                escape_markdown(skill["title"]),
                f"`{skill['kind']}`",
                f"{format_percent(skill['accuracy'])} of {skill['answers']}"
                if skill["answers"]
                else "unanswered",
            ]
            for skill in report["weakest"]
        )
        yield format_markdown_table(["Skill", "Name", "Right"], "llr", rows)
    if report["mistakes"]:
        yield "### Most frequent mistakes"
        yield "\n".join(map(_format_mistake_item, report["mistakes"]))
    yield "### What to do next"
    yield "\n".join(f"- {step['why']}\\\n  `{step['command']}`" for step in report["next"])


def _format_plan(plan: DailyPlan) -> str:
    countdown = ""
    if plan["exam_date"] and plan["days_left"]:
        duration = format_count(plan["days_left"], "day")
        countdown = f"Your exam is on {format_long_date(plan['exam_date'])}, in {duration}. "
    return (
        f"{countdown}Today's target is {plan['daily_target']} questions, "
        f"and you have answered {plan['answered_today']}. {plan['summary']}"
    )


def _format_mastery_rows(report: ProgressReport) -> Iterator[list[str]]:
    def format_cells(group: GroupSummary) -> list[str]:
        ideas = f"{group['ideas_met']} of {group['ideas']}" if group["ideas"] else "-"
        return [*map(str, group["mastery"].values()), ideas]

    for area in report["areas"]:
        yield [f"**{area['name']}**", *format_cells(area)]
        if len(area["topics"]) > 1:
            yield from ([f"`{topic['id']}`", *format_cells(topic)] for topic in area["topics"])


def _format_area_rows(report: ProgressReport) -> Iterator[list[str]]:
    def format_cells(row: CoverageSummary) -> list[str]:
        return [
            str(row["answers"]),
            format_percent(row["accuracy"]),
            f"{row['kinds_tried']} of {row['kinds']}",
        ]

    for area in report["areas"]:
        yield [f"**{area['name']}**", "{}-{}%".format(*area["weight"]), *format_cells(area)]
        if len(report["areas"]) == 1:  # a single area is broken down by topic
            yield from ([topic["name"], "", *format_cells(topic)] for topic in area["topics"])


def _format_mistake_item(mistake: MistakeSummary) -> str:
    name = escape_markdown(mistake["name"])
    feedback = " ".join(mistake["feedback"].split())
    latest = f" Last time: {feedback}" if feedback and "$$" not in feedback else ""
    frequency = format_count(mistake["count"], "time")
    return f"- **{name}**, {frequency} ({escape_markdown(mistake['title'])}).{latest}"
