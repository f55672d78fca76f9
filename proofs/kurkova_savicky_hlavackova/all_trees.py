"""Theorem 3.4 for every d and every decision tree."""

from proofs.kurkova_savicky_hlavackova import paper
from proofs.lemmas import assume_between, by_squares, integer_power, norm
from symcirc import Argument, equal, sqrt
from symcirc.arguments import exchange, is_integer, product_of, split, sum_of, swap


class Cube:
    """The points 1, ..., 2^d. The second half of the first 2^k repeats the first, but for bit k."""

    def __init__(self, A):
        self.A, self.d, self.bit = A, A.integer("d", 1), A.function("bit")
        with A.each("k", 0) as k:
            self.whole = integer_power(A, 2, k)
        with A.each("k", 1, self.d) as k, A.each("x", 1, 2 ** (k - 1)) as x:
            twin = x + 2 ** (k - 1)
            self.new = A.assume(equal(self.bit(x, k), 0)), A.assume(equal(self.bit(twin, k), 1))
            with A.each("t", 1, k - 1) as t:
                self.old = A.assume(equal(self.bit(twin, t), self.bit(x, t)))
        A.have(is_integer(2**self.d), self.whole(self.d))
        A.have(2**self.d > 0)

    def summed(self, term):
        return sum_of(term, 1, 2**self.d)

    def product(self, factor, x, k):
        return product_of(lambda t: factor(t, self.bit(x, t)), 1, k)

    def factorises(self, factor):
        """Σ_x Π_t factor(t, x_t) = Π_t (factor(t, 0) + factor(t, 1))."""
        A = self.A

        def total(k, last):
            return sum_of(lambda x: self.product(factor, x, k), 1, last)

        def claim(k):
            return equal(total(k, 2**k), product_of(lambda t: factor(t, 0) + factor(t, 1), 1, k))

        def doubled(k):
            half = 2 ** (k - 1)
            A.have(is_integer(half), self.whole(k - 1)), A.have(half > 0)

            def pair(x):
                shared = A.termwise(
                    equal(self.product(factor, x + half, k - 1), self.product(factor, x, k - 1)),
                    lambda t: A.rewrite(lambda b: factor(t, b), self.old(k, x, t)),
                )
                last = [A.rewrite(lambda b: factor(k, b), new(k, x)) for new in self.new]
                both = self.product(factor, x, k) + self.product(factor, x + half, k)
                each = (factor(k, 0) + factor(k, 1)) * self.product(factor, x, k - 1)
                return A.have(equal(both, each), shared, *last)

            def twins(x):
                return total(k, x) + sum_of(
                    lambda y: self.product(factor, y, k), half + 1, half + x
                )

            paired = A.induction(
                lambda x: equal(twins(x), (factor(k, 0) + factor(k, 1)) * total(k - 1, x)),
                0,
                half,
                by=pair,
            )
            halves = split(A, lambda x: self.product(factor, x, k), 1, half, 2 * half)
            twice = A.rewrite(lambda last: total(k, last), A.have(equal(2**k, 2 * half)))
            return paired(half), halves, twice

        return A.have(claim(self.d), A.induction(claim, 0, self.d, by=doubled)(self.d))


