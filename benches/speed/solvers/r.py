"""Hands NumPy and SciPy data to R."""

from typing import Any

import numpy as np
from rpy2.robjects import FloatVector, IntVector, r
from scipy import sparse


def matrix(x: Any) -> Any:
    if not sparse.issparse(x):
        return r["matrix"](vector(x.ravel(order="F")), nrow=x.shape[0])
    parts = dict(i=IntVector(x.indices), p=IntVector(x.indptr), x=vector(x.data))
    return r("Matrix::sparseMatrix")(**parts, dims=IntVector(x.shape), index1=False)


def vector(values: np.ndarray) -> Any:
    return FloatVector.from_memoryview(memoryview(np.ascontiguousarray(values, dtype=float)))
