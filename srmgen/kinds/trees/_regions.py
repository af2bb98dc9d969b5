"""Partitions of a square of two scores. A region is a flat tuple of its corners: x, y, x, y, ..."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import product

from srmgen.figures import Panel, labels, line
from srmgen.kinds import Number, Random
from srmgen.kinds.core.number_text import format_plain_number
from srmgen.scenarios.trees import draw_splits
from srmgen.scenarios.variables import Variable
from srmgen.stats.exact import exact
from srmgen.stats.trees import Condition, Tree, compute_predictor_bounds

type Region = tuple[Number, ...]
type Box = tuple[Number, Number, Number, Number]  # left, right, bottom, top
type Diagram = tuple[Region, ...]
SIDE_LENGTH = 10
UNNAMED_MISTAKE = "unnamed"
SCORES = (Variable("x₁", high=SIDE_LENGTH), Variable("x₂", high=SIDE_LENGTH))
PINWHEEL_CUT_RANGES = ((2, 4), (6, 8))  # the lower and upper cut on each axis
CANDIDATE_REGION_COUNT = 5


def build_rectangle(left: Number, right: Number, bottom: Number, top: Number) -> Region:
    """Return the region with edges `left`, `right`, `bottom` and `top`, counterclockwise."""
    return left, bottom, right, bottom, right, top, left, top


def compute_bounding_box(region: Region) -> Box:
    """Return the smallest box that contains `region`."""
    return min(region[::2]), max(region[::2]), min(region[1::2]), max(region[1::2])


def compute_region(path: Sequence[Condition]) -> Region:
    """Return the rectangle that satisfies every condition in `path`."""
    return build_rectangle(
        *compute_predictor_bounds(path, 0, 0, SIDE_LENGTH), *compute_predictor_bounds(path, 1, 0, SIDE_LENGTH)
    )


def compute_diagram(tree: Tree) -> Diagram:
    """Return the region of each leaf of `tree`."""
    return tuple(compute_region(tree.find_path(leaf)) for leaf in tree.leaves)


def _transpose_diagram(diagram: Iterable[Region]) -> Diagram:
    return tuple(
        build_rectangle(bottom, top, left, right)
        for left, right, bottom, top in map(compute_bounding_box, diagram)
    )


def list_region_variants(path: Sequence[Condition]) -> dict[Diagram, set[str]]:
    """Map the region of `path` under each combination of three mistakes to those mistakes' ids.

    The correct region comes first. Using every combination keeps it from being the most typical option.
    """
    variants: dict[Diagram, set[str]] = {}
    names = ("axes-swapped", "lost-ancestor-condition", "branches-reversed")
    for flags in product((False, True), repeat=3):
        *above, last = path
        region = (
            compute_region(
                [*above[: len(above) - flags[1]], last._replace(is_below=last.is_below != flags[2])]
            ),
        )
        mistakes = {name for name, is_made in zip(names, flags, strict=True) if is_made}
        variants.setdefault(_transpose_diagram(region) if flags[0] else region, mistakes)
    return variants


def list_diagram_variants(tree: Tree) -> dict[Diagram, set[str]]:
    """Map the diagram of `tree` under each combination of three mistakes to their ids, correct one first."""
    variants: dict[Diagram, set[str]] = {}
    names = ("axes-swapped", "cut-on-wrong-side", "branches-reversed")
    last = tree.leaves.index(2 * max(tree.splits))
    for flags in product((False, True), repeat=3):
        source = {2: 3, 3: 2} if flags[1] and {2, 3} <= set(tree.splits) else {}
        regions = list(compute_diagram(Tree(tuple((n, *tree.splits[source.get(n, n)]) for n in tree.splits))))
        if flags[2]:
            regions[last], regions[last + 1] = regions[last + 1], regions[last]
        mistakes = {name for name, is_made in zip(names, flags, strict=True) if is_made}
        variants.setdefault(_transpose_diagram(regions) if flags[0] else tuple(regions), mistakes)
    return variants


def find_variant_mistakes(variants: dict[Diagram, set[str]], diagram: Diagram) -> set[str]:
    """Return the mistakes that lead to `diagram`, whichever corner its rectangles start from."""
    normalized = tuple(build_rectangle(*compute_bounding_box(region)) for region in diagram)
    return variants.get(diagram, variants.get(normalized, {UNNAMED_MISTAKE}))


def _list_edges(region: Region) -> list[tuple[Region, Region]]:
    corners = list(zip(region[::2], region[1::2], strict=True))
    return list(zip(corners, corners[1:] + corners[:1], strict=True))


def _compute_double_area(region: Region) -> Number:
    """Return twice the area of `region`, negated if its corners run clockwise."""
    return sum(a * d - b * c for (a, b), (c, d) in _list_edges(region))


def is_rectangle(region: Region) -> bool:
    """Return whether `region` fills its bounding box."""
    return bool(
        abs(_compute_double_area(region))
        == _compute_double_area(build_rectangle(*compute_bounding_box(region)))
    )


def is_tiling(diagram: Diagram) -> bool:
    """Return whether the regions of `diagram` cover the square with no gap or overlap.

    They do when their counterclockwise boundaries add up to the square's, so that inner edges cancel.
    """
    signs = [1 if _compute_double_area(region) > 0 else -1 for region in diagram]
    endpoints: Counter[tuple[Number | None, Region]] = Counter()
    for region, sign in [
        *zip(diagram, signs, strict=True),
        (build_rectangle(0, SIDE_LENGTH, 0, SIDE_LENGTH), -1),
    ]:
        for (a, b), (c, d) in _list_edges(region):
            slope = None if a == c else (d - b) / exact(c - a)
            endpoints[slope, (a, b)] += sign
            endpoints[slope, (c, d)] -= sign
    return all(map(_compute_double_area, diagram)) and not any(endpoints.values())


def find_violation(diagram: Diagram) -> str | None:
    """Return the id of the mistake of accepting `diagram`, or None if binary splitting can produce it."""
    if any(a != c and b != d for region in diagram for (a, b), (c, d) in _list_edges(region)):
        return "allowed-diagonal-cut"
    if not all(map(is_rectangle, diagram)):
        return "allowed-l-shape"
    boxes = list(map(compute_bounding_box, diagram))
    if _is_separable(boxes):
        return None
    return "allowed-no-later-cut" if find_full_cuts(boxes) else "allowed-no-first-cut"


def find_full_cuts(boxes: Sequence[Box]) -> list[tuple[list[Box], list[Box]]]:
    """Return the `boxes` below and above each line that separates them without crossing one."""
    sides = [
        ([box for box in boxes if box[low + 1] <= cut], [box for box in boxes if box[low] >= cut])
        for low in (0, 2)
        for cut in {box[low] for box in boxes}
    ]
    return [(below, above) for below, above in sides if below and len(below) + len(above) == len(boxes)]


def _is_separable(boxes: Sequence[Box]) -> bool:
    cuts = find_full_cuts(boxes)
    return all(map(_is_separable, cuts[0])) if cuts else len(boxes) == 1


def draw_candidate_diagrams(rng: Random) -> tuple[Diagram, ...]:
    """Draw from `rng` five diagrams of five regions, of which a tree can produce exactly one."""
    a, b, c, d = (rng.integer(*bounds) for bounds in PINWHEEL_CUT_RANGES * 2)
    boxes = [
        (0, b, 0, c),
        (b, SIDE_LENGTH, 0, d),
        (a, SIDE_LENGTH, d, SIDE_LENGTH),
        (0, a, c, SIDE_LENGTH),
        (a, b, c, d),
    ]
    diagrams = [
        compute_diagram(Tree(draw_splits(rng, SCORES, CANDIDATE_REGION_COUNT))),
        tuple(build_rectangle(*box) for box in boxes),
    ]
    for slanted in (True, False, rng.chance()):
        *rest, (left, right, bottom, top) = sorted(
            map(
                compute_bounding_box,
                compute_diagram(Tree(draw_splits(rng, SCORES, CANDIDATE_REGION_COUNT - 1))),
            ),
            key=lambda box: min(box[1] - box[0], box[3] - box[2]),
        )
        x, y = (left + right) // 2, (bottom + top) // 2
        halves: list[Region] = (
            [(left, bottom, right, bottom, right, top), (left, bottom, right, top, left, top)]
            if slanted
            else [
                build_rectangle(left, x, bottom, y),
                (x, bottom, right, bottom, right, top, left, top, left, y, x, y),
            ]
        )
        diagrams.append((*(build_rectangle(*box) for box in rest), *halves))
    return tuple(rng.shuffled(diagrams))


def build_diagram_panel(diagram: Diagram, title: str = "", *, named: bool = True) -> Panel:
    """Return a panel of `diagram` with `title`. If `named`, label its regions and cuts."""
    layers = [line([*region[::2], region[0]], [*region[1::2], region[1]]) for region in diagram]
    boxes = list(map(compute_bounding_box, diagram))
    if named:
        names = [f"R{number}" for number in range(1, len(boxes) + 1)]
        layers.append(labels([(b[0] + b[1]) / 2 for b in boxes], [(b[2] + b[3]) / 2 for b in boxes], names))
    x_ticks, y_ticks = (
        [
            (float(tick), format_plain_number(tick))
            for tick in sorted({0, SIDE_LENGTH, *(box[low] for box in boxes if named)})
        ]
        for low in (0, 2)
    )
    return Panel(
        layers,
        x_label="x₁",
        y_label="x₂",
        title=title,
        x_ticks=x_ticks,
        y_ticks=y_ticks,
        x_range=(0, SIDE_LENGTH),
        y_range=(0, SIDE_LENGTH),
    )
