"""The hybrid coordinate descent of sortedl1."""

from collections.abc import Callable
from typing import Any

import numpy as np
from problems import Convex, slope_weights
from sortedl1 import Slope


def hybrid(problem: Convex) -> Callable[[float], Any]:
    x, alphas = problem.x, problem.alphas
    loss = "logistic" if problem.loss == "logistic" else "quadratic"
    y = (problem.y + 1) / 2 if problem.loss == "logistic" else problem.y
    weights = slope_weights(x.shape[1])

    def run(tol: float) -> Any:
        model = Slope(lam=weights, alpha=alphas[0], loss=loss, tol=tol, max_iter=100_000)
        if len(alphas) == 1:
            return np.ravel(model.fit(x, y).coef_), model.intercept_
        no_early_exit = dict(tol_dev_change=0, tol_dev_ratio=1, max_clusters=x.shape[1] + 1)
        path = model.path(x, y, alphas=alphas, **no_early_exit)
        return path.coefs[:, 0, :].T, path.intercepts

    return run
