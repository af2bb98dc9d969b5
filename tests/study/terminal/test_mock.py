"""Mocks run through the CLI with piped input."""

import re
from pathlib import Path

from tests.study.helpers import execute_sql, read_progress, run_cli, write_bank


def test_navigating_and_changing_answers_with_no_feedback_until_the_end():
    input_lines = [
        "12",
        "flag",
        "next",
        "a",
        "back",
        "c",
        "yes",
        "go 1",
        "hint",
        "11",
        "go 9",
        "go 3",
        "clear",
        "review",
    ]
    during, after = run_cli(f"quiz {write_bank()} --exam", *input_lines, "finish").stdout.split("Results")
    assert not re.search("Correct|Incorrect|Working|Substitute", during)
    for text in ("Your answer: a", "Unanswered: 1b, 3", "Flagged: 1b", "from 1 to 3", "[18:00] 1a>"):
        assert text in during
    assert "Score: 2 out of 4 (50%)" in after
    assert re.findall(r"^Question (\d):", after, re.M) == ["1", "3"]
    assert "Working for a third." in after
    assert [(mock["score"], mock["out_of"]) for mock in read_progress()["mocks"]] == [(2, 4)]
    assert read_progress()["accuracy"] == 1  # blank responses are not counted


def test_resuming_needs_only_the_stored_paper_and_keeps_the_time():
    paused = run_cli(f"quiz {write_bank()} --exam --minutes 10", "11", "11/3")
    assert "Paused with 2 of 4 answered" in paused.stdout
    assert "Score" not in paused.stdout
    assert read_progress()["next"][0]["command"] == "srmgen quiz --resume"
    Path("three.toml").unlink()
    execute_sql("UPDATE boxes SET seconds = 60 WHERE place < 2")
    resumed = run_cli("quiz --resume", "c", "no").stdout
    assert re.search(r"\[(8:00|7:5\d)\] 2>", resumed)
    assert "Score: 4 out of 4" in resumed
    assert "no unfinished mock" in run_cli("quiz --resume").stderr


def test_no_answer_is_taken_after_the_time_is_up():
    run_cli(f"quiz {write_bank()} --exam --minutes 1", "11")
    execute_sql("UPDATE boxes SET seconds = 60 WHERE place = 0")
    text = run_cli("quiz --resume", "11/3", "c").stdout
    assert "Time is up." in text
    assert "Score: 1 out of 4 (25%) in 1:00 of the 1:00" in text


def test_lines_past_the_last_question_submit_the_paper():
    text = run_cli(f"quiz {write_bank()} --exam", "11", *["c"] * 50).stdout
    assert text.count("review>") == 1
    assert "Score: 2 out of 4" in text


def test_a_new_mock_keeps_an_unfinished_one():
    run_cli(f"quiz {write_bank()} --exam", "11")
    assert "earlier mock" in run_cli(f"quiz {write_bank()} --exam", "finish").stderr
    assert "Score: 1 out of 4" in run_cli("quiz --resume", "finish").stdout


def test_the_standard_mock_is_scored_by_topic_and_updates_the_schedule():
    text = run_cli("quiz --exam --count 10 --seed 1", *"a" * 10).stdout
    assert "10 questions, 1:00:00 left" in text
    topic_scores = re.findall(r"(\d+) of (\d+) +\d+%", text)
    assert sum(int(max_score) for _, max_score in topic_scores) == 10
    assert f"Score: {sum(int(score) for score, _ in topic_scores)} out of 10" in text
    assert set(execute_sql("SELECT kind FROM answers")) <= set(execute_sql("SELECT name FROM skills"))
