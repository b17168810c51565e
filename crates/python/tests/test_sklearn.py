"""The estimators behave as scikit-learn's own do."""

import pickle

import numpy as np
import pytest
from momfit import Classifier, Penalty, Regressor
from sklearn.base import clone
from sklearn.exceptions import ConvergenceWarning, NotFittedError
from sklearn.feature_selection import SelectFromModel
from sklearn.linear_model import Lasso, LogisticRegression, lasso_path
from sklearn.model_selection import GridSearchCV, KFold, TimeSeriesSplit
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import (
    check_dataframe_column_names_consistency,
    parametrize_with_checks,
)


def randomized_failures(estimator):
    """A repeated row can land in several blocks, and a weighted one in one only."""
    checks = [f"check_sample_weight_equivalence_on_{kind}_data" for kind in ("dense", "sparse")]
    return dict.fromkeys(checks, "random blocks") if estimator.method == "auto" else {}


@parametrize_with_checks(
    [kind(method=method) for kind in (Regressor, Classifier) for method in ("auto", "erm")],
    expected_failed_checks=randomized_failures,
)
def test_check_estimator(estimator, check):
    check(estimator)


@pytest.mark.parametrize("kind", [Regressor, Classifier])
def test_column_names_are_checked(kind):
    check_dataframe_column_names_consistency(kind.__name__, kind())


def test_plain_fits_are_those_of_scikit_learn(clean):
    X, y, _ = clean
    plain = dict(method="erm", standardize=False, alpha=0.05, tol=1e-12)
    ours, theirs = Regressor("squared", **plain).fit(X, y), Lasso(0.05, tol=1e-12).fit(X, y)
    np.testing.assert_allclose(ours.coef_, theirs.coef_, atol=1e-6)
    assert ours.score(X, y) == pytest.approx(theirs.score(X, y))
    assert isinstance(ours.intercept_, float)

    ours = Classifier(**plain).fit(X, y > 4)
    settings = dict(solver="saga", tol=1e-10, max_iter=10_000)
    theirs = LogisticRegression(C=1 / (0.05 * 200), l1_ratio=1, **settings).fit(X, y > 4)
    assert (ours.coef_.shape, ours.intercept_.shape) == ((1, 12), (1,))
    np.testing.assert_allclose(ours.predict_proba(X), theirs.predict_proba(X), atol=1e-5)


def test_the_path_is_that_of_scikit_learn(clean):
    X, y, _ = clean
    model = Regressor("squared", standardize=False, fit_intercept=False, tol=1e-12)
    path = model.path(X, y, alphas=8)
    alphas, coefs, _ = lasso_path(X, y, alphas=8, eps=0.01, tol=1e-12)
    np.testing.assert_allclose(path.alphas, alphas, rtol=1e-6)
    np.testing.assert_allclose(path.coefs, coefs.T, atol=1e-5)
    with pytest.raises(NotFittedError):
        model.predict(X)


def test_a_classifier_has_a_path(clean):
    X, y, _ = clean
    labels = np.where(y > 4, "high", "low")
    model = Classifier(method="erm", alpha=0.02, tol=1e-12)
    path = model.path(X, labels, alphas=[0.1, 0.02])
    np.testing.assert_allclose(path.coefs[1:], model.fit(X, labels).coef_, atol=1e-4)
    with pytest.raises(ValueError, match="two classes"):
        model.path(X, np.arange(200) % 3)


def test_pipeline_search_and_selection(dirty):
    X, y, _ = dirty
    pipeline = make_pipeline(StandardScaler(), Regressor())
    grid = {"regressor__alpha": [100.0, 0.01]}
    search = GridSearchCV(pipeline, grid, scoring="neg_median_absolute_error").fit(X, y)
    assert search.best_params_ == {"regressor__alpha": 0.01}
    selector = SelectFromModel(Regressor(), threshold=0.2).fit(X, y)
    assert selector.get_support(indices=True).tolist() == [0, 1, 2]


