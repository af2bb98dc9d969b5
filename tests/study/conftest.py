"""Fixtures that isolate each study test from the user's history and from real time."""

from dataclasses import dataclass

import pytest

from srmgen.study.history.store import open_history


@dataclass
class FakeClock:
    """A clock that advances only when a test changes `elapsed_seconds`."""

    elapsed_seconds: float = 0

    def time(self):
        return 1_800_000_000 + self.elapsed_seconds

    def monotonic(self):
        return self.elapsed_seconds


@pytest.fixture(autouse=True)
def isolate_environment(tmp_path, monkeypatch):
    monkeypatch.setenv("SRMGEN_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("COLUMNS", "80")
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def clock():
    return FakeClock()


@pytest.fixture
def history():
    with open_history() as opened_history:
        yield opened_history
