"""scikit-learn's parameters as the library's settings, and back."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from numbers import Integral
from typing import Any, NamedTuple

import numpy as np
from joblib import effective_n_jobs
from numpy.typing import NDArray
from sklearn.utils import check_random_state

from momfit._inputs import Floats, ranked, vector

#: The settings that scikit-learn has another name for.
PARAMETER_NAMES = {
    "lambda": "alpha",
    "blocks": "n_blocks",
    "intercept": "fit_intercept",
    "tolerance": "tol",
    "max_iterations": "max_iter",
    "seed": "random_state",
    "threads": "n_jobs",
    "folds": "cv",
}
#: `int` comes first, as the abstract class is slow to ask.
_WHOLE = (int, Integral)
_SETTING_NAMES = {parameter: setting for setting, parameter in PARAMETER_NAMES.items()}


class Settings(NamedTuple):
    """The library's settings, with its two long vectors apart."""

    fields: dict[str, Any]
    groups: NDArray[np.uintp] | None
    penalty_weights: Floats | None


def to_settings(parameters: Mapping[str, Any]) -> Settings:
    """Renames and converts. The library checks the other types, and all ranges."""
    fields = {
        _SETTING_NAMES.get(name, name): value.item() if isinstance(value, np.generic) else value
        for name, value in parameters.items()
    }
    for flag in ("standardize", "intercept", "one_standard_error"):
        # Any object would pass for a flag by its truth value, and "no" is true.
        if fields.get(flag, True) not in (True, False):
            name = PARAMETER_NAMES.get(flag, flag)
            raise ValueError(f"{name} must be True or False, but is {fields[flag]!r}")
    groups, weights = fields.pop("groups", None), fields.pop("penalty_weights", None)
    if isinstance(fields.get("steps"), int | float):
        fields["steps"] = {"constant": fields["steps"]}
    if fields.get("shape") is not None:
        fields["shape"] = np.asarray(fields["shape"]).tolist()
        if np.shape(fields["shape"]) != (2,):
            raise ValueError(f"shape must be (rows, columns), but is {fields['shape']}")
    return Settings(
        fields,
        None if groups is None else _group_numbers(np.asarray(groups)),
        None if weights is None else vector(weights, "penalty_weights"),
    )


def to_parameters(fields: Mapping[str, Any]) -> dict[str, Any]:
    """The parameters that give the settings of a saved model."""
    parameters = {PARAMETER_NAMES.get(name, name): value for name, value in fields.items()}
    if isinstance(parameters["steps"], dict):
        parameters["steps"] = parameters["steps"]["constant"]
    return parameters


def _group_numbers(labels: NDArray[Any]) -> NDArray[np.uintp]:
    if labels.ndim != 1 or not labels.size:
        raise ValueError(f"groups must hold one label a column, but has the shape {labels.shape}")
    if labels.dtype.kind in "iu" and labels.min() >= 0:
        return labels.astype(np.uintp)
    return ranked(labels, "groups")[1]


def seed(random_state: Any) -> Any:
    """A whole number as it is, or one drawn from a generator. None draws from NumPy's own."""
    if isinstance(random_state, _WHOLE):
        if not 0 <= int(random_state) < 2**64:
            raise ValueError(f"random_state must be from 0 to 2**64 - 1, but is {random_state}")
        return random_state
    if isinstance(random_state, np.random.Generator):
        return random_state.integers(2**32)
    return check_random_state(random_state).randint(2**32, dtype=np.int64)


def threads(n_jobs: Any) -> Any:
    """As in scikit-learn: None is 1 outside `joblib.parallel_config`, and -1 is every core."""
    counts_back = n_jobs is None or (isinstance(n_jobs, _WHOLE) and int(n_jobs) < 0)
    return effective_n_jobs(n_jobs) if counts_back else n_jobs


def folds(cv: Any, X: Any, y: Any) -> Any:
    """A number of folds, a scikit-learn splitter, or pairs of training and test rows."""
    if isinstance(cv, _WHOLE) and int(cv) >= 0:
        return cv
    try:
        rows = np.arange(X.shape[0])
        pairs = cv.split(X, y) if hasattr(cv, "get_n_splits") else cv
        return [dict(train=rows[a].tolist(), test=rows[b].tolist()) for a, b in pairs]
    except (TypeError, IndexError, ValueError) as error:
        allowed = "a number of folds, a splitter, or pairs of training and test rows"
        raise ValueError(f"cv must be {allowed}: {error}") from None


@contextmanager
def parameter_names() -> Iterator[None]:
    """Makes an error that begins with a setting call it what the user typed."""
    try:
        yield
    except ValueError as error:
        if type(error) is ValueError and error.args and isinstance(message := error.args[0], str):
            renamed = re.sub(r"^\w+", lambda word: PARAMETER_NAMES.get(word[0], word[0]), message)
            error.args = (renamed, *error.args[1:])
        raise
