from fractions import Fraction

import pytest
import sympy

from srmgen.answers.scoring.grader import grade_problem, grade_response
from srmgen.answers.scoring.judge import judge
from srmgen.answers.scoring.named_mistakes import select_distinct_mistakes
from srmgen.answers.scoring.tolerances import compute_stored_tolerances
from srmgen.errors import SrmgenError, UsageError
from srmgen.model.part import Mistake, Option, Part


def build_part(exact, answer_type="number", id="answer", **fields):
    return Part(id=id, type=answer_type, exact=exact, **fields)


def build_mistakes(**values):
    return [Mistake(id, exact, f"You did {id}.") for id, exact in values.items()]


def grade_all(part, *responses):
    return [grade_response(response, part).status for response in responses]


def test_stored_tolerances_follow_the_rules():
    assert compute_stored_tolerances("number", "640") == ["1/2"]
    assert compute_stored_tolerances("number", "640", rounded=True) == ["57/50"]
    assert compute_stored_tolerances("number", "2/3") == ["7/6000"]
    assert compute_stored_tolerances("number", "640", min_tolerance=Fraction(3)) == ["3"]
    assert compute_stored_tolerances("count", "640", min_tolerance=Fraction(3)) == ["0"]
    assert compute_stored_tolerances("interval", ["498", "502"]) == ["1/25", "1/25"]
    assert compute_stored_tolerances("vector", ["2/3", "sqrt(2)"], strict=True) == ["0", "0.00641422"]
    assert compute_stored_tolerances("choice", "C") == []


@pytest.mark.parametrize(
    ("answer_type", "exact", "response"),
    [
        ("number", "-3", "−3"),
        ("count", "3", "５−２"),
        ("vector", ["1", "-3"], "(1, −3)"),
        ("matrix", [["1", "-3"], ["0", "2"]], "[1 −3; 0 2]"),
        ("interval", ["-3", "1"], "−3 to 1"),
        ("polynomial", "1 - 3*x", "1 − 3x"),
        ("boolean", "True", "ｙｅｓ"),
        ("choice", "C", "ｃ"),
        ("choices", "A,C", "ａ，ｃ"),
    ],
)
def test_normalization_applies_to_every_answer_type(answer_type, exact, response):
    assert judge(f"\ufeff{response}\u200b\xa0", exact, answer_type).status == "correct"


def test_ties_round_either_way_and_tolerance_limits_are_inclusive():
    for thousandths in range(1005, 9995, 370):
        key = Fraction(thousandths, 1000)
        limits = [key - Fraction(1, 200), key + Fraction(1, 200)]
        assert [judge(f"{float(limit):.2f}", key).status for limit in limits] == ["correct"] * 2
        assert judge(limits[1] + Fraction(1, 10**30), key).status == "incorrect"


def test_fractional_points_sum_exactly():
    parts = [build_part("1", id=f"p{n}", points="1/6") for n in range(6)]
    assert sum(verdict.credit * Fraction("1/6") for verdict in grade_problem(["1"] * 6, parts)) == 1


def test_tiny_keys_and_counts_get_no_absolute_tolerance():
    assert grade_all(build_part("1/10**15"), "0", "2e-15", "1e-15") == ["incorrect", "incorrect", "correct"]
    assert grade_all(build_part("1/100", band=["1/10"]), "0", "0.05") == ["incorrect", "correct"]
    assert grade_all(build_part("1200", "count"), "1201", "1200") == ["incorrect", "correct"]


def test_zero_tolerance_requires_the_exact_value():
    strict = build_part("2/3", band=["0"])
    assert grade_all(strict, "4/6", "0.6667", "0.668") == ["correct", "imprecise", "incorrect"]
    assert "exact" in grade_response("0.6667", strict).feedback


def test_alternative_keys_are_correct():
    limit = build_part("16.45", accepted=["16.3"])
    assert grade_all(limit, "16.45", "16.3", "16.38") == ["correct", "correct", "incorrect"]
    loading = build_part(["3/5", "-4/5"], "vector", accepted=[["-3/5", "4/5"]])
    assert grade_all(loading, "(-0.6, 0.8)", "(0.6, 0.8)") == ["correct", "incorrect"]


def test_invalid_key_raises_instead_of_returning_a_verdict():
    with pytest.raises(SrmgenError, match="key of part '2b'"):
        grade_response("1", build_part("1/", label="2b"))


