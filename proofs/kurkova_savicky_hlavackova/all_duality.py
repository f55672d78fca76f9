"""Theorem 2.2 in every inner product space."""

from proofs.kurkova_savicky_hlavackova import paper
from symcirc import Argument, equal
from symcirc.arguments import delta, is_integer, sum_of


class Space:
    """Vectors are known by numbers: dot(u, v) is their inner product, and mix(a, u, b, v) = au +
    bv.
    """

    def __init__(self, A):
        self.A, self.dot, self._mix, self.parts = A, A.function("dot"), A.function("mix"), {}
        dot = self.dot
        with A.each("u", real=True) as u:
            self.positive = A.assume(dot(u, u) >= 0)
            with A.each("v", real=True) as v:
                self.symmetric = A.assume(equal(dot(u, v), dot(v, u)))
                with (
                    A.each("p", real=True) as p,
                    A.each("q", real=True) as q,
                    A.each("z", real=True) as z,
                ):
                    mixed = dot(self._mix(p, u, q, v), z)
                    self.linear = A.assume(equal(mixed, p * dot(u, z) + q * dot(v, z)))

    def mix(self, p, u, q, v):
        self.parts[vector := self._mix(p, u, q, v)] = p, u, q, v
        return vector

    def expand(self, x, y):
        """The axioms that write dot(x, y) out."""
        if x in self.parts:
            p, u, q, v = self.parts[x]
            return [self.linear(u, v, p, q, y), *self.expand(u, y), *self.expand(v, y)]
        return [self.symmetric(x, y), *(self.expand(y, x) if y in self.parts else ())]

    def square(self, x):
        """The reasons why dot(x, x), written out, is at least 0."""
        return [self.positive(x), *self.expand(x, x)]


def every_h_gives_a_lower_bound():
    A = Argument()
    X, (f, h, a, c) = Space(A), map(A.real, ("f", "h", "a", "c"))
    dot, (y, J, w, g) = X.dot, map(A.function, "yJwg")
    unit = A.assume(equal(dot(h, h), 1))
    A.assume(c >= 0)
    with A.each("eps", real=True) as eps, A.suppose(eps > 0):
        gap, terms = X.mix(1, f, -1, y(eps)), J(eps)
        near = A.assume(dot(gap, gap) <= eps**2)
        (
            A.have(is_integer(terms), A.assume(is_integer(terms))),
            A.have(terms >= 0, A.assume(terms >= 0)),
        )
        V = sum_of(lambda j: abs(w(eps, j)), 1, terms)
        product = sum_of(lambda j: w(eps, j) * dot(g(eps, j), h), 1, terms)
        cheap, is_y = A.assume(a >= V), A.assume(equal(dot(y(eps), h), product))
        with A.each("j", 1, terms) as j:
            weight, overlap = w(eps, j), dot(g(eps, j), h)
            small = A.assume(abs(overlap) <= c)
            sides = [A.have(e * overlap <= c, small) for e in (1, -1)]
            small = A.have(abs(weight * overlap) <= c * abs(weight), *sides, cases=[weight < 0])
        triangle = A.termwise(abs(product) <= c * V, small)
        sides = []
        for e in 1, -1:
            moved = X.mix(1, gap, -e * eps, h)
            short = A.have(
                eps * e * dot(gap, h) <= eps**2, near, unit, *X.square(moved), *X.expand(gap, gap)
            )
            short = A.have(e * dot(gap, h) <= eps, short)
            mixed = A.have(e * product <= c * a, triangle, cheap)
            sides.append(
                A.have(e * dot(f, h) <= a * c + eps, short, mixed, is_y, *X.expand(gap, h))
            )
        almost = A.have(abs(dot(f, h)) <= a * c + eps, *sides)
    excess = abs(dot(f, h)) - a * c
    return A.conclude(A.have(abs(dot(f, h)) <= a * c, almost(excess / 2), cases=[excess > 0]))


