import html
import re

import pytest

from srmgen.export.lms.moodle import build_moodle_xml
from srmgen.model.part import Mistake, Option
from srmgen.render.markdown.parser import escape_markdown
from tests.export.lms.readers import EMOTICONS, find_emoticons, read_moodle
from tests.export.lms.samples import (
    OPTIONS,
    build_part,
    build_problem,
    build_set,
    export_parts,
)
from tests.render.sample_figures import FIGURES


def test_a_mistake_in_a_vector_is_named_at_the_entry_it_changes():
    fields, _ = export_parts(
        build_part("vector", ["3", "2"], mistakes=[Mistake("mistake", ["3", "5"], "Why.")])
    )
    assert [fields[0].grade_response("3"), fields[1].grade_response("5")] == [(100, ""), (0, "Why.")]


@pytest.mark.parametrize("other_parts", [[], [build_part("count", "1", "1b")]])
def test_multiple_selection_is_all_or_nothing_in_moodle(other_parts):
    part = build_part("choices", "A,C,D", options=OPTIONS, mistakes=[Mistake("mistake", "A,C", "Use $x^2$.")])
    (field, *_), (item, *_) = export_parts(part, *other_parts)
    percents = {answer.text: field.grade_response(answer.text)[0] for answer in field.answers}
    assert len(percents) == 16
    assert {text: percent for text, percent in percents.items() if percent} == {"A, C, D": 100}
    assert field.grade_response("A, C") == (0, "Use x².")
    assert item.is_correct({0, 2, 3}) and not item.is_correct({0, 2}) and not item.is_correct({0, 1, 2, 3})


def test_multiple_selection_looks_the_same_for_every_key():
    pages = set()
    for key in ("", "B", "A,C", "A,B,C,D"):
        problem = build_problem(build_part("choices", key, options=OPTIONS))
        [question] = read_moodle(build_moodle_xml(build_set([problem])))
        pages.add(
            (question.text.partition("{1:")[0], *(answer.text for answer in question.fields[0].answers))
        )
    [(stem, *_)] = pages
    assert all(f"({letter})" in stem for letter in "ABCD") and stem.count("Select all that apply.") == 1


def test_cloze_weights_keep_the_proportions_of_the_points():
    fields, _ = export_parts(
        build_part("vector", ["1", "2", "3"], "1a"), build_part("number", "4", "1b", points="1/2")
    )
    assert sum(field.weight for field in fields[:3]) == 2 * fields[3].weight


def test_a_long_bank_keeps_its_order():
    problem_set = build_set(
        [build_problem(build_part("count", str(n)), question=f"Take {n}.") for n in range(120)]
    )
    percents = [
        q.fields[0].grade_response(n)[0] for n, q in enumerate(read_moodle(build_moodle_xml(problem_set)))
    ]
    assert percents == [100] * 120


@pytest.mark.parametrize("order", [1, -1])
def test_a_response_gets_the_feedback_of_the_nearest_mistake(order):
    mistakes = [
        Mistake("low", "127", "Low."),
        Mistake("high", "127.5", "High."),
        Mistake("far", "243", "Far."),
    ]
    [field], _ = export_parts(build_part("number", "100", mistakes=mistakes[::order]))
    expected = {"126.5": "Low", "127": "Low", "127.2": "Low", "127.3": "High", "127.5": "High", "128": "High"}
    for response, name in (expected | {"130": "High", "240": "Far"}).items():
        assert field.grade_response(response) == (0, f"<p>{name}.</p>")
    assert field.grade_response("241") == (0, "")


def test_vector_mistakes_that_share_an_entry_are_diagnosed_at_another():
    mistakes = [Mistake("first", ["5", "6"], "First."), Mistake("second", ["5", "7"], "Second.")]
    fields, _ = export_parts(build_part("vector", ["3", "2"], mistakes=mistakes))
    assert fields[0].grade_response("5") == (0, "")
    assert [fields[1].grade_response(response)[1] for response in "67"] == ["First.", "Second."]


def test_moodle_lists_the_points_of_each_category():
    def build_paper(number):
        vector = build_part("vector", ["1", "2", "3"], points="5/2")
        count = build_part("count", "1", points="4")
        return [build_problem(p, question=f"Data {number}.", kind=f"topic.{p.type}") for p in (vector, count)]

    *questions, table = read_moodle(build_moodle_xml(build_set(build_paper(1), build_paper(2))))
    assert [re.search(r"[\d.]+ points", q.category_info)[0] for q in questions[::2]] == [
        "2.5 points",
        "4 points",
    ]
    cells = re.findall(r"<td[^>]*>([^<]*)", table.text)
    assert cells == ["1", "topic.vector", "2.5 points", "2", "topic.count", "4 points"]
    assert table.type == "description" and "Total: 6.5 points" in table.text


def test_a_category_with_unequal_questions_lists_each():
    problems = [build_problem(build_part("count", "1", points=points), question=points) for points in "13"]
    info = read_moodle(build_moodle_xml(build_set(problems)))[0].category_info
    assert "Question 1: 1 point<" in info and "Question 2: 3 points<" in info


@pytest.mark.parametrize(
    "other_parts", [[], [build_part("number", "1", "1b", mistakes=[Mistake("m", "2", "$f(n)$")])]]
)
def test_moodle_shows_no_emoticons(other_parts):
    plain_text = " ".join([*EMOTICONS, "<-)"])
    markdown = f"{escape_markdown(plain_text)} `log(n)` $f(y)$ ![Var(y)](figure:tree)"
    part = build_part(
        "choice", "A", options=[Option("A", "(y)"), Option("B", "(n)")], mistakes=[Mistake("m", "B", "(n)")]
    )
    problem = build_problem(
        part, *other_parts, question=markdown, solution=markdown, hint=markdown, figures=FIGURES
    )
    [question] = read_moodle(build_moodle_xml(build_set([problem])))  # The reader checks every text.
    assert find_emoticons(plain_text) == EMOTICONS and not find_emoticons(question.solution)
    assert plain_text in html.unescape(re.sub("<[^>]*>", "", question.solution))
    assert 'alt="Var(y)"' in html.unescape(question.solution)


@pytest.mark.parametrize(("part_hint", "expected"), [("", b"Problem hint."), ("Part hint.", b"Part hint.")])
def test_a_single_part_question_prefers_the_hint_of_its_part(part_hint, expected):
    problem = build_problem(build_part("count", "1", hint=part_hint), hint="Problem hint.")
    xml = build_moodle_xml(build_set([problem]))
    assert expected in xml and xml.count(b" hint.") == 1
