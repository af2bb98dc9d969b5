import re
from collections import Counter
from fractions import Fraction
from statistics import mean

import pytest
from sympy import sympify

from srmgen.answers.scoring.grader import grade_response
from srmgen.answers.scoring.named_mistakes import select_distinct_mistakes
from srmgen.answers.scoring.tolerances import compute_stored_tolerances
from srmgen.answers.values import convert_to_exact
from srmgen.generation.distractors.options import build_five_option_part, build_range_part
from srmgen.model.part import Mistake, Part
from srmgen.sampling.random import Random


def build_free_part(type, key, mistake_values, **details):
    mistakes = [
        Mistake(f"slip-{n}", convert_to_exact(value), "Why.") for n, value in enumerate(mistake_values)
    ]
    part = Part(
        id="p",
        type=type,
        exact=convert_to_exact(key),
        band=compute_stored_tolerances(type, convert_to_exact(key)),
        mistakes=mistakes,
        **details,
    )
    part.mistakes = select_distinct_mistakes(part)
    return part


def draw_unround_mistakes_below(rng):
    key, n = rng.integer(11, 90), rng.integer(7, 13)
    return build_free_part(
        "number", key, [Fraction(key * (n - 3), n), Fraction(key * (n - 3), n - 1), f"sqrt({key})"]
    )


def draw_round_mistakes_above(rng):
    total, n = rng.integer(20, 400), rng.integer(6, 14)
    return build_free_part("number", f"sqrt({total}/{n})", [total, Fraction(total, 2), total * n])


def draw_probability_part(rng):
    p = Fraction(rng.integer(5, 95), rng.integer(97, 120))
    return build_free_part(
        "number", p, [1 - p, p / (1 - p), p * p, p / 2], unit="probability", range=("0", "1")
    )


def draw_count_part(rng):
    knots = rng.integer(2, 9)
    return build_free_part("count", knots + 4, [knots + 3, knots, 4 * (knots + 1)], range=("0", None))


def draw_vector_part(rng):
    a, b, c = rng.sample(range(1, 12), 3)
    return build_free_part(
        "vector", [a, b, c], [[a + Fraction(rng.integer(4, 20), 3), b, c], [a, -b, c], [a, b, 2 * c]]
    )


def draw_interval_part(rng):
    centre, se = Fraction(rng.integer(20, 200), 10), Fraction(rng.integer(2, 8), 10)
    ends = [[centre - half, centre + half] for half in (2 * se, se, 2 * se * se, 3 * se)]
    return build_free_part("interval", ends[0], ends[1:])


def draw_matrix_part(rng):
    a, b, c = rng.integer(4, 6), rng.integer(9, 20), rng.integer(21, 70)
    return build_free_part(
        "matrix", [[a, b], [b, c]], [[[1, b], [b, c]], [[a, b], [b, b * b]], [[c, b], [b, a]]]
    )


def draw_polynomial_part(rng):
    a, b, c = rng.sample(range(1, 9), 3)
    mistake_values = [f"{c} + {b}*x + {a}*x**2", f"{a} + {b}*x", f"{a} - {b}*x + {c}*x**2/3"]
    return build_free_part("polynomial", f"{a} + {b}*x + {c}*x**2", mistake_values)


NUMBERS = [draw_unround_mistakes_below, draw_round_mistakes_above, draw_probability_part]


def draw_option_parts(family, build_part, draws):
    rng = Random(1)
    pairs = [(part, build_part(part, rng)) for part in (family(rng) for _ in range(draws))]
    made = [pair for pair in pairs if pair[1]]
    assert len(made) >= 0.95 * draws
    return made


def extract_numbers(option):
    return re.findall(r"-?[\d.]+", option.text.replace("{,}", ""))


@pytest.mark.parametrize(
    "family",
    [*NUMBERS, draw_count_part, draw_vector_part, draw_interval_part, draw_matrix_part, draw_polynomial_part],
)
def test_only_the_key_is_correct_and_two_mistakes_are_options(family):
    for source, part in draw_option_parts(family, build_five_option_part, 40):
        assert len({option.text for option in part.options}) == 5
        for option in part.options:
            verdict = grade_response(option.text, source)
            assert verdict.status == ("correct" if option.letter == part.exact else "incorrect")
            assert grade_response(option.letter, part).mistake == option.mistake
            assert option.mistake in (None, verdict.mistake)
        assert len(part.mistakes) >= 2


@pytest.mark.parametrize("family", [*NUMBERS, draw_count_part])
def test_numbers_ascend_in_one_form_and_cannot_be_guessed(family):
    scores = Counter()
    made = draw_option_parts(family, build_five_option_part, 600)
    for _, part in made:
        texts = [extract_numbers(option)[0] for option in part.options]
        values = [float(text) for text in texts]
        assert values == sorted(values)
        assert values[0] >= 0 and (family is not draw_probability_part or values[-1] <= 1)
        assert len({len(text.partition(".")[2]) for text in texts}) == 1
        scores[part.exact] += 1
        for rule, costs in {
            "shortest": [len(text) for text in texts],
            "longest": [-len(text) for text in texts],
            "roundest": [len(text.replace(".", "").strip("0")) for text in texts],
            "central": [abs(value - mean(values)) for value in values],
        }.items():
            scores[rule] += (costs["ABCDE".index(part.exact)] == min(costs)) / costs.count(min(costs))
    # 35% and two standard errors
    assert max(scores.values()) / len(made) < 0.39, scores


