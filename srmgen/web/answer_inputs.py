"""The controls with which a part is answered. They depend on neither the value nor the shape of its key."""

from typing import Literal, NamedTuple

from srmgen.answers.formatting.keys import format_input_hint
from srmgen.model.part import AnswerType, Part
from srmgen.model.problems import Problem
from srmgen.study.interpretation import Interpretation, interpret_response, select_boolean_labels


class Choice(NamedTuple):
    """A radio button or checkbox that submits `value`. `letter` is empty unless it is one of the options."""

    value: str
    letter: str
    markdown: str
    is_selected: bool


class InputKey(NamedTuple):
    """A button that shows `label` and inserts `text`. `description` is its accessible name."""

    label: str
    text: str
    description: str


class AnswerInput(NamedTuple):
    """A `control` with its `choices`, or else with its `keys`, format `hint` and current `interpretation`."""

    control: Literal["radio", "checkbox", "text", "textarea"]
    choices: list[Choice]
    keys: tuple[InputKey, ...] = ()
    hint: str = ""
    interpretation: Interpretation = Interpretation()


_MINUS, _SLASH = InputKey("−", "-", "Minus"), InputKey("/", "/", "Divided by")
_COMMA = InputKey(",", ", ", "Comma")
# What a phone's decimal keypad lacks. A type that is not listed gets the full keyboard.
_KEYS = frozendict(
    {
        AnswerType.NUMBER: (_MINUS, _SLASH),
        AnswerType.COUNT: (_MINUS,),
        AnswerType.VECTOR: (_MINUS, _SLASH, _COMMA),
        AnswerType.INTERVAL: (_MINUS, _SLASH, _COMMA, InputKey("±", " ± ", "Plus or minus")),
        AnswerType.MATRIX: (_MINUS, _SLASH, _COMMA, InputKey("New row", "\n", "New row")),
    }
)
_MATRIX_HINT = "Type one row on each line, with commas or spaces between its entries."


def build_answer_input(problem: Problem, part: Part, response: str = "") -> AnswerInput:
    """Return the control for `part` of `problem`, holding `response`."""
    interpretation = interpret_response(response, problem, part)
    if part.type == AnswerType.BOOLEAN:
        labels = select_boolean_labels(problem, part)
        return AnswerInput(
            "radio", [Choice(label, "", label, interpretation.text == label) for label in labels]
        )
    if part.options and part.type in (AnswerType.CHOICE, AnswerType.CHOICES):
        selected = interpretation.text.split(", ")
        choices = [
            Choice(option.letter, option.letter, option.text, option.letter in selected)
            for option in part.options
        ]
        if part.type == AnswerType.CHOICE:
            return AnswerInput("radio", choices)
        return AnswerInput("checkbox", [*choices, Choice("none", "", "None of these", "none" in selected)])
    is_matrix = part.type == AnswerType.MATRIX
    return AnswerInput(
        "textarea" if is_matrix else "text",
        [],
        _KEYS.get(part.type, ()),
        _MATRIX_HINT if is_matrix else format_input_hint(part),
        interpretation,
    )
