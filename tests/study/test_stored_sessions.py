"""Sessions that are loaded again for every action, as a server does."""

import sqlite3

import pytest
from msgspec.structs import replace

from srmgen.model.part import AnswerType, Part
from srmgen.model.problems import Problem
from srmgen.study.actions import (
    GoToPart,
    MockCommand,
    PracticeCommand,
    Respond,
    SaveResponse,
    SetFlag,
    StrikeOption,
)
from srmgen.study.events import MockNotice, PracticeNotice, ResponseUnreadable
from srmgen.study.history.records import Answer
from srmgen.study.interpretation import interpret_response
from srmgen.study.mock import MAX_UNATTENDED_SECONDS, MockSession
from srmgen.study.mock_papers import create_mock
from srmgen.study.mock_results import load_mock_results
from srmgen.study.practice import PracticeSession
from srmgen.study.quiz_request import QuizRequest
from srmgen.study.review import MAX_OPEN_SECONDS, find_past_question
from tests.study.helpers import execute_sql, write_bank


@pytest.fixture
def load_practice(history, clock):
    session_id = PracticeSession.create(QuizRequest([write_bank()]), history, clock).id
    return lambda: PracticeSession.load(session_id, history, clock)


@pytest.fixture
def load_mock(history, clock):
    mock, _ = create_mock(QuizRequest([write_bank()]), 60, history, clock)
    return lambda: MockSession.load(mock.id, history, clock)


def test_a_reload_gives_the_same_transcript_and_a_repeated_step_changes_nothing(load_practice, history):
    transcript = load_practice().get_transcript()
    actions = [Respond("12"), PracticeCommand.HINT, Respond("11"), Respond("11/3"), PracticeCommand.SOLUTION]
    for step, action in enumerate(actions):
        other_tab = load_practice()
        transcript += load_practice().handle_action(action, step)
        assert other_tab.handle_action(action) == [PracticeNotice.STALE_ACTION]
        assert load_practice().handle_action(action, step) == [PracticeNotice.STALE_ACTION]
        assert load_practice().get_transcript() == transcript
    assert [answer.response for answer in history.load_table(Answer)] == ["12", "11", "11/3"]
    (summary,) = load_practice().handle_action(PracticeCommand.QUIT)
    assert (summary.score, summary.max_score) == (1.5, 2)
    assert load_practice().get_transcript() == [summary]
    assert history.sessions.find_resumable_id() is None


def test_an_answer_is_not_stored_without_its_step(load_practice, history):
    session = load_practice()
    execute_sql("CREATE TRIGGER reject BEFORE UPDATE ON sessions BEGIN SELECT RAISE(FAIL, 'full'); END")
    with pytest.raises(sqlite3.IntegrityError):
        session.handle_action(Respond("11"))
    assert (history.load_table(Answer), session.step, session.current_question.part.label) == ([], 0, "1a")


@pytest.mark.parametrize("unknown_id", [0, -1, 99, 10**30, -(10**30)])
def test_an_unknown_id_loads_nothing(history, clock, unknown_id):
    assert PracticeSession.load(unknown_id, history, clock) is None
    assert MockSession.load(unknown_id, history, clock) is None
    assert load_mock_results(unknown_id, history) is None
    assert find_past_question(history, unknown_id, 0) is None


def test_a_review_withholds_the_key_of_an_open_question(load_practice, history, clock):
    load_practice().handle_action(Respond("12"))
    question_id = load_practice().question_id
    problem_text = repr(find_past_question(history, question_id, clock.time()).problem)
    assert "Predict at 4." in problem_text
    assert not any(text in problem_text for text in ("11", "Working", "Use the equation", "Substitute"))
    assert find_past_question(history, question_id, clock.time() + MAX_OPEN_SECONDS).is_open  # resumable
    PracticeSession.create(QuizRequest([write_bank()]), history, clock)
    assert find_past_question(history, question_id, clock.time()).is_open
    assert not find_past_question(history, question_id, clock.time() + MAX_OPEN_SECONDS).is_open
    load_practice().handle_action(PracticeCommand.NEXT)
    assert "Working for four." in find_past_question(history, question_id, clock.time()).problem.solution


def test_a_missed_idea_returns_in_another_wording(history, clock):
    session = PracticeSession.create(QuizRequest(["slr.statements"], level=1), history, clock)
    for _ in range(6):
        missed_problem = session.current_question.problem
        session.handle_action(PracticeCommand.SOLUTION)
        request = QuizRequest(retry_question_ids=[session.question_id])
        session = PracticeSession.create(request, history, clock)
        problem = session.current_question.problem
        assert set(problem.ideas) & set(missed_problem.ideas)
        assert set(problem.given["statements"]).isdisjoint(missed_problem.given["statements"])


