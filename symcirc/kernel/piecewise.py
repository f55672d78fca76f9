"""Piecewise rational functions of one input, with algebraic knots, jumps and undefined places.

The line is divided at *cuts*. A number x stands for the cut just before x, and ``After(x)`` for
the cut just after it. So the cell from x to y is [x, y), and that from x to After(x) is a point.
"""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from itertools import compress
from operator import ne
from typing import Any, TypeAlias

from flint import fmpq, fmpq_poly

from symcirc.kernel.algebraic import Place, Real, between, sign_at
from symcirc.kernel.errors import Rejected
from symcirc.kernel.interval import Interval
from symcirc.kernel.numbers import Infinity
from symcirc.kernel.ratios import Piece, Ratio, coprime, parts

Cut: TypeAlias = Any  # a rational, a Root, an Infinity or an After; all of these compare


class After:
    """The cut just after a number."""

    __slots__ = ("at",)

    def __init__(self, at: Real) -> None:
        self.at = at

    def __lt__(self, other: Cut) -> bool:
        return bool(self.at < place(other))

    def __gt__(self, other: Cut) -> bool:
        return self.at > other.at if isinstance(other, After) else self.at >= other

    def __le__(self, other: Cut) -> bool:
        return not self > other

    def __ge__(self, other: Cut) -> bool:
        return not self < other

    def __eq__(self, other: object) -> bool:
        return isinstance(other, After) and self.at == other.at


def place(cut: Cut) -> Any:
    """The number, or the infinity, at which a cut is made."""
    return cut.at if type(cut) is After else cut


def cuts_of(side: Interval) -> tuple[Cut, Cut]:
    a, b = side.lower, side.upper
    return (
        After(a) if side.lower_open and isinstance(a, fmpq) else a,
        b if side.upper_open or isinstance(b, Infinity) else After(b),
    )


def inner(start: Cut, end: Cut) -> Real:
    """A point of a cell, which is rational unless the cell is one irrational point."""
    a, b = place(start), place(end)
    return between(a, b) if a < b else a


def agree(u: Piece | None, v: Piece | None, x: Real) -> bool:
    """Whether two pieces are both defined at x, and have the same value there."""
    if u is None or v is None:
        return False
    (p, q), (r, s) = parts(u), parts(v)
    return sign_at(q * s, x) != 0 and sign_at(p * s - r * q, x) == 0


def degree(polys: Iterable[fmpq_poly]) -> int:
    """The degree of a spline with these pieces. That of a constant is 0."""
    return max(max(map(len, polys)) - 1, 0)


class Piecewise:
    """The function is ``pieces[i]`` from ``cuts[i]`` to ``cuts[i + 1]``, or undefined if None.

    No piece has a pole in its cell, and neighbours differ. `continuous` is True only if the
    function is defined and continuous on all the cells together.
    """

    __slots__ = ("continuous", "cuts", "pieces")

    def __init__(self, cuts: Sequence[Cut], pieces: Sequence[Any], continuous: bool) -> None:
        if len(pieces) > 1 and not all(changes := list(map(ne, pieces, pieces[1:]))):
            cuts = [cuts[0], *compress(cuts[1:], changes), cuts[-1]]
            pieces = [pieces[0], *compress(pieces[1:], changes)]
        self.cuts, self.pieces, self.continuous = cuts, pieces, continuous

    def cells(self) -> Iterator[tuple[Cut, Cut, Any]]:
        return zip(self.cuts, self.cuts[1:], self.pieces, strict=False)

    @property
    def defined(self) -> bool:
        return self.continuous or all(piece is not None for piece in self.pieces)

    def index(self, cut: Cut) -> int:
        """The cell that holds a number, or that goes on from a cut."""
        if not self.cuts[0] <= cut < self.cuts[-1]:
            raise Rejected("a point is outside the domain")
        return bisect_right(self.cuts, cut) - 1

    def at(self, x: Real) -> Piece:
        """The piece that holds at x."""
        piece: Piece | None = self.pieces[self.index(x)]
        if piece is None:
            raise Rejected("the function is undefined at the point")
        return piece

    def on(self, side: Interval) -> Piece:
        """The one piece that the function equals on all of an interval."""
        start, end = cuts_of(side)
        if not end <= self.cuts[-1]:
            raise Rejected("an interval reaches outside the domain")
        piece, index = self.at(inner(start, end)), self.index(start)
        while self.cuts[index] < end:
            a, b = max(self.cuts[index], start), min(self.cuts[index + 1], end)
            other, index = self.pieces[index], index + 1
            if other != piece and not (place(a) == place(b) and agree(piece, other, place(a))):
                raise Rejected("the function is not one piece on the interval")
        return piece

    def fault(self) -> tuple[Place, str] | None:
        """A place where the function is not a spline, and what it is there."""
        if not self.continuous or Ratio in map(type, self.pieces):
            for index, (start, end, piece) in enumerate(self.cells()):
                if piece is None:
                    return inner(start, end), "is undefined at"
                if isinstance(piece, Ratio) and place(start) != place(end):
                    return inner(start, end), "is no polynomial near"
                if index and not agree(self.pieces[index - 1], piece, place(start)):
                    return place(start), "jumps at"
        return None

    def spline(self) -> tuple[Sequence[Real], Sequence[fmpq_poly]]:
        """The inner knots and the polynomials of the canonical spline."""
        if self.fault() or place(self.cuts[0]) == place(self.cuts[-1]):
            raise Rejected("the function is not a spline on an interval")
        if After not in map(type, self.cuts[1:-1]) and self.cuts[-2] != place(self.cuts[-1]):
            return self.cuts[1:-1], self.pieces
        wide = [(place(a), piece) for a, b, piece in self.cells() if place(a) != place(b)]
        merged = Piecewise([a for a, _ in wide] + [self.cuts[-1]], [p for _, p in wide], True)
        return merged.cuts[1:-1], merged.pieces

    def __reduce__(self) -> tuple[Any, ...]:
        rows = [None if u is None else [part.coeffs() for part in parts(u)] for u in self.pieces]
        return _unpickled, (self.cuts, rows, self.continuous)


def _unpickled(cuts: list[Cut], rows: Iterable[Any], continuous: bool) -> Piecewise:
    return Piecewise(cuts, [row and coprime(*map(fmpq_poly, row)) for row in rows], continuous)


def common_cells(f: Piecewise, g: Piecewise) -> Iterator[tuple[Cut, Cut, Any, Any]]:
    """The cells on which both of two functions with one domain keep their pieces."""
    i, j, start = 0, 0, f.cuts[0]
    while i < len(f.pieces):
        a, b = f.cuts[i + 1], g.cuts[j + 1]
        same = a is b or a == b
        first = same or a < b
        yield start, (start := a if first else b), f.pieces[i], g.pieces[j]
        i, j = i + first, j + (same or not first)
