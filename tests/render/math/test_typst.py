from xml.etree.ElementTree import fromstring

import pytest

from srmgen.errors import SrmgenError
from srmgen.render.math import typst


def test_an_unsupported_element_is_reported_with_its_formula(monkeypatch):
    monkeypatch.setattr(typst, "parse_math", lambda tex, display: fromstring("<math><maction/></math>"))
    with pytest.raises(SrmgenError, match=r"\$unsupported\$ uses notation that PDFs do not support"):
        typst.convert_to_typst_math("unsupported", False)


def test_a_key_error_is_not_reported_as_unsupported_notation(monkeypatch):
    monkeypatch.setattr(typst, "SCRIPT_POSITIONS", {})
    with pytest.raises(KeyError):
        typst.convert_to_typst_math("uncached_1", False)
