"""Losses and norms written in Python."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg import orth

from momfit._inputs import Floats, vector


class Loss(Protocol):
    """A non-negative function of a prediction `u` and a target `y`, convex in `u`.

    A classifier's targets are -1 and 1. Set `allows_trimming = False` on a loss, such as a
    quantile's, that estimates something else once the rows with large residuals are dropped.
    """

    def values(self, u: Floats, y: Floats, /) -> ArrayLike:
        """The loss of each row."""

    def derivatives(self, u: Floats, y: Floats, /) -> ArrayLike:
        """Each row's derivative in `u`. At a kink, any subgradient will do."""

    def is_smooth(self) -> bool:
        """Whether the derivative is continuous."""


class Norm(Protocol):
    """A norm on coefficient vectors.

    A seminorm must also have `null_space(p)`, whose rows span the vectors of value 0. Set
    `shares_scale = True` on a norm that compares coefficients with each other, so that
    standardization gives all columns one scale.
    """

    def value(self, t: Floats, /) -> float:
        """The norm of `t`."""

    def prox(self, v: Floats, step: float, /) -> ArrayLike:
        """The `x` that minimizes `step * value(x) + |x - v|^2 / 2`."""


class CustomLoss(NamedTuple):
    """A user's loss as Rust calls it."""

    values: Callable[..., Floats]
    derivatives: Callable[..., Floats]
    is_smooth: bool
    allows_trimming: bool
    classifies: bool


class CustomNorm(NamedTuple):
    """A user's norm as Rust calls it."""

    value: Callable[[Floats], float]
    prox: Callable[..., Floats]
    null_space: Callable[[int], list[list[float]]]
    shares_scale: bool


def custom_loss(loss: object, classifies: bool) -> CustomLoss:
    _require(loss, "loss", ("values", "derivatives", "is_smooth"))
    values, derivatives = _elementwise(loss, "values"), _elementwise(loss, "derivatives")
    smooth, trims = _flag(loss, "is_smooth", True), _flag(loss, "allows_trimming", True)
    return CustomLoss(values, derivatives, smooth, trims, classifies)


def custom_norm(norm: Any) -> CustomNorm:
    _require(norm, "penalty", ("value", "prox"))

    def value(t: Floats) -> float:
        answer = float(norm.value(t))
        if not answer >= 0 and np.isfinite(t).all():
            raise ValueError(f"{type(norm).__name__}.value returned {answer}, which is no norm")
        return answer

    def null_space(p: int) -> list[list[float]]:
        rows = np.atleast_2d(norm.null_space(p) if hasattr(norm, "null_space") else [])
        if rows.size and rows.shape[1:] != (p,):
            raise ValueError(f"null_space({p}) must return rows of length {p}, not {rows.shape}")
        return list(orth(rows.T).T.tolist()) if rows.size else []

    prox = _elementwise(norm, "prox")
    return CustomNorm(value, prox, null_space, _flag(norm, "shares_scale", False))


def _require(thing: object, parameter: str, methods: tuple[str, ...]) -> None:
    if missing := [name for name in methods if not hasattr(thing, name)]:
        raise ValueError(
            f"{parameter} must be a name, or an object with {', '.join(methods)}; "
            f"{thing!r} has no {', '.join(missing)}"
        )


def _flag(thing: object, name: str, default: bool) -> bool:
    """A flag may be an attribute or a method."""
    flag = getattr(thing, name, default)
    return bool(flag() if callable(flag) else flag)


def _elementwise(thing: object, method: str) -> Callable[..., Floats]:
    """The method, checked to return one number for each entry of its first argument."""
    function, name = getattr(thing, method), f"{type(thing).__name__}.{method}"

    def checked(first: Floats, second: Any) -> Floats:
        answer = vector(function(first, second), f"what {name} returns")
        if len(answer) != len(first):
            raise ValueError(f"{name} returned {len(answer)} numbers for {len(first)}")
        if np.isnan(answer).any() and np.isfinite(first).all():
            raise ValueError(f"{name} returned NaN at index {np.isnan(answer).argmax()}")
        return answer

    return checked
