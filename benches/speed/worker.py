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
from multiprocessing import get_context
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

import problems
from cells import CELLS

MOST_REPEATS = 50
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


def _best_time(request: dict[str, Any], reply: Connection) -> None:
    problem = _problem(request["cell"])
    run = _warm_solver(request["cell"], request["solver"])(problem)
    # On one thread, CPU time is the elapsed time less what other processes took.
    clock = time.perf_counter if CELLS[request["cell"]].kind == "threads" else time.process_time
    times: list[float] = []
    while not times or (sum(times) < request["budget"] and len(times) < MOST_REPEATS):
        start = clock()
        answer = run(request["tolerance"])
        times.append(clock() - start)
    # A solver may put off converting its answer, which is not its work.
    objectives = problem.objectives(answer() if callable(answer) else answer)
    reply.send({"seconds": min(times) / problem.calls, "objectives": objectives})


def _cpu_seconds(pid: int | None) -> float:
    """Read from outside, as a CPU timer in the child would coarsen its clock to 4 ms."""
    return int(Path(f"/proc/{pid}/schedstat").read_text().split()[0]) / 1e9


def measure(request: dict[str, Any]) -> dict[str, Any]:
    """Runs in a fork, so that the time limit ends native code and spares the warmed-up worker."""
    _problem(request["cell"])
    _warm_solver(request["cell"], request["solver"])
    context = get_context("fork")
    receiver, sender = context.Pipe(duplex=False)
    child = context.Process(target=_best_time, args=(request, sender))
    child.start()
    sender.close()
    try:
        while not receiver.poll(0.2):
            if _cpu_seconds(child.pid) > request["limit"] + request["budget"] + GRACE:
                return {"failure": "too slow"}
        return receiver.recv()
    except EOFError:
        return {"failure": "failed"}
    finally:
        child.kill()
        child.join()


def main() -> None:
    warnings.simplefilter("ignore")
    replies = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)  # What a solver prints must not reach the replies.
    for line in sys.stdin:
        print(json.dumps(measure(json.loads(line))), file=replies, flush=True)


if __name__ == "__main__":
    main()
