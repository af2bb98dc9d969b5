"""The class report: the score distribution, the most frequent mistakes and the item analysis."""

import re
from collections import Counter

from srmgen import figures
from srmgen.common.text import format_count, format_markdown_table, format_truncated_list
from srmgen.figures import Figure, Panel
from srmgen.grading.display_names import convert_markdown_to_line
from srmgen.grading.grader import Grades
from srmgen.grading.item_analysis import (
    CommonMistake,
    ItemAnalysis,
    QuestionStatistics,
    compute_scored_percent,
)
from srmgen.grading.option_counts import OptionCounts
from srmgen.grading.reports.totals import is_absent, list_absent_students, list_class_changes
from srmgen.render.layouts.html_page import render_html_fragment, render_html_page
from srmgen.render.markdown.parser import escape_markdown
from srmgen.render.markdown.problems import join_paragraphs

MAX_LISTED_MISTAKES = 15
MAX_LABELED_POINTS = 15  # more labels than this would overlap in the plot
MIN_RELIABLE_STUDENT_COUNT = 30  # for fewer students, the report qualifies its statistics
# The table of questions needs more width than a page of prose.
REPORT_STYLE = "<style>body.srmgen{max-width:62rem}.srmgen table{font-size:.85em}</style>"
UNESCAPED_BAR = re.compile(r"(?<!\\)\|")  # would end a table cell, even inside a formula
MIN_STUDENTS_PER_OPTION_ROW = 3  # excludes the options of personal papers
LOW_MEAN_CREDIT_THRESHOLD, LOW_DISCRIMINATION_THRESHOLD = 0.3, 0.1


def render_report_page(grades: Grades, analysis: ItemAnalysis) -> str:
    """Return the HTML class report for `grades` and their `analysis`."""
    title = f"{grades.problem_set.title}: class report"
    plots: dict[str, Figure] = {}
    blocks = [f"# {escape_markdown(title)}", *_render_errors_section(grades)]
    if analysis.percent_scores:
        blocks += [
            *_render_scores_section(grades, analysis, plots),
            *_render_mistakes_section(analysis, plots),
            *_render_questions_section(analysis, plots, grades.problem_set.papers[0].id),
            *_render_options_section(analysis),
        ]
    else:
        blocks.append("No answer has a mark yet.")
    blocks += _render_unscored_sections(grades)
    return render_html_page(REPORT_STYLE + render_html_fragment(join_paragraphs(*blocks), plots), title=title)


def _render_errors_section(grades: Grades) -> list[str]:
    if not grades.log.errors:
        return []
    return ["## Faults in the input", "\n".join(f"- {escape_markdown(error)}" for error in grades.log.errors)]


def _render_unscored_sections(grades: Grades) -> list[str]:
    absences = [f"{student}, paper {paper.id}" for student, paper in list_absent_students(grades)]
    students_by_labels: dict[str, list[str]] = {}
    for result in grades.results:
        if not result.is_complete and not is_absent(result):
            students_by_labels.setdefault(
                ", ".join(grade.part.label for grade in result.pending_grades), []
            ).append(str(result.submission.student))
    incomplete = [
        f"Waiting for a mark on {labels}: {format_truncated_list(students)}"
        for labels, students in students_by_labels.items()
    ]
    blocks = []
    for heading, description, items in (
        (
            "Absent",
            "These students have no marked row, or no answers in it. They are given no mark.",
            absences,
        ),
        (
            "Incomplete",
            "These students have no total until their parts in review.xlsx are marked.",
            incomplete,
        ),
    ):
        if items:
            blocks += [
                f"## {heading}",
                description,
                "\n".join(f"- {escape_markdown(item)}" for item in items),
            ]
    return blocks


def _format_statistic(value: float | None) -> str:
    return "n/a" if value is None else f"{round(value, 2) + 0.0:.2f}".replace("-", "−")


