"""What `Regressor` and `Classifier` share."""

from __future__ import annotations

import os
import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields
from typing import Any, ClassVar

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils.validation import check_is_fitted, validate_data

from momfit import _columns, _inputs, _model_file, _native, _settings
from momfit._custom import Loss, Norm, custom_loss, custom_norm
from momfit._inputs import Floats
from momfit._path import Path
from momfit._penalty import Penalty
from momfit._progress import ProgressLines


@dataclass(repr=False, eq=False)
class Estimator(BaseEstimator):
    """The parameters, and the calls into Rust. Subclasses say what their targets are."""

    _classifies: ClassVar[bool]
    _losses: ClassVar[list[str]]

    loss: str | Loss
    penalty: str | Penalty | Norm = "l1"
    method: str = "auto"
    alpha: float | None = None
    n_blocks: int | None = None
    delta: float | None = None
    quantile: float = 0.5
    groups: ArrayLike | None = None
    penalty_weights: ArrayLike | None = None
    l1_ratio: float = 0.5
    shape: tuple[int, int] | None = None
    ridge: float = 0.0
    standardize: bool = True
    fit_intercept: bool = True
    tol: float = 1e-7
    random_state: int | np.random.RandomState | np.random.Generator | None = 0
    n_jobs: int | None = None
    cv: Any = 5
    one_standard_error: bool = False
    relaxation: float | None = None
    slope_sequence: str | dict[str, dict[str, float]] = "log"
    block_rule: str = "cross-validation"
    steps: str | float = "line-search"
    max_iter: int | None = None
    verbose: bool = False

    def path(
        self,
        X: Any,
        y: ArrayLike,
        sample_weight: ArrayLike | None = None,
        *,
        alphas: ArrayLike | int = 50,
        alpha_min_ratio: float = 0.01,
    ) -> Path:
        """Minimizes the objective at each of `alphas`, as method "erm" does.

        A number of alphas runs from the largest useful one down to `alpha_min_ratio` of it. The
        estimator is left as it is. For the robust path that a fit chose from, see `path_`.
        """
        y = _inputs.target_column(y)
        request, targets = self._request(X, y, sample_weight), self._numbers(y)
        wanted = (
            (alphas, alpha_min_ratio)
            if isinstance(alphas, int | np.integer) and alphas >= 0
            else _inputs.vector(alphas, "alphas")
        )
        with _settings.parameter_names():
            parts, failure = _native.path(request, targets, wanted)
        _warn_of(failure, stacklevel=3)
        return Path(**parts)

    def choose(
        self, models: Sequence[Any], X: Any, y: ArrayLike, sample_weight: ArrayLike | None = None
    ) -> Any:
        """The one of `models` that wins a median-of-means tournament under this loss and penalty.

        They are fitted linear models from any library, with `coef_` and `intercept_`. The rows
        should be new to them, and may hold outliers. The estimator is left as it is.
        """
        y = _inputs.target_column(y)
        request, targets = self._request(X, y, sample_weight), self._numbers(y)
        if any(np.size(getattr(model, "intercept_", [])) != 1 for model in models):
            raise ValueError("models must be fitted linear models, each with one intercept_")
        candidates = [(np.ravel(m.coef_).tolist(), np.ravel(m.intercept_).item()) for m in models]
        with _settings.parameter_names():
            return models[_native.choose(request, targets, candidates)]

    def save(self, file: str | os.PathLike[str]) -> None:
        """Writes the model file that `momfit.load` and the `momfit` command read."""
        check_is_fitted(self)
        _model_file.write(self, file)

    def _solve(self, request: dict[str, Any], y: NDArray[Any]) -> tuple[list[dict[str, Any]], Any]:
        """The fits, and the classes if there are any."""
        raise NotImplementedError

    def _numbers(self, y: NDArray[Any]) -> Floats:
        """The targets of a single linear function."""
        raise NotImplementedError

    def _request(self, X: Any, y: NDArray[Any], sample_weight: Any) -> dict[str, Any]:
        """All that Rust needs for a fit, but the targets."""
        X = _inputs.checked_matrix(X, self)
        parameters = {name: getattr(self, name) for name in _PARAMETERS}
        parameters["random_state"] = _settings.seed(self.random_state)
        parameters["n_jobs"] = _settings.threads(self.n_jobs)
        parameters["cv"] = _settings.folds(self.cv, X, y)
        loss = norm = None
        if not isinstance(self.loss, str):
            loss = custom_loss(self.loss, self._classifies)
            parameters["loss"] = self._losses[0]  # It stands in for the kind of target.
        elif self.loss not in self._losses:
            raise ValueError(f"loss must be one of {self._losses}, but is {self.loss!r}")
        if isinstance(self.penalty, Penalty):
            parameters |= self.penalty.__getstate__()
        elif not isinstance(self.penalty, str):
            norm = custom_norm(parameters.pop("penalty"))
        on_progress = ProgressLines() if parameters.pop("verbose") else None
        return {
            "settings": _settings.to_settings(parameters),
            "matrix": _inputs.borrowed(X),
            "weights": _inputs.row_weights(sample_weight, len(y)),
            "loss": loss,
            "norm": norm,
            "on_progress": on_progress,
        }

    def _fit(self, X: Any, y: Any, sample_weight: Any) -> None:
        targets = _inputs.target_column(y)
        request = self._request(X, targets, sample_weight)
        with _settings.parameter_names():
            fits, classes = self._solve(request, targets)
        # Only now is anything set, so a fit that fails leaves the earlier one whole.
        if type(X) is np.ndarray:
            self.n_features_in_ = X.shape[1]
            self.__dict__.pop("feature_names_in_", None)
        else:
            validate_data(self, X, skip_check_array=True)
            self.n_features_in_ = len(fits[0]["coef"])
        is_custom = request["loss"] or request["norm"]
        settings = None if is_custom else request["settings"]
        self._origin = _model_file.Origin(settings, getattr(y, "name", None), [])
        self._set_model([f["coef"] for f in fits], [f["intercept"] for f in fits], classes)
        self._set_diagnostics(fits)
        failure = next((fit["failure"] for fit in fits if fit["failure"]), None)
        self.converged_ = failure is None
        _warn_of(failure, stacklevel=4)

    def _set_model(self, coefs: Any, intercepts: Any, classes: Any) -> None:
        self.coef_: Floats = np.asarray(coefs if self._classifies else coefs[0], dtype=float)
        self.intercept_: Any = np.array(intercepts) if self._classifies else intercepts[0]
        if self._classifies:
            self.classes_: NDArray[Any] = classes

    def _set_diagnostics(self, fits: list[dict[str, Any]]) -> None:
        for fit in fits:
            fit["path"] = fit["path"] and Path(**fit["path"])
        fit = fits[0] if len(fits) == 1 else _merged(fits)
        self.alpha_, self.n_blocks_ = fit["alpha"], fit["n_blocks"]
        self.delta_, self.relaxation_ = fit["delta"], fit["relaxation"]
        self.dual_gap_, self.n_iter_ = fit["dual_gap"], fit["n_iter"]
        self.margin_, self.step_, self.tournament_ = fit["margin"], fit["step"], fit["tournament"]
        self.cv_results_, self.path_ = fit["cv_results"], fit["path"]
        self.outlier_score_: Floats = fit["outlier_score"]
        self.outlier_mask_ = fit["outlier_mask"]

    def _decisions(self, X: Any) -> Floats:
        """One row for each row of X, and one column for each predictor."""
        check_is_fitted(self)
        if self._origin.columns and hasattr(X, "columns"):
            X = _columns.features(X, self._origin.columns)
        elif hasattr(X, "columns"):
            validate_data(self, X, reset=False, skip_check_array=True)
            X = _inputs.checked_matrix(X, self)
        else:
            X = _inputs.checked_matrix(X, self)
            if X.shape[1] != self.n_features_in_ or hasattr(self, "feature_names_in_"):
                validate_data(self, X, reset=False, skip_check_array=True)
        coefs = np.ascontiguousarray(np.atleast_2d(self.coef_), dtype=float)
        return _native.decisions(_inputs.borrowed(X), coefs, np.ravel(self.intercept_).tolist())

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "_origin")

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags


_PARAMETERS = [field.name for field in fields(Estimator)]

#: How the figures of each class become one. The others become arrays.
_MERGERS: dict[str, Callable[[list[Any]], Any]] = {
    "dual_gap": max,
    "n_iter": max,
    "tournament": list,
    "cv_results": list,
    "path": list,
    "outlier_score": np.maximum.reduce,
    "outlier_mask": np.logical_or.reduce,
}


def _merged(fits: list[dict[str, Any]]) -> dict[str, Any]:
    """The fits of three or more classes as one. A figure that none of them has is None."""
    figures = {name: [fit[name] for fit in fits] for name in fits[0]}
    return {
        name: None if all(v is None for v in values) else _MERGERS.get(name, np.array)(values)
        for name, values in figures.items()
    }


def _warn_of(failure: str | None, stacklevel: int) -> None:
    if failure:
        warnings.warn(f"the fit did not converge: it {failure}", ConvergenceWarning, stacklevel)
