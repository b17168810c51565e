"""Times a whole tuned fit for each loss, penalty and method, on a small and a large input."""

from __future__ import annotations

import re
import warnings
from typing import Any

import numpy as np
import report
from momfit import Classifier, Regressor
from problems import untuned
from timing import best_time, limited

#: Rows, columns and the limit in CPU seconds. The columns form a square, for `nuclear`.
SIZES = {"small": (200, 36, 2.0), "large": (2000, 225, 10.0)}
METHODS = ("auto", "mom", "mom-gda", "tournament", "erm")
LOSSES = ("squared", "huber", "absolute", "quantile", "logistic", "hinge")
PENALTIES = ("l1", "slope", "group", "sparse-group", "tv", "tv-free", "fused", "l2", "nuclear")


def _cell(size: str, method: str, loss: str, penalty: str) -> str:
    n, p, limit = SIZES[size]
    data, side = untuned(n, p, dirty=True), round(p**0.5)
    kind, y = (Classifier, data.y > 0) if loss in ("logistic", "hinge") else (Regressor, data.y)
    settings = dict(quantile=0.8, groups=np.arange(p) // side, shape=(side, side))

    def work() -> dict[str, Any]:
        model = kind(loss, penalty, method, **settings)
        seconds, _ = best_time(lambda: model.fit(data.x, y), budget=0.02)
        return {"seconds": seconds, "converged": model.converged_}

    record = limited(work, limit) | {"limit": limit}
    return report.milliseconds(record) + ("" if record.get("converged", True) else " †")


def main() -> None:
    arguments = report.parser(f"{__doc__} Cells are like 'small auto huber l1'.").parse_args()
    warnings.simplefilter("ignore")
    for size, (n, p, _) in SIZES.items():
        rows = []
        for method in METHODS:
            for loss in LOSSES:
                wanted = [
                    re.search(arguments.filter, f"{size} {method} {loss} {penalty}")
                    for penalty in PENALTIES
                ]
                if any(wanted):
                    pairs = zip(PENALTIES, wanted, strict=True)
                    cells = [
                        _cell(size, method, loss, penalty) if is_wanted else ""
                        for penalty, is_wanted in pairs
                    ]
                    rows.append([method, loss, *cells])
                    print(size, *rows[-1], sep="\t", flush=True)
        if rows:
            text = report.table([f"{n} x {p}", "loss", *PENALTIES], rows)
            report.publish(arguments.out, f"pairs {size}", text)


if __name__ == "__main__":
    main()
