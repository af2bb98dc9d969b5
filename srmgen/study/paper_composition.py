"""Composing a session's paper as `generate` would, without the kinds that fail."""

import secrets
from collections.abc import Callable
from dataclasses import dataclass
from typing import override

from srmgen.catalog.registry import KindRegistry
from srmgen.errors import SrmgenError, UsageError
from srmgen.generation.composer import compose_set
from srmgen.generation.planner import plan_slots
from srmgen.kinds.core.kind import load_kind
from srmgen.model.problems import ProblemSet, get_kind_topic
from srmgen.study.quiz_request import QuizRequest

type WarningCallback = Callable[[str], None]


@dataclass(frozen=True)
class _FilteredKindRegistry(KindRegistry):
    """A registry without `excluded_kinds`. An excluded kind's name resolves to the rest of its topic."""

    excluded_kinds: frozenset[str] = frozenset()

    @override
    def find_kind_ids(self, name: str) -> list[str]:
        kinds = super().find_kind_ids(get_kind_topic(name) if name in self.excluded_kinds else name)
        return [kind for kind in kinds if kind not in self.excluded_kinds]


def format_exclusion_warning(kind: str, error: SrmgenError) -> str:
    """Return the warning that `kind` is excluded because of `error`."""
    return f"{kind} is left out, through no fault of yours: {error}"


def compose_with_fallback(request: QuizRequest, warn: WarningCallback) -> ProblemSet:
    """Compose the set that `generate` gives for `request`. Exclude a kind that fails, and call `warn`."""
    seed = secrets.token_hex(10) if request.seed is None else request.seed
    # Kinds and templates are cached for each registry, so another is made only after a failure.
    registry, names = request.registry, request.names
    excluded_kinds: frozenset[str] = frozenset()
    while True:
        try:
            return compose_set(
                names,
                count=request.count,
                seed=seed,
                level=request.level,
                style=request.style,
                wording=request.wording,
                registry=registry,
            )
        except UsageError:
            raise
        except SrmgenError as error:
            slots = plan_slots(names, request.count, seed, registry)
            kinds = {slot.kind for slot in slots if not slot.entry.is_fixed}
            failed_kinds = {kind for kind in kinds if kind == error.kind_id} or {
                kind for kind in kinds if not _is_loadable(kind, registry)
            }
            excluded_kinds |= failed_kinds
            registry = _FilteredKindRegistry(
                registry.kinds_directory, registry.templates_directory, excluded_kinds
            )
            names = [name for name in names if _has_kinds(name.lower(), registry)]
            if not failed_kinds or not names:
                raise
            warn(format_exclusion_warning(", ".join(sorted(failed_kinds)), error))


def _has_kinds(name: str, registry: _FilteredKindRegistry) -> bool:
    return name not in registry.excluded_kinds and (
        name not in registry.list_topics() or bool(registry.find_kind_ids(name))
    )


def _is_loadable(kind: str, registry: KindRegistry) -> bool:
    try:
        return registry.is_statements_kind(kind) or bool(load_kind(kind, registry))
    except SrmgenError:
        return False
