"""The repaired size bounds of Proposition 2.3, for every n."""

from proofs.dasgupta_schnitger import paper
from proofs.lemmas import also_integer, assume_between, by_squares, integer_range
from symcirc import Argument, equal, factorial, threshold
from symcirc.arguments import cite, delta, floor, is_integer, product_of, sum_of
from symcirc.paper import prose, step


def at_most(A, x, X, y, Y, *reasons):
    """|x y| <= X Y, since the reasons give |x| <= X and |y| <= Y."""
    sides = [A.have(e * z <= Z, *reasons) for z, Z in ((x, X), (y, Y)) for e in (1, -1)]
    both = [A.have(e * x * y <= X * Y, *sides) for e in (1, -1)]
    return A.have(abs(x * y) <= X * Y, *both, cases=[x * y < 0])


def bounded_product(A, term, n, bits, by):
    """|Π term(i)| <= 2^(n bits), since by `by(i)` each of the n factors is at most 2^bits."""

    def one_more(k):
        before, last = product_of(term, 1, k - 1), A.have(abs(term(k)) <= 2**bits, *by(k))
        product = at_most(A, before, 2 ** ((k - 1) * bits), term(k), 2**bits, A.hypothesis, last)
        return product, A.have(equal(2 ** ((k - 1) * bits) * 2**bits, 2 ** (k * bits)))

    lemma = A.induction(lambda k: abs(product_of(term, 1, k)) <= 2 ** (k * bits), 0, n, by=one_more)
    return A.have(abs(product_of(term, 1, n)) <= 2 ** (n * bits), lemma(n))


class Fractions:
    """n fractions p(j)/q(j) of logarithmic size at most `bits`, over their joint denominator."""

    def __init__(self, A, p, q, n, bits):
        self.p, self.q, self.n, self.joint = p, q, n, product_of(q, 1, n)
        with A.each("j", 1, n) as j:
            given = (
                assume_between(A, p(j), -(2**bits), 2**bits),
                assume_between(A, q(j), 1, 2**bits),
            )

        def facts(j):
            return [*given[0](j), *given[1](j)]

        self.whole = integer_range(A, product_of, q, n, facts)
        self.small = bounded_product(A, q, n, bits, facts)
        positive = A.induction(lambda k: product_of(q, 1, k) > 0, 0, n, by=given[1])
        self.positive = A.have(self.joint > 0, positive(n))

        with A.each("j", 1, n) as j:

            def factor(k):
                return self.factor(j, k)

            def whole(k):
                parts = []
                for case, value in ((k < j,), q(k)), ((k > j,), q(k)), ((k >= j, k <= j), p(k)):
                    with A.suppose(*case):
                        A.have(is_integer(value), *facts(k))
                        parts.append(also_integer(A, factor(k), value))
                return [A.have(is_integer(factor(k)), *parts, cases=[k < j, k > j])]

            def at_j(k):
                with A.suppose(k >= j, k <= j):
                    same = A.have(equal(k, j))
                    return A.rewrite(p, same), A.rewrite(q, same)

            def scaled(k):
                here = threshold(k - j)
                return equal(
                    product_of(factor, 1, k) * (here * q(j) + 1 - here),
                    product_of(q, 1, k) * (here * p(j) + 1 - here),
                )

            cleared = A.induction(scaled, 0, n, by=at_j, cases=lambda k: [k < j, k > j])
            self.cleared = A.have(
                equal(self.numerator(j), self.joint * p(j) / q(j)), cleared(n), *given[1](j)
            )
            self.each_whole = integer_range(A, product_of, factor, n, whole)
            self.each_small = bounded_product(A, factor, n, bits, facts)
        self.denominators = given[1]

    def factor(self, j, k):
        return delta(k, j) * self.p(k) + (1 - delta(k, j)) * self.q(k)

    def numerator(self, j):
        return product_of(lambda k: self.factor(j, k), 1, self.n)


def integer_determinant(A, matrix, n, whole):
    def fractional(i):
        return sum_of(lambda j: matrix.entry(i, j) - floor(matrix.entry(i, j)), 1, n)

    A.termwise(
        equal(sum_of(fractional, 1, n), 0),
        lambda i: A.termwise(equal(fractional(i), 0), lambda j: whole(i, j)),
    )
    return A.have(is_integer(matrix.determinant), matrix.integer())


