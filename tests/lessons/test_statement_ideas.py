"""A lesson's statement questions do not repeat the ideas of its true-or-false exercises."""

import pytest

from srmgen.catalog.registry import BUNDLED_REGISTRY
from srmgen.generation.lessons.drawing import draw_lesson
from srmgen.model.lessons import Exercise


@pytest.mark.parametrize("topic", ["learning", "knn"])
def test_no_idea_is_repeated_in_one_copy(topic):
    lesson = draw_lesson(topic, BUNDLED_REGISTRY, seed="20270107")
    exercises = [
        item for section in lesson.sections for item in section.exercises if isinstance(item, Exercise)
    ]
    idea_ids = [idea_id for exercise in exercises for idea_id in exercise.problem.ideas]
    assert any(len(exercise.problem.ideas) > 1 for exercise in exercises)
    assert len(idea_ids) == len(set(idea_ids))
