"""Rates for an orthonormal basis A: Theorems 2.7 to 2.10, and Lemma 5.1.

A vector is given by its coordinates in A, and ``f.distance(n)`` is its distance from span_n A.
"""

from flint import fmpq

import symcirc as sc
from proofs.kurkova_savicky_hlavackova import paper
from symcirc.boolean import Coordinates
from symcirc.paper import figure, instances, prose

VECTORS = {
    "flat": Coordinates([1, -1, 1, -1]),
    "one spike": Coordinates([100, *[1] * 8]),
    "irrational": Coordinates(["sqrt(2)", -3, "1/2", "pi", 0, 1]),
    "harmonic": Coordinates([fmpq((-1) ** k, k) for k in range(1, 41)]),
}


def by_l1(f, n):
    """The bound of Theorem 2.7."""
    return f.norm(1) / (2 * sc.sqrt(n))


def by_both_norms(f, n):
    """The bound of Theorem 2.9."""
    b, r = f.norm(1), f.norm(2)
    return b / (2 * sc.sqrt(n - 1)) * (1 - r**2 / b**2)


@paper.statement("Variation for a basis", after="Theorem 2.6", uses=["Proposition 2.3"])
def variation_for_a_basis():
    r"""For an orthonormal basis $A$, the variation $V(f, A)$ is $\|f\|_{1,A}$, the sum of the
    absolute values of the coordinates of $f$. Here $A$ is the Fourier basis for two variables.
    """
    A = [[fmpq((-1) ** (u & x).bit_count(), 2) for x in range(4)] for u in range(4)]
    f = sc.BooleanFunction([3, "-1/2", 0, 7])
    yield "variation", sc.variation(f, A).quantity == f.spectral_norm()


@paper.theorem("2.7", title="The largest terms")
@instances(f=VECTORS, n=[1, 2, 4, 8])
def best_n_terms(f, n):
    r"""Keeping the $n$ largest coordinates of $f$ in an orthonormal basis $A$ leaves an error of
    at most $\|f\|_{1,A} / (2\sqrt n)$.
    """
    yield "error", f.distance(n) <= by_l1(f, n)

    def rates():
        bounds = {"Theorem 2.7": by_l1, "Theorem 2.9": by_both_norms}
        return sc.plots.rates(
            {k: f.distance(k) for k in range(2, 30)},
            {name: {k: bound(f, k) for k in range(2, 30)} for name, bound in bounds.items()},
            xlabel="terms",
        )

    yield figure("The error and its bounds, for coordinates of size 1, 1/2, 1/3, ...", rates)


@paper.theorem("2.8", title="The largest terms can do no better")
@instances(b=["0", "7/3", "sqrt(2)"], n=[1, 2, 3, 50])
def tight_for_l1(b, n):
    r"""If $2n \le \dim X$ and $b \ge 0$, some $f$ with $\|f\|_{1,A} = b$ is at least
    $b / (2\sqrt n)$ from every combination of $n$ elements of $A$. It has $2n$ equal coordinates.
    """
    f = Coordinates([sc.parse(b) / (2 * n)] * (2 * n))
    yield "l1 norm", f.norm(1) == b
    yield "error", f.distance(n) >= by_l1(f, n)


@paper.erratum("Theorem 2.9", repair=r"Require $n \ge 2$ and $f \ne 0$.")
def any_n():
    r"""The bound is stated for every $f$ and every positive integer $n$."""
    yield prose(r"It divides by $\sqrt{n - 1}$ and by $\|f\|_{1,A}^2$, either of which may be 0.")


@paper.theorem("2.9", title="The rate from two norms", uses=["Theorem 2.7"])
@instances(f={**VECTORS, "one term": Coordinates([0, 5, 0])}, n=[2, 3, 5, 9])
def two_norms(f, n):
    r"""Let $b = \|f\|_{1,A}$ and $r = \|f\|_2 > 0$. For $n \ge 2$, the $n$ largest terms leave an
    error of at most $\frac{b}{2\sqrt{n - 1}} (1 - r^2/b^2)$.
    """
    yield "error", f.distance(n) <= by_both_norms(f, n)


@paper.statement("The rate for one term", after="Theorem 2.9")
@instances(f=VECTORS)
def one_term(f):
    r"""In place of Theorem 2.9 at $n = 1$: the largest term leaves an error of at most
    $r \sqrt{1 - r^2/b^2}$. This bound is ours.
    """
    b, r = f.norm(1), f.norm(2)
    yield "error", f.distance(1) <= r * sc.sqrt(1 - r**2 / b**2)


@paper.erratum(
    "Two norms against one",
    after="Theorem 2.9",
    repair="Take the least of the two bounds and $r$.",
)
def always_an_improvement():
    r"""Theorem 2.9 is said to improve on Theorem 2.7. Take $f = (1, 1, 1, 1)$, $n = 2$."""
    f = Coordinates([1, 1, 1, 1])
    yield "Theorem 2.9 against Theorem 2.7", by_both_norms(f, 2) <= by_l1(f, 2)