@paper.argument("Theorem 3.4")
def trees_in_general():
    r"""The points of the cube are numbered from 1 to $2^d$, and bit[x, t] is their $t$-th
    coordinate. The path to leaf $j$ lets bit $t$ be 0, be 1, or be either: zero[j, t] and one[j, t]
    say which, and the indicator $D_j$ is a product over $t$. Leaves that nothing reaches are
    dropped, so each value is at most $\max |f|$ in size. For $f = \sum_{j \le s} val_j D_j$ and any
    bounds $0 < low \le |f| \le high$, the certificate has
    $\|\tilde f\|_1 / \|f\|_2 \le s\, high/low$.
    """
    A = Argument()
    cube = Cube(A)
    d, bit, summed, every = cube.d, cube.bit, cube.summed, (1, 2**cube.d)
    s, low, high = A.integer("s", 1), A.real("low"), A.real("high")
    A.assume(low > 0)
    value, zero, one = (A.function(name) for name in ("val", "zero", "one"))

    def allows(j, t, b):
        return zero(j, t) * (1 - b) + one(j, t) * b

    def leaf(j, x):
        return cube.product(lambda t, b: allows(j, t, b), x, d)

    def character(u, x):
        return cube.product(lambda t, b: 1 - 2 * bit(u, t) * b, x, d)

    def f(x):
        return sum_of(lambda j: value(j) * leaf(j, x), 1, s)

    def of_leaf(j, u):
        return summed(lambda x: leaf(j, x) * character(u, x))

    def walsh(u):
        return summed(lambda x: character(u, x) * f(x))

    with A.each("j", 1, s) as j:
        bounded = A.assume(abs(value(j)) <= high)
        with A.each("t", 1, d) as t:
            path = [assume_between(A, side(j, t), 0, 1) for side in (zero, one)]
            reached = A.assume(zero(j, t) + one(j, t) >= 1)

        def coefficient(t, b):
            return zero(j, t) + one(j, t) * (1 - 2 * b)

        def size(t, b):
            return abs(coefficient(t, b))

        def spectrum(u):
            def factor(t, b):
                return allows(j, t, b) * (1 - 2 * bit(u, t) * b)

            merged = A.termwise(
                equal(of_leaf(j, u), summed(lambda x: cube.product(factor, x, d))),
                lambda x: A.termwise(
                    equal(leaf(j, x) * character(u, x), cube.product(factor, x, d))
                ),
            )
            signed, sizes = cube.product(coefficient, u, d), cube.product(size, u, d)

            def multiplies(t):
                before, last = cube.product(coefficient, u, t - 1), coefficient(t, bit(u, t))
                claim = equal(abs(cube.product(coefficient, u, t)), abs(before) * abs(last))
                with A.each("p", real=True) as p, A.each("q", real=True) as q:
                    law = A.have(equal(abs(p * q), abs(p) * abs(q)), cases=[p < 0])
                unfolded = A.have(equal(cube.product(coefficient, u, t), before * last))
                return A.have(claim, law(before, last), A.rewrite(abs, unfolded))

            exact = A.have(equal(of_leaf(j, u), signed), merged, cube.factorises(factor))
            apart = A.termwise(equal(abs(signed), sizes), multiplies)
            return A.have(equal(abs(of_leaf(j, u)), sizes), A.rewrite(abs, exact), apart)

        def twos(t):
            facts = [*path[0](t), *path[1](t), reached(t)]
            return A.have(
                equal(size(t, 0) + size(t, 1), 2), *facts, cases=[zero(j, t) < 1, one(j, t) < 1]
            )

        l1 = summed(lambda u: abs(of_leaf(j, u)))
        same = A.termwise(equal(l1, summed(lambda u: cube.product(size, u, d))), spectrum)
        doubles = A.induction(
            lambda k: equal(product_of(lambda t: size(t, 0) + size(t, 1), 1, k), 2**k),
            0,
            d,
            by=twos,
        )
        unit = A.have(equal(l1, 2**d), same, cube.factorises(size), doubles(d))

    def by_leaves(u):
        def term(j):
            signs = [A.have(e * value(j) <= high, bounded(j)) for e in (1, -1)]
            product = value(j) * of_leaf(j, u)
            return A.have(
                abs(product) <= high * abs(of_leaf(j, u)), *signs, cases=[of_leaf(j, u) < 0]
            )

        mixed = sum_of(lambda j: value(j) * of_leaf(j, u), 1, s)
        sizes = sum_of(lambda j: abs(of_leaf(j, u)), 1, s)
        swapped = exchange(A, value, leaf, lambda x: character(u, x), (1, s), every)
        triangle = A.termwise(abs(mixed) <= high * sizes, term)
        return A.have(abs(walsh(u)) <= high * sizes, triangle, swapped, cases=[walsh(u) < 0])

    spectral = summed(lambda u: abs(walsh(u)))
    by_points = summed(lambda u: sum_of(lambda j: abs(of_leaf(j, u)), 1, s))
    leaves = A.induction(
        lambda k: equal(sum_of(lambda j: summed(lambda u: abs(of_leaf(j, u))), 1, k), k * 2**d),
        0,
        s,
        by=unit,
    )
    above = A.have(
        spectral <= high * s * 2**d,
        A.termwise(spectral <= high * by_points, by_leaves),
        swap(A, lambda j, u: abs(of_leaf(j, u)), (1, s), every),
        leaves(s),
    )

    with A.each("x", *every) as x:
        far = A.have(f(x) ** 2 >= low**2, A.assume(abs(f(x)) >= low))
    mass = A.induction(lambda k: sum_of(lambda x: f(x) ** 2, 1, k) >= k * low**2, 0, 2**d, by=far)
    length, root = norm(A, f, 2**d), sqrt(2**d)
    below = by_squares(A, low * root, length, mass(2**d))
    A.have(root > 0), A.have(high >= 0, bounded(1)), A.have(length > 0, below)
    scaled = A.have(spectral / root <= high * s * root, above)
    theorem = A.have(
        spectral / root / length <= s * high / low, scaled, below, A.have(high * s >= 0)
    )
    yield "for all d and all trees", A.conclude(theorem)
