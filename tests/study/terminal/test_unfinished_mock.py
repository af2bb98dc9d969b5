"""The reminder of an unfinished mock at the start of a practice session."""

from tests.study.helpers import read_final_output, run_cli, send_line, spawn_terminal, write_bank


def test_practice_in_a_terminal_mentions_an_unfinished_mock():
    run_cli(f"quiz {write_bank()} --exam", "11", "quit")
    child = spawn_terminal("quiz three.toml")
    child.expect_exact("srmgen quiz --resume")
    send_line(child, "quit", "quit")
    read_final_output(child)
