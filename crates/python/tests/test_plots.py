import matplotlib
import numpy as np
import pandas as pd
import pytest
from momfit import Classifier, Regressor, plot

matplotlib.use("agg")


@pytest.fixture
def model(dirty):
    X, y, _ = dirty
    return Regressor().fit(pd.DataFrame(X).add_prefix(r"$\oops$ "), y)


def test_path(model):
    ax = plot.path(model)
    ax.figure.canvas.draw()
    np.testing.assert_array_equal(ax.lines[0].get_ydata(), model.path_.coefs[:, 0])
    assert ax.lines[0].get_label().endswith(" 0")
    assert ax.lines[-1].get_xdata()[0] == model.alpha_


def test_cross_validation(model):
    *curves, _ = plot.cross_validation(model).lines
    drawn = np.concatenate([curve.get_ydata() for curve in curves])
    np.testing.assert_array_equal(np.sort(drawn), np.sort(model.cv_results_["loss"]))


def test_outliers_are_labelled_by_name(model):
    ax = plot.outliers(model, names=[f"case {row}" for row in range(200)])
    assert ax.texts[0].get_text() == f"case {model.outlier_score_.argmax()}"
    assert len(ax.collections[1].get_offsets()) == model.outlier_mask_.sum()


def test_what_cannot_be_drawn_says_why(clean):
    X, y, _ = clean
    with pytest.raises(ValueError, match="alpha left to be chosen"):
        plot.cross_validation(Regressor(method="erm", alpha=1).fit(X, y))
    model = Classifier().fit(X, np.digitize(y, [2, 6]))
    with pytest.raises(ValueError, match="label must be one of"):
        plot.path(model)
    assert plot.path(model, label=2).lines[-1].get_xdata()[0] == model.alpha_[2]
