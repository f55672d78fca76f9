"""Intervals with rational or infinite ends, each open or closed, and boxes of them."""

import re
from collections.abc import Iterator, Mapping
from typing import Self

from flint import arb, ctx, fmpq

from symcirc.kernel.errors import InputError, Rejected
from symcirc.kernel.numbers import (
    INF,
    ZERO,
    Extended,
    Infinity,
    decimal,
    ends,
    exact,
    stored_rational,
)

End = tuple[Extended, bool]  # a bound, and whether it is excluded
_ENDS = (fmpq, Infinity)


class Interval:
    """A non-empty interval of real numbers. An infinite end is always open."""

    __slots__ = ("lower", "lower_open", "upper", "upper_open")
    lower: Extended
    upper: Extended
    lower_open: bool
    upper_open: bool

    def __init__(
        self, lower: Extended, upper: Extended, lower_open: bool = False, upper_open: bool = False
    ) -> None:
        if type(lower) not in _ENDS or type(upper) not in _ENDS:
            raise TypeError("the ends of an interval are fmpq or INF")
        lower_open = bool(lower_open) or type(lower) is Infinity
        upper_open = bool(upper_open) or type(upper) is Infinity
        if not (lower < upper if lower_open or upper_open else lower <= upper):
            raise Rejected("an interval is empty")
        write = object.__setattr__
        write(self, "lower", lower)
        write(self, "upper", upper)
        write(self, "lower_open", lower_open)
        write(self, "upper_open", upper_open)

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError("an interval is immutable")

    @classmethod
    def point(cls, value: fmpq) -> Self:
        return cls(value, value)

    @classmethod
    def around(cls, ball: arb) -> Self:
        return cls(*ends(ball))

    @classmethod
    def spanning(cls, *bounds: End) -> Self:
        """The smallest interval with these ends; where two agree, the closed one wins."""
        lower, lower_open = min(bounds)
        upper, upper_closed = max((value, not is_open) for value, is_open in bounds)
        return cls(lower, upper, lower_open, not upper_closed)

    @property
    def ends(self) -> tuple[End, End]:
        return (self.lower, self.lower_open), (self.upper, self.upper_open)

    @property
    def is_point(self) -> bool:
        return self.lower == self.upper

    @property
    def is_bounded(self) -> bool:
        return isinstance(self.lower, fmpq) and isinstance(self.upper, fmpq)

    @property
    def middle(self) -> fmpq:
        return (exact(self.lower) + exact(self.upper)) / 2

    @property
    def radius(self) -> fmpq:
        return (exact(self.upper) - exact(self.lower)) / 2

    @property
    def magnitude(self) -> Extended:
        """The supremum of the absolute value."""
        return max(-self.lower, self.upper)

    def ball(self) -> arb:
        return arb(exact(self.lower)).union(arb(exact(self.upper)))

    def above(self, bound: Extended, strictly: bool = False) -> bool:
        """Whether every member is at least, or more than, `bound`."""
        return self.lower > bound or (self.lower == bound and (self.lower_open or not strictly))

    def below(self, bound: Extended, strictly: bool = False) -> bool:
        return self.upper < bound or (self.upper == bound and (self.upper_open or not strictly))

    def __contains__(self, value: fmpq) -> bool:
        return not (self.above(value, strictly=True) or self.below(value, strictly=True))

    def within(self, other: "Interval") -> bool:
        return self.above(other.lower, other.lower_open) and self.below(
            other.upper, other.upper_open
        )

    def hull(self, other: "Interval") -> "Interval":
        return Interval.spanning(*self.ends, *other.ends)

    def meet(self, other: "Interval") -> "Interval | None":
        """The intersection, or None if it is empty."""
        lower, lower_open = max(self.ends[0], other.ends[0])
        upper, upper_closed = min(
            (self.upper, not self.upper_open), (other.upper, not other.upper_open)
        )
        if lower < upper or (lower == upper and upper_closed and not lower_open):
            return Interval(lower, upper, lower_open, not upper_closed)
        return None

    def cut(self, at: fmpq) -> tuple["Interval", "Interval"]:
        """The parts to the left and right of an inner point, which belongs to both."""
        return (
            Interval(self.lower, at, self.lower_open, False),
            Interval(at, self.upper, False, self.upper_open),
        )

    def shortened(self) -> "Interval":
        """The same interval, with any end far longer than the precision rounded outward."""
        lower, upper, longest = self.lower, self.upper, max(1 << 12, 4 * ctx.prec)
        if isinstance(lower, fmpq) and lower.height_bits() > longest:
            lower = ends(arb(lower))[0]
        if isinstance(upper, fmpq) and upper.height_bits() > longest:
            upper = ends(arb(upper))[1]
        if lower is self.lower and upper is self.upper:
            return self
        return Interval(lower, upper, self.lower_open, self.upper_open)

    def __neg__(self) -> "Interval":
        return Interval(-self.upper, -self.lower, self.upper_open, self.lower_open)

    def __abs__(self) -> "Interval":
        zero = [(ZERO, False)] if ZERO in self else []
        return Interval.spanning(*((max(end, -end), is_open) for end, is_open in self.ends), *zero)

    def __add__(self, other: "Interval") -> "Interval":
        return Interval(
            _add(self.lower, other.lower),
            _add(self.upper, other.upper),
            self.lower_open or other.lower_open,
            self.upper_open or other.upper_open,
        )

    def __sub__(self, other: "Interval") -> "Interval":
        return self + -other

    def __mul__(self, other: "Interval | fmpq") -> "Interval":
        if isinstance(other, fmpq) and other and self.is_bounded:
            a, b = exact(self.lower) * other, exact(self.upper) * other
            if other > 0:
                return Interval(a, b, self.lower_open, self.upper_open)
            return Interval(b, a, self.upper_open, self.lower_open)
        factors = other.ends if isinstance(other, Interval) else ((other, False),)
        return Interval.spanning(*(_multiply(a, b) for a in self.ends for b in factors))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Interval) and self.ends == other.ends

    def __hash__(self) -> int:
        return hash(self.ends)

    def __reduce__(self) -> tuple[object, ...]:
        return Interval, (self.lower, self.upper, self.lower_open, self.upper_open)

    def __repr__(self) -> str:
        return f"{'[('[self.lower_open]}{self.lower}, {self.upper}{'])'[self.upper_open]}"

    def rounded(self, digits: int = 10) -> str:
        """The interval for a reader: long ends become decimals, rounded outward."""
        if all(isinstance(e, Infinity) or e.height_bits() < 24 for e, _ in self.ends):
            return repr(self)
        return f"[{decimal(self.lower, digits, up=False)}, {decimal(self.upper, digits, up=True)}]"

    @classmethod
    def restore(cls, text: object) -> Self:
        """The inverse of `repr`."""
        match = re.fullmatch(r"([\[(])([^ ]+), ([^ ]+)([\])])", str(text))
        if not match:
            raise InputError(f'{str(text)[:40]!r} is not an interval written as "[p/q, inf)"')
        lower = -INF if match[2] == "-inf" else stored_rational(match[2])
        upper = INF if match[3] == "inf" else stored_rational(match[3])
        return cls(lower, upper, match[1] == "(", match[4] == ")")


