"""Times the other ways in: memory orders, float32, CSR, `predict`, tiny fits, and Python itself."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any
from unittest.mock import patch

import numpy as np
import report
from cells import CELLS
from momfit import Regressor, _native
from problems import make, untuned
from scipy import sparse
from sklearn.linear_model import Lasso
from timing import best_time

BUDGET = 0.3
DENSE_FORMS = {
    "float64, Fortran order": np.asfortranarray,
    "float64, C order": np.ascontiguousarray,
    "float32, Fortran order": partial(np.asfortranarray, dtype=np.float32),
    "float32, C order": partial(np.ascontiguousarray, dtype=np.float32),
}
SPARSE_FORMS = {"CSC": sparse.csc_array, "CSR": sparse.csr_array}


def _seconds(call: Callable[..., Any], *arguments: Any) -> float:
    return best_time(partial(call, *arguments), BUDGET)[0]


def _lasso(alpha: float) -> Regressor:
    return Regressor("squared", method="erm", alpha=alpha, standardize=False)


def _row(name: str, x: Any, y: np.ndarray, alpha: float) -> list[str]:
    ours, theirs = _lasso(alpha), Lasso(alpha)
    times = [_seconds(ours.fit, x, y), _seconds(theirs.fit, x, y), _seconds(Regressor().fit, x, y)]
    times += [_seconds(ours.predict, x), _seconds(theirs.predict, x)]
    return [name, *(report.figure(1000 * seconds) for seconds in times)]


def _rows(wanted: str) -> Iterator[list[str]]:
    for design in ("small", "wide", "tall", "sparse"):
        for form, convert in (SPARSE_FORMS if design == "sparse" else DENSE_FORMS).items():
            if re.search(wanted, name := f"{design}, {form}"):
                problem = make(CELLS[f"squared l1 fit {design}"])
                yield _row(name, convert(problem.x), problem.y, problem.alphas[0])
    if re.search(wanted, name := "tiny, 30 x 5"):
        tiny = untuned(30, 5, dirty=False)
        yield _row(name, tiny.x, tiny.y, 0.1)


def _overhead() -> str:
    """What Python adds to a fit: its own code, and at most a whole native call on one column."""
    problem = make(CELLS["squared l1 fit small"])
    x, y, model = problem.x, problem.y, _lasso(problem.alphas[0])
    native, times = _native.fit, []

    def timed(*arguments: Any) -> Any:
        seconds, answer = best_time(partial(native, *arguments), budget=0)
        times.append(seconds)
        return answer

    # Both are timed in the same call, so the Python code meets the caches as a fit leaves them.
    with patch.object(_native, "fit", timed):
        whole = np.array([best_time(partial(model.fit, x, y), budget=0)[0] for _ in range(500)])
    crossing = _seconds(native, model._request(x[:2, :1], y[:2], None), y[:2])
    return (
        f"On the small design the Lasso takes {1000 * np.median(whole):.2f} ms from Python, of "
        f"which {1000 * (np.median(whole - times) + crossing):.2f} ms is spent outside the Rust "
        "call (medians of 500)."
    )


def main() -> None:
    arguments = report.parser(__doc__).parse_args()
    header = ["input", "Lasso", "scikit-learn's", "default fit", "predict", "scikit-learn's"]
    rows = []
    for row in _rows(arguments.filter):
        rows.append(row)
        print(*row, sep="\t", flush=True)
    print(overhead := _overhead())
    report.publish(arguments.out, "inputs", f"{report.table(header, rows)}\n\n{overhead}")


if __name__ == "__main__":
    main()
