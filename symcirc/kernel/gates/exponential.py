"""exp, ln, log2 and the factorial.

Each `disc` states a bound on |g(c + w) - g(c)| for complex |w| <= r.
"""

from flint import arb, arb_series, ctx, fmpq, fmpz

from symcirc.kernel.effort import cost, spend
from symcirc.kernel.errors import require
from symcirc.kernel.gates.base import Gate, Increasing, centred, spread
from symcirc.kernel.graph import Apply, Node, constant, product, terms
from symcirc.kernel.interval import NONNEGATIVE, POSITIVE, Interval
from symcirc.kernel.limits import BITS
from symcirc.kernel.numbers import INF, ONE, ZERO, Infinity, ends, finite


class Exp(Increasing):
    kind = sympy = "exp"
    latex = r"\exp"
    image, exact = POSITIVE, ((ZERO, ONE),)

    def value(self, u: arb) -> arb:
        return u.exp()

    def fold(self, arg: Node) -> Node | None:
        """exp(Σ q ln a) = Π a^q for positive rationals a."""
        weighted, offset = terms(arg)
        bases = [logarithm_of(node) for _, node in weighted]
        if offset or not all(a is not None and a > 0 for a in bases):
            return None
        return product(node.args[0] ** q for q, node in weighted)

    def disc(self, u: arb) -> arb:
        """At most e^c (e^r - 1), since all Taylor coefficients are positive."""
        c, r = spread(u)
        middle = c.exp()
        return centred(middle, middle * r.expm1())

    def series(self, u: arb_series) -> arb_series:
        return u.exp()

    def derivative(self, u: Node) -> Node:
        return self(u)


class Ln(Increasing):
    kind, sympy, latex = "ln", "log", r"\ln"
    total, domain, exact = False, POSITIVE, ((ONE, ZERO),)

    def value(self, u: arb) -> arb:
        return u.log()

    def fold(self, arg: Node) -> Node | None:
        return arg.args[0] if isinstance(arg, Apply) and arg.gate == EXP else super().fold(arg)

    def disc(self, u: arb) -> arb:
        """At most -ln(1 - r/c) when r < c, by the series of ln(1 + w/c)."""
        c, r = spread(u)
        require(r < c, "ln has a branch point nearby")
        return centred(c.log(), (-r / c).log1p())

    def series(self, u: arb_series) -> arb_series:
        require(u[0] > 0, "ln has a branch point nearby")
        return u.log()

    def derivative(self, u: Node) -> Node:
        return u**-1


class Log2(Increasing):
    """The binary logarithm, which is exact at the powers of two."""

    kind, latex = "log2", r"\log_2"
    total, domain = False, POSITIVE

    def value(self, u: arb) -> arb:
        return u.log() / arb.const_log2()

    def exactly(self, u: fmpq) -> fmpq | None:
        if u <= 0:
            return None
        up, down = u.p.bit_length() - 1, u.q.bit_length() - 1
        return fmpq(up - down) if u.p == 1 << up and u.q == 1 << down else None

    def definition(self, arg: Node) -> Node:
        return LN(arg) / LN(constant(2))

    def disc(self, u: arb) -> arb:
        return LN.disc(u) * (1 / arb.const_log2())

    def series(self, u: arb_series) -> arb_series:
        return LN.series(u) * (1 / arb.const_log2())

    def derivative(self, u: Node) -> Node:
        return LN.derivative(u) / LN(constant(2))


class Factorial(Gate):
    """Γ(u + 1) for u >= 0. It falls from 1 to about 0.8856, and rises from u = 1/2 on."""

    kind = sympy = "factorial"
    total = False

    def fold(self, arg: Node) -> Node | None:
        n = arg.rational
        if n is None or n.q != 1 or n < 0 or n.p * n.p.bit_length() > BITS.most // 4:
            return None
        return constant(fmpq(fmpz.fac_ui(n.p)))

    def enclose(self, u: Interval) -> Interval:
        if not u.within(NONNEGATIVE):
            raise self.undefined()
        assert isinstance(u.lower, fmpq)
        least = fmpq(22, 25)
        lower, upper = ends(_gamma(arb(u.lower + 1)))
        if not u.is_point:
            top = INF if isinstance(u.upper, Infinity) else ends(_gamma(arb(u.upper + 1)))[1]
            lower, upper = lower if 2 * u.lower >= 1 else least, max(upper, top)
        return Interval(max(lower, least), upper)

    def ball(self, u: arb) -> arb:
        return finite(_gamma(u + 1)) if u >= 0 else super().ball(u)

    def disc(self, u: arb) -> arb:
        """|Γ(z)| <= Γ(Re z), and Γ is convex: at most its larger value at an end, plus Γ(c + 1)."""
        c, r = spread(u)
        require(r < c, "the factorial's domain ends nearby")
        return centred(self.ball(c), self.ball(c) + self.ball(c - r).max(self.ball(c + r)))

    def series(self, u: arb_series) -> arb_series:
        require(u[0] > 0, "the factorial's domain ends nearby")
        words = ctx.prec // 64
        spend(32 * cost(terms=ctx.cap) + 4 * ctx.cap**2 + (ctx.cap + words // 8) * words**2)
        return (u + 1).gamma()


def _gamma(u: arb) -> arb:
    spend(2 * (ctx.prec // 64) ** 2)
    return u.gamma()


EXP, LN, LOG2, FACTORIAL = Exp(), Ln(), Log2(), Factorial()


def logarithm_of(node: Node) -> fmpq | None:
    """The rational a, if the node is ln(a)."""
    return node.args[0].rational if isinstance(node, Apply) and node.gate == LN else None
