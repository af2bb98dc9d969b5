"""From a tree to its regions, as inequalities or a diagram, and from a diagram back to the tree."""

from typing import Literal, Self, assert_never

from srmgen.figures import Figure
from srmgen.kinds import Asks, Kind, Random, Vector, choice, count, given, number, require
from srmgen.kinds.core.filters import plural
from srmgen.kinds.core.number_text import format_plain_number
from srmgen.kinds.core.validation.trees import (
    MAX_SPLIT_COUNT,
    require_region,
    validate_splits,
)
from srmgen.kinds.trees import _regions as regions
from srmgen.kinds.trees._regions import SCORES, Diagram
from srmgen.kinds.trees._tree_figure import build_tree_figure, name_regions
from srmgen.scenarios.scenario import TREE_SCENARIOS
from srmgen.scenarios.trees import draw_node_means, draw_splits
from srmgen.stats.exact import mean, vector
from srmgen.stats.trees import Splits, Tree, compute_pooled_mean

type Task = Literal["possible", "region", "diagram", "rebuild"]
TASKS_BY_LEVEL: frozendict[int, tuple[Task, ...]] = frozendict(
    {1: ("possible", "region", "region"), 2: ("diagram", "diagram", "rebuild"), 3: ("rebuild",)}
)
DISTRACTOR_COUNT = 4
REGION_LEAF_COUNT = 4
REGION_MAX_DEPTH = 3
CHILD_CUT_PAIRS = ((2, 6), (3, 6), (3, 7), (4, 7), (4, 8), (2, 7))  # far enough apart to distinguish
ROOT_CUT_RANGE = (3, 7)
DIAGRAM_LEAF_COUNT = 5
REBUILD_LEAF_COUNT = 6
REBUILD_MAX_DEPTH = 4
LEAF_SIZES = (10, 20, 30, 40, 50, 60)
PRUNED_DEPTH = 2


def _draw_region_number(rng: Random, tree: Tree) -> int:
    """Draw the number, from 1, of a leaf of `tree` that is at least two splits below the root."""
    return rng.choice([index for index, leaf in enumerate(tree.leaves, 1) if leaf > 3])


def _draw_options(rng: Random, diagrams: list[Diagram]) -> tuple[Diagram, ...]:
    """Return the key, which is the first of `diagrams`, shuffled with a sample of the others."""
    key, *distractors = diagrams
    require(len(distractors) >= DISTRACTOR_COUNT)
    return tuple(rng.shuffled([key, *rng.sample(distractors, DISTRACTOR_COUNT)]))


