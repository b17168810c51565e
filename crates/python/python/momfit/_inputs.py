"""Users' data in the forms that Rust borrows. Rust checks the values, so none is read here."""

from __future__ import annotations

from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray
from sklearn.utils import check_array, column_or_1d
from sklearn.utils.multiclass import check_classification_targets

Floats: TypeAlias = NDArray[np.float64]

_FLOATS = (np.dtype(np.float64), np.dtype(np.float32))


class Compressed(NamedTuple):
    """A CSC or CSR matrix, whose lines are its columns or its rows."""

    by_columns: bool
    line_length: int
    starts: NDArray[np.unsignedinteger[Any]]
    indices: NDArray[np.unsignedinteger[Any]]
    values: Floats


Matrix: TypeAlias = NDArray[np.floating[Any]] | Compressed


def checked_matrix(X: Any, estimator: object) -> Any:
    """A float array, or a CSC or CSR matrix. One that already is comes back as it is."""
    # scikit-learn's check alone takes a tenth as long as a small fit.
    if type(X) is np.ndarray and X.ndim == 2 and X.size and X.dtype in _FLOATS:
        return X
    settings = dict(accept_sparse=("csc", "csr"), dtype=_FLOATS, ensure_all_finite=False)
    return check_array(_unmasked(X), input_name="X", estimator=estimator, **settings)


def borrowed(X: Any) -> Matrix:
    """A checked matrix for Rust, copied only if its layout cannot be borrowed."""
    if isinstance(X, np.ndarray):
        flags = X.flags
        usable = flags.aligned and (flags.f_contiguous or flags.c_contiguous)
        matrix: Matrix = X if usable else X.copy(order="K")
        return matrix
    if not X.has_canonical_format:
        X = X.copy()
        X.sum_duplicates()
    signed = np.promote_types(X.indptr.dtype, X.indices.dtype)
    starts, indices = (
        np.ascontiguousarray(part, signed).view(f"u{signed.itemsize}")
        for part in (X.indptr, X.indices)
    )
    by_columns = X.format == "csc"
    return Compressed(by_columns, X.shape[not by_columns], starts, indices, vector(X.data, "X"))


def vector(values: Any, name: str) -> Floats:
    """A contiguous float64 vector."""
    if type(values) is not np.ndarray or values.dtype != np.float64:
        if np.iscomplexobj(np.asarray(values)):
            raise ValueError(f"Complex data not supported, but {name} holds some")
        try:
            values = np.asarray(_unmasked(values), dtype=np.float64)
        except (TypeError, ValueError) as error:
            raise ValueError(f"{name} must hold numbers: {error}") from None
    if values.ndim != 1:
        raise ValueError(f"{name} must have one dimension, but has the shape {values.shape}")
    flags = values.flags
    contiguous: Floats = values if flags.c_contiguous and flags.aligned else values.copy()
    return contiguous


def _unmasked(values: Any) -> Any:
    """A masked entry is a missing one, whatever number lies under the mask."""
    return np.ma.filled(values.astype(float), np.nan) if np.ma.isMaskedArray(values) else values


def target_column(y: Any) -> Any:
    """The targets as an array of one dimension, of any type."""
    if y is None:
        raise ValueError("momfit requires y to be passed, but the target y is None")
    if type(y) is np.ndarray and y.ndim == 1:
        return y
    return column_or_1d(_unmasked(y), warn=True)


def row_weights(sample_weight: Any, rows: int) -> Floats | None:
    """One weight a row, or None for equal ones."""
    if sample_weight is None:
        return None
    if np.isscalar(sample_weight):
        sample_weight = np.full(rows, sample_weight)
    return vector(sample_weight, "sample_weight")


def ranked(labels: NDArray[Any], name: str) -> tuple[NDArray[Any], NDArray[np.uintp]]:
    """The distinct labels in rising order, and the position of each label among them."""
    try:
        missing = labels != labels
        if labels.dtype == object:
            missing |= np.equal(labels, np.array(None))
        elif labels.dtype.kind == "f":
            missing |= np.isinf(labels)
        if missing.any():
            index = missing.argmax()
            raise ValueError(f"{name} holds {labels[index]} at index {index}, in place of a label")
        distinct = np.unique(labels)
        return distinct, distinct.searchsorted(labels).view(np.uintp)
    except TypeError as error:
        raise ValueError(f"{name} has missing labels, or labels of mixed types: {error}") from None


def class_labels(y: NDArray[Any]) -> tuple[NDArray[Any], NDArray[np.uintp]]:
    """The sorted classes, and each row's position among them."""
    classes, positions = ranked(y, "y")
    if len(classes) > 2 and y.dtype.kind == "f":
        check_classification_targets(y)  # Many fractions are the target of a regression.
    return classes, positions