def test_judge_takes_python_and_sympy_keys():
    assert judge(0.1, 0.1).status == "correct"
    assert judge("0.632", sympy.sqrt(10) / 5).status == "correct"
    assert judge("no", False, "boolean").status == "correct"
    assert judge("[1 .5; 3 4]", sympy.Matrix([[1, Fraction(1, 2)], [3, 4]]), "matrix").status == "correct"
    assert judge("1, 2", "(1, 2)", "vector").status == "correct"
    with pytest.raises(UsageError, match="Did you mean 'vector'"):
        judge("1", "1", "vectr")
    with pytest.raises(UsageError, match="shape"):
        judge("1", [1, 2])


def test_an_ambiguous_comma_is_flagged_and_not_guessed():
    verdict = judge("1,234", "1.234")
    assert (verdict.status, verdict.parsed_text, verdict.needs_review) == ("incorrect", "1234", True)
    assert not judge("1,234", "2").needs_review


@pytest.mark.parametrize(
    ("response", "key", "generic_mistake", "expected_text"),
    [
        ("-16", build_part("16"), "sign", "sign"),
        ("0.016", build_part("16"), "power-of-ten", "1,000 times too small"),
        ("3.56", build_part("0.0356", unit="probability"), "percent", "% sign"),
        ("1.5", build_part("2/3"), "reciprocal", "reciprocal"),
        ("-5", build_part("2", range=("0", None)), "impossible", "cannot"),
        ("1, 4, 9", build_part(["1", "3", "9"], "vector"), "entries", "Check entry 2; the rest"),
        ("9, 1, 3", build_part(["1", "3", "9"], "vector"), "order", "order"),
        ("3, 9", build_part(["1", "3", "9"], "vector"), "shape", "3 entries"),
        ("1 3; 2 4", build_part([["1", "2"], ["3", "4"]], "matrix"), "transposed", "transpose"),
        ("1 2; -3 4", build_part([["1", "2"], ["3", "4"]], "matrix"), "entries", "sign of row 2 column 1"),
        ("1 + 2x + x^2", build_part("1 + 2*x", "polynomial"), "entries", "coefficient of $x^{2}$"),
        # 20 +- 2.228 * 3 with t(10), answered with z = 1.96 and with t(9) = 2.262
        ("14.12 to 25.88", build_part(["13.316", "26.684"], "interval"), "margin", "too narrow. Check the q"),
        ("20 +- 6.786", build_part(["13.316", "26.684"], "interval"), "margin", "too wide"),
        ("15 to 28", build_part(["13.316", "26.684"], "interval"), "entries", "lower end and the upper end"),
        ("1 to 5", build_part(["1", "4"], "interval"), "entries", "the upper end"),
    ],
)
def test_generic_mistakes_are_diagnosed(response, key, generic_mistake, expected_text):
    verdict = grade_response(response, key)
    assert (verdict.status, verdict.generic_mistake, verdict.mistake) == ("incorrect", generic_mistake, None)
    assert expected_text in verdict.feedback


def test_a_named_mistake_is_matched_even_when_rounded():
    variance = build_part("5", mistakes=build_mistakes(n="10/3", negated="-5"))
    assert [grade_response(response, variance).mistake for response in ("3.333", "3.3", "-5", "3.5")] == [
        "n",
        "n",
        "negated",
        None,
    ]
    assert grade_response("10/3", variance).feedback == "You did n."


def test_only_distinguishable_mistakes_are_retained_and_equal_ones_merge():
    variance = build_part(
        "248",
        mistakes=build_mistakes(same="248", near="249", rounding="250", a="124", b="248/2", c="zoo", d="252"),
    )
    variance.mistakes = select_distinct_mistakes(variance)
    assert [(mistake.id, mistake.also) for mistake in variance.mistakes] == [("a", ["b"]), ("d", [])]
    feedback = grade_response("124", variance).feedback
    assert "You did a." in feedback
    assert "You did b." in feedback
    assert (
        select_distinct_mistakes(build_part("2", accepted=["-2"], mistakes=build_mistakes(sign="-2"))) == []
    )
    assert (
        len(select_distinct_mistakes(build_part("4", "count", mistakes=build_mistakes(same="4", off="5"))))
        == 1
    )


