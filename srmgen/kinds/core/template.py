"""Rendering the sections of a kind's template with the values of one problem."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from typing import NamedTuple

from jinja2 import Environment, FileSystemLoader, Template
from jinja2.runtime import Context

from srmgen.catalog.registry import KindRegistry
from srmgen.catalog.templating import create_environment
from srmgen.kinds.core import filters
from srmgen.kinds.core.calculation_tex import format_equation
from srmgen.kinds.core.kind import Kind
from srmgen.kinds.core.math_layout import format_display_math
from srmgen.kinds.core.sections import parse_sections
from srmgen.model.problems import Wording
from srmgen.stats.probability.calculation import Calculation

type _RenderFunction = Callable[[Context], Iterator[str]]

_ENCODING = "utf-8-sig"
_BLANK_LINES = re.compile(r"\n{3,}")


class _Section(NamedTuple):
    """The compiled block of one section, and the `title` in its heading."""

    render: _RenderFunction
    title: str


class _SectionLoader(FileSystemLoader):
    """Loads a template with each section converted to a jinja2 block."""

    def get_source(self, environment: Environment, template: str) -> tuple[str, str, Callable[[], bool]]:
        source, path, is_current = super().get_source(environment, template)
        return parse_sections(source)[0], path, is_current


def _format_template_value(value: object) -> str:
    return format_equation(value) if isinstance(value, Calculation) else filters.tex(value)


@cache
def create_kind_environment(registry: KindRegistry) -> Environment:
    """Return the jinja2 environment for the kind templates of `registry`, with the filters installed."""
    loader = _SectionLoader(registry.template_directories, encoding=_ENCODING)
    environment = create_environment(loader, registry, finalize=_format_template_value)
    environment.filters.update(filters.TEMPLATE_FILTERS)
    environment.globals.update(filters.TEMPLATE_FILTERS, zip=zip)
    return environment


@cache
def _load_sections(kind_id: str, registry: KindRegistry) -> tuple[Template, dict[str, _Section]]:
    """Return the compiled template of `kind_id`, and its blocks by section key."""
    path = registry.get_template_path(kind_id)
    template = create_kind_environment(registry).get_template(f"{path.parent.name}/{path.name}")
    _, headings = parse_sections(path.read_text(encoding=_ENCODING))
    sections = {
        key: _Section(template.blocks[heading.block_name], heading.title)
        for heading in headings
        if heading.block_name in template.blocks  # otherwise it is inside a jinja2 comment
        for key in heading.list_section_keys()
    }
    return template, sections


def list_declared_mistakes(kind_id: str, registry: KindRegistry) -> list[str]:
    """Return the sorted ids of the mistakes that have feedback in the template of `kind_id`."""
    split_keys = [key.split() for key in _load_sections(kind_id, registry)[1]]
    return sorted({tokens[1] for tokens in split_keys if tokens[0] == "mistake"})


class KindTemplate:
    """The template of `kind_id` in `registry`, bound to the attributes of the solved `kind`.

    It prints `wording`, and starts with every one of `part_ids` asked. An attribute of `kind` takes
    precedence over the variables `guided` and `asked`.
    """

    def __init__(
        self, kind_id: str, kind: Kind, registry: KindRegistry, wording: Wording, part_ids: Iterable[str]
    ) -> None:
        self._template, self._sections = _load_sections(kind_id, registry)
        self._variables = {"level": kind.level, "guided": wording == "guided", **vars(kind)}
        self._asked_ids = list(part_ids)
        self._context: Context | None = None

    def set_asked_parts(self, part_ids: Iterable[str]) -> None:
        """Set the variable `asked` to `part_ids` for the sections that are rendered afterwards."""
        if (asked_ids := list(part_ids)) != self._asked_ids:
            self._asked_ids, self._context = asked_ids, None

    def _create_context(self) -> Context:
        context = self._template.new_context({"asked": self._asked_ids, **self._variables})
        for _ in self._template.root_render_func(context):  # the imports and `set`s above the first heading
            pass
        return context

    def list_section_names(self, role: str) -> list[str]:
        """Return the names of the sections with `role`, such as "statement", in template order."""
        return [key.removeprefix(f"{role} ") for key in self._sections if key.startswith(f"{role} ")]

    def has_section(self, heading: str) -> bool:
        """Return whether the template has the section `heading`, such as "part slope"."""
        return heading in self._sections

    def render_section(self, heading: str, **extra: object) -> str:
        """Return the Markdown of the section `heading`, with `extra` as additional variables."""
        if heading not in self._sections:
            raise LookupError(f"its template has no '== {heading}'")
        if self._context is None:
            self._context = self._create_context()
        self._context.vars.update(extra)
        text = "".join(self._sections[heading].render(self._context))
        return _BLANK_LINES.sub("\n\n", format_display_math(text)).strip()

    def render_feedback(self, mistake: str, part: str, wrong: object) -> str:
        """Return the feedback for `mistake` in the part with id `part`; `wrong` is the mistake's value."""
        return self.render_section(self._find_mistake_heading(mistake, part), part=part, wrong=wrong)

    def get_mistake_title(self, mistake: str, part: str) -> str:
        """Return the title of `mistake` in the part with id `part`; empty if its heading has none."""
        return self._sections[self._find_mistake_heading(mistake, part)].title

    def _find_mistake_heading(self, mistake: str, part: str) -> str:
        heading = f"mistake {mistake} in {part}"
        return heading if self.has_section(heading) else f"mistake {mistake}"

    def render_option(self, option: object, part: str) -> str:
        """Return the text of `option` in the part with id `part`, or its value if it has no section."""
        for heading in (f"option {option}", f"option {part}.*"):
            if self.has_section(heading):
                return self.render_section(heading, part=part, option=option)
        return filters.maths(option)
