"""Small inputs on which similar tools crash, hang or are silently wrong."""

import warnings

import numpy as np
import pytest
from momfit import Classifier, Regressor
from scipy import optimize, sparse
from sklearn.exceptions import ConvergenceWarning
from sklearn.model_selection import PredefinedSplit

METHODS = ["auto", "mom", "mom-gda", "tournament", "erm"]
PLAIN = dict(method="erm", standardize=False, tol=1e-12)

every_method = pytest.mark.parametrize("method", METHODS)
either_storage = pytest.mark.parametrize("store", [np.asarray, sparse.csr_array])


def column(*values):
    return np.array(values, dtype=float).reshape(-1, 1)


def lasso_objective(X, y, coef, intercept, alpha):
    return np.mean((y - X @ coef - intercept) ** 2) / 2 + alpha * np.abs(coef).sum()


def lasso_optimum(X, y, alpha):
    """By trying every pattern of signs: on each, the problem is least squares."""
    X, y, best = X - X.mean(axis=0), y - y.mean(), np.inf
    for signs in np.ndindex(*[3] * X.shape[1]):
        signs, coef = np.array(signs) - 1, np.zeros(X.shape[1])
        lengths = np.linalg.norm(X[:, signs != 0], axis=0)
        inverse = np.linalg.pinv(X[:, signs != 0] / lengths)
        pull = inverse.T @ (len(y) * alpha * signs[signs != 0] / lengths)
        coef[signs != 0] = inverse @ (y - pull) / lengths
        best = min(best, lasso_objective(X, y, coef, 0, alpha))
    return best


def assert_lasso_is_optimal(X, y, alpha):
    model = Regressor("squared", method="erm", standardize=False, alpha=alpha).fit(X, y)
    reached = lasso_objective(X, y, model.coef_, model.intercept_, alpha)
    assert reached == pytest.approx(lasso_optimum(X, y, alpha), rel=2e-6)


@every_method
@either_storage
def test_constant_columns_get_no_coefficient(method, store):
    X = np.column_stack([np.full(8, 7.0), np.zeros(8), np.arange(1, 9)])
    coef = Regressor(method=method).fit(store(X), 2 * X[:, 2]).coef_
    assert coef[:2].tolist() == [0, 0] and coef[2] == pytest.approx(2, abs=1e-3)


@every_method
@pytest.mark.parametrize("level", [0, 4])
def test_a_constant_target(clean, method, level):
    model = Regressor(method=method).fit(clean[0], np.full(200, level))
    assert model.intercept_ == level and model.converged_
    assert not model.coef_.any() and not model.outlier_mask_.any()


def test_identical_columns(clean):
    X, y = clean[0][:, [0, 0, 1]], clean[1]
    model = Regressor("squared", alpha=0.1, **PLAIN).fit(X, y)
    reached = lasso_objective(X, y, model.coef_, model.intercept_, 0.1)
    assert reached == pytest.approx(lasso_optimum(X[:, 1:], y, 0.1))
    first, second, _ = Regressor("squared", "slope", alpha=0.1, **PLAIN).fit(X, y).coef_
    assert first == pytest.approx(second) and first > 1


def test_answers_known_in_closed_form():
    model = Regressor("squared", alpha=0.5, **PLAIN).fit(column(-1, 0, 1), [-2, 0, 2])
    assert model.coef_ == pytest.approx([1.25])
    settings = dict(alpha=0.25, penalty_weights=[3, 2, 1, 0.5], fit_intercept=False)
    model = Regressor("squared", "slope", **settings, **PLAIN).fit(np.eye(4), [9, 7, 4, 1])
    assert model.coef_ == pytest.approx([6, 5, 3, 0.5])
    model = Classifier(alpha=100, **PLAIN).fit(column(*range(12)), np.arange(12) >= 3)
    assert model.coef_ == 0 and model.intercept_ == pytest.approx([np.log(3)])


@every_method
@either_storage
@pytest.mark.parametrize("bad", [np.nan, np.inf])
def test_a_number_that_is_not_finite_is_located(clean, method, store, bad):
    X, y, _ = clean
    broken, vector = X.copy(), np.ones(200)
    broken[6, 10] = vector[6] = bad
    model = Regressor(method=method, alpha=0.1)
    with pytest.raises(ValueError, match="row 7, column 11"):
        model.fit(store(broken), y)
    with pytest.raises(ValueError, match="y holds .* row 7"):
        model.fit(store(X), y * vector)
    with pytest.raises(ValueError, match="weight of row 7"):
        model.fit(store(X), y, vector)