def test_the_key_is_not_the_vector_that_the_others_surround():
    score = 0
    made = draw_option_parts(draw_vector_part, build_five_option_part, 200)
    for _, part in made:
        rows = [extract_numbers(option) for option in part.options]
        shared = [sum(row[i] == other[i] for other in rows for i in range(3)) for row in rows]
        score += (shared["ABCDE".index(part.exact)] == max(shared)) / shared.count(max(shared))
    assert score / len(made) < 0.35


def test_matrix_distractors_are_symmetric():
    cells = [
        extract_numbers(option)
        for _, part in draw_option_parts(draw_matrix_part, build_five_option_part, 20)
        for option in part.options
    ]
    assert all(entries[1] == entries[2] for entries in cells)


@pytest.mark.parametrize(
    "part",
    [
        build_free_part("number", 16, [8]),
        build_free_part("number", "1/2", [2, 3, "1/4"], range=("0", "1")),
        build_free_part("count", 2, [1, 3], range=("1", "4")),
    ],
)
def test_an_unfair_question_is_refused(part):
    assert build_five_option_part(part, Random(1)) is None


def draw_mistakes_on_both_sides(rng):
    key = Fraction(rng.integer(110, 900), 7)
    return build_free_part("number", key, [key * Fraction(9, 10), key * 2, -key])


def read_edges(part):
    return [Fraction(extract_numbers(option)[0]) for option in part.options[1:]]


@pytest.mark.parametrize("family", [*NUMBERS, draw_mistakes_on_both_sides])
def test_the_keys_range_holds_the_key_and_no_mistake(family):
    rng = Random(1)
    pairs = [(source, build_range_part(source, rng)) for source in (family(rng) for _ in range(150))]
    made = [(source, part) for source, part in pairs if part]
    assert len(made) > 0.8 * len(pairs)
    for source, part in made:
        edges = read_edges(part)
        (width,) = {edges[i + 1] - edges[i] for i in range(3)}
        key, *mistakes = (float(sympify(each.exact)) for each in (source, *source.mistakes))
        assert min(abs(key - edge) for edge in edges) >= width / 5 - 1e-9
        for value in (key, *mistakes):
            for rounded in (Fraction(f"{value:.12g}"), Fraction(f"{value:.3g}")):
                assert rounded not in edges
                assert ("ABCDE"[sum(edge <= rounded for edge in edges)] == part.exact) == (value == key)
        assert edges[0] > 0 or min(mistakes) < 0
        assert family is not draw_probability_part or edges[-1] < 1


@pytest.mark.parametrize(
    ("mistakes", "expected"),
    [
        ([9, 40], dict.fromkeys("BCD", 1 / 3)),
        ([9, 5], dict.fromkeys("BCD", 3 / 13) | {"E": 4 / 13}),
        ([30, 40], dict.fromkeys("BCD", 3 / 13) | {"A": 4 / 13}),
    ],
)
def test_no_range_letter_has_a_probability_above_a_third(monkeypatch, mistakes, expected):
    rng, probabilities = Random(1), {}

    def record_weights(self, candidates, weights):
        for candidate, weight in zip(candidates, weights, strict=True):
            probabilities["ABCDE"[sum(edge <= 17.3 for edge in candidate.edges)]] = weight / sum(weights)
        return candidates[0]

    monkeypatch.setattr(Random, "weighted", record_weights)
    build_range_part(build_free_part("number", "173/10", mistakes), rng)
    assert probabilities == pytest.approx(expected)


def test_a_key_rounded_like_the_edges_stays_in_its_range():
    for seed in range(30):
        part = build_range_part(build_free_part("number", "377/100", [1, 40]), Random(seed))
        edges = read_edges(part)
        rounded = 4 if all(edge.denominator == 1 for edge in edges) else Fraction("3.8")
        assert "ABCDE"[sum(edge <= rounded for edge in edges)] == part.exact


def test_a_range_is_tagged_with_the_mistake_that_lands_in_it():
    for seed in range(20):
        part = build_range_part(build_free_part("number", 16, [-400, 400]), Random(seed))
        assert [option.mistake for option in part.options] == ["slip-0", None, None, None, "slip-1"]


@pytest.mark.parametrize(("key", "mistakes"), [(100, [20, 300]), ("1000/7", ["1015/7", 90])])
def test_a_very_round_key_or_one_beside_a_mistake_gets_no_ranges(key, mistakes):
    assert build_range_part(build_free_part("number", key, mistakes), Random(1)) is None


def test_only_a_number_has_ranges():
    assert build_range_part(build_free_part("count", 7, [6, 8]), Random(1)) is None


def test_an_option_is_not_attributed_to_a_mistake_that_only_rounds_to_it():
    part = build_free_part("number", "3", ["2", "3/2", "6", "-3"])
    for seed in range(30):
        for option in build_five_option_part(part, Random(seed)).options:
            assert Fraction(option.text.strip("$")) == Fraction(option.exact)
