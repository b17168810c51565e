"""Python and the command fit the same models, and read each other's files."""

import io
import json

import momfit
import numpy as np
import pandas as pd
import polars as pl
import pytest
from momfit import Classifier, Regressor
from sklearn.base import clone
from sklearn.exceptions import NotFittedError


@pytest.fixture
def table(dirty):
    X, y, _ = dirty
    return pd.DataFrame(X).add_prefix("x"), pd.Series(y, name="y")


def predictions(text):
    return pl.read_csv(io.StringIO(text))


def write(folder, X, y):
    X.assign(y=y).to_csv(folder / "data.csv", index=False)
    return folder / "data.csv"


@pytest.mark.parametrize(
    "model",
    [
        Regressor(),
        Regressor("quantile", "sparse-group", "erm", 0.1, quantile=0.8, groups=[0, 1, 2] * 4),
        Regressor(penalty="nuclear", method="mom-gda", alpha=0.1, shape=(3, 4), steps=0.01),
    ],
    ids=repr,
)
@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")  # Any step may stall.
def test_a_saved_model_predicts_the_same_bits_and_refits_alike(table, tmp_path, model):
    X, y = table
    model.fit(X, y).save(tmp_path / "model.json")
    loaded = momfit.load(tmp_path / "model.json")
    np.testing.assert_array_equal(loaded.predict(X), model.predict(X))
    np.testing.assert_array_equal(clone(loaded).fit(X, y).coef_, model.coef_)
    loaded.save(tmp_path / "again.json")
    assert (tmp_path / "again.json").read_text() == (tmp_path / "model.json").read_text()


@pytest.mark.parametrize("classes", [[False, True], [3, 10], [0.5, 1.5], ["a", "b", "c"]], ids=str)
def test_saved_classes_come_back(table, tmp_path, classes):
    X, y = table
    labels = np.array(classes)[pd.qcut(y, len(classes), labels=False)]
    model = Classifier().fit(X, labels)
    model.save(tmp_path / "model.json")
    loaded = momfit.load(tmp_path / "model.json")
    np.testing.assert_array_equal(loaded.predict(X), model.predict(X), strict=True)
    np.testing.assert_array_equal(loaded.predict_proba(X), model.predict_proba(X))


def test_bad_files(table, tmp_path):
    file = tmp_path / "model.json"
    for text, message in [("{", "damaged"), ('{"format": 99}', "upgrade")]:
        file.write_text(text)
        with pytest.raises(ValueError, match=message):
            momfit.load(file)
    with pytest.raises(NotFittedError):
        Regressor().save(file)
    assert file.read_text() == text
    with pytest.raises(FileNotFoundError, match="absent"):
        Regressor().fit(*table).save(tmp_path / "absent" / "model.json")


@pytest.mark.parametrize("method", ["auto", "mom", "mom-gda", "tournament", "erm"])
@pytest.mark.parametrize("kind", [Regressor, Classifier])
def test_the_command_fits_the_same_model(table, tmp_path, command, kind, method):
    X, y = table
    y = y if kind is Regressor else np.where(y > 4, "yes", "no")
    model = kind(method=method, random_state=3).fit(X, y)
    options = ["--target", "y", "--loss", model.loss, "--method", method, "--seed", 3, "--json"]
    fit = json.loads(command("fit", write(tmp_path, X, y), *options))
    coefs = [fit["coefficients"][name] for name in X]
    np.testing.assert_allclose(coefs, model.coef_.ravel(), rtol=1e-9, atol=1e-12)
    assert fit["lambda"] == pytest.approx(model.alpha_)
    assert fit["outlier_rows"] == (np.flatnonzero(model.outlier_mask_) + 1).tolist()


def test_the_command_reads_our_file(table, tmp_path, command):
    X, y = table
    model = Regressor().fit(X, y)
    model.save(tmp_path / "model.json")
    text = command("predict", tmp_path / "model.json", write(tmp_path, X.iloc[:, ::-1], y))
    np.testing.assert_array_equal(predictions(text)["prediction"], model.predict(X))


@pytest.mark.parametrize("read", [pd.read_csv, pl.read_csv])
def test_we_read_its_file_of_a_table_with_words_and_gaps(table, tmp_path, command, read):
    X, y = table
    X = X.round(3).assign(
        site=np.resize(["North", "south", "west", "north", "south", None], 200),
        blood=np.resize(["Aa", "AA", "aa", "AA"], 200),
    )
    y = y + 9 * (X["site"] == "south") + 5 * (X["blood"] == "Aa")
    X.loc[::7, "x0"] = np.nan
    data, file = write(tmp_path, X, y), tmp_path / "model.json"
    command("fit", data, "--target", "y", "--fill-missing", "--out", file)
    expected = predictions(command("predict", file, data))["prediction"]
    model, frame = momfit.load(file), read(data)
    np.testing.assert_allclose(model.predict(frame), expected, atol=1e-12)
    with pytest.raises(ValueError, match="lacks.*site"):
        model.predict(frame[[name for name in frame.columns if name != "site"]])
    with pytest.raises(ValueError, match="unknown category 'east'"):
        model.predict(X.assign(site="east"))
