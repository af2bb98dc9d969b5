"""Mocks driven through the engine, with no view."""

import pytest

from srmgen.study.actions import GoTo, MockCommand, Respond
from srmgen.study.events import (
    MockNotice,
    MockPaused,
    PartScreen,
    ResponseSaved,
    ResponseUnreadable,
    ReviewScreen,
)
from srmgen.study.mock import MockSession
from srmgen.study.mock_papers import create_mock, find_resumable_mock
from srmgen.study.quiz_request import QuizRequest
from tests.study.helpers import list_event_types, write_bank


@pytest.fixture
def session(history, clock):
    mock, _ = create_mock(QuizRequest([write_bank()]), 10, history, clock)
    return MockSession(mock, history, clock)


def test_a_mock_is_navigated_reviewed_and_submitted_once_without_output(session, history, clock, capsys):
    assert list_event_types(session.handle_action(Respond("1 +"))) == [ResponseUnreadable]
    clock.elapsed_seconds += 30
    assert list_event_types(session.handle_action(Respond("11"))) == [ResponseSaved, PartScreen]
    assert session.handle_action(MockCommand.FLAG) == [MockNotice.FLAG_SET]
    assert session.handle_action(MockCommand.HINT) == [MockNotice.HINT_UNAVAILABLE]
    assert session.handle_action(GoTo("9")) == [MockNotice.UNKNOWN_LABEL]
    session.handle_action(GoTo("2"))
    session.handle_action(Respond("c"))
    assert session.handle_action(MockCommand.BACK)[0].response == "c"
    assert session.handle_action(MockCommand.SUBMIT) == [ReviewScreen(["1b", "3"], ["1b"])]
    assert session.handle_action(Respond("no")) == [MockNotice.NO_CURRENT_PART]

    (submission,) = session.handle_action(MockCommand.SUBMIT)
    assert (submission.results.score, submission.results.seconds) == ((2, 4), 30)
    assert [question.number for question in submission.results.missed_questions] == [1, 3]
    assert session.handle_action(MockCommand.SUBMIT) == []
    assert [(mock.score, mock.finish_time) for mock in history.load_finished_mocks()] == [(2, clock.time())]
    assert capsys.readouterr() == ("", "")


def test_a_response_after_the_time_limit_is_discarded(session, clock):
    clock.elapsed_seconds = 599
    assert session.handle_action(MockCommand.CHECK_TIME) == []
    session.handle_action(Respond("11"))
    clock.elapsed_seconds = 700
    notice, submission = session.handle_action(Respond("11/3"))
    assert notice is MockNotice.TIME_EXPIRED
    assert (submission.results.score, submission.results.seconds) == ((1, 4), 600)


def test_pausing_stops_the_clock(session, history, clock):
    session.handle_action(Respond("11"))
    clock.elapsed_seconds = 100
    assert session.handle_action(MockCommand.PAUSE) == [MockPaused(1, 4, 500)]
    clock.elapsed_seconds = 5000
    resumed = MockSession(find_resumable_mock(history), history, clock)
    assert (resumed.remaining_seconds, resumed.get_screen().part.label) == (500, "1b")


def test_autosave_stores_the_idle_time(session, history, clock):
    clock.elapsed_seconds = 45
    session.autosave()
    assert MockSession(find_resumable_mock(history), history, clock).remaining_seconds == 555
