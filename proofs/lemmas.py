"""Small lemmas that the general arguments share. Each adds its steps to the argument A."""

from symcirc import equal, exp, ln, sqrt
from symcirc.arguments import (
    between,
    delta,
    exchange,
    floor,
    is_integer,
    pick_out,
    product_of,
    sum_of,
)


def by_squares(A, x, y, *reasons):
    """x <= y for y >= 0, since the reasons give x^2 <= y^2."""
    with (
        A.each(A.unused("p"), real=True) as p,
        A.each(A.unused("q"), 0, real=True) as q,
        A.suppose(p**2 <= q**2),
    ):
        lemma = A.have(p <= q)
    return A.have(x <= y, A.have(x**2 <= y**2, *reasons), lemma(x, y))


def logarithms(A, x, y, *reasons):
    """x <= y, since the reasons give exp(x) <= exp(y)."""
    larger = A.have(exp(x) <= exp(y), *reasons)
    return A.have(x <= y, larger, A.law("exp increases strictly")(y, x), cases=[y < x])


def nonnegative(A, term, first, last):
    """A sum of squares, or of absolute values, is at least 0."""
    return A.termwise(sum_of(term, first, last) >= 0, over=(first, last))


def norm(A, term, m):
    """The Euclidean norm of term(1), ..., term(m)."""
    nonnegative(A, lambda i: term(i) ** 2, 1, m)
    return sqrt(sum_of(lambda i: term(i) ** 2, 1, m))


def also_integer(A, x, y, *reasons):
    """x is an integer, since the reasons show it equal to the integer y."""
    same = A.have(equal(x, y), *reasons)
    return A.have(is_integer(x), same, A.have(is_integer(y)), A.rewrite(floor, same))


def integer_power(A, base, exponent):
    """base^exponent is an integer, for a positive integer base."""
    lemma = A.induction(
        lambda k: is_integer(base**k),
        0,
        base=lambda: also_integer(A, exp(0 * ln(base)), 1),
        by=lambda k: also_integer(A, base**k, base * base ** (k - 1)),
    )
    return A.have(is_integer(base**exponent), lemma(exponent))


def integer_range(A, of, term, n, whole):
    """A sum_of or product_of n terms is an integer, since by `whole(i)` each term is."""
    empty = int(of is product_of)

    def next_term(k):
        A.have(is_integer(term(k)), *whole(k))
        before = of(term, 1, k - 1)
        return also_integer(A, of(term, 1, k), before * term(k) if empty else before + term(k))

    lemma = A.induction(
        lambda k: is_integer(of(term, 1, k)),
        0,
        n,
        base=lambda: also_integer(A, of(term, 1, 0), empty),
        by=next_term,
    )
    return A.have(is_integer(of(term, 1, n)), lemma(n))


def one_term(A, term, j, n, by=lambda i: ()):
    """term(j) is at most the sum of n terms, since by `by(i)` none is negative."""
    only = sum_of(lambda i: delta(i, j) * term(i), 1, n)
    rest = A.termwise(only <= sum_of(term, 1, n), by)
    return A.have(term(j) <= sum_of(term, 1, n), rest, pick_out(A, term, j, 1, n))


def assume_between(A, x, first, last):
    """Assume that x is an integer from `first` to `last`. The result gives the three steps."""
    steps = [A.assume(condition) for condition in between(x, first, last)]
    return lambda *values: [each(*values) for each in steps]


def count(A, term, d, bit):
    """A sum of d terms is an integer from 0 to d, since by `bit(i)` each is one from 0 to 1."""
    total = sum_of(term, 1, d)
    integer_range(A, sum_of, term, d, bit)
    A.termwise(total >= 0, bit)
    A.termwise(total <= d, bit)
    return total


def parseval(A, c, row, m, scale, orthogonal):
    """|Σ_i c(i) row(i, ·)|^2 = scale Σ c(i)^2, for m orthogonal rows of squared length `scale`."""
    every = 1, m

    def y(p):
        return sum_of(lambda i: c(i) * row(i, p), *every)

    def product_with(i):
        """The inner product of y with row i picks out c(i)."""
        gram = sum_of(lambda j: c(j) * sum_of(lambda p: row(j, p) * row(i, p), *every), *every)
        picked = sum_of(lambda j: delta(j, i) * c(j), *every)
        return A.have(
            equal(sum_of(lambda p: row(i, p) * y(p), *every), scale * c(i)),
            exchange(A, c, row, lambda p: row(i, p), every, every),
            A.termwise(equal(gram, scale * picked), lambda j: orthogonal(j, i)),
            pick_out(A, c, i, *every),
        )

    squares = sum_of(lambda i: c(i) ** 2, *every)
    paired = sum_of(lambda i: c(i) * sum_of(lambda p: row(i, p) * y(p), *every), *every)
    return A.have(
        equal(sum_of(lambda p: y(p) ** 2, *every), scale * squares),
        exchange(A, c, row, y, every, every),
        A.termwise(equal(paired, scale * squares), product_with),
    )
