import re
from pathlib import Path

import pytest

import srmgen
from srmgen.catalog.registry import TEMPLATES_DIRECTORY, KindRegistry
from srmgen.errors import SrmgenError
from srmgen.export.formats import DOCUMENT_FORMATS
from srmgen.generation.problems import draw_problem
from srmgen.model.problem_spec import ProblemSpec
from srmgen.render.layouts.html_page import render_html_page
from srmgen.render.layouts.templates import render_layout

PRIVATE_ACCESS = "<< ''.__class__.__name__ >>"
LAYOUTS = sorted(
    path.name for path in (TEMPLATES_DIRECTORY / "layouts").glob("*.j2") if path.name != "page.html.j2"
)


def create_override(directory, name, source):
    (directory / name).parent.mkdir()
    (directory / name).write_text(source, encoding="utf-8")
    return KindRegistry(templates_directory=directory)


def test_only_the_factory_creates_environments():
    pattern = re.compile(r"\b(?:\w*Environment|Template)\(|jinja2\.sandbox")
    sources = Path(srmgen.__file__).parent.rglob("*.py")
    assert [path.name for path in sources if pattern.search(path.read_text("utf-8"))] == ["templating.py"]


def test_the_page_layout_is_sandboxed(tmp_path):
    registry = create_override(tmp_path, "layouts/page.html.j2", PRIVATE_ACCESS)
    with pytest.raises(SrmgenError, match=r"page\.html\.j2.*unsafe"):
        render_html_page("<p>", title="T", registry=registry)


@pytest.mark.parametrize("name", LAYOUTS)
def test_every_other_layout_is_sandboxed(tmp_path, name):
    registry = create_override(tmp_path, f"layouts/{name}", PRIVATE_ACCESS)
    layout, extension, _ = name.split(".")
    with pytest.raises(SrmgenError, match="unsafe"):
        render_layout(
            layout, DOCUMENT_FORMATS["pdf" if extension == "typ" else extension].create_writer("a"), registry
        )


@pytest.mark.parametrize(
    ("name", "addition"),
    [
        ("polynomial/fit.md.j2", f"\n== hint \n{PRIVATE_ACCESS}"),
        ("polynomial/fit.md.j2", "\n== hint \n<< y[0].subs('a', '1 + 1') >>"),
        ("shared/polynomial.md.j2", PRIVATE_ACCESS),
    ],
)
def test_a_kinds_templates_are_sandboxed(tmp_path, name, addition):
    registry = create_override(tmp_path, name, (TEMPLATES_DIRECTORY / name).read_text("utf-8") + addition)
    with pytest.raises(SrmgenError, match="unsafe"):
        draw_problem(ProblemSpec("polynomial.fit", 1, "free", 1), registry)
