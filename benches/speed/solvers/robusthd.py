"""Sparse least trimmed squares from R's robustHD, tuned by BIC over four penalties."""

from collections.abc import Callable
from typing import Any

from problems import Untuned
from rpy2.robjects import r

from solvers.r import matrix, vector

_fit = r("""function(x, y) {
    set.seed(0)
    robustHD::sparseLTS(x, y, lambda = seq(0.2, 0.05, by = -0.05), mode = "fraction", ncores = 1)
}""")


def sparse_lts(problem: Untuned) -> Callable[[float], Any]:
    x, y = matrix(problem.x), vector(problem.y)
    return lambda _: _fit(x, y)
