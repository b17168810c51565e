"""The inputs of each cell, and the objective by which every solver's answer is judged."""

from __future__ import annotations

import functools
from dataclasses import dataclass
from typing import Any

import numpy as np
from cells import DESIGNS, Cell
from scipy import optimize, sparse, special

NON_ZEROS = 30
CORRELATION = 0.7
ENTRIES_A_COLUMN = 20
GROUP_SIZE = 10
PATH_LENGTH = 50


def slope_weights(p: int) -> np.ndarray:
    return np.sqrt(np.log(np.e * p / np.arange(1, p + 1)))


def norm(penalty: str, t: np.ndarray) -> float:
    if penalty == "l1":
        return np.abs(t).sum()
    if penalty == "group":
        return np.sqrt(GROUP_SIZE) * np.linalg.norm(t.reshape(-1, GROUP_SIZE), axis=1).sum()
    if penalty == "slope":
        return np.sort(np.abs(t))[::-1] @ slope_weights(len(t))
    return np.abs(np.diff(t)).sum()


def dual_norm(penalty: str, g: np.ndarray) -> float:
    if penalty == "l1":
        return np.abs(g).max()
    if penalty == "group":
        return np.linalg.norm(g.reshape(-1, GROUP_SIZE), axis=1).max() / np.sqrt(GROUP_SIZE)
    if penalty == "slope":
        return (np.sort(np.abs(g))[::-1].cumsum() / slope_weights(len(g)).cumsum()).max()
    return np.abs((g - g.mean()).cumsum()).max()


@dataclass
class Convex:
    """A penalized fit with an intercept at each of `alphas`. Labels are -1 and 1.

    An answer is a pair: coefficients, one row an alpha, and intercepts.
    """

    x: Any
    y: np.ndarray
    loss: str
    penalty: str
    delta: float
    alphas: np.ndarray
    alpha_max: float
    calls = 1

    def losses(self, u: np.ndarray) -> np.ndarray:
        r = self.y - u
        return {
            "squared": lambda: r * r / 2,
            "huber": lambda: special.huber(self.delta, r),
            "quantile": lambda: np.abs(r) / 2,
            "logistic": lambda: np.logaddexp(0, -self.y * u),
            "hinge": lambda: np.maximum(0, 1 - self.y * u),
        }[self.loss]()

    def objectives(self, answer: tuple[Any, Any]) -> list[float]:
        coefs, intercepts = answer
        coefs = np.atleast_2d(coefs.toarray() if sparse.issparse(coefs) else coefs)
        if len(coefs) != len(self.alphas):
            return [np.inf] * len(self.alphas)
        predictions = (self.x @ coefs.T).T + np.reshape(intercepts, (-1, 1))
        return [
            float(self.losses(u).mean() + alpha * norm(self.penalty, t))
            for u, t, alpha in zip(predictions, coefs, self.alphas, strict=True)
        ]

    def steps(self) -> np.ndarray:
        """Five alphas down to the one wanted: path solvers can be faster this way round."""
        return np.geomspace(self.alpha_max, self.alphas[0], 5)


@dataclass
class Prox:
    """Prox operators of several vectors, so that a branch predictor cannot learn the input."""

    penalty: str
    vectors: np.ndarray
    step: float

    @property
    def calls(self) -> int:
        return len(self.vectors)

    def objectives(self, answer: np.ndarray) -> list[float]:
        """That of the last vector."""
        distance = np.sum((answer - self.vectors[-1]) ** 2) / 2
        return [float(distance + self.step * norm(self.penalty, answer))]


@dataclass
class Untuned:
    """Data for tools that choose their own settings, and so share no objective."""

    x: np.ndarray
    y: np.ndarray
    calls = 1

    def objectives(self, answer: object) -> list[float]:
        return []


