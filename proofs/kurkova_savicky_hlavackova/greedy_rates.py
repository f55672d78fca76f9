"""Rates for a general set G: Theorems 2.1 and 2.6, and Corollary 2.5.

Each theorem says that some mean of n vectors is near f. Here the mean is built by greedy choice.
"""

import math
import random

import numpy as np
from flint import fmpq

import symcirc as sc
from proofs.kurkova_savicky_hlavackova import paper
from symcirc.boolean import Coordinates
from symcirc.paper import instances, prose


def vectors(rows):
    return np.array([[fmpq(v) for v in row] for row in rows])


def drawn(count, m, entries):
    rng = random.Random(m)
    return vectors([[rng.choice(entries) for _ in range(m)] for _ in range(count)])


def mean_of(n, atoms, f, cost=lambda drift: drift @ drift):
    """The mean of n atoms, each chosen to keep the cost of the summed errors least."""
    total = 0 * f
    for k in range(1, n + 1):
        total = total + min(atoms, key=lambda a: cost(total + a - k * f))
    return total / n


def atoms_of(f, G):
    """V(f, G), and the vectors +-V g of an optimal representation, of which f is a mean."""
    v = sc.variation(f, G)
    signed = [g * (v.upper * w / abs(w)) for w, g in zip(v.weights, G, strict=True) if w]
    return v.quantity, signed


@paper.theorem("2.1", title="Jones and Barron")
@instances(
    G={
        "a basis": vectors(np.eye(4, dtype=int).tolist()),
        "one vector": vectors([[3, 4]]),
        "twelve vectors": drawn(12, 7, range(-5, 6)),
    },
    n=[1, 2, 5, 17],
    thorough={"n": [200]},
)
def jones_barron(G, n):
    r"""Let every $g \in G$ have $\|g\| \le b$, and let $f$ be in the convex hull of $G$. Then some
    convex combination $f_n$ of at most $n$ elements of $G$ has
    $\|f - f_n\| \le \sqrt{(b^2 - \|f\|^2)/n}$. In the examples $f$ is the centre of $G$.
    """
    f = G.sum(axis=0) / len(G)
    b = Coordinates(max(G, key=lambda g: g @ g)).norm()
    error = Coordinates(f - mean_of(n, G, f)).norm()
    yield "error", error <= sc.sqrt((b**2 - Coordinates(f).norm() ** 2) / n)


@paper.erratum(
    "Combinations of n elements",
    after="Theorem 2.1",
    repair='Read "at most $n$ elements" throughout.',
)
def distinct_elements():
    r"""The paper defines $\mathrm{conv}_n G$ and $\mathrm{span}_n G$ by combinations of $n$
    elements of $G$.
    """
    yield prose("If they must be different, Theorem 2.1 fails for a set of one element and n = 2.")


# Unit vectors with rational coordinates, so that G is its own normalisation.
UNIT = vectors(
    [[1, 0, 0], ["3/5", "4/5", 0], [0, "5/13", "12/13"], ["1/3", "2/3", "-2/3"], [0, 1, 0]]
)
TARGETS = {"a member": ["6/5", "8/5", 0], "near a member": [10, 1, 0], "far from all": [1, -2, 3]}


@paper.erratum(
    "Corollary 2.5",
    repair=r"Require $f \ne 0$, $0 \notin G$, and that $G$ is finite or $G^0$ is compact.",
)
def any_set():
    r"""The corollary is stated for any subset $G$ of a Hilbert space, and any $f$ in its span."""
    yield prose(
        r"""Let $G$ hold $(k, 1)$ and $(k, -1)$ for $k = 1, 2, \ldots$, and let $f = (1, 0)$. The
        $k$-th pair represents $f$ with normalised weight $\sqrt{k^2 + 1}/k$, so $V(f, G^0) = 1$
        and the bound is 0. Yet no multiple of one element is $f$."""
    )


