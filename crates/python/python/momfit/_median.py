"""The median of means."""

from __future__ import annotations

from operator import index
from typing import Any

from numpy.typing import ArrayLike

from momfit import _native
from momfit._inputs import vector
from momfit._settings import seed


def median_of_means(values: ArrayLike, n_blocks: int, random_state: Any = 0) -> float:
    """The median of the means of `n_blocks` random blocks of `values`.

    It estimates their mean, and is not moved far by outliers in fewer than half of the blocks.

    >>> median_of_means([2, 2, 2, 2, 2, 1e9], n_blocks=3)
    2.0
    """
    values = vector(values, "values")
    if not 1 <= index(n_blocks) <= len(values):
        raise ValueError(f"n_blocks must be from 1 to the {len(values)} values, but is {n_blocks}")
    return _native.median_of_means(values, n_blocks, seed(random_state))
