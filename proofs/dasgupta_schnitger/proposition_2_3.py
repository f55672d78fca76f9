"""Fact 2.1 and Proposition 2.3: linear systems, and polynomials as sums of shifted powers."""

from math import comb, factorial
from random import Random

from flint import fmpq

import symcirc as sc
from proofs.dasgupta_schnitger import paper
from symcirc.linear import nonsingular, power_matrix
from symcirc.paper import instances, prose, step


def rationals(count, bits, random):
    """Seeded numbers of logarithmic size at most `bits`, whose denominators differ."""
    top = 2**bits
    return [fmpq(random.randint(-top, top), random.randint(top // 2, top)) for _ in range(count)]


POINTS = {
    "integers": lambda i: i,
    "reciprocals": lambda i: fmpq(1, i),
    "crowded": lambda i: 1 + fmpq(i, 2**64),
}


@paper.fact("2.1", title="Generalised Vandermonde matrices")
@instances(n=[1, 3, 12], point=POINTS, thorough={"n": [40]})
def vandermonde(n, point):
    r"""For distinct positive reals $x_1, \dots, x_n$ and distinct positive integers
    $k_1, \dots, k_n$, the matrix $(x_i^{k_j})$ is non-singular.

    Propositions 2.3 and 2.4 use it with an exponent 0. It holds there too: multiplying row $i$ by
    $x_i$ raises every exponent by 1.
    """
    xs = [point(i) for i in range(1, n + 1)]
    ks = sorted(Random(n).sample(range(1, 4 * n), n))
    yield "positive exponents", nonsingular(power_matrix(xs, ks))
    yield "with an exponent 0", nonsingular(power_matrix(xs, [0, *ks[1:]]))


@paper.proposition("2.3", "a", title="The size of a solution")
@instances(n=[1, 2, 8], l1=[2, 16], l2=[1, 256], thorough={"n": [24]})
def cramer(n, l1, l2):
    r"""Let $A$ be a non-singular $n \times n$ matrix with entries of logarithmic size at most
    $l_1$, and $b$ a vector with entries of logarithmic size at most $l_2$. The entries of the
    solution of $Ax = b$ have
    logarithmic size at most $n l_2 + n^2 l_1 + \frac n2 \log_2 n$.

    This bound is ours: clear the denominators of each row of $A$ and of all of $b$, and apply
    Cramer's rule and Hadamard's inequality. The printed one lacks the factor $n$ on $l_2$.
    """
    random = Random(f"{n} {l1} {l2}")
    A = [rationals(n, l1, random) for _ in range(n)]
    for i in range(n):
        A[i][i] = A[i][i] or 1
    x = sc.solve(A, rationals(n, l2, random))
    yield "solution", x
    yield "size", x.log_size <= n * x.right_size + n**2 * x.matrix_size + n * sc.log2(n) / 2


@paper.erratum("Proposition 2.3(a)", repair="The bound is n l2 + n^2 l1 + (n/2) log2 n.")
@instances(poly=[1, 10, 1000, 100_000])
def cramer_as_printed(poly):
    r"""The solution has logarithmic size at most $l_2 + l_1 \operatorname{poly}(n)$."""
    l2 = poly + 1
    x = sc.solve([[1, -1], [0, 1]], [fmpq(1, 2**l2), fmpq(1, 2**l2 - 1)])
    yield step("the entries of A are small", x.matrix_size <= 1)
    yield "size", x.log_size <= x.right_size + 1 * poly
    yield prose(
        """With n = 2 and l1 = 1 the polynomial is a constant. The first unknown is the sum of two
        fractions with coprime denominators, so its size is nearly 2 l2, which passes any
        constant."""
    )


@paper.proposition("2.3", "b", title="Shifted powers are independent", uses=["Fact 2.1"])
@instances(n=[0, 1, 4, 16, 40], thorough={"n": [100]})
def independence(n):
    r"""The polynomials $(x + 1)^n, \dots, (x + n + 1)^n$ are linearly independent."""
    coefficients = [[comb(n, k) * i ** (n - k) for k in range(n + 1)] for i in range(1, n + 2)]
    yield "their coefficients", nonsingular(coefficients)


@paper.proposition("2.3", "c", title="Shifted powers", uses=["Proposition 2.3(b)"])
@instances(n=[1, 4, 16, 64], bits=[2, 64], thorough={"n": [300]})
def shifted_powers(n, bits):
    r"""A polynomial $p$ of degree $n$, with coefficients of logarithmic size at most $m$, is
    $\sum_{i=1}^{n+1} \alpha_i (x + i)^n$ for rationals $\alpha_i$ of logarithmic size at most
    $(n + 1) m + \log_2(n!\,(n + 2)!)$.

    This bound is ours. The printed one lacks the factor $n + 1$ on $m$.
    """
    alpha = sc.shifted_powers(rationals(n + 1, bits, Random(f"{n} {bits}")))
    m = alpha.coefficient_size
    yield "identity", alpha
    yield "size", alpha.log_size <= (n + 1) * m + sc.log2(factorial(n) * factorial(n + 2))


@paper.erratum("Proposition 2.3(c)", repair="The bound is (n + 1) max + log2(n! (n + 2)!).")
@instances(poly=[1, 10, 1000, 100_000])
def shifted_powers_as_printed(poly):
    r"""The $\alpha_i$ have logarithmic size at most $\max + \operatorname{poly}(n)$."""
    m = poly + 1
    alpha = sc.shifted_powers([fmpq(1, 2**m), fmpq(1, 2**m - 1)])
    yield "size", alpha.log_size <= alpha.coefficient_size + poly
    yield prose(
        """With n = 1 the polynomial is a constant. The weights are unique by part (b), and the
        second is the difference of the two coefficients, whose size is nearly 2 max."""
    )
