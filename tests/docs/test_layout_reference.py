"""docs/layouts.md agrees with the files, variables, attributes and filters that layouts have."""

import re
from pathlib import Path

import pytest
from jinja2 import Template

from srmgen.catalog.registry import TEMPLATES_DIRECTORY
from srmgen.export.directory import write_set
from srmgen.export.formats import DOCUMENT_FORMATS
from srmgen.export.standalone_document import render_document
from srmgen.render.layouts.templates import LAYOUT_FILTERS
from tests.export.sample_papers import build_choice_problem, build_sample_set

REFERENCE = (Path(__file__).parents[2] / "docs/layouts.md").read_text("utf-8")
VIEW_CLASS_NAMES = ["PaperView", "QuestionView", "KeyRow"]


def read_table(heading):
    """Return the rows of the table under `heading`. Each cell is the list of its code spans."""
    section = re.search(rf"(?ms)^#+ {heading}\n(.*?)(?=^#|\Z)", REFERENCE)[1]
    rows = [line.strip("|").split("|") for line in section.splitlines() if line.startswith("|")]
    return [[re.findall("`(.*?)`", cell) for cell in row] for row in rows[2:]]


def read_documented_layouts():
    return {
        f"{name}.{markup}.j2": set(variables)
        for [name], markups, _, variables in read_table("Layout files")
        for markup in markups
    }


def has_type(value, type_names):
    """Return whether `value` is an instance of one of `type_names`, ignoring type arguments."""
    actual_names = {cls.__name__ for cls in type(value).__mro__} | {"None" if value is None else ""}
    if isinstance(value, int):
        actual_names.add("float")
    return any(name.partition("[")[0] in actual_names for name in type_names)


@pytest.fixture(scope="module")
def received_variables(tmp_path_factory):
    """The variables that each layout file is rendered with, by file name."""
    received, original_render = {}, Template.render

    def record_render(template, **variables):
        received[template.name] = variables
        return original_render(template, **variables)

    problem_set = build_sample_set(["Ann", "Bo"], problems=[build_choice_problem(1, "A")])
    with pytest.MonkeyPatch.context() as monkeypatch:
        monkeypatch.setattr(Template, "render", record_render)
        for format_name in DOCUMENT_FORMATS:
            write_set(problem_set, tmp_path_factory.mktemp(format_name), [format_name])
            render_document("Text.", {}, format_name, title="Title", name="document")
    return received


@pytest.fixture(scope="module")
def instances(received_variables):
    """An object of each documented class, by class name."""
    variables = received_variables["key.md.j2"]
    view = variables["paper_view"]
    return {
        "PaperView": view,
        "QuestionView": view.questions[0],
        "KeyRow": view.key_rows[0],
        "Paper": variables["paper"],
        "Problem": view.questions[0].problem,
        "Layout": variables["layout"],
        "Writer": variables["writer"],
    }


def test_every_layout_file_is_documented():
    bundled_names = {path.name for path in (TEMPLATES_DIRECTORY / "layouts").glob("*.j2")}
    assert set(read_documented_layouts()) == bundled_names


def test_each_layout_receives_exactly_the_documented_variables(received_variables):
    assert {
        name: set(variables) for name, variables in received_variables.items()
    } == read_documented_layouts()


def test_variables_have_the_documented_types(received_variables):
    types = {name: type_names for [name], type_names, _ in read_table("Variables")}
    assert set(types) == set().union(*received_variables.values())
    for variables in received_variables.values():
        assert [name for name, value in variables.items() if not has_type(value, types[name])] == []


@pytest.mark.parametrize("class_name", re.findall(r"(?m)^### (\w+)$", REFERENCE))
def test_documented_attributes_exist_with_their_types(instances, class_name):
    for [name], type_names, _ in read_table(class_name):
        value = getattr(instances[class_name], name)
        assert has_type(value, type_names) if type_names else callable(value), name


@pytest.mark.parametrize("class_name", VIEW_CLASS_NAMES)
def test_every_attribute_of_a_view_is_documented(instances, class_name):
    public_names = {name for name in dir(instances[class_name]) if not name.startswith("_")}
    assert {name for [name], _, _ in read_table(class_name)} == public_names


def test_every_filter_is_documented():
    assert {name for [name], _, _ in read_table("Filters")} == set(LAYOUT_FILTERS)
