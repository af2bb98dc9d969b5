"""R's results (see data/make_reference.R) and NIST's certified values (see data/nist/certified.json)."""

import csv
import json
from pathlib import Path

import pytest

from srmgen.solve.solution import solve_regression

DATA_DIRECTORY = Path(__file__).parent / "data"
R_REFERENCE = json.loads((DATA_DIRECTORY / "r_reference.json").read_text())
NIST_REFERENCE = json.loads((DATA_DIRECTORY / "nist" / "certified.json").read_text())["sets"]
CLAIMS = DATA_DIRECTORY / "claims.csv"


def build_approx(expected):
    return pytest.approx(expected, rel=1e-7, abs=1e-12)


@pytest.mark.parametrize("reference", R_REFERENCE["fits"], ids=lambda reference: reference["formula"])
def test_fit_matches_r(reference):
    model = solve_regression(CLAIMS, reference["formula"], reference["family"]).fit.model
    sixth_row = list(csv.DictReader(CLAIMS.read_text().splitlines()))[model.row_numbers[5] - 2]
    point_text = ",".join(f"{name}={sixth_row[name]}" for name in model.predictors)
    result = json.loads(
        solve_regression(
            CLAIMS, reference["formula"], reference["family"], [point_text] if point_text else []
        ).encode_json()
    )
    assert result["fitted"] == build_approx(reference["fitted"])
    assert [result["rss" if reference["family"] == "gaussian" else "deviance"]] == build_approx(
        reference["loss"]
    )
    assert [test["p"] for test in result["term_tests"]] == build_approx(reference["term_p"])
    if point_text:
        (prediction,) = result["predictions"]
        assert [prediction["fit"], prediction["se"]] == build_approx(
            [reference["fitted"][5], *reference["se"]]
        )
        assert prediction.get("prediction_interval", []) == build_approx(reference.get("interval", []))
    if "r_squared" in reference:
        assert [result["r_squared"]] == build_approx(reference["r_squared"])
    if "estimates" in reference:
        assert [row["estimate"] for row in result["coefficients"]] == build_approx(reference["estimates"])
        assert [row["p"] for row in result["coefficients"]] == build_approx(reference["p"])


@pytest.mark.parametrize("terms", ["poly(age, 4) + zone", "I(age^3) + age + zone + I(age^4) + I(age^2)"])
def test_successive_degrees_match_r_anova(terms):
    tests = solve_regression(CLAIMS, f"cost ~ {terms}").degree_tests["age"]
    assert [test.statistic for test in tests] == build_approx(R_REFERENCE["degree_f"])


@pytest.mark.parametrize("name", NIST_REFERENCE)
def test_nist_to_fourteen_digits(name):
    certified = NIST_REFERENCE[name]
    result = json.loads(
        solve_regression(DATA_DIRECTORY / "nist" / f"{name}.csv", certified["formula"]).encode_json()
    )
    for field, key in (("estimate", "estimates"), ("se", "standard_errors")):
        assert [row[field] for row in result["coefficients"]] == pytest.approx(
            certified[key], rel=1e-14, abs=0
        )
    assert result["r_squared"] == pytest.approx(certified["r_squared"], rel=1e-13, abs=0)
