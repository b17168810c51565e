"""Times solvers inside one environment: a JSON request a line in, a JSON reply a line out."""

from __future__ import annotations

import functools
import importlib
import json
import os
import sys
import time
import warnings
from collections.abc import Callable
from typing import Any

import problems
from cells import CELLS
from timing import best_time, limited

#: CPU seconds allowed beyond a run's limit, to prepare the input and judge the answer.
GRACE = 1.0


@functools.lru_cache(maxsize=1)
def _problem(cell: str) -> Any:
    return problems.make(CELLS[cell])


@functools.cache
def _warm_solver(cell: str, name: str) -> Callable[[Any], Callable[[float], Any]]:
    """The solver, once its imports and any just-in-time compilation are done."""
    module, function = name.split(".")
    solver = getattr(importlib.import_module(f"solvers.{module}"), function)
    solver(problems.make(CELLS[cell], tiny=True))(1e-4)
    return solver


def measure(cell: str, solver: str, tolerance: float, limit: float, budget: float) -> Any:
    problem, prepare = _problem(cell), _warm_solver(cell, solver)
    clock = time.perf_counter if CELLS[cell].kind == "threads" else time.process_time

    def work() -> dict[str, Any]:
        seconds, answer = best_time(functools.partial(prepare(problem), tolerance), budget, clock)
        # A solver may put off converting its answer, which is not its work.
        objectives = problem.objectives(answer() if callable(answer) else answer)
        return {"seconds": seconds / problem.calls, "objectives": objectives}

    return limited(work, limit + budget + GRACE)


def main() -> None:
    warnings.simplefilter("ignore")
    replies = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)  # What a solver prints must not reach the replies.
    for line in sys.stdin:
        print(json.dumps(measure(**json.loads(line))), file=replies, flush=True)


if __name__ == "__main__":
    main()
