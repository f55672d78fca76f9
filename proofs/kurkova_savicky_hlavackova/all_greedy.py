"""Theorems 2.1 and 2.6 and their corollaries: the best next term does as well as a random one."""

from proofs.kurkova_savicky_hlavackova import paper
from proofs.lemmas import assume_between, by_squares, logarithms, norm, one_term
from symcirc import Argument, equal, exp, ln, sqrt
from symcirc.arguments import cite, exchange, sum_of


class Mixture:
    """A convex combination mu = Σ p(j) g(j, ·) of J vectors, each with m coordinates."""

    def __init__(self, A):
        self.A, self.J, self.m, self.n = A, A.integer("J", 1), A.integer("m", 1), A.integer("n", 1)
        self.p, self.g, self.mu = p, g, mu = [A.function(name) for name in ("p", "g", "mu")]
        self.one = A.assume(equal(sum_of(p, 1, self.J), 1))
        with A.each("j", 1, self.J) as j:
            self.weight = A.assume(p(j) >= 0)
        with A.each("x", 1, self.m) as x:
            self.mean = A.assume(equal(mu(x), self.average(lambda j: g(j, x))))

    def average(self, term):
        return sum_of(lambda j: self.p(j) * term(j), 1, self.J)

    def summed(self, term):
        return sum_of(term, 1, self.m)

    def affine(self, term, x, offset, slope, by=lambda j: ()):
        """If term(j) = offset + slope g(j, x), its average is offset + slope mu(x)."""
        A, mean = self.A, self.average(lambda j: self.g(j, x))
        spread = equal(self.average(term), offset * sum_of(self.p, 1, self.J) + slope * mean)
        linear = A.termwise(spread, by, over=(1, self.J))
        claim = equal(self.average(term), offset + slope * self.mu(x))
        return A.have(claim, linear, self.one, self.mean(x))

    def least(self, value, term, bound, each_j, each_x):
        """A value below every Σ_x term(j, x) is below the sum of bounds on their averages."""
        A, rows, columns = self.A, (1, self.J), (1, self.m)
        mean = self.average(lambda j: self.summed(lambda x: term(j, x)))
        below = A.termwise(
            value * sum_of(self.p, *rows) <= mean, lambda j: [self.weight(j), each_j(j)], over=rows
        )
        means = self.summed(lambda x: self.average(lambda j: term(j, x)))
        above = A.termwise(means <= self.summed(bound), each_x)
        swapped = exchange(A, self.p, term, lambda x: 1, rows, columns)
        return A.have(value <= self.summed(bound), below, above, swapped, self.one)

    def choose(self, name, cost):
        """Choices c(1), ..., c(n), each of which makes Σ_x cost(drift) as small as it can."""
        A, c = self.A, self.A.function(name)

        def total(k, x):
            return sum_of(lambda t: self.g(c(t), x), 1, k)

        def drift(k, x):
            return total(k, x) - k * self.mu(x)

        def after(k, j, x):
            return drift(k - 1, x) + self.g(j, x) - self.mu(x)

        with A.each("k", 1, self.n) as k:
            assume_between(A, c(k), 1, self.J)
            with A.each("j", 1, self.J) as j:
                other = self.summed(lambda x: cost(after(k, j, x)))
                best = A.assume(self.summed(lambda x: cost(drift(k, x))) <= other)
        return total, drift, after, best

    def jones_barron(self, b2, bounded, scale=1):
        """The error of n terms for scale * mu, and its bound, if each |g(j, ·)|^2 <= b2."""
        A, g, mu, n, summed = self.A, self.g, self.mu, self.n, self.summed
        total, drift, after, best = self.choose("c", lambda y: y**2)
        variance = b2 - summed(lambda x: mu(x) ** 2)

        def length(k):
            return summed(lambda x: drift(k, x) ** 2)

        def one_more(k):
            def term(j, x):
                return after(k, j, x) ** 2 - g(j, x) ** 2

            def bound(x):
                return drift(k - 1, x) ** 2 - mu(x) ** 2

            def each_j(j):
                terms = summed(lambda x: term(j, x))
                parts = summed(lambda x: after(k, j, x) ** 2) - summed(lambda x: g(j, x) ** 2)
                apart = A.termwise(equal(terms, parts))
                return A.have(length(k) - b2 <= terms, apart, best(k, j), bounded(j))

            def each_x(x):
                shift = drift(k - 1, x) - mu(x)
                return self.affine(lambda j: term(j, x), x, shift**2, 2 * shift)

            apart = A.termwise(equal(summed(bound), length(k - 1) + variance - b2))
            return self.least(length(k) - b2, term, bound, each_j, each_x), apart

        grows = A.induction(
            lambda k: length(k) <= k * variance,
            0,
            n,
            base=lambda: A.termwise(length(0) <= 0),
            by=one_more,
        )

        def error(x):
            return scale * (mu(x) - total(n, x) / n)

        squared = summed(lambda x: error(x) ** 2)
        scaled = A.termwise(equal(n**2 * squared, scale**2 * length(n)))
        bound = A.have(n * squared <= scale**2 * variance, scaled, grows(n), squares=[scale])
        return norm(A, error, self.m), bound

    def signs(self):
        """Assume that every coordinate is 1 or -1."""
        with self.A.each("j", 1, self.J) as j, self.A.each("x", 1, self.m) as x:
            return self.A.assume(equal(abs(self.g(j, x)), 1))

    def uniform(self, signs):
        """The function x -> mu(x) - f_n(x), and a step that bounds it by sqrt(2 ln(2m)/n)."""
        A, g, mu, m, n, summed = self.A, self.g, self.mu, self.m, self.n, self.summed
        A.have(ln(2 * m) > 0, A.law("ln increases")(2, 2 * m))
        rate, is_rate = A.let("rate", sqrt(2 * ln(2 * m) / n))
        A.have(rate > 0, is_rate)
        tuned = A.have(equal(n * rate**2 / 2, ln(2 * m)), is_rate)
        growth = exp(rate**2 / 2)

        def cosh2(y):
            return exp(rate * y) + exp(-rate * y)

        total, drift, after, best = self.choose("u", cosh2)

        with A.each("x", 1, m) as x, A.each("t", real=True) as t, A.each("y", real=True) as y:
            weights, mean = sum_of(self.p, 1, self.J), self.average(lambda j: g(j, x))
            inside = A.termwise(abs(mean) <= weights, lambda j: [self.weight(j), signs(j, x)])
            A.have(mu(x) <= 1, inside, self.one, self.mean(x))
            A.have(mu(x) >= -1, inside, self.one, self.mean(x))
            up, down = exp(t * (1 - mu(x))), exp(-t * (1 + mu(x)))
            offset, slope = exp(t * y) * (up + down) / 2, exp(t * y) * (up - down) / 2

            def moved(sign):
                return exp(t * (y + sign - mu(x)))

            def either(j):
                claim, cases = equal(moved(g(j, x)), offset + slope * g(j, x)), []
                for sign, case in (1, g(j, x) >= 0), (-1, g(j, x) < 0):
                    with A.suppose(case):
                        value = A.have(equal(g(j, x), sign), signs(j, x))
                        cases.append(A.have(claim, value, A.rewrite(moved, value)))
                return A.have(claim, *cases, cases=[g(j, x) >= 0])

            exact = self.affine(lambda j: moved(g(j, x)), x, offset, slope, either)
            claim = self.average(lambda j: moved(g(j, x))) <= exp(t * y) * exp(t**2 / 2)
            chernoff = A.have(claim, exact, cite.hoeffding()(t, mu(x)))

        def potential(k):
            return summed(lambda x: cosh2(drift(k, x)))

        def one_more(k):
            def term(j, x):
                return cosh2(after(k, j, x))

            def bound(x):
                return growth * cosh2(drift(k - 1, x))

            def each_x(x):
                up, down = (
                    self.average(lambda j, t=t: exp(t * after(k, j, x))) for t in (rate, -rate)
                )
                apart = A.termwise(equal(self.average(lambda j: term(j, x)), up + down))
                return apart, *(chernoff(x, t, drift(k - 1, x)) for t in (rate, -rate))

            least = self.least(potential(k), term, bound, lambda j: best(k, j), each_x)
            return least, A.termwise(equal(summed(bound), growth * potential(k - 1)))

        grows = A.induction(
            lambda k: potential(k) <= 2 * m * exp(k * rate**2 / 2),
            0,
            n,
            base=lambda: A.termwise(
                potential(0) <= 2 * m,
                lambda x: A.rewrite(cosh2, A.have(equal(drift(0, x), 0))),
            ),
            by=one_more,
        )
        ceiling = A.have(
            equal(exp(n * rate**2 / 2), 2 * m),
            A.rewrite(exp, tuned),
            A.have(equal(exp(ln(2 * m)), 2 * m)),
        )
        ceiling = A.have(potential(n) <= exp(n * rate**2), grows(n), ceiling)

        def error(x):
            return mu(x) - total(n, x) / n

        with A.each("x", 1, m) as x:
            one = one_term(A, lambda y: cosh2(drift(n, y)), x, m)
            one = A.have(cosh2(drift(n, x)) <= exp(n * rate**2), one, ceiling)
            sides = [logarithms(A, t * drift(n, x), n * rate**2, one) for t in (rate, -rate)]
            sides = [
                A.have(e * drift(n, x) <= n * rate, s) for e, s in zip((1, -1), sides, strict=True)
            ]
            close = A.have(abs(error(x)) <= rate, *sides, cases=[error(x) < 0])
        return error, rate, is_rate, close

    def uniformly_within(self, V, signs, factor, *reasons):
        """The error, and |V mu - f_n| <= V factor, if the reasons give factor^2 >= 2 ln(2m)/n."""
        A = self.A
        error, rate, is_rate, close = self.uniform(signs)
        enough = by_squares(A, rate, factor, is_rate, *reasons)
        with A.each("x", 1, self.m) as x:
            return error, A.have(
                V * abs(error(x)) <= V * factor, A.have(abs(error(x)) <= factor, close, enough)
            )


