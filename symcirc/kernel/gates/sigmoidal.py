"""The S-shaped gates: tanh, the standard sigmoid and erf.

Each `disc` states a bound on |g(c + w) - g(c)| for complex |w| <= r.
"""

from flint import arb, arb_series, fmpq

from symcirc.kernel.effort import cost, spend
from symcirc.kernel.errors import require
from symcirc.kernel.gates.base import Increasing, centred, spread
from symcirc.kernel.gates.circular import PI
from symcirc.kernel.gates.exponential import EXP
from symcirc.kernel.graph import Node
from symcirc.kernel.interval import Interval
from symcirc.kernel.numbers import HALF, ONE, ZERO


def _tanh_spread(c: arb, r: arb) -> arb:
    """tanh(c + w) - tanh c = sinh w / (cosh c cosh(c + w)), and |sinh w| <= sinh r.

    Also |cosh(x + iy)|² = sinh² x + cos² y, where |x| >= |c| - r and |y| <= r. So there is no
    pole if r < |c| or r < π/2.
    """
    gap = abs(c) - r
    least = gap.sinh() ** 2 if gap > 0 else arb(0)
    if r < 1.57:
        least += r.cos() ** 2
    require(least > 0, "tanh or the sigmoid has a complex pole nearby")
    return r.sinh() / (c.cosh() * least.sqrt())


class Tanh(Increasing):
    kind = sympy = "tanh"
    latex = r"\tanh"
    image, exact = Interval(-ONE, ONE, True, True), ((ZERO, ZERO),)

    def value(self, u: arb) -> arb:
        return u.tanh()

    def disc(self, u: arb) -> arb:
        c, r = spread(u)
        return centred(c.tanh(), _tanh_spread(c, r))

    def series(self, u: arb_series) -> arb_series:
        return 2 * SIGMOID.series(2 * u) - 1

    def derivative(self, u: Node) -> Node:
        return 1 - self(u) ** 2


class Sigmoid(Increasing):
    """1 / (1 + e^-u). The form is chosen by the sign of u, so that e^±u stays small."""

    kind, latex = "sigmoid", r"\sigma"
    image, exact = Interval(ZERO, ONE, True, True), ((ZERO, HALF),)

    def value(self, u: arb) -> arb:
        if u < 0:
            small = u.exp()
            return small / (1 + small)
        return 1 / (1 + (-u).exp())

    def disc(self, u: arb) -> arb:
        """The sigmoid is (1 + tanh(u/2)) / 2."""
        c, r = spread(u)
        return centred(self.value(c), _tanh_spread(c / 2, r / 2) / 2)

    def series(self, u: arb_series) -> arb_series:
        mirrored = u[0] < 0
        denominator = 1 + (u if mirrored else -u).exp()
        require(denominator[0] > 0, "the sigmoid's argument is too uncertain")
        return 1 - denominator.inv() if mirrored else denominator.inv()

    def derivative(self, u: Node) -> Node:
        return self(u) * self(-u)


class Erf(Increasing):
    kind = sympy = "erf"
    latex = r"\operatorname{erf}"
    image, exact = Interval(-ONE, ONE, True, True), ((ZERO, ZERO),)

    def value(self, u: arb) -> arb:
        spend(8 * cost())
        return u.erf()

    def disc(self, u: arb) -> arb:
        """At most r max |erf'|, where |erf' z| = 2 exp(-Re z²) / √π.

        On the disc, Re z² >= c²/2 - r² always, and Re z² >= (|c| - r)² when 2r <= |c|.
        """
        c, r = spread(u)
        gap = abs(c) - r
        least = gap * gap if r <= gap else c * c / 2 - r * r
        return centred(self.value(c), 2 * r * (-least).exp() / arb.const_sqrt_pi())

    def series(self, u: arb_series) -> arb_series:
        spend(8 * cost())
        return u.erf()

    def derivative(self, u: Node) -> Node:
        return EXP(-(u**2)) * (2 * PI ** fmpq(-1, 2))


TANH, SIGMOID, ERF = Tanh(), Sigmoid(), Erf()