def _add(a: Extended, b: Extended) -> Extended:
    """The sum of two lower or two upper ends, so that opposite infinities never meet."""
    return a if isinstance(a, Infinity) else b if isinstance(b, Infinity) else a + b


def _multiply(first: End, second: End) -> End:
    """One corner of a product. It is attained if both ends are, or if one is an attained zero."""
    (a, a_open), (b, b_open) = first, second
    if a == ZERO or b == ZERO:
        return ZERO, (a_open or a != ZERO) and (b_open or b != ZERO)
    if isinstance(a, fmpq) and isinstance(b, fmpq):
        return a * b, a_open or b_open
    return (INF if (a > ZERO) == (b > ZERO) else -INF), True


LINE = Interval(-INF, INF)
POSITIVE = Interval(ZERO, INF, lower_open=True)
NONNEGATIVE = Interval(ZERO, INF)


class Box(Mapping[str, Interval]):
    """An interval for each input, in the order of the names."""

    __slots__ = ("_sides",)

    def __init__(self, sides: Mapping[str, Interval]) -> None:
        self._sides = {name: sides[name] for name in sorted(sides)}

    def __getitem__(self, name: str) -> Interval:
        return self._sides[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._sides)

    def __len__(self) -> int:
        return len(self._sides)

    def __repr__(self) -> str:
        return ", ".join(f"{name} in {side}" for name, side in self._sides.items())

    def rounded(self) -> str:
        return ", ".join(
            f"{name} = {side.lower}"
            if side.is_point and side.middle.height_bits() < 24
            else f"{name} in {side.rounded()}"
            for name, side in self._sides.items()
        )

    def replace(self, name: str, side: Interval) -> "Box":
        return Box({**self._sides, name: side})

    def within(self, other: "Box") -> bool:
        """Whether this box constrains every input of `other` at least as much."""
        return all(self._sides.get(name, LINE).within(side) for name, side in other._sides.items())

    def only(self) -> tuple[str, Interval]:
        """The one side of a one-dimensional box."""
        if len(self._sides) != 1:
            raise Rejected("the box must have exactly one side")
        return next(iter(self._sides.items()))