@paper.argument("Theorem 2.1")
def jones_barron_in_general():
    r"""An $f$ in the convex hull is $\sum_{j \le J} p_j g_j$, and we take orthonormal coordinates
    in the span of these $g_j$; the certificate calls $f$ mu. Let each $c_k \le J$ in turn be an
    index that makes $\|\sum_{t \le k} (g_{c_t} - f)\|$ least, and $f_n$ the mean of the first $n$
    vectors so chosen. Then $\|f - f_n\| \le \sqrt{(b^2 - \|f\|^2)/n}$, by induction on $k$.
    """
    A = Argument()
    f, b = Mixture(A), A.real("b", 0)
    with A.each("j", 1, f.J) as j:
        bounded = A.assume(f.summed(lambda x: f.g(j, x) ** 2) <= b**2)
    error, bound = f.jones_barron(b**2, bounded)
    variance = (b**2 - f.summed(lambda x: f.mu(x) ** 2)) / f.n
    A.have(variance >= 0, bound)
    yield "for all G, f and n", A.conclude(by_squares(A, error, sqrt(variance), bound))


@paper.argument("Corollary 2.5")
def variation_bound_in_general():
    r"""For $f \ne 0$ and any representation $f = \sum_{j \le J} w_j g_j$ by unit vectors, with
    $V = \sum |w_j|$. For finite $G$ one such $V$ is the variation (Proposition 2.3); for infinite
    $G$ the corollary is false as printed. As in the paper, write $f = V \mu$ with $\mu$ a convex
    combination of the $\pm g_j$, so that $V(f^0) = V / \|f\|$. With the choices of Theorem 2.1,
    $\|f - f_n\| \le \frac{V}{\sqrt n} \sqrt{1 - \|\mu\|^2}$, and $\|\mu\| = 1 / V(f^0)$.
    """
    A = Argument()
    f, V = Mixture(A), A.real("V")
    A.assume(V > 0)
    with A.each("j", 1, f.J) as j:
        unit = A.assume(equal(f.summed(lambda x: f.g(j, x) ** 2), 1))
    error, bound = f.jones_barron(1, unit, scale=V)
    variance = 1 - f.summed(lambda x: f.mu(x) ** 2)
    A.have(variance >= 0, A.have(V**2 * variance >= 0, bound))
    corollary = by_squares(A, error, V / sqrt(f.n) * sqrt(variance), bound)
    yield "for all finite G, f and n", A.conclude(corollary)


