"""Other processes, and a real Dask cluster, give the verdict that one process gives."""

import os
import signal
from concurrent.futures import Executor, ProcessPoolExecutor
from pathlib import Path

import pytest

import symcirc as sc
from symcirc.paper.paper import papers_in
from tests.support import replayed

DOMAIN = (0, 60)


class Counting(Executor):
    """Passes jobs on, and calls `meanwhile` once when several are under way."""

    def __init__(self, inner, meanwhile=lambda: None):
        self.inner, self.meanwhile, self.jobs = inner, meanwhile, 0

    def submit(self, *args, **kwargs):
        self.jobs += 1
        if self.jobs == 12:
            self.meanwhile()
        return self.inner.submit(*args, **kwargs)


def test_a_process_pool():
    f = "sin(60*x)*cos(61*x) - sin(121*x)/2"
    with ProcessPoolExecutor(2) as pool:
        executor = Counting(pool)
        shared, alone = sc.supnorm(f, 0, DOMAIN, executor=executor), sc.supnorm(f, 0, DOMAIN)
        assert executor.jobs > 1 and shared.stalled is None
        assert shared.lower <= alone.upper and alone.lower <= shared.upper
        assert replayed(sc.prove(f"{f} < 0.49999", DOMAIN, executor=executor)).verdict == "refuted"


def test_a_dask_cluster_that_loses_a_worker():
    distributed = pytest.importorskip("distributed")
    claim = "sin(60*x)*cos(61*x) - sin(121*x)/2 <= 0.501"
    options = {
        "n_workers": 2,
        "threads_per_worker": 1,
        "host": "127.0.0.1",
        "dashboard_address": None,
    }
    with distributed.LocalCluster(**options) as cluster, distributed.Client(cluster) as client:
        victim = min(client.run(os.getpid).values())
        executor = Counting(client.get_executor(), lambda: os.kill(victim, signal.SIGKILL))
        proof = sc.prove(claim, DOMAIN, executor=executor)
    assert executor.jobs >= 12
    assert replayed(proof).verdict == sc.prove(claim, DOMAIN).verdict == "proved"


def test_the_instances_of_a_statement():
    (paper,) = papers_in(Path(__file__).parents[2] / "docs" / "tutorial" / "yarotsky.py")
    with ProcessPoolExecutor(2) as pool:
        for statement in paper.statements:
            executor = Counting(pool)
            shared = replayed(statement.run(executor=executor))
            assert str(shared.claim) == str(statement.run().claim)
            assert executor.jobs > 1
