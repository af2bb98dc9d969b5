"""From centered or orthogonal terms to raw powers, and the quantities that do not change."""

from typing import Self

from srmgen.kinds import Asks, Kind, Number, Random, Setting, Vector, choices, given, number, polynomial_in_x
from srmgen.kinds.core.pinned_parts import MAX_ROMAN_ITEM_COUNT
from srmgen.kinds.core.validation.lists import require_distinct, require_members
from srmgen.kinds.polynomial._limits import MAX_SINGLE_DIGIT_DEGREE
from srmgen.sampling.polynomials import draw_polynomial_coefficients
from srmgen.scenarios.regression import draw_scenario_for_curve
from srmgen.stats.polynomials import evaluate, expanded

UNCHANGED_QUANTITIES = ["fitted-values", "rss", "top-coefficient", "top-t", "r2", "intervals"]
CHANGED_QUANTITIES = ["intercept", "linear-coefficient", "linear-t", "correlation"]
DEGREE_BY_LEVEL = frozendict({1: 2, 2: 2, 3: 3})
CENTER_RANGE_BY_LEVEL = frozendict({1: (2, 8), 2: (2, 8), 3: (2, 4)})  # a cubic needs the center's cube
MAX_CENTERED_X = 4
HALF_WIDTHS = (2, 3, 5, 6)  # each gives an integer offset
QUANTITY_COUNT = 4
KNOWN_DISTANCES = (-2, 2)  # of known_x from the center, within every half-width


def _absorb_offset(coefficients: Vector, offset: Number) -> Vector:
    """Return `coefficients` with the `offset` of the squared term moved into the constant."""
    return (coefficients[0] - offset * coefficients[2], *coefficients[1:])


