"""What every gate function provides."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import ClassVar, Self

from flint import arb, arb_series, fmpq

from symcirc.kernel.errors import Rejected, Undefined
from symcirc.kernel.graph import Node, apply
from symcirc.kernel.interval import LINE, End, Interval
from symcirc.kernel.limits import GATE_COST, GATE_NESTING
from symcirc.kernel.numbers import Infinity, ends, finite, working

KINDS: dict[str, type["Gate"]] = {}


class Gate(ABC):
    """A function of one real variable, fixed by its kind, some numbers and some formulas.

    The numeric methods compute at the `working` precision.
    """

    kind: ClassVar[str]
    total: bool = True  # True only if the gate is defined on the whole line
    sympy: ClassVar[str | None] = None  # the name of the same function in SymPy
    latex: ClassVar[str | None] = None
    nesting, cost = 0, 1

    def __init_subclass__(cls) -> None:
        if "kind" in vars(cls):
            KINDS[cls.kind] = cls

    def __init__(self, numbers: Sequence[fmpq] = (), formulas: Sequence[Node] = ()) -> None:
        self.numbers, self.formulas = tuple(numbers), tuple(formulas)
        self._key = (self.kind, *((n.p, n.q) for n in self.numbers), *self.formulas)
        self._hash = hash(self._key)

    @classmethod
    def restore(cls, numbers: Sequence[fmpq], formulas: Sequence[Node]) -> Self:
        """The gate with these stored parameters. Too many or too few raise a ValueError."""
        [], [] = numbers, formulas
        return cls()

    def _nest(self, inner: Sequence["Gate"], nodes: int) -> None:
        """Account for the gates and nodes in this gate's own formulas."""
        self.nesting = 1 + max((gate.nesting for gate in inner), default=0)
        self.cost = nodes + sum(gate.cost for gate in inner)
        GATE_NESTING.check(self.nesting)
        GATE_COST.check(self.cost)

    @property
    def name(self) -> str:
        """What `Circuit.gates` calls this gate."""
        return self.kind

    def __call__(self, arg: Node) -> Node:
        return apply(self, arg)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Gate) and self._key == other._key

    def __hash__(self) -> int:
        return self._hash

    def __repr__(self) -> str:
        return self.name

    def accepts(self, value: fmpq) -> bool:
        """True only if the gate is defined at `value`."""
        try:
            with working(64):
                self.enclose(Interval.point(value))
        except Rejected:
            return False
        return True

    def fold(self, arg: Node) -> Node | None:
        """An equal, simpler node for a constant argument, defined exactly when ``gate(arg)`` is."""
        return None

    def definition(self, arg: Node) -> Node | None:
        """``gate(arg)`` in terms of simpler gates, if the gate is defined that way."""
        return None

    @abstractmethod
    def enclose(self, u: Interval) -> Interval:
        """An interval that holds the image of `u`; `Undefined` unless `u` is inside the domain."""

    def ball(self, u: arb) -> arb:
        """A finite ball that holds the image of `u`, which is best when `u` is narrow."""
        return self.enclose(Interval.around(u)).ball()

    def disc(self, u: arb) -> arb:
        """Prove the gate analytic on the complex disc with diameter `u`, and enclose the image.

        The image lies in the disc whose diameter is the result.
        """
        raise Rejected(f"{self.name} is not known to be analytic here")

    def series(self, u: arb_series) -> arb_series:
        """The gate applied to a power series; `Rejected` unless it is analytic at ``u[0]``."""
        raise Rejected(f"{self.name} is not known to be analytic here")

    def derivative(self, u: Node) -> Node:
        """The derivative at `u`. Where it is defined, the gate is differentiable in its domain."""
        raise Rejected(f"{self.name} has no derivative")

    def undefined(self) -> Undefined:
        return Undefined(f"{self.name} may be undefined here")


class Increasing(Gate):
    """A continuous, strictly increasing function from `domain` into `image`."""

    domain: ClassVar[Interval] = LINE
    image: ClassVar[Interval] = LINE
    exact: ClassVar[tuple[tuple[fmpq, fmpq], ...]] = ()  # the rational points of its graph

    @abstractmethod
    def value(self, u: arb) -> arb:
        """The function on a ball; not finite if the ball leaves the domain."""

    def exactly(self, u: fmpq) -> fmpq | None:
        return next((value for point, value in self.exact if point == u), None)

    def fold(self, arg: Node) -> Node | None:
        value = None if arg.rational is None else self.exactly(arg.rational)
        return None if value is None else arg * 0 + value

    def ball(self, u: arb) -> arb:
        return finite(self.value(u))

    def enclose(self, u: Interval) -> Interval:
        """An increasing function is bounded by its values at the ends."""
        if not u.within(self.domain):
            raise self.undefined()
        (lower, lower_open), (upper, upper_open) = self._bound(u, 0), self._bound(u, 1)
        result = Interval(lower, upper, lower_open, upper_open).meet(self.image)
        assert result is not None
        return result

    def _bound(self, u: Interval, side: int) -> End:
        point, is_open = u.ends[side]
        if isinstance(point, Infinity) or point not in self.domain:
            return self.image.ends[side]
        if (value := self.exactly(point)) is not None:
            return value, is_open
        return ends(self.value(arb(point)))[side], is_open


def spread(u: arb) -> tuple[arb, arb]:
    """The exact centre and radius of a disc."""
    return finite(u).mid(), u.rad()


def centred(centre: arb, radius: arb) -> arb:
    """A disc that holds every disc with its centre in `centre` and a radius in `radius`."""
    return finite(centre + arb(0, finite(radius).abs_upper()))