@functools.lru_cache(maxsize=2)
def design(n: int, p: int, is_sparse: bool) -> tuple[Any, dict[str, np.ndarray], float]:
    """A column-major matrix, its targets for each loss, and the noise's scale."""
    rng = np.random.default_rng(0)
    if is_sparse:
        count = ENTRIES_A_COLUMN * p
        rows, columns = (rng.integers(size, size=count, dtype=np.int32) for size in (n, p))
        x = sparse.csc_matrix((rng.standard_normal(count), (rows, columns)), shape=(n, p))
    else:
        x = rng.standard_normal((p, n)).T
        for j in range(1, p):
            x[:, j] = CORRELATION * x[:, j - 1] + np.sqrt(1 - CORRELATION**2) * x[:, j]
    truth = np.zeros(p)
    truth[rng.choice(p, NON_ZEROS, replace=False)] = rng.standard_normal(NON_ZEROS)
    signal = x @ truth
    sigma = signal.std() / 3
    light = signal + sigma * rng.standard_normal(n)
    heavy = signal + sigma * rng.standard_t(3, n)
    labels = np.where(rng.random(n) < special.expit(0.5 + signal / sigma), 1.0, -1.0)
    targets = dict(squared=light, huber=heavy, quantile=heavy, logistic=labels, hinge=labels)
    return x, targets, sigma


def _null_slopes(loss: str, y: np.ndarray, delta: float) -> np.ndarray:
    """Derivatives of the loss at the best constant, up to their sign."""
    if loss == "huber":
        centre = optimize.brentq(lambda b: np.clip(y - b, -delta, delta).sum(), y.min(), y.max())
        return np.clip(y - centre, -delta, delta)
    if loss == "quantile":
        return np.sign(y - np.median(y)) / 2
    centred = y - y.mean()
    return centred / {"squared": 1, "logistic": 2, "hinge": np.abs(centred).max()}[loss]


def _convex(cell: Cell, tiny: bool) -> Convex:
    loss, penalty = cell.job.split()
    n, p = (100, 40) if tiny else DESIGNS[cell.data]
    x, targets, sigma = design(n, p, cell.data == "sparse")
    y, delta = targets[loss], 1.345 * sigma
    alpha_max = dual_norm(penalty, x.T @ _null_slopes(loss, y, delta) / n)
    fractions = np.geomspace(1, 0.01, PATH_LENGTH) if cell.kind == "path" else np.array([0.05])
    return Convex(x, y, loss, penalty, delta, alpha_max * fractions, alpha_max)


def _prox(cell: Cell, tiny: bool) -> Prox:
    penalty, signal = cell.job.split()
    length = 100 if tiny else int(float(cell.data))
    rng = np.random.default_rng(0)
    vectors = rng.standard_normal((max(1, 200_000 // length), length))
    if signal == "steps":
        vectors += np.repeat(3 * rng.standard_normal((len(vectors), 10)), length // 10, axis=1)
    return Prox(penalty, vectors, 1.0 if penalty == "tv-free" else 0.5)


def untuned(n: int, p: int, dirty: bool) -> Untuned:
    """Gaussian data. If `dirty`, a tenth of the rows are wide and follow the opposite model."""
    rng = np.random.default_rng(0)
    count = min(NON_ZEROS, p // 2)
    truth = np.zeros(p)
    truth[rng.choice(p, count, replace=False)] = rng.uniform(0.5, 1.5, count)
    truth *= rng.choice([-1, 1], p)
    x = rng.standard_normal((p, n)).T
    y = x @ truth + rng.standard_normal(n)
    if dirty:
        rows = rng.choice(n, n // 10, replace=False)
        x[rows] *= 5
        y[rows] = -x[rows] @ truth
    return Untuned(x, y)


def make(cell: Cell, tiny: bool = False) -> Convex | Prox | Untuned:
    """The cell's problem, or a tiny one of its kind on which a solver can warm up."""
    if cell.has_tolerance:
        return _convex(cell, tiny)
    if cell.kind == "prox":
        return _prox(cell, tiny)
    n, p = (40, 4) if tiny else (10_000, 400) if cell.data == "large" else DESIGNS["small"]
    return untuned(n, p, cell.data == "dirty")