def small_determinant(A, matrix, n, height, small):
    """det^2 <= Π_j n height(j)^2, if by `small(i, j)` no entry of column j is above height(j)."""

    def length(j, k=n):
        return sum_of(lambda i: matrix.entry(i, j) ** 2, 1, k)

    def square(i, j):
        entry = matrix.entry(i, j)
        sides = [A.have(e * entry <= height(j), *small(i, j)) for e in (1, -1)]
        with A.each("p", real=True) as p, A.each("q", real=True) as q, A.suppose(p <= q, -p <= q):
            lemma = A.have(p**2 <= q**2)
        return A.have(entry**2 <= height(j) ** 2, *sides, lemma(entry, height(j)))

    def column(j):
        short = A.induction(
            lambda k: length(j, k) <= k * height(j) ** 2, 0, n, by=lambda i: square(i, j)
        )
        return short(n), lengths(j), positive(j - 1)

    with A.each("j", 1, n) as j:
        lengths = A.termwise(length(j) >= 0)
    positive = A.induction(lambda k: product_of(length, 1, k) >= 0, 0, n, by=lengths)
    bound = product_of(lambda j: n * height(j) ** 2, 1, n)
    return A.have(
        matrix.determinant**2 <= bound,
        matrix.hadamard(),
        A.termwise(product_of(length, 1, n) <= bound, column),
    )


@paper.argument("Proposition 2.3(a)")
def solution_size_in_general():
    r"""The repaired bound, for every $n$. Let $A_{ij} = p_{ij}/q_{ij}$ and $b_i = r_i/t_i$, and let
    $M$ be $A$ with each row multiplied by its denominators, so that $\det M \ne 0$ exactly when $A$
    is not singular. By Cramer's rule each $x_k$ of the solution is a quotient of two integers, and
    by Hadamard's inequality neither is above $2^{n l_2 + n^2 l_1} n^{n/2}$ in size.
    """
    A = Argument()
    n, l1, l2 = A.integer("n", 1), A.real("l1", 1), A.real("l2", 1)
    k = A.integer("unknown", 1, n)
    p, q, r, t, x = (A.function(name) for name in "pqrtx")
    H, T = 2 ** (n * l1), 2 ** (n * l2)
    b = Fractions(A, r, t, n, l2)
    with A.each("i", 1, n) as i:
        row = Fractions(A, lambda j: p(i, j), lambda j: q(i, j), n, l1)
        solves = A.assume(equal(sum_of(lambda j: p(i, j) / q(i, j) * x(j), 1, n), r(i) / t(i)))

    def entry(i, j):
        return product_of(lambda m: delta(m, j) * p(i, m) + (1 - delta(m, j)) * q(i, m), 1, n)

    def joint(i):
        return product_of(lambda j: q(i, j), 1, n)

    def right(i):
        return joint(i) * b.numerator(i)

    def replaced(i, j):
        return delta(j, k) * right(i) + (1 - delta(j, k)) * entry(i, j)

    def residual(i):
        return sum_of(lambda j: entry(i, j) * (b.joint * x(j)), 1, n) - right(i)

    def cleared(i):
        scaled = A.induction(
            lambda m: equal(
                sum_of(lambda j: entry(i, j) * (b.joint * x(j)), 1, m),
                b.joint * joint(i) * sum_of(lambda j: p(i, j) / q(i, j) * x(j), 1, m),
            ),
            0,
            n,
            by=lambda j: [row.cleared(i, j), *row.denominators(i, j)],
        )
        return A.have(equal(residual(i), 0), scaled(n), solves(i), b.cleared(i))

    M, N = cite.Matrix(entry, n), cite.Matrix(replaced, n)
    regular = A.assume(M.determinant**2 > 0)
    A.termwise(equal(sum_of(lambda i: residual(i) ** 2, 1, n), 0), cleared)
    top, bottom = N.determinant, b.joint * M.determinant
    cramer = A.have(equal(x(k) * bottom, top), M.cramer(lambda j: b.joint * x(j), right, k))
    nonzero = A.have(
        abs(bottom) > 0, regular, b.positive, cases=[M.determinant < 0, M.determinant > 0]
    )

    def whole(i, j):
        A.have(is_integer(entry(i, j)), row.each_whole(i, j))
        (
            A.have(is_integer(joint(i)), row.whole(i)),
            A.have(is_integer(b.numerator(i)), b.each_whole(i)),
        )
        parts = []
        for case, value in (
            ((j < k,), entry(i, j)),
            ((j > k,), entry(i, j)),
            ((j >= k, j <= k), right(i)),
        ):
            with A.suppose(*case):
                parts.append(also_integer(A, replaced(i, j), value))
        return A.have(is_integer(replaced(i, j)), *parts, cases=[j < k, j > k])

    integer_determinant(A, M, n, row.each_whole)
    integers = integer_determinant(A, N, n, whole), A.have(is_integer(bottom))

    def height(j):
        return H * (delta(j, k) * T + 1 - delta(j, k))

    def small(i, j):
        large = at_most(A, joint(i), H, b.numerator(i), T, row.small(i), b.each_small(i))
        return [
            A.have(
                abs(replaced(i, j)) <= height(j), large, row.each_small(i, j), cases=[j < k, j > k]
            )
        ]

    def columns(m):
        return 2 ** (2 * m * n * l1) * n**m

    def one_more(m):
        return (
            A.have(
                equal(2 ** (2 * m * n * l1), 2 ** (2 * (m - 1) * n * l1) * H**2),
                A.have(equal(H**2, 2 ** (2 * n * l1))),
            ),
            A.have(equal(n**m, n * n ** (m - 1))),
        )

    plain = A.induction(
        lambda m: equal(product_of(lambda j: n * H**2, 1, m), columns(m)), 0, by=one_more
    )
    mixed = A.induction(
        lambda m: equal(
            product_of(lambda j: n * height(j) ** 2, 1, m),
            product_of(lambda j: n * H**2, 1, m) * (threshold(m - k) * (T**2 - 1) + 1),
        ),
        0,
        cases=lambda m: [m < k, m > k],
    )
    bound = 2 ** (n * l2 + n**2 * l1) * n ** (n / 2)
    squared = A.have(
        equal(bound**2, T**2 * columns(n)),
        A.have(equal(2 ** (n * l2 + n**2 * l1), T * 2 ** (n**2 * l1))),
        A.have(equal((2 ** (n**2 * l1)) ** 2, 2 ** (2 * n * n * l1))),
        A.have(equal((n ** (n / 2)) ** 2, n**n)),
    )
    above = A.have(
        top**2 <= bound**2, small_determinant(A, N, n, height, small), mixed(n), plain(n), squared
    )
    det = small_determinant(A, M, n, lambda j: H, lambda i, j: [row.each_small(i, j)])
    det = A.have(M.determinant**2 <= columns(n), det, plain(n))
    joint_square = A.have(b.joint**2 <= T**2, A.have(b.joint <= T, b.small), b.positive)
    below = A.have(bottom**2 <= T**2 * columns(n), det, joint_square, squares=[T, M.determinant])
    sizes = by_squares(A, abs(top), bound, above), by_squares(A, abs(bottom), bound, below, squared)
    yield "for all n, A and b", A.conclude(cramer, nonzero, *integers, *sizes)


