import json
import os
import pathlib
import subprocess

import numpy as np
import pytest

# Before SciPy is imported, or check_estimator skips its check of array API dispatch.
os.environ["SCIPY_ARRAY_API"] = "1"

ROOT = pathlib.Path(__file__).parents[3]


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.fixture
def clean(rng):
    """200 x 12, of which the first three columns matter: X, y and the truth."""
    X = rng.standard_normal((200, 12))
    truth = np.array([3.0, -2.0, 1.0] + [0.0] * 9)
    return X, X @ truth + 4 + 0.3 * rng.standard_normal(200), truth


@pytest.fixture
def dirty(clean):
    """The same, with the first 20 rows far out and on the opposite model."""
    X, y, truth = clean
    X[:20] *= 5
    y[:20] = 40 * np.sign(-X[:20] @ truth) - X[:20] @ truth
    return X, y, truth


@pytest.fixture(scope="session")
def command():
    """Runs the `momfit` command: the program that MOMFIT_COMMAND names, or this checkout's."""
    program = os.environ.get("MOMFIT_COMMAND")
    if program is None:
        build = ["cargo", "build", "--quiet", "--bin", "momfit", "--message-format", "json"]
        lines = subprocess.check_output(build, cwd=ROOT, text=True).splitlines()
        program = next(filter(None, (json.loads(line).get("executable") for line in lines)))
    return lambda *arguments: subprocess.check_output([program, *map(str, arguments)], text=True)
