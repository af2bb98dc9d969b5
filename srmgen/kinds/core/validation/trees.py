"""Validation of pinned splits, cases and class codes, for trees and ensembles."""

from collections.abc import Iterable, Sequence

from srmgen.kinds.core.kind import Kind
from srmgen.scenarios.scenario import MAX_CLASS_COUNT
from srmgen.scenarios.variables import Variable
from srmgen.stats.exact import Matrix, Number
from srmgen.stats.trees import Cuts, Splits, Tree

MAX_SPLIT_COUNT = 20


def validate_cases(
    kind: Kind, name: str, cases: Matrix, predictors: Sequence[Variable]
) -> Sequence[Variable]:
    """Require each of `cases` to hold values of the same leading `predictors`, and return those."""
    lengths = sorted({len(case) for case in cases})
    kind.require_given(
        name,
        len(lengths) == 1 and 1 <= lengths[0] <= len(predictors),
        f"must hold the same 1 to {len(predictors)} predictors for each case; got lengths {lengths}",
    )
    for case in cases:
        for x, value in zip(predictors, case, strict=False):
            kind.require_given(
                name, not x.levels or value in (0, 1), f"must code {x.name} as 0 or 1; got {value}"
            )
    return predictors[: lengths[0]]


def validate_cuts(kind: Kind, name: str, cuts: Cuts, predictors: Sequence[Variable]) -> None:
    """Require each of `cuts` to test one of `predictors`, and to separate its levels if it has any."""
    for index, cut in cuts:
        kind.require_given(
            name, 0 <= index < len(predictors), f"must use predictors 0 to {len(predictors) - 1}; got {index}"
        )
        x = predictors[index]
        kind.require_given(
            name, not x.levels or 0 < cut <= 1, f"must cut the two levels of {x.name} at 1; got {cut}"
        )


def require_both_sides(kind: Kind, cuts: Cuts, cases: Matrix) -> None:
    """Require each of the given 'cuts' to have at least one of `cases` on either side."""
    for index, cut in cuts:
        column = [case[index] for case in cases]
        kind.require_given(
            "cuts",
            min(column) < cut <= max(column),
            f"must each divide 'cases'; predictor {index} is cut at {cut}, with every case on one side",
        )


def validate_splits(kind: Kind, splits: Splits, predictors: Sequence[Variable]) -> Tree:
    """Require the given 'splits' to form a tree whose every node can be reached, and return it."""
    validate_cuts(kind, "splits", tuple(split[1:] for split in splits), predictors)
    tree, nodes = Tree(splits), [split[0] for split in splits]
    for node, index, cut in splits:
        kind.require_given(
            "splits", nodes.count(node) == 1, f"must split each node once; node {node} is repeated"
        )
        kind.require_given(
            "splits",
            node in tree.nodes,
            f"must start at node 1, with children 2k and 2k + 1 of node k; node {node} has no parent",
        )
        for step in tree.find_path(node):
            is_inside = not predictors[index].levels and (cut < step.cut if step.is_below else cut > step.cut)
            kind.require_given(
                "splits",
                step.predictor != index or is_inside,
                f"must leave every branch reachable; node {node} cuts at {cut}, under a cut at {step.cut}",
            )
    return tree


def require_region(kind: Kind, region: int, tree: Tree) -> None:
    """Require `region`, counted from 1, to be a leaf of `tree`."""
    leaf_count = len(tree.leaves)
    kind.require_given(
        "region", region <= leaf_count, f"must be at most the number of leaves, {leaf_count}; got {region}"
    )


def require_class_codes(kind: Kind, name: str, codes: Iterable[Number]) -> None:
    """Require each of `codes`, from the given `name`, to be a class index below `MAX_CLASS_COUNT`."""
    for code in codes:
        kind.require_given(
            name,
            code in range(MAX_CLASS_COUNT),
            f"must hold classes coded from 0 to {MAX_CLASS_COUNT - 1}; got {code}",
        )


def count_classes(codes: Iterable[Number]) -> int:
    """Return the number of classes that `codes` imply, which is at least 2."""
    return int(max(1, *codes)) + 1
