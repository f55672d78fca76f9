"""Polynomials of known sign, each with the record of how it follows from the premises."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property, reduce

from flint import fmpq

from symcirc.kernel.numbers import ONE
from symcirc.search.deduction.cone import Kind
from symcirc.search.deduction.sparse import (
    UNIT,
    Poly,
    atoms_of,
    leading,
    monomial,
    plus,
    ratio,
    times,
)

Ideal = dict[int, Poly]  # a multiplier for each of some equations, by their numbers


def merged(parts: Iterable[tuple[Poly, Ideal]]) -> Ideal:
    total: Ideal = {}
    for scale, ideal in parts:
        for number, poly in ideal.items():
            total[number] = plus(total.get(number, {}), times(scale, poly))
    return total


@dataclass(frozen=True, eq=False)
class Row:
    """poly = root^2 * Π factors + Σ ideal[n] * equation n. A row of kind zero has only the sum.

    The record is worked out only for the few rows that end up in a witness.
    """

    poly: Poly
    kind: Kind
    factors: tuple[int, ...] = ()
    root: Poly | None = None
    history: Callable[[], tuple[Poly, Ideal]] | None = None

    @cached_property
    def record(self) -> tuple[Poly, Ideal]:
        """The product, and the multipliers of the sum."""
        return self.history() if self.history else (self.poly, {})

    @cached_property
    def atoms(self) -> set[int]:
        return atoms_of(self.poly)

    @classmethod
    def premise(cls, number: int, poly: Poly, kind: Kind) -> "Row":
        if kind is Kind.ZERO:
            return cls(poly, kind, history=lambda: ({}, {number: UNIT}))
        return cls(poly, kind, (number,))

    @classmethod
    def square(cls, root: Poly) -> "Row":
        return cls(times(root, root), Kind.NONNEGATIVE, root=root)

    def __mul__(self, other: "Row") -> "Row":
        def history() -> tuple[Poly, Ideal]:
            (mine, ideal), (theirs, other_ideal) = self.record, other.record
            return times(mine, theirs), merged([(other.poly, ideal), (mine, other_ideal)])

        both = self is other and self.kind is Kind.NONZERO
        root = times(self.root, other.root) if self.root and other.root else self.root or other.root
        kind = Kind.POSITIVE if both else min(self.kind, other.kind)
        return Row(times(self.poly, other.poly), kind, self.factors + other.factors, root, history)

    def plus(self, scale: Poly, equation: "Row") -> "Row":
        def history() -> tuple[Poly, Ideal]:
            return self.record[0], merged([(UNIT, self.record[1]), (scale, equation.record[1])])

        poly = plus(self.poly, times(scale, equation.poly))
        return Row(poly, self.kind, self.factors, self.root, history)


ONE_ROW, NO_ROW = Row(UNIT, Kind.POSITIVE), Row({}, Kind.ZERO)


@dataclass(frozen=True)
class Pivot:
    """An equation that lowers the degree in one atom. Its leading coefficient times `cofactor`
    is the polynomial of the positive row `scale`.
    """

    equation: Row
    atom: int
    power: int
    scale: Row
    cofactor: Poly

    def __call__(self, row: Row) -> Row:
        while self.atom in row.atoms and (top := leading(row.poly, self.atom))[0] >= self.power:
            shift = {monomial(self.atom, top[0] - self.power): -ONE}
            row = row if self.scale is ONE_ROW else row * self.scale
            row = row.plus(times(times(top[1], shift), self.cofactor), self.equation)
        return row


def _as_multiple(lead: Poly, rows: list[Row]) -> tuple[Row, Poly] | None:
    """A positive row that is a multiple of `lead`, and the multiplier."""
    for row in rows:
        if row.kind >= Kind.NONZERO and row.atoms == atoms_of(lead):
            power = row
            for _ in range(4):
                if (q := ratio(power.poly, lead)) is not None:
                    if row.kind is Kind.POSITIVE:
                        return power, {0: q}
                    return power * power, times(power.poly, {0: q})
                power = power * row
    return None


def _pivot(
    equation: Row, rows: list[Row], last: set[int], clearing: bool, subject: Poly
) -> Pivot | None:
    tops = [(atom, *leading(equation.poly, atom)) for atom in sorted(equation.atoms)[::-1]]
    if clearing:
        for atom, power, lead in sorted(tops, key=lambda top: top[0] not in last):
            found = (ONE_ROW, {0: 1 / lead[0]}) if lead.keys() == {0} else _as_multiple(lead, rows)
            if found and atom in last:
                return Pivot(equation, atom, power, *found)
    elif not _defining(equation.poly, last):
        for atom, power, lead in sorted(tops, key=lambda top: subject != {monomial(top[0]): ONE}):
            if power == 1 and lead.keys() == {0} and atom not in last:
                return Pivot(equation, atom, 1, ONE_ROW, {0: 1 / lead[0]})
    return None


def _defining(poly: Poly, last: set[int]) -> bool:
    """Whether an equation may be the one that defines its last atom, a root or an inverse."""
    atom = max(atoms_of(poly), default=0)
    power, lead = leading(poly, atom)
    return atom in last and (power > 1 or lead.keys() != {0})


def eliminated(
    rows: list[Row], lefts: list[Poly], last: set[int], clearing: bool
) -> tuple[list[Row], list[Pivot]]:
    """Use equations to remove atoms, and return too the pivots that products will need again.

    The atoms in `last` are roots and inverses. They go only when `clearing`, and the others only
    when not. An equation is solved for its left side if it can be.
    """
    rows, again = list(rows), list[Pivot]()
    equations = [i for i, row in enumerate(rows) if row.kind is Kind.ZERO and row.poly]
    for index in sorted(equations, key=lambda i: not _defining(rows[i].poly, last)):
        if pivot := _pivot(rows[index], rows, last, clearing, lefts[index]):
            rows = [row if i == index else pivot(row) for i, row in enumerate(rows)]
            if pivot.power == 1:
                rows[index] = NO_ROW
            else:
                last = last - {pivot.atom}
                again.append(pivot)
    return [reduced(row, again) for row in rows], again


def reduced(row: Row, pivots: Iterable[Pivot]) -> Row:
    return reduce(lambda rest, pivot: pivot(rest), pivots, row)


def normal(poly: Poly) -> frozenset[tuple[int, object, object]]:
    """The same for all positive multiples of a polynomial."""
    size = abs(poly[max(poly)]) if poly else fmpq(1)
    return frozenset((term, (q := c / size).p, q.q) for term, c in poly.items())
