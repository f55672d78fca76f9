"""Theorems 2.8 and 2.10 and Lemma 5.1: vectors that no n terms approximate well."""

from proofs.kurkova_savicky_hlavackova import paper
from proofs.lemmas import by_squares, norm
from symcirc import Argument, equal, minimum, sqrt, threshold
from symcirc.arguments import delta, sum_of


class Plateau:
    """The vector f = (low + extra, low, ..., low, 0, ..., 0) with k of its m entries raised,
    and any vector h with at most n entries other than 0.
    """

    def __init__(self, A, low, extra, k, m, n):
        self.A, self.low, self.extra, self.k, self.m = A, low, extra, k, m
        self.l1 = self.total(lambda i: abs(self(i)), low + extra, low)
        self.l2 = self.total(lambda i: self(i) ** 2, (low + extra) ** 2, low**2)

        h = A.function("h")
        terms = sum_of(lambda i: 1 - delta(h(i), 0), 1, m)
        few = A.assume(terms <= n)
        self.error = norm(A, lambda i: self(i) - h(i), m)
        self.squared = sum_of(lambda i: (self(i) - h(i)) ** 2, 1, m)
        raised = sum_of(lambda i: threshold(k - i), 1, m)
        missed = A.termwise(self.squared >= low**2 * (raised - terms))
        k_raised = self.total(lambda i: threshold(k - i), 1, 1)
        self.far = A.have(self.squared >= (k - n) * low**2, missed, k_raised, few)

    def __call__(self, i):
        return self.low * threshold(self.k - i) + self.extra * threshold(1 - i)

    def total(self, term, first, other):
        """The sum of a term that is `first` at 1, then `other` up to k, and then 0."""
        A, k, m = self.A, self.k, self.m
        head = A.induction(lambda j: equal(sum_of(term, 1, j), first + (j - 1) * other), 1, k)
        value = first + (k - 1) * other
        rest = A.induction(lambda j: equal(sum_of(term, 1, j), value), k, m, base=lambda: head(k))
        return A.have(equal(sum_of(term, 1, m), value), rest(m))

    def has_l1(self, b, *reasons):
        claim = equal(sum_of(lambda i: abs(self(i)), 1, self.m), b)
        return self.A.have(claim, self.l1, *reasons)


@paper.argument("Theorem 2.8")
def sharp_in_general():
    r"""In coordinates, for all $b \ge 0$ and $2n \le m$. The vector $f$ with $2n$ entries $b/(2n)$
    has $\|f\|_1 = b$, and $\|f - h\|_2 \ge b / (2 \sqrt n)$ for every $h$ with at most $n$ entries
    other than 0.
    """
    A = Argument()
    n, b = A.integer("n", 1), A.real("b", 0)
    m = A.integer("m", 2 * n)
    A.have(b / (2 * n) >= 0)
    f = Plateau(A, b / (2 * n), 0, 2 * n, m, n)
    far = by_squares(A, b / (2 * sqrt(n)), f.error, f.far)
    yield "for all b, n and m", A.conclude(f.has_l1(b), far)


class Extremal(Plateau):
    """The vector of Lemma 5.1, with norms b and r, where k >= 2 and r^2 <= b^2 <= k r^2."""

    def __init__(self, A, b, r, k, m, n):
        A.have((k * r**2 - b**2) / (k - 1) >= 0)
        self.rho, is_rho = A.let("rho", sqrt((k * r**2 - b**2) / (k - 1)))
        rho = self.rho
        low, is_low = A.let("low", (b - rho) / k)
        A.have(rho >= 0, is_rho)
        self.root = A.have(equal((k - 1) * rho**2, k * r**2 - b**2), is_rho)
        self.share = A.have(equal(k * low, b - rho), is_low)
        self.below = by_squares(A, rho, b, self.root, A.have(r**2 <= b**2))
        A.have(low >= 0, self.share)
        super().__init__(A, low, rho, k, m, n)
        length = norm(A, self, m)
        pythagoras = A.have(
            equal(k * (k * low**2 + 2 * low * rho + rho**2), k * r**2), self.root, self.share
        )
        square = A.have(equal(sum_of(lambda i: self(i) ** 2, 1, m), r**2), self.l2, pythagoras)
        sides = by_squares(A, length, r, square), by_squares(A, r, length, square)
        self.norms = self.has_l1(b, self.share), A.have(equal(length, r), *sides)


def two_norms(A):
    r = A.real("r")
    A.assume(r > 0)
    return A.real("b", r), r


@paper.argument("Lemma 5.1")
def extremal_in_general():
    r"""In coordinates, for all $b \ge r > 0$ and integers $k \ge 2$ with $b^2/r^2 \le k \le m$ and
    $1 \le n \le k$; at $k = 1$ the printed bound is undefined. With
    $\rho = \sqrt{(k r^2 - b^2)/(k - 1)}$, the paper's vector has the norms $b$ and $r$, and is at
    least $\sqrt{k - n}\, (b - \rho)/k$ from every $h$ with at most $n$ entries other than 0.
    """
    A = Argument()
    b, r = two_norms(A)
    k = A.integer("k", 2)
    m, n = A.integer("m", k), A.integer("n", 1, k)
    A.have(b**2 <= k * r**2, A.assume(b**2 / r**2 <= k))
    f = Extremal(A, b, r, k, m, n)
    far = by_squares(A, sqrt(k - n) * f.low, f.error, f.far)
    lemma = A.have(f.error >= sqrt(k - n) / k * (b - f.rho), far, f.share)
    yield "for all b, r, k, n and m", A.conclude(*f.norms, lemma)


