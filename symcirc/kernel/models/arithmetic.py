"""The two kinds of number in a Taylor model, and the expansion of a gate in each.

**Why floats may decide.** Only ``+ - * /``, comparisons, matrix products and scalings by powers of
two are used; every other function comes from Arb. Each IEEE 754 double operation is then exact up
to a factor 1 + d with ``|d| <= 2^-53``, and an underflow of at most 2^-1022.

1. A sum of products, computed in any order with at most k roundings on the way from any one term,
   is within ``rounding(k) = k 2^-52`` times the same sum of absolute values (Higham, "Accuracy and
   Stability of Numerical Algorithms", section 3.1). This is twice what is needed.
2. Error bounds are such sums of non-negative numbers, with k < 2^22. `up` multiplies them by
   1 + 2^-30, which makes up for their own rounding.
3. A cell is given up unless every model on it is below 2^300. An underflow is then never magnified
   by more than 2^500, and the 2^-400 that `up` adds makes up for all of them.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from flint import arb, arb_series, ctx, fmpq
from numpy.typing import NDArray

from symcirc.kernel.effort import cost, spend
from symcirc.kernel.errors import Rejected, require
from symcirc.kernel.gates import Gate
from symcirc.kernel.interval import Interval
from symcirc.kernel.numbers import coefficients, finite, power_of_two, working
from symcirc.kernel.sizes import allowance

Array: TypeAlias = NDArray[Any]
Table: TypeAlias = dict[tuple[Gate, int], dict[int, Array]]  # by degree, and then by interval

HUGE, TINY, SLACK = 2.0**300, 2.0**-400, 2.0**-30


class Expansion(NamedTuple):
    """``g(c + w)`` is within `error` of ``Σ series[k] (w / unit)^k`` for all ``|w| <= r``."""

    series: Array
    unit: Array | int
    error: Array


def taylor(gate: Gate, centre: arb, radius: arb, degree: int) -> tuple[list[arb], arb]:
    """b and K with ``|g(centre + radius t) - Σ b[k] t^k| <= K |t|^(degree + 1)`` for |t| <= 1.

    If g maps a disc of radius ρ into one of radius M, Cauchy's estimate gives ``|b[k]| <= M q^k``
    with q = radius / ρ, so K = M q^(degree + 1) / (1 - q) will do.
    """
    spend(200 + 64 * cost() + 8 * cost(terms=degree + 1))
    tails = []
    for reach in (*(radius * k for k in (1.25, 1.5, 2, 4, 16)), abs(centre) / 2, arb(1)):
        with suppress(Rejected):
            require(reach > radius, "the disc is too small")
            q, image = radius / reach, finite(gate.disc(centre + arb(0, reach.abs_upper())))
            tails.append(finite(image.rad() * q ** (degree + 1) / (1 - q)).abs_upper())
    require(bool(tails), f"{gate.name} is not known to be analytic here")
    with working(ctx.prec, degree + 1):
        series = gate.series(arb_series([centre, radius], prec=degree + 1))
        return coefficients(series, degree + 1), min(tails)


def image(gate: Gate, centre: arb, radius: arb) -> arb:
    """The values of the gate, which this proves defined, within `radius` of `centre`."""
    spend(50 + 8 * cost())
    lower, upper = Interval.around(centre - radius), Interval.around(centre + radius)
    return finite(gate.enclose(lower.hull(upper)).ball())


class Arithmetic(ABC):
    @abstractmethod
    def array(self, numbers: Sequence[fmpq]) -> Array:
        """Rationals, each rounded once."""

    @abstractmethod
    def zeros(self, *shape: int) -> Array: ...

    @abstractmethod
    def rounding(self, count: int) -> float:
        """The relative error that so many roundings may cause unseen."""

    @abstractmethod
    def up(self, bound: Array) -> Array:
        """Numbers that are at least the true values of computed error bounds."""

    @abstractmethod
    def maximum(self, a: Array, b: Array | int) -> Array: ...

    @abstractmethod
    def settle(self, polynomial: Array) -> tuple[Array, Array | int]:
        """Coefficients that are plain numbers, and how far that moves the polynomial."""

    @abstractmethod
    def price(self, operations: int) -> int:
        """The units of effort for so many operations on numbers."""

    @abstractmethod
    def expand(self, gate: Gate, c: Array, r: Array, order: int, table: Table) -> Expansion:
        """The Taylor polynomial at c, or a constant where that is closer. The unit is >= r.

        What is in `table` has been paid for, and what is paid for may be added to it.
        """


class Balls(Arithmetic):
    """Arrays of balls at the `working` precision, which keep track of their own rounding."""

    def array(self, numbers: Sequence[fmpq]) -> Array:
        return np.array([arb(number) for number in numbers], object)

    def zeros(self, *shape: int) -> Array:
        return np.full(shape, arb(0), object)

    def rounding(self, count: int) -> float:
        return 0

    def up(self, bound: Array) -> Array:
        return _each(lambda ball: finite(arb(ball)).abs_upper(), bound)

    def maximum(self, a: Array, b: Array | int) -> Array:
        return _each(lambda u, v: arb(u).max(arb(v)), a, b)

    def settle(self, polynomial: Array) -> tuple[Array, Array]:
        return _each(arb.mid, polynomial), _each(arb.rad, polynomial).sum(0)

    def price(self, operations: int) -> int:
        return operations * (4 + cost()) // 16

    def expand(self, gate: Gate, c: Array, r: Array, order: int, table: Table) -> Expansion:
        series, error = self.zeros(order + 1, *c.shape), self.zeros(*c.shape)
        for at in np.ndindex(c.shape):
            centre, radius = c.item(at), r.item(at)
            values = image(gate, centre, radius)
            series[0][at], error[at] = values.mid(), values.rad()
            with suppress(Rejected):
                b, tail = taylor(gate, centre, radius, 2 * order + 4)
                if (rest := sum(map(abs, b[order + 1 :]), tail)) < error[at]:
                    series[:, *at], error[at] = b[: order + 1], rest
        return Expansion(series, np.where(r > 0, r, r + 1), error)


def _each(function: Any, *arrays: Array | int) -> Array:
    result: Array = np.frompyfunc(function, len(arrays), 1)(*arrays)
    return result


class Floats(Arithmetic):
    """Doubles. A gate that may be undefined has an error bound of NaN."""

    def array(self, numbers: Sequence[fmpq]) -> Array:
        pairs = [(int(number.p), int(number.q)) for number in numbers]
        require(all(abs(p) <= q << 300 for p, q in pairs), "a number is too large for floats")
        return np.array([p / q for p, q in pairs])

    def zeros(self, *shape: int) -> Array:
        return np.zeros(shape)

    def rounding(self, count: int) -> float:
        return count * 2.0**-52

    def up(self, bound: Array) -> Array:
        return bound * (1 + SLACK) + TINY

    def maximum(self, a: Array, b: Array | int) -> Array:
        result: Array = np.maximum(a, b)
        return result

    def settle(self, polynomial: Array) -> tuple[Array, int]:
        return polynomial, 0

    def price(self, operations: int) -> int:
        return operations // 256

    def expand(self, gate: Gate, c: Array, r: Array, order: int, table: Table) -> Expansion:
        """From a table of Taylor polynomials on intervals of radius 2^level >= 8r/7.

        Wide intervals are shared by many cells, so they are tried first.
        """
        usable = abs(c) + r <= HUGE
        c, r = np.where(usable, c, 0), np.where(usable, r, 1)
        least = np.frexp(np.maximum(r * 1.15, abs(c) * 2.0**-40))[1]
        level, drop = np.maximum(least, -2), 2
        result, coarse = _from_table(gate, c, r, level, order, table)
        while (again := coarse & (level > least)).any():
            level, drop = np.maximum(least, level - drop), 2 * drop
            cells = c[again], r[again], level[again]
            finer, coarse[again] = _from_table(gate, *cells, order, table)
            for whole, part in zip(result, finer, strict=True):
                whole[..., again] = part  # type: ignore[index]
        return result._replace(error=np.where(usable, result.error, np.nan))


def _from_table(
    gate: Gate, c: Array, r: Array, level: Array, order: int, table: Table
) -> tuple[Expansion, Array]:
    """The expansion, and where a narrower interval of the table may give a better one.

    The table's centre is the multiple of unit/4 nearest to c, so c is at t = `shift` exactly, and
    ``|t| <= reach <= 1`` throughout. Dividing order + 1 times by t - shift gives the coefficients
    at c and a quotient, which bounds the rest, with at most 3 degree + 1 roundings on the way.
    """
    degree, unit = max(9, order + 3), np.ldexp(1.0, level)
    index = np.rint(4 * c / unit)
    shift, width = c / unit - index / 4, r / unit
    reach = abs(shift) + width
    keys = index.astype(np.int64) * 2048 + (level + 1024)
    distinct, entries = np.unique(keys), table.setdefault((gate, degree), {})
    spend(200 + len(distinct) + keys.size // 8)
    for key in distinct.tolist():
        if key not in entries:
            entries[key], units = _entry(gate, key, degree)
            spend(units)
    rows = np.array([entries[key] for key in distinct.tolist()]).T
    rows = rows.take(np.searchsorted(distinct, keys), axis=1)
    middle, spread, blur, blur_slope, tail = rows[:5]
    b = rows[5:]
    for k in range(order + 1):
        for j in range(degree - 1, k - 1, -1):
            b[j] += b[j + 1] * shift
    rest = abs(b[degree])
    for j in range(degree - 1, order, -1):
        rest = rest * reach + abs(b[j])
    for _ in range(order + 1):
        rest *= width
    for _ in range(degree + 1):
        tail *= reach
    rest += blur + blur_slope * reach
    error = rest + tail
    if (flat := ~(error <= spread)).any():
        b[:, flat] = 0
        b[0][flat], error[flat] = middle[flat], spread[flat]
    return Expansion(b[: order + 1], unit, error), flat | (tail > rest)


@lru_cache(1 << 16)
def _entry(gate: Gate, key: int, degree: int) -> tuple[Array, int]:
    """A gate on one interval: the middle and radius of its values, e0, e1, K, and floats b.

    ``e0 + e1 |t| + K |t|^(degree + 1)`` bounds the distance from the gate to ``Σ b[k] t^k``, with
    the roundings of `_from_table`. What could not be found is NaN. The effort comes with the row,
    so that a step pays the same whatever earlier steps have left here.
    """
    index, level = key // 2048, key % 2048 - 1024
    row = np.full(degree + 6, np.nan)
    meter = allowance()
    with meter, working(80), suppress(Rejected):
        centre, radius = arb(index * power_of_two(level - 2)), arb(power_of_two(level))
        row[:2] = _double(image(gate, centre, radius))
        series, tail = taylor(gate, centre, radius, degree)
        b, errors = np.array([_double(ball) for ball in series]).T
        errors += FLOATS.rounding(3 * degree + 1) * abs(b)
        row[2:] = errors[0], errors[1:].sum(), sum(_double(tail)), *b
    return row, 100 + meter.spent


def _double(ball: arb) -> tuple[float, float]:
    """A double near the ball, and a bound on the distance to any point of the ball."""
    require(abs(ball) < HUGE, "a number is too large for floats")
    middle = float(ball)
    return middle, float((ball - middle).abs_upper()) * (1 + SLACK) + TINY


def rational(number: float) -> fmpq:
    """The exact value of a double."""
    require(bool(np.isfinite(number)), "a value is too large or may be undefined")
    return fmpq(*number.as_integer_ratio())


BALLS, FLOATS = Balls(), Floats()
