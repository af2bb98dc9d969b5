from decimal import Decimal
from fractions import Fraction

import pytest

from srmgen.export.lms.canvas import build_canvas_zip
from srmgen.export.lms.moodle import build_moodle_xml
from srmgen.model.part import Mistake
from srmgen.model.problems import Layout
from srmgen.render.markdown.parser import escape_markdown
from tests.export.lms.readers import read_canvas, read_moodle
from tests.export.lms.samples import (
    OPTIONS,
    SPECIAL_CHARACTERS,
    build_part,
    build_problem,
    build_set,
    export_parts,
)
from tests.render.sample_figures import FIGURES


@pytest.mark.parametrize(
    ("type", "exact", "attributes", "correct", "incorrect"),
    [
        ("number", "16", {}, ["16", "15.95", "16.05"], ["16.06", "15.94"]),
        ("number", "-2/3", {}, ["-0.666", "-0.667", "-0.66667"], ["-0.67", "0.667"]),
        ("number", "0.000356", {}, ["0.000356", "0.0003564"], ["0.00036", "0"]),
        ("number", "0.0356", {}, ["0.0356"], ["0.0357", "0.036"]),
        ("number", "1230000", {}, ["1234000"], ["1240000"]),
        ("number", "0", {}, ["0"], ["0.001"]),
        ("number", "sqrt(2)", {}, ["1.41", "1.41421"], ["1.4"]),
        ("number", "1/3", {"band": ["0"]}, ["0.333"], ["0.33"]),
        ("number", "1/32", {"band": ["0"]}, ["0.03125"], ["0.0313"]),
        ("number", "2", {"accepted": ["2.1"]}, ["2", "2.1"], ["2.05"]),
        ("count", "1200", {}, ["1200"], ["1201"]),
    ],
)
def test_numbers_are_graded_by_their_tolerance(type, exact, attributes, correct, incorrect):
    [field], [item] = export_parts(build_part(type, exact, **attributes))
    for response in correct + incorrect:
        assert (
            (field.grade_response(response)[0] == 100) == item.is_correct(response) == (response in correct)
        )


@pytest.mark.parametrize(
    ("type", "exact", "response", "last_label"),
    [
        ("vector", ["3", "-2", "1/2"], ["3", "-2", "0.5"], "Entry 3 of 3"),
        ("matrix", [["1", "2", "3"], ["4", "5", "6"]], list("123456"), "Row 2, column 3"),
        ("interval", ["6.8", "7.6"], ["6.8", "7.6"], "Upper end"),
        ("polynomial", "3 + x**2/2", ["3", "0", "0.5"], r"Coefficient of \(x^{2}\)"),
    ],
)
def test_compound_answers_are_split_into_entries(type, exact, response, last_label):
    fields, items = export_parts(build_part(type, exact))
    for field, item, entry in zip(fields, items, response, strict=True):
        nearby_value = Decimal(entry) + Decimal("0.02")
        assert field.grade_response(entry)[0] == 100 and item.is_correct(entry)
        assert field.grade_response(nearby_value)[0] == 0 and not item.is_correct(nearby_value)
    assert last_label in items[-1].stem
    assert sum(item.points for item in items) == 1


def test_a_mixture_of_signs_does_not_pass():
    fields, items = export_parts(build_part("vector", ["-0.6", "0.8"], accepted=[["0.6", "-0.8"]]))
    assert [field.grade_response("0.6")[0] for field in fields[:1]] == [100] and fields[1].grade_response(
        "-0.8"
    )[0] == 100
    assert fields[1].grade_response("0.8")[0] == 0 and not items[1].is_correct("0.8")
    assert all("first non-zero entry positive" in item.stem for item in items)


@pytest.mark.parametrize("other_parts", [[], [build_part("count", "1", "1b")]])
def test_a_named_mistake_gets_its_feedback_and_no_credit(other_parts):
    fields, items = export_parts(
        build_part("number", "10", mistakes=[Mistake("mistake", "25/2", SPECIAL_CHARACTERS)]), *other_parts
    )
    percent, feedback = fields[0].grade_response("12.5")
    assert percent == 0
    # A cloze question shows the feedback in a pop-over, which MathJax does not typeset.
    formulas = (
        "a/b &lt; c, &#123;x} and y ∼ x"
        if other_parts
        else r"\(\frac{a}{b} &lt; c\), \(\{x\}\) and \(y \sim x\)"
    )
    assert f"{formulas}: not ~ # }} &amp; &lt;b&gt; 50%" in feedback
    assert not items[0].is_correct("12.5")
    assert "12.5" in items[-1].get_feedback("general_fb")


@pytest.mark.parametrize("other_parts", [[], [build_part("count", "1", "1b")]])
@pytest.mark.parametrize(
    ("part", "correct", "incorrect"),
    [
        (build_part("boolean", "False"), {1}, [{0}]),
        (build_part("choice", "C", options=OPTIONS), {2}, [{0}, {3}]),
        (build_part("choice", "E"), {4}, [{0}]),
    ],
)
def test_choices_are_graded(part, correct, incorrect, other_parts):
    (field, *_), (item, *_) = export_parts(part, *other_parts)
    assert field.grade_response(correct)[0] == 100 and item.is_correct(correct)
    assert not any(
        field.grade_response(selection)[0] == 100 or item.is_correct(selection) for selection in incorrect
    )


