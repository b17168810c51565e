"""Kinked losses with the L1 norm, as linear programs for HiGHS."""

from collections.abc import Callable
from typing import Any

import numpy as np
from problems import Convex
from scipy import optimize, sparse
from sklearn.linear_model import QuantileRegressor


def quantile(problem: Convex) -> Callable[[float], Any]:
    def run(tol: float) -> Any:
        options = {"ipm_optimality_tolerance": tol}
        model = QuantileRegressor(
            alpha=problem.alphas[0], solver="highs-ipm", solver_options=options
        )
        return model.fit(problem.x, problem.y).coef_, model.intercept_

    return run


def hinge(problem: Convex) -> Callable[[float], Any]:
    n, p = problem.x.shape
    margins = problem.y[:, None] * np.column_stack([problem.x, np.ones(n)])
    # The variables: positive parts of the coefficients and intercept, negative parts, slacks.
    constraints = sparse.hstack([-margins, margins, -sparse.eye(n)], format="csc")
    penalties = np.append(np.full(p, n * problem.alphas[0]), 0)
    costs = np.concatenate([penalties, penalties, np.ones(n)])

    def run(tol: float) -> Any:
        options = {"ipm_optimality_tolerance": tol}
        parts = optimize.linprog(
            costs, constraints, -np.ones(n), method="highs-ipm", options=options
        )
        w = parts.x[: p + 1] - parts.x[p + 1 : 2 * p + 2]
        return w[:p], w[p]

    return run
