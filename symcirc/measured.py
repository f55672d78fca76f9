"""Results that are one certified number."""

from dataclasses import dataclass

from symcirc.kernel.certificate import Certificate
from symcirc.kernel.claims import Measure
from symcirc.kernel.facts import Fact
from symcirc.kernel.graph import Node
from symcirc.kernel.interval import Interval
from symcirc.kernel.numbers import INF, Extended
from symcirc.quantity import Quantity


@dataclass(frozen=True, eq=False, repr=False)
class Measured:
    """A number between the rationals `lower` and `upper`. Comparing it builds a claim."""

    fact: Fact[Measure]

    @property
    def lower(self) -> Extended:
        return _rational(self.fact.claim.lower, -INF)

    @property
    def upper(self) -> Extended:
        return _rational(self.fact.claim.upper, INF)

    @property
    def certificate(self) -> Certificate:
        return Certificate(self.fact)

    @property
    def quantity(self) -> Quantity:
        return Quantity.measured(self.fact)

    def __lt__(self, other: object) -> object:
        return self.quantity < other

    def __le__(self, other: object) -> object:
        return self.quantity <= other

    def __ge__(self, other: object) -> object:
        return self.quantity >= other

    def __gt__(self, other: object) -> object:
        return self.quantity > other

    def __repr__(self) -> str:
        return f"<{self.fact.claim.subject.label} in {Interval(self.lower, self.upper).rounded()}>"


def _rational(end: Node | None, otherwise: Extended) -> Extended:
    return otherwise if end is None or end.rational is None else end.rational
