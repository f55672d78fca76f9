"""The floor, arbitrary functions, and sums and products with symbolic limits.

A gate takes one real number, so several arguments travel as one: the code of (u_0, ..., u_k) is
slot_0(u_0) + ... + slot_k(u_k). Here slot_j(u) writes the binary digits of sigmoid(u) into decimal
places that no other slot uses, so that the code determines the arguments. Nothing computes with
codes; only the laws in `symcirc.kernel.laws` speak of these gates.
"""

from collections.abc import Sequence
from itertools import chain, count
from typing import TYPE_CHECKING, Literal, Self, TypeAlias, get_args

from flint import fmpq

from symcirc.kernel.effort import Allowance
from symcirc.kernel.errors import LimitError, Rejected, require
from symcirc.kernel.gates.base import Gate
from symcirc.kernel.graph import (
    Apply,
    Input,
    Node,
    Rebuild,
    affine,
    constant,
    order,
    substitute,
    terms,
    variable,
)
from symcirc.kernel.interval import Interval
from symcirc.kernel.limits import Limit
from symcirc.kernel.numbers import ONE, ZERO

if TYPE_CHECKING:
    from symcirc.kernel.printing import Printer, Text

ARITY = Limit("arguments of an arbitrary function, or parameters of a symbolic sum", 64)

Operation: TypeAlias = Literal["sum", "product", "list"]
_OPERATIONS: tuple[Operation, ...] = get_args(Operation)


class Floor(Gate):
    """The largest integer that is at most u."""

    kind = sympy = "floor"

    def fold(self, arg: Node) -> Node | None:
        return None if arg.rational is None else constant(fmpq(arg.rational.floor()))

    def enclose(self, u: Interval) -> Interval:
        lower, upper = (fmpq(e.floor()) if isinstance(e, fmpq) else e for e in (u.lower, u.upper))
        return Interval(lower, upper)


FLOOR = Floor()


class Opaque(Gate):
    """A gate with no numerical value."""

    def enclose(self, u: Interval) -> Interval:
        raise Rejected(f"{self.name} has no numerical value")

    def spelled(self, printer: "Printer", node: Node, value: "Text") -> "Text":
        """The gate applied to an argument whose text is `value`."""
        try:
            args = arguments(node)
        except Rejected:
            return printer.call("malformed", value[0])
        return self._spelled(printer, node, args)

    def _spelled(self, printer: "Printer", node: Node, args: list[Node]) -> "Text":
        return printer.call(self.kind + "".join(map(str, self.numbers)), printer.show(args[0])[0])


def _count(number: fmpq) -> int:
    require(number.q == 1 and number >= 0, "a count of arguments is malformed")
    ARITY.check(int(number.p))
    return int(number.p)


class Slot(Opaque):
    kind = "slot"

    @classmethod
    def restore(cls, numbers: Sequence[fmpq], formulas: Sequence[Node]) -> Self:
        [place], [] = numbers, formulas
        return cls([fmpq(_count(place))])


def packed(args: Sequence[Node]) -> Node:
    """The code of some arguments. One argument is its own code."""
    if len(args) == 1:
        return args[0]
    return affine((ONE, Slot([fmpq(place)])(arg)) for place, arg in enumerate(args))


def unpacked(code: Node, arity: int) -> list[Node]:
    """The arguments with this code."""
    args = [code] if arity == 1 else [a for _, slot in terms(code)[0] for a in slot.args]
    require(len(args) == arity and packed(args) is code, "a list of arguments is malformed")
    return args


