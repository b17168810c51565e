"""R's glmnet."""

from collections.abc import Callable
from typing import Any

import numpy as np
from problems import Convex
from rpy2.robjects import r

from solvers.r import matrix, vector

r("suppressMessages(library(glmnet)); glmnet.control(fdev = 0, devmax = 1); options(warn = -1)")
_fit = r("""function(x, y, family, lambda, tol)
    glmnet(x, y, family, lambda = lambda, thresh = tol, standardize = FALSE)""")
_coefficients = r("function(fit) as.vector(as.matrix(coef(fit)))")


def _solver(problem: Convex, alphas: np.ndarray) -> Callable[[float], Any]:
    x, y, lambdas = matrix(problem.x), vector(problem.y), vector(alphas)
    family = "binomial" if problem.loss == "logistic" else "gaussian"

    def answer(fit: Any) -> Any:
        path = np.array(_coefficients(fit)).reshape(-1, problem.x.shape[1] + 1)
        path = path[len(alphas) - len(problem.alphas) :]
        return path[:, 1:], path[:, 0]

    def run(tol: float) -> Any:
        fit = _fit(x, y, family, lambdas, tol)
        return lambda: answer(fit)

    return run


def direct(problem: Convex) -> Callable[[float], Any]:
    return _solver(problem, problem.alphas)


def stepped(problem: Convex) -> Callable[[float], Any]:
    return _solver(problem, problem.steps())
