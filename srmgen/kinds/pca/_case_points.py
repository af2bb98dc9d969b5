"""Candidate points for one case, on a biplot that reverses the sign of one component."""

from itertools import product
from math import dist

from srmgen.figures import Figure
from srmgen.kinds import Matrix, Random, Vector, require
from srmgen.kinds.pca._biplot import plot_biplot
from srmgen.stats.exact import multiplied, rounded, scaled, transposed

POINT_NAMES = ("P", "Q", "R", "S", "T")
MATCH_DISTANCE = 0.2  # a point this near to a position is at that position
MIN_SEPARATION = 0.7  # of a drawn point from each axis and diagonal, along an axis
MIN_ARROW_TIP_DISTANCE = 0.6  # keeps the labels of points and arrows apart


def reflect(scores: Vector, component: int) -> Vector:
    """Return the two `scores` with the sign of `component`, 1 or 2, reversed."""
    return multiplied(scores, (-1, 1) if component == 1 else (1, -1))


def list_mistaken_positions(scores: Vector, reflected: int) -> dict[str, Vector]:
    """Return, by mistake id, where a student plots `scores` if the component `reflected` is reversed."""
    return {
        "ignored-reflection": scores,
        "reflected-other-component": reflect(scores, 3 - reflected),
        "reflected-both-components": scaled(scores, -1),
        "axes-swapped": reflect(scores, reflected)[::-1],
    }


def find_point_name(points: Matrix, position: Vector) -> str | None:
    """Return the name of the only one of `points` that is at `position`, or None."""
    names = [
        name
        for name, point in zip(POINT_NAMES, points, strict=False)
        if dist(point, position) < MATCH_DISTANCE
    ]
    return names[0] if len(names) == 1 else None


def _compute_axis_limit(points: Matrix) -> int:
    return max(int(abs(score)) for point in points for score in point) + 2


def _reflect_loadings(loadings: Matrix, reflected: int) -> Matrix:
    return transposed(tuple(reflect(arrow, reflected) for arrow in transposed(loadings)))


def draw_points(rng: Random, loadings: Matrix, scores: Vector, reflected: int) -> Matrix:
    """Draw five of the eight images of `scores` under reflections, so that symmetry reveals nothing.

    They include the true position and the unreflected one, and avoid the arrows of `loadings`.
    """
    a, b = scores = tuple(rounded(score, 1) for score in scores)
    require(min(abs(a), abs(b), abs(abs(a) - abs(b))) >= MIN_SEPARATION)
    images = [multiplied(pair, signs) for pair in ((a, b), (b, a)) for signs in product((1, -1), repeat=2)]
    limit = _compute_axis_limit((scores,))
    tips = [scaled(arrow, limit) for arrow in transposed(_reflect_loadings(loadings, reflected))]
    clear_images = [
        image for image in images if all(dist(image, tip) > MIN_ARROW_TIP_DISTANCE for tip in tips)
    ]
    required = [reflect(scores, reflected), scores]
    others = [image for image in clear_images if image not in required]
    require(set(required) <= set(clear_images) and len(clear_images) >= len(POINT_NAMES))
    return tuple(rng.shuffled([*required, *rng.sample(others, len(POINT_NAMES) - len(required))]))


def plot_points(loadings: Matrix, points: Matrix, reflected: int) -> Figure:
    """Return the biplot of `points`, with the component `reflected` of `loadings` reversed."""
    named_points = dict(zip(POINT_NAMES, points, strict=False))
    return plot_biplot(_reflect_loadings(loadings, reflected), named_points, _compute_axis_limit(points))
