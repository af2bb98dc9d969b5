"""Claims that compare a value with a threshold, for statements about one scenario."""

from srmgen.sampling.random import Random
from srmgen.stats.exact import Number, as_fraction, exact, rounded

THRESHOLD_FACTORS = (0.85, 0.92, 1.08, 1.15)


def draw_threshold(rng: Random, value: Number | float, places: int = 1) -> Number:
    """Draw from `rng` a number with `places` decimals that lies near `value`, on either side."""
    return rounded(float(value) * rng.choice(THRESHOLD_FACTORS), places)


def build_comparison_claims(
    value: Number | float, threshold: Number, margin: Number | float = 0
) -> dict[str, object]:
    """Return the truth of the claims "above" and "below", which compare `value` with `threshold`.

    Both are false if the two differ by at most `margin`, and their idea is then not used.
    """
    if not isinstance(value, float):
        value = exact(as_fraction(value))  # sympy evaluates an irrational several times in each comparison.
    return {"above": value > threshold + margin, "below": value < threshold - margin}
