"""The Review, Learn and Print pages, and the tool drawer's fragments."""

import re
from io import BytesIO

import pytest
from pypdf import PdfReader

from srmgen.catalog.lessons import load_outline
from srmgen.catalog.registry import BUNDLED_REGISTRY
from srmgen.generation.lessons.drawing import draw_lesson
from srmgen.model.lessons import Exercise
from srmgen.study.actions import PracticeCommand, Respond
from srmgen.study.mock_papers import create_mock
from srmgen.study.practice import PracticeSession
from srmgen.study.quiz_request import QuizRequest
from tests.study.helpers import execute_sql, write_bank
from tests.web.marked_problems import build_number_problem, start_session, submit_form

SECTION_URL = f"/learn/slr/{load_outline('slr', BUNDLED_REGISTRY).sections[0].id}"


@pytest.fixture
def session(history, clock):
    return PracticeSession.create(QuizRequest([write_bank()]), history, clock)


def list_question_ids(client, query):
    return list(map(int, re.findall(r'href="/review/(\d+)', client.get(f"/review?{query}").text)))


def test_review_shows_a_solution_only_after_the_question_closes(client, session, history, clock):
    create_mock(QuizRequest([write_bank()]), 60, history, clock)
    session.handle_action(Respond("12"))
    clock.elapsed_seconds = 7 * 24 * 3600
    assert list_question_ids(client, "") == [1]
    page = client.get("/review/1").text
    assert "Predict at 4." in page
    assert not re.search("Working for|Use the equation|Predict at one third", page)
    session.handle_action(PracticeCommand.QUIT)
    assert "Working for four." in client.get("/review/1").text


def test_review_lists_a_mistake_by_its_title(client, history, clock):
    problem = build_number_problem()
    problem.parts[0].mistakes[0].title = "Used the normal quantile"
    submit_form(client, start_session(history, clock, problem), step=0, response="1111")
    assert "Used the normal quantile" in client.get("/review?filter=mistake").text


def test_review_filters_flags_and_retries(client, session):
    for action in (Respond("11"), Respond("11/3"), PracticeCommand.NEXT, Respond("A"), PracticeCommand.QUIT):
        session.handle_action(action)
    form = {"is_flagged": "1", "note": "<b>doubt</b>"}
    page = client.post("/review/1/flag?filter=flagged", data=form, follow_redirects=True).text
    assert "&lt;b&gt;doubt" in page
    assert "<b>doubt" not in page
    assert list_question_ids(client, "page=99") == [2, 1]
    assert list_question_ids(client, "filter=missed") == [2]
    assert list_question_ids(client, "filter=flagged") == [1]
    assert list_question_ids(client, "filter=mistake") == list_question_ids(client, "topic=slr") == []
    assert "Which is a link?" in client.post("/review/2/retry", follow_redirects=True).text


def test_review_has_twenty_questions_on_a_page_and_links_neighbors(client, session, history, clock):
    for _ in range(21):
        question_id = history.questions.add_question(session.current_question.problem, 1, clock.time())
        history.questions.set_flag(question_id, True)
    assert list_question_ids(client, "") == list(range(22, 2, -1))
    assert list_question_ids(client, "page=2") == [2]
    links = re.findall(r'href="(/review/\d+\?index=\d+)">(\w+)', client.get("/review/3?index=19").text)
    assert links == [("/review/4?index=18", "Newer"), ("/review/2?index=20", "Older")]


def test_an_exercise_counts_once_and_keeps_practice_resumable(client, session, history):
    exercises = draw_lesson("slr", BUNDLED_REGISTRY, seed="1", section_number=1).sections[0].exercises
    number, exercise = next(pair for pair in enumerate(exercises, 1) if isinstance(pair[1], Exercise))

    def post_exercise(**form):
        page = client.post(f"{SECTION_URL}/{number}", data={"seed": "1", **form}, follow_redirects=True).text
        return page.partition('id="exercises"')[2]

    assert 'class="solution"' not in post_exercise(step=0, response="")
    for _ in range(2):
        page = post_exercise(step=0, response="987654")
        assert "Try again" in page
        assert 'class="solution"' not in page
    assert 'class="solution"' in post_exercise(step=1, response=exercise.problem.parts[0].exact)
    assert execute_sql("SELECT status FROM answers") == [("incorrect",), ("correct",)]
    assert history.sessions.find_resumable_id() == session.id

    pages = [client.post(f"{SECTION_URL}/seed", data={"seed": "1"}, follow_redirects=True).text for _ in "12"]
    assert pages[0] == pages[1]
    assert exercise.problem.code in page
    assert exercise.problem.code not in pages[0]
    assert "nothing was counted twice" in post_exercise(step=0, response="5")
    assert len(execute_sql("SELECT id FROM answers")) == 2


def test_a_printed_paper_and_its_solutions_are_separate_pdfs(client):
    url = "/print/7/{}.pdf?kind=polynomial.fit&count=1&size=a4"
    problems, solutions = (
        PdfReader(BytesIO(client.get(url.format(name)).data)) for name in ("problems", "solutions")
    )
    assert round(problems.pages[0].mediabox.width) == 595
    problem_text, solution_text = (
        "".join(page.extract_text() for page in pdf.pages) for pdf in (problems, solutions)
    )
    assert "Practice paper 7" in problem_text
    assert "Practice paper 7" in solution_text
    assert "srmgen show" in solution_text
    assert "srmgen show" not in problem_text


def test_a_paper_covers_each_chosen_topic_or_only_weak_kinds(client, history, clock):
    location = client.post("/print", data={"topic": ["slr", "pca", "trees"], "count": 3}).location
    assert re.findall(r"kind=(\w+)", location) == ["slr", "pca", "trees"]
    assert "no weak spot" in client.post("/print", data={"weak": 1, "count": 3}, follow_redirects=True).text
    for _ in range(3):
        session = PracticeSession.create(QuizRequest(["polynomial.fit"]), history, clock)
        session.handle_action(PracticeCommand.SOLUTION)
    location = client.post("/print", data={"weak": 1, "count": 3}).location
    assert re.findall(r"kind=([\w.-]+)", location) == ["polynomial.fit"]


def test_the_calculator_continues_from_its_previous_result(client):
    def evaluate_expression(expression, previous=""):
        return client.post("/tools/calculator", data={"expression": expression, "previous": previous}).json

    root = evaluate_expression("sqrt(2)")
    assert root["response"] == "1.414213562"
    assert evaluate_expression("ans^2", root["previous"])["text"] == "= 2"
    assert evaluate_expression("1234.56 / 10")["response"] == "123.456"
    assert set(evaluate_expression("1/0")) == set(evaluate_expression("")) == {"error"}


def test_the_drawer_loads_tables_and_formulas(client):
    assert "12.706" in client.get("/tools/tables?name=t").text
    assert '<option value="slr" selected>' in client.get("/tools/formulas?name=slr").text


@pytest.mark.parametrize(
    ("url", "status"),
    [
        ("/review/1", 404),
        (f"/review/{10**30}", 404),
        ("/review?filter=other", 400),
        ("/learn/other", 404),
        ("/learn/slr/other", 404),
        ("/print/1?kind=polynomial.fit&count=51", 400),
        ("/print/1?kind=bank.toml&count=1", 400),
        ("/print/1?count=1", 400),
        ("/tools/tables?name=other", 400),
    ],
)
def test_an_invalid_url_is_refused(client, url, status):
    assert client.get(url).status_code == status
