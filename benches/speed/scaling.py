"""The default fit's time and peak memory as rows, columns or non-zeros grow tenfold."""

from __future__ import annotations

import re
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import report
from momfit import Regressor
from scipy import sparse
from timing import best_time, limited

#: Rows, columns, and for a sparse design its non-zeros.
SERIES = {
    "tall": [(n, 100, None) for n in (10_000, 100_000, 1_000_000)],
    "wide": [(1000, p, None) for p in (1000, 10_000, 100_000)],
    "sparse": [(100_000, 10_000 * k, 100_000 * k) for k in (1, 10, 100)],
}
LIMIT = 300.0
NON_ZEROS = 20


def _bytes(field: str) -> int:
    return 1024 * int(re.search(rf"{field}:\s*(\d+)", Path("/proc/self/status").read_text())[1])


def _data(n: int, p: int, stored: int | None) -> tuple[Any, np.ndarray, np.ndarray, int]:
    """A design, targets of which a twentieth are wrong, the truth, and the design's bytes."""
    rng = np.random.default_rng(0)
    if stored is None:
        x = rng.standard_normal((n, p))
    else:
        x = sparse.random_array((n, p), density=stored / n / p, format="csc", rng=rng)
        x.data = rng.standard_normal(x.nnz)
    truth = np.zeros(p)
    truth[rng.choice(p, NON_ZEROS, replace=False)] = 1 if stored is None else 10
    y = x @ truth + rng.standard_normal(n)
    y[rng.choice(n, n // 20, replace=False)] += 50
    size = x.nbytes if stored is None else x.data.nbytes + x.indices.nbytes + x.indptr.nbytes
    return x, y, truth, size


def _measure(n: int, p: int, stored: int | None) -> dict[str, Any]:
    x, y, truth, size = _data(n, p, stored)
    Path("/proc/self/clear_refs").write_text("5")  # Forgets the peak that making the data reached.
    before = _bytes("VmRSS")
    seconds, model = best_time(partial(Regressor().fit, x, y), budget=0)
    error = np.linalg.norm(model.coef_ - truth) / np.linalg.norm(truth)
    peak = _bytes("VmHWM") - before
    return {"figures": [seconds, size / 1e6, peak / 1e6, peak / size, error]}


def main() -> None:
    arguments = report.parser(f"{__doc__} Cells are like 'tall 10,000 x 100'.").parse_args()
    rows = []
    for series, shapes in SERIES.items():
        for n, p, stored in shapes:
            name = f"{series} {n:,} x {p:,}" + (f", {stored:,} non-zeros" if stored else "")
            if re.search(arguments.filter, name):
                record = limited(partial(_measure, n, p, stored), LIMIT)
                figures = map(report.figure, record.get("figures", []))
                rows.append([name, *(list(figures) or [record["failure"], "", "", "", ""])])
                print(*rows[-1], sep="\t", flush=True)
    header = [
        "design",
        "seconds",
        "input, MB",
        "peak beyond it, MB",
        "peak / input",
        "relative error",
    ]
    report.publish(arguments.out, "scaling", report.table(header, rows))


if __name__ == "__main__":
    main()
