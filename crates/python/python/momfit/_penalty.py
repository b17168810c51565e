"""The built-in norms, on their own."""

from __future__ import annotations

from dataclasses import KW_ONLY, dataclass, fields
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from momfit import _native
from momfit._inputs import Floats, vector
from momfit._settings import to_settings


@dataclass(frozen=True, eq=False)
class Penalty:
    """A built-in norm, with its value, dual norm and exact prox operator.

    The parameters are those of `Regressor`, which also takes a `Penalty` as its `penalty`.

    >>> Penalty("slope", penalty_weights=[2, 1, 0.5]).prox([3, -3, 1], step=1)
    array([ 1.5, -1.5,  0.5])
    """

    penalty: str = "l1"
    _: KW_ONLY
    groups: ArrayLike | None = None
    penalty_weights: ArrayLike | None = None
    l1_ratio: float = 0.5
    shape: tuple[int, int] | None = None
    slope_sequence: str | dict[str, dict[str, float]] = "log"

    def value(self, t: ArrayLike) -> float:
        """The norm of `t`."""
        t = vector(t, "t")
        return self._at_length(len(t)).value(t)

    def dual(self, g: ArrayLike) -> float:
        """The largest `g @ x` over `value(x) <= 1`, for `g` projected off the null space."""
        g = vector(g, "g")
        return self._at_length(len(g)).dual(g)

    def prox(self, v: ArrayLike, step: float = 1.0) -> Floats:
        """The `x` that minimizes `step * value(x) + |x - v|^2 / 2`."""
        v = vector(v, "v")
        x = np.empty_like(v)
        self._at_length(len(x)).prox_into(x, v, step)
        return x

    def _at_length(self, length: int) -> _native.Penalty:
        """Default weights depend on the length, and cost more than a prox: the last are kept."""
        kept: tuple[int, _native.Penalty] | None = vars(self).get("_kept")
        if kept is None or kept[0] != length:
            norm = _native.Penalty(to_settings(self.__getstate__()), length)
            kept = vars(self)["_kept"] = length, norm
        return kept[1]

    def __getstate__(self) -> dict[str, Any]:
        """The parameters alone."""
        return {field.name: getattr(self, field.name) for field in fields(self)}
