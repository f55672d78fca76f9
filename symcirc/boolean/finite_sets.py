"""Variation with respect to a finite set of rational vectors."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
from flint import fmpq, fmpq_mat

from symcirc.boolean.function import BooleanFunction
from symcirc.boolean.terms import Bounds
from symcirc.formats import values
from symcirc.kernel.certificate import Certificate
from symcirc.kernel.cube import cleared
from symcirc.kernel.errors import InputError
from symcirc.kernel.rules import compare, variation
from symcirc.kernel.rules.variation import Vector
from symcirc.quantity import Quantity
from symcirc.search.simplex import Program


def _listed(given: Any, what: str) -> list[Any]:
    if isinstance(given, str | Mapping) or not isinstance(given, Iterable):
        raise InputError(f"{what} must be a list, not {type(given).__name__}")
    if not (items := list(given)):
        raise InputError(f"{what} is empty")
    return items


def _vector(given: Any, what: str) -> Vector:
    if isinstance(given, BooleanFunction):
        return tuple(given.table)
    return tuple(map(values.number, _listed(given, what)))


def _members(given: Any) -> tuple[Vector, ...]:
    rows = tuple(_vector(g, f"member {i}") for i, g in enumerate(_listed(given, "the set")))
    for i, row in enumerate(rows):
        if len(row) != len(rows[0]):
            raise InputError(f"member {i} has {len(row)} entries, and member 0 has {len(rows[0])}")
    variation.WORDS.check(4 * len(rows) * len(rows[0]))
    return rows


class FiniteVariation(Bounds):
    """The variation with respect to a finite set, which is always exact."""

    @property
    def weights(self) -> Vector:
        """An optimal weight for each member. At most as many as the dimension are non-zero."""
        return tuple(self.fact.arguments["weights"])

    @property
    def dual(self) -> Vector:
        """An h with f.h equal to the variation, and ``|g.h| <= 1`` for every member g."""
        return tuple(self.fact.arguments["h"])


def finite_variation(f: Any, members: Any) -> FiniteVariation:
    target, rows = _vector(f, "f"), _members(members)
    if len(target) != len(rows[0]):
        raise InputError(f"f has {len(target)} entries, and the members have {len(rows[0])}")
    coordinates, denominators = zip(*map(cleared, zip(*rows, strict=True)), strict=True)
    columns = np.array(coordinates, object).T
    scaled = [t * q for t, q in zip(target, denominators, strict=True)]
    program = Program(scaled, np.maximum(abs(columns).max(axis=0), 1))
    numbers = program.add(columns, lasting=True)
    program.solve()
    vertex = program.vertex()
    weights = tuple(vertex.weights.pop(number, fmpq(0)) for number in numbers)
    h = tuple(y * q for y, q in zip(vertex.dual, denominators, strict=True))
    return FiniteVariation(variation.finite(target, rows, weights, h))


class Reduction:
    """New `weights` for the same combination `f`, with their `support` and `l1` norm certified."""

    def __init__(self, f: Vector, members: tuple[Vector, ...], weights: Vector) -> None:
        self.f, self.weights = f, weights
        self._support = variation.coefficients(f, members, weights, "support")
        self._l1 = variation.coefficients(f, members, weights, "l1 norm")
        self.certificate = Certificate(compare.both((self._support, self._l1)))

    @property
    def support(self) -> Quantity:
        """The number of non-zero weights."""
        return Quantity.measured(self._support)

    @property
    def l1(self) -> Quantity:
        """The sum of the absolute weights."""
        return Quantity.measured(self._l1)

    def __repr__(self) -> str:
        return f"<combination with {self._support.claim.lower} non-zero weights>"


def reduce_support(weights: Any, members: Any) -> Reduction:
    """The same combination from linearly independent members, with no larger sum of ``|weights|``.

    This is the procedure of Lemma 2.4 of Kůrková, Savický and Hlaváčková: move along a linear
    dependence to the least l1 norm on that line, where a weight vanishes.
    """
    rows, w = _members(members), list(_vector(weights, "the list of weights"))
    if len(w) != len(rows):
        raise InputError(f"there are {len(w)} weights for {len(rows)} members")
    f = tuple((fmpq_mat([w]) * fmpq_mat([list(row) for row in rows])).entries())
    kept: list[int] = []
    for new in (i for i in range(len(w)) if w[i]):
        kept.append(new)
        reduced, rank = fmpq_mat([list(rows[i]) for i in kept]).transpose().rref()
        if rank < len(kept):  # The earlier ones are independent, so the last depends on them.
            beta = dict(
                zip(kept, [*(reduced[r, rank] for r in range(rank)), fmpq(-1)], strict=True)
            )
            t = _weighted_median(sorted((w[i] / b, abs(b)) for i, b in beta.items() if b))
            for i, b in beta.items():
                w[i] -= t * b
            kept = [i for i in kept if w[i]]
    return Reduction(f, rows, tuple(w))


def _weighted_median(places: list[tuple[fmpq, fmpq]]) -> fmpq:
    """The t that minimises the sum of mass * |place - t|, for pairs sorted by place."""
    below = np.cumsum(np.array([mass for _, mass in places], object))
    return places[int(np.argmax(2 * below >= below[-1]))][0]