class Partition(Kind):
    """Match a tree on two scores with its partition of the square. `task` names the variant."""

    portfolio: str = given("Id of a scenario in settings/trees.toml")
    task: Task = given(
        "What is asked: a possible partition, a leaf's region, the tree's diagram, or the tree"
    )
    splits: Splits = given(
        "Node (the root is 1), predictor (from 0) and cut of each split",
        default=(),
        length=(1, MAX_SPLIT_COUNT),
    )
    offered: tuple[Diagram, ...] = given(
        "Options, each a list of regions given by their corners x, y, x, y, ...; required for 'possible'",
        default=(),
        minimum=0,
        maximum=regions.SIDE_LENGTH,
        length=(2, 5),
    )
    region: int = given("Leaf that is asked about, counted from 1", default=1, minimum=1)
    sizes: tuple[int, ...] = given(
        "Training cases in each leaf, to ask for a pruned tree's prediction with 'rebuild'",
        default=(),
        minimum=1,
    )
    means: Vector = given("Mean response of each leaf, with 'sizes'", default=())

    @classmethod
    def draw(cls, rng: Random, level: int) -> Self:
        portfolio = TREE_SCENARIOS.draw(rng).id
        task = rng.choice(TASKS_BY_LEVEL[level])
        match task:
            case "possible":
                return cls._draw_possible(rng, portfolio)
            case "region":
                return cls._draw_region(rng, portfolio)
            case "diagram":
                return cls._draw_diagram(rng, portfolio)
            case "rebuild":
                return cls._draw_rebuild(rng, portfolio, is_pruned=level == 3)
            case _:
                assert_never(task)

    @classmethod
    def _draw_possible(cls, rng: Random, portfolio: str) -> Self:
        return cls(portfolio=portfolio, task="possible", offered=regions.draw_candidate_diagrams(rng))

    @classmethod
    def _draw_region(cls, rng: Random, portfolio: str) -> Self:
        splits = draw_splits(rng, SCORES, REGION_LEAF_COUNT, max_depth=REGION_MAX_DEPTH)
        tree = Tree(splits)
        region = _draw_region_number(rng, tree)
        offered = _draw_options(
            rng, list(regions.list_region_variants(tree.find_path(tree.leaves[region - 1])))
        )
        return cls(portfolio=portfolio, task="region", splits=splits, offered=offered, region=region)

    @classmethod
    def _draw_diagram(cls, rng: Random, portfolio: str) -> Self:
        axis = rng.integer(0, 1)
        sides = rng.shuffled(rng.choice(CHILD_CUT_PAIRS))
        start = ((1, axis, rng.integer(*ROOT_CUT_RANGE)), (2, 1 - axis, sides[0]), (3, 1 - axis, sides[1]))
        splits = draw_splits(rng, SCORES, DIAGRAM_LEAF_COUNT, start=start)
        tree = Tree(splits)
        region = _draw_region_number(rng, tree)
        offered = _draw_options(rng, list(regions.list_diagram_variants(tree)))
        return cls(portfolio=portfolio, task="diagram", splits=splits, offered=offered, region=region)

    @classmethod
    def _draw_rebuild(cls, rng: Random, portfolio: str, *, is_pruned: bool) -> Self:
        splits = draw_splits(rng, SCORES, REBUILD_LEAF_COUNT, max_depth=REBUILD_MAX_DEPTH)
        tree = Tree(splits)
        model = cls(portfolio=portfolio, task="rebuild", splits=splits, region=_draw_region_number(rng, tree))
        if is_pruned:
            node_means = draw_node_means(rng, SCORES, tree)
            model.means = vector(node_means[leaf] for leaf in tree.leaves)
            model.sizes = tuple(rng.choice(LEAF_SIZES) for _ in tree.leaves)
        return model

    def validate_givens(self) -> None:
        required, unused = ("offered", "splits") if self.task == "possible" else ("splits", "offered")
        self.require_given(required, getattr(self, required), f"is missing; the task '{self.task}' needs it")
        if self.task in ("possible", "rebuild"):
            self.require_given(unused, not getattr(self, unused), f"is not used by the task '{self.task}'")
        require_region(self, self.region, validate_splits(self, self.splits, SCORES))
        for *_, cut in self.splits:
            self.require_given(
                "splits",
                0 < cut < regions.SIDE_LENGTH,
                f"must cut between 0 and {regions.SIDE_LENGTH}; got {cut}",
            )
        self.require_given(
            "splits",
            self.task != "rebuild" or len(self.splits) > 1,
            "must have 2 or more entries for 'rebuild'; got 1",
        )
        if self.sizes or self.means:
            self.require_given(
                "task",
                self.task == "rebuild",
                f"must be 'rebuild' with 'sizes' and 'means'; got '{self.task}'",
            )
            for name, values in (("sizes", self.sizes), ("means", self.means)):
                requirement = (
                    f"must have an entry for each of the {len(self.splits) + 1} leaves; got {len(values)}"
                )
                self.require_given(name, len(values) == len(self.splits) + 1, requirement)
        for index, diagram in enumerate(self.offered, 1):
            self._validate_diagram(index, diagram)

    def _validate_diagram(self, index: int, diagram: Diagram) -> None:
        def require_option(condition: object, requirement: str) -> None:
            self.require_given("offered", condition, f"must {requirement}; option {index} does not")

        require_option(
            diagram and all(len(region) >= 6 and len(region) % 2 == 0 for region in diagram),
            "list x and y for 3 or more corners of each region",
        )
        require_option(self.offered.count(diagram) == 1, "hold options that differ from each other")
        if self.task == "possible":
            require_option(regions.is_tiling(diagram), "cover the square with no gap or overlap")
        else:
            expected = 1 if self.task == "region" else len(self.splits) + 1
            require_option(
                len(diagram) == expected and all(map(regions.is_rectangle, diagram)),
                f"hold {plural(expected, 'rectangle')} in each option",
            )

    def solve(self) -> Asks:
        self.scenario, self.tree = TREE_SCENARIOS.get(self.portfolio), Tree(self.splits)
        self.path = self.tree.find_path(self.tree.leaves[self.region - 1])
        self.boxes = list(map(regions.compute_bounding_box, regions.compute_diagram(self.tree)))
        match self.task:
            case "possible":
                yield from self._solve_possible()
            case "region":
                yield from self._solve_match(regions.list_region_variants(self.path))
            case "diagram":
                yield from self._solve_match(regions.list_diagram_variants(self.tree))
            case "rebuild":
                yield from self._solve_rebuild()
            case _:
                assert_never(self.task)

    def _solve_possible(self) -> Asks:
        self.option_mistakes = [{regions.find_violation(diagram) or ""} - {""} for diagram in self.offered]
        yield from self._ask_option()

    def _solve_match(self, variants: dict[Diagram, set[str]]) -> Asks:
        self.offered = self.offered or tuple(sorted(list(variants)[: DISTRACTOR_COUNT + 1]))
        self.option_mistakes = [regions.find_variant_mistakes(variants, diagram) for diagram in self.offered]
        yield from self._ask_option()

    def _ask_option(self) -> Asks:
        correct_count = self.option_mistakes.count(set())
        self.require_given(
            "offered", correct_count == 1, f"must hold one correct option; got {correct_count}"
        )
        self.key = self.option_mistakes.index(set()) + 1
        self.option_boxes = [regions.compute_bounding_box(diagram[0]) for diagram in self.offered]
        mistakes: dict[str, int] = {}
        for option, mistake_ids in sorted(enumerate(self.option_mistakes, 1), key=lambda pair: len(pair[1])):
            if unused := mistake_ids - {*mistakes, regions.UNNAMED_MISTAKE, "allowed-no-later-cut"}:
                mistakes[min(unused)] = option
        self.additional_mistakes = {
            name: sorted(self.option_mistakes[option - 1] - {name}) for name, option in mistakes.items()
        }
        yield choice(self.task, self.key, range(1, len(self.offered) + 1), ordered=True, mistakes=mistakes)

    def _solve_rebuild(self) -> Asks:
        cuts = self.tree.splits
        self.prefer(len(set(cuts.values())) == len(cuts))
        boxes = self.boxes
        self.leaf_indexes_by_depth = []  # the leaves below each node on the path to `region`
        while len(boxes) > 1:
            self.leaf_indexes_by_depth.append(sorted(map(self.boxes.index, boxes)))
            full_cuts = regions.find_full_cuts(boxes)
            self.require_given(
                "splits",
                len(full_cuts) == 1,
                f"must give regions that fix the path to R{self.region}; {len(full_cuts)} cuts fit one node",
            )
            boxes = next(side for side in full_cuts[0] if self.boxes[self.region - 1] in side)
        names = {node: f"x{index + 1}<{format_plain_number(cut)}" for node, (index, cut) in cuts.items()}
        mistakes = {"cut-stops-short": names[min(set(cuts) - {1})], "started-from-last-cut": names[max(cuts)]}
        yield choice(
            "root", names[1], dict.fromkeys(names.values()), intermediate=bool(self.sizes), mistakes=mistakes
        )
        if self.sizes:
            yield from self._ask_pruned_prediction()
            return
        inner_sides = sum(bool(0 < edge < regions.SIDE_LENGTH) for edge in self.boxes[self.region - 1])
        yield count(
            "depth", len(self.path), mistakes={"counted-sides": inner_sides, "counted-all-cuts": len(cuts)}
        )

    def _ask_pruned_prediction(self) -> Asks:
        self.require_given(
            "region",
            len(self.path) > PRUNED_DEPTH,
            f"must be more than {PRUNED_DEPTH} splits below the root, to be pruned; got {len(self.path)}",
        )
        groups = [*self.leaf_indexes_by_depth, [self.region - 1]]
        self.sizes_by_depth = [[self.sizes[index] for index in group] for group in groups]
        self.means_by_depth = [[self.means[index] for index in group] for group in groups]
        self.predictions = predictions = list(
            map(compute_pooled_mean, self.sizes_by_depth, self.means_by_depth, strict=True)
        )
        mistakes = {
            "unweighted-leaves": mean(self.means_by_depth[PRUNED_DEPTH]),
            "pruned-too-far": predictions[PRUNED_DEPTH - 1],
            "kept-original-leaf": predictions[-1],
            "pruned-too-little": predictions[PRUNED_DEPTH + 1],
            "pruned-to-root": predictions[0],
        }
        self.prefer(mistakes["unweighted-leaves"] != predictions[PRUNED_DEPTH])
        yield number("prediction", predictions[PRUNED_DEPTH], unit=self.scenario.y.unit, mistakes=mistakes)

    def tree_figure(self) -> Figure:
        """Return the tree, with its leaves named R1, R2 and so on."""
        return build_tree_figure(self.tree, SCORES, name_regions(self.tree))

    def partition_figure(self) -> Figure:
        """Return the partition that the tree produces."""
        return Figure([regions.build_diagram_panel(regions.compute_diagram(self.tree))])

    def offered_figure(self) -> Figure:
        """Return a panel for each diagram in `offered`."""
        named, numbered = self.task == "diagram", enumerate(self.offered, 1)
        return Figure(
            [regions.build_diagram_panel(diagram, f"Diagram {n}", named=named) for n, diagram in numbered]
        )