@paper.corollary("2.5", title="The rate by variation", uses=["Theorem 2.1", "Proposition 2.3"])
@instances(f=TARGETS, n=[1, 2, 3, 10])
def rate_by_variation(f, n):
    r"""For a finite set $G$ without 0 and $f \ne 0$ in its span, some combination $f_n$ of at most
    $n$ elements has $\|f - f_n\| \le \frac{V(f, G^0)}{\sqrt n} \sqrt{1 - 1/V(f^0, G^0)^2}$, where
    $f^0 = f/\|f\|$ and $G^0$ holds the normalised elements of $G$.
    """
    [f] = vectors([f])
    V, atoms = atoms_of(f, UNIT)
    normalised = V / Coordinates(f).norm()
    error = Coordinates(f - mean_of(n, atoms, f)).norm()
    yield "error", error <= V / sc.sqrt(n) * sc.sqrt(1 - 1 / normalised**2)


def relative_bound(f, n):
    """The bound of Corollary 2.5 over the norm of f, for an orthonormal basis."""
    V = f.norm(1) / f.norm(2)
    return V / sc.sqrt(n) * sc.sqrt(1 - 1 / V**2)


@paper.erratum(
    "When the rate is trivial",
    after="Corollary 2.5",
    repair=r"It is trivial exactly when $n \le V^2 - 1$. The paper neglects the second factor.",
)
def trivial_rate():
    r"""With $V = V(f^0, G^0)$, the relative bound of Corollary 2.5 is called trivial, that is, at
    least 1, for $n \le V^2$. Take $f = (1, 1)$ and the standard basis, so that $n = V^2 = 2$.
    """
    yield "relative bound", relative_bound(Coordinates([1, 1]), 2) >= 1


@paper.statement("Where the rate starts to bite", after="Corollary 2.5", uses=["Corollary 2.5"])
@instances(k=[2, 5, 16])
def first_useful_n(k):
    r"""The relative bound is $\sqrt{(V^2 - 1)/n}$. A vector of $k$ ones has $V^2 = k$, so the bound
    is 1 at $n = k - 1$ and less from there on.
    """
    f = Coordinates([1] * k)
    yield "at k - 1", relative_bound(f, k - 1) == 1
    yield "at k", relative_bound(f, k) < 1


@paper.statement("One element may do", after="Corollary 2.5", uses=["Corollary 2.5"])
@instances(f=TARGETS)
def one_element(f):
    r"""If $V(f^0, G^0) \le 1 + \delta$, a multiple of one element of $G$ has relative error at
    most $\sqrt{\delta (2 + \delta)}$.
    """
    [f] = vectors([f])
    V, atoms = atoms_of(f, UNIT)
    size = Coordinates(f).norm()
    delta, error = V / size - 1, Coordinates(f - mean_of(1, atoms, f)).norm()
    yield "relative error", error / size <= sc.sqrt(delta * (2 + delta))


@paper.theorem("2.6", title="The uniform rate", uses=["Proposition 2.3"])
@instances(m=[1, 6, 11], n=[1, 4, 16, 60], thorough={"m": [40], "n": [400]})
def uniform_rate(m, n):
    r"""Let $G \subseteq \{-1, 1\}^m$ and let $f$ be in its span. Some combination $f_n$ of at most
    $n$ elements has $\|f - f_n\|_\infty \le \frac{V(f, G^0)}{\sqrt n} \sqrt{2 \ln(2m)/m}$, and
    so $\|f - f_n\|_2 \le \frac{V(f, G^0)}{\sqrt n} \sqrt{2 \ln(2m)}$.

    The paper draws the elements at random. Here each one keeps $\sum_x \cosh \lambda S(x)$ least,
    where $S$ is the sum of the errors so far and $\lambda = \sqrt{2 \ln(2m)/n} / V(f, G)$.
    """
    G = drawn(3 * m, m, [-1, 1])
    f = G[0] + sum(g / k for k, g in enumerate(G[1:], 3))
    V, atoms = atoms_of(f, G)
    rate = math.sqrt(2 * math.log(2 * m) / n) / float(abs(atoms[0][0]))
    f_n = mean_of(n, atoms, f, lambda drift: np.cosh(rate * drift.astype(float)).sum())
    error, normalised = Coordinates(f - f_n), V * sc.sqrt(m)
    yield "maximum error", error.norm("inf") <= normalised * sc.sqrt(2 * sc.ln(2 * m) / (m * n))
    yield "l2 error", error.norm(2) <= normalised * sc.sqrt(2 * sc.ln(2 * m) / n)
