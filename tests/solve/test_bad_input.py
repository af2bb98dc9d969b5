import pytest

from srmgen.errors import SrmgenError, UsageError
from srmgen.solve.solution import solve_regression

TABLE = "x,y,z,g,won\n1,2,2,a,0\n2,5,4,b,0\n3,4,6,a,1\n4,9,8,b,1\n4,8,8,a,1\n"


@pytest.fixture
def solve_table(tmp_path):
    def solve_table(formula, text=TABLE, **options):
        (tmp_path / "data.csv").write_text(text, encoding="utf-8")
        return solve_regression(tmp_path / "data.csv", formula, **options)

    return solve_table


@pytest.mark.parametrize(
    ("formula", "expected_message"),
    [
        ("y = x", "one ~"),
        ("y ~", "ends where"),
        ("y ~ poly(x, 2", "closing bracket"),
        ("y ~ claim size", "backticks"),
        ("y ~ x + x^2", r"I\(x\^2\)"),
        ("y ~ 2*x", "inside I"),
        ("y ~ X", "Did you mean 'x'"),
        ("y ~ . - wn", "Did you mean 'won'"),
        ("y ~ y", "both sides"),
        ("y ~ 0", "nothing to fit"),
        ("y ~ system(x)", "cannot be used"),
        ("y ~ poly(x, 1000000000)", "from 1 to 20"),
        ("y ~ poly(x, 2) - 1", "raw=TRUE"),
        ("y ~ ns(x, dof=3)", "beyond those of ns"),
        ("y ~ bs(x, knots=9)", "between 1 and 4"),
        ("y ~ I(g + 1)", "'a' is text"),
        ("y ~ " + "(" * 400 + "x" + ")" * 400, "nests"),
        ("y ~ " + "+".join("x" * 900), "chains"),
        ("y ~ " + "*".join(f"I(x^{k})" for k in range(40)), "more than 60"),
    ],
    ids=lambda value: value[:30],
)
def test_an_invalid_formula_is_a_usage_error(solve_table, formula, expected_message):
    with pytest.raises(UsageError, match=expected_message):
        solve_table(formula)


@pytest.mark.parametrize(
    ("formula", "text", "expected_message"),
    [
        ("y ~ poly(x, 4)", TABLE, "at least 5 distinct values of x, but the data has only 4"),
        ("y ~ x + I(x^2) + I(x^3) + I(x^4)", TABLE, "too few distinct values of x"),
        ("y ~ x + z", TABLE, "column z is redundant.*combination of x"),
        ("y ~ log(x) + log(z)", TABLE, r"log\(z\) is redundant"),
        ("y ~ poly(x, 2) * g", TABLE, "6 coefficients but only 5"),
        ("y ~ log(x - 1)", TABLE, "undefined.*x = 1"),
        ("y ~ I(x^9^9^9)", TABLE, "too large"),
        ("y ~ cut(x, c(1, 2, 4))", TABLE, "Row 2 has 1, which is in no bin"),
        ("y ~ poly(g, 1)", TABLE, "g holds text"),
        ("g ~ x", TABLE, "--family binomial"),
        ("y ~ x", TABLE.replace("3,4", "3o,4"), "row 4 has '3o'"),
        ("y ~ x", "x,y\n5%,1\n6,2\n8%,2\n", "row 2 has '5%'"),
        ("y ~ x", "x,y\n1,1e999999999\n2,2\n3,2\n", "not a plain number"),
        ("y ~ x", 'x,y\n1,"1,200"\n2,"2,500"\n3,900\n', "thousands or decimals"),
        ("y ~ g", TABLE.replace("8,a", "8,A"), "both 'A' and 'a'"),
        ("y ~ g", TABLE.replace("8,a", "8,a."), "both 'a' and 'a.'"),
        ("y ~ x", "x,y,x\n1,2,3\n2,3,5\n", "2 columns named 'x'"),
        ("y ~ x", "x,y\n1,\n2,NA\n", "Every row has a missing value: 'y' in rows 2, 3"),
    ],
    ids=lambda value: value[:30],
)
def test_data_that_cannot_be_fitted(solve_table, formula, text, expected_message):
    with pytest.raises(SrmgenError, match=expected_message):
        solve_table(formula, text)


@pytest.mark.parametrize(
    ("formula", "text", "expected_message"),
    [
        ("won ~ x", TABLE, "Separation"),
        ("won ~ x", TABLE + "3,1,1,a,0\n", "Separation"),
        ("won ~ g", TABLE + "3,1,1,c,1\n", "Separation"),
        ("y ~ x", TABLE, "is 0 or 1"),
        ("I(y > 99) ~ x", TABLE, "FALSE in every row"),
    ],
)
def test_logistic_failures(solve_table, formula, text, expected_message):
    with pytest.raises(SrmgenError, match=expected_message):
        solve_table(formula, text, family="binomial")


@pytest.mark.parametrize(
    ("point_text", "expected_message"),
    [
        ("x=1", "also needs g"),
        ("x=1,g=c", "never 'c'"),
        ("x=1,2,g=a", "repeat --at"),
        ("q=1", "not a predictor"),
    ],
)
def test_an_invalid_point_is_a_usage_error(solve_table, point_text, expected_message):
    with pytest.raises(UsageError, match=expected_message):
        solve_table("y ~ x + g", point_texts=[point_text])


def test_missing_rows_are_omitted_with_a_warning(solve_table):
    fit = solve_table("y ~ x", TABLE + "5,,1,a,0\nNA,3,1,a,0\n").fit
    assert fit.coefficients == solve_table("y ~ x").fit.coefficients
    assert fit.model.warnings == ["Left out 2 of 7 rows for missing values: 'y' in row 7; 'x' in row 8."]


@pytest.mark.parametrize(
    "text",
    [
        "x;y\n-1;1.200,5\n2;3.000\n4;2.500,25\n",
        "x;y\n−1;1200,5\n2;3000\n4;2500,25\n",
        'x,y\n-1,"$1,200.50"\n2,"$3,000"\n4,"$2,500.25"\n',
        "x, y\n-1.0, 1.2005E+03\n+2, 3000\n4, 10001/4\n",
    ],
)
def test_locale_and_currency_number_formats(solve_table, text):
    clean = solve_table("y ~ x", "x,y\n-1,1200.5\n2,3000\n4,2500.25\n").fit.coefficients
    assert solve_table("y ~ x", text).fit.coefficients == clean


def test_names_with_spaces(solve_table):
    text = TABLE.replace("x,", "claim size,", 1)
    assert solve_table("y ~ `claim size`", text).fit.fitted == solve_table("y ~ claim.size", text).fit.fitted
    assert solve_table("y ~ . - claim.size", text).fit.fitted == solve_table("y ~ z + g + won").fit.fitted
