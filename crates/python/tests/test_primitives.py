"""Norms and the median of means on their own."""

import numpy as np
import pytest
from momfit import Penalty, median_of_means

GROUPS = np.array([1, 0, 1, 0, 2, 2])


def group(t):
    return np.sqrt(2) * sum(np.linalg.norm(t[GROUPS == g]) for g in range(3))


def l1(t):
    return np.abs(t).sum()


FORMULAS = {
    "l1": l1,
    "slope": lambda t: np.sort(np.abs(t))[::-1] @ np.sqrt(np.log(np.e * 6 / np.arange(1, 7))),
    "group": group,
    "sparse-group": lambda t: 0.3 * l1(t) + 0.7 * group(t),
    "tv": lambda t: l1(np.diff(t, prepend=0)),
    "tv-free": lambda t: l1(np.diff(t)),
    "fused": lambda t: 0.3 * l1(t) + 0.7 * l1(np.diff(t)),
    "l2": np.linalg.norm,
    "nuclear": lambda t: np.linalg.norm(t.reshape(2, 3, order="F"), "nuc"),
}


@pytest.mark.parametrize("name", FORMULAS)
def test_value_dual_and_prox(name, rng):
    penalty = Penalty(name, groups=GROUPS, l1_ratio=0.3, shape=(2, 3))
    v = 3 * rng.standard_normal(6)
    before = v.copy()
    x = penalty.prox(v, 0.2)
    assert penalty.value(v) == pytest.approx(FORMULAS[name](v))
    # x is the prox exactly if (v - x) / step is a subgradient of the norm at x.
    assert penalty.dual((v - x) / 0.2) == pytest.approx(1)
    assert (v - x) / 0.2 @ x == pytest.approx(FORMULAS[name](x))
    np.testing.assert_array_equal(v, before)


def test_known_proxes():
    slope = Penalty("slope", penalty_weights=[2, 1, 0.5])
    np.testing.assert_allclose(slope.prox([3, -3, 1]), [1.5, -1.5, 0.5])
    np.testing.assert_allclose(Penalty("tv-free").prox([0, 0, 9], 2), [1, 1, 7])
    pairs = Penalty("group", groups=[0, 0, 1, 1], penalty_weights=[1, 1])
    np.testing.assert_allclose(pairs.prox([0, 0, 3, 4]), [0, 0, 2.4, 3.2])


@pytest.mark.parametrize("name", ["l1", "slope", "tv", "tv-free", "fused", "l2"])
def test_one_penalty_serves_every_length(name):
    penalty = Penalty(name)
    for length in 0, 1, 2, 1:
        np.testing.assert_array_equal(penalty.prox(np.ones(length), 0), np.ones(length))


@pytest.mark.parametrize(
    "call, message",
    [
        (lambda: Penalty().prox([1, np.nan]), "NaN at index 1"),
        (lambda: Penalty().prox([1], -1), "step must be"),
        (lambda: Penalty().value([[1]]), "one dimension"),
        (lambda: Penalty("ridge").value([1]), "ridge.*l1"),
        (lambda: Penalty("group", groups=[0, 0]).dual([1, 2, 3]), "2.*3|3.*2"),
        (lambda: median_of_means([1, 2], 3), "from 1 to the 2 values"),
        (lambda: median_of_means([1, 2], 1, random_state=-1), "random_state"),
        (lambda: median_of_means([1, np.nan], 1), "NaN"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_median_of_means(rng):
    values = rng.standard_normal(1001) + 5
    assert median_of_means(values, 1) == pytest.approx(values.mean())
    assert median_of_means(values, 1001) == np.median(values)
    values[:10] = 1e12
    assert median_of_means(values, 41) == pytest.approx(5, abs=0.2)
    assert median_of_means(values, 41) != median_of_means(values, 41, random_state=1)
