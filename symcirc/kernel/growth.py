"""Functions of a large t, held as sums of monomials so that the dominant one can be factored out.

With ℓ = ln t, a monomial is ℓ^b exp(Σ a_k m_k), where the m_k are monomials again. So t is
exp(ℓ), and 2^t is exp(ln 2 · t). A form is Σ c_k m_k. A coefficient is an exact constant, or an
interval that holds, for each t, a number that makes the equation true.

Every step is an identity or an inclusion. Which monomial is called dominant affects only how
tight the result is.
"""

from collections.abc import Iterable
from functools import cache, cmp_to_key, reduce
from typing import NamedTuple, TypeAlias

from flint import fmpq

from symcirc.kernel import constants
from symcirc.kernel.effort import cost, spend
from symcirc.kernel.errors import Rejected, require
from symcirc.kernel.evaluate import Intervals
from symcirc.kernel.gates import EXP, LN, Power
from symcirc.kernel.graph import Node, constant, lift
from symcirc.kernel.interval import Interval
from symcirc.kernel.numbers import ONE, ZERO, exact

Coefficient: TypeAlias = Node | Interval
_TERMS, _FUEL = 10, 200_000


class Monomial(NamedTuple):
    power: fmpq
    exponent: tuple[tuple["Monomial", Node], ...]  # dominant first


Form: TypeAlias = dict[Monomial, Coefficient]  # dominant first
UNIT, LOG = Monomial(ZERO, ()), Monomial(ONE, ())
T = Monomial(ZERO, ((LOG, constant(1)),))


def height(m: Monomial) -> int:
    """How many exponentials are stacked."""
    return max((1 + height(inner) for inner, _ in m.exponent), default=0)


class Growth:
    """Arithmetic on the forms of one tail, at the `working` precision."""

    def __init__(self, tail: Interval) -> None:
        require(tail.above(fmpq(2)), "a tail starts at 2 or later")
        self.logs, self.fuel = LN.enclose(tail), _FUEL
        self.sign = cache(constants.sign)
        self.constant = cache(Intervals({}).walk)
        self.times, self.size = cache(self._times), cache(self._size)
        self._dominance = cmp_to_key(self._compare)

    def _compare(self, m: Monomial, n: Monomial) -> int:
        return self.trend(self.over(n, m))

    def spend(self) -> None:
        spend(32 + cost())
        self.fuel -= 1
        require(self.fuel > 0, "the growth of the function is too intricate")

    def _times(self, m: Monomial, n: Monomial) -> Monomial:
        if m == UNIT or n == UNIT:
            return n if m == UNIT else m
        self.spend()
        merged = dict(m.exponent)
        for inner, a in n.exponent:
            merged[inner] = merged[inner] + a if inner in merged else a
        require(len(merged) <= 2 * _TERMS, "the growth of the function is too intricate")
        kept = sorted((inner for inner, a in merged.items() if self.sign(a)), key=self._dominance)
        return Monomial(m.power + n.power, tuple((inner, merged[inner]) for inner in kept))

    def raised(self, m: Monomial, alpha: Node) -> Monomial:
        power = (alpha * m.power).rational
        if power is None:
            raise Rejected("a logarithm has an irrational power")
        return Monomial(power, tuple((inner, a * alpha) for inner, a in m.exponent))

    def over(self, m: Monomial, n: Monomial) -> Monomial:
        return UNIT if m == n else self.times(m, self.raised(n, constant(-1)))

    def trend(self, m: Monomial) -> int:
        """1 if the monomial grows, -1 if it decays, and 0 if it is 1."""
        return self.sign(m.exponent[0][1] if m.exponent else constant(m.power))

    def interval(self, c: Coefficient) -> Interval:
        return c if isinstance(c, Interval) else self.constant(c)

    def log(self, m: Monomial) -> Form:
        """ln m. Concavity gives ln ℓ = ln ℓ0 + θ (ℓ/ℓ0 - 1) with θ in [0, 1]."""
        parts: list[tuple[Monomial, Coefficient]] = list(m.exponent)
        if m.power:
            start, theta = exact(self.logs.lower), Interval(ZERO, ONE)
            parts.append((UNIT, (LN.enclose(Interval.point(start)) - theta) * m.power))
            parts.append((LOG, theta * (m.power / start)))
        return self.collect(parts)

    def _size(self, m: Monomial) -> Interval:
        """The values of a monomial on the tail."""
        self.spend()
        if not m.exponent:
            return Power(constant(m.power)).enclose(self.logs) if m.power else Interval.point(ONE)
        log = self.log(m)
        plain = self._total(log)
        return EXP.enclose(self.values(log).meet(plain) or plain)

    def _total(self, u: Form) -> Interval:
        parts = (self.interval(c) * self.size(m) for m, c in u.items())
        return reduce(Interval.__add__, parts, Interval.point(ZERO))

    def values(self, u: Form) -> Interval:
        """The values of a form: its dominant monomial times what is left."""
        lead, rest = self.factored(u)
        return (self.size(lead) * self._total(rest)).shortened()

    def factored(self, u: Form) -> tuple[Monomial, Form]:
        lead = next(iter(u), UNIT)
        return lead, self.collect((self.over(m, lead), c) for m, c in u.items())

    def collect(self, parts: Iterable[tuple[Monomial, Coefficient]]) -> Form:
        """The sum of the parts. The smallest are absorbed into the last term that is kept."""
        merged: Form = {}
        for m, c in parts:
            self.spend()
            merged[m] = self._add(merged[m], c) if m in merged else c
        zeros = (constant(0), Interval.point(ZERO))
        ranked = sorted((m for m, c in merged.items() if c not in zeros), key=self._dominance)
        result = {m: merged[m] for m in ranked[:_TERMS]}
        for m in ranked[_TERMS:]:
            last = ranked[_TERMS - 1]
            share = self.interval(merged[m]) * self.size(self.over(m, last))
            result[last] = self._add(result[last], share)
        return result

    def _add(self, a: Coefficient, b: Coefficient) -> Coefficient:
        if isinstance(a, Node) and isinstance(b, Node):
            return a + b
        return (self.interval(a) + self.interval(b)).shortened()

    def _scale(self, a: Coefficient, b: Coefficient) -> Coefficient:
        if isinstance(a, Node) and isinstance(b, Node):
            return a * b
        return (self.interval(a) * self.interval(b)).shortened()

    def number(self, c: Coefficient | fmpq | int) -> Form:
        return self.collect([(UNIT, c if isinstance(c, Interval) else lift(c))])

    def add(self, *forms: Form) -> Form:
        return self.collect(part for form in forms for part in form.items())

    def multiply(self, u: Form, v: Form) -> Form:
        return self.collect(
            (self.times(m, n), self._scale(a, b)) for m, a in u.items() for n, b in v.items()
        )
