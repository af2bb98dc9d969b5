"""The exports of every kind and of custom questions, compared with srmgen's grader."""

import html
import re
from collections import Counter
from decimal import ROUND_CEILING, ROUND_FLOOR, ROUND_HALF_UP, Context
from itertools import combinations, islice

import pytest

from srmgen.answers.scoring.grader import grade_response
from srmgen.answers.scoring.targets import build_targets
from srmgen.answers.values import CATEGORICAL_TYPES, parse_stored_entries
from srmgen.catalog.registry import BUNDLED_REGISTRY
from srmgen.export.lms import markup
from srmgen.export.lms.canvas import build_canvas_zip
from srmgen.export.lms.moodle import build_moodle_xml
from srmgen.figures import Figure
from srmgen.generation.composer import compose_set
from srmgen.render.plots.images import render_figure_image
from srmgen.render.terminal.markdown import render_terminal_text
from tests.export.lms.readers import read_canvas, read_moodle
from tests.render.sample_figures import TREE
from tests.sampled_topics import mark_unsampled

CUSTOM_BANK = r"""
title = "Custom questions"

[[entry]]
question = 'Find log(n) :) when $f(y) = 6$.'
answer = "1/6"

[[entry]]
question = "How many claims?"
answer = 1251

[[entry]]
question = "Find the probability."
answer = 0.99996
unit = "probability"

[[entry]]
question = "Find the interval."
answer = [1001, 1003]
type = "interval"

[[entry]]
question = "Find the interval for the mean."
answer = [12.34, 12.96]
type = "interval"

[[entry]]
question = "Which hold?"
options = ["(y)", "(n)", '$x^2$', "d", "e", "f", "g", "h"]
answer = ["A", "C", "H"]
"""


def round_decimal(value, digits, rounding=ROUND_HALF_UP):
    return Context(digits, rounding).divide(value.numerator, value.denominator)


def format_response(part, values):
    texts = [f"{value:f}" for value in values]
    if part.type == "polynomial":
        return " + ".join(f"({text})*x^{power}" for power, text in enumerate(texts))
    if part.type == "matrix":
        columns = len(part.exact[0])
        return f"[{'; '.join(', '.join(texts[i : i + columns]) for i in range(0, len(texts), columns))}]"
    return f"({', '.join(texts)})" if texts[1:] else texts[0]


def extract_words(text):
    """Return the words outside formulas, which are the same in Markdown and in HTML."""
    text = re.sub(r"\$[^$]*\$|\\\(.*?\\\)|<[^>]*>", " ", text.replace(r"\$", ""))
    return re.findall("[A-Za-z]+", html.unescape(text))


def contains_feedback(actual_html, expected_markdown):
    """A pop-over has formulas as Unicode text, so the expected words need only occur in order."""
    actual_words = iter(extract_words(actual_html))
    return all(word in actual_words for word in extract_words(expected_markdown))


def compare_categorical_part(part, field, items):
    """Yield (check, passed) for every possible response."""
    letters = [option.letter for option in part.options] or ["Yes", "No"]
    sizes = range(len(letters) + 1) if part.type == "choices" else [1]
    for indexes in (indexes for size in sizes for indexes in combinations(range(len(letters)), size)):
        response = ", ".join(letters[index] for index in indexes)
        verdict = grade_response(response or "none", part)
        percent, feedback = field.grade_response(
            (response or "None of them") if field.type == "dropdown" else set(indexes)
        )
        yield "moodle choice", percent == 100 * verdict.credit
        if items[1:]:  # An empty key is a yes-or-no item for each option.
            is_correct = all(item.is_correct({int(i not in indexes)}) for i, item in enumerate(items))
        else:
            is_correct = items[0].is_correct(set(indexes))
        yield "canvas choice", is_correct == (verdict.status == "correct")
        if verdict.feedback:
            yield "choice diagnosis", contains_feedback(feedback, verdict.feedback)


