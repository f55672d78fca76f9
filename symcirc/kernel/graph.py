"""The one graph that holds every circuit and formula: inputs, affine sums, gates and products.

Nodes are immutable and shared: building the same thing twice gives the same object, so ``is``
decides structural equality. Build them only with `variable`, `constant`, `affine`, `apply` and
`product`. These simplify a little, and never change where a function is defined.
"""

import re
import threading
from abc import ABC, abstractmethod
from collections.abc import Callable, Container, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Generic, TypeVar
from weakref import WeakValueDictionary

from flint import fmpq

from symcirc.kernel.effort import cost, spend
from symcirc.kernel.errors import InputError
from symcirc.kernel.limits import BITS
from symcirc.kernel.numbers import ONE, ZERO

if TYPE_CHECKING:
    from symcirc.kernel.gates.base import Gate

T = TypeVar("T")
N = TypeVar("N", bound="Node")


class Node:
    """A real function of the named inputs, defined where all its gates are."""

    __slots__ = ("__weakref__", "args", "inputs", "total")
    args: tuple["Node", ...]
    inputs: frozenset[str]
    total: bool  # True only if the function is defined everywhere

    @property
    def rational(self) -> fmpq | None:
        """The value, if this node is a plain rational constant."""
        return None

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError("a node is immutable")

    def __add__(self, other: "Node | fmpq | int") -> "Node":
        return affine([(ONE, self), (ONE, lift(other))])

    def __sub__(self, other: "Node | fmpq | int") -> "Node":
        return affine([(ONE, self), (-ONE, lift(other))])

    def __rsub__(self, other: fmpq | int) -> "Node":
        return lift(other) - self

    def __neg__(self) -> "Node":
        return affine([(-ONE, self)])

    def __mul__(self, other: "Node | fmpq | int") -> "Node":
        return product([self, lift(other)])

    def __truediv__(self, other: "Node | fmpq | int") -> "Node":
        return self * lift(other) ** -1

    def __rtruediv__(self, other: fmpq | int) -> "Node":
        return lift(other) / self

    def __pow__(self, exponent: "Node | fmpq | int") -> "Node":
        from symcirc.kernel.gates.power import raised

        return raised(self, lift(exponent))

    __radd__, __rmul__ = __add__, __mul__

    def __repr__(self) -> str:
        from symcirc.kernel.printing import text

        return text(self)

    def __reduce__(self) -> tuple[Any, ...]:
        from symcirc.kernel.table import pickled

        return pickled(self)


class Input(Node):
    __slots__ = ("name",)
    name: str


class Sum(Node):
    """``offset + Σ weights[i] * args[i]``. No argument is a `Sum`; a constant has no arguments."""

    __slots__ = ("offset", "weights")
    weights: tuple[fmpq, ...]
    offset: fmpq

    @property
    def rational(self) -> fmpq | None:
        return None if self.args else self.offset


class Apply(Node):
    """A gate function applied to ``args[0]``."""

    __slots__ = ("gate",)
    gate: "Gate"


class Product(Node):
    """The product of two or more arguments."""

    __slots__ = ()


_NODES: WeakValueDictionary[object, Any] = WeakValueDictionary()
_ADDING = threading.Lock()
_NO_INPUTS: frozenset[str] = frozenset()
_NAME = re.compile(r"[^\W\d]\w*")


def _shared(kind: type[N], key: object, args: tuple[Node, ...], total: bool, **fields: object) -> N:
    key = (kind, key, *map(id, args))  # A node keeps its arguments alive, so their ids are stable.
    spend(8 + len(args))
    node: N | None = _NODES.get(key)
    if node is None:
        node, inputs, write = kind(), _NO_INPUTS, object.__setattr__
        for arg in args:
            total = total and arg.total
        if sets := {arg.inputs for arg in args}:
            inputs = sets.pop().union(*sets) if len(sets) > 1 else sets.pop()
        write(node, "args", args)
        write(node, "inputs", inputs)
        write(node, "total", total)
        for name, value in fields.items():
            write(node, name, value)
        with _ADDING:  # Another thread may have built the same node meanwhile.
            node = _NODES.setdefault(key, node)
    return node


def variable(name: str) -> Node:
    if not _NAME.fullmatch(name):
        raise InputError(f"{name[:40]!r} cannot name an input: use letters, digits and _")
    if name in ("pi", "inf"):
        raise InputError(f"{name!r} cannot name an input: it would be read as a constant")
    return _shared(Input, name, (), True, name=name, inputs=frozenset([name]))


def constant(value: fmpq | int) -> Node:
    return affine((), fmpq(value))


def lift(value: Node | fmpq | int) -> Node:
    return value if isinstance(value, Node) else constant(value)


