"""Writes the model file that the command also uses."""

from __future__ import annotations

import os
import pathlib
import tempfile
from numbers import Real
from typing import Any, NamedTuple

import numpy as np

from momfit import _native
from momfit._settings import Settings


class Origin(NamedTuple):
    """What a model file holds beyond an estimator's public attributes."""

    settings: Settings | None  #: those of the fit; None if it had a loss or norm written in Python
    target: object
    columns: list[dict[str, Any]]  #: how the command turned a table's columns into features


def write(estimator: Any, file: str | os.PathLike[str]) -> None:
    origin: Origin = estimator._origin
    if origin.settings is None:
        raise ValueError("a model file cannot hold a loss or norm written in Python; use pickle")
    coefs, intercepts = np.atleast_2d(estimator.coef_), np.ravel(estimator.intercept_)
    parts = {
        "settings": {},
        "target": str(origin.target) if origin.target not in (None, "") else None,
        "features": list(getattr(estimator, "feature_names_in_", [])),
        "columns": origin.columns,
        "classes": [_label(label) for label in getattr(estimator, "classes_", [])],
        "lambdas": np.ravel(estimator.alpha_).tolist(),
        "predictors": [
            {"intercept": intercept, "coefficients": row}
            for intercept, row in zip(intercepts.tolist(), coefs.tolist(), strict=True)
        ],
    }
    text = _native.write_model(origin.settings, parts)
    # An earlier model stays whole until the new one is.
    file = pathlib.Path(file).resolve()
    with tempfile.TemporaryDirectory(dir=file.parent) as folder:
        draft = pathlib.Path(folder, file.name)
        draft.write_text(text + "\n", encoding="utf-8")
        draft.replace(file)


def _label(label: Any) -> float | str:
    """The file knows words, and the numbers that a float holds exactly."""
    label = label.item() if isinstance(label, np.number) else label
    is_number = isinstance(label, Real) and not isinstance(label, bool) and float(label) == label
    return float(label) if is_number else str(label)
