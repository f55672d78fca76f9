"""Theorems 2.7 and 2.9 in every dimension and for every n."""

from proofs.kurkova_savicky_hlavackova import paper
from proofs.lemmas import by_squares, nonnegative, norm
from symcirc import Argument, equal, sqrt, threshold
from symcirc.arguments import split, sum_of


class Sorted:
    """Coefficients w(1), ..., w(m) in order of decreasing size, of which the first n are kept."""

    def __init__(self, A, fewest=1):
        self.A, self.m, self.n = A, A.integer("m", 1), A.integer("n", fewest)
        self.w = w = A.function("w")
        with A.each("i", 1, self.m) as i, A.each("j", i, self.m) as j:
            self.ordered = A.assume(abs(w(j)) <= abs(w(i)))
        self.tail = sum_of(self.square, self.n + 1, self.m)
        self.b = sum_of(self.size, 1, self.m)
        nonnegative(A, self.size, 1, self.m)

    def size(self, i):
        return abs(self.w(i))

    def square(self, i):
        return self.w(i) ** 2

    def kept(self, i):
        return threshold(self.n - i) * self.w(i)

    def dropped(self, i):
        return self.w(i) - self.kept(i)

    def error(self):
        """The error is the norm of the tail."""
        A, n = self.A, self.n

        def claim(k):
            return equal(
                sum_of(lambda i: self.dropped(i) ** 2, 1, k), sum_of(self.square, n + 1, k)
            )

        return A.have(claim(self.m), A.induction(claim, 0, cases=lambda k: [k <= n])(self.m))

    def bound(self, skipped=0):
        """The paper's estimate, for the coefficients after the first `skipped`."""
        A, m, n, size = self.A, self.m, self.n, self.size
        b, t, terms = sum_of(size, skipped + 1, m), size(n + 1), n - skipped
        with A.suppose(n < m):
            small = A.termwise(
                self.tail <= t * sum_of(size, n + 1, m), lambda i: self.ordered(n + 1, i)
            )
            large = A.induction(
                lambda k: (k - skipped) * t <= sum_of(size, skipped + 1, k),
                skipped,
                n,
                by=lambda i: self.ordered(i, n + 1),
            )
            parabola = A.have(
                self.tail <= t * (b - terms * t), small, large(n), split(A, size, skipped + 1, n, m)
            )
            top = A.have(4 * terms * self.tail <= b**2, parabola, squares=[b - 2 * terms * t])
        return A.have(4 * terms * self.tail <= b**2, top, cases=[n < m])

    def theorem_2_7(self, error, *reasons):
        """error <= b / (2 sqrt(n)), where the reasons equate its square with the dropped part's."""
        bound = self.b / (2 * sqrt(self.n))
        return by_squares(self.A, error, bound, *reasons, self.error(), self.bound())


@paper.argument("Theorem 2.7")
def best_terms_in_general():
    r"""In coordinates: $w_1, \dots, w_m$ are the coefficients of $f$, with the basis numbered so
    that $|w_1| \ge \dots \ge |w_m|$, and $f_n$ keeps the first $n$ of them. For all $m, n \ge 1$,
    $\|f - f_n\|_2 \le \sum |w_i| / (2 \sqrt n)$.
    """
    A = Argument()
    f = Sorted(A)
    yield "for all f and n", A.conclude(f.theorem_2_7(norm(A, f.dropped, f.m)))


@paper.argument("Theorem 2.9")
def both_norms_in_general():
    r"""In sorted coordinates, as for Theorem 2.7, with $b = \|f\|_1$ and $r = \|f\|_2$. For all
    $f \ne 0$ and $n \ge 2$, where the printed bound is defined,
    $\|f - f_n\|_2 \le \frac{b}{2 \sqrt{n - 1}} (1 - r^2 / b^2)$.
    """
    A = Argument()
    f = Sorted(A, fewest=2)
    m, n, b = f.m, f.n, f.b
    A.assume(b > 0)
    r2, rest = sum_of(f.square, 1, m), sum_of(f.size, 2, m)
    nonnegative(A, f.size, 2, m)
    largest = A.termwise(r2 <= f.size(1) * b, lambda i: f.ordered(1, i))
    shorter = A.have(rest <= b - r2 / b, largest, split(A, f.size, 1, 1, m))
    smaller = A.have(rest**2 <= (b - r2 / b) ** 2, shorter)
    bound = b / (2 * sqrt(n - 1)) * (1 - r2 / b**2)
    A.have(bound >= 0, shorter)
    closer = A.have(4 * (n - 1) * f.tail <= (b - r2 / b) ** 2, f.bound(skipped=1), smaller)
    theorem = by_squares(A, norm(A, f.dropped, m), bound, f.error(), closer)
    yield "for all f and n >= 2", A.conclude(theorem)
