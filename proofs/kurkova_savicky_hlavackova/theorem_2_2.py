"""Theorem 2.2, Proposition 2.3 and Lemma 2.4: variation as a linear program, and its dual."""

from fractions import Fraction
from itertools import combinations
from random import Random

import sympy

import symcirc as sc
from proofs.kurkova_savicky_hlavackova import paper
from symcirc.boolean import address, correlation, inner_product, reduce_support, symmetric_bent
from symcirc.paper import instances, prose, step


def dot(f, g):
    return sum(a * b for a, b in zip(f, g, strict=True))


def drawn(count, dimension, rank):
    """Weights, and rational vectors whose span has at most the given rank."""
    random = Random(count)
    basis = [[random.randint(-4, 4) for _ in range(dimension)] for _ in range(rank)]

    def numbers(n):
        return [Fraction(random.randint(-9, 9), random.randint(1, 3)) for _ in range(n)]

    return numbers(count), [combination(numbers(rank), basis) for _ in range(count)]


def combination(weights, vectors):
    return [dot(weights, coordinates) for coordinates in zip(*vectors, strict=True)]


SYSTEMS = {
    "a square and its diagonal": ([3, 2, -1], [[1, 0], [0, 1], [1, 1]]),
    "repeated members and zero": ([1, 1, 5, -2], [[1, 2], [1, 2], [0, 0], [-2, 1]]),
    "7 vectors in dimension 3": drawn(7, 3, 3),
    "8 vectors of rank 3 in dimension 5": drawn(8, 5, 3),
}
LARGE = {"60 vectors in dimension 12": drawn(60, 12, 12)}


@paper.theorem("2.2", title="Variation by duality")
@instances(system=SYSTEMS | LARGE)
def duality(system):
    r"""Let $G$ be bounded, with a member that is not 0. Then
    $V(f, G) = \sup_h |f \cdot h| / \sup_{g \in G} |g \cdot h|$, over all $h$ that are not
    orthogonal to $G$. The quotient does not depend on the length of $h$.

    In each example $G$ is finite, and one $h$ attains the supremum.
    """
    weights, members = system
    f = combination(weights, members)
    v = sc.variation(f, members)

    def quotient(h):
        return abs(dot(f, h)) / max(abs(dot(g, h)) for g in members)

    best = [Fraction(int(x.p), int(x.q)) for x in v.dual]
    yield "one h attains the variation", v.quantity == quotient(best)
    others = [h for h in (f, *members) if any(h)]
    yield (
        "f and the members do no better",
        v.quantity >= max(quotient(list(map(Fraction, h))) for h in others),
    )


@paper.statement("Duality for half-spaces", after="Theorem 2.2", uses=["Theorem 2.2"])
@instances(
    f={
        "inner product, d = 4": inner_product(4),
        "inner product, d = 6": inner_product(6),
        "address, d = 3": address(1),
        "symmetric bent, d = 8": symmetric_bent(8),
    }
)
def duality_for_half_spaces(f):
    r"""Theorem 2.2 for $G = H_d$. With $h = f$ it gives
    $V(f, H_d) \ge \|f\|_2^2 / \max_g |f \cdot g|$: a function that is nearly orthogonal to all
    half-spaces has large variation."""
    v = sc.variation(f)
    h = v.dual
    yield (
        "one h attains the variation",
        v.quantity == dot(f.table, h.table) / correlation(h).quantity,
    )
    yield "h = f", v.quantity >= 2**f.d / correlation(f).quantity


@paper.erratum(
    "Theorem 2.2",
    repair="Require G to be bounded, with a member that is not zero; half-spaces are such a set.",
)
def unbounded_sets():
    r"""The formula holds for every non-empty $G$, and variation is a norm wherever it is finite."""
    for k in (10, 100):
        multiples = [[j, 0] for j in range(1, k + 1)]
        yield step(f"{k} multiples of e1", sc.variation([1, 0], multiples).quantity == f"1/{k}")
    yield prose(
        r"Let $G = \{k e_1 : k = 1, 2, \dots\}$ in the plane. The steps above go on for every $k$, "
        r"so $V(e_1, G) = 0$, which no norm allows. Also $V(e_2, G) = \infty$, while each $h$ that "
        r"is not orthogonal to $G$ has an infinite denominator, so the formula gives 0. For "
        r"$G = \{0\}$ the supremum is over nothing."
    )


@paper.proposition("2.3", title="Variation with respect to a finite set")
@instances(system=SYSTEMS)
def least_weight(system):
    r"""For finite $G$ and $f$ in its span, $V(f, G)$ is the least $\sum |w_i|$ with
    $f = \sum w_i g_i$, and the least value is attained.

    In the examples the kernel measures the infimum. It is compared with the best of all
    representations by linearly independent members, which are solved one by one.
    """
    weights, members = system
    f = combination(weights, members)
    v, rank = sc.variation(f, members), sympy.Matrix(members).rank()
    bases = (sympy.Matrix(some).T for some in combinations(members, rank))
    sums = [
        basis.solve_least_squares(sympy.Matrix(f)).norm(1)
        for basis in bases
        if basis.rank() == rank
    ]
    yield "the least over all bases", v.quantity == min(sums)
    yield "it is attained", reduce_support(v.weights, members).l1 == v.quantity


@paper.lemma("2.4", title="No more terms than the dimension")
@instances(system=SYSTEMS | LARGE)
def few_terms(system):
    r"""In dimension $m$, any $f = \sum w_i g_i$ is also $\sum v_i g_i$ with at most $m$ non-zero
    $v_i$, and $\sum |v_i| \le \sum |w_i|$."""
    weights, members = system
    reduced = reduce_support(weights, members)
    assert [str(x) for x in reduced.f] == [str(x) for x in combination(weights, members)]
    yield "non-zero coefficients", reduced.support <= len(members[0])
    yield "sum of absolute values", reduced.l1 <= sum(map(abs, weights))
