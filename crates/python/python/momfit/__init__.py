"""Sparse linear models that need no tuning and survive outliers, in scikit-learn's style."""

from momfit._classifier import Classifier
from momfit._custom import Loss, Norm
from momfit._load import load
from momfit._median import median_of_means
from momfit._native import VERSION as __version__
from momfit._path import Path
from momfit._penalty import Penalty
from momfit._regressor import Regressor

__all__ = [
    "Classifier",
    "Loss",
    "Norm",
    "Path",
    "Penalty",
    "Regressor",
    "__version__",
    "load",
    "median_of_means",
]
