"""scikit-learn's coordinate descent, liblinear and `LassoCV`."""

from collections.abc import Callable
from typing import Any

import numpy as np
from problems import Convex, Untuned
from scipy import sparse
from sklearn.linear_model import Lasso, LassoCV, LogisticRegression, lasso_path

ITERATIONS = 100_000


def lasso(problem: Convex, precompute: bool = False) -> Callable[[float], Any]:
    x, y, alphas = problem.x, problem.y, problem.alphas

    def fits(tol: float) -> Any:
        model = Lasso(tol=tol, precompute=precompute, max_iter=ITERATIONS, warm_start=True)
        coefs, intercepts = [], []
        for model.alpha in alphas:
            coefs.append(model.fit(x, y).coef_.copy())
            intercepts.append(model.intercept_)
        return coefs, intercepts

    def path(tol: float) -> Any:
        centres = x.mean(axis=0)
        settings = dict(alphas=alphas, tol=tol, precompute=precompute, max_iter=ITERATIONS)
        coefs = lasso_path(x - centres, y - y.mean(), copy_X=False, **settings)[1].T
        return coefs, y.mean() - coefs @ centres

    # `lasso_path` has no intercept, and centring would fill a sparse matrix.
    return fits if len(alphas) == 1 or sparse.issparse(x) else path


def gram(problem: Convex) -> Callable[[float], Any]:
    return lasso(problem, precompute=True)


def liblinear(problem: Convex) -> Callable[[float], Any]:
    x = problem.x.tocsr() if sparse.issparse(problem.x) else np.ascontiguousarray(problem.x)
    cost = 1 / (len(problem.y) * problem.alphas[0])

    def run(tol: float) -> Any:
        # liblinear penalizes the intercept; a long column of ones makes that negligible.
        settings = dict(solver="liblinear", intercept_scaling=1e4, max_iter=1000, random_state=0)
        model = LogisticRegression(l1_ratio=1, C=cost, tol=tol, **settings).fit(x, problem.y)
        return model.coef_, model.intercept_

    return run


def lasso_cv(problem: Untuned) -> Callable[[float], Any]:
    return lambda _: LassoCV().fit(problem.x, problem.y).coef_
