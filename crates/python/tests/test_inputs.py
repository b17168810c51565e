"""Every way of handing over the same data gives the same fit, and bad input names its cause."""

import datetime
import tracemalloc

import numpy as np
import pandas as pd
import polars as pl
import pytest
from momfit import Classifier, Regressor
from scipy import sparse

NAMES = [f"x{j}" for j in range(12)]


def wide_indices(X):
    X = sparse.csc_array(X)
    X.indices, X.indptr = X.indices.astype(np.int64), X.indptr.astype(np.int64)
    return X


def unsorted_with_duplicates(X):
    n, p = X.shape
    halves = np.hstack([X[:, ::-1], X]).ravel() / 2
    columns = np.tile(np.r_[np.arange(p)[::-1], np.arange(p)], n)
    return sparse.csr_array((halves, columns, np.arange(n + 1) * 2 * p), shape=(n, p))


def unaligned(X):
    return np.frombuffer(b"\0" + X.tobytes(), offset=1).reshape(X.shape)


FORMS = {
    "fortran": np.asfortranarray,
    "float32": lambda X: X.astype(np.float32),
    "fortran float32": lambda X: X.astype(np.float32, order="F"),
    "int8": lambda X: X.astype(np.int8),
    "big-endian": lambda X: X.astype(">f8"),
    "strided": lambda X: np.repeat(X, 2, axis=1)[:, ::2],
    "reversed": lambda X: X[::-1].copy()[::-1],
    "unaligned": unaligned,
    "lists": np.ndarray.tolist,
    "csr": sparse.csr_matrix,
    "csc": sparse.csc_array,
    "coo": sparse.coo_array,
    "csr float32": lambda X: sparse.csr_array(X, dtype=np.float32),
    "csc int64 indices": wide_indices,
    "csr unsorted": unsorted_with_duplicates,
    "pandas": lambda X: pd.DataFrame(X, columns=NAMES),
    "pandas nullable": lambda X: pd.DataFrame(X, columns=NAMES).astype("Int64"),
    "polars": lambda X: pl.DataFrame(X, schema=NAMES),
}


@pytest.mark.parametrize("method", ["erm", "auto"])
@pytest.mark.parametrize("form", FORMS)
def test_forms_of_x_agree(dirty, form, method):
    X, y, _ = dirty
    X = np.round(3 * X)
    expected = Regressor(method=method, tol=1e-10).fit(X, y)
    model = Regressor(method=method, tol=1e-10).fit(FORMS[form](X), y)
    np.testing.assert_allclose(model.coef_, expected.coef_, atol=2e-3)
    np.testing.assert_array_equal(model.outlier_mask_, expected.outlier_mask_)
    np.testing.assert_allclose(model.predict(FORMS[form](X)), X @ model.coef_ + model.intercept_)
    if form.startswith(("pandas", "polars")):
        assert model.feature_names_in_.tolist() == NAMES


@pytest.mark.parametrize("method", ["mom", "mom-gda", "tournament"])
@pytest.mark.parametrize("density", [1, 0.2])
def test_the_methods_of_the_papers_give_every_layout_the_same_bits(dirty, rng, method, density):
    X, y, _ = dirty
    X[:, 1:] *= rng.random((200, 11)) < density
    X = np.round(3 * X)
    forms = "fortran", "float32", "csr", "csc", "csr unsorted"
    expected = Regressor(method=method).fit(X, y).coef_
    for form in forms:
        np.testing.assert_array_equal(
            Regressor(method=method).fit(FORMS[form](X), y).coef_, expected
        )


@pytest.mark.parametrize("form", [list, pd.Series, pl.Series, lambda y: np.repeat(y, 2)[::2]])
def test_forms_of_y_and_weights_agree(clean, form):
    X, y, _ = clean
    weights = np.arange(200) % 3
    expected = Regressor().fit(X, y, weights).coef_
    np.testing.assert_array_equal(Regressor().fit(X, form(y), form(weights)).coef_, expected)


@pytest.mark.parametrize("order", "CF")
@pytest.mark.parametrize("dtype", [np.float64, np.float32])
def test_a_contiguous_array_is_borrowed_and_left_alone(rng, order, dtype):
    X = rng.standard_normal((1000, 300)).astype(dtype, order=order)
    y, before = X[:, 0].astype(float), X.copy()
    X.flags.writeable = y.flags.writeable = False
    tracemalloc.start()
    Regressor(method="erm", alpha=0.1).fit(X, y).predict(X)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < X.nbytes / 10
    np.testing.assert_array_equal(X, before)


