"""Lindsey's lemma, Lemma 3.6 and Theorem 3.7, for Hadamard matrices of every order."""

from proofs.kurkova_savicky_hlavackova import paper
from proofs.lemmas import also_integer, assume_between, by_squares, integer_power, parseval
from symcirc import Argument, equal, parse, signum, sqrt, threshold
from symcirc.arguments import ceil, cite, delta, exchange, is_integer, sum_of
from symcirc.paper import step

C = parse("3 * 2^(2/3)")  # ours


class Hadamard:
    """An N by N matrix of signs whose columns are orthogonal."""

    def __init__(self, A, N):
        self.A, self.N, self.M = A, N, A.function("M")
        with A.each("a", 1, N) as a, A.each("b", 1, N) as b:
            self.signs = A.assume(equal(abs(self.M(a, b)), 1))
            product = self.summed(lambda p: self.M(p, a) * self.M(p, b))
            self.orthogonal = A.assume(equal(product, N * delta(a, b)))

    def summed(self, term):
        return sum_of(term, 1, self.N)

    def row(self, a, y):
        return self.summed(lambda b: self.M(a, b) * y(b))

    def form(self, x, y):
        return self.summed(lambda a: x(a) * self.row(a, y))

    def lindsey(self, x, y):
        """(x M y)^2 <= N |x|^2 |y|^2, by Cauchy-Schwarz and |M y|^2 = N |y|^2."""
        A, N = self.A, self.N
        xx, yy = self.summed(lambda a: x(a) ** 2), self.summed(lambda b: y(b) ** 2)
        length = parseval(A, y, lambda b, a: self.M(a, b), N, N, self.orthogonal)
        schwarz = cite.cauchy_schwarz(x, lambda a: self.row(a, y), 1, N)
        return A.have(self.form(x, y) ** 2 <= N * xx * yy, schwarz, length)


@paper.argument("Lemma 3.5")
def lindsey_in_general():
    r"""For every order $n$ and all sets of rows and columns, given by their indicators $A$ and $B$,
    which equal their own squares.
    """
    A = Argument()
    H = Hadamard(A, A.integer("n", 1))
    rows, columns, sizes = A.function("A"), A.function("B"), []
    for member in rows, columns:
        with A.each("a", 1, H.N) as a:
            zero_or_one = A.assume(equal(member(a) ** 2, member(a)))
        squares = H.summed(lambda a, member=member: member(a) ** 2)
        sizes.append(A.termwise(equal(squares, H.summed(member)), zero_or_one))
    room = H.N * H.summed(rows) * H.summed(columns)
    squared = A.have(H.form(rows, columns) ** 2 <= room, H.lindsey(rows, columns), *sizes)
    A.have(room >= 0, squared)
    yield (
        "for all n, M, A and B",
        A.conclude(by_squares(A, abs(H.form(rows, columns)), sqrt(room), squared)),
    )


class Blocks(Hadamard):
    """A Hadamard matrix of order N = 2^(d/2), whose rows go in B blocks of K = 2^ceil(d/3)."""

    def __init__(self, A):
        half = A.integer("half_d", 1)
        self.d, k = 2 * half, ceil(2 * half / 3)
        A.have(k >= 0), A.have(half - k >= 0)
        self.N, self.is_N = power_named(A, "N", half)
        self.K, self.is_K = power_named(A, "K", k)
        self.B, self.is_B = power_named(A, "B", half - k)
        self.tiles = A.have(equal(self.B * self.K, self.N), self.is_N, self.is_K, self.is_B)
        super().__init__(A, self.N)
        self.L = 2 ** (half + k / 2)
        self.is_L = A.have(
            equal(self.L**2, self.N**2 * self.K),
            self.is_N,
            self.is_K,
            A.have(equal(self.L**2, 2 ** (self.d + k))),
            A.have(equal((2**half) ** 2, 2**self.d)),
            A.have(equal(2**self.d * 2**k, 2 ** (self.d + k))),
        )
        self.printed = 2 * (2 ** (half + k) + 2 ** (self.d - k / 2))
        self.k, self.bound = k, C * 2 ** (5 * self.d / 6)

    def constant(self):
        """The paper's estimate is at most C 2^(5d/6), with equality when d = 1 (mod 3)."""
        A, d, k, unit, cases = self.A, self.d, self.k, 2 ** (5 * self.d / 6), []
        excess = 3 * k - d
        for r in range(3):
            with A.suppose(excess > r - 1, excess < r + 1):
                rest = A.have(equal(k, (d + r) / 3))
                mixed = A.rewrite(lambda k: 2 ** (d / 2 + k), rest)
                plain = A.rewrite(lambda k: 2 ** (d - k / 2), rest)
                c = 2 * (parse(f"2^({r}/3)") + parse(f"2^(-{r}/6)"))
                exact = A.have(
                    equal(self.printed, c * unit),
                    mixed,
                    plain,
                    A.have(equal(2 ** (d / 2 + (d + r) / 3), parse(f"2^({r}/3)") * unit)),
                    A.have(equal(2 ** (d - (d + r) / 6), parse(f"2^(-{r}/6)") * unit)),
                )
                cases.append(A.have(self.printed <= self.bound, exact, A.have(c <= C)))
        return A.have(self.printed <= self.bound, *cases, cases=[excess < 1, excess < 2])

    def half_space(self, level, rank, h):
        """Assume that sgn(level(rank(a)) + h(b)) is a half-space with its rows ranked by h_1."""
        A, N = self.A, self.N
        with A.each("r", 0, N) as r:
            ranked = A.assume(equal(self.summed(lambda a: threshold(r - rank(a))), r))
            with A.each("q", r, N) as q:
                rising = A.assume(level(r) <= level(q))
        with A.each("a", 1, N) as a:
            places = assume_between(A, rank(a), 1, N)
        return HalfSpace(self, level, rank, h, ranked, rising, places)


