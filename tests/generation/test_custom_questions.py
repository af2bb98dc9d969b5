"""Images, shuffled options and manually graded parts in custom questions, and the key that prints them."""

import re
import zipfile
from base64 import b64encode
from fractions import Fraction
from xml.etree import ElementTree

import pytest
from PIL import Image

import srmgen
from srmgen.answers.formatting.marking import list_marking_keys
from srmgen.answers.scoring.grader import grade_response
from srmgen.errors import SrmgenError
from srmgen.generation.composer import compose_set
from srmgen.grading.readers.lms_responses import QuestionSlot, ResponseMismatchError, read_slot

OPTIONS = ["Ridge", "Lasso", "Trees", "Splines"]


def compose_bank(directory, entry, versions=1, **options):
    (directory / "bank.toml").write_text(f"title = 'T'\n[[entry]]\n{entry}")
    return compose_set([str(directory / "bank.toml")], versions=versions, seed=1, **options)


def format_choice(answer="B", options=OPTIONS, extra=""):
    return f"question = 'Which is sparse?'\noptions = {options}\nanswer = {answer!r}\n{extra}"


def list_parts(problem_set):
    return [paper.problems[0].parts[0] for paper in problem_set.papers]


def list_orders(problem_set):
    return [tuple(option.text for option in part.options) for part in list_parts(problem_set)]


def get_key_texts(part):
    return {option.text for option in part.options if option.letter in part.exact}


def test_options_are_shuffled_around_a_summary_option_and_the_key_follows(tmp_path):
    entry = format_choice(options=[*OPTIONS, "None of the above"])
    problem_set = compose_bank(tmp_path, entry, 8)
    assert len(set(list_orders(problem_set))) > 4
    assert {order[-1] for order in list_orders(problem_set)} == {"None of the above"}
    for part in list_parts(problem_set):
        assert get_key_texts(part) == {"Lasso"}
        assert part.solution.answer == f"({part.exact}) Lasso"
    assert list_orders(compose_bank(tmp_path, entry)) == [(*OPTIONS, "None of the above")]


@pytest.mark.parametrize(
    ("options", "extra"),
    [
        (OPTIONS, "shuffle = false"),
        (OPTIONS, "solution = 'Only (B) has a corner.'"),
        (OPTIONS, "solution = 'A shrinks without selecting.'"),
        (OPTIONS, "hint = 'Rule out the last two options.'"),
        (["Ridge", "Lasso", "Trees", "Both A and B"], ""),
        (["0.5", "2/3", "1", "1,200"], ""),
        (["Less than 5", "At least 5 but less than 9", "At least 9"], ""),
    ],
)
def test_options_whose_order_has_meaning_keep_it(tmp_path, options, extra):
    assert set(list_orders(compose_bank(tmp_path, format_choice("B", options, extra), 5))) == {tuple(options)}


def test_a_corrected_answer_gets_each_stored_papers_letter(tmp_path):
    stored = compose_bank(tmp_path, format_choice("A"), 5)
    entry = format_choice("B", extra="solution = 'B has a corner.'")
    corrected = compose_bank(tmp_path, entry, 5, previous_set=stored)
    assert list_orders(corrected) == list_orders(stored)
    extended = compose_bank(tmp_path, entry, 6, previous_set=corrected)
    assert extended.papers[:5] == corrected.papers
    for part in list_parts(extended):
        assert get_key_texts(part) == {"Lasso"}
        assert part.exact == "B" or f"B is ({part.exact})" in part.solution.working


def test_moodle_letters_from_another_version_are_translated(tmp_path):
    paper = compose_bank(tmp_path, format_choice(["B", "C"]), 2).papers[1]
    slot = QuestionSlot(1, 0, 1, None)
    cells = ["part 1: A, D", "Which is sparse? (A) Trees (B) Ridge (C) Splines (D) Lasso"]
    (response,) = read_slot(slot, cells, paper, bool, has_versions=True).values()
    assert grade_response(response, paper.problems[0].parts[0]).status == "correct"
    with pytest.raises(ResponseMismatchError, match="question text"):
        read_slot(slot, [cells[0], ""], paper, bool, has_versions=True)


