"""Reading and validating banks: TOML files that specify a paper's problems and never run code."""

import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from decimal import Decimal
from functools import partial
from pathlib import Path
from typing import cast

import msgspec
from msgspec.structs import asdict, replace

from srmgen.catalog.bank_errors import format_syntax_error, format_validation_error
from srmgen.catalog.banks import Bank, Entry, IllustratedEntry
from srmgen.catalog.custom_images import BLOCK_SIZE, OPTION_SIZE, ImageLoader, PrintSize
from srmgen.catalog.custom_text import format_image_markdown, normalize_custom_markdown
from srmgen.catalog.registry import (
    KindRegistry,
    Level,
    find_bundled_banks,
    format_statements_kind_id,
)
from srmgen.catalog.toml_escapes import QUOTES_ADVICE, find_unescaped_tex_command
from srmgen.errors import SrmgenError, UsageError, format_name_suggestion
from srmgen.figures import Figure
from srmgen.model.problem_spec import ProblemSpec, parse_entry_code, parse_stream

MAX_BANK_BYTES = 5_000_000
_LOWERCASE_VALUE_KEYS = ("kind", "pool", "forms", "style", "wording", "size", "spacing", "type", "topic")


def find_bank(name: str, registry: KindRegistry) -> Bank | None:
    """Return the bundled bank or file `name`, or None if `name` is a kind or topic in `registry`."""
    if registry.find_kind_ids(name.lower()):
        return None
    path = find_bundled_banks().get(name.lower(), Path(name))
    if path.is_file():
        return read_bank(path, registry)
    known_names = [*registry.list_kind_ids(), *registry.list_topics(), *find_bundled_banks()]
    raise UsageError(
        f"There is no kind, topic, bank or file '{name}'.{format_name_suggestion(name, known_names)}"
        " `srmgen list` shows the names."
    )


def read_bank(path: Path, registry: KindRegistry, *, is_referenced: bool = False) -> Bank:
    """Return the bank at `path`, validated against `registry`. Raises `SrmgenError` if it is invalid.

    If `is_referenced`, another bank's code names it, and its own references are not followed.
    """
    if path.stat().st_size > MAX_BANK_BYTES:
        raise SrmgenError(f"{path} is larger than the {MAX_BANK_BYTES // 10**6} MB that a bank may be.")
    try:
        source = path.read_text(encoding="utf-8-sig")
        tables = tomllib.loads(source, parse_float=Decimal)  # Decimals keep 0.1 exact.
    except UnicodeDecodeError as error:
        raise SrmgenError(f"{path} is not UTF-8 text, which TOML must be. Save it as UTF-8.") from error
    except tomllib.TOMLDecodeError as error:
        raise SrmgenError(format_syntax_error(path, error)) from error
    except RecursionError as error:
        raise SrmgenError(f"{path} is not valid TOML: {error}.") from error
    if unescaped := find_unescaped_tex_command(source):
        line_number, command = unescaped
        raise SrmgenError(f"{path}, line {line_number}: {command} has lost its backslash. {QUOTES_ADVICE}")
    tables = cast("dict[str, object]", _normalize_toml_value(tables))
    if isinstance(weights := tables.get("weights"), dict):
        tables["weights"] = _flatten_dotted_keys(weights)
    if isinstance(mix := tables.get("mix"), dict):
        with _add_error_location(f"{path}, mix"):
            tables["mix"] = {name: _normalize_percentage(name, value) for name, value in mix.items()}
    try:
        bank = msgspec.convert(tables, Bank, strict=False)
    except msgspec.ValidationError as error:
        raise SrmgenError(format_validation_error(path, str(error))) from error
    with _add_error_location(f"{path}, instructions"):
        # Validation only: a set stores the instructions unmodified.
        normalize_custom_markdown(bank.paper.instructions)
    image_loader = ImageLoader(path.parent)
    for number, entry in enumerate(bank.entry, 1):
        with _add_error_location(f"{path}, entry {number}"):
            if entry.code is not None or ":" in (entry.kind or ""):
                bank.entry[number - 1] = _resolve_code(entry, path, registry, is_referenced)
                continue
            if error_text := _find_entry_error(entry, registry):
                raise SrmgenError(error_text)
            bank.entry[number - 1] = _normalize_entry_texts(entry, image_loader)
    for name in bank.weights:
        if not registry.find_kind_ids(name):
            suggestion = format_name_suggestion(name, [*registry.list_kind_ids(), *registry.list_topics()])
            raise SrmgenError(f"{path}, weights: there is no kind or topic '{name}'.{suggestion}")
    for number, idea in enumerate(bank.idea, 1):
        if format_statements_kind_id(idea.topic) not in registry.list_kind_ids():
            suggestion = format_name_suggestion(idea.topic, registry.list_topics())
            raise SrmgenError(f"{path}, idea {number}: there is no topic '{idea.topic}'.{suggestion}")
        with _add_error_location(f"{path}, idea {number}"):
            true, explanation, hint, *false = map(
                normalize_custom_markdown, (idea.true, idea.explanation, idea.hint, *idea.false)
            )
        bank.idea[number - 1] = replace(
            idea, true=true, explanation=explanation, hint=hint, false=tuple(false)
        )
    return bank