def test_mock_actions_name_their_part_and_are_idempotent(load_mock, history):
    actions = [GoToPart(3), SaveResponse(0, "11"), SaveResponse(2, "a"), SetFlag(2, True, "two keys?")]
    actions += [StrikeOption(2, "D"), StrikeOption(2, "B"), StrikeOption(2, "E"), StrikeOption(2, "E", False)]
    for action in actions:
        load_mock().handle_action(action)
        load_mock().handle_action(action)
    assert isinstance(load_mock().handle_action(SaveResponse(1, "1 +"))[0], ResponseUnreadable)
    for action in (SaveResponse(4, "1"), SetFlag(-1, True), StrikeOption(2, "Z"), GoToPart(5)):
        assert load_mock().handle_action(action) == [MockNotice.UNKNOWN_LABEL]
    screens = load_mock().list_part_screens()
    assert [screen.response for screen in screens] == ["11", "1 +", "a", ""]
    assert (screens[2].struck_letters, screens[2].note, load_mock().get_screen().number) == (
        "BD",
        "two keys?",
        3,
    )

    other_tab = load_mock()
    (submission,) = load_mock().handle_action(MockCommand.CONFIRM_SUBMIT)
    assert other_tab.handle_action(MockCommand.CONFIRM_SUBMIT) == [MockNotice.ALREADY_SUBMITTED]
    results = load_mock_results(other_tab.mock.id, history)
    assert (load_mock(), results.score, submission.results.score) == (None, (1, 4), (1, 4))
    statuses = [verdict.status for question in results.questions for verdict in question.verdicts]
    assert statuses == ["correct", "unreadable", "incorrect", "blank"]
    assert history.questions.find_record(results.questions[1].question_id).note == "two keys?"


def test_the_stored_clock_runs_between_requests_and_is_shared_with_a_terminal(load_mock, history, clock):
    clock.elapsed_seconds += 500
    load_mock().handle_action(MockCommand.RESUME)
    clock.elapsed_seconds += 100
    assert load_mock().remaining_seconds == 3500
    terminal = MockSession(load_mock().mock, history, clock)
    clock.elapsed_seconds += 50
    terminal.handle_action(MockCommand.PAUSE)
    clock.elapsed_seconds += 900
    load_mock().handle_action(MockCommand.CHECK_TIME)
    assert (load_mock().remaining_seconds, load_mock().is_paused) == (3450, True)
    load_mock().handle_action(MockCommand.RESUME)
    clock.elapsed_seconds += 86_400
    load_mock().handle_action(MockCommand.RESUME)
    assert load_mock().remaining_seconds == 3450 - MAX_UNATTENDED_SECONDS
    clock.elapsed_seconds += 1700
    notice, submission = load_mock().handle_action(SaveResponse(0, "11"))
    assert (notice, submission.results.score, submission.results.seconds) == (
        MockNotice.TIME_EXPIRED,
        (0, 4),
        3600,
    )


@pytest.mark.parametrize(
    ("answer_type", "keys", "response", "expected"),
    [
        ("number", ["11/3", "5"], "22/6", "11/3 (about 3.6667)"),
        ("number", ["1", "5"], "5/4", "1.25"),
        ("number", ["1", "5"], " ", ""),
        ("vector", [["1", "2"], ["1", "2", "3"]], "1, 2/3", "(1, 2/3) (about (1, 0.66667))"),
        ("vector", [["1", "2"], ["1", "2", "3"]], "1 -2 3", "(1, -2, 3)"),
        ("vector", [["1", "2"], ["1", "2", "3"]], "100,200,300", "(100, 200, 300)"),
        ("matrix", [[["1", "2"]], [["1", "2"], ["3", "4"]]], "1 2; 3 4", "[1, 2; 3, 4]"),
        ("interval", [["1", "2"], ["3", "9"]], "6 +- 3", "(3, 9)"),
        ("boolean", ["True", "False"], "y", "Yes"),
        ("choices", ["A,C", "B"], "c a", "A, C"),
    ],
)
def test_the_interpretation_is_the_same_for_every_key(answer_type, keys, response, expected):
    part = Part(id="p", type=AnswerType(answer_type), exact="")
    problem = Problem(kind="own", question="Is it so?", parts=[part])
    for key in keys:
        assert interpret_response(response, problem, replace(part, exact=key)) == (expected, "")


@pytest.mark.parametrize(
    ("question", "response", "expected"),
    [
        ("True or false? A variance can be zero.", "True", "True"),
        ("True or false? A variance can be zero.", "no", "False"),
        ("Can a variance be zero?", "true", "Yes"),
    ],
)
def test_a_boolean_interpretation_uses_the_labels_of_the_question(question, response, expected):
    part = Part(id="p", type=AnswerType.BOOLEAN, exact="True")
    problem = Problem(kind="own", question=question, parts=[part])
    assert interpret_response(response, problem, part).text == expected
