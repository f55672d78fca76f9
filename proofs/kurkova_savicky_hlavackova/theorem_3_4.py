"""The spectral norm of a decision tree."""

from math import ceil

from flint import fmpq

import symcirc as sc
from proofs.kurkova_savicky_hlavackova import paper
from symcirc.boolean import largest_terms
from symcirc.paper import figure, instances


def decision_list(d):
    """The first variable that is 1 decides the value."""
    tree = 1
    for i in reversed(range(d)):
        tree = (i, tree, fmpq((-1) ** i * (i + 2), 2))
    return sc.DecisionTree(tree)


TREES = {
    "one leaf": sc.DecisionTree("3/2", d=3),
    "a repeated test": sc.DecisionTree((0, (0, 1, 0), (1, "1/2", -2))),
    "a list of depth 100": decision_list(100),
    "1,000 leaves, 200 variables": sc.DecisionTree.random(1000, depth=12, d=200),
    "40 leaves, 9 variables": sc.DecisionTree.random(40, depth=7, d=9),
    "an address": sc.DecisionTree((0, (1, -1, 1), (2, -1, 1))),
}


@paper.theorem("3.4", title="Decision trees")
@instances(f=TREES)
def decision_trees(f):
    r"""If a decision tree with $s$ leaves computes a function $f$ that is nowhere zero, then
    $\|\tilde f\|_1 / \|f\|_2 \le s \max |f| / \min |f|$. The norms come from the tree itself.
    """
    s, largest, least = f.leaves(), f.norm("inf"), f.least_size()
    yield "normalised spectral norm", f.spectral_norm() / f.norm(2) <= s * largest / least
    yield figure("The spectrum of the last tree.", lambda: sc.plots.spectrum(f))


@paper.statement("A sharper bound for trees", after="Theorem 3.4")
@instances(f={**TREES, "zero leaves": sc.DecisionTree((0, 0, (1, 0, (2, 0, 5))))})
def sum_of_leaves(f):
    r"""The paper's proof gives more than it states, and needs no leaf to be non-zero:
    $\|\tilde f\|_1 \le 2^{d/2} \sum_j |c_j|$, where the $c_j$ are the values of the leaves that
    some input reaches. This form is ours.
    """
    yield "spectral norm", f.spectral_norm() <= sc.sqrt(2**f.d) * f.leaf_total()


@paper.erratum(
    "The transform of a leaf",
    after="Theorem 3.4",
    repair="Sum only over the points $x$ that reach the leaf; the rest of the proof does so.",
)
def transform_of_a_leaf():
    r"""The proof of Theorem 3.4 gives the transform of the indicator $D$ of a leaf as
    $\tilde D(u) = 2^{-d/2} \sum_x (-1)^{u \cdot x}$, with $x$ running over the whole cube.
    For $d = 1$ and $D = \{0\}$ its largest value would be $2/\sqrt 2$.
    """
    yield "largest coefficient", sc.BooleanFunction([1, 0]).norm("inf", "fourier") == sc.sqrt(2)


@paper.statement("The indicator of a leaf", after="Theorem 3.4")
@instances(d=[3, 8], k=[0, 1, 3])
def indicator_of_a_leaf(d, k):
    r"""If the path to a leaf tests $k$ different variables, the coefficients of its indicator
    have size at most $2^{d/2 - k}$, and its spectral norm is $2^{d/2}$.
    """
    leaf = sc.BooleanFunction.from_callable(lambda x: all(x[:k]), d, values=(0, 1))
    yield "largest coefficient", leaf.norm("inf", "fourier") == sc.sqrt(2**d) / 2**k
    yield "spectral norm", leaf.spectral_norm() == sc.sqrt(2**d)


@paper.statement("Networks for trees", after="Theorem 3.4", uses=["Theorem 3.4", "Corollary 3.2"])
@instances(tree={name: TREES[name] for name in ("a repeated test", "an address")}, eps=["1", "1/4"])
def networks_for_trees(tree, eps):
    r"""For such a function, $n \ge (s \max |f| / (2 \varepsilon \min |f|))^2$ Fourier terms give
    a relative error of at most $\varepsilon$. The network has at most $dn + 1$ units.
    """
    f, eps = sc.BooleanFunction(tree), fmpq(eps)
    n = ceil((tree.size * tree.norm("inf").value / (2 * eps * tree.least_size().value)) ** 2)
    network = largest_terms(f, n)
    yield "relative error", network.l2_error / f.norm(2) <= eps
    yield "units", network.units <= f.d * n + 1
