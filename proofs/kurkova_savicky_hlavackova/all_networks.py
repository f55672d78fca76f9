"""Three exact representations by perceptrons for every d, and Corollaries 3.2 and 3.3."""

from proofs.kurkova_savicky_hlavackova import paper
from proofs.kurkova_savicky_hlavackova.all_orthonormal import Sorted
from proofs.lemmas import assume_between, count, norm, parseval
from symcirc import Argument, equal, signum, sqrt
from symcirc.arguments import delta, pick_out, power, sum_of
from symcirc.paper import cited

HALF = "1/2"


def point(A, name, d):
    """Any point of the cube, and the reasons why its t-th coordinate is 0 or 1."""
    x = A.function(name)
    with A.each("t", 1, d) as t:
        return x, assume_between(A, x(t), 0, 1)


def points(A, name, m, d):
    """Any m points of the cube, and the reasons why coordinate t of the i-th is 0 or 1."""
    x = A.function(name)
    with A.each("i", 1, m) as i, A.each("t", 1, d) as t:
        return x, assume_between(A, x(i, t), 0, 1)


def staircase(c, weight, z, d):
    return (c(d) + c(0)) / 2 + sum_of(lambda j: weight(j) * signum(z - j + HALF), 1, d)


def telescopes(A, c, weight, d):
    """c(z) is a staircase for each integer z from 0 to d, if weight(j) = (c(j) - c(j - 1))/2."""
    with A.each("z", 0, d) as z:
        rising = A.induction(lambda k: equal(staircase(c, weight, z, k), c(k)), 0, z)
        level = A.induction(
            lambda k: equal(staircase(c, weight, z, k), c(z)), z, d, base=lambda: rising(z)
        )
        return A.have(equal(c(z), staircase(c, weight, z, d)), level(d))


def alternating(j):
    return power(-1, j)


def inner_product(A, u, x, d, bits):
    return count(
        A, lambda t: u(t) * x(t), d, lambda t: [*bits(t), A.have(u(t) * x(t) <= 1, *bits(t))]
    )


def parity_network(z, d):
    return (1 + alternating(d)) / 2 + sum_of(lambda j: alternating(j) * signum(z - j + HALF), 1, d)


def parity(A, z, d, identity):
    return A.have(equal(alternating(z), parity_network(z, d)), identity(z))


def distance(u, x, d):
    """The number of coordinates in which two points of the cube differ."""
    return sum_of(lambda t: (u(t) - x(t)) ** 2, 1, d)


def perceptron(u, x, d):
    return signum(sum_of(lambda t: (2 * u(t) - 1) * x(t), 1, d) + HALF - sum_of(u, 1, d))


def indicator(A, u, x, d, bits):
    """(1 + perceptron)/2 is 1 at distance 0 from u, and 0 at any other."""

    def squares(t):
        own = [A.have(equal(y(t) ** 2, y(t)), *bits(t), cases=[y(t) < 1]) for y in (u, x)]
        return [*bits(t), *own]

    def differ(t):
        return [*bits(t), A.have((u(t) - x(t)) ** 2 <= 1, *bits(t))]

    apart = count(A, lambda t: (u(t) - x(t)) ** 2, d, differ)
    weighted = sum_of(lambda t: (2 * u(t) - 1) * x(t), 1, d)
    affine = A.termwise(equal(weighted - sum_of(u, 1, d), -apart), squares)
    return A.have(equal(delta(apart, 0), (1 + perceptron(u, x, d)) / 2), affine, cases=[apart > 0])


@paper.argument("Symmetric functions")
def symmetric_in_general():
    r"""For every $d$, all levels $c_0, \dots, c_d$ and every $x$ in the cube, by telescoping:
    $c_{|x|} = \frac{c_d + c_0}2 + \sum_j \frac{c_j - c_{j-1}}2 \mathrm{sgn}(|x| - j + 1/2)$.
    """
    A = Argument()
    d, c = A.integer("d", 1), A.function("c")
    x, bits = point(A, "x", d)

    def weight(j):
        return (c(j) - c(j - 1)) / 2

    ones = count(A, x, d, bits)
    claim = equal(c(ones), staircase(c, weight, ones, d))
    yield "for all d, c and x", A.conclude(A.have(claim, telescopes(A, c, weight, d)(ones)))

    top = A.real("top")
    with A.each("j", 0, d) as j:
        bounded = A.assume(abs(c(j)) <= top)
    steps = A.induction(
        lambda k: sum_of(lambda j: abs(weight(j)), 1, k) <= k * top,
        0,
        d,
        by=lambda j: [bounded(j), bounded(j - 1)],
    )
    total = abs(c(d) + c(0)) / 2 + sum_of(lambda j: abs(weight(j)), 1, d)
    light = A.have(total <= (d + 1) * top, steps(d), bounded(0), bounded(d))
    yield "the total weight", A.conclude(light)


@paper.argument("Parity identity")
def parity_in_general():
    r"""For every $d$ and all $u$ and $x$ in the cube, by telescoping:
    $(-1)^{u \cdot x} = \frac{1 + (-1)^d}2 + \sum_j (-1)^j \mathrm{sgn}(u \cdot x - j + 1/2)$.
    The certificate writes $(-1)^j$ as a product of $j$ factors.
    """
    A = Argument()
    d = A.integer("d", 1)
    (u, of_u), (x, of_x) = point(A, "u", d), point(A, "x", d)
    z = inner_product(A, u, x, d, lambda t: of_u(t) + of_x(t))
    identity = telescopes(A, alternating, alternating, d)
    yield "for all d, u and x", A.conclude(parity(A, z, d, identity))


