"""Rates for perceptron networks on the cube: Corollaries 3.1 to 3.3, and their examples."""

import random
from functools import cache
from math import ceil

from flint import fmpq

import symcirc as sc
from proofs.kurkova_savicky_hlavackova import paper
from symcirc.boolean import (
    address,
    inner_product,
    jones_barron,
    largest_terms,
    majority,
    parity,
    symmetric_bent,
    tribes,
    uniform,
)
from symcirc.paper import figure, instances, prose


def drawn(d):
    rng = random.Random(d)
    return sc.BooleanFunction([fmpq(rng.randint(-9, 9), rng.randint(1, 4)) for _ in range(2**d)])


FUNCTIONS = {
    "majority of 5": majority(5),
    "parity of 4": parity(4),
    "address": address(1),
    "rational, d = 4": drawn(4),
    "inner product of 6": inner_product(6),
}
LARGER = {**FUNCTIONS, "rational, d = 9": drawn(9), "tribes, d = 12": tribes(3, 4)}
variation = cache(sc.BooleanFunction.variation)


@paper.corollary("3.1", title="Rates by variation", uses=["Corollary 2.5", "Theorem 2.6"])
@instances(f=FUNCTIONS, n=[1, 4, 16, 64], thorough={"n": [1000]})
def by_variation(f, n):
    r"""Let $V = V(f, H_d^0) = 2^{d/2} V(f, H_d)$. Some network of at most $n$ signum perceptrons
    has $l_2$ error at most $V/\sqrt n$, and another has maximum error at most
    $\frac{V}{\sqrt n} \sqrt{2 (d + 1) \ln 2 / 2^d}$.
    """
    v, d = variation(f), f.d
    rate = sc.sqrt(2**d) * v.quantity / sc.sqrt(n)
    first, second = jones_barron(f, n, v), uniform(f, n, v)
    yield "l2 error", first.l2_error <= rate
    yield "maximum error", second.max_error <= rate * sc.sqrt(2 * (d + 1) * sc.ln(2) / 2**d)
    yield "units", sc.maximum(first.units, second.units) <= n


@paper.erratum("Corollary 3.2", repair='Read "for every positive integer $n$".')
def unnamed_n():
    r"""The corollary holds "for every positive integer"."""
    yield prose("The integer is not named. It is the $n$ of the bound.")


@paper.corollary("3.2", title="Rates by the spectral norm", uses=["Theorem 2.7", "Parity identity"])
@instances(f=LARGER, n=[1, 3, 20])
def by_spectral_norm(f, n):
    r"""Some network of at most $dn + 1$ signum perceptrons has $l_2$ error at most
    $\|\tilde f\|_1 / (2\sqrt n)$. It computes the $n$ largest Fourier terms.
    """
    network = largest_terms(f, n, "fourier")
    yield "error", network.l2_error <= f.spectral_norm() / (2 * sc.sqrt(n))
    yield "units", network.units <= f.d * n + 1
    yield figure("The spectrum of the last function.", lambda: sc.plots.spectrum(f))


@paper.corollary("3.3", title="Rates by the $l_1$ norm", uses=["Theorem 2.7", "Point indicators"])
@instances(f=LARGER, n=[1, 8, 40])
def by_l1_norm(f, n):
    r"""Some network of at most $n + 1$ signum perceptrons has $l_2$ error at most
    $\|f\|_1 / (2\sqrt n)$. It computes the $n$ largest values, and is 0 elsewhere.
    """
    network = largest_terms(f, n, "euclidean")
    yield "error", network.l2_error <= f.norm(1) / (2 * sc.sqrt(n))
    yield "units", network.units <= n + 1


@paper.statement("Few parities", after="Corollary 3.3", uses=["Corollary 3.2"])
@instances(k=[1, 3, 8], eps=["3/4", "1/4"])
def few_parities(k, eps):
    r"""A combination $f$ of $k$ parities has $\|\tilde f\|_1 / \|f\|_2 \le \sqrt k$. So
    $n \ge k/(4\varepsilon^2)$ terms give a relative error of at most $\varepsilon$, although
    $k$ terms already give none.
    """
    f, eps = sum((j + 5) * parity(9, of=[j, j + 1]) for j in range(k)), fmpq(eps)
    yield "normalised spectral norm", f.spectral_norm() / f.norm(2) <= sc.sqrt(k)
    yield "relative error", largest_terms(f, ceil(k / (4 * eps**2))).l2_error / f.norm(2) <= eps
    yield "error of k terms", largest_terms(f, k).max_error == 0


@paper.erratum(
    "Fourier variation",
    after="Theorem 3.4",
    repair=r"The numerator is $\|\tilde f\|_1$. The two agree for bent functions, as used.",
)
def missing_tilde():
    r"""The normalised variation for the Fourier basis is written as $\|f\|_1 / \|f\|_2$. As a
    formula for any $f$ this fails, for example at the constant 1 of one variable.
    """
    f = sc.BooleanFunction([1, 1])
    yield "variation", f.spectral_norm() / f.norm(2) == f.norm(1) / f.norm(2)


@paper.statement("Bent functions", after="Theorem 3.4")
@instances(
    f={
        **{f"inner product of {d}": inner_product(d) for d in (2, 10)},
        **{f"symmetric, d = {d}": symmetric_bent(d) for d in (4, 6, 200)},
    }
)
def bent_functions(f):
    r"""A function is bent if all its values and Fourier coefficients are $\pm 1$. Its normalised
    variation is then $2^{d/2}$ for both the Fourier and the Euclidean basis, and $n \le 2^d$
    elements of either leave a relative error of at least $\sqrt{1 - n/2^d}$. The paper omits the
    condition on $n$.
    """
    size = 2**f.d
    for basis in ("fourier", "euclidean"):
        yield f"{basis} variation", f.norm(1, basis) / f.norm(2) == sc.sqrt(size)
        for n in (3, size // 2):
            error = f.distance(n, basis) / f.norm(2)
            yield f"{basis} error", error >= sc.sqrt(1 - fmpq(n, size))


@paper.statement("Symmetric bent functions", after="Theorem 3.4", uses=["Symmetric functions"])
@instances(d=[2, 4, 6, 8, 20, 100], thorough={"d": [500]})
def symmetric_bent_functions(d):
    r"""For even $d$, let $\phi_d(x)$ be $-1$ if the number of ones in $x$ is 0 or 1 modulo 4, and
    1 otherwise. It is bent: its $2^d$ coefficients have size at most 1 and their sizes add up to
    $2^d$. Yet a network of total weight at most $d + 1$ computes it, so Corollary 3.1 is
    exponentially better for it than Corollary 3.2.
    """
    phi = symmetric_bent(d)
    network = phi.network("symmetric")
    yield "largest coefficient", phi.norm("inf", "fourier") <= 1
    yield "spectral norm", phi.spectral_norm() == 2**d
    yield "error", network.max_error == 0
    yield "weight", network.weight <= d + 1
