"""What `verbose=True` shows."""

from __future__ import annotations

import sys
import time

#: Seconds between two lines about one stage.
_PAUSE = 1.0


class ProgressLines:
    """Writes a line to standard error as each stage begins, and now and then while it runs."""

    def __init__(self) -> None:
        self._start = time.monotonic()
        self._shown: dict[str, float] = {}

    def __call__(self, stage: str, done: int, total: int) -> None:
        now = time.monotonic() - self._start
        if now - self._shown.get(stage, -_PAUSE) >= _PAUSE:
            self._shown[stage] = now
            print(f"[momfit {now:6.1f} s] {stage}: {done} of {total}", file=sys.stderr, flush=True)
