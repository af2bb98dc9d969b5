"""The Today and Progress pages."""

import re
from datetime import date, timedelta
from html import unescape

import pytest

from srmgen.catalog.registry import BUNDLED_REGISTRY
from srmgen.generation.problems import draw_problem
from srmgen.model.problem_spec import ProblemSpec
from srmgen.study.actions import Respond
from srmgen.study.history.records import Answer
from srmgen.study.mock_papers import create_mock
from srmgen.study.planning.exam_date import load_exam_date
from srmgen.study.practice import PracticeSession
from srmgen.study.progress import build_progress_report
from srmgen.study.quiz_request import QuizRequest
from srmgen.study.selection import SECONDS_PER_DAY, list_exam_kinds


def get_page(client, path):
    response = client.get(path, follow_redirects=True)
    assert response.status_code == 200
    return unescape(response.text)


def test_the_first_run_starts_a_session_that_can_be_continued(client):
    assert "Start with 10 questions" in get_page(client, "/")
    assert "too little to go on" in get_page(client, "/progress")
    session_url = client.post("/practice", data={"count": 10}).location
    assert f'href="{session_url}">Continue at question 1 of 10' in get_page(client, "/")


def test_the_plan_form_saves_rejects_and_clears(client, history, clock):
    exam_date = date.fromtimestamp(clock.time()) + timedelta(days=42)
    client.post("/plan", data={"exam": "MAS-I", "exam_date": exam_date})
    assert "42 days to Exam MAS-I" in get_page(client, "/")
    for text, message in [("2020-01-01", "in the past"), ("<b>soon", "&lt;b&gt;soon")]:
        page = client.post("/plan", data={"exam": "SRM", "exam_date": text}, follow_redirects=True).text
        assert message in page
        assert (history.exam, load_exam_date(history)) == ("MAS-I", exam_date)
    clock.elapsed_seconds = 44 * SECONDS_PER_DAY
    assert "has passed" in get_page(client, "/")
    client.post("/plan", data={"exam_date": exam_date, "clear": "1"})
    assert (history.exam, load_exam_date(history)) == ("MAS-I", None)


@pytest.mark.parametrize("exam", ["SRM", "MAS-I"])
def test_the_map_has_a_cell_for_each_kind_that_starts_its_practice(client, history, clock, exam):
    history.exam = exam
    kinds = re.findall(r'form="skill-form" name="name" value="(.+?)"', get_page(client, "/progress"))
    assert sorted(kinds) == list_exam_kinds(BUNDLED_REGISTRY, exam)
    client.post("/practice", data={"name": kinds[0], "count": 3})
    assert PracticeSession.load(1, history, clock).current_question.problem.kind == kinds[0]


def test_a_mistake_is_listed_by_its_title_and_counts_toward_the_target(client, history, clock):
    problem = draw_problem(ProblemSpec("glm.lrt", 2, "free", 1))
    mistake = problem.parts[0].mistakes[0]
    mistake.title = "Used the <wrong> model"
    session = PracticeSession.create(QuizRequest(problems=[problem]), history, clock)
    session.handle_action(Respond(mistake.exact))
    assert "Used the &lt;wrong&gt; model" in client.get("/progress").text
    review_url = re.search(r'href="(/review\?.+?)"', get_page(client, "/progress"))[1]
    assert f'href="/review/{session.question_id}' in get_page(client, review_url)
    assert "9 questions to go" in get_page(client, "/")
    clock.elapsed_seconds = SECONDS_PER_DAY
    page = get_page(client, "/")
    assert "10 questions to go" in page
    assert "1 skill is due" in page


def test_both_pages_agree_with_the_report(client, history, clock):
    problem = draw_problem(ProblemSpec("glm.lrt", 2, "free", 1))
    for problem.kind in list_exam_kinds(BUNDLED_REGISTRY, "SRM")[::5]:
        question_id = history.questions.add_question(problem, 1, clock.time())
        answer = Answer(
            timestamp=clock.time(),
            kind=problem.kind,
            part_id="a",
            response="1",
            status="correct",
            credit=1,
            is_counted=True,
            question_id=question_id,
        )
        history.record_reviews([(answer, {problem.kind: "correct"})])
    mock = create_mock(QuizRequest(names=["glm.lrt"], count=1), None, history, clock).mock
    estimate = build_progress_report(history, BUNDLED_REGISTRY, clock.time())["expected_score"]
    assert estimate["summary"] in get_page(client, "/progress")
    page = get_page(client, "/")
    assert f"Likely {estimate['low']} to {estimate['high']}" in page
    assert "target is met" in page
    assert f'href="/mock/{mock.id}">Resume' in page
    assert mock.title in get_page(client, f"/mock/{mock.id}")