@paper.statement("Which bound is best", after="Theorem 2.9", uses=["Theorem 2.7", "Theorem 2.9"])
@instances(k=[2, 5, 6, 10, 30], n=[2, 3, 8])
def which_bound(k, n):
    r"""The bound of Theorem 2.9 is less than $r$ exactly when $b/r < \sqrt n + \sqrt{n - 1}$, as
    the paper says. It is less than that of Theorem 2.7 exactly when
    $(1 - r^2/b^2)^2 < 1 - 1/n$, which is ours. Here $f$ has $k$ equal coordinates.
    """
    f = Coordinates([1] * k)
    b, r, bound = f.norm(1), f.norm(2), by_both_norms(f, n)
    yield "against r", (r - bound) * (sc.sqrt(n) + sc.sqrt(n - 1) - b / r) > 0
    yield "against Theorem 2.7", (by_l1(f, n) - bound) * ((n - 1) - n * (1 - r**2 / b**2) ** 2) > 0


def one_spike(b, r, k):
    """The vector of Lemma 5.1: k - 1 equal coordinates and a larger one."""
    root = sc.sqrt((k * r**2 - b**2) / (k - 1))
    return Coordinates([(b + (k - 1) * root) / k, *[(b - root) / k] * (k - 1)])


@paper.erratum("Theorem 2.10", repair=r"Require $n \ge 2$.")
def lower_bound_for_one_term():
    r"""The theorem is stated for every positive $n$. At $n = 1$ its first term divides by zero;
    read as infinite, it leaves the claim that some $f$ with the given norms has error at least
    $r/2$. In dimension 2, the norms $b = 3$ and $r = \sqrt 5$ allow only $f = (2, 1)$, up to
    order and signs.
    """
    f = Coordinates([2, 1])
    yield "error", f.distance(1) >= f.norm(2) / 2


@paper.theorem("2.10", title="Two norms can give no more", uses=["Lemma 5.1"])
@instances(b=["1", "1001/1000", "3/2", "9/5", "2", "11/5", "7"], n=[2, 3, 4, 8])
def tight_for_two_norms(b, n):
    r"""Let $n \ge 2$, $0 < r \le b$ and $\max(2n - 1, b^2/r^2) \le \dim X$. Some $f$ with
    $\|f\|_{1,A} = b$ and $\|f\|_2 = r$ has, for every combination of $n$ elements of $A$, an error
    of at least half of the smaller of $r$ and the bound of Theorem 2.9. The examples have
    $r = 1$.
    """
    b, r = fmpq(b), 1
    f = one_spike(b, r, k=max(2 * n - 1, int((b**2).ceil())))
    yield "l1 norm", f.norm(1) == b
    yield "l2 norm", f.norm(2) == r
    bound = sc.minimum(b / (2 * sc.sqrt(n - 1)) * (1 - r**2 / b**2), r) / 2
    yield "error", f.distance(n) >= bound


@paper.erratum(
    "The last step for Theorem 2.10",
    after="Theorem 2.10",
    repair="The theorem stands: for $n = 2$ and $n = 3$, use Lemma 5.1 without rounding it down.",
)
def last_step():
    r"""For $b^2/r^2 > 2n - 1$, the proof ends with an error of at least
    $(1 - 1/n) r / \sqrt 2 \ge r/2$. That needs $n \ge 4$. For $n = 2$, the proof's own vector
    $(5, 2, 2, 2)$ has an error below $r/2$.
    """
    f = Coordinates([5, 2, 2, 2])
    yield "error for n = 2", f.distance(2) >= f.norm(2) / 2
    for n in (2, 3):
        yield f"the inequality for n = {n}", (1 - fmpq(1, n)) / sc.sqrt(2) >= fmpq(1, 2)


@paper.erratum("Lemma 5.1", repair=r"Require an integer $k \ge 2$.")
def one_coordinate():
    r"""The lemma allows $k = 1$ when $b = r$."""
    yield prose(r"The radicand is then $0/0$. The vector $b g_1$ has these norms, and error 0.")


@paper.lemma("5.1", title="A vector with given norms")
@instances(b=["1", "6/5", "2"], k=[4, 7, 30], n=[1, 2, 4])
def given_norms(b, k, n):
    r"""Let $0 < r \le b$, let $k \ge 2$ be an integer with $b^2/r^2 \le k \le \dim X$, and let
    $1 \le n \le k$. Some $f$ with $\|f\|_{1,A} = b$ and $\|f\|_2 = r$ is at least
    $\frac{\sqrt{k - n}}{k} \left(b - \sqrt{(k r^2 - b^2)/(k - 1)}\right)$ from every combination
    of $n$ elements of $A$. The examples have $r = 1$.
    """
    b, r = fmpq(b), 1
    f = one_spike(b, r, k)
    yield "l1 norm", f.norm(1) == b
    yield "l2 norm", f.norm(2) == r
    yield "error", f.distance(n) >= sc.sqrt(k - n) / k * (b - sc.sqrt((k * r**2 - b**2) / (k - 1)))
