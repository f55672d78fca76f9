"""Lemma 2.4 in every dimension."""

from proofs.kurkova_savicky_hlavackova import paper
from proofs.lemmas import assume_between, one_term
from symcirc import Argument, equal, maximum
from symcirc.arguments import between, delta, sum_of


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