def power_named(A, name, exponent):
    x, definition = A.let(name, 2**exponent)
    integer_power(A, 2, exponent)
    also_integer(A, x, 2**exponent, definition)
    A.have(x >= 1, A.have(x > 0, definition))
    return x, definition


class HalfSpace:
    def __init__(self, H, level, rank, h, ranked, rising, places):
        self.H, self.level, self.rank, self.h = H, level, rank, h
        self.ranked, self.rising, self.places = ranked, rising, places
        self.product = H.summed(self.with_row)

    def at(self, r):
        """The row of rank r."""
        return lambda b: signum(self.level(r) + self.h(b))

    def with_row(self, a):
        return self.H.row(a, self.at(self.rank(a)))

    def up_to(self, r):
        return self.H.summed(lambda a: threshold(r - self.rank(a)) * self.with_row(a))

    def total(self, r):
        return self.H.summed(self.at(r))

    def block(self, r):
        """Rows of rank in (r, r + K] cost Lindsey's L for the row of rank r, and their excess."""
        H, rank, A, K = self.H, self.rank, self.H.A, self.H.K
        y, climb = self.at(r), self.total(r + K) - self.total(r)

        def x(a):
            return threshold(r + K - rank(a)) - threshold(r - rank(a))

        def counted(term):
            below = [H.summed(lambda a, q=q: threshold(q - rank(a))) for q in (r, r + K)]
            apart = A.termwise(equal(H.summed(term), below[1] - below[0]))
            return A.have(equal(H.summed(term), K), apart, self.ranked(r), self.ranked(r + K))

        signs = A.termwise(equal(H.summed(lambda b: y(b) ** 2), H.N))
        flat = by_squares(
            A, abs(H.form(x, y)), H.L, H.lindsey(x, y), counted(lambda a: x(a) ** 2), signs, H.is_L
        )

        def excess(a):
            with A.suppose(r < rank(a), rank(a) <= r + K):
                A.have(is_integer(rank(a)), *self.places(a))
                order = self.rising(r, rank(a)), self.rising(rank(a), r + K)

                def entry(b):
                    change = self.at(rank(a))(b) - y(b)
                    within = (
                        A.have(change >= 0, *order),
                        A.have(change <= self.at(r + K)(b) - y(b), *order),
                    )
                    return A.have(
                        abs(H.M(a, b) * change) <= self.at(r + K)(b) - y(b), H.signs(a, b), *within
                    )

                near = A.termwise(abs(self.with_row(a) - H.row(a, y)) <= climb, entry)
            moved = x(a) * (self.with_row(a) - H.row(a, y))
            return A.have(abs(moved) <= x(a) * climb, near, cases=[rank(a) <= r, rank(a) <= r + K])

        rest = self.up_to(r + K) - self.up_to(r) - H.form(x, y)
        mixed = A.termwise(abs(rest) <= climb * H.summed(x), excess, fixed=[climb])
        claim = abs(self.up_to(r + K) - self.up_to(r)) <= H.L + K * climb
        return A.have(claim, flat, mixed, counted(x))

    def lemma_3_6(self):
        H, A, N, K = self.H, self.H.A, self.H.N, self.H.K

        def one_more(i):
            A.have((i - 1) * K >= 0), A.have((i - 1) * K + K <= N, H.tiles)
            return self.block((i - 1) * K)

        blocks = A.induction(
            lambda i: abs(self.up_to(i * K)) <= i * H.L + K * (self.total(i * K) - self.total(0)),
            0,
            H.B,
            base=lambda: A.termwise(equal(self.up_to(0), 0), self.places),
            by=one_more,
        )
        whole = A.termwise(
            equal(self.up_to(H.B * K), self.product), lambda a: [*self.places(a), H.tiles]
        )
        climb = A.termwise(self.total(H.B * K) - self.total(0) <= 2 * N)
        estimate = A.have(abs(self.product) <= H.B * H.L + 2 * K * N, blocks(H.B), whole, climb)
        sizes = H.is_N, H.is_K, H.is_B
        mixed = A.have(equal(K * N, 2 ** (H.d / 2 + H.k)), *sizes)
        plain = A.have(equal(H.B * H.L, 2 ** (H.d - H.k / 2)), H.is_B)
        printed = A.have(abs(self.product) <= H.printed, estimate, mixed, plain)
        return A.have(abs(self.product) <= H.bound, printed, H.constant())


