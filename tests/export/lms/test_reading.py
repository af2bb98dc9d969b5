"""Moodle and Canvas feedback names the lesson section and the reading."""

import pytest

from srmgen.export.lms.canvas_feedback import GENERAL_FEEDBACK_ID, MAX_COMMENT_LENGTH, build_feedback
from srmgen.export.lms.markup import RichTextRenderer
from srmgen.export.lms.moodle import build_moodle_xml
from srmgen.model.problems import LessonReference
from tests.export.lms.samples import build_part, build_problem, build_set

LESSON = LessonReference("knn", 2, "Voting", "ISLR 2.2.3")


def test_moodle_feedback_names_the_reading():
    xml = build_moodle_xml(build_set([build_problem(build_part("count", "1"), lesson=LESSON)])).decode()
    assert "srmgen learn knn --section 2" in xml
    assert "Reading: ISLR 2.2.3." in xml


@pytest.mark.parametrize("paragraph_count", [1, 1000])
def test_canvas_feedback_names_the_reading_within_the_length_limit(paragraph_count):
    problem = build_problem(build_part("count", "1"), solution="A step.\n\n" * paragraph_count, lesson=LESSON)
    html = build_feedback("Question 1", problem, 0, RichTextRenderer(file_base="", figures={}))[
        GENERAL_FEEDBACK_ID
    ]
    assert "Reading: ISLR 2.2.3." in html
    assert len(html) <= MAX_COMMENT_LENGTH
