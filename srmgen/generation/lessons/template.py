"""Loading a lesson's template and its optional Python module."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager
from functools import cache
from importlib import import_module
from inspect import isfunction
from pathlib import Path
from runpy import run_path

from srmgen import kinds
from srmgen.catalog.lessons import LessonOutline
from srmgen.catalog.registry import KindRegistry
from srmgen.errors import SrmgenError
from srmgen.generation.kind_errors import translate_errors
from srmgen.kinds.core.sections import parse_sections
from srmgen.kinds.core.template import create_kind_environment

MODULE_NAME = "_lesson"


def translate_lesson_errors(outline: LessonOutline) -> AbstractContextManager[None]:
    """Return a context that reports an exception from the lesson `outline` with its file and line."""
    directory_name = outline.path.parent.name
    module_names = {f"{prefix}{directory_name}.{MODULE_NAME}" for prefix in ("", f"{kinds.__name__}.")}
    return translate_errors(module_names, f"The lesson on {outline.topic} could not be drawn")


def parse_lesson_source(outline: LessonOutline) -> tuple[str, dict[str, str]]:
    """Return the jinja2 source of the lesson `outline`, and the name of each section's block by its id."""
    source, headings = parse_sections(outline.path.read_text(encoding="utf-8-sig"))
    actual = [" ".join((heading.role, *heading.names)) for heading in headings]
    expected = [f"section {section.id}" for section in outline.sections]
    if actual != expected:
        raise SrmgenError(
            f"{outline.path} must have a heading for each [[section]], in order: expected"
            f" {', '.join(expected)}; got {', '.join(actual) or 'none'}."
        )
    return source, {heading.names[0]: heading.block_name for heading in headings}


def render_section_text(
    outline: LessonOutline, section_id: str, variables: Mapping[str, object], registry: KindRegistry
) -> Iterator[str]:
    """Yield the output of the section `section_id` of `outline` in `registry`, which sees `variables`."""
    block_name = parse_lesson_source(outline)[1][section_id]
    name = f"{outline.path.parent.name}/{outline.path.name}"
    template = create_kind_environment(registry).get_template(name)
    context = template.new_context(dict(variables))
    for _ in template.root_render_func(context):  # the imports and `set`s above the first heading
        pass
    return template.blocks[block_name](context)


@cache
def load_lesson_functions(directory_name: str, registry: KindRegistry) -> dict[str, Callable[..., object]]:
    """Return the public functions that `directory_name`/_lesson.py defines, by name.

    A module in the `kinds_directory` of `registry` takes precedence over a bundled one.
    """
    relative_path = Path(directory_name, f"{MODULE_NAME}.py")
    if registry.kinds_directory and (path := registry.kinds_directory / relative_path).is_file():
        namespace = run_path(str(path), run_name=f"{directory_name}.{MODULE_NAME}")
    elif (Path(kinds.__file__).parent / relative_path).is_file():
        namespace = vars(import_module(f"{kinds.__name__}.{directory_name}.{MODULE_NAME}"))
    else:
        return {}
    return {
        name: value
        for name, value in namespace.items()
        if isfunction(value) and value.__module__ == namespace["__name__"] and not name.startswith("_")
    }
