"""Real numbers that the kernel has measured, square roots and all."""

from flint import fmpq

from symcirc.circuit import Circuit
from symcirc.kernel.certificate import Certificate
from symcirc.kernel.claims import Measure
from symcirc.kernel.errors import InputError
from symcirc.kernel.facts import Fact
from symcirc.kernel.graph import Node
from symcirc.kernel.numbers import decimal
from symcirc.kernel.rules.spectra import Norm
from symcirc.quantity import Quantity


def norm_named(p: object) -> Norm:
    """The norm that a user means by 1, 2 or ``"inf"``."""
    names: dict[str, Norm] = {"1": "l1", "2": "l2", "inf": "maximum", "max": "maximum"}
    if str(p) not in names:
        raise InputError(f'the norm is 1, 2 or "inf", not {p!r}')
    return names[str(p)]


def real(constant: Node | None) -> fmpq | Circuit:
    """A constant as an `fmpq` if it is plainly rational, and as an exact formula if not."""
    assert constant is not None
    return Circuit(constant) if constant.rational is None else constant.rational


def _near(value: fmpq | Circuit) -> fmpq:
    return value if isinstance(value, fmpq) else value.enclose().middle


def approximately(value: fmpq | Circuit, digits: int = 6) -> str:
    """A decimal, rounded up."""
    return decimal(_near(value), digits, up=True)


class Measured(Quantity):
    """A measured number. Comparing it builds a claim; `value` is the number itself."""

    def __init__(self, fact: Fact[Measure]) -> None:
        self.quantity = Quantity.measured(fact)
        super().__init__(self.quantity.node, self.quantity.measures)
        self.certificate = Certificate(fact)
        self.lower, self.upper = real(fact.claim.lower), real(fact.claim.upper)
        self._measure = fact.claim

    @property
    def value(self) -> fmpq | Circuit:
        """An `fmpq`, or an exact formula such as ``3*sqrt(2)``."""
        if self._measure.lower is not self._measure.upper:
            raise InputError("only bounds are known for this number: use .lower and .upper")
        return self.upper

    def __float__(self) -> float:
        return float(_near(self.value))

    def __repr__(self) -> str:
        lower, upper = self._measure.lower, self._measure.upper
        shown = upper if lower is upper else f"between {lower} and {upper}"
        return f"<{self._measure.subject.label}: {shown}>"
