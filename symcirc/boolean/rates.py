"""Few perceptrons: the greedy methods, and the best network for a budget or for an error.

Floats choose the units here. The errors that count are measured afterwards, by the kernel.
"""

from collections.abc import Callable, Iterator
from functools import cached_property, partial
from math import log, sqrt
from typing import Any, NamedTuple

import numpy as np
from flint import fmpq
from numpy.typing import NDArray

from symcirc.boolean.function import BooleanFunction
from symcirc.boolean.measured import norm_named
from symcirc.boolean.networks import Expansion, Network, exact_network, represented
from symcirc.circuit import Circuit
from symcirc.formats import values
from symcirc.kernel import perceptrons
from symcirc.kernel.claims import Verdict
from symcirc.kernel.constants import sign
from symcirc.kernel.cube import CubeFunction
from symcirc.kernel.errors import InputError
from symcirc.kernel.gates import LN
from symcirc.kernel.graph import Node, affine, constant, terms
from symcirc.kernel.limits import Limit
from symcirc.kernel.numbers import HALF, ONE, ZERO
from symcirc.kernel.rules.spectra import Norm

ATOMS = Limit("values of the perceptrons that a greedy method chooses from", 1 << 24)
GREEDY = Limit("operations of a greedy method", 1 << 33)
_EXPANDED = 22  # Past this many variables, a symmetric function is not written out as a table.

Floats = NDArray[np.float64]


class _Candidate(NamedTuple):
    """A network not yet built. Its errors are estimates, in units of the largest |f(x)|."""

    errors: dict[Norm, float]  # the l2 error is a root mean square
    units: int
    build: Callable[[], Network]


def _floats(f: CubeFunction, unit: fmpq) -> Floats:
    """The stored values of f over `unit`."""
    stored, scale = f.numerators(), unit * f.denominator
    if stored.dtype == object or scale.height_bits() > 900:
        return np.array([v * int(scale.q) / int(scale.p) for v in stored.tolist()])
    return stored / float(scale)


def _mass(f: CubeFunction) -> Floats:
    """The share of the cube that each stored value stands for."""
    return np.array(f.counts() / 2**f.d if f.symmetric else f.counts() * 0.5**f.d, float)


def _errors(residual: Floats, mass: Floats) -> dict[Norm, float]:
    return {"l2": sqrt(mass @ residual**2), "maximum": float(abs(residual).max())}


def _largest(scores: Floats) -> int:
    """The first place with the largest size, so that rounding does not break ties."""
    return int(np.argmax(abs(scores) >= abs(scores).max() * (1 - 1e-12)))


def _built(network: Network, errors: dict[Norm, float]) -> _Candidate:
    return _Candidate(errors, int(float(network.units)), lambda: network)


