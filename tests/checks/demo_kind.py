"""A minimal valid kind, into which each test introduces one error."""

from srmgen.catalog.registry import KindRegistry
from srmgen.checks.runner import run_checks

SOURCE = """
from srmgen.kinds import Kind, boolean, choice, number
from srmgen.stats.exact import Number


class Total(Kind):
    a: Number
    b: Number

    @classmethod
    def draw(cls, rng, level):
        return cls(rng.number(30, 90), rng.number(11, 29))

    def solve(self):
        a, b = self.a, self.b
        self.total = a + b
        yield number(
            "total",
            a + b,
            mistakes={"subtracted": a - b, "first-only": a, "second-twice": a + 2 * b, "doubled": 2 * a + b},
        )
        yield number("half", (a + b) / 2, follows=lambda total: total / 2)
"""
TEMPLATE = """+++
title = "Total claims"
exams = ["SRM"]
+++
== question
One office has $<< a >>$ claims and another has $<< b >>$.

== hint
Add them.

== part total
Calculate the total.

== solution total
The total is $<< a >> + << b >> = << total >>$.

== part half
Calculate the mean.

== solution half
Halving gives $<< total >> / 2 = << total / 2 >>$.

== mistake subtracted
You subtracted.

== mistake first-only
You left out the second office.

== mistake second-twice
You counted the second office twice.

== mistake doubled
You counted the first office twice.
"""


def write_kind(directory, edits=None):
    """Write the kind "demo.total" to `directory`, replacing each key of `edits` with its value."""
    files = {"total.py": SOURCE, "total.md.j2": TEMPLATE}
    for old, new in (edits or {}).items():
        (name,) = [name for name, text in files.items() if old in text]
        files[name] = files[name].replace(old, new)
    (directory / "demo").mkdir()
    for name, text in files.items():
        (directory / "demo" / name).write_text(text, encoding="utf-8")


def check_demo_kind(directory, edits=None, draw_count=2):
    """Write the kind to `directory` with `edits`, and return its report for `draw_count` draws."""
    write_kind(directory, edits)
    (report,) = run_checks(["demo"], draw_count, KindRegistry(kinds_directory=directory))
    return report


def get_failed_rules(report):
    """Return the names of the rules that failed in `report`."""
    return {failure.rule for failure in report.failures.values()}
