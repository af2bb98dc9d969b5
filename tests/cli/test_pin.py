"""`srmgen show --pin`, and bank entries that name a problem code."""

from pathlib import Path

import pytest
from msgspec.structs import replace

from srmgen.generation.composer import compose_set
from tests.cli.helpers import run_command

HEADER = 'title = "T"\nlevel = 1\nstyle = "range"\n'
CODE = "polynomial.fit:2C-7K3M9QXA1"
SOURCE_BANK = r"""
title = "Source"
[[entry]]
kind = "polynomial.fit"
style = "choice"
points = 3
given = { x = [-2, -1, 0, 1, 2], y = [9, 2, 4.5, 3, "25/2"], degree = 2 }
[[entry]]
question = '''Is $\alpha$ "small"?
It's 0.05.'''
part = [{ prompt = "Give it.", answer = 0.05 }, { prompt = "Well?", answer = true }]
[[entry]]
kind = "knn.statements"
level = 3
count = 3
""" + "".join(
    f"[[idea]]\nid = 'own-{n}'\ntopic = 'knn'\ntrue = 'Yes {n}.'\nfalse = ['No {n}.']\nexplanation = 'E'\n"
    for n in range(20)
)


@pytest.fixture(autouse=True)
def change_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def draw_bank(text, **options):
    Path("bank.toml").write_text(HEADER + text, encoding="utf-8")
    return compose_set(["bank.toml"], **options)


def remove_origins(problems):
    return [replace(problem, code=None, style=None, exam=None, entry_number=None) for problem in problems]


@pytest.mark.parametrize(
    ("kind", "level", "style"),
    [
        ("polynomial.fit", 2, "free"),
        ("slr.intervals", 3, "choice"),
        ("mlr.partial-f", 2, "range"),
        ("trees.predict", 2, "free"),
        ("diagnostics.qq-plot", 1, "choice"),
        ("slr.statements", 1, "choice"),
        ("slr.statements", 3, "free"),
    ],
)
def test_a_pinned_entry_reproduces_a_version_from_its_givens(kind, level, style):
    original = compose_set([kind], count=1, seed=1, level=level, style=style, versions=2).papers[1].problems
    entry = run_command(f"show {original[0].code} --pin").stdout
    assert "[entry.given]\n# " in entry
    for paper in draw_bank(entry, versions=2).papers:
        assert remove_origins(paper.problems) == remove_origins(original)
    assert run_command("show bank.toml:1 --pin").stdout.partition("[[")[2] == entry.partition("[[")[2]


def test_every_entry_of_a_bank_can_be_pinned():
    Path("source.toml").write_text(SOURCE_BANK)
    entries = run_command("show source.toml --seed 4 --pin").stdout
    assert "[[idea]]" in entries
    assert remove_origins(draw_bank(entries).problems) == remove_origins(
        compose_set(["source.toml"], seed=4).problems
    )


def test_a_problem_whose_givens_cannot_be_written_is_pinned_by_its_code(monkeypatch):
    monkeypatch.setattr("srmgen.generation.pinning.entries.convert_givens", lambda _: {"x": [1, None]})
    assert run_command(f"show {CODE} --pin").stdout.endswith(f'[[entry]]\ncode = "{CODE}"\n')


@pytest.mark.parametrize("key", ["code", "kind"])
@pytest.mark.parametrize("code", [CODE, CODE.lower(), "slr.statements:2FS-5", "worked-examples:2"])
def test_an_entry_can_name_a_code(key, code):
    first, second = draw_bank(f'[[entry]]\n{key} = "{code}"\npoints = 6', versions=2).papers
    assert first.problems == second.problems
    assert first.problems[0].total_points == 6
    assert (
        run_command("show bank.toml").stdout.split("For the")[0]
        == run_command(f"show {code}").stdout.split("For the")[0]
    )


STATEMENTS = 'kind = "slr.statements"\n[entry.given]\nform = "three"\n'


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ('code = "polynomial.fit"', "is not a problem code"),
        ('code = ""', "is not a problem code"),
        ('kind = "polynomial.fit:9F-1"', "is not a problem code"),
        ('code = "polynomial.fitt:2F-1"', "polynomial.fit"),
        (f'code = "{CODE}"\nlevel = 3', "'level' cannot change"),
        (f'code = "{CODE}"\ncount = 2', "'count' cannot change"),
        (f'code = "{CODE}"\nkind = "slr"', "'kind' cannot change"),
        ('code = "srm-mock:1"', "no fixed question at entry 1"),
        ('code = "bank.toml:1"', "no fixed question at entry 1"),
        ('code = "missing.toml:1"', "no file at missing.toml"),
        ('kind = "slr"\nask = "slope"', "belong with 'given'"),
        (
            'kind = "polynomial.predict"\ngiven = { coefficients = [9, 2, 3], x0 = 4 }\nask = "x"',
            "such as 'fit'",
        ),
        ('kind = "polynomial.predict"\ngiven = {}\noption_seed = "?"', "'option_seed' must be"),
        (STATEMENTS, "missing required field `ideas`"),
        (STATEMENTS + 'ideas = ["a"]\nwordings = [0]', "needs 3 different 'ideas'"),
        (STATEMENTS + 'ideas = ["a", "b", "c"]\nwordings = [0, 0, 0]', "has no idea 'a'"),
    ],
)
def test_an_invalid_entry_is_reported_with_its_number(entry, message):
    Path("bank.toml").write_text(f"{HEADER}[[entry]]\n{entry}\n")
    result = run_command("show bank.toml")
    assert result.exit_code == 1
    assert "bank.toml, entry 1: " in result.stderr
    assert message in result.stderr