class _Greedy:
    """The units of an exact network, of total output weight W.

    f is a mean of these units, each times +-W. So whatever has been chosen so far, some unit is
    at least as good a next choice as one drawn at random, and the bounds of Theorems 2.1 and 2.6
    hold for the best choice as they do in expectation.
    """

    def __init__(self, exact: Network) -> None:
        self.f, node = exact.f, exact.circuit.node
        layer, cube = perceptrons.Layer.read(node, self.f.d), self.f.cube
        levels = cube.by_levels() if layer.symmetric else None
        ATOMS.check(len(layer.outputs) * (self.f.d + 1 if levels else 2**self.f.d))
        cube, sums = (
            (levels, layer.level_sums()) if levels else (cube.by_points(), layer.sums(0, cube.d))
        )
        self.units = [*(unit for _, unit in terms(node)[0]), constant(1)]
        self.tables: Floats = np.where(sums >= -layer.biases[:, None], 1.0, -1.0)
        self.weight = sum(map(abs, layer.outputs), ZERO)
        self.target, self.mass = _floats(cube, self.weight or ONE), _mass(cube)
        self.scale = float(self.weight / (cube.sup() or ONE))

    def _path(self, steps: int, slope: Callable[[Floats], Floats]) -> Iterator[NDArray[np.int64]]:
        """After each step, how often each unit has been taken, less how often its negative has.

        `slope` is the gradient of what is to be kept small, as a function of the summed errors.
        """
        GREEDY.check(steps * max(self.tables.size, 1 << 14))
        counts, drift = np.zeros(len(self.tables), np.int64), np.zeros(len(self.target))
        for _ in range(steps):
            drift -= self.target
            if len(counts):
                scores = self.tables @ slope(drift)
                best = _largest(scores)
                counts[best] += (side := -1 if scores[best] > 0 else 1)
                drift += side * self.tables[best]
            yield counts

    def _candidate(
        self, counts: NDArray[np.int64], over: int, method: str, bound: Node, norm: int | str = 2
    ) -> _Candidate:
        [used] = np.nonzero(counts)
        shares = counts[used]
        residual = (self.target - shares / over @ self.tables[used]) * self.scale

        def build() -> Network:
            pairs = zip(shares.tolist(), used, strict=True)
            node = affine((self.weight * c / over, self.units[j]) for c, j in pairs)
            return Network(self.f, node, method, bound, norm)

        return _Candidate(_errors(residual, self.mass), len(used), build)

    def _l2_bound(self, n: int) -> Node:
        return constant((self.weight**2 * 2**self.f.d - self.f.dot(self.f)) / n) ** HALF

    def jones_barron(self, n: int) -> _Candidate:
        """n steps, each of which leaves the least l2 error."""
        *_, counts = self._path(n, lambda drift: self.mass * drift)
        return self._candidate(counts, n, "Jones-Barron greedy", self._l2_bound(n))

    def uniform(self, n: int) -> _Candidate:
        """n steps, each of which leaves the least sum of cosh(rate * summed error)."""
        rate = sqrt(2 * log(2 * len(self.target)) / n)
        *_, counts = self._path(n, lambda drift: np.sinh(rate * drift))
        bound = (LN(constant(2)) * fmpq(2 * self.f.d + 2, n)) ** HALF * self.weight
        return self._candidate(counts, n, "uniform greedy", bound, "inf")

    def orthogonal(self, n: int) -> _Candidate:
        """n steps, with all the output weights fitted by least squares after each."""
        root, taken = np.sqrt(self.mass), list[int]()
        residual, basis = self.target * root, np.empty((n, len(root)))
        for k in range(n):
            scores = self.tables @ (residual * root)
            if abs(scores).max() * self.scale < 1e-9:
                break
            taken.append(_largest(scores))
            new = self.tables[taken[-1]] * root
            new -= basis[:k] @ new @ basis[:k]
            basis[k] = new / np.linalg.norm(new)
            residual -= basis[k] @ residual * basis[k]
        span, counts = basis[: len(taken)], np.zeros(len(self.tables), np.int64)
        fitted = np.linalg.solve(span @ (self.tables[taken] * root).T, span @ (self.target * root))
        over = 720720 << int(self.scale).bit_length()  # Small denominators come out exactly.
        counts[taken] = np.rint(fitted * over)
        return self._candidate(counts, over, "orthogonal greedy", self._l2_bound(n))


