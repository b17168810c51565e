"""Threads, processes, Ctrl-C and progress."""

import os
import signal
import threading
import time

import joblib
import numpy as np
import pytest
from distributed import Client, LocalCluster
from momfit import Classifier, Regressor
from sklearn.model_selection import GridSearchCV

METHODS = ["auto", "mom", "mom-gda", "tournament", "erm"]


@pytest.mark.parametrize("method", METHODS)
def test_threads_change_no_bit(dirty, method):
    X, y, _ = dirty
    fits = [Regressor(method=method, n_jobs=n_jobs).fit(X, y) for n_jobs in (1, 2, 8, -1)]
    assert len({fit.coef_.tobytes() + fit.outlier_score_.tobytes() for fit in fits}) == 1


@pytest.fixture(scope="module")
def long_job():
    rng = np.random.default_rng(0)
    X = rng.standard_normal((4000, 2000))
    return X, X @ rng.standard_normal(2000) + rng.standard_normal(4000)


@pytest.mark.parametrize("method, n_jobs", [*((method, 1) for method in METHODS), ("auto", 2)])
def test_ctrl_c_stops_a_fit_that_has_released_the_lock(long_job, method, n_jobs):
    """The timer is a Python thread, so it fires only if the fit lets other threads run."""
    sent = []

    def press():
        sent.append(time.process_time())
        os.kill(os.getpid(), signal.SIGINT)

    model = Regressor("absolute", "slope", method, n_jobs=n_jobs)
    # A shell's background job starts with the signal ignored.
    handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    timer = threading.Timer(0.5, press)
    timer.start()
    try:
        with pytest.raises(KeyboardInterrupt):
            model.fit(*long_job)
    finally:
        timer.cancel()
        signal.signal(signal.SIGINT, handler)
    # CPU time, so that a busy machine cannot fail the test.
    assert time.process_time() - sent[0] < n_jobs
    assert not hasattr(model, "coef_")


def test_verbose_shows_progress_and_silence_is_the_default(dirty, capsys):
    Regressor().fit(*dirty[:2])
    assert capsys.readouterr() == ("", "")
    Regressor(verbose=True).fit(*dirty[:2])
    out, err = capsys.readouterr()
    assert out == "" and err.startswith("[momfit") and " of " in err


def test_a_dask_cluster_gives_the_local_results(dirty, rng):
    X, y, _ = dirty
    targets = [y + rng.standard_normal(200) for _ in range(8)]

    def work(n_jobs):
        grid = {"penalty": ["l1", "slope"], "alpha": [0.01, 0.1]}
        search = GridSearchCV(Classifier(), grid, scoring="neg_log_loss", cv=3, n_jobs=n_jobs)
        scores = search.fit(X, y > 4).cv_results_["mean_test_score"]
        fit = joblib.delayed(lambda y: (os.getpid(), Regressor().fit(X, y).coef_))
        return scores, *zip(*joblib.Parallel(n_jobs)(map(fit, targets)), strict=True)

    local_scores, _, local_coefs = work(1)
    loopback = dict(host="127.0.0.1", dashboard_address="127.0.0.1:0")
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, processes=True, **loopback) as cluster,
        Client(cluster),
        joblib.parallel_config(backend="dask"),
    ):
        scores, processes, coefs = work(-1)
    assert os.getpid() not in processes
    np.testing.assert_array_equal(scores, local_scores)
    np.testing.assert_array_equal(coefs, local_coefs)
