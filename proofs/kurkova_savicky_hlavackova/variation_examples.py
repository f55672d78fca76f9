"""The variation of particular functions, and Heaviside against signum units."""

from math import comb

import numpy as np

import symcirc as sc
from proofs.kurkova_savicky_hlavackova import paper
from symcirc.boolean import address, inner_product, parity, point_indicator, symmetric_bent
from symcirc.paper import against, instances, prose, step


@paper.statement("Heaviside against signum", after="Theorem 2.10")
@instances(
    f={
        "one variable": sc.BooleanFunction([-1, 1]),
        "a point": point_indicator(3, 5),
        "address": address(1),
        "inner product": inner_product(4),
        "random integers": sc.BooleanFunction(np.random.default_rng(0).integers(-9, 10, 32)),
        "symmetric bent": symmetric_bent(8),
    }
)
def heaviside_against_signum(f):
    r"""The variation with respect to Heaviside perceptrons lies between $V(f, H_d)$ and
    $3V(f, H_d)$. The factor can be lowered to 2, which is ours; both 1 and 2 occur.

    The two variations are solved separately, each with its own representation and dual vector.
    """
    signum, heaviside = (sc.variation(f, activation=a).quantity for a in ("signum", "heaviside"))
    yield "at least", heaviside >= signum
    yield "at most, as printed", heaviside <= 3 * signum
    yield "at most, ours", heaviside <= 2 * signum
    if f.d == 1:
        yield step("the factor 2 occurs", heaviside == 2 * signum)
    if f.d == 3 and f.table[0] == 0:
        yield step("the factor 1 occurs", heaviside == signum)


@paper.statement("The variation of parity", after="Corollary 3.1", uses=["Theorem 2.2"])
@instances(d=[*range(1, 11), 16, 33], thorough={"d": [64]})
def variation_of_parity(d):
    r"""**Not in the paper**, whose identity for a parity gives only $d + 1$. The parity of $d$
    variables has variation exactly $2^{d-1} / \binom{d-1}{\lfloor (d-1)/2 \rfloor}$, which is about
    $\sqrt{\pi d / 2}$."""
    v = sc.variation(parity(d))
    yield "variation", v.quantity == f"2^{d - 1} / {comb(d - 1, (d - 1) // 2)}"


@paper.statement("The variation of the symmetric bent function", after="Theorem 3.4")
@instances(d=[2, 4, 6, 8, 10, 16, 32, 48, 64])
def variation_of_symmetric_bent(d):
    r"""The bent function $\phi_d$ has $V(\phi_d, H_d) \le d + 1$. The bounds
    $\sqrt{d}/2 \le V(\phi_d, H_d) \le \frac34 \sqrt{15 d} + \frac94$ are ours."""
    v = sc.variation(symmetric_bent(d))
    yield "as printed", v.quantity <= d + 1
    yield against("from above", v.quantity <= sc.sqrt(15 * d) * "3/4" + "9/4", trivial=d + 1)
    yield against("from below", v.quantity >= sc.sqrt(d) / 2, trivial=1)


@paper.erratum(
    "Linear growth for symmetric bent functions",
    repair="The variation grows at most linearly; for this function it grows like the root of d.",
)
def linear_growth():
    r"""The normalised $H_d$-variation of the symmetric bent functions grows linearly with $d$.

    The paper shows only an upper bound, by a network whose weights add up to at least $d/2$.
    The claim refuted here is that from $d = 8$ on, the variation keeps even half of its
    proportion to $d$.
    """
    first, last = (sc.variation(symmetric_bent(d)).quantity for d in (8, 64))
    yield "half the proportion at d = 64", last / 64 >= first / 8 / 2
    yield prose(
        r"No finite range refutes a rate of growth, but this does. Draw $a$ uniformly from "
        r"$\{0, 1, 2, 3\}^d$, and let $t(x) = \sum_j ((a_j + x_j) \bmod 4)$. It is affine in $x$, "
        r"has mean $3d/2$ and variance $5d/4$ for every $x$, and $\phi_d(x)$ is a function of "
        r"$t(x)$ with period 4. Set that function to zero unless $(2t - 3d)^2 < 15d$, an event "
        r"whose probability $p$ is at least $2/3$. What is left has variation at most "
        r"$\sqrt{15d}/2 + 3/2$, and its mean over $a$ is $p\,\phi_d$."
    )