class Methods:
    """Everything about one function that does not depend on the budget."""

    def __init__(self, f: Any, representation: Any = None) -> None:
        self.f = f = BooleanFunction(f)
        self.given = None if representation is None else represented(f, representation)
        self.unit = f.cube.sup() or ONE

    @cached_property
    def expansions(self) -> list[Expansion]:
        if self.f.cube.symmetric and self.f.d > _EXPANDED:
            return []
        return [Expansion(self.f, basis) for basis in ("fourier", "euclidean")]

    @cached_property
    def exact(self) -> list[Network]:
        """The exact networks that do not come from a basis."""
        f, found = self.f, [self.given] if self.given else []
        if not found and 0 < f.d <= 6:
            found.append(represented(f, f.variation()))
        return found + ([] if f.levels is None else [exact_network(f, "symmetric")])

    @cached_property
    def greedy(self) -> _Greedy | None:
        """From the given representation, or else from the lightest that is small enough."""
        if self.given:
            return _Greedy(self.given)
        small = [e for e in self.expansions if int(e.units[-1]) << self.f.d <= ATOMS.most]
        lightest = sorted(small, key=lambda e: e.weight)[:1]
        found = self.exact or [e.network(len(e.order)) for e in lightest]
        return _Greedy(min(found, key=lambda n: values.number(n.weight.value))) if found else None

    def candidates(self, n: int) -> Iterator[_Candidate]:
        exact = (_built(network, {"l2": 0, "maximum": 0}) for network in self.exact)
        yield from (candidate for candidate in exact if candidate.units <= n)
        for expansion in self.expansions:
            rest = expansion.residual(count := expansion.within(n))
            errors = _errors(_floats(rest, self.unit), _mass(rest))
            yield _Candidate(errors, int(expansion.units[count]), partial(expansion.network, count))
        greedy = self.greedy
        if greedy and 0 < n < len(greedy.tables) and 16 * n * greedy.tables.size <= GREEDY.most:
            yield (plain := greedy.jones_barron(n))
            yield greedy.uniform(n)
            if (fitted := greedy.orthogonal(n)).errors["l2"] < plain.errors["l2"] * (1 - 1e-6):
                yield fitted
        elif not self.expansions:
            zero = Network(self.f, constant(0), "no units", self.f.norm(2).value)
            yield _built(zero, _errors(_floats(self.f.cube, self.unit), _mass(self.f.cube)))

    def best(self, n: int, norm: Norm) -> _Candidate:
        return min(self.candidates(n), key=lambda c: (float(f"{c.errors[norm]:.11e}"), c.units))

    def within(self, n: int, norm: Norm) -> Network:
        network = self.best(n, norm).build()
        network.promises = [network.units <= n]
        return network

    def smallest(self, error: Node, norm: Norm) -> Network:
        """Double the budget until the estimate is small enough, bisect, and check exactly."""
        size = constant(2**self.f.d if norm == "l2" else 1) ** HALF * self.unit
        goal = 2.0 if sign(error - size) >= 0 else float(Circuit(error / size).enclose().middle)
        low, high, goal = -1, 0, goal * (1 + 1e-9)
        while self.best(high, norm).errors[norm] > goal:
            low, high = high, 2 * high + 1
        while high - low > 1:
            middle = (low + high) // 2
            low, high = (
                (low, middle) if self.best(middle, norm).errors[norm] <= goal else (middle, high)
            )
        for budget in (high + 2**k - 1 for k in range(64)):
            for candidate in sorted(self.candidates(budget), key=lambda c: c.units):
                if candidate.errors[norm] <= goal:
                    network = candidate.build()
                    claim = (network.l2_error if norm == "l2" else network.max_error) <= error
                    if claim.certificate.verdict is Verdict.PROVED:
                        network.promises = [claim]
                        return network
        raise AssertionError("an exact network meets any error")


def _greedy(f: Any, representation: Any) -> _Greedy:
    if (greedy := Methods(f, representation).greedy) is None:
        raise InputError("the expansions of this function are too large: give a representation")
    return greedy


def jones_barron(f: Any, n: int, representation: Any = None) -> Network:
    """The mean of n greedy choices, with l2 error at most ``sqrt((2^d W^2 - |f|^2) / n)``.

    `representation` is an exact network for f, or the result of `variation`, and W is its total
    output weight. By default it is the lightest at hand, which up to d = 6 attains the variation.
    """
    return _greedy(f, representation).jones_barron(values.integer(n, "n", 1)).build()


def uniform(f: Any, n: int, representation: Any = None) -> Network:
    """Theorem 2.6 without chance: n choices, with maximum error at most ``W sqrt(2 ln(2m) / n)``.

    Here m is 2^d, and W is as for `jones_barron`.
    """
    return _greedy(f, representation).uniform(values.integer(n, "n", 1)).build()


def networks_within(f: Any, units: int, representation: Any = None) -> list[Network]:
    """The network that each method gives for a budget of units."""
    return [
        c.build() for c in Methods(f, representation).candidates(values.integer(units, "units"))
    ]


def best_network(
    f: Any,
    units: int | None = None,
    *,
    error: values.NumberLike = None,
    norm: Any = 2,
    representation: Any = None,
) -> Network:
    """The network with least error for a budget of `units`, or the smallest found for an `error`.

    `norm` is 2, for the root of the sum of squares over the cube, or ``"inf"``. The choice is
    among `networks_within`; no claim is made that no other network is better.
    """
    if (kind := norm_named(norm)) == "l1" or (units is None) == (error is None):
        raise InputError('give either units or error, and the norm 2 or "inf"')
    methods = Methods(f, representation)
    if units is None:
        if sign(target := values.real(error)) < 0:
            raise InputError(f"the error {target} is negative")
        return methods.smallest(target, kind)
    return methods.within(values.integer(units, "units"), kind)
