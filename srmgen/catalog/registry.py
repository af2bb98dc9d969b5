"""Finding kinds, templates and bundled banks by their paths, without importing any kind."""

import tomllib
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path
from typing import Literal

import msgspec

from srmgen.errors import SrmgenError, UsageError, format_name_suggestion
from srmgen.model.problems import Exam, TableName, get_kind_topic

_PACKAGE_DIRECTORY = Path(__file__).parents[1]
# Installed, the data directories are inside the package; in a checkout they are beside it.
_DATA_DIRECTORY = (
    _PACKAGE_DIRECTORY if (_PACKAGE_DIRECTORY / "templates").is_dir() else _PACKAGE_DIRECTORY.parent
)
TEMPLATES_DIRECTORY = _DATA_DIRECTORY / "templates"
BANKS_DIRECTORY = _DATA_DIRECTORY / "question_banks"
STATEMENTS_DIRECTORY = BANKS_DIRECTORY / "statements"
TEMPLATE_SUFFIX = ".md.j2"
LESSON_FILE_NAME = f"lesson{TEMPLATE_SUFFIX}"  # a topic's lesson, which is not a kind
type Form = Literal["computation", "concept", "figure", "output", "scenario", "statements"]
STATEMENT_FORMS: tuple[Form, ...] = ("statements", "scenario")
type Feature = Literal["multistep", "chained", "unneeded", "formula", "output", "undetermined"]
type Level = Literal[1, 2, 3]


class KindInfo(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """A template's front matter."""

    id: str
    title: str
    exams: list[Exam]
    outcomes: list[str] = []  # syllabus outcomes practiced: "2f" for SRM, "C3" for MAS-I
    form: Form = "computation"
    tables: list[TableName] = []
    features: dict[Feature, list[Level]] = {}  # the levels at which its five-option questions have each
    ideas: list[str] = []  # statement ideas that its question gives away, as in `Problem.ideas`
    exempt: dict[str, str] = {}  # rule of `srmgen check` -> why this kind cannot meet it

    @property
    def topic(self) -> str:
        """The part of `id` before the period."""
        return get_kind_topic(self.id)


@dataclass(frozen=True)
class KindRegistry:
    """The bundled kinds and templates, overridden by `kinds_directory` and `templates_directory`."""

    kinds_directory: Path | None = None
    templates_directory: Path | None = None

    @property
    def template_directories(self) -> list[Path]:
        """The directories that hold templates, highest precedence first."""
        return [
            directory
            for directory in (self.templates_directory, self.kinds_directory, TEMPLATES_DIRECTORY)
            if directory
        ]

    def list_kind_ids(self) -> list[str]:
        """Return the sorted ids of all kinds."""
        return list(_find_template_paths(self))

    def list_topics(self) -> list[str]:
        """Return the sorted names of all topics."""
        return sorted({get_kind_topic(kind_id) for kind_id in _find_template_paths(self)})

    def find_kind_ids(self, name: str) -> list[str]:
        """Return the ids that match the kind or topic `name`; empty if it is neither."""
        return list(_match_kind_ids(self, name))

    def get_template_path(self, kind_id: str) -> Path:
        """Return the template or statements file of `kind_id`. Raises `UsageError` if it is unknown."""
        if kind_id not in _find_template_paths(self):
            suggestion = format_name_suggestion(kind_id, _find_template_paths(self))
            raise UsageError(f"There is no kind '{kind_id}'.{suggestion}")
        return _find_template_paths(self)[kind_id]

    def get_kind_info(self, kind_id: str) -> KindInfo:
        """Return the front matter of `kind_id`."""
        return _read_front_matter(self, kind_id)

    def is_statements_kind(self, kind_id: str) -> bool:
        """Return whether `kind_id` is the id of a registered kind whose form is "statements"."""
        return kind_id in _find_template_paths(self) and self.get_kind_info(kind_id).form == "statements"

    def asks_statements(self, kind_id: str) -> bool:
        """Return whether `kind_id` is registered, and asks general statements or ones about a scenario."""
        return kind_id in _find_template_paths(self) and self.get_kind_info(kind_id).form in STATEMENT_FORMS


BUNDLED_REGISTRY = KindRegistry()


def format_statements_kind_id(topic: str) -> str:
    """Return the id of the kind that draws from the statements of `topic`."""
    return f"{topic}.statements"


def find_bundled_banks() -> dict[str, Path]:
    """Return the path of each bundled bank, by name."""
    return {path.stem: path for path in sorted(BANKS_DIRECTORY.glob("*.toml"))}


@cache
def _find_template_paths(registry: KindRegistry) -> dict[str, Path]:
    """Return each kind's file by id: topic/name.md.j2, or a topic's statements file."""
    paths = {
        f"{path.parent.name}.{path.name.removesuffix(TEMPLATE_SUFFIX)}".replace("_", "-"): path
        for directory in reversed(registry.template_directories)
        for path in directory.glob(f"*/*{TEMPLATE_SUFFIX}")
        if path.parent.name not in ("layouts", "shared") and path.name != LESSON_FILE_NAME
    }
    paths |= {format_statements_kind_id(path.stem): path for path in STATEMENTS_DIRECTORY.glob("*.toml")}
    return dict(sorted(paths.items()))


@lru_cache(maxsize=1024)
def _match_kind_ids(registry: KindRegistry, name: str) -> tuple[str, ...]:
    return tuple(
        kind_id for kind_id in _find_template_paths(registry) if name in (kind_id, get_kind_topic(kind_id))
    )


@cache
def _read_front_matter(registry: KindRegistry, kind_id: str) -> KindInfo:
    path = registry.get_template_path(kind_id)
    try:
        text = path.read_text(encoding="utf-8-sig")
        front_matter = text.partition("[[idea]]")[0] if path.suffix == ".toml" else text.split("+++", 2)[1]
        return msgspec.convert({**tomllib.loads(front_matter), "id": kind_id}, KindInfo)
    except (ValueError, IndexError, msgspec.ValidationError) as error:
        raise SrmgenError(f"{path} must open with TOML front matter between +++ lines: {error}") from error
