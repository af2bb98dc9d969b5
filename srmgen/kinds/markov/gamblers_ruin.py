"""The probability that a fund, which gains or loses a fixed amount each round, reaches a goal before 0."""

from typing import Self

from sympy import Rational

from srmgen.kinds import Asks, Kind, Number, Random, count, given, number
from srmgen.kinds.core.rounding_error import compute_rounding_error
from srmgen.kinds.core.validation.lists import require_members
from srmgen.kinds.markov._parts import PROBABILITY
from srmgen.stats.exact import rounded
from srmgen.stats.probability.markov import compute_success_probability

VARIANTS_BY_LEVEL = frozendict(
    {1: ("success", "ruin"), 2: ("success", "ruin", "least"), 3: ("gap", "ruin", "split")}
)
VARIANTS = ("success", "ruin", "least", "gap", "split")
SCENARIOS = ("gambler", "players", "trader", "fund")
WIN_PROBABILITIES = (Rational(2, 5), Rational(3, 5), Rational(1, 3), Rational(2, 3))
BETS = (5, 10, 20, 25, 50, 100)
GOAL_RANGE = (5, 8)  # in bets, as are the next three
FAIR_GOAL_RANGE = (7, 20)
EVEN_GOALS = (6, 8, 10)
LEAST_GOAL_RANGE = (9, 12)
LEAST_WIN_PROBABILITIES = (Rational(2, 5), Rational(5, 11), Rational(6, 11), Rational(4, 7))
MIN_LEAST_STAKE = 4
MIN_SPLIT_STAKE = 5
MAX_PAST_ROUNDS = 3  # of each outcome
MAX_GOAL = 20


