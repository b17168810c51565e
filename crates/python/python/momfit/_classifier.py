"""Robust sparse classification."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import ClassifierMixin
from sklearn.utils.metaestimators import available_if

from momfit import _native
from momfit._custom import Loss
from momfit._docs import PARAMETERS
from momfit._estimator import Estimator
from momfit._inputs import Floats, class_labels


def _models_probabilities(classifier: Classifier) -> bool:
    if classifier.loss != "logistic":
        raise AttributeError(f"only the logistic loss gives probabilities, not {classifier.loss!r}")
    return True


@dataclass(repr=False, eq=False)
class Classifier(ClassifierMixin, Estimator):
    __doc__ = f"""A sparse linear classifier that needs no tuning and survives outliers.

    Labels may be of any type, and `classes_` holds them in sorted order. Each of three or more
    classes is fitted against the rest.

    Parameters
    ----------
    loss : {{"logistic", "hinge"}} or Loss, default="logistic"
        A name, or an object with the methods of `momfit.Loss`.{PARAMETERS}"""

    _classifies = True
    _losses = _native.loss_names(_classifies)

    loss: str | Loss = "logistic"

    def fit(self, X: Any, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Classifier:
        """Fits the model to an array, a sparse matrix or a data frame. Weight 0 drops a row."""
        self._fit(X, y, sample_weight)
        return self

    def decision_function(self, X: Any) -> Floats:
        """With two classes, each row's margin for the second; with more, one for each class."""
        decisions = self._decisions(X)
        return decisions.ravel() if decisions.shape[1] == 1 else decisions

    def predict(self, X: Any) -> NDArray[Any]:
        """The likeliest class of each row."""
        positions = _native.classes(self._decisions(X))
        return self.classes_[positions]

    @available_if(_models_probabilities)
    def predict_proba(self, X: Any) -> Floats:
        """The probability of each class in `classes_`, for each row."""
        decisions = self._decisions(X)
        return _native.probabilities(decisions).reshape(-1, len(self.classes_))

    @available_if(_models_probabilities)
    def predict_log_proba(self, X: Any) -> Floats:
        """The logarithm of `predict_proba`."""
        with np.errstate(divide="ignore"):
            logarithms: Floats = np.log(self.predict_proba(X))
        return logarithms

    def _solve(self, request: dict[str, Any], y: NDArray[Any]) -> tuple[list[dict[str, Any]], Any]:
        classes, positions = class_labels(y)
        return _native.fit_classes(request, [str(label) for label in classes], positions), classes

    def _numbers(self, y: NDArray[Any]) -> Floats:
        classes, positions = class_labels(y)
        if len(classes) != 2:
            raise ValueError(f"y must have two classes here, not {len(classes)}: pass y == label")
        return 2.0 * positions - 1.0
