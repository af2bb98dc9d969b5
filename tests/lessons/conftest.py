import pytest

from tests.lessons.printed_formula import TEST_PREFIX, PrintedFormula, load_formulas


@pytest.fixture
def formula(request):
    """The formula that the test names: `test_formula_fit_variance` gets its topic's "fit-variance"."""
    topic = request.path.stem.removeprefix("test_")
    formula_id = request.node.originalname.removeprefix(TEST_PREFIX).replace("_", "-")
    printed_formula = PrintedFormula(load_formulas(topic)[formula_id].equations)
    yield printed_formula
    assert not printed_formula.unverified, f"these lines of '{formula_id}' were not verified"
