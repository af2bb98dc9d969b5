"""Check results: per-problem violations, and rates that are tested for significance across draws."""

from dataclasses import dataclass, field
from math import log
from typing import NamedTuple

RULE_GROUPS = frozendict(
    {
        "draws": ("error", "time", "repeatable"),
        "grader": ("key", "range", "mistake", "unused", "follows"),
        "arithmetic": ("link", "key", "mistake", "none"),
        "clean": ("signs", "coefficient", "noise", "plural", "leftover", "maths", "figure", "width"),
        "calculator": ("digits", "denominator"),
        "varies": ("repeats", "answer", "tie"),
        "guessing": (
            *("options", "named", "letter", "shortest", "longest"),
            *("roundest", "least-round", "central", "consensus", "wording"),
        ),
    }
)
RULE_NAMES = (*RULE_GROUPS, *(f"{group}.{rule}" for group, rules in RULE_GROUPS.items() for rule in rules))
FAMILYWISE_ERROR_RATE = 0.001  # upper bound on the probability that a run fails any correct kind
MAX_EXCERPT_LENGTH = 140
ALL_KINDS = "all kinds"  # name of the report on rates pooled over kinds


class Violation(NamedTuple):
    """One violation of `rule` in one problem."""

    rule: str  # one of RULE_NAMES
    message: str
    location: str = ""  # violations with the same rule and location are reported as one failure


@dataclass
class Failure:
    """A reported failure of `rule`, with the `code` of a problem that reproduces it."""

    rule: str
    message: str
    code: str | None = None
    count: int | None = None  # number of draws with the violation; None for a rate


@dataclass
class Rate:
    """An observed proportion, `hit_count` / `trial_count`, whose true value must not exceed `limit`."""

    rule: str
    description: str
    hit_count: float
    trial_count: int
    limit: float
    code: str | None = None
    test_count: int = 1  # the number of rates that this one is the maximum of

    def is_significantly_high(self, total_test_count: int) -> bool:
        """Return whether the rate exceeds `limit`, with a Bonferroni correction for `total_test_count`.

        The test is trial_count * KL(rate, limit) > ln(total_test_count / FAMILYWISE_ERROR_RATE), where KL
        is the Bernoulli Kullback-Leibler divergence. This Chernoff bound also holds for fractional hits.
        """
        rate = self.hit_count / self.trial_count
        if rate <= self.limit:
            return False
        divergence = rate * log(rate / self.limit)
        if rate < 1:
            divergence += (1 - rate) * log((1 - rate) / (1 - self.limit))
        return self.trial_count * divergence > log(total_test_count / FAMILYWISE_ERROR_RATE)

    def build_failure(self) -> Failure:
        """Return the failure that reports this rate and its limit."""
        rate = self.hit_count / self.trial_count
        message = f"{self.description} in {rate:.0%} of {self.trial_count} cases (limit {self.limit:.0%})"
        return Failure(self.rule, message, self.code)


@dataclass
class CheckReport:
    """The check results for the kind, lesson or bank `name`."""

    name: str
    exemptions: dict[str, str] = field(default_factory=dict)
    draw_count: int = 0
    link_count: int = 0
    unevaluated_count: int = 0  # numeric sides that could not be evaluated
    unevaluated_example: str = ""
    failures: dict[tuple[str, str], Failure] = field(default_factory=dict)
    rates: list[Rate] = field(default_factory=list)
    # (scope, guessing rule) -> (hit count, trial count), for five-option parts only
    guessing_counts: dict[tuple[str, str], tuple[float, int]] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    command_format: str = "srmgen show {} --solution"  # reproduces a failure, given its `code`

    def add_arithmetic_counts(self, link_count: int, unevaluated_count: int, example: str) -> None:
        """Add `link_count` and `unevaluated_count`. `example` is an unevaluated side, or empty."""
        self.link_count += link_count
        self.unevaluated_count += unevaluated_count
        self.unevaluated_example = self.unevaluated_example or example

    def is_exempt(self, rule: str) -> bool:
        """Return whether `exemptions` contains `rule` or its group."""
        return rule in self.exemptions or rule.partition(".")[0] in self.exemptions

    def add_violations(self, violations: list[Violation], code: str | None) -> None:
        """Count the `violations` of the problem `code`, keeping the first example of each failure."""
        messages = {(item.rule, item.location): item.message for item in reversed(violations)}
        for (rule, location), message in messages.items():
            if not self.is_exempt(rule):
                failure = self.failures.setdefault((rule, location), Failure(rule, message, code, 0))
                failure.count = (failure.count or 0) + 1


def format_excerpt(text: str, start: int = 0, end: int | None = None, margin: int = 25) -> str:
    """Return `text[start:end]` on one line, truncated, with `margin` characters of context on each side."""
    end = min(len(text) if end is None else end, start + MAX_EXCERPT_LENGTH)
    left, right = max(0, start - margin), end + margin
    return f"{'...' * (left > 0)}{' '.join(text[left:right].split())}{'...' * (right < len(text))}"
