"""The progress bar of long commands."""

import io
import itertools

import click

from srmgen.cli import options


class Terminal(io.StringIO):
    def isatty(self):
        return True


def test_each_stage_of_a_job_gets_its_own_bar(monkeypatch):
    monkeypatch.setattr("sys.stderr", terminal := Terminal())
    monkeypatch.setattr(options, "monotonic", itertools.count(step=60).__next__)
    with click.Context(click.Command("render")):
        report_progress = options.create_progress_reporter("Writing")
        for total_count in (3, 2):
            for completed_count in range(1, total_count + 1):
                report_progress(completed_count, total_count)
    first_bar, second_bar, _ = terminal.getvalue().split("\n")
    assert "1/3" in first_bar
    assert "3/3" in first_bar
    assert "1/2" in second_bar
    assert "2/2" in second_bar
