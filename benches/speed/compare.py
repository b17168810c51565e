"""Times momfit and its peers, each at the loosest tolerance that is accurate enough."""

from __future__ import annotations

import functools
import json
import math
import os
import re
import subprocess
import sys
from pathlib import Path
from typing import Any

import report
from cells import CELLS, SLOW, Cell

ACCURACY = 1e-6
TOLERANCES = [10 ** (-k / 2) for k in range(31)]
#: The optimum is first sought at this tolerance, and lowered whenever a solver does better.
TIGHT = {"adelie": 1e-13, "glmnet": 1e-13}
DEFAULT_TIGHT = 1e-9
#: CPU seconds for one run. A peer also gets no more than `HOPELESS` times the best peer's time.
LIMIT = 30.0
UNTUNED_LIMIT = 300.0
HOPELESS = 3.0
#: A later run times again the peers that were within this factor of the best.
CONTENDER = 1.4
#: Seconds over which a timing is repeated. The best time counts.
BUDGET = 0.4
ENVIRONMENTS = {"adelie": "adelie", "glmnet": "r", "robusthd": "r"}

Record = dict[str, Any]


@functools.cache
def _worker(cache: Path, environment: str) -> subprocess.Popen[str]:
    binaries = cache / environment / "bin"
    variables = os.environ | {"PATH": f"{binaries}{os.pathsep}{os.environ['PATH']}"}
    command = [binaries / "python", Path(__file__).with_name("worker.py")]
    pipe = subprocess.PIPE
    return subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True, env=variables)


class Contest:
    """The runs of one cell, and what is remembered of it: its optimum and the peers' records."""

    def __init__(self, cell: Cell, cache: Path, forget: bool) -> None:
        self.cell, self.cache = cell, cache
        self.file = cache / "cells" / f"{cell.name.replace(' ', '_')}.json"
        known = json.loads(self.file.read_text()) if self.file.exists() else {}
        self.optimum: list[float] = known.get("optimum", [])
        self.peers: dict[str, Record] = {} if forget else known.get("peers", {})

    def save(self) -> None:
        self.file.parent.mkdir(exist_ok=True)
        self.file.write_text(json.dumps({"optimum": self.optimum, "peers": self.peers}))

    def run(self, solver: str, tolerance: float, limit: float, budget: float = 0) -> Record:
        worker = _worker(self.cache, ENVIRONMENTS.get(solver.split(".")[0], "main"))
        request = dict(cell=self.cell.name, solver=solver, tolerance=tolerance)
        print(json.dumps(request | dict(limit=limit, budget=budget)), file=worker.stdin, flush=True)
        reply = json.loads(worker.stdout.readline())
        if "failure" in reply:
            return reply | {"limit": limit}
        found = [math.inf if math.isnan(value) else value for value in reply["objectives"]]
        if any(a < b * (1 - ACCURACY) for a, b in zip(found, self.optimum, strict=False)):
            self.peers.clear()  # They were judged against a false optimum.
        self.optimum = list(map(min, found, self.optimum or found))
        error = max((a / b - 1 for a, b in zip(found, self.optimum, strict=True)), default=0)
        return {"seconds": reply["seconds"], "tolerance": tolerance, "error": error}

    def seek_optimum(self, solver: str) -> None:
        if self.cell.has_tolerance:
            self.run(solver, TIGHT.get(solver.split(".")[0], DEFAULT_TIGHT), LIMIT)

    def time(self, solver: str, limit: float, known: Record | None = None) -> Record:
        """Tightens the tolerance a decade at a time, tries half a step back, and times that."""
        if not self.cell.has_tolerance:
            return self.run(solver, 0, limit, 3 * BUDGET)
        if known and "tolerance" in known:
            record = self.run(solver, known["tolerance"], limit, BUDGET)
            if _accurate(record):
                return record
        for step in range(2, len(TOLERANCES), 2):
            record = self.run(solver, TOLERANCES[step], limit)
            if _accurate(record) or "failure" in record:
                if step == 2 and record.get("seconds", limit) > BUDGET:
                    return record  # It is slow whatever the tolerance.
                looser = self.run(solver, TOLERANCES[step - 1], limit)
                record = looser if _accurate(looser) else record
                if _accurate(record) and record["seconds"] < BUDGET:
                    return self.run(solver, record["tolerance"], limit, BUDGET)
                return record
        return {"failure": "inaccurate"}

    def time_peers(self) -> dict[str, Record]:
        """Times the peers that are new or have a chance to be the fastest."""
        timed = {}
        cutoff = CONTENDER * self.best_seconds()
        for peer in self.cell.peers:
            known = self.peers.get(peer)
            if known and ("failure" in known or known["seconds"] > cutoff):
                continue
            for solver in self.cell.peers:
                if not self.optimum:
                    self.seek_optimum(solver)
            limit = min(LIMIT, HOPELESS * self.best_seconds())
            limit = limit if self.cell.has_tolerance else UNTUNED_LIMIT
            timed[peer] = self.peers[peer] = self.time(peer, limit, known)
            self.save()
        return timed

    def best_seconds(self) -> float:
        return min((r.get("seconds", math.inf) for r in self.peers.values()), default=math.inf)


def _accurate(record: Record) -> bool:
    return record.get("error", math.inf) <= ACCURACY


def _result(contest: Contest, side: str) -> Record:
    cell = contest.cell
    ours: Record = {"failure": "not run"}
    if side != "peers":
        if not contest.optimum:
            contest.seek_optimum(cell.ours)
        ours = contest.time(cell.ours, LIMIT)
        contest.save()
    peers = contest.peers if side == "ours" else contest.time_peers()
    finished = {name: record for name, record in peers.items() if _accurate(record)}
    fastest = min(finished, key=lambda name: finished[name]["seconds"], default=None)
    return {"cell": cell.name, "ours": ours, "fastest": fastest, "peers": contest.peers}


def main() -> None:
    parser = report.parser(__doc__)
    parser.add_argument("--side", choices=["both", "ours", "peers"], default="both")
    parser.add_argument("--forget", action="store_true", help="search peers' tolerances afresh")
    parser.add_argument("--slow", action="store_true", help="include the slowest cells")
    arguments = parser.parse_args()
    names = [name for name in CELLS if arguments.slow or name not in SLOW]
    cells = [CELLS[name] for name in names if re.search(arguments.filter, name)]
    if not cells:
        sys.exit(f"no cell matches {arguments.filter!r}; the cells are:\n" + "\n".join(names))
    cache, results = Path(os.environ["MOMFIT_PEERS"]), {}
    contests = [Contest(cell, cache, arguments.forget) for cell in cells]
    # A first search for the peers' tolerances is slow, so a run that is cut short loses least so.
    for contest in sorted(contests, key=lambda one: one.cell.has_tolerance and not one.peers):
        results[contest.cell.name] = _result(contest, arguments.side)
        print(report.line(results[contest.cell.name]), flush=True)
        if arguments.out:
            report.write([results[name] for name in names if name in results], arguments.out)
    print(report.summary(list(results.values())))


if __name__ == "__main__":
    main()
