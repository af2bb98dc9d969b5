import pytest

from srmgen.checks.rules.arithmetic import check_arithmetic
from srmgen.model.part import Part, PartSolution
from srmgen.model.problems import Problem


def check_solution(solution, *parts):
    return check_arithmetic(Problem(kind="k", question="", method=solution, parts=list(parts)), list(parts))


def format_matrix(body):
    return rf"\begin{{bmatrix}} {body} \end{{bmatrix}}"


SQUARE_MATRIX = format_matrix(r"2 & 1 \\ 1 & 1")


@pytest.mark.parametrize(
    ("tex", "correct_text", "incorrect_text", "link_count"),
    [
        (r"s^2 = \frac{RSS}{n - 2} = \frac{35}{14} = @", "2.5", "2.50001", 1),
        (r"3 + 2(4) + 0.5(4)^2 = 3 + 8 + 8 = @", "19", "18", 2),
        (r"\frac{2}{3} \approx @", "0.6667", "0.6666", 1),
        (r"\frac{2}{3} @ 0.6667", r"\approx", "=", 1),
        (r"\sqrt{8} = @\sqrt{2}", "2", "3", 1),
        (r"\left(\frac{1}{2}\right)^2 = @", "0.25", "0.5", 1),
        (r"\frac{e^{1.2}}{1 + e^{1.2}} \approx @", "0.7685", "0.7690", 1),
        (r"-2\ln(0.25) \approx @", "2.773", "2.78", 1),
        (r"t \approx \frac{100}{1.414} \approx @", "70.71", "70.60", 1),
        (r"x \approx 2.5 \times 1.414 = @", "3.536", "3.55", 1),
        (r"7.2 \pm 2(0.2) = (6.8, @)", "7.6", "7.5", 1),
        (r"(1 + 1, \frac{1}{3}) \approx (2, @)", "0.333", "0.335", 1),
        (r"\frac{1}{8} = @\%", "12.5", "1.25", 1),
        (r"4 \times 4{,}000 = \$@ \text{ a year}", "16{,}000", "1{,}600", 1),
        (r"a = 1 + 1 = 2, \quad b = 2 + 2 = @ > 3", "4", "5", 2),
        (r"1 + 1 = 2 \text{ and } 2 + 2 = @", "4", "2", 2),
        (r"\begin{aligned} y &= 1 + 2 \\ &\quad + 3 \\ &= @ \\ z &= 9 \end{aligned}", "6", "3", 1),
        (r"\begin{aligned} y &= \sqrt{2} \\ &\approx @. \end{aligned}", "1.414", "1.415", 1),
        (rf"\frac{{1}}{{2}} {SQUARE_MATRIX} = " + format_matrix(r"1 & 0.5 \\ 0.5 & @"), "0.5", "1", 1),
        (SQUARE_MATRIX + format_matrix(r"3 \\ 4") + " = " + format_matrix(r"10 \\ @"), "7", "8", 1),
        (SQUARE_MATRIX + "^{-1} = " + format_matrix(r"1 & -1 \\ -1 & @"), "2", "1", 1),
        (format_matrix("1 & 2") + SQUARE_MATRIX + format_matrix("1 & 2") + "^T = @", "10", "9", 1),
    ],
)
def test_true_links_pass_and_false_ones_fail(tex, correct_text, incorrect_text, link_count):
    for template in ("So ${}$.", "So\n\n$$\n{}\n$$"):
        result = check_solution(template.format(tex.replace("@", correct_text)))
        assert (result.link_count, result.violations) == (link_count, [])
        assert [
            violation.rule
            for violation in check_solution(template.format(tex.replace("@", incorrect_text))).violations
        ] == ["arithmetic.link"]


@pytest.mark.parametrize(
    "tex",
    [r"2x + 3 = 7", r"\sum_{i=1}^{5} y_i = 3", r"P(Y = 1) = 0.3", r"x = 1, 2, 3", r"1 + \dots + 4 = 10"],
)
def test_sides_with_symbols_make_no_link(tex):
    assert (check_solution(f"${tex}$").link_count, check_solution(f"${tex}$").violations) == (0, [])


@pytest.mark.parametrize(
    ("type", "exact", "valid_working", "invalid_working"),
    [
        ("number", "2/3", r"$p \approx 0.667$", r"$p \approx 0.67$"),
        ("number", "7", "$7$", "$x_7$"),
        ("vector", ["3", "-1/2"], "$b_0 = 3$ and $b_1 = -0.5$", "$b_0 = 3$ and $b_1 = 0.5$"),
        ("count", "4", "There are four of them.", "There are 5 of them."),
        ("polynomial", "3 + x**2/2", r"$\hat y = 3 + 0.5x^2$", r"$\hat y = 3 + 0.5x$"),
    ],
)
def test_the_working_must_reach_the_key(type, exact, valid_working, invalid_working):
    part = Part(id="p", type=type, exact=exact, solution=PartSolution(answer=valid_working))
    assert not check_solution(valid_working, part).violations
    assert [violation.rule for violation in check_solution(invalid_working, part).violations] == [
        "arithmetic.key"
    ]
