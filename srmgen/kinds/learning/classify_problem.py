"""Naming a project: supervised or not, regression or classification, prediction or inference."""

from typing import Literal, Self

from srmgen.kinds import Asks, Kind, Random, choice, given
from srmgen.kinds.core.pinned_parts import MAX_OPTION_COUNT, build_select_all
from srmgen.kinds.core.validation.lists import require_members
from srmgen.scenarios.scenario import LEARNING_SCENARIOS

type Task = Literal["amount", "amount-rounded", "label", "code", "flag", "groups", "classes", "components"]
type TaskFamily = Literal["regression", "classification", "unsupervised"]
type Goal = Literal["prediction", "inference"]

# The ways of describing each family of task, the plainest first.
TASKS: frozendict[TaskFamily, tuple[Task, ...]] = frozendict(
    {
        "regression": ("amount", "amount-rounded"),
        "classification": ("label", "code", "flag"),
        "unsupervised": ("groups", "classes", "components"),
    }
)
FAMILY_BY_TASK: frozendict[Task, str] = frozendict(
    {task: family for family, tasks in TASKS.items() for task in tasks}
)
GOALS: tuple[Goal, ...] = ("prediction", "inference")
SUPERVISED_FAMILIES: tuple[TaskFamily, ...] = ("regression", "classification")
TYPES = [
    *(f"{family}-{goal}" for family in SUPERVISED_FAMILIES for goal in GOALS),
    "clustering",
    "reduction",
]
# A misleading description, the mistake that it invites, and the family that the mistake suggests.
MISTAKE_BY_TASK = frozendict(
    {
        "code": ("numeric-code-means-regression", "regression"),
        "flag": ("logistic-is-regression", "regression"),
        "groups": ("clustering-is-classification", "classification"),
        "classes": ("clustering-is-classification", "classification"),
        "amount-rounded": ("whole-numbers-are-classes", "classification"),
    }
)

SELECTION_PROJECT_COUNT = 4
FAMILY_WEIGHTS = (2, 2, 1)  # in the order of TASKS
RECORD_COUNT_STEP = 500
RECORD_MULTIPLE_RANGE = (4, 40)


