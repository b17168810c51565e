"""Robust sparse regression."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from numpy.typing import ArrayLike, NDArray
from sklearn.base import RegressorMixin

from momfit import _native
from momfit._custom import Loss
from momfit._docs import PARAMETERS
from momfit._estimator import Estimator
from momfit._inputs import Floats, vector


@dataclass(repr=False, eq=False)
class Regressor(RegressorMixin, Estimator):
    __doc__ = f"""Sparse linear regression that needs no tuning and survives outliers.

    The objective is `mean(loss) + alpha * penalty(coef) + ridge / 2 * |coef|^2`.

    Parameters
    ----------
    loss : {{"huber", "squared", "absolute", "quantile"}} or Loss, default="huber"
        A name, or an object with the methods of `momfit.Loss`.{PARAMETERS}"""

    _classifies = False
    _losses = _native.loss_names(_classifies)

    loss: str | Loss = "huber"

    def fit(self, X: Any, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Regressor:
        """Fits the model to an array, a sparse matrix or a data frame. Weight 0 drops a row."""
        self._fit(X, y, sample_weight)
        return self

    def predict(self, X: Any) -> Floats:
        """The prediction for each row of X."""
        return self._decisions(X).ravel()

    def _solve(self, request: dict[str, Any], y: NDArray[Any]) -> tuple[list[dict[str, Any]], Any]:
        return [_native.fit(request, self._numbers(y))], None

    def _numbers(self, y: NDArray[Any]) -> Floats:
        return vector(y, "y")