class Recentre(Kind):
    """Expand a polynomial in (x − `centre`), whose squared term may have an `offset`, in powers of x."""

    setting: Setting
    coefficients: Vector = given(
        "Coefficients of the powers of (x − 'centre'), constant first",
        length=(3, MAX_SINGLE_DIGIT_DEGREE + 1),
    )
    centre: Number = given("Value subtracted from x")
    quantities: tuple[str, ...] = given(
        "Names of the quantities offered as unchanged, such as rss or intercept"
    )
    offset: Number = given(
        "Value subtracted from the squared term to make it orthogonal to the constant", default=0, minimum=0
    )
    known_x: Number | None = given(
        "Value of x at which the fitted value is printed, in place of the first-degree coefficient",
        default=None,
    )

    @classmethod
    def draw(cls, rng: Random, level: int) -> Self:
        center = rng.number(*CENTER_RANGE_BY_LEVEL[level])
        coefficients = draw_polynomial_coefficients(rng, DEGREE_BY_LEVEL[level], MAX_CENTERED_X)
        half_width = rng.choice([width for width in HALF_WIDTHS if width <= center])
        # The mean of (x - center)² over the integers within `half_width` of the center.
        offset = half_width * (half_width + 1) // 3 if level == 2 else 0
        unchanged = rng.sample(UNCHANGED_QUANTITIES, rng.integer(1, QUANTITY_COUNT - 1))
        changed = rng.sample(CHANGED_QUANTITIES, QUANTITY_COUNT - len(unchanged))
        quantities = tuple(rng.shuffled(unchanged + changed))
        curve = expanded(_absorb_offset(coefficients, offset), center)
        setting = draw_scenario_for_curve(rng, curve, [center - half_width, center + half_width])
        # The fitted value at x = 0 would be the constant of the key.
        distances = [distance for distance in KNOWN_DISTANCES if center + distance != 0]
        return cls(
            setting=setting,
            coefficients=coefficients,
            centre=center,
            quantities=quantities,
            offset=offset,
            known_x=center + rng.choice(distances) if level == 3 else None,
        )

    def validate_givens(self) -> None:
        require_members("quantities", self.quantities, UNCHANGED_QUANTITIES + CHANGED_QUANTITIES)
        require_distinct("quantities", self.quantities)
        self.require_given(
            "coefficients", self.coefficients[-1] != 0, "must end with a nonzero coefficient; got 0"
        )
        self.require_given(
            "centre", self.centre != 0 or self.offset != 0, "must not be 0 unless 'offset' is given"
        )
        if self.known_x is not None:
            self.require_given(
                "known_x", self.known_x != self.centre, f"must differ from 'centre'; got {self.known_x}"
            )
            self.require_given("known_x", self.offset == 0, "must be omitted when 'offset' is given")

    def solve(self) -> Asks:
        self.has_offset = self.offset != 0
        yield from self._solve_expansion()
        yield from self._solve_unchanged_quantities()

    def _expand_with_chord_slope(self) -> Vector | None:
        """Return the raw coefficients if the lost one is taken as the slope from `centre` to `known_x`."""
        if self.known_x is None or self.known_fit is None:
            return None
        constant, _, *higher_coefficients = self.coefficients
        chord_slope = (self.known_fit - constant) / (self.known_x - self.centre)
        self.chord_coefficients = (constant, chord_slope, *higher_coefficients)
        return expanded(self.chord_coefficients, self.centre)

    def _solve_expansion(self) -> Asks:
        self.centered_coefficients = b = _absorb_offset(self.coefficients, self.offset)
        self.raw_coefficients = raw = expanded(b, self.centre)
        self.expansions = [expanded([0] * power + [1], self.centre) for power in range(len(b))]
        self.known_fit = None if self.known_x is None else evaluate(raw, self.known_x)
        self.prefer(raw[0] != self.coefficients[0] and raw[1] != b[1] and all(raw))
        chord_expansion, reversed_expansion = self._expand_with_chord_slope(), expanded(b, -self.centre)
        if chord_expansion is not None:
            slope_mistakes = {
                "chord-as-slope": chord_expansion[1],
                "dropped-cross-term": b[1],
                "shift-sign": reversed_expansion[1],
                "dropped-first-degree-term": raw[1] - b[1],
                "dropped-top-term": expanded(b[:-1], self.centre)[1],
            }
            yield number("slope", raw[1], mistakes=slope_mistakes)
        yield polynomial_in_x(
            "raw",
            raw,
            # Among five polynomials, the higher powers could identify the key without the lost coefficient.
            free_only=self.known_x is not None,
            mistakes={
                "chord-as-slope": chord_expansion,
                "dropped-cross-term": (raw[0], *b[1:]),
                "shift-sign": reversed_expansion,
                "kept-intercept": (self.coefficients[0], *raw[1:]),
                "dropped-offset": expanded(self.coefficients, self.centre),
            },
        )

    def _solve_unchanged_quantities(self) -> Asks:
        raw = self.raw_coefficients
        # About a center of 0, the offset changes only the intercept.
        unchanged = UNCHANGED_QUANTITIES + [
            name for name in CHANGED_QUANTITIES if self.centre == 0 and name != "intercept"
        ]
        self.unchanged_quantities = [name for name in self.quantities if name in unchanged]
        self.require_given(
            "quantities", self.unchanged_quantities, f"must include one of {', '.join(unchanged)}"
        )
        for power, name in enumerate(("intercept", "linear-coefficient")):
            if name in self.quantities and name not in unchanged:
                requirement = f"must not include {name}, which these 'coefficients' leave equal by chance"
                self.require_given("quantities", raw[power] != self.coefficients[power], requirement)
        yield choices(
            "same",
            self.unchanged_quantities,
            self.quantities,
            standalone=True,
            intermediate=self.level == 3,  # it takes one step, so level 3 asks for a raw coefficient
            free_only=len(self.quantities) > MAX_ROMAN_ITEM_COUNT,
            mistakes={
                "thought-fits-change": [name for name in self.unchanged_quantities if name.startswith("top")],
                "every-coefficient-changes": [
                    name for name in self.unchanged_quantities if not name.startswith("top")
                ],
                "nothing-changes": self.quantities,
            },
        )