@paper.argument("Theorem 2.6")
def uniform_bound_in_general():
    r"""Take any representation $f = V \mu$, with $V \ge 0$ and $\mu$ a convex combination of
    vectors of signs from $\pm G$. By Proposition 2.3 one such $V$ is $V(f, G)$, and then
    $V(f, G^0) = V \sqrt m$. Let each choice in turn make
    $\sum_x \cosh(\lambda \sum_{t \le k} (g_{u_t} - \mu)(x))$ least, where
    $\lambda = \sqrt{2 \ln(2m) / n}$, and let $f_n$ be $V$ times the mean of the vectors chosen.
    Then the bound holds in every coordinate, and so does the $l_2$ bound that follows from it.
    """
    A = Argument()
    f, V = Mixture(A), A.real("V", 0)
    factor = sqrt(f.m) / sqrt(f.n) * sqrt(2 * ln(2 * f.m) / f.m)
    error, uniform = f.uniformly_within(V, f.signs(), factor)

    def square(x):
        sides = [A.have(e * V * error(x) <= V * factor, uniform(x)) for e in (1, -1)]
        return A.have((V * error(x)) ** 2 <= (V * factor) ** 2, *sides)

    squares = A.induction(
        lambda k: sum_of(lambda x: (V * error(x)) ** 2, 1, k) <= k * (V * factor) ** 2,
        0,
        f.m,
        by=square,
    )
    bound = V * sqrt(f.m) / sqrt(f.n) * sqrt(2 * ln(2 * f.m))
    mean_square = by_squares(A, norm(A, lambda x: V * error(x), f.m), bound, squares(f.m))
    yield "for all G, f, m and n", A.conclude(uniform, mean_square)


