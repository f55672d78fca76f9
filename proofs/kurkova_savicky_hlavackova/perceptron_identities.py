"""The identities of Section 3: parities, points and symmetric functions from signum perceptrons."""

from flint import fmpq

import symcirc as sc
from proofs.kurkova_savicky_hlavackova import paper
from symcirc.boolean import Network, majority, parity, point_indicator, symmetric_bent
from symcirc.paper import instances

HALF = fmpq(1, 2)


def inputs(d):
    return [sc.variable(f"x{i}") for i in range(d)]


@paper.statement("Parity identity", after="Corollary 3.1")
@instances(d=[1, 2, 3, 4, 33, 64], thorough={"d": [7, 300]})
def parity_identity(d):
    r"""For $u, x \in \{0,1\}^d$, $(-1)^{u \cdot x} = \frac{1 + (-1)^d}{2}
    + \sum_{j=1}^d (-1)^j \mathrm{sgn}(u \cdot x - j + 1/2)$.
    So a parity takes at most $d + 1$ signum perceptrons.

    Up to $d = 7$ every $u$ is checked. Past that, $u$ is all ones, which gives $u \cdot x$ every
    value that it can have.
    """
    for u in range(2**d) if d <= 7 else [2**d - 1]:
        chosen = [i for i in range(d) if u >> i & 1]
        f, total = parity(d, chosen if d <= 7 else None), sum(inputs(d)[i] for i in chosen)
        steps = [(-1) ** j * sc.signum(total - j + HALF) for j in range(1, d + 1)]
        network = Network(f, (1 + (-1) ** d) // 2 + sum(steps))
        yield "error", network.max_error == 0
    yield "units", network.units <= d + 1


@paper.erratum(
    "Generalised parities",
    after="Corollary 3.1",
    repair=r"They are the parities over $2^{d/2}$, and $I$ is a set of variables, not of points.",
)
def parities_as_a_basis():
    r"""The elements of the orthonormal Fourier basis are said to be exactly the parities of the
    sets $I \subset \{0,1\}^d$, written with values $\pm 1$. A parity would then have norm 1.
    """
    yield "norm", parity(2).norm(2) == 1


@paper.statement("Point indicators", after="Corollary 3.2")
@instances(d=[1, 2, 4], thorough={"d": [8]})
def point_indicators(d):
    r"""The function that is 1 at $u$ and 0 elsewhere on the cube is
    $(1 + \mathrm{sgn}(v \cdot x + b))/2$. The paper leaves $v$ and $b$ open; ours are
    $v_i = 2u_i - 1$ and $b = 1/2 - |u|$. Every $u$ is checked.
    """
    for u in range(2**d):
        total = sum((2 * (u >> i & 1) - 1) * x for i, x in enumerate(inputs(d)))
        unit = sc.signum(total + HALF - u.bit_count())
        yield "error", point_indicator(d, u).error((1 + unit) / 2, "inf") == 0


@paper.statement("Symmetric functions", after="Theorem 3.4")
@instances(
    f={
        "rational levels": sc.BooleanFunction.from_levels([3, "-1/2", 0, 7, 7, "2/3"]),
        "majority of 9": majority(9),
        "parity of 10": parity(10),
        "bent, d = 100": symmetric_bent(100),
    }
)
def symmetric_functions(f):
    r"""If $f(x) = c_j$ wherever $x$ has $j$ ones, then
    $f(x) = \frac{c_0 + c_d}{2} + \sum_{j=1}^d \frac{c_j - c_{j-1}}{2}
    \mathrm{sgn}(\sum_i x_i - j + 1/2)$. This takes at most $d + 1$ perceptrons, and their total
    weight, which bounds $V(f, H_d)$, is at most $(d + 1) \max |f|$.
    """
    c, d, ones = f.levels, f.d, sum(inputs(f.d))
    steps = [(c[j] - c[j - 1]) / 2 * sc.signum(ones - j + HALF) for j in range(1, d + 1)]
    network = Network(f, (c[0] + c[d]) / 2 + sum(steps))
    yield "error", network.max_error == 0
    yield "units", network.units <= d + 1
    yield "weight", network.weight <= (d + 1) * f.norm("inf")
