"""A drawn lesson as plain data, which every view prints without the code that drew it."""

from msgspec import Struct

from srmgen.figures import Figure
from srmgen.model.problems import Exam, Problem


class Prose(Struct, tag="prose"):
    """Running text."""

    markdown: str


class Formula(Struct, tag="formula", kw_only=True):
    """A named formula, which a lesson and the formula sheet both print."""

    id: str
    title: str  # plain text
    equations: list[str]  # TeX, one chain of equalities each
    display: str  # Markdown: `equations` as one aligned block
    convention: str  # Markdown: what the symbols mean, and whose convention the formula follows
    exams: list[Exam]


class Illustration(Struct, tag="illustration"):
    """A `figure` of the lesson's own, and its Markdown `caption`."""

    figure: Figure
    caption: str


class WorkedExample(Struct, tag="example", kw_only=True):
    """A solved `problem`. Its parts keep only the mistake that the example warns of."""

    title: str  # plain text
    problem: Problem
    check: str  # Markdown: an independent check of the answer
    exams: list[Exam]


class Exercise(Struct, tag="exercise"):
    """A drawn `problem` for the reader to answer, which is material of `exams`."""

    problem: Problem
    exams: list[Exam]


class WrittenQuestion(Struct, tag="written"):
    """A `question` that is answered in words, and its model `answer`, both in Markdown."""

    question: str
    answer: str


type Block = Prose | Formula | Illustration | WorkedExample


class Section(Struct, kw_only=True):
    """One section of a lesson: its `blocks` in reading order, then its `exercises`."""

    id: str
    number: int  # 1-based, in the whole lesson
    title: str
    reading: str
    minutes: int
    exams: list[Exam]
    kinds: list[str]  # ids of the kinds that practice it
    blocks: list[Block]
    exercises: list[Exercise | WrittenQuestion]


class Lesson(Struct, kw_only=True):
    """The requested `sections`, out of `section_count`, of the copy of a lesson that `seed` determines."""

    topic: str
    title: str
    seed: str
    section_count: int
    sections: list[Section]


class FormulaSheet(Struct):
    """The formulas of `exams`, or of every exam if it is empty, by the title of their lesson."""

    exams: list[Exam]
    formulas_by_title: dict[str, list[Formula]]
