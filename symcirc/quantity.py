"""Numbers that the kernel has measured, and arithmetic on them."""

import operator
from collections.abc import Callable, Mapping

from symcirc.claims import Claim
from symcirc.formats import values
from symcirc.kernel.claims import Measure, Relation, Sign
from symcirc.kernel.facts import Fact
from symcirc.kernel.gates import ABS
from symcirc.kernel.graph import Node, variable

Operation = Callable[[Node, Node], Node]


class Quantity:
    """A formula in measured numbers, such as ``sc.size(c) + 1``. Comparing one builds a claim.

    Whatever has a ``quantity`` attribute, such as the result of `supnorm`, mixes with these.
    """

    __array_ufunc__ = None

    def __init__(self, node: Node, measures: Mapping[str, Fact[Measure]]) -> None:
        self.node, self.measures = node, measures

    @classmethod
    def measured(cls, fact: Fact[Measure]) -> "Quantity":
        """The subject of a fact."""
        name = f"_{id(fact)}"
        return cls(variable(name), {name: fact})

    @classmethod
    def of(cls, value: values.FunctionLike) -> "Quantity":
        """A quantity, a result that has one, or a constant."""
        value = getattr(value, "quantity", value)
        return value if isinstance(value, Quantity) else cls(values.function(value), {})

    def _join(self, other: object, operation: Operation) -> "Quantity":
        second = Quantity.of(other)
        return Quantity(operation(self.node, second.node), {**self.measures, **second.measures})

    def _claim(self, sign: Sign, other: object) -> Claim:
        second = Quantity.of(other)
        return Claim(Relation(self.node, sign, second.node), {**self.measures, **second.measures})

    def __add__(self, other: object) -> "Quantity":
        return self._join(other, operator.add)

    def __sub__(self, other: object) -> "Quantity":
        return self._join(other, operator.sub)

    def __mul__(self, other: object) -> "Quantity":
        return self._join(other, operator.mul)

    def __truediv__(self, other: object) -> "Quantity":
        return self._join(other, operator.truediv)

    def __pow__(self, other: object) -> "Quantity":
        return self._join(other, operator.pow)

    __radd__, __rmul__ = __add__, __mul__

    def __rsub__(self, other: object) -> "Quantity":
        return Quantity.of(other) - self

    def __rtruediv__(self, other: object) -> "Quantity":
        return Quantity.of(other) / self

    def __rpow__(self, other: object) -> "Quantity":
        return Quantity.of(other) ** self

    def __neg__(self) -> "Quantity":
        return self * -1

    def __abs__(self) -> "Quantity":
        return Quantity(ABS(self.node), self.measures)

    def __lt__(self, other: object) -> Claim:
        return self._claim("<", other)

    def __le__(self, other: object) -> Claim:
        return self._claim("<=", other)

    def __ge__(self, other: object) -> Claim:
        return self._claim(">=", other)

    def __gt__(self, other: object) -> Claim:
        return self._claim(">", other)

    def __eq__(self, other: object) -> Claim:  # type: ignore[override]
        return self._claim("==", other)

    def __ne__(self, other: object) -> Claim:  # type: ignore[override]
        return self._claim("!=", other)

    def __repr__(self) -> str:
        said = "; ".join(str(fact.claim) for fact in self.measures.values())
        return f"<quantity: {said or self.node}>"