@paper.argument("Point indicators")
def indicators_in_general():
    r"""For every $d$ and all $u$ and $x$ in the cube, $(1 + \mathrm{sgn}(v \cdot x + b))/2$ with
    $v = 2u - 1$ and $b = 1/2 - |u|$ is 1 if $\sum (u_t - x_t)^2 = 0$, and otherwise 0.
    """
    A = Argument()
    d = A.integer("d", 1)
    (u, of_u), (x, of_x) = point(A, "u", d), point(A, "x", d)
    yield "for all d, u and x", A.conclude(indicator(A, u, x, d, lambda t: of_u(t) + of_x(t)))


@paper.argument("Corollary 3.3")
def euclidean_network_in_general():
    r"""List the points of the cube as $u_1, \dots, u_m$, all distinct, so that the values
    $w_i = f(u_i)$ decrease in size. The network is $\sum_{i \le n} w_i (1 + g_i)/2$, where $g_i$ is
    the perceptron that singles out $u_i$: that is $n$ perceptrons and the constant. For all $d$,
    $f$ and $n$, its error is at most $\|f\|_1 / (2 \sqrt n)$.
    """
    A = Argument()
    f, d = Sorted(A), A.integer("d", 1)
    m = f.m
    u, bits = points(A, "u", m, d)

    def at(i):
        return lambda t: u(i, t)

    with A.each("i", 1, m) as i, A.each("p", 1, m) as p:
        distinct = A.assume(equal(delta(distance(at(i), at(p), d), 0), delta(i, p)))
        fires = indicator(A, at(i), at(p), d, lambda t: bits(i, t) + bits(p, t))
        fires = A.have(equal((1 + perceptron(at(i), at(p), d)) / 2, delta(i, p)), fires, distinct)

    def network(p):
        return sum_of(lambda i: f.kept(i) * (1 + perceptron(at(i), at(p), d)) / 2, 1, m)

    def value(p):
        picked = sum_of(lambda i: delta(i, p) * f.kept(i), 1, m)
        same = A.termwise(equal(network(p), picked), lambda i: fires(i, p))
        return A.have(equal(network(p), f.kept(p)), same, pick_out(A, f.kept, p, 1, m))

    squared = sum_of(lambda p: (f.w(p) - network(p)) ** 2, 1, m)
    same = A.termwise(equal(squared, sum_of(lambda p: f.dropped(p) ** 2, 1, m)), value)
    error = norm(A, lambda p: f.w(p) - network(p), m)
    yield "for all d, f and n", A.conclude(f.theorem_2_7(error, same))


@paper.argument("Corollary 3.2")
def fourier_network_in_general():
    r"""List the $m$ points of the cube as $x_p$, and again as frequencies $u_i$, so that the
    Fourier coefficients $w_i$ decrease in size. The certificate assumes that the characters are
    orthogonal, and $f = \sum w_i (-1)^{u_i \cdot x} / \sqrt m$. The network keeps the first $n$
    terms and writes each character by the parity identity: that is $dn$ perceptrons and the
    constant. For all $d$, $f$ and $n$, its error is at most $\|\tilde f\|_1 / (2 \sqrt n)$.
    """
    A = Argument()
    f, d = Sorted(A), A.integer("d", 1)
    m = f.m
    (u, of_u), (x, of_x) = points(A, "u", m, d), points(A, "x", m, d)

    def dot(i, p):
        return sum_of(lambda t: u(i, t) * x(p, t), 1, d)

    def character(i, p):
        return alternating(dot(i, p))

    with A.each("i", 1, m) as i, A.each("j", 1, m) as j:
        product = sum_of(lambda p: character(i, p) * character(j, p), 1, m)
        orthogonal = A.assume(equal(product, m * delta(i, j)))
    identity = telescopes(A, alternating, alternating, d)
    with A.each("i", 1, m) as i, A.each("p", 1, m) as p:
        inner_product(A, lambda t: u(i, t), lambda t: x(p, t), d, lambda t: of_u(i, t) + of_x(p, t))
        exact = parity(A, dot(i, p), d, identity)

    def gap(p):
        """sqrt(m) times f less the network, at the p-th point."""
        network = sum_of(lambda i: f.kept(i) * parity_network(dot(i, p), d), 1, m)
        return sum_of(lambda i: f.w(i) * character(i, p), 1, m) - network

    def tail(p):
        return sum_of(lambda i: f.dropped(i) * character(i, p), 1, m)

    with A.each("y", real=True) as y:
        scaled = A.have(equal(m * (y / sqrt(m)) ** 2, y**2))
    squared = sum_of(lambda p: (gap(p) / sqrt(m)) ** 2, 1, m)
    same = A.termwise(
        equal(m * squared, sum_of(lambda p: tail(p) ** 2, 1, m)),
        lambda p: [A.termwise(equal(gap(p), tail(p)), lambda i: exact(i, p)), scaled(gap(p))],
    )
    lengths = parseval(A, f.dropped, character, m, m, orthogonal)
    same = A.have(equal(squared, sum_of(lambda i: f.dropped(i) ** 2, 1, m)), same, lengths)
    error = norm(A, lambda p: gap(p) / sqrt(m), m)
    yield "for all d, f and n", A.conclude(f.theorem_2_7(error, same))
    yield cited(
        "The normalised characters are an orthonormal basis (the paper cites Weaver, 1983)."
    )
