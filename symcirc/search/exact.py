"""Exact answers for functions of one input that are piecewise rational, wholly or in part."""

from collections.abc import Callable, Iterator
from heapq import merge
from itertools import groupby, pairwise

from flint import fmpq

from symcirc.kernel.algebraic import Root, bracket
from symcirc.kernel.claims import Same, Value
from symcirc.kernel.errors import LimitError, Rejected
from symcirc.kernel.extremes import Candidate, extremes
from symcirc.kernel.facts import Fact
from symcirc.kernel.gates import AlgebraicSpline, Formula, Power, TwoPiece
from symcirc.kernel.gates.algebraic import real_constant
from symcirc.kernel.graph import Apply, Node, Product, Sum, constant, order
from symcirc.kernel.interval import Box, Interval
from symcirc.kernel.numbers import ZERO, Extended, Infinity, power_of_two
from symcirc.kernel.piecewise import After, Cut, Piecewise, agree, inner, place
from symcirc.kernel.propagate import is_rational
from symcirc.kernel.rules import pieces as rules
from symcirc.kernel.work import USUAL, WORK, metered
from symcirc.search.budget import Budget, Stall
from symcirc.search.goals import Goal, Outcome

_DEGREE = 600  # Beyond this, Taylor models are quicker than exact algebra.
_GAP = 128  # The gap left around an irrational knot is 2^-_GAP wide.
_FINEST = 1 << 16  # the most bits in a point


def allowance(f: Node) -> int:
    """The work to allow by default: a few seconds, and more for a large circuit."""
    return min(USUAL + 1024 * sum([len(node.args) for node in order(f)]), WORK.most)


def explore(f: Node, box: Box, goal: Goal, budget: Budget) -> Outcome | None:
    """Settle a goal for a piecewise rational f. None if f is not one, or is too large."""
    if len(box) != 1 or not f.inputs <= box.keys() or _degrees(f) is None or not budget.spend():
        return None
    try:
        return _settle(rules.pieces(f, box, work := allowance(f)), goal, work)
    except (LimitError, Rejected):
        return None


def _degrees(f: Node, of_input: tuple[int, int] = (1, 0)) -> tuple[int, int] | None:
    """The likely degrees of the numerator and denominator, if f is piecewise rational."""
    known: dict[Node, tuple[int, int]] = {}
    for node in order(f):
        args, result = [known[arg] for arg in node.args], of_input
        if type(node) is Sum:
            below = sum([q for _, q in args])
            result = below + max([p - q for p, q in args], default=0), below
        elif type(node) is Product:
            result = sum(p for p, _ in args), sum(q for _, q in args)
        elif type(node) is Apply:
            gate, (p, q) = node.gate, args[0]
            if isinstance(gate, Formula) and (inside := _degrees(gate.body, (p, q))):
                result = inside
            elif not is_rational(gate):
                return None
            elif isinstance(gate, Power):
                n = gate.integer or 0
                result = (n * p, n * q) if n > 0 else (-n * q, -n * p)
            else:
                n = getattr(gate, "degree", 0)
                result = n * max(p, q), n * q
        if max(result) > _DEGREE:
            return None
        known[node] = result
    return known[f]


def _settle(pieces: Fact[rules.Pieces], goal: Goal, work: int) -> Outcome:
    function, box = pieces.claim.function, pieces.claim.box
    holes = [inner(start, end) for start, end, u in function.cells() if u is None]
    stall = Stall(_near(box, holes[0]), "the formula is undefined") if holes else None
    if len(holes) == len(function.pieces):
        return Outcome(None, stall)
    enclosure, bits, fixed = None, goal.bits + 4, goal.slack() is None
    while True:
        if holes:
            with metered(work) as meter:
                values, low, high = extremes(function, bits, meter)
        else:
            enclosure = rules.bounds(pieces, bits, work)
            claim = enclosure.claim
            values, low, high = claim.values, claim.lowest, claim.highest
        if not fixed or values.within(band := goal.band()):
            break
        if _breaks(low, -1, band) or _breaks(high, 1, band):
            break
        bits *= 4
    sizes = [abs(end) for end in (values.lower, values.upper) if isinstance(end, fmpq)]
    tolerance = max(sizes, default=ZERO) * power_of_two(-goal.bits - 2)
    for extreme, way in ((low, -1), (high, 1)):
        if fixed and _breaks(extreme, way, band):
            touches = extreme.exact and extreme.lower == band.ends[way > 0][0]
            goal.see(_witness(pieces, extreme, lambda v: v.meet(band) is None, not touches))
        else:
            goal.see(_witness(pieces, extreme, _close(extreme, way, tolerance), fixed))
    if stall is None and not values.within(goal.band()):
        worst = high if not values.below(goal.band().upper, goal.band().upper_open) else low
        why = "the bound fails" if fixed else "the function is unbounded"
        stall = Stall(_near(box, worst.at), why)
    return Outcome(enclosure, stall)


