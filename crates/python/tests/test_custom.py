"""Losses and norms written in Python."""

import numpy as np
import pytest
from momfit import Classifier, Penalty, Regressor
from scipy.special import expit, huber

METHODS = ["auto", "mom", "mom-gda", "tournament", "erm"]


class L1:
    def value(self, t):
        return np.abs(t).sum()

    def prox(self, v, step):
        return np.sign(v) * np.maximum(np.abs(v) - step, 0)


class Steps:
    shares_scale = True
    value, prox = Penalty("tv-free").value, Penalty("tv-free").prox

    def null_space(self, p):
        return np.ones(p)


class Huber:
    def values(self, u, y):
        return huber(1.0, y - u)

    def derivatives(self, u, y):
        return np.clip(u - y, -1, 1)

    def is_smooth(self):
        return True


class Absolute:
    is_smooth = False

    def values(self, u, y):
        return np.abs(u - y)

    def derivatives(self, u, y):
        return np.sign(u - y)


class Logistic(Huber):
    def values(self, u, y):
        return np.logaddexp(0, -y * u)

    def derivatives(self, u, y):
        return -y * expit(-y * u)


@pytest.mark.parametrize(
    "kind, custom, built_in",
    [
        (Regressor, dict(penalty=L1()), dict(penalty="l1")),
        (Regressor, dict(penalty=Steps()), dict(penalty="tv-free")),
        (Regressor, dict(loss=Huber(), penalty=L1()), dict(delta=1.0)),
        (Regressor, dict(loss=Absolute()), dict(loss="absolute")),
        (Classifier, dict(loss=Logistic()), dict(loss="logistic")),
    ],
)
def test_required_methods_reach_the_built_in_fit(clean, kind, custom, built_in):
    X, y, _ = clean
    y = y if kind is Regressor else y > 4
    common = dict(method="erm", alpha=0.05, tol=1e-8)
    expected = kind(**built_in, **common).fit(X, y).coef_
    np.testing.assert_allclose(kind(**custom, **common).fit(X, y).coef_, expected, atol=1e-3)


def test_the_default_fit_takes_both_on_two_threads(dirty):
    X, y, truth = dirty
    model = Regressor(Huber(), L1(), n_jobs=2).fit(X, y)
    np.testing.assert_allclose(model.coef_, truth, atol=0.2)
    assert model.outlier_mask_[:20].all()


class Mine(Exception):
    pass


def failing(base, method, calls):
    """An instance of `base` whose method raises once it has been called `calls` times."""
    remaining = iter(range(calls))

    def call(self, *arguments):
        if next(remaining, None) is None:
            raise Mine("mine")
        return getattr(base, method)(self, *arguments)

    return type("Failing", (base,), {method: call})()


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("calls, n_jobs", [(0, 1), (3, 1), (20, 2)])
@pytest.mark.parametrize(
    "parameter, base, name",
    [
        ("penalty", L1, "value"),
        ("penalty", L1, "prox"),
        ("loss", Huber, "values"),
        ("loss", Huber, "derivatives"),
    ],
)
def test_an_exception_reaches_the_caller(
    clean, capfd, method, calls, n_jobs, parameter, base, name
):
    model = Regressor(method=method, n_jobs=n_jobs, **{parameter: failing(base, name, calls)})
    with pytest.raises(Mine, match="mine") as caught:
        model.fit(*clean[:2])
    assert caught.traceback[-1].name == "call"
    assert not capfd.readouterr().err


@pytest.mark.parametrize(
    "methods, message",
    [
        (dict(prox=lambda self, v, step: v[1:]), "Bad.prox returned 11 numbers for 12"),
        (dict(prox=lambda self, v, step: None), "what Bad.prox returns must have one dimension"),
        (dict(prox=lambda self, v, step: v * np.nan), "Bad.prox returned NaN"),
        (dict(value=lambda self, t: -1), "Bad.value returned -1"),
        (dict(null_space=lambda self, p: np.ones((p, 1))), "rows of length 12"),
    ],
)
def test_a_wrong_answer_is_named(clean, methods, message):
    with pytest.raises(ValueError, match=message):
        Regressor(penalty=type("Bad", (L1,), methods)()).fit(*clean[:2])


def test_a_missing_method_is_named(clean):
    with pytest.raises(ValueError, match="has no value, prox"):
        Regressor(penalty=Huber()).fit(*clean[:2])


def test_a_model_file_refuses_python_code(clean, tmp_path):
    with pytest.raises(ValueError, match="pickle"):
        Regressor(penalty=L1()).fit(*clean[:2]).save(tmp_path / "model.json")
