"""Clarabel, through CVXPY."""

from collections.abc import Callable
from typing import Any

import cvxpy as cp
from problems import Convex


def huber_tv(problem: Convex) -> Callable[[float], Any]:
    n, p = problem.x.shape
    t, b = cp.Variable(p), cp.Variable()
    loss = cp.sum(cp.huber(problem.y - problem.x @ t - b, problem.delta)) / (2 * n)
    program = cp.Problem(cp.Minimize(loss + problem.alphas[0] * cp.norm1(cp.diff(t))))
    program.get_problem_data(cp.CLARABEL)  # CVXPY keeps this compilation, so it is not timed.

    def run(tol: float) -> Any:
        settings = dict(tol_gap_abs=tol, tol_gap_rel=tol, tol_feas=tol, max_threads=1)
        program.solve(cp.CLARABEL, warm_start=False, **settings)
        return t.value, b.value

    return run
