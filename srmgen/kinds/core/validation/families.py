"""Validation of responses, means and linear predictors against a GLM's family and link."""

from collections.abc import Iterable

from srmgen.kinds.core.kind import Kind
from srmgen.kinds.core.number_text import format_number
from srmgen.kinds.core.validation.precision import require_exponents
from srmgen.stats.conversions import is_integer
from srmgen.stats.exact import Matrix, Number, total
from srmgen.stats.glm import Family

MAX_GROUP_SIZE = 200


def require_responses(kind: Kind, name: str, family: Family, responses: Iterable[Number]) -> None:
    """Reject the given `name` unless all its `responses` are in the support of `family`."""
    for y in responses:
        is_valid, support = {
            "normal": (True, "real"),
            "poisson": (y >= 0 and is_integer(y), "whole and at least 0"),
            "tweedie": (y >= 0, "at least 0"),
            "bernoulli": (y in (0, 1), "0 or 1"),
        }.get(family, (y > 0, "above 0"))
        requirement = f"must give responses that are {support} in the {family} family; got {format_number(y)}"
        kind.require_given(name, is_valid, requirement)


def require_means(kind: Kind, name: str, family: Family, means: Iterable[Number]) -> None:
    """Reject the given `name` unless all the `means` that it leads to are possible in `family`."""
    bounds = "between 0 and 1" if family == "bernoulli" else "above 0"
    for mean in means:
        is_valid = family == "normal" or (mean > 0 and (family != "bernoulli" or mean < 1))
        requirement = f"must give means that are {bounds} in the {family} family; got {format_number(mean)}"
        kind.require_given(name, is_valid, requirement)


def require_linear_predictors(kind: Kind, name: str, link: str, etas: Iterable[Number]) -> None:
    """Reject the given `name` unless the inverse of `link` applies to all the `etas` that it leads to."""
    for eta in etas:
        if link == "log":
            require_exponents(kind, name, [eta])
        elif link != "identity":
            requirement = (
                f"must give a linear predictor above 0 under the {link} link; got {format_number(eta)}"
            )
            kind.require_given(name, eta > 0, requirement)


def require_groups(kind: Kind, family: Family, groups: Matrix) -> None:
    """Reject the given `groups` unless each row holds responses of `family` that have a possible mean."""
    for group in groups:
        requirement = f"must have 1 to {MAX_GROUP_SIZE} responses in each group; got {len(group)}"
        kind.require_given("groups", 1 <= len(group) <= MAX_GROUP_SIZE, requirement)
        require_responses(kind, "groups", family, group)
        require_means(kind, "groups", family, [total(group) / len(group)])