@paper.argument("Corollary 3.1")
def half_spaces_in_general():
    r"""As for Theorem 2.6, with $m = 2^d$ points. The half-spaces are vectors of signs, and
    $V(f, H_d^0) = V \sqrt m$. The two approximants come from the choices of Theorems 2.1 and 2.6.
    """
    A = Argument()
    f, V, d = Mixture(A), A.real("V", 0), A.integer("d", 1)
    m, n, signs = f.m, f.n, f.signs()
    cube = A.assume(equal(m, 2**d))
    with A.each("j", 1, f.J) as j:
        length = A.termwise(f.summed(lambda x: f.g(j, x) ** 2) <= m, lambda x: signs(j, x))
    error, bound = f.jones_barron(m, length, scale=V)
    norm(A, f.mu, m)
    bound = A.have(n * error**2 <= V**2 * m, bound, squares=[V])
    mean_square = by_squares(A, error, V * sqrt(m) / sqrt(n), bound)
    bits = A.have(
        equal(ln(2 * m), (d + 1) * ln(2)),
        A.law("ln of a product")(2, m),
        A.rewrite(ln, cube),
        A.law("ln of exp")(d * ln(2)),
    )
    A.have((d + 1) * 2 * ln(2) / m >= 0)
    factor = sqrt(m) / sqrt(n) * sqrt((d + 1) * 2 * ln(2) / m)
    yield (
        "for all d, f and n",
        A.conclude(mean_square, f.uniformly_within(V, signs, factor, bits)[1]),
    )