def _normalize_entry_texts(entry: Entry, image_loader: ImageLoader) -> Entry:
    """Return `entry` with its Markdown normalized, and with the images that `image_loader` loads for it."""
    figures: dict[str, Figure] = {}

    def add_figure(reference: str, max_size: PrintSize = BLOCK_SIZE) -> str:
        name, figures[name] = image_loader.load_figure(reference, max_size)
        return name

    def normalize_text(text: str, image_path: str = "") -> str:
        image = image_path and format_image_markdown("", add_figure(image_path))
        return f"{normalize_custom_markdown(text, add_figure)}\n\n{image}".strip()

    entry.question = entry.question and normalize_text(entry.question, entry.image)
    entry.hint = normalize_text(entry.hint)
    for part in (entry, *entry.part):
        part.prompt = normalize_text(part.prompt, "" if part is entry else part.image)
        part.solution, part.image = normalize_text(part.solution), ""
        part.options = [
            normalize_custom_markdown(option, partial(add_figure, max_size=OPTION_SIZE))
            for option in part.options
        ]
    return IllustratedEntry(**asdict(entry), figures=figures) if figures else entry


def _resolve_code(entry: Entry, path: Path, registry: KindRegistry, is_referenced: bool) -> Entry:
    """Return the entry for the problem code that `entry`, of the bank at `path`, has in `code` or `kind`."""
    code = (entry.kind or "" if entry.code is None else entry.code).strip()
    if reference := parse_entry_code(code):
        if is_referenced:
            return entry
        source_path = find_bundled_banks().get(reference.source.lower(), path.parent / reference.source)
        if not source_path.is_file():
            raise SrmgenError(f"the code '{code}' names no bundled bank and no file at {source_path}.")
        source = read_bank(source_path, registry, is_referenced=True)
        target = dict(enumerate(source.entry, 1)).get(reference.number)
        if (
            not target
            or not target.is_fixed
            or not (target.question or target.kind in registry.list_kind_ids())
        ):
            raise SrmgenError(f"{reference.source} has no fixed question at entry {reference.number}.")
        resolved = replace(
            target,
            level=target.level or source.level or 2,
            style=target.style or source.style or "free",
            wording=target.wording or source.wording or "guided",
        )
    else:
        spec = ProblemSpec.parse(code)
        if spec.kind not in registry.list_kind_ids():
            suggestion = format_name_suggestion(spec.kind, registry.list_kind_ids())
            raise SrmgenError(f"the code '{code}' names no kind.{suggestion}")
        resolved = Entry(
            kind=spec.kind,
            code=spec.code,
            level=cast("Level", spec.level),
            style=spec.style,
            wording=spec.wording,
        )
    for name in entry.__struct_fields__:
        value = getattr(entry, name)
        is_default_or_same = value in (getattr(Entry(), name), getattr(resolved, name))
        if not is_default_or_same and name not in ("points", "kind" if entry.code is None else "code"):
            raise SrmgenError(
                f"'{name}' cannot change the problem of the code '{code}'. "
                f"`srmgen show {code} --pin` prints an entry that you can edit."
            )
    return resolved if entry.points is None else replace(resolved, points=entry.points)


