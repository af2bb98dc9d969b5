import pytest

from tools.api_reference import DOCS_DIRECTORY, PAGES


@pytest.mark.parametrize("file_name", PAGES)
def test_the_reference_is_current(file_name):
    page = (DOCS_DIRECTORY / file_name).read_text(encoding="utf-8")
    assert page == PAGES[file_name](), "run: python -m tools.api_reference"
