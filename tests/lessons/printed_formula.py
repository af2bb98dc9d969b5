"""A lesson's formula as it is printed, for comparison with independent results."""

from functools import cache

import numpy as np

from srmgen.catalog.lessons import load_outline
from srmgen.catalog.registry import BUNDLED_REGISTRY
from srmgen.generation.lessons.formulas import list_formulas
from tests.lessons.tex_evaluator import evaluate_sides, tokenize

TEST_PREFIX = "test_formula_"
ORDERINGS = {r"\le": np.less_equal, r"\ge": np.greater_equal, "<": np.less, ">": np.greater}


@cache
def load_formulas(topic):
    formulas = list_formulas(load_outline(topic, BUNDLED_REGISTRY), BUNDLED_REGISTRY)
    return {formula.id: formula for formula in formulas}


class PrintedFormula:
    """The TeX `lines` of one formula. `unverified` holds those that no assertion has covered."""

    def __init__(self, lines):
        self.lines, self.unverified = lines, set(lines)

    def assert_holds(self, symbols, *, line=None, expected=None, rel=1e-7):
        """Assert each relation in every line, or in the 0-based `line`, for the values in `symbols`.

        `expected` is a further side, which a line with no relation requires. `rel` is the relative tolerance.
        """
        for tex in self.lines if line is None else [self.lines[line]]:
            self.unverified.discard(tex)
            sides, relations = evaluate_sides(tex, symbols)
            if expected is not None:
                sides, relations = [*sides, expected], [*relations, "="]
            assert relations, f"{tex} has one side, so pass `expected`"
            for left, relation, right in zip(sides, relations, sides[1:], strict=False):
                if relation in ORDERINGS:
                    assert np.all(ORDERINGS[relation](left, right)), tex
                else:
                    np.testing.assert_allclose(
                        np.squeeze(left), np.squeeze(right), rtol=rel, atol=1e-9, equal_nan=False, err_msg=tex
                    )

    def assert_printed_as(self, tex, *, line=0):
        """Assert that `line` is `tex`, which cannot be evaluated. The test then verifies its claim."""
        self.unverified.discard(self.lines[line])
        assert tokenize(self.lines[line]) == tokenize(tex)
