import pytest

from srmgen.catalog.registry import BUNDLED_REGISTRY
from srmgen.kinds.core.sections import parse_sections
from tests.kinds.oracle_comparison import KINDS


@pytest.mark.parametrize("kind", KINDS)
def test_every_mistake_has_a_plain_title(kind):
    _, headings = parse_sections(BUNDLED_REGISTRY.get_template_path(kind).read_text(encoding="utf-8"))
    titles = {heading.names: heading.title for heading in headings if heading.role == "mistake"}
    assert [names for names, title in titles.items() if not title or set(title) & set("$\\<")] == []