class Arbitrary(Opaque):
    """Any real function of `arity` real arguments: a claim about it is a claim about them all."""

    kind = "arbitrary"

    def __init__(self, symbol: Node, arity: int) -> None:
        require(isinstance(symbol, Input) and arity > 0, "a function needs a name and an argument")
        self.arity = _count(fmpq(arity))
        super().__init__([fmpq(arity)], [symbol])

    @classmethod
    def restore(cls, numbers: Sequence[fmpq], formulas: Sequence[Node]) -> Self:
        [arity], [symbol] = numbers, formulas
        return cls(symbol, _count(arity))

    @property
    def name(self) -> str:
        return f"{self.formulas[0]}[]"

    def _spelled(self, printer: "Printer", node: Node, args: list[Node]) -> "Text":
        """With square brackets, so that no name can pass for a known function."""
        symbol, binding = printer.walk(self.formulas[0])
        return f"{symbol}[{', '.join(printer.show(arg)[0] for arg in args)}]", binding


class Range(Opaque):
    """The sum, product or list of body(x0, x1, ..., xk) over the integers x0 from a to b.

    The arguments are a, b, x1, ..., xk. It is defined where they are and each term is. The value
    of a list is a real number that codes its length and its entries.
    """

    kind = "range"

    def __init__(self, operation: Operation, parameters: int, body: Node) -> None:
        self.operation, self.body, self.total = operation, body, body.total
        self.arity = _count(fmpq(parameters + 2))
        self.names = [f"x{place}" for place in range(parameters + 1)]
        require(body.inputs <= set(self.names), "the term of a sum has a stray variable")
        super().__init__([fmpq(_OPERATIONS.index(operation)), fmpq(parameters)], [body])
        nodes = order(body)
        self._nest([node.gate for node in nodes if isinstance(node, Apply)], len(nodes))

    @classmethod
    def restore(cls, numbers: Sequence[fmpq], formulas: Sequence[Node]) -> Self:
        [operation, parameters], [body] = numbers, formulas
        require(_count(operation) < len(_OPERATIONS), "there is no such operation on a range")
        return cls(_OPERATIONS[_count(operation)], _count(parameters), body)

    @property
    def name(self) -> str:
        return self.operation

    def term(self, index: Node, parameters: Sequence[Node]) -> Node:
        return substitute(self.body, dict(zip(self.names, (index, *parameters), strict=True)))

    def _spelled(self, printer: "Printer", node: Node, args: list[Node]) -> "Text":
        """The text hides no parameter that may be undefined, and its index captures nothing."""
        from symcirc.kernel.printing import TooLong

        first, last, *parameters = args
        outer = " ".join(printer.show(variable(name))[0] for name in node.inputs)
        indices = map(variable, chain("ijkl", (f"i{number}" for number in count())))
        index = next(i for i in indices if printer.show(i)[0] not in outer)
        named = zip(self.names[1:], parameters, strict=True)
        unused = affine((ZERO, value) for name, value in named if name not in self.body.inputs)
        try:
            with Allowance(lambda: self.cost):
                parts = self.term(index, parameters) + unused, index, first, last
        except (LimitError, Rejected):
            raise TooLong from None
        return printer.call(self.name, *(printer.show(part)[0] for part in parts))


class Determinant(Opaque):
    """The determinant of a square matrix, given as the list of its rows; of anything else, 0."""

    kind = "det"


def over(body: Node, index: str, first: Node, last: Node, operation: Operation = "sum") -> Node:
    """The sum, product or list of `body` over the integers `index` from `first` to `last`.

    Its parameters are the other variables, and the gates without the index that may be undefined.
    """

    def is_parameter(node: Node) -> bool:
        partial = isinstance(node, Apply) and not (node.gate.total or node.total)
        return index not in node.inputs and (partial or isinstance(node, Input))

    nodes = order(body, below=lambda node: () if is_parameter(node) else node.args)
    free = list(filter(is_parameter, nodes))
    renamed = {node: variable(f"x{place}") for place, node in enumerate([variable(index), *free])}
    return Range(operation, len(free), Rebuild().walk(body, renamed))(packed([first, last, *free]))


def arguments(node: Node) -> list[Node]:
    """The arguments of a gate, unpacked."""
    if isinstance(node, Apply) and isinstance(node.gate, Arbitrary | Range):
        return unpacked(node.args[0], node.gate.arity)
    return list(node.args)
