import pytest

from srmgen.checks.rules.typography import find_formatting_violations
from srmgen.model.part import Part, PartSolution
from srmgen.model.problems import Problem


def find_violated_rules(markdown):
    return {
        violation.rule
        for violation in find_formatting_violations(Problem(kind="k", question=markdown, method="", parts=[]))
    }


def format_table(column_count):
    return "\n".join(f"|{cell}" * column_count + "|" for cell in ("a", "-", "$123.45$"))


@pytest.mark.parametrize(
    ("rule", "markdown"),
    [
        ("signs", "$2 + -3$"),
        ("signs", r"$2 \times -3$"),
        ("signs", "$b = -0$"),
        ("signs", "$(1, -0.00)$"),
        ("coefficient", "$2 + 1x$"),
        ("coefficient", "$2 + 0x^2$"),
        ("noise", "$0.30000000000000004$"),
        ("noise", "about 1.2e-05 of it"),
        ("plural", "The sample has 1 observations."),
        ("plural", "It has $1$ degrees of freedom."),
        ("leftover", "$sqrt(2)$"),
        ("leftover", "An **open bold"),
        ("maths", r"The estimate \hat{y} is"),
        ("maths", "Here $x = 3 $ is"),
        ("maths", r"$\nosuchcommand{x}$"),
        ("maths", "So\n$$\nx\n$$"),
        ("width", "$$\ny = " + " + ".join(["123.45"] * 10) + "\n$$"),
        ("width", format_table(12)),
        ("width", "```\n" + "x" * 81 + "\n```"),
    ],
)
def test_a_formatting_error_violates_its_rule(rule, markdown):
    assert find_violated_rules(markdown) == {f"clean.{rule}"}


@pytest.mark.parametrize(
    "markdown",
    [
        r"$2 + (-3) - 0 = -1$ and $-0.5$, $21x + 0.1x^2$",
        r"$\beta_1 x_{1j} + b_0 x + \frac{1}{n} + x^{-1} y + 1 \text{ if so}$",
        r"It costs \$5, or $\$6$, or \$$7$.",
        "Cluster 1 splits, and class 1 observations number 11 points.",
        "```\n(Intercept) 1.2e-05 ***\n\nx -0.0\n```",
        "$$\n\\begin{aligned} y &= " + r" \\ &\quad + ".join(["123.45 + 1 + 2"] * 10) + "\\end{aligned}\n$$",
        format_table(8),
    ],
)
def test_valid_text_passes(markdown):
    assert not find_violated_rules(markdown)


@pytest.mark.parametrize("solution", [PartSolution("$2 + -3$", "$1$"), PartSolution("Add.", "$2 + -3$")])
def test_the_working_and_the_answer_of_a_part_are_checked(solution):
    part = Part(id="p", type="number", exact="1", solution=solution)
    (violation,) = find_formatting_violations(Problem(kind="k", question="", parts=[part]))
    assert violation.rule == "clean.signs"
    assert violation.message.startswith("solution: ")
