"""Proposition 2.3 and Lemma 2.4 in every dimension."""

from proofs.kurkova_savicky_hlavackova import paper
from proofs.lemmas import assume_between, one_term
from symcirc import Argument, equal, maximum, signum
from symcirc.arguments import between, delta, exchange, pick_out, sum_of, swap
from symcirc.paper import cited


def finite_set():
    """An argument about n vectors g(j, ·), with the coordinate x of a combination, and its cost."""
    A = Argument()
    n, g, x = A.integer("n", 1), A.function("g"), A.integer("x")

    def combined(w):
        return sum_of(lambda j: w(j) * g(j, x), 1, n)

    def cost(w):
        return sum_of(lambda j: abs(w(j)), 1, n)

    return A, n, lambda j: g(j, x), combined, cost


def the_hull_is_cheap():
    A, n, g, combined, cost = finite_set()
    T, a = A.integer("T", 1), A.real("a")
    p, r, c = map(A.function, "prc")
    one = A.assume(equal(sum_of(p, 1, T), 1))

    def share(t):
        return p(t) * r(t)

    def goes(t, j):
        return delta(j, c(t))

    def w(j):
        return sum_of(lambda t: share(t) * goes(t, j), 1, T)

    def room(t, j):
        return goes(t, j) * a * p(t)

    with A.each("t", 1, T) as t:
        given = A.assume(p(t) >= 0), A.assume(abs(r(t)) <= a)
        for condition, reason in zip(
            between(c(t), 1, n), assume_between(A, c(t), 1, n)(t), strict=True
        ):
            A.have(condition, reason)
        sides = [A.have(e * r(t) <= a, given[1]) for e in (1, -1)]
        small = A.have(abs(share(t)) <= a * p(t), given[0], *sides, cases=[share(t) < 0])
        row = sum_of(lambda j: goes(t, j) * g(j), 1, n)
        picked = A.have(equal(share(t) * row, share(t) * g(c(t))), pick_out(A, g, c(t), 1, n))
        once = pick_out(A, lambda j: a * p(t), c(t), 1, n)

    y = sum_of(lambda t: share(t) * g(c(t)), 1, T)
    rows = sum_of(lambda t: share(t) * sum_of(lambda j: goes(t, j) * g(j), 1, n), 1, T)
    swapped = exchange(A, share, goes, g, (1, T), (1, n))
    same = A.have(equal(combined(w), y), swapped, A.termwise(equal(rows, y), picked))

    def rooms(j):
        return sum_of(lambda t: room(t, j), 1, T)

    def triangle(j):
        return A.termwise(abs(w(j)) <= rooms(j), small, cases=lambda t: [j < c(t), j > c(t)])

    by_terms = sum_of(lambda t: sum_of(lambda j: room(t, j), 1, n), 1, T)
    cheap = A.have(
        cost(w) <= a,
        A.termwise(cost(w) <= sum_of(rooms, 1, n), triangle),
        swap(A, room, (1, T), (1, n)),
        A.termwise(equal(by_terms, a * sum_of(p, 1, T)), once),
        one,
    )
    return A.conclude(same, cheap)


def the_closure_adds_nothing():
    A, n, g, combined, cost = finite_set()
    a, f, v, w = A.real("a"), A.real("f"), A.function("v"), A.function("w")
    size = cost(g)
    A.termwise(size >= 0)
    with A.each("eps", real=True) as eps, A.suppose(eps > 0):

        def near(j):
            return w(eps, j)

        given = A.assume(cost(near) <= a + eps), A.assume(abs(f - combined(near)) <= eps)
        with A.each("j", 1, n) as j:
            close = A.assume(abs(near(j) - v(j)) <= eps)
            sides = [A.have(e * (near(j) - v(j)) <= eps, close) for e in (1, -1)]
            terms = [
                A.have(e * (near(j) - v(j)) * g(j) <= eps * abs(g(j)), *sides, cases=[g(j) < 0])
                for e in (1, -1)
            ]
        dearer = A.induction(
            lambda k: (
                sum_of(lambda j: abs(v(j)), 1, k) <= sum_of(lambda j: abs(near(j)), 1, k) + k * eps
            ),
            0,
            n,
            by=close,
        )
        almost_cheap = A.have(cost(v) - a <= (n + 1) * eps, dearer(n), given[0])
        moved = [
            A.termwise(e * (combined(near) - combined(v)) <= eps * size, term)
            for e, term in zip((1, -1), terms, strict=True)
        ]
        almost_same = A.have(abs(f - combined(v)) <= (size + 1) * eps, *moved, given[1])

    def vanishes(excess, factor, almost):
        with A.suppose(excess > 0):
            eps = excess / (2 * factor)
            A.have(factor > 0), A.have(eps > 0)
            absurd = A.have(excess <= 0, almost(eps))
        return A.have(excess <= 0, absurd, cases=[excess > 0])

    same = A.have(equal(f, combined(v)), vanishes(abs(f - combined(v)), size + 1, almost_same))
    return A.conclude(same, A.have(cost(v) <= a, vanishes(cost(v) - a, n + 1, almost_cheap)))