@paper.argument("Proposition 2.3(c)")
def shifted_powers_in_general():
    r"""The repaired bound $(n + 1) \max + \log_2 (n! (n + 2)!)$ comes from Lagrange's formula,
    which writes $\alpha_i$ over the denominator $Q \, n! \, (i - 1)! \, (n + 1 - i)!$, where $Q$ is
    the joint denominator of $p$. For every $n$: $Q$, and each coefficient times $Q$, is at most
    $2^{(n + 1) \max}$; $(i - 1)! (n + 1 - i)! \le n!$; and
    $\prod_{j \le n + 1} (1 + j) = (n + 2)!$, which bounds the sum of the sizes of the coefficients
    of $\prod_{j \ne i} (t - j)$.
    """
    A = Argument()
    n, most = A.integer("n", 0), A.real("most", 0)
    c = Fractions(A, A.function("p"), A.function("q"), n + 1, most)
    yield step("the joint denominator", A.conclude(c.small, c.cleared, c.each_small))
    with A.each("i", 1, n + 1) as i:
        binomial = A.induction(lambda m: factorial(i - 1) * factorial(m) <= factorial(i - 1 + m), 0)
        spread = A.have(
            factorial(i - 1) * factorial(n + 1 - i) <= factorial(n), binomial(n + 1 - i)
        )
    rising = A.induction(lambda m: equal(product_of(lambda j: 1 + j, 1, m), factorial(m + 1)), 0)
    nodes = A.have(equal(product_of(lambda j: 1 + j, 1, n + 1), factorial(n + 2)), rising(n + 1))
    yield step("the factorials", A.conclude(spread, nodes))
    yield prose("Lagrange's formula for the coefficients, and putting these three bounds into it.")
