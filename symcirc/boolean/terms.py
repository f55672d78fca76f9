"""The perceptrons behind an upper bound on variation, written out one by one."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import combinations
from math import factorial, prod
from typing import Any

import numpy as np
from flint import fmpq

from symcirc.circuit import Circuit
from symcirc.kernel import halfspace, walsh
from symcirc.kernel.certificate import Certificate
from symcirc.kernel.claims import Measure
from symcirc.kernel.cube import CubeFunction, input_names
from symcirc.kernel.facts import Fact
from symcirc.kernel.gates import SIGNUM, THRESHOLD
from symcirc.kernel.graph import affine, variable
from symcirc.kernel.halfspace import Unit
from symcirc.kernel.interval import Interval
from symcirc.kernel.limits import Limit
from symcirc.kernel.rules.variation import Activation, rungs
from symcirc.kernel.walsh import Integers
from symcirc.quantity import Quantity
from symcirc.search.variations import end

UNITS = Limit("units in a network that is written out", 300_000)

Weighted = Iterator[tuple[fmpq, Unit]]


class Bounds:
    """A number between `lower` and `upper`, which are equal if it is known exactly."""

    def __init__(self, fact: Fact[Measure]) -> None:
        self.fact, self.lower, self.upper = fact, end(fact.claim.lower), end(fact.claim.upper)
        self.certificate = Certificate(fact)

    @property
    def exact(self) -> bool:
        return self.lower == self.upper

    @property
    def quantity(self) -> Quantity:
        """The number, for use in claims."""
        return Quantity.measured(self.fact)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.fact,)

    def __repr__(self) -> str:
        value = self.lower if self.exact else f"in {Interval(self.lower, self.upper).rounded()}"
        return f"<{self.fact.claim.subject.label} {value}>"


@dataclass(frozen=True)
class Term:
    """`weight` times the unit that fires where ``weights . x + bias >= 0``."""

    weight: fmpq
    weights: tuple[int, ...]
    bias: int
    activation: Activation = "signum"

    @classmethod
    def of(cls, weight: fmpq, unit: Unit, activation: Activation = "signum") -> "Term":
        return cls(weight, unit[:-1], unit[-1], activation)

    @property
    def table(self) -> Integers:
        """The values of the unit alone at the points of the cube."""
        signs = halfspace.table((*self.weights, self.bias), len(self.weights))
        return signs if self.activation == "signum" else (signs + 1) // 2

    @property
    def circuit(self) -> Circuit:
        """The unit alone."""
        names = input_names(len(self.weights))
        inputs = zip(map(fmpq, self.weights), map(variable, names), strict=True)
        gate = SIGNUM if self.activation == "signum" else THRESHOLD
        return Circuit(gate(affine(inputs, fmpq(self.bias))), names)


def terms_of(fact: Fact[Measure]) -> tuple[Term, ...]:
    """The network that the upper bound of a fact stands for, with equal units merged."""
    subject: Any = fact.claim.subject
    merged: dict[object, tuple[fmpq, Unit]] = {}
    for count, (weight, unit) in enumerate(_weighted(fact)):
        UNITS.check(count + 1)
        small = subject.f.d <= halfspace.ENUMERATED.most
        key = halfspace.table(unit, subject.f.d).tobytes() if small else unit
        total, unit = merged.get(key, (fmpq(0), unit))
        merged[key] = total + weight, unit
    return tuple(Term.of(w, unit, subject.activation) for w, unit in merged.values() if w)


def _weighted(fact: Fact[Measure]) -> Weighted:
    given = fact.arguments
    match fact.rule:
        case "variation.between":
            yield from _weighted(given["above"])
        case "variation.heaviside":
            for weight, unit in _weighted(given["signum"]):
                yield from ((weight, unit), (-weight, halfspace.negated(unit)))
        case "variation.subcube":
            for weight, unit in _weighted(given["part"]):
                free = iter(unit)
                yield weight, (*(next(free) if b is None else 0 for b in given["fixed"]), unit[-1])
        case "variation.ladder":
            heights, numerators = rungs(given["f"], given["direction"])
            UNITS.check(int((numerators[1:] != numerators[:-1]).sum()))
            values = [fmpq(n, given["f"].denominator) for n in numerators.tolist()]
            yield from _ladder(given["direction"], heights.tolist(), values)
        case "variation.parities":
            yield from _parities(given["f"])
        case _:
            yield from _averaged(given["f"], zip(given["weights"], given["units"], strict=True))


def _ladder(direction: tuple[int, ...], heights: Iterable[int], values: list[fmpq]) -> Weighted:
    yield (values[0] + values[-1]) / 2, (0,) * (len(direction) + 1)
    for height, before, value in zip(heights, [values[0], *values], values, strict=False):
        if value != before:
            yield (value - before) / 2, (*direction, -height)


def _parities(f: CubeFunction) -> Weighted:
    halfspace.TABULATED.check(f.d)
    spectrum = f.walsh()
    table = spectrum.table()
    UNITS.check(int(walsh.weights(f.d)[table != 0].sum(dtype=int)))
    for u in np.flatnonzero(table).tolist():
        size, ones = fmpq(int(table[u]), spectrum.denominator * 2**f.d), u.bit_count()
        values = [size * (-1) ** k for k in range(ones + 1)]
        yield from _ladder(tuple(u >> i & 1 for i in range(f.d)), range(ones + 1), values)


def _averaged(f: CubeFunction, stored: Iterable[tuple[fmpq, Unit]]) -> Weighted:
    """Each unit, shared out equally among its images under the symmetries of f."""
    group = None if f.by_levels() is not None else halfspace.symmetries(f.table())
    for weight, (*weights, bias) in stored:
        if group is None:
            repeats = prod(map(factorial, Counter(weights).values()))
            UNITS.check(factorial(f.d) // repeats)
            images = list(_arrangements(weights))
        else:
            images = np.unique(np.array(weights)[group], axis=0).tolist()
        yield from ((weight / len(images), (*image, bias)) for image in images)


def _arrangements(items: list[int]) -> Iterator[list[int]]:
    """The distinct orders of a list."""
    if not items:
        yield []
        return
    rest = [item for item in items if item != items[0]]
    for places in combinations(range(len(items)), len(items) - len(rest)):
        for order in _arrangements(rest):
            for place in places:
                order.insert(place, items[0])
            yield order