def _near(box: Box, x: Cut) -> Box:
    name, _ = box.only()
    return box if isinstance(x, Infinity) else box.replace(name, Interval(*bracket(x, 64)))


def _breaks(extreme: Candidate, way: int, band: Interval) -> bool:
    """Whether the function certainly leaves the band at its infimum (-1) or its supremum (1)."""
    bound, is_open = band.ends[way > 0]
    reached = extreme.lower if way > 0 else extreme.upper
    if reached == bound:
        return extreme.exact and is_open and not extreme.side
    return (reached > bound) == (way > 0)


def _close(extreme: Candidate, way: int, tolerance: fmpq) -> Callable[[Interval], bool]:
    """A test that values are as extreme as need be. Towards an infinite bound, 2^64 will do."""
    bound = extreme.upper if way > 0 else -extreme.lower
    least = power_of_two(64) if isinstance(bound, Infinity) else bound - tolerance
    if not tolerance:
        least -= power_of_two(-64)
    return lambda values: (values if way > 0 else -values).above(least)


def _witness(
    pieces: Fact[rules.Pieces],
    extreme: Candidate,
    serves: Callable[[Interval], bool],
    rational: bool,
) -> Fact[Value]:
    """A value at or near an extreme that `serves`.

    A rational value at an irrational point is given there, unless a rational point is preferred.
    """
    function, x = pieces.claim.function, extreme.at
    if not extreme.side and isinstance(x, fmpq):
        return rules.value(pieces, constant(x), 64)
    start, end = function.cuts[extreme.cell : extreme.cell + 2]
    only_there = place(start) == place(end) or (extreme.exact and not (extreme.side or rational))
    bits = 16
    while bits <= _FINEST:
        if only_there:
            points = [real_constant(x)]  # type: ignore[arg-type]
        else:
            u = function.pieces[extreme.cell]
            near = (t for t in _approach(extreme, bits) if start <= t < end)
            points = [constant(t) for t in near if serves(Interval.point(u(t)))][:1]
        for point in points:
            if serves((value := rules.value(pieces, point, 4 * bits)).claim.values):
                return value
        bits *= 2
    raise LimitError("an extreme value is approached too slowly")


def _approach(extreme: Candidate, bits: int) -> tuple[fmpq, ...]:
    x = extreme.at
    if isinstance(x, Infinity):
        return (x.sign * power_of_two(bits),)
    return bracket(x, bits) if isinstance(x, Root) else (x + extreme.side * power_of_two(-bits),)


def smooth_pieces(f: Node, box: Box, budget: Budget) -> list[Fact[Same]] | None:
    """Cells, from left to right, on which f is rid of the knots in its piecewise rational parts.

    A tiny gap is left around an irrational knot, and a gap wherever such a part is undefined.
    None if f has no such knots, or too many.
    """
    if len(box) != 1 or not _has_knots(f) or not budget.spend():
        return None
    try:
        parts = rules.rational_parts(f, box, allowance(f))
        functions = [function for _, function in parts.claim.inner]
        return [rules.piece(parts, cell) for cell in _cells(functions)] if functions else None
    except (LimitError, Rejected):
        return None


def _has_knots(f: Node) -> bool:
    gates = {node.gate for node in order(f) if type(node) is Apply}
    if any(isinstance(gate, TwoPiece | AlgebraicSpline) for gate in gates):
        return True
    return any(_has_knots(gate.body) for gate in gates if isinstance(gate, Formula))


def _cells(functions: list[Piecewise]) -> Iterator[Interval]:
    cuts = [cut for cut, _ in groupby(merge(*(f.cuts for f in functions)))]
    for start, end in pairwise(cuts):
        pieces = [f.pieces[f.index(start)] for f in functions]
        if any(u is None for u in pieces):
            continue
        a, b = place(start), place(end)
        lower: Extended = bracket(a, _GAP)[1] if isinstance(a, Root) else a
        upper: Extended = bracket(b, _GAP)[0] if isinstance(b, Root) else b
        lower_open = isinstance(a, fmpq) and isinstance(start, After)
        upper_open = isinstance(b, fmpq) and not isinstance(end, After)
        if lower_open and start is not cuts[0]:
            lower_open = not _reaches(functions, pieces, a)
        if upper_open and end is not cuts[-1]:
            upper_open = not _reaches(functions, pieces, b)
        if lower < upper or (lower == upper and not (lower_open or upper_open)):
            yield Interval(lower, upper, lower_open, upper_open)


def _reaches(functions: list[Piecewise], pieces: list[object], x: fmpq) -> bool:
    """Whether each piece still gives its function's value at an end of its cell."""
    return all(
        f.continuous or agree(u, f.pieces[f.index(x)], x)  # type: ignore[arg-type]
        for f, u in zip(functions, pieces, strict=True)
    )
