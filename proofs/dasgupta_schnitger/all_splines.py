"""The errors in Proposition 2.2 (a), (b) and (e) for all s, and the count of Remark 2.1."""

from proofs.dasgupta_schnitger import paper
from symcirc import (
    Argument,
    equal,
    exp,
    factorial,
    integers,
    ln,
    parse,
    prove,
    sigmoid,
)
from symcirc.arguments import cite, power, sum_of
from symcirc.paper import prose, step

WEIGHT = "That this spline is a circuit of depth 2, with size and weight polynomial in s."


def largest_power(A, x, top, n):
    """0 <= x^n <= top^n, for 0 <= x <= top."""
    positive = A.induction(lambda k: power(x, k) >= 0, 0)
    below = A.induction(lambda k: power(x, k) <= top**k, 0, by=lambda k: positive(k - 1))
    return A.have(power(x, n) >= 0, positive(n)), A.have(power(x, n) <= top**n, below(n))


@paper.argument("Proposition 2.2(a)")
def exponential_in_general():
    r"""For every $s \ge 4$, the least for which the paper's remainder estimate holds, and all
    $x \le s$: the Taylor polynomial of degree $s^2$, held constant to the left of $-s$, is within
    $2^{-s}$ of $\exp$.
    """
    printed = "s^(s^2 + 1) * exp(s) / factorial(s^2 + 1) <= 2^(-2*s)"
    remainder = prove(printed, domain={"s": integers(4, "inf")})
    yield step("the remainder, from s = 4 on", remainder)

    A = Argument()
    s = A.integer("s", 4)

    def taylor(x):
        return sum_of(lambda k: power(x, k) / factorial(k), 0, s**2)

    with A.each("x", -s, s, real=True) as x:
        inside, n = A.have(abs(x) <= s), s**2 + 1
        factors = *largest_power(A, abs(x), s, n), A.have(exp(abs(x)) <= exp(s), inside)
        top = A.have(exp(abs(x)) * power(abs(x), n) <= s**n * exp(s), *factors)
        lagrange = cite.taylor("exp")(x, s**2)
        close = A.have(abs(exp(x) - taylor(x)) <= 2 ** (-2 * s), lagrange, top, A.known(remainder))
        middle = A.have(abs(exp(x) - taylor(x)) <= 2**-s, close, A.have(2 ** (-2 * s) <= 2**-s))
    room = A.known(prove("exp(-s) + 2^(-2*s) <= 2^(-s)", domain={"s": integers(4, "inf")}))
    with A.each("x", None, -s, real=True) as x:
        left = A.have(abs(exp(x) - taylor(-s)) <= 2**-s, close(-s), room, A.have(exp(x) <= exp(-s)))
    yield step("the error of both pieces", A.conclude(left, middle))
    yield prose(WEIGHT)


@paper.argument("Proposition 2.2(b)")
def logarithm_in_general():
    r"""The paper's estimate for its bridges holds for every $s \ge 2$. Our spline needs none: with
    $P(u) = -\sum_{k \le s} (1 - u)^k / k$, it is $P(u) - i P(1/2)$ at $x = 2^i u$, for
    $1/2 \le u \le 1$ and $|i| \le s$. For every $s \ge 1$ it is within $2^{-s}$ of $\ln$.
    """
    A = Argument()
    s = A.integer("s", 1)
    with A.suppose(s >= 2):
        y = 2**-s
        quarter = A.have(y <= parse("1/4"), A.law("exp increases")(-s * ln(2), -2 * ln(2)))
        cube = A.have(equal(2 ** (-3 * s), y**3), A.law("exp of a sum")(-2 * s * ln(2), -s * ln(2)))
        A.have(y - 2 ** (-3 * s) > 0, cube, quarter)
        bridges = A.have(
            2 * 2 ** (-3 * s) / (y - 2 ** (-3 * s)) + 2 ** (-3 * s) <= y, cube, quarter
        )
    yield step("the bridges, from s = 2 on", A.conclude(bridges))

    def P(u):
        return -sum_of(lambda k: power(1 - u, k) / k, 1, s)

    half = parse("1/2")
    with A.each("u", half, 1, real=True) as u:
        tail = largest_power(A, 1 - u, half, s + 1)
        halves = A.induction(lambda k: equal(half ** (k + 1), 2**-k / 2), 0)
        remainder = A.have(power(1 - u, s + 1) / u <= 2**-s, *tail, halves(s))
        near = A.have(abs(ln(u) - P(u)) <= 2**-s / (s + 1), cite.taylor("ln")(1 - u, s), remainder)
    two = A.law("ln of a product")(2, half)
    with A.each("i", -s, s) as i, A.each("u", half, 1, real=True) as u:
        gap = ln(2) + P(half)
        sides = [A.have(e * gap <= 2**-s / (s + 1), near(half), two) for e in (1, -1)]
        steps = A.have(abs(i * gap) <= s * 2**-s / (s + 1), *sides, cases=[i < 0])
        apart = A.law("ln of a product")(2**i, u), A.law("ln of exp")(i * ln(2))
        total = A.have(equal(s * 2**-s / (s + 1) + 2**-s / (s + 1), 2**-s))
        error = A.have(
            abs(ln(2**i * u) - (P(u) - i * P(half))) <= 2**-s, near(u), steps, total, *apart
        )
    yield step("the error of every piece", A.conclude(error))
    yield prose(WEIGHT)


