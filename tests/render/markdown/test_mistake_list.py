from srmgen.model.part import AnswerType, Mistake, Option, Part
from srmgen.model.problems import Problem
from srmgen.render.markdown.problems import format_mistakes_markdown


def format_list(*parts):
    return format_mistakes_markdown(Problem(kind="demo.total", question="", parts=list(parts)))


def build_number_part(label, *values):
    mistakes = [Mistake(f"m{value}", str(value), "Why.", title=f"Error {value}") for value in values]
    return Part(id=label, label=label, type=AnswerType.NUMBER, exact="1", mistakes=mistakes)


def test_each_part_has_its_likeliest_mistake_before_any_has_a_second():
    assert format_list(build_number_part("1a", 9, 8, 7), build_number_part("1b", 2, 3)).splitlines() == [
        "**Common mistakes**",
        "",
        "- *Error 9* (part a, answer $9$). Why.",
        "- *Error 8* (part a, answer $8$). Why.",
        "- *Error 2* (part b, answer $2$). Why.",
    ]


def test_a_select_all_mistake_names_what_differs_from_the_key():
    part = Part(
        id="all",
        label="1",
        type=AnswerType.CHOICES,
        exact="A,B",
        options=[Option(letter, letter) for letter in "ABCD"],
        mistakes=[Mistake("m", "A,C,D", "Why.", title="Error")],
    )
    assert format_list(part) == "**Common mistakes**\n\n- *Error* (selecting C and D; leaving out B). Why."