@pytest.mark.parametrize("seed", range(5))
def test_a_rare_indicator_is_no_outlier(seed):
    rng = np.random.default_rng(seed)
    X = np.column_stack([rng.standard_normal(20), np.arange(20) % 5 == 0])
    model = Regressor().fit(X, X @ [1, 30] + rng.standard_normal(20))
    assert model.coef_[1] == pytest.approx(30, abs=3)
    assert not model.outlier_mask_[::5].any()


def test_an_exact_line_with_one_outlier():
    x = np.arange(1.0, 13)
    model = Regressor().fit(x[:, None], np.where(x == 6, 500, 3 * x - 1))
    assert [*model.coef_, model.intercept_] == pytest.approx([3, -1], abs=1e-3)
    assert model.outlier_mask_.tolist() == (x == 6).tolist()
    assert np.isfinite(model.outlier_score_).all()


@every_method
@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize("X", [column(-1, 2, 1e120), column(-1e-200, 2e-200, 3e-200)])
def test_extreme_magnitudes_give_a_finite_fit(method, X):
    model = Classifier(method=method, alpha=0.01).fit(X, [0, 1, 1])
    assert np.isfinite(model.coef_).all() and np.isfinite(model.predict_proba(X)).all()


@every_method
def test_the_units_of_columns_do_not_matter(clean, method):
    X, y, _ = clean
    scaled = X * np.logspace(-8, 8, 12)
    expected = Regressor(method=method).fit(X, y).predict(X)
    found = Regressor(method=method).fit(scaled, y).predict(scaled)
    np.testing.assert_allclose(found, expected, atol=0.02)


def test_badly_scaled_problems_reach_the_optimum(clean):
    X, y = clean[0][:41, :4], clean[1][:41]
    assert_lasso_is_optimal(X * np.logspace(-8, 8, 4), y, 0.05)
    X[0], y[0] = 1e5, 1
    assert_lasso_is_optimal(X, y, 0.05)


def test_a_tolerance_beyond_reach_ends(clean):
    model = Regressor(method="erm", alpha=0.01, tol=1e-16, max_iter=10**12)
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        model.fit(*clean[:2])
    assert model.converged_ == (not caught)
    assert model.n_iter_ < 1000 and 0 <= model.dual_gap_ < 1e-10


def test_separated_classes():
    X, y = column(-3, -2, 2, 3), [0, 0, 1, 1]
    model = Classifier(method="erm", standardize=False, alpha=1e-8).fit(X, y)
    slope = optimize.brentq(
        lambda t: np.mean([x / (1 + np.exp(x * t)) for x in (2, 3)]) - 1e-8, 1, 20
    )
    assert model.coef_[0] == pytest.approx([slope], rel=1e-2)
    np.testing.assert_array_equal(model.predict_proba(column(-1000, 1000)), np.eye(2))
    with pytest.warns(ConvergenceWarning, match="separation"):
        model.set_params(alpha=0).fit(X, y)


@every_method
def test_very_few_positives(clean, method):
    X = clean[0][:50]
    probabilities = Classifier(method=method).fit(X, np.arange(50) < 2).predict_proba(X)
    assert 0.005 < probabilities[:, 1].mean() < 0.2
    with pytest.raises(ValueError, match="1 of class True, 49 of class False"):
        Classifier(method=method).fit(X, np.arange(50) < 1)
    with pytest.raises(ValueError, match="50 of class False"):
        Classifier(method=method).fit(X, np.arange(50) < 0)


@pytest.mark.parametrize("labels", ["aaaaaaabbb", "aaabbbbbbb", "bbbbbbbaaa"])
def test_classes_are_sorted(labels):
    X = column(*[label == "b" for label in labels]) + column(*range(10)) / 100
    model = Classifier().fit(X, list(labels))
    assert model.classes_.tolist() == ["a", "b"] and model.coef_ > 0


@every_method
def test_weights(clean, method):
    X, y, _ = clean
    model = Regressor(method=method)
    with pytest.raises(ValueError, match="all weights are zero"):
        model.fit(X, y, np.zeros(200))
    with pytest.raises(ValueError, match="is -1"):
        model.fit(X, y, np.r_[-1, np.ones(199)])
    kept = np.arange(200) % 4 > 0
    expected = model.fit(X[kept], y[kept]).coef_
    X[~kept] = 1e30
    np.testing.assert_allclose(model.fit(X, y, kept).coef_, expected, atol=1e-3)


