"""The closing estimates of Theorem 3.1 and Claim 1, for all s."""

from proofs.dasgupta_schnitger import paper
from symcirc import Argument, integers, prove
from symcirc.arguments import power, sum_of
from symcirc.paper import prose, step


def from_on(claim, least):
    return prove(claim, domain={"s": integers(least, "inf")})


@paper.argument("Theorem 3.1")
def closing_estimates_in_general():
    r"""The two closing estimates, each from the least $s$ for which it holds. Near 0 we read the
    paper's $2^{O(s^6)}$ as $2^{s^6}$; this constant is ours.
    """
    yield step("away from 0, for s >= 7", from_on("2*2^(6*s^2 - s^3) + 2*2^(-s^2) <= 2^(-s)", 7))
    near = "s*2^s*2^(-s^9 + 3*s + 1)*(1 + 2*2^(s^6)) + 2*2^(-s^2) <= 2^(-s)"
    yield step("near 0, for s >= 2", from_on(near, 2))
    yield prose("The circuit for a 1-spline, and that its errors add up to these two sums.")


@paper.argument("Claim 1")
def geometric_knots_in_general():
    r"""For the knots $u_i = y a^i$ with $a = 1 + s^{-6}$, and every $s$: the quadrature's error
    terms add up to at most $2/s^2$, where the 2 is ours. From $s = 2$ on, the knots reach $2^{s^2}$
    whenever $y \ge 2^{-s^3 - s}$.
    """
    A = Argument()
    s, y = A.integer("s", 1), A.real("y")
    a = 1 + 1 / s**6
    A.have(s**6 > 0), A.have(1 / s**6 > 0), A.have(s**10 >= 1)

    def u(i):
        return y * power(a, i)

    def total(k):
        return sum_of(lambda i: (u(i + 1) - u(i)) ** 2 / (1 + u(i) ** 2), 0, k)

    with A.each("t", real=True) as t:
        A.have(1 + t**2 > 0)
        share = A.have((a * t - t) ** 2 / (1 + t**2) <= 1 / s**12)
    with A.each("i", 0) as i:
        A.have(1 + u(i) ** 2 > 0, squares=[u(i)])
        small = A.have((u(i + 1) - u(i)) ** 2 / (1 + u(i) ** 2) <= 1 / s**12, share(u(i)))
    errors = A.induction(lambda k: total(k) <= (k + 1) / s**12, -1, by=small)
    yield step("the quadrature", A.conclude(A.have(total(s**10) <= 2 / s**2, errors(s**10))))

    positive = A.induction(lambda i: power(a, i) > 0, 0)
    with A.each("i", 0) as i:
        bernoulli = A.induction(
            lambda m: power(a, i + m) >= power(a, i) * (1 + m / s**6), 0, by=lambda m: positive(i)
        )
        doubles = A.have(power(a, i + s**6) >= 2 * power(a, i), bernoulli(s**6))
    grows = A.induction(
        lambda j: power(a, j * s**6) >= 2**j, 0, by=lambda j: doubles((j - 1) * s**6)
    )
    with A.suppose(s >= 2, y >= 2 ** (-(s**3) - s)):
        enough = A.have(
            2 ** (-(s**3) - s) * 2 ** (s**4) >= 2 ** (s**2), A.have(s**4 - s**3 - s >= s**2)
        )
        reach = A.have(u(s**10) >= 2 ** (s**2), grows(s**4), enough)
    yield step("the last knot", A.conclude(reach))
    yield prose("The integrals, the two powerings, and the circuit that carries them out.")
