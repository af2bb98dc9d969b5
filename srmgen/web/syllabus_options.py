"""The topics and kinds that a form offers."""

from typing import NamedTuple

from srmgen.catalog.registry import KindInfo, KindRegistry
from srmgen.catalog.syllabus import STUDY_ORDER, TOPICS
from srmgen.model.problems import Exam
from srmgen.study.selection import list_exam_kinds


class TopicOption(NamedTuple):
    """The topic `id`, its plain-text `title`, and its `kinds` on one exam."""

    id: str
    title: str
    kinds: list[KindInfo]


def list_topic_options(registry: KindRegistry, exam: Exam) -> list[TopicOption]:
    """Return the topics in `registry` that have a kind on `exam`, in study order."""
    kinds_by_topic: dict[str, list[KindInfo]] = {topic: [] for topic in STUDY_ORDER}
    for kind in map(registry.get_kind_info, list_exam_kinds(registry, exam)):
        kinds_by_topic.setdefault(kind.topic, []).append(kind)
    return [
        TopicOption(topic, TOPICS.get(topic, topic), kinds)
        for topic, kinds in kinds_by_topic.items()
        if kinds
    ]