class ClassifyProblem(Kind):
    """Variants: name the type of one project, and select those of type `wanted` among several."""

    subjects: tuple[str, ...] = given(
        "For each project, the id of a scenario in settings/learning.toml", length=(1, MAX_OPTION_COUNT)
    )
    tasks: tuple[Task, ...] = given("How each project's task is described")
    goals: tuple[Goal, ...] = given("Goal of each project; an unsupervised project's is not shown")
    records: int = given("Number of records, shown when there is one project", default=5000, minimum=2)
    wanted: TaskFamily = given(
        "Type of problem to select, when there are several projects", default="classification"
    )
    target_goal: Goal | None = given(
        "Goal that the selected projects must also have, if 'wanted' is supervised", default=None
    )

    @classmethod
    def draw(cls, rng: Random, level: int) -> Self:
        if level == 3:
            return cls._draw_selection(rng)
        family = rng.weighted(list(TASKS), FAMILY_WEIGHTS)
        return cls(
            subjects=(rng.choice(LEARNING_SCENARIOS.ids),),
            tasks=(TASKS[family][0] if level == 1 else rng.choice(TASKS[family][1:]),),
            goals=(rng.choice(GOALS),),
            records=RECORD_COUNT_STEP * rng.integer(*RECORD_MULTIPLE_RANGE),
            wanted=family,
        )

    @classmethod
    def _draw_selection(cls, rng: Random) -> Self:
        """Draw projects that either match, or fail on one of the response, its type and the goal."""
        family, other_family = rng.shuffled(SUPERVISED_FAMILIES)
        goal, other_goal = rng.shuffled(GOALS)
        mismatches: list[tuple[TaskFamily, Goal]] = [
            (family, other_goal),
            (other_family, goal),
            ("unsupervised", goal),
        ]
        mismatch_count = rng.integer(1, len(mismatches))
        projects = rng.shuffled(
            [
                *rng.sample(mismatches, mismatch_count),
                *[(family, goal)] * (SELECTION_PROJECT_COUNT - mismatch_count),
            ]
        )
        return cls(
            subjects=tuple(rng.sample(LEARNING_SCENARIOS.ids, SELECTION_PROJECT_COUNT)),
            tasks=tuple(rng.choice(TASKS[project_family]) for project_family, _ in projects),
            goals=tuple(project_goal for _, project_goal in projects),
            wanted=family,
            target_goal=goal,
        )

    def validate_givens(self) -> None:
        self.require_equal_lengths("subjects", "tasks", "goals")
        require_members("subjects", self.subjects, LEARNING_SCENARIOS.ids)
        is_present = len(self.tasks) == 1 or set(self.tasks) & set(TASKS[self.wanted])
        self.require_given("wanted", is_present, f"must be the type of one of 'tasks'; got {self.wanted!r}")
        if self.target_goal:
            is_selection = len(self.tasks) > 1 and self.wanted in SUPERVISED_FAMILIES
            self.require_given("target_goal", is_selection, "needs several 'tasks' and a supervised 'wanted'")
            matches = self._find_matching_indexes(
                [FAMILY_BY_TASK[task] for task in self.tasks], self.target_goal
            )
            requirement = f"must be the goal of a project of type 'wanted'; got {self.target_goal!r}"
            self.require_given("target_goal", matches, requirement)

    def solve(self) -> Asks:
        self.has_one_project = len(self.tasks) == 1
        self.scenario_by_id = {scenario.id: scenario for scenario in LEARNING_SCENARIOS.scenarios}
        self.families = [FAMILY_BY_TASK[task] for task in self.tasks]
        mistake_ids = {MISTAKE_BY_TASK[task][0] for task in self.tasks if task in MISTAKE_BY_TASK}
        mistaken_families = {
            mistake_id: [
                MISTAKE_BY_TASK[task][1]
                if MISTAKE_BY_TASK.get(task, "-")[0] == mistake_id
                else FAMILY_BY_TASK[task]
                for task in self.tasks
            ]
            for mistake_id in sorted(mistake_ids)
        }
        yield from (
            self._solve_one_project(mistaken_families)
            if self.has_one_project
            else self._solve_selection(mistaken_families)
        )

    def _solve_selection(self, mistaken_families: dict[str, list[str]]) -> Asks:
        mistakes = {
            mistake_id: self._find_matching_indexes(families, self.target_goal)
            for mistake_id, families in mistaken_families.items()
        }
        if self.target_goal:
            mistakes["goal-ignored"] = self._find_matching_indexes(self.families, None)
            mistakes["goal-swapped"] = self._find_matching_indexes(
                self.families, GOALS[self.target_goal == GOALS[0]]
            )
        keys = self._find_matching_indexes(self.families, self.target_goal)
        yield build_select_all(self, "projects", keys=keys, options=range(len(self.tasks)), mistakes=mistakes)

    def _solve_one_project(self, mistaken_families: dict[str, list[str]]) -> Asks:
        family, goal = self.families[0], self.goals[0]
        mistakes = {mistake_id: f"{families[0]}-{goal}" for mistake_id, families in mistaken_families.items()}
        if family == "unsupervised":
            return self._solve_unsupervised_project(mistakes)
        return self._solve_supervised_project(mistakes)

    def _solve_supervised_project(self, task_mistakes: dict[str, str]) -> Asks:
        family, goal = self.families[0], self.goals[0]
        mistakes = task_mistakes | {
            "goal-swapped": f"{family}-{GOALS[goal == GOALS[0]]}",
            "response-overlooked": "clustering" if family == "classification" else "reduction",
        }
        if not task_mistakes:
            other_family = "classification" if family == "regression" else "regression"
            mistakes["response-type-swapped"] = f"{other_family}-{goal}"
        yield choice("type", f"{family}-{goal}", TYPES, mistakes=mistakes)

    def _solve_unsupervised_project(self, task_mistakes: dict[str, str]) -> Asks:
        key = "reduction" if self.tasks[0] == "components" else "clustering"
        mistakes = task_mistakes | {
            "rows-for-columns": "clustering" if key == "reduction" else "reduction",
            "response-imagined": "regression-prediction",
            "exploration-is-inference": "regression-inference",
        }
        yield choice("type", key, TYPES, mistakes=mistakes)

    def _find_matching_indexes(self, families: list[str], goal: Goal | None) -> list[int]:
        """Return the indexes where `families` holds `wanted` and the goal is `goal`, unless that is None.

        An unsupervised project shows no goal, so `goal` does not exclude it.
        """
        return [
            index
            for index, (family, task) in enumerate(zip(families, self.tasks, strict=True))
            if family == self.wanted and (goal in (None, self.goals[index]) or task in TASKS["unsupervised"])
        ]