@paper.argument("Proposition 2.2(e)")
def sigmoid_in_general():
    r"""For every $s \ge 1$: any function $a$ within $2^{-(s+1)}$ of the sigmoid on $[-2s, 2s]$,
    held constant outside, is within $2^{-s}$ on the whole line.
    """
    A = Argument()
    s, a = A.integer("s", 1), A.function("a")
    with A.each("x", -2 * s, 2 * s, real=True) as x:
        close = A.assume(abs(a(x) - sigmoid(x)) <= 2 ** -(s + 1))
        middle = A.have(abs(a(x) - sigmoid(x)) <= 2**-s, close, A.have(2 ** -(s + 1) <= 2**-s))
    small = A.have(exp(-2 * s) <= 2 ** -(s + 1)), A.have(equal(2 * 2 ** -(s + 1), 2**-s))
    with A.each("x", real=True) as x:
        inside = A.have(sigmoid(x) >= 0), A.have(sigmoid(x) <= 1)
    with A.each("x", None, -2 * s, real=True) as x:
        low = A.have(sigmoid(x) <= exp(x)), A.have(exp(x) <= exp(-2 * s))
        low = A.have(sigmoid(x) <= exp(-2 * s), *low)
    with A.each("x", 2 * s, real=True) as x:
        high = A.have(1 - sigmoid(x) <= exp(-x)), A.have(exp(-x) <= exp(-2 * s))
        high = A.have(1 - sigmoid(x) <= exp(-2 * s), *high)
    tails = []
    for end, tail, limits in (-2 * s, low, (None, -2 * s)), (2 * s, high, (2 * s, None)):
        with A.each("x", *limits, real=True) as x:
            reasons = [each(point) for each in (tail, *inside) for point in (x, end)]
            tails.append(A.have(abs(a(end) - sigmoid(x)) <= 2**-s, close(end), *reasons, *small))
    yield step("the error of the three pieces", A.conclude(tails[0], middle, tails[1]))
    yield prose("The middle piece, which comes from parts (a) and (c). " + WEIGHT)


@paper.argument("Remark 2.1")
def pieces_in_general():
    r"""The repaired count, for all $s$ and $d$. Let level $j$ have $n_j \le s - 1$ gates of degree
    at most $s$. If it multiplies the degree by at most $s$, and the number of pieces by at most
    $1 + n_j \cdot$ (the degree so far), then the $d - 1$ levels leave a degree of at most $s^{d-1}$
    and at most $s^{d(d-1)/2}$ pieces.
    """
    A = Argument()
    s, d = A.integer("s", 1), A.integer("d", 1)
    n, degree, pieces = (A.function(name) for name in ("n", "degree", "pieces"))
    start = A.assume(equal(degree(0), 1)), A.assume(equal(pieces(0), 1))
    with A.each("j", 1, d - 1) as j:
        gates = A.assume(n(j) >= 0), A.assume(n(j) <= s - 1)
        composed, counted = A.assume(degree(j) <= s * degree(j - 1)), A.assume(pieces(j - 1) >= 0)
        cut = A.assume(pieces(j) <= pieces(j - 1) * (1 + n(j) * degree(j - 1)))
    A.have(ln(s) >= 0)
    degrees = A.induction(lambda j: degree(j) <= s**j, 0, d - 1, base=lambda: start, by=composed)

    def one_level(j):
        at_least_one = A.have(s ** (j - 1) >= 1)
        factor = A.have(1 + n(j) * degree(j - 1) <= s**j, degrees(j - 1), at_least_one, *gates)
        return A.have(pieces(j) <= pieces(j - 1) * s**j, cut, factor, counted)

    count = A.induction(
        lambda j: pieces(j) <= s ** (j * (j + 1) / 2), 0, d - 1, base=lambda: start, by=one_level
    )
    ends = (
        A.have(degree(d - 1) <= s ** (d - 1), degrees(d - 1)),
        A.have(pieces(d - 1) <= s ** (d * (d - 1) / 2), count(d - 1)),
    )
    yield step("the degree and the number of pieces", A.conclude(*ends))
    yield prose(
        "One level: on each piece a gate receives a polynomial, which crosses the knot no more "
        "often than its degree. Also the size of the coefficients, and the circuit of depth 2."
    )