def compare_bounds(part, fields, items):
    """Yield (check, passed) for the numbers of 3 and 9 digits on each side of each entry's bounds."""
    keys = build_targets(part)
    key = keys[0]
    if "first non-zero entry positive" in items[0].stem:
        key = next(other for other in keys if next(filter(None, other.value.entries)) > 0)
    exact_values = [round_decimal(value, 25) for value in key.value.entries]
    yield "canvas scale", len({item.scale for item in items}) == 1
    for index, (field, item) in enumerate(zip(fields, items, strict=True)):
        value = key.value.entries[index]
        widths = {key.tolerances[index], key.get_continuous_tolerance(index)} - {0} if value else ()
        yield (
            "key",
            field.grade_response(exact_values[index])[0] == 100 and item.is_correct(exact_values[index]),
        )
        for bound in (value + sign * width for width in widths for sign in (-1, 1)):
            for digits in (3, 9):
                for number in {round_decimal(bound, digits, mode) for mode in (ROUND_FLOOR, ROUND_CEILING)}:
                    values = [*exact_values[:index], number, *exact_values[index + 1 :]]
                    is_correct = grade_response(format_response(part, values), part).status == "correct"
                    yield "moodle bound", (field.grade_response(number)[0] == 100) == is_correct
                    if is_correct or digits == 3:  # Canvas does not see past 4 decimals.
                        yield "canvas bound", item.is_correct(number) == is_correct


def compare_mistakes(part, fields, items):
    """Yield (check, passed) for each named mistake, rounded as a student might round it."""
    for mistake in part.mistakes:
        exact_values = parse_stored_entries(part.type, mistake.exact)
        if part.type == "polynomial":
            exact_values += [0] * (len(fields) - len(exact_values))
        if len(exact_values) != len(fields):
            continue
        for digits in (9, 4, 3, 2) if part.type == "number" else (9, 4, 3):
            values = [round_decimal(value, digits) for value in exact_values]
            verdict = grade_response(format_response(part, values), part)
            if not verdict.mistake:
                continue
            grades = [field.grade_response(value) for field, value in zip(fields, values, strict=True)]
            yield "moodle mistake", any(percent == 0 for percent, _ in grades)
            yield "canvas mistake", not all(i.is_correct(v) for i, v in zip(items, values, strict=True))
            check = "entry diagnosis" if fields[1:] else "number diagnosis"
            yield check, any(contains_feedback(feedback, verdict.feedback) for _, feedback in grades)


def compare_with_grader(problem_set):
    """Return a counter of (check, passed) over both exports of a set that has one paper."""
    questions = [q for q in read_moodle(build_moodle_xml(problem_set)) if q.type != "description"]
    questions.sort(key=lambda question: question.name)
    items = (
        item for item in read_canvas(build_canvas_zip(problem_set))[1] if item.type != "text_only_question"
    )
    results = Counter()
    for problem, question in zip(problem_set.problems, questions, strict=True):
        fields = iter(question.fields)
        for part in problem.parts:
            if part.type in CATEGORICAL_TYPES:
                part_items = list(islice(items, 1 if part.exact else len(part.options)))
                results.update(compare_categorical_part(part, next(fields), part_items))
            else:
                entry_count = len(parse_stored_entries(part.type, part.exact))
                part_fields, part_items = list(islice(fields, entry_count)), list(islice(items, entry_count))
                results.update(compare_bounds(part, part_fields, part_items))
                results.update(compare_mistakes(part, part_fields, part_items))
        comment = part_items[-1].get_feedback("general_fb")
        results["canvas answers", comment.count("<strong>Answer") == len(problem.parts)] += 1
    return results


def assert_agreement(problem_set):
    results = compare_with_grader(problem_set)
    assert results and not [check for check, passed in results if not passed]


@pytest.mark.parametrize("kind", mark_unsampled(BUNDLED_REGISTRY.list_kind_ids()))
def test_every_kind_is_exported_and_shown_in_a_terminal(kind, monkeypatch):
    # Drawing each figure would take most of the time, so one small image replaces them all.
    monkeypatch.setattr(markup, "render_figure_image", lambda *_: render_figure_image(Figure([TREE]), "png"))
    for style in ("free", "choice"):
        problem_set = compose_set([kind], count=1, seed="1", style=style)
        assert_agreement(problem_set)
        [problem] = problem_set.problems
        markdown = f"{problem.question}\n\n{problem.solution}"
        output = render_terminal_text(markdown, problem.figures, ascii=style == "choice")
        assert "[Figure:" not in output and (style == "free" or output.isascii())


def test_custom_questions_are_graded_as_srmgen_grades_them(tmp_path):
    bank = tmp_path / "custom.toml"
    bank.write_text(CUSTOM_BANK)
    assert_agreement(compose_set([str(bank)], seed="1"))
