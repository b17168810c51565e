"""Reads a model file."""

from __future__ import annotations

import os
import pathlib
from typing import Any

import numpy as np
from numpy.typing import NDArray

from momfit import _native
from momfit._classifier import Classifier
from momfit._model_file import Origin
from momfit._regressor import Regressor
from momfit._settings import to_parameters, to_settings


def load(file: str | os.PathLike[str]) -> Regressor | Classifier:
    """The fitted estimator in a file from `save`, or from `momfit fit --out`.

    The file says nothing about the training rows, so the estimator has no outlier scores, gap or
    cross-validation results. If the command fitted a table with words or missing cells, predict
    from a data frame with that table's columns.
    """
    model = _native.read_model(pathlib.Path(file).read_bytes())
    parameters = to_parameters(model["settings"])
    estimator = (Classifier if model["classes"] else Regressor)(**parameters)
    predictors, alphas = model["predictors"], model["lambdas"]
    coefs, intercepts = (
        [one[part] for one in predictors] for part in ("coefficients", "intercept")
    )
    estimator._set_model(coefs, intercepts, _classes(model["classes"]))
    estimator._origin = Origin(to_settings(parameters), model["target"], model["columns"])
    estimator.alpha_ = alphas[0] if len(alphas) == 1 else np.array(alphas)
    estimator.n_features_in_ = len(coefs[0])
    if model["features"]:
        estimator.feature_names_in_ = np.array(model["features"], dtype=object)
    return estimator


def _classes(labels: list[Any]) -> NDArray[Any]:
    """The labels as pandas would read them from a table."""
    if [str(label).lower() for label in labels] == ["false", "true"]:
        return np.array([False, True])
    if all(isinstance(label, float) and label % 1 == 0 and abs(label) < 2**63 for label in labels):
        return np.array(labels, dtype=np.int64)
    return np.array(labels)
