"""The base class of every kind, and loading one by its id."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import Field, dataclass
from functools import cache
from importlib import import_module
from runpy import run_path
from typing import Any, ClassVar, Self, dataclass_transform

from srmgen.catalog.registry import KindRegistry
from srmgen.errors import SrmgenError
from srmgen.kinds.core.givens import GivenError, given, is_default
from srmgen.kinds.core.part_specs import Asks
from srmgen.sampling.random import Random, require


@dataclass_transform(field_specifiers=(given,))
class Kind(ABC):
    """A kind's annotated fields are its givens: all that the student is told.

    Its template sees the givens, `level`, and whatever `solve` stores on `self`.
    `![alt text](figure:NAME)` in the template shows the figure that the method `NAME_figure` returns.
    """

    __dataclass_fields__: ClassVar[dict[str, Field[Any]]]
    level = 2
    pinned = False

    def __init_subclass__(cls) -> None:
        dataclass(cls, eq=False, repr=False, match_args=False)

    @classmethod
    @abstractmethod
    def draw(cls, rng: Random, level: int) -> Self:
        """Return an instance with givens drawn from `rng` for `level`. No other method is random."""

    @abstractmethod
    def solve(self) -> Asks:
        """Compute the keys from the givens, and yield each part. `self.level` may decide which parts."""

    def validate_givens(self) -> None:  # noqa: B027  (an optional hook)
        """Reject pinned givens that are each within their declared bounds but do not fit together.

        Runs before `solve`, and only for givens pinned in a bank.
        """

    def is_given_set(self, name: str) -> bool:
        """Return whether the given `name` differs from its default, or has no default."""
        return not is_default(self.__dataclass_fields__[name], getattr(self, name))

    def require_given(self, name: str, condition: object, requirement: str) -> None:
        """Raise `GivenError` for the given `name` unless `condition` is true.

        `requirement` completes the sentence "the given 'name' ...". In `solve`, a drawn problem that fails
        the condition is drawn again.
        """
        if not condition:
            raise GivenError(name, requirement)

    def require_equal_lengths(self, first_name: str, *other_names: str) -> None:
        """Require each list in `other_names` to have as many entries as the list `first_name`."""
        expected = len(getattr(self, first_name))
        for name in other_names:
            actual = len(getattr(self, name))
            requirement = f"must have as many entries as '{first_name}' ({expected}); got {actual}"
            self.require_given(name, actual == expected, requirement)

    def require_variant(self, *variants: Sequence[str]) -> None:
        """Require the optional givens that are set to be exactly those of one of `variants`.

        A given is set when it differs from its default. A given that no variant lists is not examined.
        """
        listed = dict.fromkeys(name for variant in variants for name in variant)
        present = set(filter(self.is_given_set, listed))
        nearest = min(variants, key=lambda names: (len(present - set(names)), len(set(names) - present)))
        choices = "; or ".join(", ".join(variant) or "none of these" for variant in variants)
        for name in listed:
            if name in present and name not in nearest:
                raise GivenError(name, f"cannot be combined with the others. Give {choices}")
        for name in nearest:
            self.require_given(name, name in present, f"is missing. Give {choices}")

    def prefer(self, condition: object) -> None:
        """Reject a drawn problem unless `condition` is true. Unlike `require`, it accepts pinned givens."""
        require(self.pinned or condition)


@cache
def load_kind(kind_id: str, registry: KindRegistry) -> type[Kind]:
    """Return the first subclass of `Kind` that the module of `kind_id` defines.

    A module in the `kinds_directory` of `registry` takes precedence over a bundled one.
    """
    registry.get_template_path(kind_id)  # raises UsageError for an unknown kind
    topic, name = kind_id.replace("-", "_").split(".", 1)
    if registry.kinds_directory and (path := registry.kinds_directory / topic / f"{name}.py").is_file():
        try:
            namespace = run_path(str(path), run_name=f"{topic}.{name}")
        except Exception as error:  # A user's module can raise anything.
            raise SrmgenError(f"{path} could not be loaded: {type(error).__name__}: {error}") from error
    else:
        module_name = f"srmgen.kinds.{topic}.{name}"
        try:
            namespace = vars(import_module(module_name))
        except ModuleNotFoundError as error:
            if not f"{module_name}.".startswith(f"{error.name}."):
                raise  # The module exists, but one of its imports is missing.
            raise SrmgenError(f"The kind '{kind_id}' has a template but no {topic}/{name}.py.") from error
    for value in namespace.values():
        if isinstance(value, type) and issubclass(value, Kind) and value.__module__ == namespace["__name__"]:
            return value
    raise SrmgenError(f"{topic}/{name}.py defines no subclass of Kind.")