class GamblersRuin(Kind):
    """Variants: `success` or `ruin`, the `least` stake for a target, the `gap` from doubling the bet, or the
    best `split` of the stake between two fair games.
    """

    variant: str = given(f"One of {', '.join(VARIANTS)}")
    win: Number = given("Probability of a gain in one round", minimum=0.1, maximum=0.9)
    goal: int = given("The goal, in bets", minimum=3, maximum=MAX_GOAL)
    stake: int = given("The starting amount, in bets; not used by 'least'", default=1, minimum=1)
    bet: int = given("The gain or loss in one round, in dollars", default=10, minimum=1)
    wins: int = given("Rounds already won, for 'success' and 'ruin'", default=0, minimum=0)
    losses: int = given("Rounds already lost, for 'success' and 'ruin'", default=0, minimum=0)
    required: Number | None = given(
        "Required success probability, for 'least'", default=None, above=0, below=1
    )
    scenario: str = given(f"One of {', '.join(SCENARIOS)}", default="gambler")

    @classmethod
    def draw(cls, rng: Random, level: int) -> Self:
        variant = rng.choice(VARIANTS_BY_LEVEL[level])
        win = Rational(1, 2) if level == 1 else rng.choice(WIN_PROBABILITIES)
        goal = rng.integer(*(FAIR_GOAL_RANGE if level == 1 else GOAL_RANGE))
        stake, wins, losses, required = rng.integer(2, goal - 2), 0, 0, None
        if variant == "gap":
            goal = rng.choice(EVEN_GOALS)
            stake = 2 * rng.integer(1, goal // 2 - 1)
        elif variant == "least":
            win, goal = rng.choice(LEAST_WIN_PROBABILITIES), rng.integer(*LEAST_GOAL_RANGE)
            least = rng.integer(MIN_LEAST_STAKE, goal - 2)
            below, above = (compute_success_probability(1 / win - 1, i, goal) for i in (least - 1, least))
            stake, required = 1, rounded((below + above) / 2, 2)
        elif variant == "split":
            win, goal = Rational(1, 2), rng.integer(*FAIR_GOAL_RANGE)
            stake = rng.integer(MIN_SPLIT_STAKE, goal - 1)
        elif level == 3:
            wins, losses = rng.sample(range(1, MAX_PAST_ROUNDS + 1), 2)
        return cls(
            variant=variant,
            win=win,
            goal=goal,
            stake=stake,
            bet=rng.choice(BETS),
            wins=wins,
            losses=losses,
            required=required,
            scenario=rng.choice(SCENARIOS),
        )

    def validate_givens(self) -> None:
        require_members("variant", [self.variant], VARIANTS)
        require_members("scenario", [self.scenario], SCENARIOS)
        self.require_given("stake", self.stake < self.goal, f"must be below 'goal'; got {self.stake}")
        if self.variant == "gap":
            for name, value in (("stake", self.stake), ("goal", self.goal)):
                self.require_given(name, value % 2 == 0, f"must be even in the variant 'gap'; got {value}")
        if self.variant in ("gap", "least"):
            self.require_given("win", 2 * self.win != 1, f"must not be 0.5 in the variant {self.variant!r}")
        if self.variant == "split":
            self.require_given(
                "win", 2 * self.win == 1, f"must be 0.5 in the variant 'split'; got {self.win}"
            )
            self.require_given("stake", self.stake > 1, "must be at least 2 in the variant 'split'")
        if self.variant not in ("success", "ruin"):
            for name in ("wins", "losses"):
                self.require_given(
                    name, not getattr(self, name), f"must be 0 in the variant {self.variant!r}"
                )

    def solve(self) -> Asks:
        self.odds = (1 - self.win) / self.win
        self.current = self.stake + self.wins - self.losses
        requirement = f"and 'losses' must leave an amount between 0 and 'goal'; got {self.current} bets"
        self.require_given("wins", 0 < self.current < self.goal, requirement)
        if self.variant == "least":
            yield from self._solve_least()
        elif self.variant == "gap":
            yield from self._solve_gap()
        elif self.variant == "split":
            yield from self._solve_split()
        else:
            yield from self._solve_outcome()

    def _compute_outcome(self, odds: Number, stake: int, goal: int) -> Number:
        """Return the asked outcome's probability for the loss `odds`, from `stake` with `goal`."""
        success = compute_success_probability(odds, stake, goal)
        return 1 - success if self.variant == "ruin" else success

    def _solve_outcome(self) -> Asks:
        odds, current, goal = self.odds, self.current, self.goal
        self.key = self._compute_outcome(odds, current, goal)
        mistakes = {
            "stake-not-updated": self._compute_outcome(odds, self.stake, goal),
            "odds-inverted": self._compute_outcome(1 / odds, current, goal),
            "fair-formula-when-unfair": self._compute_outcome(1, current, goal),
            "other-outcome": 1 - self.key,
            "goal-as-gain": self._compute_outcome(odds, current, goal + current),
            "counted-states": self._compute_outcome(odds, current + 1, goal + 1) if odds == 1 else None,
        }
        yield number(self.variant, self.key, mistakes=mistakes, **PROBABILITY)

    def _solve_gap(self) -> Asks:
        odds, stake, goal = self.odds, self.stake, self.goal
        self.single = compute_success_probability(odds, stake, goal)
        self.double = compute_success_probability(odds, stake // 2, goal // 2)
        self.key = abs(self.double - self.single)
        mistakes = {
            "one-plan-only": self.double,
            "goal-not-rescaled": abs(compute_success_probability(odds, stake // 2, goal) - self.single),
            "doubled-units": abs(compute_success_probability(odds, 2 * stake, 2 * goal) - self.single),
            "fair-baseline": abs(Rational(stake, goal) - self.single),
        }
        tolerance = compute_rounding_error(self.single, self.double)
        yield number("gap", self.key, low=0, high=1, within=tolerance, mistakes=mistakes)

    def _solve_split(self) -> Asks:
        self.stakes = (self.stake // 2, self.stake - self.stake // 2)
        first, second = (compute_success_probability(1, stake, self.goal) for stake in self.stakes)
        self.key = first * second
        mistakes = {
            "added-probabilities": first + second,
            "either-account": 1 - (1 - first) * (1 - second),
            "one-account": second,
            "stake-not-divided": (first + second) ** 2,
        }
        yield number("split", self.key, mistakes=mistakes, **PROBABILITY)

    def _find_least_stake(self, odds: Number, required: Number) -> int:
        """Return the least stake whose success probability reaches `required`, for the loss `odds`."""
        stakes = range(1, self.goal + 1)
        return next(i for i in stakes if compute_success_probability(odds, i, self.goal) >= required)

    def _solve_least(self) -> Asks:
        required = self.required or 0
        self.require_given("required", required, "is required by the variant 'least'")
        self.least = self._find_least_stake(self.odds, required)
        self.require_given(
            "required", self.least < self.goal, f"must be attainable below 'goal'; got {required}"
        )
        self.bracket = {
            stake: compute_success_probability(self.odds, stake, self.goal)
            for stake in (self.least - 1, self.least)
        }
        mistakes = {
            "fair-formula-when-unfair": self._find_least_stake(1, required),
            "odds-inverted": self._find_least_stake(1 / self.odds, required),
            "rounded-down": self.least - 1,
            "target-as-ruin": self._find_least_stake(self.odds, 1 - required),
        }
        amounts = {name: stake * self.bet for name, stake in mistakes.items()}
        yield count("least", self.least * self.bet, mistakes=amounts)
