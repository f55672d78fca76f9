"""Two worker processes beside one process. These rows are elapsed time, with the pool's start."""

import random
import time
from concurrent.futures import ProcessPoolExecutor

import symcirc as sc
from tests.benchmarks.bench_supnorm import network
from tests.benchmarks.harness import Row


def verdict(data):
    return sc.check(data).verdict


def compared(name, job):
    start = time.perf_counter()
    with ProcessPoolExecutor(2) as pool:
        job(pool)
    middle = time.perf_counter()
    job(None)
    return Row(name, "library", middle - start, "one process", time.perf_counter() - middle)


def rows():
    rng = random.Random(1)
    sc.supnorm("sin(x*y)", domain=(0, 1)), sc.supnorm("sin(x)", domain=(0, 1))  # imports
    claim = "sin(60*x)*cos(61*x) - sin(121*x)/2 <= 0.501"
    yield compared("One input, many cells", lambda e: sc.prove(claim, (0, 1500), executor=e))
    f = "sin(9*x*y + z)*cos(7*y*z - x) + sin(8*x + 5*y*y - 6*z)"
    yield compared(
        "Three inputs, many cells",
        lambda e: sc.prove(f"{f} <= 3.01 - sin(x)^2 - cos(x)^2", (-9, 9), executor=e),
    )
    g = sc.BooleanFunction([rng.choice((1, -1)) for _ in range(128)])
    yield compared("Variation, d = 7", lambda e: g.variation(executor=e))
    nets = (network("tanh", 300, rng) for _ in range(40))
    files = [sc.supnorm(net, domain=(-1, 1)).certificate.json for net in nets]
    yield compared("Check 40 certificates", lambda e: list((e.map if e else map)(verdict, files)))