def test_a_distractor_has_feedback():
    [field], [item] = export_parts(
        build_part("choice", "C", options=OPTIONS, mistakes=[Mistake("mistake", "B", "Why.")])
    )
    assert field.grade_response({1}) == (0, "<p>Why.</p>")
    assert item.get_feedback(f"{item.labels[1]}_fb") == "<p>Why.</p>"


def test_an_empty_selection_can_be_the_key():
    [field], items = export_parts(build_part("choices", "", options=OPTIONS))
    assert [answer.text for answer in field.answers if answer.percent] == ["None of them"]
    assert [item.is_correct({1}) for item in items] == [True] * 4


def test_versions_share_a_category_and_a_group_however_papers_are_shuffled():
    def build_version(number):
        parts = build_part("number", str(number), "1a"), build_part("interval", ["1", "2"], "1b")
        return build_problem(*parts, question=f"Data {number}.")

    first, second = (
        build_problem(build_part("count", "1"), question=source_text, kind="own")
        for source_text in ("One.", "Two.")
    )
    problem_set = build_set(
        [build_version(1), build_version(2), first, second],
        [second, build_version(3), first, build_version(4)],
    )
    categories = [
        question.category.removeprefix("$course$/top/Quiz/")
        for question in read_moodle(build_moodle_xml(problem_set))
    ]
    assert categories == [
        *["topic.kind/Question 1"] * 2,
        *["topic.kind/Question 2"] * 2,
        "own/Question 3",
        "own/Question 4",
        "Points",
    ]
    settings, items = read_canvas(build_canvas_zip(problem_set))
    groups = list(dict.fromkeys(item.group for item in items if item.group is not None))
    assert [len(group.findall("{*}item")) for group in groups] == [2, 4, 2, 4]
    assert {group.findtext(".//{*}selection_number") for group in groups} == {"1"}
    assert all(
        source_text in items[2].stem for source_text in ("Data 1.", "Find 1a.", "Find 1b.", "Lower end")
    )
    assert settings["points_possible"] == "6"


def test_text_is_escaped():
    source_text = r"R&D <i> {1:NUMERICAL:=3} {#1} \(x\) $$ 李"
    problem = build_problem(
        build_part("interval", ["1", "2"]), question=escape_markdown(source_text) + "\x01"
    )
    problem_set = build_set([problem], title="A/B & <c>\x02")
    [question] = read_moodle(build_moodle_xml(problem_set))
    settings, items = read_canvas(build_canvas_zip(problem_set))
    assert len(question.fields) == 2
    assert question.category == "$course$/top/A//B &amp; &lt;c&gt;/topic.kind"
    assert settings["title"] == "A/B & <c>"
    for text in (question.text, items[0].stem):
        assert "李" in text and not any(markup in text for markup in ("<i>", r"\(", "$$"))


def test_images_tables_and_settings_are_exported():
    problem = build_problem(
        build_part("count", "1"), question="![A tree](figure:tree)", figures=FIGURES, tables=["t"]
    )
    problem_set = build_set([problem], layout=Layout(minutes=30))
    question, tables = read_moodle(build_moodle_xml(problem_set))
    settings, [item] = read_canvas(build_canvas_zip(problem_set))
    assert 'alt="A tree"' in question.text and 'alt="A tree"' in item.stem
    assert "2.228" in tables.text and "2.228" in settings["description"]
    assert (settings["time_limit"], settings["hide_results"]) == ("30", "always")


@pytest.mark.parametrize(
    ("exact", "attributes", "correct", "incorrect"),
    [
        ("1/6", {}, ["0.166", "0.167", "0.167333"], ["0.165", "0.1659", "0.168"]),
        ("-1/6", {}, ["-0.166", "-0.167333"], ["-0.1659", "-0.168"]),
        ("5/81", {}, ["0.061617", "0.0617", "0.06184"], ["0.0616", "0.0619"]),
        ("0.12347", {}, ["0.12297", "0.12397"], ["0.1228", "0.124"]),
        ("0.99996", {"unit": "probability"}, ["0.99996", "0.9995"], ["1", "1.0004"]),
        ("1", {"unit": "probability"}, ["1", "0.999"], ["1.0004"]),
        ("0.001", {"unit": "probability", "band": ["0.002"]}, ["0.001", "0.003"], ["0", "-0.0005"]),
        ("-0.9998", {"range": ("-1", "1")}, ["-1", "-0.9998", "-0.9993"], ["-1.0002"]),
        ("0", {"range": ("0", None), "band": ["0.01"]}, ["0", "0.01"], ["-0.001"]),
    ],
)
def test_bounds_are_rounded_outward_but_not_past_the_possible_range(exact, attributes, correct, incorrect):
    [field], [item] = export_parts(build_part("number", exact, **attributes))
    responses = correct + incorrect
    assert [response for response in responses if field.grade_response(response)[0]] == correct
    assert [response for response in responses if item.is_correct(response)] == correct
    assert float(field.answers[0].text) == pytest.approx(
        float(Fraction(exact)), rel=1e-11
    )  # the displayed key


def test_a_narrow_interval_accepts_its_roundings_but_not_the_values_between():
    fields, items = export_parts(build_part("interval", ["12.34", "12.96"]))  # 2% of the half-width is 0.0062
    responses = ["12.3", "12.32", "12.333", "12.334", "12.34", "12.346", "12.35"]
    expected = ["12.3", "12.334", "12.34", "12.346"]
    assert [response for response in responses if fields[0].grade_response(response)[0]] == expected
    assert [response for response in responses if items[0].is_correct(response)] == expected