@paper.argument("Lemma 3.6")
def correlation_in_general():
    r"""For every even $d$, $|f \cdot g| \le 3 \cdot 2^{2/3} \cdot 2^{5d/6}$; the constant is ours.

    A half-space is $g(a, b) = \mathrm{sgn}(h_1(a) + h_2(b))$. As in the paper, the rows are ranked
    by $h_1$: so $h_1(a)$ is level(rank($a$)), where level does not decrease and exactly $r$ rows
    have rank at most $r$. In each block of $K = 2^{\lceil d/3 \rceil}$ rows, Lindsey's lemma
    bounds the product with one fixed row of $g$. The other rows differ from that one by amounts
    that telescope from block to block. This gives the paper's $2 (2^{d/2 + k} + 2^{d - k/2})$.
    """
    A = Argument()
    H = Blocks(A)
    g = H.half_space(A.function("level"), A.function("rank"), A.function("h2"))
    yield "for all even d, f and g", A.conclude(g.lemma_3_6())
    yield step("the constant covers the paper's estimate", A.conclude(H.constant()))


@paper.argument("Theorem 3.7")
def variation_in_general():
    r"""For every even $d$, each representation $f = \sum_{j \le J} w_j g_j$ by half-spaces has
    $\sum |w_j| \ge 2^{d/6} / (3 \cdot 2^{2/3})$; the constant is ours. By Proposition 2.3 the
    variation is the least such sum. Each $g_j$ is given as in Lemma 3.6, with a ranking of its own.
    """
    A = Argument()
    H = Blocks(A)
    J, every = A.integer("J", 1), (1, H.N)
    w, level, rank, h2 = (A.function(name) for name in ("w", "level", "rank", "h2"))

    def g(j, a, b):
        return signum(level(j, rank(j, a)) + h2(j, b))

    def network(a, b):
        return sum_of(lambda j: w(j) * g(j, a, b), 1, J)

    def with_row(j, a):
        return H.row(a, lambda b: g(j, a, b))

    with A.each("j", 1, J) as j:
        unit = H.half_space(lambda r: level(j, r), lambda a: rank(j, a), lambda b: h2(j, b))
        small = unit.lemma_3_6()
        small = A.have(w(j) * unit.product <= abs(w(j)) * H.bound, small, cases=[w(j) < 0])
    with A.each("a", *every) as a:
        with A.each("b", *every) as b:
            represents = A.assume(equal(H.M(a, b), network(a, b)))
        length = A.termwise(
            equal(H.row(a, lambda b: network(a, b)), H.N),
            lambda b: [represents(a, b), H.signs(a, b)],
        )
        swapped = exchange(A, w, lambda j, b: g(j, a, b), lambda b: H.M(a, b), (1, J), every)
        row = A.have(equal(sum_of(lambda j: w(j) * with_row(j, a), 1, J), H.N), length, swapped)

    V = sum_of(lambda j: abs(w(j)), 1, J)
    by_rows = H.summed(lambda a: sum_of(lambda j: w(j) * with_row(j, a), 1, J))
    by_units = sum_of(lambda j: w(j) * H.summed(lambda a: with_row(j, a)), 1, J)
    large = A.have(
        V * H.bound >= H.N**2,
        A.termwise(equal(by_rows, H.N * H.summed(lambda a: 1)), row),
        A.termwise(equal(H.summed(lambda a: 1), H.N)),
        exchange(A, w, with_row, lambda a: 1, (1, J), every),
        A.termwise(by_units <= V * H.bound, small),
    )
    cube = A.have(
        equal(H.N**2, 2 ** (H.d / 6) * 2 ** (5 * H.d / 6)),
        H.is_N,
        A.have(equal(2 ** (H.d / 6) * 2 ** (5 * H.d / 6), 2**H.d)),
    )
    theorem = A.have(2 ** (H.d / 6) / C <= V, large, cube)
    yield "for all even d and f", A.conclude(theorem)
