"""The direct methods of prox_tv."""

from collections.abc import Callable
from functools import partial

import numpy as np
from problems import Prox
from prox_tv import tv1_1d


def _method(name: str, problem: Prox) -> Callable[[float], np.ndarray]:
    def run(_: float) -> np.ndarray:
        for v in problem.vectors:
            answer = tv1_1d(v, problem.step, method=name)
        return answer

    return run


condat = partial(_method, "condat")
taut_string = partial(_method, "linearizedtautstring")
hybrid = partial(_method, "hybridtautstring")
