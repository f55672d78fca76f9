"""Gates defined by a formula in x, such as the rational function (x^3 + 1) / (x^2 + 1)."""

from collections.abc import Sequence
from functools import cached_property
from typing import Self

from flint import arb, arb_series, fmpq

from symcirc.kernel.errors import InputError
from symcirc.kernel.evaluate import Balls, Discs, Intervals, Series, derivative
from symcirc.kernel.gates.base import Gate
from symcirc.kernel.graph import Apply, Node, X, order, substitute
from symcirc.kernel.interval import Interval


class Formula(Gate):
    """It counts as one gate, however many its formula has."""

    kind = "formula"

    def __init__(self, body: Node) -> None:
        if not body.inputs <= {"x"}:
            raise InputError("a gate is a formula in x alone")
        super().__init__((), (body,))
        self.body, self.total, self._nodes = body, body.total, order(body)
        self._nest([n.gate for n in self._nodes if isinstance(n, Apply)], len(self._nodes))

    @classmethod
    def restore(cls, numbers: Sequence[fmpq], formulas: Sequence[Node]) -> Self:
        [], [body] = numbers, formulas
        return cls(body)

    @cached_property
    def name(self) -> str:
        return repr(self.body)

    def definition(self, arg: Node) -> Node:
        return substitute(self.body, {"x": arg}) + arg * 0

    def fold(self, arg: Node) -> Node | None:
        value = self.definition(arg)
        return None if value.rational is None else value

    def enclose(self, u: Interval) -> Interval:
        return Intervals({"x": u}).run(self._nodes, {})[self.body]

    def ball(self, u: arb) -> arb:
        return Balls({"x": u}).run(self._nodes, {})[self.body]

    def disc(self, u: arb) -> arb:
        return Discs({"x": u}).run(self._nodes, {})[self.body]

    def series(self, u: arb_series) -> arb_series:
        return Series({"x": u}).run(self._nodes, {})[self.body]

    def derivative(self, u: Node) -> Node:
        return substitute(derivative(self.body, "x"), {"x": u}) + u * 0


def gate_of(body: Node) -> Gate:
    """The gate that computes a formula in x: a built-in one where the formula is just that."""
    return body.gate if isinstance(body, Apply) and body.args[0] is X else Formula(body)
