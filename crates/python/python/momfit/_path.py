"""Fits along a sequence of penalties."""

from __future__ import annotations

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from momfit._inputs import Floats


@dataclass(frozen=True, eq=False)
class Path:
    """One fit for each alpha, in the units of the data."""

    alphas: Floats
    """The strength of the penalty in each fit."""
    intercepts: Floats
    """The intercept of each fit."""

    # Only the non-zero coefficients are kept, since every tuned fit carries a path.
    _width: int = field(repr=False)
    _counts: list[int] = field(repr=False)
    _columns: NDArray[np.uintp] = field(repr=False)
    _values: Floats = field(repr=False)

    @property
    def coefs(self) -> Floats:
        """One row of coefficients for each alpha."""
        coefs = np.zeros((len(self.alphas), self._width))
        coefs[np.repeat(np.arange(len(self.alphas)), self._counts), self._columns] = self._values
        return coefs
