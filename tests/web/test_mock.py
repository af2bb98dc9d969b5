"""The Mock pages."""

import pytest

from srmgen.web.app import create_app
from tests.study.helpers import execute_sql, run_cli
from tests.web.marked_problems import (
    CODE,
    build_choice_problem,
    build_number_problem,
    build_paper,
    find_secrets,
    read_hidden_fields,
    start_mock,
    submit_form,
)


@pytest.fixture
def url(client, history, clock):
    """A running mock whose three parts have the keys C, 7391 and 8462."""
    return start_mock(client, history, clock, build_choice_problem(), build_number_problem())


def load_responses(history):
    return history.load_mock_responses(history.find_mock(1))


def test_nothing_secret_is_sent_before_submission(client, url):
    texts = [submit_form(client, f"{url}/parts/1", response="1111", target=1)]
    for index in range(3):
        texts.append(client.get(f"{url}/parts/{index}").text)
        for endpoint in ("autosave", "interpretation"):
            texts.append(client.post(f"{url}/parts/{index}/{endpoint}", data={"response": "1111"}).text)
    paths = [f"{url}/parts/3", f"{url}/questions/1", "/mock", "/review", "/review/1"]
    texts += [client.get(path).text for path in paths]
    texts += [client.post(f"{url}/retry").text, submit_form(client, url, command="pause")]
    text = "".join(texts)
    assert "Prompt second" in text
    assert find_secrets(text) == set()
    assert [
        secret for secret in (CODE, "slr.rescale", "Hidden title", "7391", "8462") if secret in text
    ] == []


def test_page_does_not_depend_on_the_key(client, history, clock):
    urls = [start_mock(client, history, clock, build_choice_problem(key)) for key in "AB"]
    pages = {submit_form(client, f"{url}/parts/0", response="A", target=0).replace(url, "") for url in urls}
    assert len(pages) == 1


def test_edits_and_clock_survive_a_restart(client, history, clock, url):
    client.post(
        f"{url}/parts/0/autosave", data={"response": "B", "struck": ["A", "E"], "flag": "1", "note": "<b>"}
    )
    clock.elapsed_seconds = 75
    html = create_app(clock=clock).test_client().get(url, follow_redirects=True).text
    assert read_hidden_fields(html) == {
        "initial_response": "B",
        "initial_struck": "AE",
        "initial_flag": "1",
        "initial_note": "<b>",
    }
    assert "8:45" in html and "<b>" not in html


def test_stale_tab_does_not_erase_edits(client, history, url):
    stale_fields = read_hidden_fields(client.get(f"{url}/parts/0").text)
    submit_form(client, f"{url}/parts/0", response="C", struck="A", flag="1", note="Check", target=2)
    submit_form(client, f"{url}/parts/0", **stale_fields, note="", target=1)
    record = load_responses(history)[0]
    assert (record.response, record.struck_letters, record.is_flagged, record.note) == (
        "C",
        "A",
        True,
        "Check",
    )
    submit_form(client, f"{url}/parts/0", response="C", command="clear")
    assert load_responses(history)[0].response == ""


def test_pause_stops_the_clock_and_hides_the_question(client, clock, url):
    clock.elapsed_seconds = 60
    submit_form(client, f"{url}/parts/0", response="C", command="pause")
    clock.elapsed_seconds = 5000
    html = client.get(f"{url}/parts/0", follow_redirects=True).text
    assert "9:00" in html and "1 of 3 answered" in html and "Prompt" not in html
    assert client.post(f"{url}/clock").json == {"isRunning": False}
    submit_form(client, url, command="resume")
    assert client.post(f"{url}/clock").json == {"isRunning": True, "remainingSeconds": 540}


def test_late_response_is_discarded_and_the_mock_submitted(client, clock, url):
    submit_form(client, f"{url}/parts/0", response="C", target=1)
    clock.elapsed_seconds = 601
    html = submit_form(client, f"{url}/parts/1", response="7391", target=2)
    assert "Time is up" in html and "1 out of 3" in html


def test_review_screen_warns_of_an_unreadable_response(client, url):
    html = submit_form(client, f"{url}/parts/1", response="12 +* 3", target=3)
    assert "These answers cannot be read" in html and "2 unanswered" in html


def test_submission_counts_once_and_shows_every_solution(client, history, url):
    submit_form(client, f"{url}/parts/0", response="C", target=1)
    submit_form(client, f"{url}/parts/1", response="1111", target=3)
    for _ in range(2):
        assert "1 out of 3" in submit_form(client, url, command="submit")
    assert len(execute_sql("SELECT * FROM answers")) == 3
    assert "already submitted" in submit_form(client, f"{url}/parts/2", response="8462", target=3)
    assert "SECRET-working-only" in client.get(f"{url}/questions/1").text
    html = submit_form(client, f"{url}/questions/2/flag", is_flagged="1", note="Doubtful")
    assert all(
        text in html for text in ("1111", "SECRET-feedback", "SECRET-working-second", CODE, "Doubtful")
    )


def test_terminal_resumes_a_browser_mock(client, url):
    submit_form(client, f"{url}/parts/0", response="C", target=1)
    assert "Score: 3 out of 3" in run_cli("quiz --resume", "7391", "8462").output


def test_repeated_creation_gives_one_mock(client, history, clock, monkeypatch):
    monkeypatch.setattr(
        "srmgen.study.mock_papers.compose_with_fallback", lambda *_: build_paper(build_choice_problem())
    )
    fields = read_hidden_fields(client.get("/mock").text)
    clock.elapsed_seconds = 2
    for _ in range(2):
        assert "Start the clock" in submit_form(client, "/mock", **fields, minutes=7)
    assert [mock.time_limit_seconds for mock in history.load_unfinished_mocks()] == [420]


def test_invalid_requests_are_refused(client, url):
    assert client.get(f"{url}/parts/4").status_code == 404
    assert client.get(f"/mock/{10**30}").status_code == 404
    assert client.post(f"{url}/parts/3/autosave").status_code == 404
    assert client.post(f"{url}/parts/0/autosave", data={"struck": "Z"}).status_code == 400
    assert client.post("/mock", data={"minutes": "0"}).status_code == 400
