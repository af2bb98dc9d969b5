import pytest

import srmgen
from srmgen.answers.scoring.grader import grade_response
from srmgen.errors import SrmgenError


@pytest.fixture
def generate(tmp_path):
    def generate_from_text(text, **arguments):
        path = tmp_path / "bank.toml"
        path.write_text('title = "Quiz"\n' + text, encoding="utf-8")
        return srmgen.generate(path, seed=1, **arguments)

    return generate_from_text


def test_entries_set_count_level_style_and_points(generate):
    problems = generate("""
        [[entry]]
        kind = "polynomial.fit"
        count = 2
        level = 1
        points = [3, 1.5]
        [[entry]]
        Pool = ["polynomial.rank", "Polynomial.Predict"]
        count = 2
        style = "Choice"
        points = 4
    """).problems
    assert [(problem.level, [part.points for part in problem.parts]) for problem in problems] == [
        *[(1, ["3", "3/2"])] * 2,
        *[(2, ["4"])] * 2,
    ]
    assert {problem.kind for problem in problems[2:]} == {"polynomial.rank", "polynomial.predict"}
    assert len(problems[2].parts[0].options) == 5


def test_custom_questions_are_graded(generate):
    first, second = generate("""
        [[entry]]
        question = 'What is $1/3$ of << 2 >>?'
        answer = "2/3"
        [[entry]]
        question = "Two things."
        part = [{ prompt = "A row?", answer = [1, 0.1] }, { options = ["x", "y"], answer = "b" }]
    """).problems
    assert "<< 2 >>" in first.question
    assert [grade_response(response, first.parts[0]).status for response in ("0.667", "0.7")] == [
        "correct",
        "incorrect",
    ]
    assert [(part.label, part.type, part.exact) for part in second.parts] == [
        ("2a", "vector", ["1", "0.1"]),
        ("2b", "choice", "B"),
    ]


def test_a_bank_can_demand_exact_answers(generate):
    (problem,) = generate('exact = true\n[[entry]]\nquestion = "A third?"\nanswer = "1/3"').problems
    assert (
        grade_response("1/3", problem.parts[0]).status
        == "correct"
        != grade_response("0.333", problem.parts[0]).status
    )


def test_added_statements_join_their_topic(generate):
    problems = generate(
        """
        [[entry]]
        kind = "knn.statements"
        count = 3
        [[idea]]
        id = "ours"
        topic = "knn"
        true = "A true wording."
        false = ["A false wording."]
        explanation = "Our reason."
    """,
        versions=8,
    ).papers
    assert any("Our reason." in problem.solution for paper in problems for problem in paper.problems)


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ('kind = "polynomial.fitt"', r"entry 1: there is no kind.*Did you mean 'polynomial.fit'"),
        ('kind = "polynomial"\ncuont = 2', r"entry 1: there is no key 'cuont'. Did you mean 'count'"),
        ('kind = "polynomial"\nlevel = 7', "entry 1, level: 7 is not one of 1, 2, 3"),
        ('question = "Q"\ntype = "cont"', "type: 'cont' is not one of 'number', 'count', 'vector', "),
        ('kind = "polynomial"\ncount = 0', "entry 1, count"),
        ('kind = "polynomial"\npoints = -1', "above zero"),
        ("count = 1", "exactly one of"),
        ('kind = "polynomial', "not valid TOML"),
        ('kind = "polynomial.fit"\ngiven = { x = [1], y = [1], degre = 2 }', "Did you mean 'degree'"),
        ('kind = "polynomial.fit"\ngiven = { x = [1, 2], degree = 1 }', "'y' is missing"),
        (
            'kind = "polynomial.fit"\ngiven = { x = [1, 1, 2], y = [1, 2, 3], degree = 2 }',
            "'x' must have at least 3 distinct values",
        ),
        (
            'kind = "polynomial.predict"\ngiven = { coefficients = ["__import__(1)"], x0 = 1 }',
            "cannot be used",
        ),
        ('question = "Q"\nunit = "dollars"', "'answer' is missing"),
        ('question = "See ![a plot](plot.png)"\nanswer = 1', "entry 1: .* there is no file"),
        ('question = "Find $\\beta$"\nanswer = 1', r"line \d+: \\beta has lost its backslash"),
        ('question = "Q"\nanswer = 1\nsolution = "$2\\times 3$"', r"\\times has lost its backslash"),
        ('question = "Q"\nanswer = "who knows"', "cannot be read"),
        ('question = "Q"\noptions = ["a", "b"]\nanswer = "C"', "from A to B"),
    ],
)
def test_errors_name_their_location(generate, entry, message):
    with pytest.raises(SrmgenError, match=message):
        generate(f"[[entry]]\n{entry}")


@pytest.mark.parametrize(
    ("answer", "unit", "key"),
    [
        ("60%", "percent", "60"),
        ("60%", "probability", "0.6"),
        ("$1,200", "dollars", "1200"),
        ("$16,000", "thousand dollars", "16"),
        ("sqrt(2)/3", "years", "0.4714"),
    ],
)
def test_a_custom_answer_is_parsed_in_its_unit(generate, answer, unit, key):
    (problem,) = generate(f'[[entry]]\nquestion = "Q"\nanswer = "{answer}"\nunit = "{unit}"').problems
    assert [grade_response(response, problem.parts[0]).status for response in (key, answer)] == [
        "correct"
    ] * 2


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        (r"Is \( x^2 \) 2*3*4?", r"Is $x^2$ 2\*3\*4?"),
        (r"Fit \[y = x\]", "Fit \n\n$$\ny = x\n$$"),
        (r"A $95%$ or $90\%$ band, 80% of $5 or $6", r"A $95\%$ or $90\%$ band, 80% of $5 or $6"),
        ("[Notes](https://example.org/a_b)", "Notes (`https://example.org/a_b`)"),
        (r"*One* **two** `x*z` $a*b \\[2pt] c$ \$5", r"*One* **two** `x*z` $a*b \\[2pt] c$ \$5"),
    ],
)
def test_custom_text_is_normalized(generate, source, expected):
    assert generate(f"[[entry]]\nquestion = '{source}'\nanswer = 1").problems[0].question == expected
