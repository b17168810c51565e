"""skglm's solvers, called below its estimators, and its sorted-L1 prox."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numba import float64, int32
from problems import GROUP_SIZE, Convex, Prox, slope_weights
from skglm import datafits, penalties, solvers
from skglm.utils.data import grp_converter
from skglm.utils.prox_funcs import prox_SLOPE


class HuberGroup(datafits.Huber):
    """The Huber loss for block descent on a dense design, which skglm lacks."""

    def __init__(self, delta: float, grp_ptr: np.ndarray, grp_indices: np.ndarray) -> None:
        self.delta, self.grp_ptr, self.grp_indices = delta, grp_ptr, grp_indices

    def get_spec(self) -> Any:
        return ("delta", float64), ("grp_ptr", int32[:]), ("grp_indices", int32[:])

    def params_to_dict(self) -> dict[str, Any]:
        return dict(delta=self.delta, grp_ptr=self.grp_ptr, grp_indices=self.grp_indices)

    def get_lipschitz(self, X: np.ndarray, y: np.ndarray) -> np.ndarray:
        bounds = np.empty(X.shape[1] // GROUP_SIZE)
        for g in range(len(bounds)):
            block = X[:, g * GROUP_SIZE : (g + 1) * GROUP_SIZE]
            bounds[g] = np.linalg.eigvalsh(block.T @ block)[-1] / len(y)
        return bounds

    def gradient_g(self, X: Any, y: Any, w: Any, Xw: Any, g: int) -> np.ndarray:
        slopes = np.minimum(np.maximum(Xw - y, -self.delta), self.delta)
        return X[:, g * GROUP_SIZE : (g + 1) * GROUP_SIZE].T @ slopes / len(y)


def _datafit(problem: Convex) -> Any:
    if problem.loss == "huber":
        return datafits.Huber(problem.delta)
    return datafits.Quadratic() if problem.loss == "squared" else datafits.Logistic()


def descent(problem: Convex) -> Callable[[float], Any]:
    """The coordinate or block descent that skglm recommends for the pair."""
    x, y = problem.x, problem.y
    n, p = x.shape
    indices, starts = grp_converter(GROUP_SIZE, p)
    weights = np.full(p // GROUP_SIZE, np.sqrt(GROUP_SIZE))

    def parts(alpha: float) -> tuple[Any, Any, Any]:
        if problem.penalty == "group":
            penalty = penalties.WeightedGroupL2(alpha, weights, starts, indices)
            if problem.loss == "huber":
                return solvers.GroupBCD, HuberGroup(problem.delta, starts, indices), penalty
            return solvers.GroupBCD, datafits.QuadraticGroup(starts, indices), penalty
        solver = solvers.ProxNewton if problem.loss == "logistic" else solvers.AndersonCD
        return solver, _datafit(problem), penalties.L1(alpha)

    def run(tol: float) -> Any:
        w, predictions = np.zeros(p + 1), np.zeros(n)
        path = np.empty((len(problem.alphas), p + 1))
        for row, alpha in zip(path, problem.alphas, strict=True):
            solver, datafit, penalty = parts(alpha)
            solver = solver(tol=tol, max_iter=1000, fit_intercept=True)
            row[:] = w = solver.solve(x, y, datafit, penalty, w, predictions)[0]
        return path[:, :-1], path[:, -1]

    return run


def sorted_l1(problem: Prox) -> Callable[[float], Any]:
    thresholds = problem.step * slope_weights(problem.vectors.shape[1])

    def run(_: float) -> np.ndarray:
        for v in problem.vectors:
            sizes = np.abs(v)
            order = np.argsort(sizes)[::-1]
            sizes[order] = prox_SLOPE(sizes[order], thresholds)
            answer = np.copysign(sizes, v)
        return answer

    return run


dense_descent = descent
