"""A tree as a figure, with both branches labeled."""

from collections.abc import Mapping, Sequence

from srmgen.figures import Figure, Panel, labels, line
from srmgen.kinds.core.number_text import format_plain_number
from srmgen.scenarios.variables import Variable
from srmgen.stats.trees import Tree


def name_regions(tree: Tree) -> dict[int, str]:
    """Return the name R1, R2, ... of each leaf of `tree`, by node number."""
    return {leaf: f"R{number}" for number, leaf in enumerate(tree.leaves, 1)}


def build_tree_figure(
    tree: Tree, predictors: Sequence[Variable], notes: Mapping[int, str], *, yes_left: bool = True
) -> Figure:
    """Return the figure of `tree`, whose splits refer to `predictors`.

    `notes` holds the label of every leaf, and optionally of inner nodes. `yes_left` puts Yes branches on the
    left.
    """
    questions = {}
    for node, (index, cut) in tree.splits.items():
        x = predictors[index]
        questions[node] = (
            f"{x.name} = {x.levels[0]}?" if x.levels else f"{x.name} < {format_plain_number(cut)}?"
        )
    node_lines = {
        node: [source[node] for source in (notes, questions) if node in source] for node in tree.nodes
    }
    node_x: dict[int, float] = {
        leaf: position if yes_left else -position for position, leaf in enumerate(tree.leaves)
    }
    for node in sorted(tree.splits, reverse=True):
        node_x[node] = (node_x[2 * node] + node_x[2 * node + 1]) / 2
    node_y = {node: -node.bit_length() for node in tree.nodes}
    children = tree.nodes[1:]
    branch_labels = {node: "No" if node % 2 else "Yes" for node in children}
    layers = [line([node_x[node // 2], node_x[node]], [node_y[node] + 1, node_y[node]]) for node in children]
    layers += [
        labels(
            [(node_x[node // 2] + node_x[node]) / 2 for node in children],
            [node_y[node] + 0.48 for node in children],
            branch_labels.values(),
        ),
        labels(
            [node_x[node] for node in tree.nodes],
            node_y.values(),
            ["\n".join(node_lines[node]) for node in tree.nodes],
            boxed=True,
        ),
    ]
    text = [
        "    " * (node.bit_length() - 1)
        + (f"{branch_labels[node]}: " if node > 1 else "")
        + "; ".join(node_lines[node])
        for node in tree.nodes
    ]
    x_range = (min(node_x.values()) - 0.6, max(node_x.values()) + 0.6)
    y_range = (min(node_y.values()) - 0.15, -0.75)
    return Figure([Panel(layers, x_range=x_range, y_range=y_range, axes=False)], "\n".join(text))
