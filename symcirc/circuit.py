"""Circuits as users hold them."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

from flint import fmpq

import symcirc
from symcirc.claims import Claim
from symcirc.formats import stored, values
from symcirc.formats.values import FunctionLike
from symcirc.kernel import measure, printing
from symcirc.kernel.claims import Relation, Sign
from symcirc.kernel.errors import InputError
from symcirc.kernel.files import PathLike
from symcirc.kernel.gates import ABS
from symcirc.kernel.graph import Node, affine, order, substitute
from symcirc.kernel.interval import Interval
from symcirc.kernel.numbers import ONE, ZERO
from symcirc.quantity import Quantity
from symcirc.search import points


class Circuit:
    """An immutable function of named inputs, with rational weights and thresholds.

    Operators build new circuits. ``==`` compares structure; ``<=`` and its kin build a claim.
    Identical gates are one gate, and a gate that only has weight zero is no part of the circuit.
    """

    __array_ufunc__ = None
    _parts: Sequence[tuple[fmpq, "Circuit"]] = ()  # a sum not yet written out; see `node`

    def __init__(self, f: FunctionLike, inputs: Sequence[str] | None = None) -> None:
        node = vars(self)["node"] = values.function(f)
        if inputs is None and isinstance(f, Circuit):
            inputs = f.inputs
        if inputs is not None:
            if len(set(inputs)) != len(inputs) or not node.inputs <= set(inputs):
                raise InputError("the inputs must be listed once each, with none left out")
            vars(self)["inputs"] = tuple(inputs)

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError("a circuit is immutable")

    @cached_property
    def node(self) -> Node:
        """The kernel's graph. Sums are written out only now, so that n additions take time n."""

        def below(part: Any) -> list[Any]:
            return (
                [] if "node" in vars(part.circuit) else [part.of(c) for _, c in part.circuit._parts]
            )

        root = _Part(self, {})
        parts: list[Any] = order(root, below=below)  # type: ignore[arg-type]
        root.weight = ONE
        for part in reversed(parts):
            if "node" not in vars(part.circuit):
                for weight, inner in part.circuit._parts:
                    part.of(inner).weight += weight * part.weight
        return affine((p.weight, p.circuit.node) for p in parts if "node" in vars(p.circuit))

    def as_node(self) -> Node:
        return self.node

    @cached_property
    def inputs(self) -> tuple[str, ...]:
        """The names of the inputs, in the order that calls use."""
        return values.natural_order(self.node.inputs)

    @cached_property
    def size(self) -> int:
        """The number of gates, plus one for the sink. A product counts as a gate."""
        return measure.size(self.node)

    @cached_property
    def depth(self) -> int:
        """The length of the longest path from an input to the sink."""
        return measure.depth(self.node)

    @cached_property
    def log_size(self) -> int:
        """The least integer s such that each weight and threshold p/q has ``|p|, |q| <= 2^s``."""
        return measure.log_size(self.node)

    @cached_property
    def gates(self) -> frozenset[str]:
        """The names of the gates in use, with ``"product"`` if two signals are multiplied."""
        names = {gate.name for gate in measure.gates(self.node)}
        return frozenset(names | {"product"} if measure.has_products(self.node) else names)

    def _named(self, at: Any) -> dict[str, Any]:
        if not isinstance(at, Mapping):
            listed = list(at) if len(self.inputs) != 1 and values.is_range(at) else [at]
            if self.inputs and len(listed) != len(self.inputs):
                raise InputError(f"expected {len(self.inputs)} values, got {len(listed)}")
            at = dict(zip(self.inputs, listed, strict=False))
        named = {str(name): value for name, value in at.items()}
        if missing := values.natural_order(self.node.inputs - set(named)):
            raise InputError(f"no value for {', '.join(missing[:8])}")
        return named

    def enclose(self, at: Any = (), bits: int = 64) -> Interval:
        """Bounds ``.lower`` and ``.upper`` at a point, or over a box.

        `at` maps each input to a number or to ``(lo, hi)``. At a point the bounds agree to `bits`
        bits, and are equal if exact arithmetic gives the value. Over a box they come from a short
        search; `extremes` tightens and certifies them.
        """
        named, bits = self._named(at), values.integer(bits, "bits", 1)
        if not any(map(values.is_range, named.values())):
            return points.enclose(self.node, {n: values.real(v) for n, v in named.items()}, bits)
        from symcirc.search.ranges import enclose_over

        box = {n: v if values.is_range(v) else (v, v) for n, v in named.items()}
        return enclose_over(self.node, values.domain(box, self.node.inputs), bits)

    def evaluate(self, at: Any = (), bits: int = 64) -> fmpq | Interval:
        """The value at a point: an `fmpq` where exact arithmetic gives it, else an enclosure."""
        result = self.enclose(at, bits)
        return result.middle if result.is_point else result

    def substitute(self, replacements: Mapping[str, FunctionLike]) -> "Circuit":
        """Feed functions or numbers into some of the inputs."""
        nodes = {str(name): values.function(f) for name, f in replacements.items()}
        return Circuit(substitute(self.node, nodes))

    def __call__(self, *args: Any, **named: Any) -> Any:
        """`evaluate` at numbers, or `substitute` if an argument is a circuit."""
        if len(args) > len(self.inputs or "x") or set(named) & set(self.inputs[: len(args)]):
            raise InputError(f"too many values: the inputs are {', '.join(self.inputs[:8])}")
        given = dict(zip(self.inputs, args, strict=False), **named)
        composing = any(isinstance(value, Circuit) for value in (*args, *named.values()))
        return self.substitute(given) if composing else self.evaluate(given)

    def lipschitz_bound(self, domain: values.DomainLike = (-1, 1)) -> Any:
        """The Lipschitz-bound of DasGupta and Schnitger's Definition 1.2; see `lipschitz_bound`."""
        return symcirc.lipschitz_bound(self, domain)

    def to_sympy(self) -> Any:
        from symcirc.formats.sympy import to_sympy

        return to_sympy(self.node)

    def to_latex(self) -> str:
        from symcirc.formats.latex import latex

        return latex(self.node, longest=1_000_000)

    def save(self, path: PathLike) -> None:
        """Write the circuit, exactly, as JSON."""
        if Path(path).suffix.lower() in (".onnx", ".npz"):
            raise InputError("save writes exact JSON; sc.to_onnx exports rounded weights")
        stored.save(path, self.node, self.inputs)

    def _sum(self, own: fmpq, other: FunctionLike, weight: fmpq) -> Any:
        if isinstance(other, Quantity):
            return NotImplemented
        total = object.__new__(Circuit)
        second = other if isinstance(other, Circuit) else Circuit(other)
        vars(total)["_parts"] = (own, self), (weight, second)
        return total

    def __add__(self, other: FunctionLike) -> "Circuit":
        return self._sum(ONE, other, ONE)  # type: ignore[no-any-return]

    def __radd__(self, other: FunctionLike) -> "Circuit":
        return Circuit(other) + self

    def __sub__(self, other: FunctionLike) -> "Circuit":
        return self._sum(ONE, other, -ONE)  # type: ignore[no-any-return]

    def __rsub__(self, other: FunctionLike) -> "Circuit":
        return Circuit(other) - self

    def __neg__(self) -> "Circuit":
        return self * -1

    def __pos__(self) -> "Circuit":
        return self

    def __abs__(self) -> "Circuit":
        return Circuit(ABS(self.node))

    def __mul__(self, other: FunctionLike) -> "Circuit":
        if isinstance(other, Quantity):
            return NotImplemented
        factor = values.function(other)
        if factor.rational is not None:
            return self._sum(factor.rational, 0, ZERO)  # type: ignore[no-any-return]
        return Circuit(self.node * factor)

    def __rmul__(self, other: FunctionLike) -> "Circuit":
        return self.__mul__(other)

    def __truediv__(self, other: FunctionLike) -> "Circuit":
        if isinstance(other, Quantity):
            return NotImplemented
        divisor = values.function(other)
        if divisor.rational == ZERO:
            raise InputError("division by zero")
        return self * Circuit(divisor**-1)

    def __rtruediv__(self, other: FunctionLike) -> "Circuit":
        return Circuit(other) / self

    def __pow__(self, other: FunctionLike) -> "Circuit":
        if isinstance(other, Quantity):
            return NotImplemented
        return Circuit(self.node ** values.function(other))

    def __rpow__(self, other: FunctionLike) -> "Circuit":
        return Circuit(other) ** self

    def _claim(self, sign: Sign, other: FunctionLike) -> Claim:
        second = Quantity.of(other)
        return Claim(Relation(self.node, sign, second.node), second.measures)

    def __lt__(self, other: FunctionLike) -> Claim:
        return self._claim("<", other)

    def __le__(self, other: FunctionLike) -> Claim:
        return self._claim("<=", other)

    def __ge__(self, other: FunctionLike) -> Claim:
        return self._claim(">=", other)

    def __gt__(self, other: FunctionLike) -> Claim:
        return self._claim(">", other)

    def __eq__(self, other: object) -> bool:
        return self.node is other.node if isinstance(other, Circuit) else NotImplemented

    def __hash__(self) -> int:
        return hash(self.node)

    def __reduce__(self) -> tuple[Any, ...]:
        return Circuit, (self.node, self.inputs)

    def __str__(self) -> str:
        return printing.text(self.node, longest=10_000)

    def __repr__(self) -> str:
        return printing.text(self.node)

    def _repr_latex_(self) -> str:
        from symcirc.formats.latex import latex

        return f"${latex(self.node)}$"


class _Part:
    """A circuit inside a sum not yet written out, and the weight that it has there."""

    def __init__(self, circuit: Circuit, seen: dict[int, "_Part"]) -> None:
        self.circuit, self.seen, self.weight = circuit, seen, ZERO

    def of(self, circuit: Circuit) -> "_Part":
        return self.seen.setdefault(id(circuit), _Part(circuit, self.seen))


def parse(f: FunctionLike) -> Circuit:
    """The circuit of a formula, given as text or as a SymPy expression."""
    return Circuit(f)


def load(path: PathLike, output: int | None = None, **options: Any) -> Circuit:
    """Read a circuit: our own JSON, an ONNX network, or NumPy weights (``.npz``).

    `output` picks one output of a network that has several.
    """
    suffix = Path(path).suffix.lower()
    if suffix == ".onnx":
        from symcirc.formats.onnx import read_onnx

        return Circuit(*read_onnx(path, output, **options))
    if suffix == ".npz":
        from symcirc.formats.layers import read_npz

        return Circuit(*read_npz(path, output, **options))
    if output or options:
        raise InputError(f"{path} holds one circuit, and takes no options")
    return Circuit(*stored.load(path))