def test_choice_is_parsed_by_letter_or_text():
    options = [Option("A", "$7.5$"), Option("B", "I and II only", mistake="b"), Option("C", "None")]
    choice = build_part("A", "choice", options=options, mistakes=build_mistakes(b="B"))
    assert grade_all(choice, "a", "(A) 7.5", "7.5", "(B) 7.5", "D") == ["correct"] * 3 + ["unreadable"] * 2
    assert grade_response("I and II only", choice).feedback == "You did b."
    assert (
        grade_response(
            "h", build_part("H", "choice", options=[Option(letter, "") for letter in "ABCDEFGH"])
        ).credit
        == 1
    )


INTERVAL_PARTS = [
    build_part("36/5", id="fit"),
    build_part("1/25", id="variance", range=("0", None), mistakes=build_mistakes(diagonal="2/3")),
    build_part("1/5", id="se", follows="sqrt(variance)"),
    build_part(["34/5", "38/5"], "interval", id="band", follows=["(fit - (2 * se))", "(fit + (2 * se))"]),
]


@pytest.mark.parametrize(
    ("responses", "credits", "follow_through_flags"),
    [
        (["7.2", "0.04", "0.2", "6.8 to 7.6"], "1111", "0000"),
        (["8", "0.09", "0.3", "7.4 to 8.6"], "0011", "0011"),
        (["8", "0.09", "0.2", "6.8 to 7.6"], "0011", "0000"),  # the key is always correct
        (["8", "0.09", "0.4", "7 to 9"], "0000", "0000"),
        (["", "0.09", "0.3", "6.6 to 7.8"], "0011", "0011"),  # the key replaces a blank response
        (["7.2", "-0.09", "0.3", ""], "1000", "0000"),  # infeasible
        (["7.2", "0", "0", "7.2 to 7.2"], "1000", "0000"),  # trivial
        (["7.2", "1", "1", ""], "1000", "0000"),
    ],
)
def test_follow_through(responses, credits, follow_through_flags):
    verdicts = grade_problem(responses, INTERVAL_PARTS)
    assert "".join(str(verdict.credit) for verdict in verdicts) == credits
    assert "".join(str(int(verdict.follow_through)) for verdict in verdicts) == follow_through_flags


def test_follow_through_names_entries_of_vectors_matrices_and_polynomials():
    parts = [
        build_part([["1", "2"], ["3", "4"]], "matrix", id="xtx"),
        build_part("1 + 2*x + x**2", "polynomial", id="fitted-curve"),
        build_part("3", id="total", follows="(xtx_0_1 + fitted_curve_2 + abs(fitted_curve_0 - 1))"),
    ]
    assert grade_problem(["1 7; 3 4", "3 + 2x", "9"], parts)[2].follow_through


def test_follow_through_accepts_unrounded_intermediate_values():
    parts = [
        build_part("1", id="a", mistakes=build_mistakes(inverted="2/3")),
        build_part("34", id="b", follows="(100 * a - 66)"),
    ]
    assert [grade_problem(["0.667", response], parts)[1].credit for response in ("0.7", "0.667", "0.8")] == [
        1,
        1,
        0,
    ]


def test_a_mistake_that_prints_as_the_key_to_two_digits_is_dropped():
    part = Part(id="p", type="number", exact="33.52", mistakes=[Mistake("near", "34.0003", "")])
    assert select_distinct_mistakes(part) == []


def test_a_mistake_that_is_the_key_in_another_unit_is_dropped():
    mistakes = [Mistake("inverted", "1/10", ""), Mistake("doubled", "20", "")]
    part = Part(id="p", type="number", exact="10", unit="percent", mistakes=mistakes)
    assert [mistake.id for mistake in select_distinct_mistakes(part)] == ["doubled"]


@pytest.mark.parametrize(
    ("response", "status"),
    [
        ("(A) Bias rises, then falls,(C) Variance falls", "correct"),
        ("Bias rises, then falls,Variance falls", "correct"),
        ("(A) Bias rises, then falls,(B) Variance rises", "incorrect"),
    ],
)
def test_several_options_as_canvas_exports_them(response, status):
    options = ["Bias rises, then falls", "Variance rises", "Variance falls"]
    assert judge(response, "A,C", "choices", options=options).status == status