def a_combination_is_in_the_hull():
    A, n, _, combined, cost = finite_set()
    w, V = A.function("w"), A.real("V")
    total = A.assume(equal(V, cost(w)))
    A.assume(V > 0)

    def p(j):
        return abs(w(j)) / V

    def r(j):
        return V * signum(w(j))

    with A.each("j", 1, n) as j:
        each = A.have(p(j) >= 0), A.have(abs(r(j)) <= V)
    one = A.have(equal(sum_of(p, 1, n), 1), A.termwise(equal(V * sum_of(p, 1, n), cost(w))), total)
    same = A.termwise(equal(combined(lambda j: p(j) * r(j)), combined(w)))
    return A.conclude(*each, one, same)


@paper.argument("Proposition 2.3")
def least_weight_in_general():
    r"""The variation is the infimum of the $a$ for which $f$ is in the closed convex hull of
    $G(a) = \{r g : |r| \le a\}$. We take coordinates in the span of $G$, and x is any one of them.

    First: a member $\sum_t p_t r_t g_{c_t}$ of the convex hull is a combination of weight at most
    $a$. So if $a$ is the variation, then for each $\varepsilon$ some $w$ of weight at most
    $a + \varepsilon$ comes within $\varepsilon$ of $f$, and these $w$ can be taken within
    $\varepsilon$ of a limit $v$. Second: then $v$ represents $f$, with weight at most $a$.

    Third: no representation is lighter, since one of weight $V > 0$ is in the hull of $G(V)$. One
    of weight 0 has $f = 0$, which is in every hull.
    """
    yield "the hull has weight at most a", the_hull_is_cheap()
    yield "so has its closure", the_closure_adds_nothing()
    yield "weight V lies in the hull of G(V)", a_combination_is_in_the_hull()
    yield cited(
        "In finite dimension a bounded sequence has a convergent subsequence (Bolzano and "
        "Weierstrass), and convergence in norm is convergence in each coordinate."
    )


