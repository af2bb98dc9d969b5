import json

import pytest

from srmgen.errors import SrmgenError
from srmgen.storage.set_file import load_set, serialize_set
from tests.export.sample_papers import build_choice_problem, build_free_problem, build_sample_set

VALID_CONTENT = serialize_set(
    build_sample_set(problems=[build_free_problem(figures=True), build_choice_problem(2, "B")])
)
PART_PATH, PANEL_PATH = "problems 0 parts 0", "problems 0 figures solved panels 0"


@pytest.mark.parametrize(
    ("json_path", "value", "message"),
    [
        ("id", "../x", "id of its own"),
        ("problems", [], "no problems"),
        ("problems 0 parts", [], "problem 1, nothing is asked"),
        ("problems 0 tables", ["F"], "table is unknown"),
        ("problems 1 parts 0 exact", "Z", "problem 2, the key of 2"),
        (f"{PART_PATH} exact", "1/0", "1a cannot be read"),
        (f"{PART_PATH} exact", [[1]], "shape"),
        (f"{PART_PATH} mistakes 0 exact", "who", "1a cannot be read"),
        (f"{PART_PATH} band", ["-1"], "accepted range of 1a"),
        (f"{PART_PATH} points", "many", "points of 1a"),
        (f"{PART_PATH} points", "-1", "points of 1a"),
        (f"{PART_PATH} label", "1b", "'1b' is repeated"),
        (f"{PANEL_PATH} layers 0 y", [1], "figure 'solved'"),
        (f"{PANEL_PATH} x_range", [2, 2], "figure 'solved'"),
    ],
)
def test_an_invalid_value_is_reported_with_its_location(tmp_path, json_path, value, message):
    (tmp_path / "set.json").write_bytes(VALID_CONTENT)
    assert len(load_set(tmp_path).problems) == 2
    stored = json.loads(VALID_CONTENT)
    *parent_keys, last_key = (int(key) if key.isdigit() else key for key in json_path.split())
    container = stored["papers"][0]
    for key in parent_keys:
        container = container[key]
    container[last_key] = value
    (tmp_path / "set.json").write_text(json.dumps(stored))
    with pytest.raises(SrmgenError, match=f"is damaged: .*{message}"):
        load_set(tmp_path)