def affine(terms: Iterable[tuple[fmpq, Node]], offset: fmpq = ZERO) -> Node:
    """``offset + Σ weight * node``. A zero weight stays on a term that may be undefined."""
    merged: dict[Node, fmpq] = {}
    for weight, node in terms:
        if type(node) is Sum:
            offset += weight * node.offset
            if (bits := offset.height_bits()) > 1024 or len(node.args) > 16:
                BITS.check(bits)
                spend(len(node.args) + cost(bits) // 4)
            for inner, arg in zip(node.weights, node.args, strict=True):
                merged[arg] = merged.get(arg, ZERO) + weight * inner
        else:
            merged[node] = merged.get(node, ZERO) + weight
    args = tuple([node for node, weight in merged.items() if weight or not node.total])
    weights = tuple([merged[node] for node in args])
    if not offset and weights == (ONE,):
        return args[0]
    numbers = (offset, *weights)
    if (longest := max([number.height_bits() for number in numbers])) > 1024:
        BITS.check(longest)
        spend(sum(cost(number.height_bits()) for number in numbers) // 4)
    key = tuple([(number.p, number.q) for number in numbers])  # Hashing an fmpq itself is slow.
    return _shared(Sum, key, args, True, weights=weights, offset=offset)


def apply(gate: "Gate", arg: Node) -> Node:
    """``gate(arg)``, or its exact value where the gate knows one for a constant argument."""
    total = gate.total
    if not arg.inputs:
        if (value := gate.fold(arg)) is not None:
            return value
        total = total or (arg.rational is not None and gate.accepts(arg.rational))
    return _shared(Apply, gate, (arg,), total, gate=gate)


def product(factors: Iterable[Node]) -> Node:
    """The product, with rational multiples moved out in front."""
    scale, args = ONE, list[Node]()
    for node in factors:
        if type(node) is not Sum or len(node.args) > 1 or (node.args and node.offset):
            args.append(node)
        else:
            scale *= node.weights[0] if node.args else node.offset
            BITS.check(scale.height_bits())
            args.extend(node.args)
    if not args:
        return constant(scale)
    core = args[0] if len(args) == 1 else _shared(Product, None, tuple(args), True)
    return core if scale == 1 else affine([(scale, core)])


def terms(node: Node) -> tuple[list[tuple[fmpq, Node]], fmpq]:
    """Any node as an affine sum: its weighted terms and its offset."""
    if isinstance(node, Sum):
        return list(zip(node.weights, node.args, strict=True)), node.offset
    return [(ONE, node)], ZERO


def with_formulas(node: Node) -> Sequence[Node]:
    """A node's arguments, after the formulas of its gate: a `below` for `order`."""
    return (*node.gate.formulas, *node.args) if isinstance(node, Apply) else node.args


def order(
    *roots: Node,
    known: Container[Node] = (),
    below: Callable[[Node], Sequence[Node]] = lambda node: node.args,
) -> list[Node]:
    """Every node under the roots, each after its arguments, without entering `known` ones."""
    done: dict[Node, None] = {}
    stack: list[tuple[Node | None, Iterable[Node]]] = [(None, iter(roots))]
    while stack:
        for arg in stack[-1][1]:
            if arg not in done and arg not in known:
                stack.append((arg, iter(below(arg))))
                break
        else:
            if (node := stack.pop()[0]) is not None:
                done[node] = None
    return list(done)


class Algebra(ABC, Generic[T]):
    """A meaning for the four kinds of node. One walk evaluates the graph over any number type."""

    @abstractmethod
    def input(self, node: Input) -> T: ...

    @abstractmethod
    def sum(self, node: Sum, values: list[T]) -> T: ...

    @abstractmethod
    def gate(self, node: Apply, value: T) -> T: ...

    @abstractmethod
    def product(self, node: Product, values: list[T]) -> T: ...

    def step(self, node: Node, values: list[T]) -> T:
        if type(node) is Sum:
            return self.sum(node, values)
        if type(node) is Apply:
            return self.gate(node, values[0])
        if type(node) is Product:
            return self.product(node, values)
        assert type(node) is Input
        return self.input(node)

    def pay(self, nodes: Sequence[Node]) -> None:
        spend(2 * len(nodes))

    def run(self, nodes: Sequence[Node], known: dict[Node, T]) -> dict[Node, T]:
        """Add to `known` the value of each of the nodes, which come in `order`."""
        self.pay(nodes)
        for node in nodes:
            known[node] = self.step(node, [known[arg] for arg in node.args])
        return known

    def walk(self, root: Node, known: dict[Node, T] | None = None) -> T:
        """The value of `root`. Values in `known` are taken as given, and new ones added to it."""
        known = {} if known is None else known
        return self.run(order(root, known=known), known)[root]


class Rebuild(Algebra[Node]):
    """The identity. Override a method to rewrite the graph."""

    def input(self, node: Input) -> Node:
        return node

    def sum(self, node: Sum, values: list[Node]) -> Node:
        if tuple(values) == node.args:
            return node
        return affine(zip(node.weights, values, strict=True), node.offset)

    def gate(self, node: Apply, value: Node) -> Node:
        return node if value is node.args[0] else apply(node.gate, value)

    def product(self, node: Product, values: list[Node]) -> Node:
        return node if tuple(values) == node.args else product(values)


def substitute(root: Node, values: Mapping[str, Node]) -> Node:
    """Replace inputs, all at once. At a rational point this is exact evaluation."""
    return Rebuild().walk(root, {variable(name): node for name, node in values.items()})


X = variable("x")
