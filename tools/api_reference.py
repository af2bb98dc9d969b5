"""Write docs/python-api.md and docs/kind-api.md from the code: python -m tools.api_reference"""

import ast
import inspect
import re
import textwrap
from collections.abc import Iterator
from pathlib import Path
from types import ModuleType
from typing import Any

import srmgen
from srmgen import figures, kinds
from srmgen.answers.scoring.verdict import Verdict
from srmgen.kinds.core.filters import TEMPLATE_FILTERS
from srmgen.kinds.core.part_specs import PartKeywords
from srmgen.model.part import AnswerType, Part
from srmgen.model.problems import Paper
from srmgen.sampling.residuals import draw_response
from srmgen.stats import basis, distributions, exact, least_squares, polynomials

DOCS_DIRECTORY = Path(__file__).parents[1] / "docs"
MAX_PARAMETERS_WIDTH = 75
SOURCE_NOTE = "`python -m tools.api_reference` writes this page from the code."


def render_definition(definition: Any, name: str | None = None) -> str:
    """Return a heading, the signature and the docstring of the function or class `definition`."""
    lines = textwrap.dedent(inspect.getsource(definition)).splitlines()
    node = ast.parse("\n".join(lines)).body[0]
    assert isinstance(node, ast.FunctionDef | ast.ClassDef)
    name = name or node.name
    if isinstance(node, ast.FunctionDef):
        signature = _format_signature(node, name)
    else:
        signature = "\n    ".join([f"class {name}", *_list_members(node, lines)])
    return f"### `{name}`\n\n```text\n{signature}\n```\n\n{_format_docstring(node)}".strip()


def _format_signature(node: ast.FunctionDef, name: str) -> str:
    parameters = ast.unparse(node.args).removeprefix("self").removeprefix("cls").removeprefix(", ")
    parameters = re.sub(r"(?<=\S)=(?=\S)", " = ", parameters)
    result = ast.unparse(node.returns) if node.returns else None
    if len(parameters) > MAX_PARAMETERS_WIDTH:
        parameters = "\n    " + re.sub(r", (?=\*|\w+:)", ",\n    ", parameters) + ",\n"
    return f"{name}({parameters}) -> {result}"


def _format_docstring(node: ast.FunctionDef | ast.ClassDef) -> str:
    """Return the docstring of `node` as Markdown, with indented lists and examples as code blocks."""
    paragraphs = (ast.get_docstring(node) or "").split("\n\n")
    return "\n\n".join(
        f"```text\n{paragraph}\n```" if "\n " in f"\n{paragraph}" or ">>>" in paragraph else paragraph
        for paragraph in paragraphs
    )


def _list_members(node: ast.ClassDef, lines: list[str]) -> Iterator[str]:
    """Yield the source line of each public field of `node`, and the signature of each public method."""
    for member in node.body:
        if isinstance(member, ast.AnnAssign | ast.Assign):
            is_one_line = member.lineno == member.end_lineno
            text = lines[member.lineno - 1].strip()
            if not text.startswith("_"):
                yield text if is_one_line else f"{text.partition(' = ')[0]} = ..."
        elif isinstance(member, ast.FunctionDef) and not member.name.startswith("_"):
            is_property = any("property" in ast.unparse(decorator) for decorator in member.decorator_list)
            signature = _format_signature(member, member.name)
            yield signature.replace("() ->", ":", 1) if is_property else signature.replace("\n", "\n    ")
            if summary := (ast.get_docstring(member) or "").partition("\n\n")[0]:
                yield f"    {' '.join(summary.split())}"


def render_module(module: ModuleType) -> list[str]:
    """Return a section with the public functions and classes of `module`."""
    definitions = [
        value
        for name, value in vars(module).items()
        if not name.startswith("_")
        and (inspect.isfunction(inspect.unwrap(value)) or inspect.isclass(value))
        and (value.__module__ == module.__name__ or (module is exact and name in ("exact", "as_fraction")))
    ]
    return [f"## `{module.__name__}`", *map(render_definition, definitions)]


def render_python_api() -> str:
    """Return the Markdown of docs/python-api.md."""
    functions = [srmgen.generate, srmgen.write_set, srmgen.load_set, srmgen.judge]
    classes = [srmgen.ProblemSet, Paper, srmgen.Problem, Part, AnswerType, Verdict, srmgen.SrmgenError]
    blocks = [
        "# Python API",
        "`import srmgen` provides the four functions, `ProblemSet`, `Problem` and `SrmgenError`. The other "
        "classes are the types of their results. [Making papers](teaching.md#from-python) has an example.",
        SOURCE_NOTE,
        "## Functions",
        *map(render_definition, functions),
        "## Classes",
        *map(render_definition, classes),
    ]
    return "\n\n".join(blocks) + "\n"


def render_kind_api() -> str:
    """Return the Markdown of docs/kind-api.md."""
    exports = {name: getattr(kinds, name) for name in kinds.__all__}
    blocks = [
        "# Reference for kind authors",
        "[Writing a kind](writing-a-kind.md) shows how these names are used. " + SOURCE_NOTE,
        "## `srmgen.kinds`",
        "`Number` is an exact number: an `int` or a sympy expression. A `Vector` is a tuple of numbers, "
        "a `Matrix` is a tuple of rows, and `Asks` is the return type of `solve`.",
        *(
            render_definition(value, name)
            for name, value in exports.items()
            if name not in ("Number", "Vector", "Matrix", "Asks")
        ),
        render_definition(PartKeywords),
        "## `srmgen.sampling.residuals`",
        render_definition(draw_response),
        *(
            block
            for module in (exact, least_squares, polynomials, basis, distributions, figures)
            for block in render_module(module)
        ),
        "## Template filters",
        "Each is both a function and a filter in a kind's template.",
        *(render_definition(function, name) for name, function in TEMPLATE_FILTERS.items()),
    ]
    return "\n\n".join(blocks) + "\n"


PAGES = frozendict({"python-api.md": render_python_api, "kind-api.md": render_kind_api})

if __name__ == "__main__":
    for file_name, render_page in PAGES.items():
        (DOCS_DIRECTORY / file_name).write_text(render_page(), encoding="utf-8")
