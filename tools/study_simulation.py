"""Simulate a student under the real selector and scheduler: python -m tools.study_simulation"""

from collections import Counter
from random import Random

from srmgen.catalog.registry import BUNDLED_REGISTRY
from srmgen.catalog.syllabus import AREAS
from srmgen.model.problems import get_kind_topic
from srmgen.study.planning.daily_plan import compute_daily_target
from srmgen.study.scheduler import format_idea_skill_name, review_skill
from srmgen.study.selection import SECONDS_PER_DAY, QuestionSelector, list_exam_kinds, list_idea_ids

START_TIMESTAMP = 1_800_000_000
QUESTIONS_PER_DAY = 20
SECONDS_PER_QUESTION = 180
WEAK_TOPIC_ACCURACY = 0.35


def simulate_session(rng, skills, start_time, question_count, get_accuracy, *, success_result="correct"):
    """Yield (selection, timestamp, is_correct) for `question_count` questions, and update `skills`.

    `get_accuracy` maps a selection to the probability of success, whose result is `success_result`.
    """
    selector = QuestionSelector(list_exam_kinds(BUNDLED_REGISTRY, "SRM"), "SRM", rng)
    for index in range(question_count):
        now = start_time + SECONDS_PER_QUESTION * index
        selection = selector.select_question(skills, now)
        kind, ideas = selection.kind, list(selection.ideas[:1])
        is_correct = rng.random() < get_accuracy(selection)
        if BUNDLED_REGISTRY.is_statements_kind(kind):
            ideas += rng.sample(list_idea_ids(kind, "SRM"), 3)
            ideas = list(dict.fromkeys(ideas))[: 3 if is_correct else 2]
        for name in (kind, *(format_idea_skill_name(kind, idea) for idea in ideas)):
            skills[name] = review_skill(
                name, skills.get(name), success_result if is_correct else "missed", now
            )
        if not is_correct:
            selector.schedule_retry()
        yield selection, now, is_correct


def simulate_student(seed, weak_topic=None, *, days=60, accuracy=0.85):
    """Return the selections over `days` for a student with `accuracy` outside `weak_topic`, from `seed`."""
    rng, skills = Random(seed), {}

    def get_accuracy(selection):
        return WEAK_TOPIC_ACCURACY if get_kind_topic(selection.kind) == weak_topic else accuracy

    return [
        selection
        for day in range(days)
        for selection, _, _ in simulate_session(
            rng, skills, START_TIMESTAMP + day * SECONDS_PER_DAY, QUESTIONS_PER_DAY, get_accuracy
        )
    ]


def simulate_daily_targets(seed, accuracy, days_left):
    """Return each day's target, and the final count of untried kinds, for a student who meets every target.

    The student has `accuracy`, and stops when every kind is tried or `days_left` have passed.
    """
    rng, skills, targets = Random(seed), {}, []
    untried_kinds = set(list_exam_kinds(BUNDLED_REGISTRY, "SRM"))
    while untried_kinds and (day := len(targets)) < days_left:
        targets.append(compute_daily_target(len(untried_kinds), days_left - day))
        start_time = START_TIMESTAMP + day * SECONDS_PER_DAY
        for selection, _, _ in simulate_session(rng, skills, start_time, targets[-1], lambda _: accuracy):
            untried_kinds.discard(selection.kind)
    return targets, len(untried_kinds)


def compute_topic_proportion(selections, topics):
    """Return the proportion of `selections` whose kind belongs to one of `topics`."""
    return sum(get_kind_topic(selection.kind) in topics for selection in selections) / len(selections)


def print_coverage(selections):
    """Print how `selections` cover the syllabus's kinds, and the count for each selection reason."""
    kinds = [selection.kind for selection in selections]
    counts = Counter(kinds)
    last_new_day = max(map(kinds.index, counts)) // QUESTIONS_PER_DAY + 1
    kind_count = len(list_exam_kinds(BUNDLED_REGISTRY, "SRM"))
    min_count = min(counts.values())
    print(f"{len(counts)} of {kind_count} kinds asked by day {last_new_day}, each {min_count} times or more")
    print(dict(Counter(selection.reason for selection in selections)))
    print(f"{sum(map(BUNDLED_REGISTRY.is_statements_kind, kinds)) / len(kinds):.0%} statements")


def main():
    """Compare a student of uniform accuracy with one who is weak in clustering."""
    runs = [simulate_student(1), simulate_student(1, "clustering")]
    for name, topics in [
        ("clustering", ["clustering"]),
        *((area.name, area.topics) for area in AREAS["SRM"]),
    ]:
        print(f"{name:30}" + "".join(f"{compute_topic_proportion(run, topics):5.0%}" for run in runs))
    for selections in runs:
        print_coverage(selections)
    for accuracy in (0.3, 0.6, 0.9):
        for days_left in (14, 42):
            targets, untried_count = simulate_daily_targets(1, accuracy, days_left)
            print(f"{accuracy=}, {days_left=}: targets {min(targets)} to {max(targets)},", end=" ")
            print(f"{untried_count} kinds untried after day {len(targets)}")


if __name__ == "__main__":
    main()
