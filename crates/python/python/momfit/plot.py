"""Plots of a fit. They need matplotlib: `pip install "momfit[plot]"`.

Each draws on `ax`, or on a new figure, and returns the axes. With three or more classes, `label`
says whose fit against the rest is shown.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from momfit._estimator import Estimator
from momfit._path import Path

try:
    from matplotlib import pyplot
    from matplotlib.axes import Axes
except ImportError as error:
    raise ImportError('momfit.plot needs matplotlib: pip install "momfit[plot]"') from error

#: More names than this would cover each other.
_MOST_NAMES = 10


def path(
    source: Estimator | Path,
    *,
    names: Sequence[object] | None = None,
    label: object = None,
    ax: Axes | None = None,
) -> Axes:
    """Each coefficient against alpha, from a `Path` or a fit that chose alpha."""
    fits = source if isinstance(source, Path) else _part(source, "path_", label)
    names = getattr(source, "feature_names_in_", None) if names is None else list(names)
    ax = _alpha_axes(ax, "coefficient")
    coefs = fits.coefs
    sizes = np.abs(coefs).max(axis=0, initial=0)
    for rank, column in enumerate(np.argsort(-sizes)[: np.count_nonzero(sizes)]):
        name = f"column {column}" if names is None else _text(names[column])
        style: Any = {"label": name} if rank < _MOST_NAMES else {"color": "0.75", "zorder": 1}
        ax.plot(fits.alphas, coefs[:, column], linewidth=1, **style)
    if not isinstance(source, Path):
        _mark_choice(ax, source, label)
    if ax.get_legend_handles_labels()[0]:
        ax.legend(fontsize="small")
    return ax


def cross_validation(estimator: Estimator, *, label: object = None, ax: Axes | None = None) -> Axes:
    """The held-out loss and its standard error against alpha, a curve for each other setting."""
    results = _part(estimator, "cv_results_", label)
    ax = _alpha_axes(ax, "held-out loss")
    varied = [name for name in ("relaxation", "n_blocks") if len(set(results[name])) > 1]
    curves = np.array(
        [
            ", ".join(f"{name} {results[name][row]:g}" for name in varied)
            for row in range(len(results["alpha"]))
        ]
    )
    for curve in dict.fromkeys(curves):
        alphas, loss, error = (results[name][curves == curve] for name in _CURVE)
        (line,) = ax.plot(alphas, loss, marker=".", label=curve)
        ax.fill_between(alphas, loss - error, loss + error, color=line.get_color(), alpha=0.15)
    _mark_choice(ax, estimator, label)
    ax.legend(fontsize="small")
    return ax


_CURVE = ("alpha", "loss", "standard_error")


def outliers(
    estimator: Estimator, *, names: Sequence[object] | None = None, ax: Axes | None = None
) -> Axes:
    """Each training row's outlier score. The worst are labelled by `names`, such as an index."""
    if not hasattr(estimator, "outlier_score_"):
        raise ValueError("the estimator has no outlier scores: fit it first")
    scores, flagged = estimator.outlier_score_, estimator.outlier_mask_
    rows = np.arange(len(scores))
    names = rows.tolist() if names is None else list(names)
    if len(names) != len(rows):
        raise ValueError(f"names must name each of the {len(rows)} rows, but has {len(names)}")
    ax = ax or pyplot.subplots()[1]
    ax.scatter(rows[~flagged], scores[~flagged], s=10, color="0.6", label="kept")
    ax.scatter(rows[flagged], scores[flagged], s=16, color="tab:red", label="flagged")
    for row in rows[flagged][np.argsort(-scores[flagged])[:_MOST_NAMES]]:
        offset: Any = {"xytext": (3, 3), "textcoords": "offset points"}
        ax.annotate(_text(names[row]), (row, scores[row]), fontsize="small", **offset)
    # Gross outliers would flatten the rest on a linear axis.
    ax.set_yscale("symlog", linthresh=10)
    ax.set(xlabel="row", ylabel="outlier score")
    ax.legend(fontsize="small")
    return ax


def _part(estimator: Estimator, attribute: str, label: object) -> Any:
    part = getattr(estimator, attribute, None)
    classes = list(getattr(estimator, "classes_", []))
    if part is not None and len(classes) > 2:
        if label not in classes:
            raise ValueError(f"label must be one of {estimator.classes_}, but is {label!r}")
        part = part[classes.index(label)]
    if part is None:
        raise ValueError(f"the estimator has no {attribute}: fit it, with alpha left to be chosen")
    return part


def _alpha_axes(ax: Axes | None, ylabel: str) -> Axes:
    ax = ax or pyplot.subplots()[1]
    ax.set(xscale="log", xlabel="alpha", ylabel=ylabel)
    return ax


def _mark_choice(ax: Axes, estimator: Estimator, label: object) -> None:
    ax.axvline(_part(estimator, "alpha_", label), color="black", linestyle=":", label="chosen")


def _text(name: object) -> str:
    """matplotlib would read what stands between two dollar signs as a formula."""
    return str(name).replace("$", r"\$")
