"""The structure of a drawn problem, and the errors of a kind that fails."""

import pickle

import pytest

import srmgen
from srmgen.errors import DrawError, SrmgenError
from srmgen.model.part import PartSolution

KIND_SOURCE = """\
from srmgen.kinds import Kind, number

class Double(Kind):
    x: int

    @classmethod
    def draw(cls, rng, level):
        return cls(rng.integer(3, 3))

    def solve(self):
        yield number("first", 2 * self.x)
        yield number("second", 4 * self.x)
"""
TEMPLATE_SOURCE = """\
+++
title = "Doubling"
exams = ["SRM"]
+++
== question
Start from << x >>.
== hint
Multiply.
== method
Double twice.
== part first second
Double it.
== hint second
Reuse the first result.
== solution first second
Working for << part >>.
"""


def write_kind(directory, kind_source=KIND_SOURCE, template_source=TEMPLATE_SOURCE):
    (directory / "demo").mkdir()
    (directory / "demo/double.py").write_text(kind_source)
    (directory / "demo/double.md.j2").write_text(template_source)


def test_each_part_has_its_solution_and_hint(tmp_path):
    write_kind(tmp_path)
    (problem,) = srmgen.generate("demo.double", count=1, kinds=tmp_path).problems
    assert (problem.method, problem.hint, problem.style) == ("Double twice.", "Multiply.", "free")
    assert [problem.get_hint(part) for part in problem.parts] == ["Multiply.", "Reuse the first result."]
    assert problem.parts[1].solution == PartSolution("Working for second.", "$12$")
    assert problem.solution == (
        "Double twice.\n\n**(a)** Working for first.\n\n> **Answer (a):** $6$"
        "\n\n**(b)** Working for second.\n\n> **Answer (b):** $12$"
    )


@pytest.mark.parametrize(
    ("old", "new", "location"),
    [
        ("4 * self.x", "self.x // 0", "double.py, line 12"),
        ("integer(3, 3)", "integer(3, 'a')", "double.py, line 8"),
        ("<< part >>", "<< missing.name >>", "double.md.j2, line 16"),
        ("<< x >>", "<< x + >>", "double.md.j2, line 6"),
    ],
)
def test_an_error_has_the_kind_id_file_and_line(tmp_path, old, new, location):
    write_kind(tmp_path, KIND_SOURCE.replace(old, new), TEMPLATE_SOURCE.replace(old, new))
    with pytest.raises(DrawError) as raised:
        srmgen.generate("demo.double", count=1, kinds=tmp_path)
    error = pickle.loads(pickle.dumps(raised.value))
    assert (error.kind_id, str(error)) == ("demo.double", str(raised.value))
    assert error.reason.endswith(f"({location}).")


@pytest.mark.parametrize("kind_source", ["syntax error", KIND_SOURCE.replace("4 * self.x", "self.x // 0")])
def test_the_kind_id_survives_a_bank_and_a_worker_process(tmp_path, kind_source):
    write_kind(tmp_path, kind_source)
    (tmp_path / "bank.toml").write_text('title = "T"\n[[entry]]\nkind = "demo.double"\ncount = 200')
    with pytest.raises(SrmgenError, match="entry 1") as raised:
        srmgen.generate(tmp_path / "bank.toml", kinds=tmp_path)
    assert raised.value.kind_id == "demo.double"