def test_images_are_stored_once_and_a_solutions_image_stays_with_the_instructor(tmp_path):
    Image.new("RGB", (90, 60), "red").save(tmp_path / "plot.jpg")
    Image.new("RGBA", (90, 60), "blue").save(tmp_path / "rubric.png")
    entry = "question = 'Explain.'\nimage = 'plot.jpg'\nsolution = 'See ![it](rubric.png)'"
    problem_set = compose_bank(tmp_path, entry, 2)
    srmgen.write_set(problem_set, tmp_path / "first", ["md"])
    for name in ("plot.jpg", "rubric.png"):
        (tmp_path / name).unlink()
    stored_bytes = (tmp_path / "first/instructor/set.json").read_bytes()
    for figure in problem_set.problems[0].figures.values():
        assert stored_bytes.count(b64encode(figure.image.content)) == 1
    srmgen.write_set(srmgen.load_set(tmp_path / "first"), tmp_path / "second", ["tex", "html", "pdf"])
    assert [path.suffix for path in (tmp_path / "second/student/figures").iterdir()] == [".jpg", ".jpg"]
    page = (tmp_path / "second/student/problems-B.html").read_text("utf-8")
    assert "data:image/jpeg" in page
    assert "data:image/png" not in page
    assert "data:image/png" in (tmp_path / "second/instructor/key.html").read_text("utf-8")


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ("image = '../plot.png'", "outside the bank's directory"),
        ("image = 'https://example.invalid/plot.png'", "not a URL"),
        ("image = 'bank.toml'", "not a PNG or JPEG"),
        ("options = ['x', 'y']", "'answer' is missing"),
        ("tolerance = 0.1", "'answer' is missing"),
        ("type = 'count'", "'answer' is missing"),
    ],
)
def test_invalid_images_and_forgotten_answers_are_errors(tmp_path, entry, message):
    with pytest.raises(SrmgenError, match=message):
        compose_bank(tmp_path, f"question = 'Q'\n{entry}")


def test_a_proof_is_pending_and_is_an_essay_in_each_lms(tmp_path):
    entry = "question = 'Q'\n[[entry.part]]\nprompt = 'Prove it.'\nsolution = 'Induct.'"
    entry += "\n[[entry.part]]\nanswer = 2"
    problem_set = compose_bank(tmp_path, entry)
    assert grade_response("", list_parts(problem_set)[0]).status == "pending"
    srmgen.write_set(problem_set, tmp_path / "set", ["md", "moodle", "canvas"])
    directory = tmp_path / "set/instructor"
    assert "## Rubric for 1a\n\nInduct." in (directory / "key.md").read_text("utf-8")
    *_, numerical, essay = ElementTree.parse(directory / "moodle.xml").getroot()
    assert (numerical.get("type"), essay.get("type")) == ("numerical", "essay")
    assert "Induct." in essay.findtext("graderinfo/text")
    with zipfile.ZipFile(directory / "canvas.zip") as archive:
        assert sum(archive.read(name).count(b"essay_question") for name in archive.namelist()) == 1


@pytest.mark.parametrize("answer", ["2/3", "1/(1 + exp(29/25))", "1.23456789", "-12345/7", "16.5"])
@pytest.mark.parametrize("tolerance", ["", "tolerance = 0.00001", "tolerance = '1%'"])
def test_the_grader_accepts_the_keys_printed_range_and_little_more(tmp_path, answer, tolerance):
    (part,) = list_parts(compose_bank(tmp_path, f"question = 'Q'\nanswer = '{answer}'\n{tolerance}"))
    (key,) = list_marking_keys(part)
    center, margin = (Fraction(re.search(r"-?[\d.]+", text)[0]) for text in (key.value, key.tolerance))
    for sign in (-1, 1):
        assert grade_response(str(center + sign * margin), part).status == "correct"
        assert grade_response(str(center + sign * margin * 2), part).status != "correct"


def test_options_that_are_only_images_keep_their_order(tmp_path):
    for index in range(4):
        Image.new("L", (20, 20), 60 * index).save(tmp_path / f"{index}.png")
    entry = format_choice("B", [f"![]({index}.png)" for index in range(4)])
    assert len(set(list_orders(compose_bank(tmp_path, entry, 5)))) == 1
