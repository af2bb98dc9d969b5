import inspect

import pytest
from jinja2 import TemplateSyntaxError

from srmgen.catalog.registry import KindRegistry
from srmgen.kinds.core import filters
from srmgen.kinds.core.sections import parse_sections
from srmgen.kinds.core.template import list_declared_mistakes

FRONT_MATTER = '+++\ntitle = "Example"\nexams = ["SRM"]\n+++\n'


def load_mistakes(directory, body):
    (directory / "demo").mkdir()
    (directory / "demo" / "example.md.j2").write_text(FRONT_MATTER + body)
    return list_declared_mistakes("demo.example", KindRegistry(directory))


def test_headings_have_line_numbers_and_keys():
    _, headings = parse_sections(
        FRONT_MATTER + "== question\ntext\n==part a b \n== mistake m in a b\n== other\n"
    )
    assert [(heading.line_number, heading.list_section_keys()) for heading in headings] == [
        (5, ["question"]),
        (7, ["part a", "part b"]),
        (8, ["mistake m in a", "mistake m in b"]),
    ]


def test_source_without_front_matter_is_unchanged():
    assert parse_sections("== question\n") == ("== question\n", [])


@pytest.mark.parametrize("last_line", ["<< 1 + >>", "== question"])
def test_syntax_error_has_the_original_line_number(tmp_path, last_line):
    with pytest.raises(TemplateSyntaxError) as caught:
        load_mistakes(tmp_path, f"== question\ntext\n== hint\n{last_line}\n")
    assert caught.value.lineno == 8


def test_heading_inside_a_comment_is_ignored(tmp_path):
    assert load_mistakes(tmp_path, "== question\n<#\n== mistake old\n#>\n== mistake new\n") == ["new"]


def test_every_public_filter_is_registered():
    defined = {
        name: function
        for name, function in inspect.getmembers(filters, inspect.isfunction)
        if function.__module__ == filters.__name__ and not name.startswith("_")
    }
    assert dict(filters.TEMPLATE_FILTERS) == defined