def test_clone_and_pickle_keep_every_bit(dirty):
    X, y, _ = dirty
    model = Regressor(penalty=Penalty("group", groups=np.arange(12) // 3)).fit(X, y)
    model.penalty.value(model.coef_)
    for copy in pickle.loads(pickle.dumps(model)), clone(model).fit(X, y):
        np.testing.assert_array_equal(copy.predict(X), model.predict(X))
        np.testing.assert_array_equal(copy.outlier_score_, model.outlier_score_)


@pytest.mark.parametrize("cv", [3, KFold(3), TimeSeriesSplit(3)], ids=repr)
def test_cross_validation_results(clean, cv):
    X, y, _ = clean
    model = Regressor("squared", method="erm", cv=cv).fit(X, y)
    results = model.cv_results_
    assert results["alpha"][results["chosen"]] == pytest.approx([model.alpha_])
    assert results["loss"].argmin() == results["chosen"].argmax()
    assert sum(name.startswith("split") for name in results) == 3


def test_given_folds_are_the_ones_scored(clean):
    X, y, _ = clean
    train, test = np.arange(150), np.arange(150, 200)
    results = Regressor("squared", method="erm", standardize=False, cv=[(train, test)])
    results = results.fit(X, y).cv_results_
    lasso = Lasso(results["alpha"][5]).fit(X[train], y[train])
    expected = np.mean((y[test] - lasso.predict(X[test])) ** 2) / 2
    assert results["split0_loss"][5] == pytest.approx(expected, rel=0.05)


def test_a_tournament_among_foreign_models(dirty):
    X, y, _ = dirty
    fooled, right = Lasso(0.01).fit(X, y), Lasso(0.01).fit(X[20:], y[20:])
    assert fooled.score(X, y) > right.score(X, y)
    assert Regressor().choose([fooled, right], X, y) is right
    with pytest.raises(ValueError, match="fitted linear models"):
        Regressor().choose([Lasso()], X, y)


def test_each_method_reports_its_own_figures(dirty):
    mom, gda, tournament = (
        Regressor(method=method).fit(*dirty[:2]) for method in ("mom", "mom-gda", "tournament")
    )
    assert [mom.n_blocks_] == mom.cv_results_["n_blocks"][mom.cv_results_["chosen"]].tolist()
    assert mom.n_blocks_ > 1 and mom.margin_ >= 0 and mom.tournament_ is None
    np.testing.assert_allclose(mom.coef_, dirty[2], atol=0.15)
    assert mom.outlier_mask_[:20].all()
    # Leverage weights keep the 20 far rows down in mom. Without them, blocks must outnumber those.
    assert gda.n_blocks_ >= 7 * 20 / 3
    assert gda.dual_gap_ is None and gda.step_ > 0
    assert isinstance(tournament.tournament_, str)


def test_mom_takes_more_blocks_than_outliers_that_leverage_cannot_see(clean):
    X, y, _ = clean
    y[:20] += 15
    assert Regressor("squared", method="mom").fit(X, y).n_blocks_ > 20


def test_three_classes(rng):
    labels = np.array(["c", "a", "b"])[np.arange(150) % 3]
    X = rng.standard_normal((150, 3)) + 5 * np.eye(3)[np.arange(150) % 3]
    model = Classifier().fit(X, labels)
    assert (model.coef_.shape, model.alpha_.shape, model.outlier_mask_.shape) == (
        (3, 3),
        (3,),
        (150,),
    )
    assert model.predict(5 * np.eye(3)).tolist() == ["c", "a", "b"]


def test_the_hinge_loss_has_no_probabilities():
    assert not hasattr(Classifier("hinge"), "predict_proba")


def test_a_fit_that_did_not_converge_warns(clean):
    X, y, _ = clean
    model = Classifier(method="erm", alpha=1e-4, max_iter=1, tol=1e-12)
    with pytest.warns(ConvergenceWarning, match="iteration limit") as caught:
        model.fit(X, y > 4)
    assert not model.converged_ and model.dual_gap_ > 0
    assert caught[0].filename == __file__
    with pytest.warns(ConvergenceWarning):
        model.path(X, y > 4)