def _render_scores_section(grades: Grades, analysis: ItemAnalysis, plots: dict[str, Figure]) -> list[str]:
    bin_counts = Counter(min(int(percent // 10), 9) for percent in analysis.percent_scores)
    bars = figures.bars(range(5, 100, 10), [bin_counts[bin_index] for bin_index in range(10)], width=9)
    panel = Panel(
        [bars],
        "Score (%)",
        "Students",
        x_range=(0, 100),
        y_ticks=_build_integer_ticks(max(bin_counts.values())),
    )
    plots["scores"] = Figure([panel])
    absent_count = len(list_absent_students(grades))
    is_provisional = not all(result.is_complete or is_absent(result) for result in grades.results)
    summary_text = ", ".join(f"{name} {value:.1f}%" for name, value in analysis.summary_statistics.items())
    reliability = (
        "Reliability needs three students with different scores, and two problems that all of them had."
        if analysis.reliability is None
        else f"Reliability (Cronbach’s alpha over "
        f"{format_count(analysis.shared_problem_count, 'problem')}) is "
        f"**{_format_statistic(analysis.reliability)}**. Above 0.7, "
        "a second paper would rank the class much as this one did."
    )
    return [
        "## Scores",
        f"{format_count(len(analysis.percent_scores), 'student')}: {summary_text}."
        + (f" This leaves out {absent_count:,} absent, listed below." if absent_count else "")
        + (" Parts that are not marked yet are left out too." if is_provisional else ""),
        *map(escape_markdown, list_class_changes(grades, analysis)),
        "![Number of students in each 10% band of scores](figure:scores)",
        reliability,
        *_render_paper_means(grades),
    ]


def _build_integer_ticks(max_count: int) -> list[tuple[float, str]]:
    """Return ticks from 0 to `max_count` if it is small enough for automatic ticks to be fractional."""
    return [(count, str(count)) for count in range(max_count + 1)] if max_count < 8 else []


def _render_paper_means(grades: Grades) -> list[str]:
    percents_by_paper: dict[str, list[float]] = {}
    for result in grades.results:
        if (percent := compute_scored_percent(result)) is not None:
            paper = result.submission.paper
            percents_by_paper.setdefault(paper.version or paper.id, []).append(percent)
    if not 1 < len(percents_by_paper) <= sum(map(len, percents_by_paper.values())) / 2:
        return []
    rows = [
        [escape_markdown(paper), str(len(percents)), f"{sum(percents) / len(percents):.1f}%"]
        for paper, percents in sorted(percents_by_paper.items())
    ]
    return [format_markdown_table(["Version", "Students", "Mean"], "lrr", rows)]


def _render_mistakes_section(analysis: ItemAnalysis, plots: dict[str, Figure]) -> list[str]:
    mistakes = analysis.mistakes[:MAX_LISTED_MISTAKES]
    if not mistakes:
        return ["## What to teach again", "No wrong answer matched a known mistake."]
    ranks = range(1, len(mistakes) + 1)
    bars = figures.bars(ranks, [len(mistake.students) for mistake in mistakes])
    ticks = [(float(rank), str(rank)) for rank in ranks]
    panel = Panel(
        [bars],
        "Mistake, as numbered below",
        "Students",
        x_ticks=ticks,
        y_ticks=_build_integer_ticks(len(mistakes[0].students)),
    )
    plots["mistakes"] = Figure([panel])
    items = [f"{rank}. {_format_mistake(mistake)}" for rank, mistake in enumerate(mistakes, 1)]
    return [
        "## What to teach again",
        "The commonest named mistakes, each with the feedback that one of the students got.",
        "![Number of students who made each of the commonest mistakes](figure:mistakes)",
        "\n".join(items),
    ]


def _format_mistake(mistake: CommonMistake) -> str:
    """Return `mistake` as a list item. A name that only repeats the start of the feedback is omitted."""
    location = escape_markdown(mistake.location_text)
    is_repeated = convert_markdown_to_line(mistake.feedback).startswith(mistake.name.removesuffix(" …"))
    heading = (
        f"**Question {location}**" if is_repeated else f"**{escape_markdown(mistake.name)}** ({location})"
    )
    feedback = mistake.feedback.strip().replace("\n", "\n    ")
    return f"{heading}: {format_count(len(mistake.students), 'student')}. {feedback}"


def _is_hard(question: QuestionStatistics) -> bool:
    return question.difficulty is not None and question.difficulty < LOW_MEAN_CREDIT_THRESHOLD


def _has_low_discrimination(question: QuestionStatistics) -> bool:
    return (value := question.discrimination) is not None and value < LOW_DISCRIMINATION_THRESHOLD


def _format_question_row(question: QuestionStatistics) -> list[str]:
    topic = escape_markdown(question.topic)
    flags = {
        "dropped": question.dropped_count,
        f"{question.pending_count:,} pending": question.pending_count,
        "hard": _is_hard(question),
        "check": _has_low_discrimination(question),
    }
    return [
        escape_markdown(question.number),
        ": ".join(
            filter(None, [topic and f"**{topic}**", UNESCAPED_BAR.sub(r"\\|", question.summary_markdown)])
        ),
        str(len(question.credits)),
        "n/a" if question.difficulty is None else f"{question.difficulty:.0%}",
        _format_statistic(question.discrimination),
        str(question.blank_count),
        ", ".join(flag for flag, is_set in flags.items() if is_set),
    ]


def _render_questions_section(
    analysis: ItemAnalysis, plots: dict[str, Figure], first_paper_id: str
) -> list[str]:
    questions = analysis.questions
    description = (
        "**Difficulty** is the mean share of the points earned, so a high figure is an easy question. "
        "**Discrimination** is the correlation with the score on the other problems: "
        f"under {LOW_DISCRIMINATION_THRESHOLD}, strong students did no better than weak ones, "
        "so check the wording."
    )
    if not all(question.label == question.number for question in questions):
        description += (
            f" Papers differ, so questions have their numbers on paper {escape_markdown(first_paper_id)}, "
            "which are the ones that overrides.csv takes."
        )
    if len(analysis.percent_scores) < MIN_RELIABLE_STUDENT_COUNT:
        description += f" With under {MIN_RELIABLE_STUDENT_COUNT} students, these figures are rough."
    blocks = ["## Questions", description]
    points = [
        (100 * (question.difficulty or 0), question.discrimination, question)
        for question in questions
        if question.discrimination is not None
    ]
    if points:
        x, y, plotted_questions = zip(*points, strict=True)
        texts = [
            question.number
            if len(x) <= MAX_LABELED_POINTS or _is_hard(question) or _has_low_discrimination(question)
            else ""
            for question in plotted_questions
        ]
        layers = [
            figures.line([0, 100], [LOW_DISCRIMINATION_THRESHOLD, LOW_DISCRIMINATION_THRESHOLD], style=1),
            figures.points(x, y, texts=texts),
        ]
        plots["questions"] = Figure([Panel(layers, "Difficulty (% of points earned)", "Discrimination")])
        blocks.append("![Each question’s discrimination against its difficulty](figure:questions)")
    header = ["Part", "Question", "Students", "Difficulty", "Discrimination", "Blank", "Remark"]
    return [*blocks, format_markdown_table(header, "llrrrrl", map(_format_question_row, questions))]


def _render_options_section(analysis: ItemAnalysis) -> list[str]:
    versions = [
        (question, options)
        for question in analysis.questions
        for options in question.option_counts.values()
        if options.student_count >= MIN_STUDENTS_PER_OPTION_ROW
    ]
    if not versions:
        return []
    letters = sorted({option.letter for _, options in versions for option in options.part.options})
    rows = [
        [
            escape_markdown(question.number),
            escape_markdown(f"{options.paper_id}, {options.part.label}"),
            str(options.student_count),
            *(_format_option_count(options, letter) for letter in letters),
            "dropped"
            if question.dropped_count
            else f"is {options.suspected_key} right?"
            if options.suspected_key
            else "",
        ]
        for question, options in versions
    ]
    header = ["Part", "Letters of paper", "Students", *letters, "Remark"]
    return [
        "## Options chosen",
        "The key’s count is in brackets. Papers that shuffle the same options share a row. A remark names "
        "a wrong answer that more students chose than the key, and whose students did no worse elsewhere.",
        format_markdown_table(header, f"ll{'r' * (len(letters) + 1)}l", rows),
    ]


def _format_option_count(options: OptionCounts, letter: str) -> str:
    if all(option.letter != letter for option in options.part.options):
        return ""
    count = options.counts[letter]
    return rf"**\[{count}\]**" if letter in options.key_letters else str(count)
