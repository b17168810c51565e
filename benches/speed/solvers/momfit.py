"""momfit, through its public Python interface."""

from collections.abc import Callable
from typing import Any

import numpy as np
from momfit import Classifier, Penalty, Regressor
from problems import GROUP_SIZE, Convex, Prox, Untuned


def erm(problem: Convex) -> Callable[[float], Any]:
    x, y, alphas = problem.x, problem.y, problem.alphas
    estimator = Classifier if problem.loss in ("logistic", "hinge") else Regressor
    settings = dict(loss=problem.loss, penalty=problem.penalty, method="erm", standardize=False)
    if problem.loss == "huber":
        settings["delta"] = problem.delta
    if problem.penalty == "group":
        settings["groups"] = np.arange(x.shape[1]) // GROUP_SIZE

    def run(tol: float) -> Any:
        model = estimator(alpha=alphas[0], tol=tol, n_jobs=1, **settings)
        if len(alphas) == 1:
            return model.fit(x, y).coef_, model.intercept_
        path = model.path(x, y, alphas=alphas)
        return path.coefs, path.intercepts

    return run


def prox(problem: Prox) -> Callable[[float], Any]:
    penalty = Penalty(problem.penalty)

    def run(_: float) -> np.ndarray:
        for v in problem.vectors:
            answer = penalty.prox(v, problem.step)
        return answer

    return run


def default(problem: Untuned) -> Callable[[float], Any]:
    return lambda _: Regressor(n_jobs=1).fit(problem.x, problem.y).coef_


def two_threads(problem: Untuned) -> Callable[[float], Any]:
    expected = default(problem)(0)

    def run(_: float) -> np.ndarray:
        coefs = Regressor(n_jobs=2).fit(problem.x, problem.y).coef_
        if coefs.tobytes() != expected.tobytes():
            raise AssertionError("two threads gave other bits than one")
        return coefs

    return run
