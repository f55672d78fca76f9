"""Networks of signum perceptrons on the cube: the exact ones, and their largest terms."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import pairwise
from typing import Any, Literal

import numpy as np
from flint import fmpq

from symcirc.boolean.function import BooleanFunction, basis_named
from symcirc.boolean.measured import Measured, approximately, real
from symcirc.circuit import Circuit
from symcirc.formats import tables, values
from symcirc.kernel import butterflies, perceptrons, walsh
from symcirc.kernel.certificate import Certificate
from symcirc.kernel.claims import Verdict
from symcirc.kernel.cube import CubeFunction, input_names
from symcirc.kernel.errors import InputError
from symcirc.kernel.gates import SIGNUM
from symcirc.kernel.graph import Node, affine, constant, variable
from symcirc.kernel.limits import Limit
from symcirc.kernel.numbers import HALF, ONE
from symcirc.kernel.rules import spectra
from symcirc.kernel.rules.compare import both
from symcirc.kernel.walsh import Integers

RANKED = Limit("variables of a function whose terms are ranked", 24)


class Network:
    """One hidden layer of signum perceptrons that approximates `f`, as the kernel measures it.

    `circuit` has the inputs x0, x1, ... and a constant term counts as a unit. `method` found it,
    and promises that the error in the norm `norm`, 2 or ``"inf"``, is at most `bound`.
    """

    def __init__(
        self,
        f: BooleanFunction,
        circuit: values.FunctionLike,
        method: str = "given",
        bound: values.NumberLike = 0,
        norm: int | str = 2,
    ) -> None:
        self.f, self.circuit, self.method = f, Circuit(circuit, f.inputs), method
        self.bound, self.norm = real(values.function(bound)), norm
        self.promises: list[Any] = []  # further claims for the certificate

    def as_node(self) -> Node:
        return self.circuit.node

    def _measure(self, feature: Literal["units", "weight"]) -> Measured:
        with tables.as_input():
            return Measured(spectra.layer(self.circuit.node, self.f.d, feature))

    @cached_property
    def units(self) -> Measured:
        """The number of perceptrons."""
        return self._measure("units")

    @cached_property
    def weight(self) -> Measured:
        """The sum of the absolute values of the output weights."""
        return self._measure("weight")

    @cached_property
    def l2_error(self) -> Measured:
        """The square root of the sum of the squared errors over the cube."""
        return self.f.error(self, 2)

    @cached_property
    def max_error(self) -> Measured:
        """The largest error on the cube."""
        return self.f.error(self, "inf")

    @property
    def quantity(self) -> Measured:
        """The error that `bound` is about."""
        return self.l2_error if self.norm == 2 else self.max_error

    @cached_property
    def certificate(self) -> Certificate:
        """That the error is within `bound`; with the number of units, and the other error."""
        bounded = (self.quantity <= self.bound).certificate
        if bounded.verdict is not Verdict.PROVED:
            return bounded
        parts = [
            bounded,
            *self.promises,
            self.units,
            self.max_error if self.norm == 2 else self.l2_error,
        ]
        return Certificate(both(tuple(part.certificate.fact for part in parts)))

    def __repr__(self) -> str:
        return (
            f"<network, {self.method}: {self.units.value} units, l2 error "
            f"{approximately(self.l2_error.value)}, "
            f"maximum error {approximately(self.max_error.value)}>"
        )


def _weighted(weights: Sequence[int]) -> Node:
    inputs = zip(weights, input_names(len(weights)), strict=True)
    return affine((fmpq(w), variable(name)) for w, name in inputs if w)


def _bits(u: int, d: int) -> list[int]:
    return [u >> i & 1 for i in range(d)]


def staircase(weights: Sequence[int], levels: Iterable[fmpq]) -> Node:
    """The function that is ``levels[k]`` where ``weights . x`` is k, for whole numbers k."""
    c, total = list(levels), _weighted(weights)
    steps = [((b - a) / 2, j) for j, (a, b) in enumerate(pairwise(c), 1) if a != b]
    return affine(((w, SIGNUM(total + (HALF - j))) for w, j in steps), (c[0] + c[-1]) / 2)


def character(u: int, d: int) -> Node:
    """(-1)^(u.x), from one perceptron for each bit of u."""
    return staircase(_bits(u, d), [fmpq((-1) ** k) for k in range(u.bit_count() + 1)])


def indicator(u: int, d: int) -> Node:
    """1 at the point u and 0 elsewhere, from one perceptron and a constant."""
    total = _weighted([2 * bit - 1 for bit in _bits(u, d)])
    return affine([(HALF, SIGNUM(total + (HALF - u.bit_count())))], HALF)


class Expansion:
    """The terms of a function in the Fourier or the Euclidean basis, largest first."""

    def __init__(self, f: BooleanFunction, basis: str) -> None:
        RANKED.check(f.d)
        self.f, self.basis = f, basis_named(basis)
        self.fourier = self.basis == "Fourier"
        table = f.walsh() if self.fourier else f.table
        self.denominator = table.denominator << f.d * self.fourier
        self.table = walsh.holding(table.numerators, walsh.peak(table.numerators))
        [support] = np.nonzero(self.table)
        cost = walsh.weights(f.d)[support] if self.fourier else np.ones(len(support), np.int8)
        cheap = np.argsort(cost, kind="stable")
        ranked = cheap[np.argsort(-abs(self.table[support[cheap]]), kind="stable")]
        self.order: Integers = support[ranked]
        kept = walsh.holding(self.table[self.order], walsh.peak(self.table) << f.d)
        constants = np.cumsum(kept * (cost[ranked] % 2 == 0) if self.fourier else kept)
        # The units of the first 0, 1, 2, ... terms. Their constants merge, and may cancel.
        self.units: Integers = np.append(0, np.cumsum(cost[ranked]) + (constants != 0))

    @property
    def weight(self) -> fmpq:
        """The total output weight of the exact network, but for its constant."""
        sizes = abs(self.table)
        if self.fourier:
            return fmpq(walsh.dot(sizes, walsh.weights(self.f.d)), self.denominator)
        return self.f.cube.l1() / 2

    def within(self, units: int) -> int:
        """How many terms a budget of units allows."""
        return int(np.flatnonzero(self.units <= min(units, 1 << 62))[-1])

    def residual(self, terms: int) -> CubeFunction:
        """What the largest terms leave of the function."""
        rest = self.table.copy()
        rest[self.order[:terms]] = 0
        return CubeFunction.of(
            butterflies.transform(rest) if self.fourier else rest, self.denominator
        )

    def network(self, terms: int) -> Network:
        """The largest terms. By Theorem 2.7 their l2 error is at most l1 norm / (2 sqrt(terms))."""
        f, terms = self.f, min(terms, len(self.order))
        perceptrons.WEIGHTS.check(int(self.units[terms]) * (f.d + 1))
        perceptrons.WORK.check(int(self.units[terms]) << f.d)
        element = character if self.fourier else indicator
        node = affine(
            (fmpq(int(self.table[u]), self.denominator), element(u, f.d))
            for u in self.order[:terms].tolist()
        )
        if terms == len(self.order):
            return Network(f, node, self.basis)
        bound = values.function(f.norm(1, self.basis).value if terms else f.norm(2).value)
        bound = bound / constant(4 * terms) ** HALF if terms else bound
        return Network(f, node, f"largest {self.basis} terms", bound)


def largest_terms(f: Any, terms: int, basis: str = "fourier") -> Network:
    """The network of the largest terms of f in the ``"fourier"`` or the ``"euclidean"`` basis.

    It has at most ``d * terms + 1`` or ``terms + 1`` units (Corollaries 3.2 and 3.3).
    """
    return Expansion(BooleanFunction(f), basis).network(values.integer(terms, "terms"))


def exact_network(f: Any, method: str = "fourier") -> Network:
    """A network equal to f: its ``"fourier"``, ``"euclidean"`` or ``"symmetric"`` expansion."""
    f = BooleanFunction(f)
    if str(method).lower() in ("fourier", "euclidean"):
        return largest_terms(f, 2**f.d, method)
    if str(method).lower() != "symmetric":
        raise InputError(f'the method is "fourier", "euclidean" or "symmetric", not {method!r}')
    if f.levels is None:
        raise InputError("the function is not symmetric")
    return Network(f, staircase([1] * f.d, f.levels), "symmetric")


def represented(f: BooleanFunction, network: Any) -> Network:
    """A user's exact network for f: a circuit, a `Network`, or the result of `variation`."""
    node = values.function(getattr(network, "network", network))
    with tables.as_input():
        if f.cube.plus(perceptrons.Layer.read(node, f.d).function(), -ONE).sup():
            raise InputError("the representation is not equal to the function")
    return Network(f, node, "variation" if hasattr(network, "network") else "given")