@contextmanager
def _add_error_location(location: str) -> Iterator[None]:
    try:
        yield
    except SrmgenError as error:
        raise SrmgenError(f"{location}: {error}") from error


def _normalize_toml_value(value: object, key: str = "") -> object:
    """Return `value` with keys and enumerated values case-normalized, and text fields as strings."""
    if isinstance(value, list):
        return [_normalize_toml_value(entry, key) for entry in value]
    if isinstance(value, dict):
        return {name.lower(): _normalize_toml_value(entry, name.lower()) for name, entry in value.items()}
    if key in _LOWERCASE_VALUE_KEYS and isinstance(value, str):
        return value.strip() if ":" in value else value.strip().lower()  # A code can hold a file's path.
    if key in ("exam", "exams") and isinstance(value, str):
        return value.strip().upper()
    return str(value) if key in ("date", "course", "title", "options") else value


def _flatten_dotted_keys(table: dict[str, object]) -> dict[str, object]:
    """Return `table` with one level of nesting undone, since TOML reads `glm.predict = 2` as a subtable."""
    flattened: dict[str, object] = {}
    for key, value in table.items():
        if isinstance(value, dict):
            flattened |= {f"{key}.{name}": item for name, item in value.items()}
        else:
            flattened[key] = value
    return flattened


def _normalize_percentage(name: str, value: object) -> object:
    """Return `value` without a percent sign. Raises `SrmgenError` if it may be a proportion of 1."""
    if isinstance(value, Decimal) and value.is_finite() and 0 < value < 1:
        percent = f"{(value * 100).normalize():f}"
        raise SrmgenError(f"'{name}' is a percentage; got {value}. For {percent}%, write {name} = {percent}.")
    return value.removesuffix("%").strip() if isinstance(value, str) else value


def _find_entry_error(entry: Entry, registry: KindRegistry) -> str | None:
    if sum(map(bool, (entry.kind, entry.pool, entry.question))) != 1:
        return "it needs exactly one of 'kind', 'pool', 'code' and 'question'."
    for name in filter(None, [entry.kind, *entry.pool]):
        if not registry.find_kind_ids(name):
            suggestion = format_name_suggestion(name, registry.list_kind_ids() + registry.list_topics())
            return f"there is no kind or topic '{name}'.{suggestion}"
    if entry.given is not None and entry.kind not in registry.list_kind_ids():
        return "'given' needs 'kind' to name a single kind."
    if entry.given is None and (entry.ask or entry.option_seed):
        return "'ask' and 'option_seed' belong with 'given'."
    if entry.option_seed is not None and not parse_stream(entry.option_seed):
        return f"'option_seed' must be a value that `srmgen show --pin` printed; got '{entry.option_seed}'."
    if entry.is_fixed and entry.count > 1:
        return "a fixed question cannot have a count."
    if not entry.question and (entry.answer is not None or entry.part or entry.solution or entry.options):
        return "'answer', 'solution', 'options' and 'part' belong with a 'question' of your own."
    if not entry.question and entry.tolerance is not None:
        return "'tolerance' belongs with a 'question' of your own."
    if not entry.question and (entry.image or not entry.shuffle):
        return "'image' and 'shuffle' belong with a 'question' of your own."
    return None
