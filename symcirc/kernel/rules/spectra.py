"""Norms on the Boolean cube, and the errors of approximations there."""

from typing import Literal

import numpy as np
from flint import fmpq

from symcirc.kernel import walsh
from symcirc.kernel.claims import Measure, Phrase, Subject
from symcirc.kernel.cube import CubeFunction, root_of_size, total_size
from symcirc.kernel.errors import require
from symcirc.kernel.facts import rule
from symcirc.kernel.graph import Node, constant
from symcirc.kernel.numbers import HALF, ONE
from symcirc.kernel.perceptrons import Layer

Norm = Literal["l1", "l2", "maximum"]
Basis = Literal["Euclidean", "Fourier"]


def _norm(f: CubeFunction, kind: Norm) -> Node:
    if kind == "l2":
        return constant(f.dot(f)) ** HALF
    return constant(f.l1() if kind == "l1" else f.sup())


def _coordinates(f: CubeFunction, basis: Basis) -> tuple[CubeFunction, Node]:
    """The coordinates of f in an orthonormal basis, as rationals and a common factor."""
    if basis == "Euclidean":
        return f, constant(1)
    return f.walsh(), root_of_size(f.d) / 2**f.d


class CubeNorm(Subject, frozen=True):
    f: CubeFunction
    kind: Norm
    basis: Basis

    @property
    def label(self) -> str:
        if self.basis == "Fourier":
            return "spectral norm" if self.kind == "l1" else f"Fourier {self.kind} norm"
        return f"{self.kind} norm"

    def phrase(self) -> Phrase:
        return f"the {self.label} of ", self.f


@rule
def norm(f: CubeFunction, kind: Norm, basis: Basis) -> Measure:
    """A norm of the values of f, or of its coordinates in the basis 2^(-d/2) (-1)^(u.x)."""
    coordinates, factor = _coordinates(f, basis)
    return Measure.exactly(CubeNorm(f, kind, basis), factor * _norm(coordinates, kind))


class BasisDistance(Subject, frozen=True):
    f: CubeFunction
    basis: Basis
    n: int

    @property
    def label(self) -> str:
        return "distance"

    def phrase(self) -> Phrase:
        yield from ("the least l2 distance from ", self.f, " to a combination of at most ")
        yield from (self.n, f" elements of the {self.basis} basis")


@rule
def distance(f: CubeFunction, basis: Basis, n: int) -> Measure:
    """The l2 norm of all but the n largest coordinates of f.

    The basis is orthonormal, so no combination of n of its elements is nearer to f.
    """
    require(n >= 0, "the number of terms is negative")
    coordinates, factor = _coordinates(f, basis)
    sizes, left = walsh.absolute(coordinates.numerators()), max(2**f.d - n, 0)
    if coordinates.symmetric:
        total = 0
        for size, count in sorted(zip(sizes.tolist(), coordinates.counts(), strict=True)):
            total, left = total + size**2 * min(count, left), max(left - count, 0)
    else:
        total = walsh.dot(small := np.sort(sizes)[:left], small)
    square = constant(fmpq(total, coordinates.denominator**2)) * factor * factor
    return Measure.exactly(BasisDistance(f, basis, n), square**HALF)


class NetworkError(Subject, frozen=True):
    f: CubeFunction
    network: Node
    kind: Norm

    @property
    def label(self) -> str:
        return f"{self.kind} error"

    def phrase(self) -> Phrase:
        return f"the {self.kind} distance between ", self.f, " and ", self.network


@rule
def error(f: CubeFunction, network: Node, kind: Norm) -> Measure:
    """A norm of f less a perceptron network with the inputs x0, x1, ..., over the whole cube."""
    difference = f.plus(Layer.read(network, f.d).function(), -ONE)
    return Measure.exactly(NetworkError(f, network, kind), _norm(difference, kind))


class NetworkFeature(Subject, frozen=True):
    network: Node
    feature: Literal["units", "weight"]

    @property
    def label(self) -> str:
        return self.feature

    def phrase(self) -> Phrase:
        what = "number" if self.feature == "units" else "total absolute output weight"
        return f"the {what} of the signum perceptrons, a constant included, in ", self.network


@rule
def layer(network: Node, d: int, feature: Literal["units", "weight"]) -> Measure:
    """The number of units of a network, or the sum of the absolute values of their output weights.

    The network is an affine sum of signum gates, each of an affine sum of the inputs x0 to
    x(d-1). A constant term other than zero counts as one more unit.
    """
    outputs = Layer.read(network, d).outputs
    value = len(outputs) if feature == "units" else total_size(outputs)
    return Measure.exactly(NetworkFeature(network, feature), value)
