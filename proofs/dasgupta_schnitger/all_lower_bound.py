"""Proposition 3.1(b) for every circuit of linear 1-splines."""

from proofs.dasgupta_schnitger import paper
from proofs.lemmas import assume_between, one_term
from symcirc import Argument, equal, threshold
from symcirc.arguments import between, sum_of, swap


def straight(f, p, x, q):
    """The graph of f at x lies on its chord from p to q."""
    return equal((q - p) * f(x), (q - x) * f(p) + (x - p) * f(q))


@paper.argument("Proposition 3.1(b)")
def linear_splines_in_general():
    r"""For all $s$ and $d$, the error is at least $1 / (2 s^{2(d-1)})$; the constant is ours.

    Gate $v < s$ lies on a level from 1 to $d - 1$ and receives $z_v$, a weighted sum of $x$ and of
    the outputs on lower levels. It puts out $a_v z_v + b_v + c_v |z_v|$, as any linear 1-spline
    does once its knot is moved into the threshold. The sink is a weighted sum of all these.

    In place of the paper's count of knots we follow one interval down. On it, the inputs of the
    next level are linear, so each changes sign in at most one of $s$ equal parts. Take a part in
    which the fewest do: then none does. The certificate assumes only the circuit, these choices and
    the error $\varepsilon$. It ends with the paper's second difference.
    """
    A = Argument()
    s, d, error = A.integer("s", 1), A.integer("d", 1), A.real("epsilon")
    level, W, y, a, b, c = (A.function(name) for name in ("level", "W", "y", "a", "b", "c"))
    slope, bias, left, part = (A.function(name) for name in ("slope", "bias", "left", "part"))
    gates = 1, s - 1

    def fed(v, x):
        return sum_of(lambda u: W(v, u) * y(u, x), *gates)

    def z(v, x):
        """Vertex s is the sink."""
        return slope(v) * x + bias(v) + fed(v, x)

    def width(k):
        return 2 * s**-k

    with A.each("v", *gates) as v:
        levels = assume_between(A, level(v), 1, d - 1)
        with A.each("x", real=True) as x:
            gate = A.assume(equal(y(v, x), a(v) * z(v, x) + b(v) + c(v) * abs(z(v, x))))
        with A.each("u", *gates) as u, A.suppose(level(u) >= level(v)):
            layered = A.assume(equal(W(v, u), 0))
    with A.each("x", -1, 1, real=True) as x:
        approximates = A.assume(abs(z(s, x) - x**2) <= error)

    def mark(k, j):
        return left(k - 1) + j * width(k)

    def change(k, v, i, j):
        """1 if v is on a level up to k and its input differs in sign at two marks."""
        return threshold(k - level(v)) * abs(
            threshold(z(v, mark(k, i))) - threshold(z(v, mark(k, j)))
        )

    def changes(k, j):
        return sum_of(lambda v: change(k, v, j - 1, j), *gates)

    start = A.assume(equal(left(0), -1))
    with A.each("k", 1, d - 1) as k:
        chosen, moved = (
            assume_between(A, part(k), 1, s),
            A.assume(equal(left(k), mark(k, part(k) - 1))),
        )
        with A.each("j", 1, s) as j:
            fewest = A.assume(changes(k, part(k)) <= changes(k, j))
        parts = A.have(equal(s * width(k), width(k - 1)))
        first = A.have(left(k - 1) <= left(k), moved, *chosen())
        last = A.have(left(k) + width(k) <= left(k - 1) + width(k - 1), moved, parts, *chosen())

    def inside(k, p, x, q):
        return left(k) <= p, p <= x, x <= q, q <= left(k) + width(k)

    def linear_input(v, p, x, q, outputs):
        """z_v is straight if, by `outputs(u)`, each output is that has a weight in it."""

        def term(u):
            return A.have(
                straight(lambda t: W(v, u) * y(u, t), p, x, q),
                *outputs(u),
                cases=[level(u) >= level(v)],
            )

        return A.have(
            straight(lambda t: z(v, t), p, x, q),
            A.termwise(straight(lambda t: fed(v, t), p, x, q), term),
        )

    with (
        A.each("zp", real=True) as zp,
        A.each("zx", real=True) as zx,
        A.each("zq", real=True) as zq,
        A.each("p", real=True) as p,
        A.each("x", p, real=True) as x,
        A.each("q", x, real=True) as q,
    ):
        on_line = equal((q - p) * zx, (q - x) * zp + (x - p) * zq)
        with A.suppose(p < q, on_line):
            with A.suppose(zp < 0, zq < 0):
                negative = A.have(zx < 0, A.have(on_line), cases=[zp < zq])
            with A.suppose(zp >= 0, zq >= 0):
                positive = A.have(zx >= 0, A.have(on_line))
            signs = [threshold(value) for value in (zp, zx, zq)]
            once = A.have(
                equal(
                    abs(signs[0] - signs[1]) + abs(signs[1] - signs[2]),
                    abs(signs[0] - signs[2]),
                ),
                negative,
                positive,
                cases=[zp < 0],
            )

    def next_level(k, v, p, x, q):
        below = A.hypothesis
        A.have(width(k) > 0), A.have(equal(s * width(k), width(k - 1)), parts(k))
        (
            A.have(left(k - 1) <= left(k), first(k)),
            A.have(left(k) + width(k) <= left(k - 1) + width(k - 1), last(k)),
        )
        for condition, reason in zip(between(part(k), 1, s), chosen(k), strict=True):
            A.have(condition, reason)

        def on_chord(g, points):
            """For a gate g up to level k, and three points of the interval before."""
            return linear_input(
                g, *points, lambda u: [*levels(g), *levels(u), layered(g, u), below(u, *points)]
            )

        def sign_changes(g, points):
            chord = on_chord(g, points)
            return chord, once(*(z(g, t) for t in points), *points)

        def at_most_once(g):
            with A.suppose(level(g) <= k):

                def one_more(j):
                    (
                        A.have(mark(k, 0) <= mark(k, j - 1)),
                        A.have(mark(k, j) <= left(k - 1) + width(k - 1)),
                    )
                    return sign_changes(g, [mark(k, 0), mark(k, j - 1), mark(k, j)])

                total = A.induction(
                    lambda j: equal(
                        sum_of(lambda i: change(k, g, i - 1, i), 1, j), change(k, g, 0, j)
                    ),
                    0,
                    s,
                    by=one_more,
                )
                low = A.have(sum_of(lambda i: change(k, g, i - 1, i), 1, s) <= 1, total(s))
            with A.suppose(level(g) > k):
                high = A.termwise(sum_of(lambda i: change(k, g, i - 1, i), 1, s) <= 0)
            return A.have(
                sum_of(lambda i: change(k, g, i - 1, i), 1, s) <= 1,
                low,
                high,
                cases=[level(g) <= k],
            )

        few = A.induction(
            lambda g: sum_of(lambda u: sum_of(lambda i: change(k, u, i - 1, i), 1, s), 1, g) <= g,
            0,
            s - 1,
            by=at_most_once,
        )
        least = changes(k, part(k))
        mean = A.induction(
            lambda j: j * least <= sum_of(lambda i: changes(k, i), 1, j),
            0,
            s,
            by=lambda j: fewest(k, j),
        )
        swapped = swap(A, lambda u, i: change(k, u, i - 1, i), gates, (1, s))
        rare = A.have(least < 1, few(s - 1), mean(s), swapped)
        ends = mark(k, part(k) - 1), mark(k, part(k))
        mine = one_term(A, lambda u: change(k, u, part(k) - 1, part(k)), v, s - 1)
        steady = A.have(equal(threshold(z(v, ends[0])), threshold(z(v, ends[1]))), rare, mine)
        A.have(equal(left(k), ends[0]), moved(k))
        sides = []
        for t in p, x, q:
            same = sign_changes(v, [ends[0], t, ends[1]])
            sides.append(A.have(equal(threshold(z(v, t)), threshold(z(v, ends[0]))), steady, *same))
        chord, cases = on_chord(v, [p, x, q]), []
        for case in z(v, ends[0]) < 0, z(v, ends[0]) >= 0:
            with A.suppose(case):
                for t, side in zip((p, x, q), sides, strict=True):
                    A.have(z(v, t) < 0 if not cases else z(v, t) >= 0, side)
                cases.append(
                    A.have(
                        straight(lambda t: y(v, t), p, x, q),
                        chord,
                        *(gate(v, t) for t in (p, x, q)),
                    )
                )
        return A.have(straight(lambda t: y(v, t), p, x, q), *cases, cases=[z(v, ends[0]) < 0])

    linear = A.induction(
        lambda k, v, p, x, q: (
            *between(v, *gates),
            level(v) <= k,
            *inside(k, p, x, q),
            straight(lambda t: y(v, t), p, x, q),
        ),
        0,
        d - 1,
        base=lambda v, p, x, q: levels(v),
        by=next_level,
    )
    bounds = [
        A.induction(lambda k: left(k) >= -1, 0, d - 1, base=lambda: start, by=first),
        A.induction(lambda k: left(k) + width(k) <= 1, 0, d - 1, base=lambda: start, by=last),
    ]
    L, p = width(d - 1), left(d - 1)
    A.have(L > 0), A.have(p >= -1, bounds[0](d - 1)), A.have(p + L <= 1, bounds[1](d - 1))
    points = p, p + L / 2, p + L
    chord = linear_input(s, *points, lambda u: [*levels(u), linear(d - 1, u, *points)])
    flat = A.have(equal(z(s, points[0]) - 2 * z(s, points[1]) + z(s, points[2]), 0), chord)
    bent = A.have(8 * error >= L**2, flat, *map(approximates, points))
    theorem = A.have(error >= s ** (-2 * (d - 1)) / 2, bent)
    yield "for all s, d and circuits", A.conclude(theorem)
