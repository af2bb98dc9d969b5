"""The class share and the vote among a new case's nearest neighbors."""

from collections.abc import Sequence
from itertools import product
from statistics import multimode
from typing import Self

from srmgen.kinds import Asks, Kind, Matrix, Number, Random, Vector, choice, count, given, number, require
from srmgen.kinds.core.pinning import MAX_LIST_LENGTH
from srmgen.kinds.core.validation.matrices import require_row_length
from srmgen.kinds.knn._neighbors import require_neighbors
from srmgen.scenarios.classification import draw_categorical_scenario_id
from srmgen.scenarios.scenario import CATEGORICAL_SCENARIOS
from srmgen.stats.exact import centred, dot, mean, subtracted, sum_of_squares, total, vector
from srmgen.stats.prediction import compute_neighbor_mean, find_nearest_indices, is_inside_predictor_ranges

CLASS_INDEXES = (1, 0, 2, 3)  # by the code in `events`
NEIGHBOR_COUNTS = (3, 5, 5)  # odd, so that no vote ties
STANDARD_DEVIATIONS = (4, 1)
MAX_COORDINATES = (12, 9)
MAX_STANDARDIZED_COORDINATE = 5
NON_NEIGHBOR_COUNT = 4


def _compute_differences(
    query: Vector, points: Sequence[Vector], scales: Sequence[Number] = ()
) -> list[Vector]:
    differences = [subtracted(point, query) for point in points]
    return (
        [tuple(a / scale for a, scale in zip(difference, scales, strict=True)) for difference in differences]
        if scales
        else differences
    )


class Classify(Kind):
    """Count the votes of the `k` nearest neighbors, and predict the class of `query`."""

    points: Matrix = given("Predictor values, a row for each training case", length=(2, MAX_LIST_LENGTH))
    events: Vector = given(
        "Class of each case: 1 for the first, 0 for the second, 2 for the third, 3 for the fourth",
        minimum=0,
        maximum=3,
        whole=True,
    )
    query: Vector = given("Predictor values of the new case", length=(1, MAX_LIST_LENGTH))
    k: int = given("Number of neighbors", minimum=1)
    scales: Vector = given("Standard deviation by which each predictor is divided", default=(), above=0)
    scenario: str = given("Id of a scenario in settings/categorical.toml", default="lapse")

    @classmethod
    def draw(cls, rng: Random, level: int) -> Self:
        k, scales = rng.choice(NEIGHBOR_COUNTS), rng.shuffled(STANDARD_DEVIATIONS) * (level == 3)
        maximums = [
            min(MAX_COORDINATES[0], MAX_STANDARDIZED_COORDINATE * scale) for scale in scales
        ] or MAX_COORDINATES[:level]
        cells = product(*(range(1, maximum + 1) for maximum in maximums))
        query, *points = map(vector, rng.sample(cells, 1 + k + NON_NEIGHBOR_COUNT))
        require(is_inside_predictor_ranges(query, points))
        neighbors = (
            find_nearest_indices(
                [sum_of_squares(difference) for difference in _compute_differences(query, points, scales)], k
            )
            or []
        )
        require(neighbors)
        # The classes are about equal in size, so their totals do not reveal the vote.
        votes = rng.integer(1, k - 1)
        others = [index for index in range(len(points)) if index not in neighbors]
        first_class_rows = rng.sample(neighbors, votes) + rng.sample(
            others, len(points) // 2 + rng.integer(0, 1) - votes
        )
        events = vector(int(index in first_class_rows) for index in range(len(points)))
        covariance = dot(centred(events), [point[0] for point in points])
        return cls(
            points=tuple(points),
            events=events,
            query=query,
            k=k,
            scales=vector(scales),
            scenario=draw_categorical_scenario_id(rng, x_slope=covariance, probabilities=[mean(events)]),
        )

    def validate_givens(self) -> None:
        self.require_equal_lengths("points", "events")
        self.require_equal_lengths("query", *["scales"] * bool(self.scales))
        require_row_length(self, "points", len(self.query))

    def solve(self) -> Asks:
        self.scenario_record, k = CATEGORICAL_SCENARIOS.get(self.scenario), self.k
        self.classes = [CLASS_INDEXES[int(event)] for event in self.events]
        self.class_names = self.scenario_record.get_nominal_class_names(max(1, *self.classes) + 1)
        events = [int(index == 0) for index in self.classes]
        differences, raw_differences = (
            _compute_differences(self.query, self.points, self.scales),
            _compute_differences(self.query, self.points),
        )
        self.indicators, self.raw_differences = events, raw_differences
        self.differences, self.distances = (
            differences,
            [sum_of_squares(difference) for difference in differences],
        )
        self.neighbors = require_neighbors(self, self.distances, k)
        self.neighbor_classes = [self.classes[index] for index in self.neighbors]
        predicted = self._predict_class(self.distances, k)
        self.votes = total(events[index] for index in self.neighbors)
        self.share = share = self.votes / k
        self.prefer(predicted is not None and 0 < share < 1)
        raw_distances = [sum_of_squares(difference) for difference in raw_differences]
        unscaled = compute_neighbor_mean(events, raw_distances, k)
        self.prefer(not self.scales or unscaled != share)
        mistakes = {
            "not-standardized": unscaled,
            "manhattan-distance": compute_neighbor_mean(
                events, [total(map(abs, difference)) for difference in differences], k
            ),
            "first-predictor-only": compute_neighbor_mean(
                events, [abs(difference[0]) for difference in differences], k
            ),
            "other-class": 1 - share,
            "wrong-k": compute_neighbor_mean(events, self.distances, k - 1),
            "voted-over-all-points": mean(events),
        }
        voter_counts = {"wrong-k": k - 1, "voted-over-all-points": len(events)}
        counts = {
            name: mistaken_share and mistaken_share * voter_counts.get(name, k)
            for name, mistaken_share in mistakes.items()
        }
        yield count("votes", self.votes, high=k, mistakes=counts)
        yield number(
            "share",
            share,
            unit="probability",
            free_only=True,
            follows=lambda votes: votes / k,
            mistakes=mistakes,
        )
        if predicted is not None:
            class_mistakes = {
                "not-standardized": self._predict_class(raw_distances, k),
                "voted-over-all-points": self._predict_class(self.distances, len(events)),
            }
            yield choice(
                "class", predicted, range(len(self.class_names)), ordered=True, mistakes=class_mistakes
            )

    def _predict_class(self, distances: Sequence[Number], k: int) -> int | None:
        """Return the index of the most common class among the `k` nearest rows, or None for a tie."""
        modes = multimode(self.classes[index] for index in find_nearest_indices(distances, k) or [])
        return modes[0] if len(modes) == 1 else None
