"""The functions that a lesson's template calls, and the blocks and exercises that they produce."""

import re
from collections.abc import Callable, Sequence
from functools import partial

from srmgen.catalog.ideas import load_topic_ideas
from srmgen.catalog.lessons import qualify_kind_name
from srmgen.catalog.registry import KindRegistry, format_statements_kind_id
from srmgen.errors import format_name_suggestion
from srmgen.figures import Figure
from srmgen.generation.lessons.examples import (
    DrawnProblem,
    ProblemRequest,
    build_example_problem,
    draw_requested_problem,
    draw_true_or_false_problem,
)
from srmgen.generation.lessons.formulas import build_formula
from srmgen.generation.problems import MAX_DRAW_ATTEMPTS
from srmgen.kinds.core.math_layout import format_display_math
from srmgen.model.lessons import Block, Exercise, Illustration, Prose, WorkedExample, WrittenQuestion
from srmgen.model.problems import Exam, Style
from srmgen.sampling.random import Random, SampleRejectedError, derive_stream_seed
from srmgen.stats.exact import Number, dot, exact, exp, ln, mean, rounded, sqrt, total, vector

type Caller = Callable[[], str]  # renders the body of a jinja2 `call` statement

# A function that makes a block prints the block's index between two of these, which marks its position.
_BLOCK_DELIMITER = "\0"
_ANSWER_HEADING = re.compile(r"^== *answer *$", re.MULTILINE)
_STATEMENT_CALL = re.compile(r"""<<-?\s*statement\(\s*((?:["'][\w-]+["'][\s,]*)+)\)""")
_STRING_LITERAL = re.compile(r"""["']([\w-]+)["']""")
_BLANK_LINES = re.compile(r"\n{3,}")

# Arguments are converted first, because jinja2 reads 0.1 as a float and sympy evaluates a string as code.
_MATH_FUNCTIONS: frozendict[str, Callable[..., Number]] = frozendict(
    exact=exact,
    sqrt=lambda value: sqrt(exact(value)),
    exp=lambda value: exp(exact(value)),
    ln=lambda value: ln(exact(value)),
    rounded=lambda value, places: rounded(exact(value), int(places)),
    total=lambda values: total(vector(values)),
    mean=lambda values: mean(vector(values)),
    dot=lambda left, right: dot(vector(left), vector(right)),
)


def list_statement_calls(source: str) -> list[list[str]]:
    """Return the literal idea ids of each `statement()` call in the lesson template `source`."""
    return [_STRING_LITERAL.findall(arguments) for arguments in _STATEMENT_CALL.findall(source)]


def _format_markdown(text: str) -> str:
    if _BLOCK_DELIMITER in text:
        raise ValueError("a formula, figure or example cannot be nested in another block")
    return _BLANK_LINES.sub("\n\n", format_display_math(text)).strip()


