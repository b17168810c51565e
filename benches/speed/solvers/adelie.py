"""adelie's group elastic net. It has no Huber loss of its own, so it gets a small class."""

from collections.abc import Callable
from typing import Any

import adelie as ad
import numpy as np
from problems import GROUP_SIZE, Convex
from scipy import sparse


class Huber(ad.glm.glm_base, ad.glm.GlmBase64):
    def __init__(self, problem: Convex) -> None:
        self.problem = problem
        ad.glm.glm_base.__init__(self, problem.y, None, ad.glm.GlmBase64, np.float64)
        ad.glm.GlmBase64.__init__(self, "huber", self.y, self.weights)

    def gradient(self, eta: np.ndarray, grad: np.ndarray) -> None:
        grad[...] = self.weights * np.clip(self.y - eta, -self.problem.delta, self.problem.delta)

    def hessian(self, eta: np.ndarray, grad: np.ndarray, hess: np.ndarray) -> None:
        # The curvature of the quadratic above the loss: adelie has no line search.
        delta = self.problem.delta
        hess[...] = self.weights * delta / np.maximum(np.abs(self.y - eta), delta)

    def loss(self, eta: np.ndarray) -> float:
        return self.weights @ self.problem.losses(eta)

    def loss_full(self) -> float:
        return 0.0


def _solver(problem: Convex, alphas: np.ndarray) -> Callable[[float], Any]:
    x = ad.matrix.sparse(problem.x) if sparse.issparse(problem.x) else problem.x
    groups = np.arange(0, x.shape[1], GROUP_SIZE if problem.penalty == "group" else 1)
    loss = {
        "squared": lambda: ad.glm.gaussian(problem.y),
        "logistic": lambda: ad.glm.binomial((problem.y + 1) / 2),
        "huber": lambda: Huber(problem),
    }[problem.loss]()
    wanted = slice(len(alphas) - len(problem.alphas), None)

    def run(tol: float) -> Any:
        state = ad.grpnet(
            x,
            loss,
            groups=groups,
            lmda_path=alphas,
            tol=tol,
            irls_tol=tol,
            early_exit=False,
            progress_bar=False,
        )
        return lambda: (state.betas[wanted], state.intercepts[wanted])

    return run


def direct(problem: Convex) -> Callable[[float], Any]:
    return _solver(problem, problem.alphas)


def stepped(problem: Convex) -> Callable[[float], Any]:
    return _solver(problem, problem.steps())