def some_h_is_as_good_as_b():
    A = Argument()
    X, (f, y, g0, b, B, D) = Space(A), map(A.real, ("f", "y", "g0", "b", "B", "D"))
    dot, in_G, in_hull = X.dot, A.function("G"), A.function("hull")
    A.assume(b > 0), A.assume(D > 0), A.assume(equal(in_G(g0), 1)), A.assume(dot(g0, g0) > 0)
    with A.each("g", real=True) as g, A.suppose(equal(in_G(g), 1)):
        bounded = A.assume(dot(g, g) <= B)
    with A.each("x", real=True) as x, A.suppose(equal(in_hull(x), 1)):
        far = A.assume(dot(X.mix(1, f, -1, x), X.mix(1, f, -1, x)) >= D)
        with (
            A.each("t", 0, 1, real=True) as t,
            A.each("r", -b, b, real=True) as r,
            A.each("g", real=True) as g,
            A.suppose(equal(in_G(g), 1)),
        ):
            convex = A.assume(equal(in_hull(X.mix(1 - t, x, t * r, g)), 1))

    A.have(B > 0, bounded(g0)), A.have(dot(f, f) >= 0, X.positive(f))
    R, is_R = A.let("R", 3 * (b**2 * B + dot(f, f) + 2 * D))
    A.have(R >= 6 * D, is_R)
    t, is_t = A.let("step", D / (2 * R))
    is_t = A.have(equal(2 * R * t, D), is_t)
    A.have(t > 0, is_t), A.have(t <= 1, is_t)
    h = X.mix(1, f, -1, y)
    A.assume(equal(in_hull(y), 1))
    nearest = A.assume(dot(h, h) <= D + t * D / 2)
    A.have(dot(h, h) <= 2 * D, nearest), A.have(dot(h, h) >= D, far(y))

    weight = b * B + abs(dot(f, g0))
    A.have(weight > 0)
    nudge, is_nudge = A.let("nudge", delta(dot(h, g0), 0) * D / (2 * weight))
    A.have(nudge >= 0, is_nudge)
    slight = A.have(nudge * weight <= D / 2, is_nudge)
    best = X.mix(1, h, nudge, g0)
    outside = A.have(
        equal(dot(best, g0), dot(h, g0) + nudge * dot(g0, g0)), *X.expand(best, g0)[:1]
    )
    with A.suppose(dot(h, g0) >= 0, dot(h, g0) <= 0):
        moved = A.have(dot(best, g0) > 0, outside, A.have(nudge > 0, is_nudge))
    cases = [dot(h, g0) < 0, dot(h, g0) > 0]
    outside = A.have(abs(dot(best, g0)) > 0, outside, is_nudge, moved, cases=cases)

    with A.each("g", real=True) as g, A.suppose(equal(in_G(g), 1)):
        sides = []
        for e in 1, -1:
            way, z = X.mix(e * b, g, -1, y), X.mix(1 - t, y, t * e * b, g)
            squares = X.mix(e * b, g, 1, f), X.mix(e * b, g, -1, h), X.mix(1, f, 1, h)
            three = A.have(
                dot(way, way) <= 3 * (b**2 * dot(g, g) + dot(f, f) + dot(h, h)),
                *X.expand(way, way),
                *(reason for x in squares for reason in X.square(x)),
                *X.expand(h, h),
            )
            short = A.have(
                dot(way, way) <= R, three, is_R, A.have(b**2 * dot(g, g) <= b**2 * B, bounded)
            )
            A.have(equal(in_hull(z), 1), convex(y, t, e * b, g))
            rest = X.mix(1, f, -1, z)
            law = equal(dot(rest, rest), dot(h, h) - 2 * t * dot(h, way) + t**2 * dot(way, way))
            pairs = (rest, rest), (h, h), (h, way), (way, way)
            law = A.have(law, *(reason for pair in pairs for reason in X.expand(*pair)))
            second = A.have(t**2 * dot(way, way) <= t * D / 2, short, is_t)
            flat = A.have(
                dot(h, way) <= D / 2,
                A.have(2 * t * dot(h, way) <= t * D, law, far(z), nearest, second),
            )
            pairs = (h, way), (h, h), (h, g), (h, f)
            apart = A.have(
                e * b * dot(h, g) <= dot(h, f) - D / 2,
                flat,
                *(r for p in pairs for r in X.expand(*p)),
            )
            overlap = A.have(
                e * dot(g0, g) <= B, bounded(g), bounded(g0), *X.square(X.mix(1, g, -e, g0))
            )
            cost = A.have(e * b * dot(g0, g) - dot(g0, f) <= weight, overlap, X.symmetric(f, g0))
            written = X.expand(best, g)[0], X.expand(best, f)[0]
            sides.append(
                A.have(e * b * dot(best, g) <= dot(best, f), apart, cost, slight, *written)
            )
        separates = A.have(b * abs(dot(best, g)) <= dot(best, f), *sides, cases=[dot(best, g) < 0])
    return A.conclude(outside, separates)


@paper.argument("Theorem 2.2")
def duality_in_general():
    r"""For any inner product space, given by its axioms, and any bounded $G$ with a member
    $g_0 \ne 0$; without these the theorem is false. The variation is an infimum and the other side
    a supremum, so they are equal if two things hold.

    First: if $f$ is within each $\varepsilon$ of some $y = \sum w_j g_j$ with $\sum |w_j| \le a$,
    $\|h\| = 1$, and $|g \cdot h| \le c$ on $G$, then $|f \cdot h| \le a c$.

    Second: if $f$ is at a squared distance $D > 0$ from the convex hull of $G(b)$, then some $h$
    that is not orthogonal to $G$ has $b |g \cdot h| \le f \cdot h$ on all of $G$; its length does
    not matter. The paper cites a separation theorem here. We take $h = f - y$ for a $y$ in the hull
    that is nearly nearest, and add a little of $g_0$ if $h$ is orthogonal to it. That the
    supremum is attained for finite $G$ is no part of the theorem, and is not proved here.
    """
    yield "every h gives a lower bound", every_h_gives_a_lower_bound()
    yield "some h is as good as any b below the variation", some_h_is_as_good_as_b()