@pytest.mark.parametrize("method", ["mom", "mom-gda", "tournament"])
def test_given_folds_and_scores_keep_their_rows_when_some_weigh_nothing(dirty, method):
    X, y, _ = dirty
    kept, folds = np.arange(200) % 4 > 0, np.arange(200) % 3
    masked = Regressor(method=method, cv=PredefinedSplit(folds)).fit(X, y, kept)
    absent = Regressor(method=method, cv=PredefinedSplit(folds[kept])).fit(X[kept], y[kept])
    np.testing.assert_allclose(masked.coef_, absent.coef_, atol=1e-6)
    np.testing.assert_allclose(masked.outlier_score_[kept], absent.outlier_score_, atol=1e-4)


def test_unpenalized_columns(clean):
    X, y = clean[0][:, :4], clean[1]
    X, y = X - X.mean(axis=0), y - y.mean()
    model = Regressor("squared", alpha=1, penalty_weights=[0, 0, 0, 0], **PLAIN).fit(X, y)
    np.testing.assert_allclose(model.coef_, np.linalg.lstsq(X, y)[0], atol=1e-6)
    first = model.set_params(penalty_weights=[0, 1, 1, 1]).path(X, y).coefs[0]
    np.testing.assert_allclose(first, [*np.linalg.lstsq(X[:, :1], y)[0], 0, 0, 0], atol=1e-6)


def test_a_quantile_of_many_rows(rng):
    X = rng.standard_normal((300_000, 3))
    y = X @ [1, 2, 3] + rng.standard_normal(300_000)
    model = Regressor("quantile", quantile=0.9, method="erm", alpha=1e-5).fit(X, y)
    assert np.mean(y < model.predict(X)) == pytest.approx(0.9, abs=1e-3)
    np.testing.assert_allclose(model.coef_, [1, 2, 3], atol=0.02)


def test_millions_of_float32_rows(rng):
    X = np.ones((2_000_000, 2), dtype=np.float32)
    X[:, 0], X[:5, 1] = rng.standard_normal(len(X)), 0
    y = X @ [1.0, 50.0] + rng.standard_normal(len(X))
    model = Regressor("squared", method="erm", alpha=1e-4)
    np.testing.assert_allclose(
        model.fit(X, y).coef_, model.fit(X.astype(float), y).coef_, rtol=1e-6
    )
    assert model.coef_[1] == pytest.approx(50, abs=2)


@pytest.mark.parametrize(
    "settings, message",
    [
        (dict(n_blocks=201), "n_blocks must be from 1 to the number of rows, 200"),
        (dict(n_blocks=0), "n_blocks must be from 1"),
        (dict(penalty="slope", penalty_weights=np.arange(12)), "weight"),
        (dict(penalty="group", groups=[0, 1]), "group"),
    ],
)
def test_settings_that_do_not_suit_the_data(clean, settings, message):
    with pytest.raises(ValueError, match=message):
        Regressor(**settings).fit(*clean[:2])


@every_method
def test_one_row_and_no_columns(method):
    assert Regressor(method=method).fit([[1, 2]], [3]).predict([[1, 2]]) == pytest.approx([3])
    with pytest.raises(ValueError, match=r"0 feature\(s\)"):
        Regressor(method=method).fit(np.ones((5, 0)), np.ones(5))


@pytest.mark.parametrize("method", METHODS[:-1])
def test_the_order_of_rows_does_not_matter(dirty, method):
    X, y, truth = dirty
    for order in np.argsort(y), np.arange(200)[::-1]:
        coef = Regressor(method=method).fit(X[order], y[order]).coef_
        assert np.linalg.norm(coef - truth) < 0.4


@pytest.mark.parametrize("kind", ["empty rows", "zero targets"])
def test_rows_that_x_predicts_are_no_outliers(rng, kind):
    X = rng.standard_normal((2000, 20))
    if kind == "empty rows":
        X = sparse.csr_array(X * (rng.random(X.shape) < 0.015))
        y = X @ np.full(20, 5.0) + 0.1 * rng.standard_normal(2000)
    else:
        y = 5 * np.maximum(X[:, 0] - 0.52, 0)
    assert Regressor().fit(X[:1000], y[:1000]).score(X[1000:], y[1000:]) > 0.2
