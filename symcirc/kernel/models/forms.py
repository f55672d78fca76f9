"""A function on a box, made ready to be bounded on many cells in floating point."""

from functools import lru_cache

from flint import arb, fmpq

from symcirc.kernel.errors import require
from symcirc.kernel.graph import Node, affine, substitute, variable
from symcirc.kernel.interval import Box, Interval
from symcirc.kernel.models.arithmetic import BALLS, FLOATS, HUGE, Array, rational
from symcirc.kernel.models.stages import Program
from symcirc.kernel.models.walk import Walk
from symcirc.kernel.numbers import HALF, ONE, ZERO, ends, exact, magnitude, power_of_two, working
from symcirc.kernel.sizes import allowance


class Form:
    """On the box, f lies in ``rest + scale * g(s)``, where s runs over [-1, 1]^n.

    The coordinates s stand for the sides that f reads and that are not points, scaled. With order
    0, g is f. Otherwise g is the polynomial of f's Taylor model on the whole box, found with balls
    of the given precision: what cancels in f has then cancelled before floats come in.
    """

    walk: Walk | None

    def __init__(self, f: Node, box: Box, order: int, precision: int) -> None:
        require(f.inputs <= box.keys() and order >= 0, "an input or the order is missing")
        sides = {name: side for name, side in box.items() if name in f.inputs}
        self.names = [name for name, side in sides.items() if not side.is_point]
        g = substitute(f, {n: side.middle + side.radius * variable(n) for n, side in sides.items()})
        self.rest, self.scale, self.walk = Interval.point(ZERO), ONE, None
        with working(precision):
            if order:
                g = self._expanded(Program(g, self.names, BALLS), order, precision)
            self.program = Program(g, self.names, FLOATS)

    def _expanded(self, program: Program, order: int, precision: int) -> Node:
        """The model's polynomial, scaled to a size near 1 and rounded to 56 binary places.

        Its constant term, its error, the rounding and all negligible terms go into `rest`.
        """
        origin = BALLS.zeros(program.variables, 1)
        self.walk = walk = Walk(program, order, origin, origin + 1)
        first, *others = walk.polynomial[:, 0]
        error, negligible = walk.error[0], walk.error[0] / len(walk.polynomial)
        self.scale = power_of_two(magnitude(exact(ends(sum(map(abs, others), error))[1])))
        terms, grain = [], arb(self.scale / 2**56)
        inputs = list(map(variable, self.names))
        powers: dict[tuple[int, ...], Node] = {(i,): s for i, s in enumerate(inputs)}

        def monomial(factors: tuple[int, ...]) -> Node:
            if factors not in powers:
                powers[factors] = monomial(factors[:-1]) * inputs[factors[-1]]
            return powers[factors]

        for factors, c in zip(walk.basis.factors[1:], others, strict=True):
            whole = 0 if abs(c) < negligible else (exact(ends(c / grain)[0]) + HALF).floor()
            terms += [(fmpq(whole, 2**56), monomial(factors))] if whole else []
            error += abs(c - whole * grain)
        self.rest = Interval.around(first - error).hull(Interval.around(first + error))
        require(self.rest.is_bounded, "a value is too large")
        return affine(terms)

    def values(self, lower: float, upper: float) -> Interval:
        """Where f lies if g lies between two floats."""
        return self.rest + Interval(rational(lower), rational(upper)) * self.scale

    def aim(self, values: Interval) -> Array:
        """About the upper bounds on -g and on g that would put f inside `values`."""
        room = (-values).upper, values.upper
        used = -exact(self.rest.lower), exact(self.rest.upper)
        most = rational(HUGE)
        aims = [
            max(-most, min(most, (end - part) / self.scale)) if isinstance(end, fmpq) else most
            for end, part in zip(room, used, strict=True)
        ]
        return FLOATS.array(aims)


@lru_cache(8)
def _form(f: Node, sides: tuple[tuple[str, Interval], ...], order: int, precision: int) -> Form:
    with allowance(f):
        return Form(f, Box(dict(sides)), order, precision)


def form(f: Node, box: Box, order: int, precision: int) -> Form:
    """A `Form`, which the search and then the rule can ask for at the cost of one."""
    return _form(f, tuple(box.items()), order, precision)
