"""Opening a format 1 set.json, and rewriting it in the current format."""

import json
from pathlib import Path

import pytest

import srmgen
from srmgen.errors import SrmgenError
from srmgen.generation.revisions import Revision, classify_revision
from srmgen.storage.set_file import deserialize_set, serialize_set

SAMPLES_DIRECTORY = Path(__file__).parents[1] / "formats"


def serialize_as_format_1(problem_set):
    data = json.loads(serialize_set(problem_set)) | {"format": 1}
    for stored, problem in zip(data["papers"][0]["problems"], problem_set.problems, strict=True):
        for name in ("method", "style", "exam", "entry_number"):
            del stored[name]
        stored["solution"] = problem.solution
        for part in stored["parts"]:
            del part["solution"], part["hint"]
    return json.dumps(data)


def generate_custom_set(directory, opening, workings):
    parts = "".join(f"[[entry.part]]\nanswer = 1\nsolution = '''{working}'''\n" for working in workings)
    bank = directory / "bank.toml"
    bank.write_text(f"title = 'T'\n[[entry]]\nquestion = 'Q'\nsolution = '''{opening}'''\n{parts}")
    return srmgen.generate(bank, seed=1)


@pytest.mark.parametrize("name", ["set-1.json", "roster-set-1.json"])
def test_rewriting_a_released_sample_loses_no_value(name):
    original = json.loads((SAMPLES_DIRECTORY / name).read_bytes())
    migrated = srmgen.load_set(SAMPLES_DIRECTORY / name)
    assert migrated.format == 2
    assert deserialize_set(serialize_set(migrated)) == migrated
    rewritten = json.loads(serialize_set(migrated))
    for index, paper in enumerate(original["papers"]):
        pairs = zip(rewritten["papers"][index]["problems"], migrated.papers[index].problems, strict=True)
        for old, (new, problem) in zip(paper["problems"], pairs, strict=True):
            assert old.pop("solution") == problem.solution
            for old_part, new_part in zip(old.pop("parts"), new["parts"], strict=True):
                assert old_part.items() <= new_part.items()
                assert new_part["solution"]["answer"]
            assert old.items() <= new.items()


@pytest.mark.parametrize(
    ("name", "style"),
    [
        ("polynomial", "free"),
        ("polynomial", "choice"),
        ("glm", "range"),
        ("slr.statements", "free"),
        ("srm-mock", None),
        ("worked-examples", None),
        (SAMPLES_DIRECTORY / "bank-1.toml", None),
    ],
)
def test_migration_recovers_the_generated_structure(name, style):
    generated = deserialize_set(serialize_set(srmgen.generate(name, seed=1, style=style)))
    for part in (part for problem in generated.problems for part in problem.parts):
        part.hint = ""  # Format 1 has only the problem's hint.
    migrated = deserialize_set(serialize_as_format_1(generated))
    assert classify_revision(generated, migrated) is Revision.NONE
    for expected, actual in zip(generated.problems, migrated.problems, strict=True):
        assert actual.solution == expected.solution
        # Format 1 has no delimiter between the opening and the working of a single part.
        assert actual == expected or (len(expected.parts) == 1 and expected.method)


@pytest.mark.parametrize(
    ("opening", "workings"),
    [
        ("", ["", ""]),
        ("", ["See\n\n**(b)** below.", "As in **(a)**.\n\n**(b)** again."]),
        ("**(a)** First.\n\n**(b)** Second.", ["", ""]),
        ("> A quote.", ["> Quoted.\n\n> Twice.", "Text.\n\n> Quoted."]),
        ("", ["One.\n\n> **Answer (a):** mine", "Two.\n\n> **Answer (b):** mine"]),
        ("", ["One.", "Recall:\n\n> **Answer (a):** 1\n\nTwo.", "- A list"]),
        ("", ["Only.\n\n> **Answer:** mine\n\n**(b)** More."]),
    ],
)
def test_labels_and_quotes_in_a_custom_solution_stay_in_their_part(tmp_path, opening, workings):
    generated = generate_custom_set(tmp_path, opening, workings)
    assert deserialize_set(serialize_as_format_1(generated)).problems == generated.problems


@pytest.mark.parametrize("part_count", [1, 2])
@pytest.mark.parametrize("markdown", ["", "Edited by hand.", "**(a)** Only one.\n\n> **Answer (a):** 1"])
def test_a_solution_without_the_expected_labels_is_unchanged(tmp_path, markdown, part_count):
    data = json.loads(serialize_as_format_1(generate_custom_set(tmp_path, "", [""] * part_count)))
    data["papers"][0]["problems"][0]["solution"] = markdown
    assert deserialize_set(json.dumps(data)).problems[0].solution == markdown


def test_a_format_1_problem_without_a_solution_is_an_error(tmp_path):
    data = json.loads((SAMPLES_DIRECTORY / "set-1.json").read_bytes())
    del data["papers"][0]["problems"][0]["solution"]
    (tmp_path / "set.json").write_text(json.dumps(data))
    with pytest.raises(SrmgenError, match=r"damaged.*`solution`"):
        srmgen.load_set(tmp_path)