@paper.argument("Theorem 2.10")
def sharp_for_both_norms_in_general():
    r"""In coordinates, for all $b \ge r > 0$, $n \ge 2$ and $m \ge \max(2n - 1, b^2/r^2)$. Let $k$
    be the least integer that is at least $2n - 1$ and $b^2/r^2$. The vector of Lemma 5.1 has the
    norms $b$ and $r$, and is as far as the theorem says from every $h$ with at most $n$ entries
    other than 0.

    The printed proof needs $n \ge 4$. Without its last rounding, the estimate gives $r/2$ for all
    $k \ge 5$. That leaves $n = 2$, $k = 4$, where the other term of the minimum is small enough.
    """
    A = Argument()
    b, r = two_norms(A)
    n = A.integer("n", 2)
    m, k = A.integer("m", 2 * n - 1), A.integer("k", 2 * n - 1)
    room = A.assume(b**2 / r**2 <= m)
    enough = A.have(b**2 <= k * r**2, A.assume(b**2 / r**2 <= k))
    with A.suppose(k >= 2 * n):
        least = A.assume(k - 1 < b**2 / r**2)
    A.have(k <= m, room, least, cases=[k >= 2 * n])
    f = Extremal(A, b, r, k, m, n)
    low, rho, E = f.low, f.rho, f.squared
    gap = A.have(b**2 - r**2 >= 0)
    first = b / (2 * sqrt(n - 1)) * (1 - r**2 / b**2)
    first_wins = 16 * (n - 1) * b**2 * E >= (b**2 - r**2) ** 2

    with A.suppose(k < 2 * n):
        odd = A.have(equal(k, 2 * n - 1))
        conjugate = A.have(equal(k * (k - 1) * low * (b + rho), k * (b**2 - r**2)), f.root, f.share)
        conjugate = A.have(equal((k - 1) * low * (b + rho), b**2 - r**2), conjugate)
        height = A.have(4 * (n - 1) * b * low >= b**2 - r**2, conjugate, f.below, odd)
        height = A.have((4 * (n - 1) * b * low) ** 2 >= (b**2 - r**2) ** 2, height, gap)
        scaled = A.have(b**2 * E >= (n - 1) * b**2 * low**2, f.far, odd, squares=[b])
        few = A.have(first_wins, height, scaled)

    with A.suppose(k >= 2 * n):
        tight, s = A.have((k - 1) * r**2 <= b**2, least), sqrt(k - 1)
        long = by_squares(A, (k - 1) * r, s * b, tight)
        short = by_squares(A, s * rho, r, f.root, tight)
        height = A.have(s * k * low >= (k - 2) * r, long, short, f.share)
        height = A.have((s * k * low) ** 2 >= ((k - 2) * r) ** 2, height, A.have((k - 2) * r >= 0))
        weight = A.have(k**2 * (k - 1) > 0)
        scaled = A.have(k**2 * (k - 1) * E >= k**2 * (k - 1) * (k - n) * low**2, f.far, weight)
        estimate = A.have(k**2 * (k - 1) * E >= (k - n) * (k - 2) ** 2 * r**2, scaled, height)

        with A.suppose(k >= 5):
            with A.suppose(k >= 6):
                large = A.have(2 * (k - 2) ** 2 >= k * (k - 1))
                half = A.have(4 * (k - n) * (k - 2) ** 2 >= 2 * k * (k - 2) ** 2, squares=[k - 2])
                large = A.have(4 * (k - n) * (k - 2) ** 2 >= k**2 * (k - 1), large, half)
            with A.suppose(k < 6):
                five = A.have(equal(k, 5)), A.have(equal(n, 2))
            ratio = 4 * (k - n) * (k - 2) ** 2 >= k**2 * (k - 1)
            ratio = A.have(ratio, large, *five, cases=[k >= 6])
            scaled = A.have(k**2 * (k - 1) * (4 * E - r**2) >= 0, estimate, ratio, squares=[r])
            many = by_squares(A, r / 2, f.error, A.have(r**2 <= 4 * E, scaled, weight))

        with A.suppose(k < 5):
            corner = A.have(equal(k, 4)), A.have(equal(n, 2))
            sixth = A.have(r**2 <= 6 * E, estimate, *corner)
            four = A.have(first_wins, sixth, enough, gap, *corner, squares=[b, b * r, r**2])

    with A.suppose(first_wins):
        halved = by_squares(A, first / 2, f.error, A.have(first_wins))
    claim = f.error >= minimum(first, r) / 2
    theorem = A.have(claim, few, four, many, halved, cases=[k < 2 * n, k < 5])
    yield "for all b, r, m and n >= 2", A.conclude(*f.norms, theorem)
