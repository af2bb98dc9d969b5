"""The `varies` rules: limits on the rates of repeated questions, identical answers and ties."""

from collections import Counter, defaultdict

from srmgen.checks.results import Rate, format_excerpt
from srmgen.model.part import AnswerType, Part
from srmgen.model.problems import Problem
from srmgen.sampling.random import SampleRejectedError, TieError

# Repeats are counted within a window of this many draws, so that their rate does not grow with --draws.
REPEAT_WINDOW_SIZE = 20
MAX_REPEAT_RATE = 0.10
MAX_TIE_RATE = 0.50
MAX_NUMERIC_ANSWER_RATE, MAX_DISCRETE_ANSWER_RATE, MAX_BINARY_ANSWER_RATE = 0.35, 0.50, 0.65


class VarietyTally:
    """Accumulates the repeat, tie and answer counts of one kind at `level`."""

    def __init__(self, level: int) -> None:
        self.level = level
        self.draw_count = self.repeat_count = 0
        self.repeated_code: str | None = None
        self.tie_count = 0
        self.tie_example = ""
        self.window_questions: set[str] = set()
        self.answer_counts: dict[tuple[str, float], Counter[str]] = defaultdict(Counter)
        self.codes: dict[tuple[str, str], str | None] = {}

    def add_problem(self, problem: Problem, rejections: list[SampleRejectedError]) -> None:
        """Count `problem`. `rejections` are the errors of the attempts that preceded it."""
        # Only first attempts count, so that each draw is one independent trial.
        if rejections and isinstance(rejections[0], TieError):
            self.tie_count += 1
            self.tie_example = str(rejections[0])
        if self.draw_count % REPEAT_WINDOW_SIZE == 0:
            self.window_questions.clear()
        self.draw_count += 1
        parts = [(part.prompt, sorted(option.text for option in part.options)) for part in problem.parts]
        question = repr((problem.question, parts, problem.figures))
        if question in self.window_questions:
            self.repeat_count += 1
            self.repeated_code = problem.code
        self.window_questions.add(question)
        for part in problem.parts:
            answer = _get_answer_id(part)
            self.answer_counts[part.id, _get_answer_rate_limit(part)][answer] += 1
            self.codes.setdefault((part.id, answer), problem.code)

    def compute_rates(self) -> list[Rate]:
        """Return the rates of repeats, of ties, and of each part's most frequent answer."""
        if not self.draw_count:
            return []
        description = f"level {self.level}: the question repeats one from its run of {REPEAT_WINDOW_SIZE}"
        rates = [
            Rate(
                "varies.repeats",
                description,
                self.repeat_count,
                self.draw_count,
                MAX_REPEAT_RATE,
                self.repeated_code,
            )
        ]
        if self.tie_count:
            description = f"level {self.level}: a tie ({self.tie_example}) forces a redraw"
            rates.append(Rate("varies.tie", description, self.tie_count, self.draw_count, MAX_TIE_RATE))
        for (part_id, limit), counts in self.answer_counts.items():
            ((answer, hit_count),) = counts.most_common(1)
            description = f"level {self.level}: the answer to '{part_id}' is {format_excerpt(answer)}"
            code = self.codes[part_id, answer]
            rates.append(
                Rate(
                    "varies.answer",
                    description,
                    hit_count,
                    counts.total(),
                    limit,
                    code,
                    test_count=len(counts),
                )
            )
        return rates


def _get_answer_id(part: Part) -> str:
    """Identify the key of `part`. Options are shuffled, so use their id or text instead of the letter."""
    if not part.options:
        return str(part.exact)
    return " + ".join(
        sorted(option.id or option.text for option in part.options if option.letter in part.exact)
    )


def _get_answer_rate_limit(part: Part) -> float:
    if part.type == AnswerType.BOOLEAN or len(part.options) == 2:
        return MAX_BINARY_ANSWER_RATE
    return (
        MAX_DISCRETE_ANSWER_RATE
        if part.type in (AnswerType.COUNT, AnswerType.CHOICE, AnswerType.CHOICES)
        else MAX_NUMERIC_ANSWER_RATE
    )
