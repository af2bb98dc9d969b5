import re

import pytest

from srmgen.errors import SrmgenError
from srmgen.export.lms.canvas import build_canvas_zip
from srmgen.generation.problems import set_part_solution
from srmgen.model.part import Mistake, PartSolution
from srmgen.model.problems import Layout
from tests.export.lms.readers import read_canvas
from tests.export.lms.samples import (
    build_part,
    build_problem,
    build_set,
    export_parts,
)


def test_canvas_identifiers_follow_the_content():
    first, repeated, other = (
        build_canvas_zip(build_set([build_problem(build_part("count", key))])) for key in "112"
    )
    assert first == repeated
    assert read_canvas(first)[1][0].node.get("ident") != read_canvas(other)[1][0].node.get("ident")


def test_a_question_too_long_for_canvas_is_named():
    with pytest.raises(SrmgenError, match=r"Question 1 is .* at most 16,384"):
        build_canvas_zip(build_set([build_problem(build_part("count", "1"), question="word " * 4000)]))


@pytest.mark.parametrize("version_count", [1, 2])
def test_canvas_uses_one_scale_for_a_part(version_count):
    parts = [build_part("interval", ["-2.5", "0.00123"], "1a"), build_part("number", "4", "1b")]
    papers = [[build_problem(*parts, question=f"Data {index}.")] for index in range(version_count)]
    items = [item for item in read_canvas(build_canvas_zip(build_set(*papers)))[1] if item.points]
    assert [item.scale for item in items] == [1000] * 2 * version_count + [1] * version_count
    assert items[0].is_correct("-2.5") and items[1].is_correct("0.00123")


def test_canvas_instructions_are_markdown_with_math():
    layout = Layout(instructions="Use **no** notes.\n\nTake \\(\\alpha = 5%\\) and <b>.")
    settings, _ = read_canvas(
        build_canvas_zip(build_set([build_problem(build_part("count", "1"))], layout=layout))
    )
    expected = "<p>Use <strong>no</strong> notes.</p>\n<p>Take \\(\\alpha = 5\\%\\) and &lt;b&gt;.</p>"
    assert settings["description"] == expected


def test_a_long_table_fits_a_canvas_comment_whole():
    rows = "".join(f"| {number} | {number}.5 |\n" for number in range(80))
    solution = f"| x | y |\n|--|--|\n{rows}\n> **Answer:** $7$"
    part = build_part("count", "7", mistakes=[Mistake("mistake", "8", "Why.")])
    _, [item] = export_parts(part, solution=solution)
    comment = item.get_feedback("general_fb")
    assert comment.count("<td>") == 160 and r"\(7\)" in comment and "omitted" not in comment
    assert "Why." in item.get_feedback("general_incorrect_fb")


def test_a_long_solution_keeps_its_answers_and_whole_formulas_in_canvas():
    mistakes = [
        Mistake(f"m{number}", str(number), f"Cause {number}." + " word" * 50) for number in range(20, 60)
    ]
    parts = [build_part("count", "7", "1a", mistakes=mistakes), build_part("count", "12", "1b")]
    workings = ["\n\n".join(f"$$\n{x}_{{{n}}} = {' + '.join('1' * 30)}\n$$" for n in range(60)) for x in "ab"]
    for part, working in zip(parts, workings, strict=True):
        set_part_solution(part, working)
    papers = [[build_problem(*parts, question=f"Data {index}.", solution="")] for index in range(2)]
    items = read_canvas(build_canvas_zip(build_set(*papers)))[1]
    for item, variable in zip(items, "aabb", strict=True):
        comment = item.get_feedback("general_fb")
        assert r"Answer (a):</strong> \(7\)" in comment and r"Answer (b):</strong> \(12\)" in comment
        formulas = re.findall(r"\$\$(.*?)\$\$", comment)
        assert comment.count("$$") == 2 * len(formulas) > 40 and "omitted" in comment
        assert formulas == [f"{variable}_{{{n}}} = {' + '.join('1' * 30)}" for n in range(len(formulas))]
    assert "Cause 20." in items[0].get_feedback("general_incorrect_fb")


def test_answers_too_long_for_a_canvas_comment_are_reported():
    with pytest.raises(SrmgenError, match=r"answers of Question 1 .* at most 5,120"):
        export_parts(build_part("count", "1", solution=PartSolution(answer="word " * 1100)))
