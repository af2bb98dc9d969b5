"""Problems whose secret fields hold markers, and helpers that put them in a session or a mock."""

import re
from html import unescape

from srmgen.figures import Figure, Panel
from srmgen.generation.problems import label_parts
from srmgen.model.part import AnswerType, Mistake, Option, Part, PartSolution
from srmgen.model.problems import Paper, Problem, ProblemSet
from srmgen.study.practice import PracticeSession
from srmgen.study.quiz_request import QuizRequest

CODE = "slr.rescale:2F-SECRETCODE"


def build_part(part_id, answer_type, exact, **fields):
    return Part(
        id=part_id,
        label="1",
        type=AnswerType(answer_type),
        exact=exact,
        prompt=f"Prompt {part_id}.",
        hint=f"SECRET-hint-{part_id}",
        solution=PartSolution(f"SECRET-working-{part_id}", f"SECRET-answer-{part_id}"),
        **fields,
    )


def build_problem(*parts):
    return Problem(
        kind="slr.rescale",
        title="Hidden title",
        code=CODE,
        given={"value": "SECRET-given"},
        question="The stem has $x^2$.",
        method="SECRET-method",
        parts=list(parts),
        figures={"SECRET-figure": Figure(panels=[Panel(title="SECRET-panel", layers=[])])},
    )


def build_number_problem():
    """Return a problem with the keys 7391 and 8462, for which 1111 is a named mistake."""
    mistakes = [Mistake("SECRET-id", "1111", "SECRET-feedback")]
    return build_problem(
        build_part("first", "number", "7391", band=["1/2"], mistakes=mistakes),
        build_part("second", "number", "8462", band=["1/2"]),
    )


def build_choice_problem(key="C", answer_type="choice"):
    options = [
        Option(letter, f"Option {letter}", mistake=None if letter == key else "SECRET-id")
        for letter in "ABCDE"
    ]
    return build_problem(build_part("only", answer_type, key, options=options))


def build_paper(*problems):
    for number, problem in enumerate(problems, 1):
        label_parts(problem.parts, number)
    return ProblemSet(title="Short mock", seed="SECRET-seed", papers=[Paper(id="A", problems=list(problems))])


def start_session(history, clock, *problems):
    """Return the URL of a new practice session that asks `problems`."""
    return f"/practice/{PracticeSession.create(QuizRequest(problems=problems), history, clock).id}"


def start_mock(client, history, clock, *problems):
    """Return the URL of a running ten-minute mock of `problems`."""
    url = f"/mock/{history.add_mock(build_paper(*problems), 600, clock.time()).id}"
    client.post(url, data={"command": "resume"})
    return url


def submit_form(client, url, **fields):
    """Post `fields` to `url`, assert that it redirects, and return the HTML of the resulting page."""
    response = client.post(url, data=fields, follow_redirects=True)
    assert response.history[0].status_code == 303
    assert response.status_code == 200
    return response.text


def find_secrets(html):
    return set(re.findall(r"SECRET-[\w-]+", html))


def read_hidden_fields(html):
    return {
        name: unescape(value) for name, value in re.findall(r'type="hidden" name="(\w+)" value="(.*?)"', html)
    }
