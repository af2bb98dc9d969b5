"""The model selection lesson's formulas, as printed, against statsmodels, scipy and enumeration."""

from itertools import product

import numpy as np
import statsmodels.api as sm
from scipy import optimize, stats
from statsmodels.tools import eval_measures

ROW_COUNT = 30
DATA = np.random.default_rng(3).normal(size=(ROW_COUNT, 5))
RESPONSE = DATA @ [2, 1, 0.3, 0, 1]
FIT, FULL_FIT = (sm.OLS(RESPONSE, sm.add_constant(DATA[:, :size])).fit() for size in (2, 4))
SYMBOLS = {r"\text{RSS}": FIT.ssr, r"\hat\sigma^2": FULL_FIT.scale, "n": ROW_COUNT}


def test_formula_subset_count(formula):
    sizes = np.array([sum(flags) for flags in product((0, 1), repeat=6)])
    formula.assert_holds({"N": len(sizes), "N_m": np.sum(sizes <= 2), "p": 6, "m": 2})


def test_formula_stepwise_count(formula):
    models = {frozenset([*range(step), added]) for step in range(6) for added in range(step, 6)}
    formula.assert_holds({"N": len(models | {frozenset()}), "p": 6})


def test_formula_criteria(formula):
    # With a fixed variance, each is a multiple of the likelihood criterion without its constant.
    aic, bic = (
        criterion(-FIT.ssr / (2 * FULL_FIT.scale), ROW_COUNT, 2) * FULL_FIT.scale / ROW_COUNT
        for criterion in (eval_measures.aic, eval_measures.bic)
    )
    formula.assert_holds({**SYMBOLS, "d": 2, "C_p": aic, r"\text{AIC}": aic, r"\text{BIC}": bic})


def test_formula_variance(formula):
    formula.assert_holds({**SYMBOLS, r"\text{RSS}_{\text{full}}": FULL_FIT.ssr, "k": 4})


def test_formula_mallows(formula):
    f_statistic, _, dropped_count = FULL_FIT.compare_f_test(FIT)
    formula.assert_holds({**SYMBOLS, "p": 3, "C_p": 3 + dropped_count * (f_statistic - 1)})


def test_formula_adjusted_r2(formula):
    formula.assert_holds({**SYMBOLS, "d": 2, "R_a^2": FIT.rsquared_adj, r"\text{TSS}": FIT.centered_tss})


def test_formula_information(formula):
    formula.assert_holds(
        {r"\text{AIC}": FIT.aic, r"\text{BIC}": FIT.bic, r"\ell": FIT.llf, "q": 3, "n": ROW_COUNT}
    )


def test_formula_break_even(formula):
    gain = FULL_FIT.llf - FIT.llf
    size = optimize.brentq(lambda n: eval_measures.bic(gain, n, 5) - eval_measures.bic(0, n, 3), 1, 1e9)
    formula.assert_holds(
        {"G": gain, "r": 2, r"\text{AIC}_S": FIT.aic, r"\text{AIC}_L": FULL_FIT.aic, "n": size}
    )


def test_formula_step_aic(formula):
    formula.assert_holds({**SYMBOLS, "q": 3, r"\text{AIC}": FIT.aic - ROW_COUNT * (1 + np.log(2 * np.pi))})


def test_formula_one_se(formula):
    folds = np.array([12.0, 15, 11, 18, 14])
    errors = {r"\text{CV}_{\text{min}}": folds.mean(), r"\text{limit}": folds.mean() + stats.sem(folds)}
    formula.assert_holds({**errors, r"\text{SE}": stats.sem(folds), "s": folds.std(ddof=1), "K": 5})
