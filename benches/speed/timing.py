"""Times a call, and bounds what a hopeless one may cost."""

from __future__ import annotations

import time
from collections.abc import Callable
from multiprocessing import get_context
from pathlib import Path
from typing import Any

MOST_REPEATS = 200
#: A run that sleeps, as in a deadlock, is ended after this many times its CPU limit has elapsed.
PATIENCE = 10


def best_time(
    call: Callable[[], Any], budget: float, clock: Callable[[], float] = time.process_time
) -> tuple[float, Any]:
    """The least seconds of the calls that fit in `budget`, and the last one's answer.

    On one thread, CPU time is the elapsed time less what other processes took.
    """
    times: list[float] = []
    while not times or (sum(times) < budget and len(times) < MOST_REPEATS):
        start = clock()
        answer = call()
        times.append(clock() - start)
    return min(times), answer


def limited(work: Callable[[], dict[str, Any]], cpu_seconds: float) -> dict[str, Any]:
    """What `work` returns, or its `failure`. It runs in a fork, so native code can be ended too."""
    context = get_context("fork")
    receiver, sender = context.Pipe(duplex=False)
    child = context.Process(target=lambda: sender.send(work()))
    child.start()
    sender.close()
    deadline = time.monotonic() + PATIENCE * cpu_seconds
    try:
        while not receiver.poll(0.2):
            # Read from outside, as a CPU timer in the child would coarsen its clock to 4 ms.
            if int(Path(f"/proc/{child.pid}/schedstat").read_text().split()[0]) > cpu_seconds * 1e9:
                return {"failure": "too slow"}
            if time.monotonic() > deadline:
                return {"failure": "hung"}
        return receiver.recv()
    except EOFError:
        return {"failure": "failed"}
    finally:
        child.kill()
        child.join()
