"""The Practice pages."""

import re

import pytest

from srmgen.study.practice import PracticeSession
from srmgen.web.app import create_app
from tests.study.helpers import execute_sql
from tests.web.marked_problems import (
    CODE,
    build_choice_problem,
    build_number_problem,
    build_part,
    build_problem,
    find_secrets,
    start_session,
    submit_form,
)


@pytest.fixture
def url(history, clock):
    return start_session(history, clock, build_number_problem(), build_choice_problem())


def test_each_secret_is_sent_only_when_it_is_earned(client, url):
    html = client.get(url).text
    assert "<math>" in html and CODE in html
    assert find_secrets(html) == set() and "data:image" not in html
    assert find_secrets(submit_form(client, url, step=0, command="hint")) == {"SECRET-hint-first"}

    html = submit_form(client, url, step=1, response="1111")
    assert find_secrets(html) == {"SECRET-hint-first", "SECRET-feedback"}
    assert "Try again for half marks" in html
    assert "7391" not in html and "Prompt second" not in html

    html = submit_form(client, url, step=2, command="solution")
    assert "SECRET-working-first" in html and "Prompt second" in html
    assert not any("second" in secret for secret in find_secrets(html)) and "8462" not in html
    assert "SECRET-working-second" in submit_form(client, url, step=3, response="8462")


@pytest.mark.parametrize(
    "problems",
    [
        (build_choice_problem("A"), build_choice_problem("D")),
        (build_choice_problem("A", "choices"), build_choice_problem("B,C,E", "choices")),
        [build_problem(build_part("only", "boolean", key)) for key in ("True", "False")],
        [build_problem(build_part("only", "vector", key)) for key in (["1", "2"], ["3", "4", "5", "6"])],
        [
            build_problem(build_part("only", "matrix", key))
            for key in ([["1", "2"]], [["3", "4"], ["5", "6"]])
        ],
    ],
)
def test_page_and_interpretation_do_not_depend_on_the_key(client, history, clock, problems):
    pages = set()
    for problem in problems:
        url = start_session(history, clock, problem)
        html = (
            client.get(url).text
            + client.post(f"{url}/interpretation", data={"step": 0, "response": "1 2"}).text
        )
        pages.add(html.replace(f"{url}/flag/{url.rpartition('/')[2]}", "").replace(url, ""))
    assert len(pages) == 1


def test_interpretation_records_nothing(client, url):
    html = client.post(f"{url}/interpretation", data={"step": 0, "response": "2/3"}).text
    assert html.strip() == "Read as <strong>2/3 (about 0.66667)</strong>"
    assert execute_sql("SELECT * FROM answers") == []


def test_repeated_submission_counts_once_and_survives_a_restart(client, clock, url):
    submit_form(client, url, step=0, response="7391")
    assert "nothing was counted twice" in submit_form(client, url, step=0, response="7391")
    assert len(execute_sql("SELECT * FROM answers")) == 1
    assert create_app(clock=clock).test_client().get(url).text == client.get(url).text


def test_blank_response_neither_skips_nor_reveals(client, url):
    html = submit_form(client, url, step=0, response="  ")
    assert "Enter an answer first" in html and not find_secrets(html)
    assert execute_sql("SELECT * FROM answers") == []


def test_repeated_wrong_response_does_not_spend_the_second_attempt(client, url):
    submit_form(client, url, step=0, response="5")
    html = submit_form(client, url, step=1, response="5")
    assert "you have just checked" in html and not find_secrets(html)
    assert len(execute_sql("SELECT * FROM answers")) == 1


def test_summary_has_half_marks_for_a_second_attempt(client, url):
    for step, fields in enumerate(
        [
            {"response": "5"},
            {"response": "7391"},
            {"response": "8462"},
            {"command": "next"},
            {"response": "C"},
        ]
    ):
        submit_form(client, url, step=step, **fields)
    assert "2.5 out of 3" in submit_form(client, url, step=5, command="next")


@pytest.mark.parametrize(
    ("problem", "response"),
    [
        (build_choice_problem("B,E", "choices"), ["B", "E"]),
        (build_problem(build_part("only", "boolean", "False")), "No"),
        (build_problem(build_part("only", "matrix", [["1", "-1/2"], ["3", "4"]])), "1, -1/2\r\n3, 4\r\n"),
    ],
)
def test_each_control_submits_a_correct_response(client, history, clock, problem, response):
    html = submit_form(client, start_session(history, clock, problem), step=0, response=response)
    assert "<strong>Correct</strong>" in html


def test_response_and_note_stay_text(client, history, url):
    markup = '"></textarea><script>alert(1)</script> [link](/x) **bold**'
    pages = [
        client.post(f"{url}/interpretation", data={"step": 0, "response": markup}).text,
        submit_form(client, url, step=0, response=markup),
        submit_form(client, f"{url}/flag/1", is_flagged="1", note=markup),
    ]
    assert not any("<script>alert" in html or 'href="/x"' in html for html in pages)
    record = history.questions.find_record(1)
    assert (record.is_flagged, record.note) == (True, markup)


def test_options_select_the_questions_and_link_to_the_lesson(client, history, clock):
    html = submit_form(client, "/practice", area="Time series", form="statements", count=5, level=1)
    problem = PracticeSession.load(1, history, clock).current_question.problem
    assert re.fullmatch(r"timeseries\.([a-z0-9-]+-)?statements", problem.kind)
    assert problem.level == 1
    assert "Question 1 of 5" in html
    assert "Question 1 of 5 is waiting" in client.get("/practice").text
    assert problem.code in submit_form(client, "/practice", code=problem.code)
    assert 'href="/learn/slr#' in client.get(start_session(history, clock, build_choice_problem())).text


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"missed": "1"}, "There is no missed question"),
        ({"code": "bank.toml"}, "is not a problem code"),
        ({"code": "trees.statements:bank.toml"}, "is not a problem code"),
        ({"count": "many"}, "must be a whole number from 1 to 500"),
        ({"name": "bank.toml"}, "cannot be"),
        ({"level": "4"}, "from 1 to 3"),
    ],
)
def test_invalid_options_give_a_message(client, history, fields, message):
    assert message in client.post("/practice", data=fields, follow_redirects=True).text
    assert history.sessions.find_resumable_id() is None


def test_invalid_action_and_unknown_session_are_refused(client, url):
    assert client.post(url, data={"response": "1"}).status_code == 400
    assert client.post(url, data={"step": 0, "command": "win"}).status_code == 400
    assert client.get(f"/practice/{10**30}").status_code == 404
