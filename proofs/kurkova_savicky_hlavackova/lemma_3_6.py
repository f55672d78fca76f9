"""Lemma 3.6 and Theorem 3.7: Hadamard communication matrices force large variation."""

import numpy as np

import symcirc as sc
from proofs.kurkova_savicky_hlavackova import paper
from symcirc.boolean import correlation, inner_product
from symcirc.paper import against, figure, instances, step

C = sc.parse("3*2^(2/3)")


def scrambled(d):
    """The inner product, with rows and columns of its matrix permuted and negated at random."""
    random, n = np.random.default_rng(d), 2 ** (d // 2)
    matrix = np.asarray(sc.HadamardMatrix.sylvester(n))[random.permutation(n)][
        :, random.permutation(n)
    ]
    return sc.BooleanFunction((matrix * np.outer(*random.choice([-1, 1], (2, n)))).ravel())


def paley(d):
    """Paley's matrix of order 32, times one of Sylvester's, as a function of d >= 10 variables."""
    factors = sc.HadamardMatrix.paley(31), sc.HadamardMatrix.sylvester(2 ** (d // 2 - 5))
    return sc.BooleanFunction(np.kron(*map(np.asarray, factors)).ravel())


FAMILIES = {"inner product": inner_product, "scrambled": scrambled, "Paley": paley}


def hadamard(family, d):
    f = family(d)
    sc.HadamardMatrix(f.communication_matrix())  # raises unless the hypothesis holds
    return f


@paper.lemma("3.6", title="Half-spaces barely correlate with a Hadamard matrix")
@instances(family=FAMILIES, d=[14, 16, 18, 20], thorough={"d": [22, 24]})
def small_correlation(family, d):
    r"""If $f$ has a Hadamard communication matrix, then $|f \cdot g| \le c\,2^{5d/6}$ for every
    $g \in H_d$. The constant $c = 3 \cdot 2^{2/3}$ is ours.

    The paper's proof gives $2(2^{d/2+k} + 2^{d-k/2})$ with $k = \lceil d/3 \rceil$, which is no
    better than $2^d$ for $d \le 12$. The kernel bounds all half-spaces at once, by the largest
    singular value of the matrix.
    """
    largest, k = correlation(hadamard(family, d)).quantity, -(-d // 3)
    in_proof = sc.parse(f"2*(2^({d}/2 + {k}) + 2^({d} - {k}/2))")
    yield against("the bound in the proof", largest <= in_proof, trivial=2**d)
    yield against("our constant", largest <= C * f"2^(5*{d}/6)", trivial=2**d)


@paper.theorem("3.7", title="Exponential variation", uses=["Proposition 2.3", "Lemma 3.6"])
@instances(family=FAMILIES, d=[14, 18, 20], thorough={"d": [16, 22, 24]})
def large_variation(family, d):
    r"""If $f$ has a Hadamard communication matrix, then $V(f, H_d) \ge 2^{d/6} / c$. The constant
    $c = 3 \cdot 2^{2/3}$ is ours. The bound first exceeds the trivial 1 at $d = 14$."""
    v = sc.variation(hadamard(family, d))
    yield against("variation", v.quantity >= sc.parse(f"2^({d}/6)") / C, trivial=1)


@paper.statement(
    "A stronger bound for Hadamard matrices", after="Theorem 3.7", uses=["Theorem 2.2"]
)
@instances(
    family={"inner product": inner_product, "scrambled": scrambled},
    d=[2, 4, 6, 16, 20],
    thorough={"d": [22, 24]},
)
def stronger_bound(family, d):
    r"""**Not in the paper.** If $f$ has a Hadamard communication matrix, then
    $|f \cdot g| \le 2^{3d/4}(1 + d/2)$ for every $g \in H_d$, and so
    $V(f, H_d) \ge 2^{d/4} / (1 + d/2)$.

    Once its columns are sorted, the matrix of a half-space is a staircase, and a staircase is a sum
    of rank-one matrices with small total weight. The tools are standard.
    """
    f, bound = hadamard(family, d), sc.parse(f"2^({d}/4) / (1 + {d}/2)")
    yield step("correlation", correlation(f).quantity <= 2**d / bound)
    yield against("variation", sc.variation(f).quantity >= bound, trivial=1)
    if family is inner_product and d == 20:
        yield figure("Lower bounds on the variation of the inner product.", lower_bounds)


def lower_bounds():
    certified = {d: sc.variation(inner_product(d)).lower for d in (2, 4, 6, *range(10, 21, 2))}
    bounds = {"Theorem 3.7": "2^(n/6) / (3*2^(2/3))", "stronger": "2^(n/4) / (1 + n/2)"}
    return sc.plots.rates({"certified": certified}, bounds, xlabel="d", ylabel="variation")