def test_a_sparse_matrix_is_left_alone(clean):
    X = unsorted_with_duplicates(clean[0])
    before = X.indices.copy()
    Regressor().fit(X, clean[1])
    np.testing.assert_array_equal(X.indices, before)


DAYS = [datetime.date(2020, 1, 1), datetime.date(2021, 1, 1)]


@pytest.mark.parametrize(
    "pair",
    [[False, True], [-7, 2**62 + 1], [0.25, 1.5], ["no", "yes"], [b"a", b"b"], DAYS],
    ids=repr,
)
@pytest.mark.parametrize("form", [np.array, list, lambda y: pd.Series(y, dtype="category")])
def test_labels_of_any_type(clean, pair, form):
    X, y, _ = clean
    model = Classifier().fit(X, form([pair[int(high)] for high in y > 4]))
    assert model.classes_.tolist() == pair
    assert model.predict(np.outer([-5, 5], np.eye(12)[0])).tolist() == pair


@pytest.mark.parametrize("missing", [None, np.nan, pd.NA, 3], ids=repr)
def test_missing_or_mixed_labels_are_refused(clean, missing):
    labels = np.array(["a", "b"] * 100, dtype=object)
    labels[7] = missing
    with pytest.raises(ValueError, match="index 7|missing labels, or labels of mixed types"):
        Classifier().fit(clean[0], labels)


def test_masked_entries_count_as_missing(clean):
    X, y, _ = clean
    with pytest.raises(ValueError, match="NaN"):
        Regressor().fit(np.ma.masked_greater(X, 2), y)
    with pytest.raises(ValueError, match="NaN"):
        Regressor().fit(X, np.ma.masked_greater(y, 8))


def test_a_malformed_sparse_matrix_is_refused(clean):
    X = sparse.csr_array(clean[0])
    X.indices[-1] = 99
    with pytest.raises(ValueError, match="index 99"):
        Regressor().fit(X, clean[1])


@pytest.mark.parametrize(
    "settings, message",
    [
        (dict(alpha=-1), "alpha must be .* but is -1"),
        (dict(alpha=np.nan), "alpha must be .* but is NaN"),
        (dict(alpha="big"), "^alpha"),
        (dict(tol=-1), "tol must be"),
        (dict(max_iter=0), "max_iter must be"),
        (dict(n_blocks=2.5), "^n_blocks"),
        (dict(n_jobs=0), "n_jobs must be"),
        (dict(random_state=-1), "^random_state"),
        (dict(cv=1), "cv must be at least 2"),
        (dict(cv=-1), "cv must be"),
        (dict(cv="five"), "cv must be"),
        (dict(cv=[([0, 1], [999])]), "cv must be.*999"),
        (dict(loss="logistic"), "loss must be one of.*huber"),
        (dict(loss=None), "loss must be a name"),
        (dict(penalty="lasso"), "lasso.*l1"),
        (dict(method="fast"), "fast.*auto"),
        (dict(penalty="group"), "needs groups"),
        (dict(penalty="group", groups=[[0, 1], [2, 3]]), "one label a column"),
        (dict(penalty="nuclear", shape=12), r"shape must be \(rows, columns\)"),
        (dict(penalty="nuclear", shape=(5, 5)), "25|5 x 5"),
        (dict(loss="quantile", quantile=1), "quantile must be"),
        (dict(standardize="no"), "^standardize"),
    ],
    ids=str,
)
def test_a_bad_parameter_is_named(clean, settings, message):
    with pytest.raises(ValueError, match=message):
        Regressor(**settings).fit(*clean[:2])


def test_parameters_may_be_numpy_numbers_and_groups_words(clean):
    X, y, _ = clean
    common = dict(penalty="group", method="mom")
    plain = Regressor(alpha=0.5, n_blocks=3, groups=np.arange(12) // 4, **common)
    other = Regressor(
        alpha=np.float32(0.5), n_blocks=np.int8(3), groups=list("aaaabbbbcccc"), **common
    )
    np.testing.assert_array_equal(other.fit(X, y).coef_, plain.fit(X, y).coef_)


def test_a_failed_fit_leaves_the_earlier_one(clean):
    X, y, _ = clean
    model = Regressor().fit(X, y)
    expected = model.predict(X)
    with pytest.raises(ValueError, match="expected 200 targets, found 199"):
        model.fit(X[:, :5], y[1:])
    np.testing.assert_array_equal(model.predict(X), expected)
