"""Set ids, and the slot ids of a set that stores none."""

from msgspec.structs import replace

from srmgen.model.problems import Layout
from srmgen.model.set_id import compute_set_id
from srmgen.model.slots import get_slot_ids
from tests.grading.samples import GRAM_PROBLEM, build_paper, build_question, build_set


def build_question_set(text, key, seed):
    return replace(build_set(build_paper("A", [build_question(text, key)])), seed=seed)


def test_a_set_id_depends_on_the_questions_but_not_on_a_key_or_a_guessable_seed():
    set_id = compute_set_id(build_question_set("Count.", "1", "1"))
    assert compute_set_id(build_question_set("Count.", "2", "spring")) == set_id
    assert compute_set_id(build_question_set("Add.", "1", "1")) != set_id
    assert compute_set_id(build_question_set("Count.", "1", "5f0c9a77e21b84d3c6a0")) != set_id


def test_shuffled_problems_of_one_kind_are_distinguished_by_style_and_points():
    free, choice = (replace(GRAM_PROBLEM, style=style) for style in ("free", "choice"))
    weighted = replace(free, parts=[replace(free.parts[0], points="5")])
    problem_set = build_set(
        build_paper("A", [weighted, free, choice]), build_paper("B", [choice, free, weighted])
    )
    assert get_slot_ids(replace(problem_set, layout=Layout(shuffle=True))) == {"A": [1, 2, 3], "B": [3, 2, 1]}
