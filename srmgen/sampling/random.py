"""Seeded random streams that are the same on every platform and version.

numpy keeps its bit generators stable but not its Generator methods, so draws are made from raw words.
"""

from collections.abc import Iterable, Iterator, Sequence
from hashlib import blake2b
from itertools import compress, repeat
from operator import length_hint
from sys import maxsize

from numpy.random import PCG64
from sympy import Rational

from srmgen.stats.conversions import create_rational, round_to_integer_ratio

STREAM_SEED_BITS = 45  # nine base-32 characters of a problem code
WORD_BATCH_SIZE = 64  # amortizes the cost of a numpy call
MANTISSA_BITS = 53  # of a float
NORMAL_TERM_COUNT = 12  # a sum of 12 uniforms has variance 1


class SampleRejectedError(Exception):
    """The sample violates a constraint. The caller redraws from the same stream."""


class TieError(SampleRejectedError):
    """Two or more options are tied for best."""


def require(condition: object, reason: str = "the draw is unsuitable") -> None:
    """Raise SampleRejectedError with `reason` unless `condition` is true."""
    if not condition:
        raise SampleRejectedError(reason)


def derive_stream_seed(*names: object) -> int:
    """Hash `names` to one problem's seed, which reveals neither the set's seed nor another problem's."""
    digest = blake2b("\0".join(map(str, names)).encode(errors="surrogatepass"), digest_size=8).digest()
    return int.from_bytes(digest) >> (64 - STREAM_SEED_BITS)


def _iterate_raw_words(stream_seed: int, offset: int) -> Iterator[int]:
    bit_generator = PCG64(stream_seed)
    if offset:
        bit_generator.advance(offset)
    while True:
        yield from bit_generator.random_raw(WORD_BATCH_SIZE).tolist()


class Random:
    """The deterministic random stream for `stream_seed`, starting after `offset` words."""

    def __init__(self, stream_seed: int, offset: int = 0) -> None:
        self._countdown = repeat(True, maxsize - offset)  # counts the words without a Python call for each
        self._next_word = compress(_iterate_raw_words(stream_seed, offset), self._countdown).__next__

    def integer(self, low: int, high: int) -> int:
        """Draw an integer from `low` to `high` inclusive. An empty range rejects the sample."""
        if low > high:
            raise SampleRejectedError(f"integer() requires low <= high; got low={low}, high={high}")
        return int(low) + self._next_word() % (int(high) - int(low) + 1)

    def sign(self) -> int:
        """Draw -1 or 1."""
        return self.choice((-1, 1))

    def chance(self, probability: float = 0.5) -> bool:
        """Return True with `probability`."""
        return self.uniform() < probability

    def number(self, low: Rational | float, high: Rational | float, step: Rational | float = 1) -> Rational:
        """Draw an exact multiple of `step` from `low` to `high`. The float 0.1 is read as 1/10."""
        (a, b), (c, d), (p, q) = map(round_to_integer_ratio, (low, high, step))
        return create_rational(self.integer(-(-a * q // (b * p)), c * q // (d * p)) * p, q)

    def numbers(
        self, count: int, low: Rational | float, high: Rational | float, step: Rational | float = 1
    ) -> tuple[Rational, ...]:
        """Draw `count` independent multiples of `step` from `low` to `high`."""
        return tuple(self.number(low, high, step) for _ in range(count))

    def signed(self, low: Rational | float, high: Rational | float, step: Rational | float = 1) -> Rational:
        """Draw a multiple of `step` with a random sign and a magnitude from `low` to `high`."""
        return self.sign() * self.number(low, high, step)

    def choice[Item](self, items: Sequence[Item]) -> Item:
        """Draw one of `items` uniformly."""
        return items[self.integer(0, len(items) - 1)]

    def weighted[Item](self, items: Sequence[Item], weights: Sequence[float]) -> Item:
        """Draw one of `items` with probability proportional to its entry in `weights`."""
        remaining_weight = self.uniform() * sum(weights)
        for item, weight in zip(items, weights, strict=True):
            remaining_weight -= weight
            if remaining_weight < 0:
                return item
        return items[-1]

    def sample[Item](self, items: Iterable[Item], count: int) -> list[Item]:
        """Draw `count` of `items` without replacement, in random order."""
        pool = list(items)
        return [pool.pop(self.integer(0, len(pool) - 1)) for _ in range(count)]

    def shuffled[Item](self, items: Iterable[Item]) -> list[Item]:
        """Return `items` as a list in random order."""
        pool = list(items)
        return self.sample(pool, len(pool))

    def uniform(self, low: float = 0.0, high: float = 1.0) -> float:
        """Draw a float from `low` to `high`. Use `number` for a value that is printed."""
        return low + (high - low) * self._draw_mantissa() / 2**MANTISSA_BITS

    def normal(self, mean: float = 0.0, sd: float = 1.0) -> float:
        """Draw an approximately normal float with `mean` and `sd`, for figures only.

        A sum of uniforms avoids libm, whose last digit depends on the platform.
        """
        total = sum(self._draw_mantissa() for _ in range(NORMAL_TERM_COUNT)) / 2**MANTISSA_BITS
        return mean + sd * (total - NORMAL_TERM_COUNT / 2)

    def _draw_mantissa(self) -> int:
        return self._next_word() >> (64 - MANTISSA_BITS)


def get_stream_offset(rng: Random) -> int:
    """Return the `offset` at which a new `Random` with the same seed continues the stream of `rng`."""
    return maxsize - length_hint(rng._countdown)