class SectionBuilder:
    """Collects the section `section_id` of the lesson on `topic`, for `exams`, from `seed` and `registry`.

    `statement_calls` holds the idea ids of each `statement()` call in the whole lesson.
    """

    def __init__(
        self,
        topic: str,
        section_id: str,
        exams: list[Exam],
        seed: str,
        registry: KindRegistry,
        statement_calls: Sequence[Sequence[str]] = (),
    ) -> None:
        self._topic, self._exams, self._seed, self._registry = topic, exams, seed, registry
        self._rng = self._create_rng("section", section_id)
        self._used_idea_ids = set(map(self._choose_idea_id, statement_calls))
        self._blocks: list[Block] = []
        self.exercises: list[Exercise | WrittenQuestion] = []

    def build_variables(self, lesson_functions: dict[str, Callable[..., object]]) -> dict[str, object]:
        """Return the template's variables, including the `lesson_functions` of its own module."""
        return {
            **_MATH_FUNCTIONS,
            **{
                name: partial(self._call_until_accepted, function) if name.startswith("draw_") else function
                for name, function in lesson_functions.items()
            },
            "rng": self._rng,
            "draw": self._draw_problem,
            "formula": self._add_formula,
            "figure": self._add_figure,
            "example": self._add_example,
            "exercise": self._add_exercise,
            "statement": self._add_statement,
            "question": self._add_question,
        }

    def list_blocks(self, output: str) -> list[Block]:
        """Return the blocks of the section whose template printed `output`, in reading order."""
        return [
            self._blocks[int(segment)] if index % 2 else Prose(_format_markdown(segment))
            for index, segment in enumerate(output.split(_BLOCK_DELIMITER))
            if segment.strip()
        ]

    def _create_rng(self, *stream_names: str) -> Random:
        return Random(derive_stream_seed("lesson", self._seed, self._topic, *stream_names))

    def _choose_idea_id(self, idea_ids: Sequence[str]) -> str:
        """Choose one of `idea_ids` from a separate stream, so that any section can compute the choice."""
        return self._create_rng("statement", *idea_ids).choice(idea_ids)

    def _call_until_accepted(
        self, function: Callable[..., object], *args: object, shared: bool = False, **kwargs: object
    ) -> object:
        """Return `function(rng, *args, **kwargs)`. If `shared`, every section gets the same result."""
        rng = self._create_rng("shared", function.__name__) if shared else self._rng
        for _ in range(MAX_DRAW_ATTEMPTS):
            try:
                return function(rng, *args, **kwargs)
            except SampleRejectedError as rejection:
                reason = str(rejection)
        raise ValueError(
            f"{function.__name__} rejected {MAX_DRAW_ATTEMPTS} samples, the last because {reason}"
        )

    def _add_block(self, block: Block) -> str:
        self._blocks.append(block)
        return f"{_BLOCK_DELIMITER}{len(self._blocks) - 1}{_BLOCK_DELIMITER}"

    def _draw_problem(
        self,
        kind: str,
        level: int = 1,
        *,
        parts: Sequence[str] = (),
        where: str = "",
        mistake: str = "",
        style: Style = "free",
    ) -> DrawnProblem:
        request = ProblemRequest(qualify_kind_name(self._topic, kind), level, style, parts, where, mistake)
        drawn = draw_requested_problem(request, self._rng, self._registry, self._used_idea_ids)
        self._used_idea_ids.update(idea_id.partition(".")[2] for idea_id in drawn._problem.ideas)
        return drawn

    def _add_formula(self, formula_id: str, title: str, *, exams: Sequence[Exam] = (), caller: Caller) -> str:
        return self._add_block(build_formula(formula_id, title, exams or self._exams, caller()))

    def _add_figure(self, figure: Figure, *, caller: Caller) -> str:
        if not isinstance(figure, Figure):
            raise TypeError(f"figure() requires a srmgen.figures.Figure; got {type(figure).__name__}")
        return self._add_block(Illustration(figure, _format_markdown(caller())))

    def _add_example(self, drawn: DrawnProblem, title: str, *, caller: Caller) -> str:
        if not isinstance(drawn, DrawnProblem):
            raise TypeError(f"example() requires the result of draw(); got {drawn!r}")
        problem = build_example_problem(drawn)
        exams = self._registry.get_kind_info(problem.kind).exams
        check = _format_markdown(caller())
        return self._add_block(WorkedExample(title=title, problem=problem, check=check, exams=exams))

    def _add_exercise(
        self, kind: str, level: int = 1, *, parts: Sequence[str] = (), where: str = "", style: Style = "free"
    ) -> str:
        problem = self._draw_problem(kind, level, parts=parts, where=where, style=style)._problem
        self.exercises.append(Exercise(problem, self._registry.get_kind_info(problem.kind).exams))
        return ""

    def _add_statement(self, *idea_ids: str) -> str:
        ideas = {idea.id: idea for idea in load_topic_ideas(self._topic)}
        for idea_id in idea_ids:
            if idea_id not in ideas:
                suggestion = format_name_suggestion(idea_id, ideas)
                raise LookupError(f"{self._topic} has no statement idea '{idea_id}'.{suggestion}")
        idea = ideas[self._choose_idea_id(idea_ids)]
        problem = draw_true_or_false_problem(format_statements_kind_id(self._topic), idea, self._rng)
        self.exercises.append(Exercise(problem, list(idea.exams)))
        return ""

    def _add_question(self, *, caller: Caller) -> str:
        texts = [_format_markdown(text) for text in _ANSWER_HEADING.split(caller())]
        if len(texts) != 2 or not all(texts):
            raise ValueError("question() must hold a question, a line '== answer', and the answer")
        self.exercises.append(WrittenQuestion(*texts))
        return ""