@paper.argument("Lemma 2.4")
def few_terms_in_general():
    r"""Start from the weights $v_0 = w$ of $n$ vectors $g_i$, and make $n$ rounds. A round changes
    nothing if at most $m$ weights are in use. Otherwise the vectors in use are dependent, as
    $\dim X = m$: so $\sum r_i v_i g_i = 0$ for some $r$ that is not 0 and vanishes where $v$ does.
    Take the sign of $r$ that makes $\sum r_i |v_i| \ge 0$, let $r_c$ be the largest $r_i$, and
    multiply each $v_i$ by $1 - r_i / r_c$. The certificate assumes just these choices. It concludes
    that $v_n$ gives the same $f$ in each coordinate $x$, uses at most $m$ vectors, and has
    $\sum |v_i| \le \sum |w_i|$.
    """
    A = Argument()
    n, m = A.integer("n", 1), A.integer("m", 0)
    v, g, r, c = (A.function(name) for name in "vgrc")

    def summed(term):
        return sum_of(term, 1, n)

    def in_use(k, i):
        return 1 - delta(v(k, i), 0)

    def used(k):
        return summed(lambda i: in_use(k, i))

    def cost(k):
        return summed(lambda i: abs(v(k, i)))

    def f(k, x):
        return summed(lambda i: v(k, i) * g(i, x))

    with A.each("k", 1, n) as k:
        crowded = used(k - 1) > m
        with A.suppose(used(k - 1) <= m):
            with A.each("i", 1, n) as i:
                same = A.assume(equal(v(k, i), v(k - 1, i)))
            rests = [A.termwise(q(k) <= q(k - 1), lambda i: same(k, i)) for q in (used, cost)]
            with A.each("x") as x:
                stays = A.termwise(equal(f(k, x), f(k - 1, x)), lambda i: same(k, i))

        with A.suppose(crowded):
            top, slope = r(k, c(k)), summed(lambda i: r(k, i) * abs(v(k - 1, i)))
            chosen, downhill = assume_between(A, c(k), 1, n), A.assume(slope >= 0)
            size = summed(lambda i: abs(r(k, i) * v(k - 1, i)))
            not_zero = A.assume(size > 0)
            with A.each("i", 1, n) as i:
                largest = A.assume(r(k, i) <= top)
                moved = A.assume(equal(top * v(k, i), (top - r(k, i)) * v(k - 1, i)))
                with A.suppose(equal(v(k - 1, i), 0)):
                    supported = A.assume(equal(r(k, i), 0))
            for condition, reason in zip(between(c(k), 1, n), chosen(k), strict=True):
                A.have(condition, reason)

            with A.suppose(top <= 0):
                flat = A.termwise(size <= -slope, largest, cases=lambda i: [v(k - 1, i) < 0])
            divisor = A.have(top > 0, flat, downhill, not_zero, cases=[top <= 0])

            with A.each("x") as x:
                relation = summed(lambda i: r(k, i) * v(k - 1, i) * g(i, x))
                dependent = A.assume(equal(relation, 0))
                linear = A.termwise(equal(top * f(k, x), top * f(k - 1, x) - relation), moved)
                keeps = A.have(equal(f(k, x), f(k - 1, x)), linear, dependent)

            def shrinks(i):
                old, new = v(k - 1, i), v(k, i)
                with A.suppose(old < 0):
                    below = A.have(new <= 0, moved(i), largest(i))
                with A.suppose(old >= 0):
                    above = A.have(new >= 0, moved(i), largest(i))
                claim = top * abs(new) <= (top - r(k, i)) * abs(old)
                return A.have(claim, below, above, moved(i), cases=[old < 0])

            linear = A.termwise(top * cost(k) <= top * cost(k - 1) - slope, shrinks)
            cheaper = A.have(cost(k) <= cost(k - 1), linear, downhill)

            def freed(i):
                return in_use(k - 1, i) - in_use(k, i)

            def none_added(i):
                with A.suppose(v(k - 1, i) >= 0, v(k - 1, i) <= 0):
                    return A.have(equal(v(k, i), 0), moved(i), A.have(equal(v(k - 1, i), 0)))

            old = v(k - 1, c(k))
            gone = A.have(equal(v(k, c(k)), 0), moved(c(k)))
            one = A.have(freed(c(k)) >= 1, gone, supported(c(k)), cases=[old < 0, old > 0])
            apart = A.termwise(equal(summed(freed), used(k - 1) - used(k)))
            fewer = A.have(
                used(k) <= used(k - 1) - 1, one, one_term(A, freed, c(k), n, none_added), apart
            )

    def branch(k):
        return [used(k - 1) > m]

    at_first = A.termwise(used(0) <= n)
    few = A.induction(
        lambda k: used(k) <= maximum(m, n - k),
        0,
        n,
        base=lambda: at_first,
        by=lambda k: [rests[0](k), fewer(k)],
        cases=branch,
    )
    cheap = A.induction(
        lambda k: cost(k) <= cost(0), 0, n, by=lambda k: [rests[1](k), cheaper(k)], cases=branch
    )
    with A.each("x") as x:
        equals = A.induction(
            lambda k: equal(f(k, x), f(0, x)),
            0,
            n,
            by=lambda k: [stays(k, x), keeps(k, x)],
            cases=branch,
        )
        represents = A.have(equal(f(n, x), f(0, x)), equals(n))
    ends = A.have(used(n) <= m, few(n)), A.have(cost(n) <= cost(0), cheap(n))
    yield "a round never divides by 0", A.conclude(divisor)
    yield "for all n, m, g and w", A.conclude(represents, *ends)
    yield cited("In a space of dimension m, more than m vectors are linearly dependent.")
