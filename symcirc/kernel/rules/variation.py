"""Variation: the least sum of absolute weights with which members of a set add up to f.

This is Proposition 2.3 of Kůrková, Savický and Hlaváčková, taken as the definition. It is a norm
on the span of the set. Upper bounds come from representations, and lower bounds from duality.
"""

from math import comb
from typing import Literal, TypeAlias

import numpy as np
from flint import fmpq, fmpq_mat

from symcirc.kernel import halfspace, walsh
from symcirc.kernel.claims import Measure, Phrase, Subject, Worded, joined
from symcirc.kernel.cube import CubeFunction, affordable, cleared, fingerprint, total_size
from symcirc.kernel.errors import Rejected, require
from symcirc.kernel.facts import Fact, rule
from symcirc.kernel.graph import constant
from symcirc.kernel.halfspace import ENUMERATED, TABULATED, Unit
from symcirc.kernel.limits import Limit
from symcirc.kernel.rules.correlation import Correlation
from symcirc.kernel.walsh import Integers, holding, peak

WORDS = Limit("machine words in the check of a linear combination", 1 << 27)

Activation: TypeAlias = Literal["signum", "heaviside"]
Vector: TypeAlias = tuple[fmpq, ...]


class HalfSpaceVariation(Subject, frozen=True):
    f: CubeFunction
    activation: Activation

    @property
    def label(self) -> str:
        return "variation"

    def phrase(self) -> Phrase:
        return f"the variation, with respect to {self.activation} half-spaces, of ", self.f


class Vectors(Worded, frozen=True):
    """Rational vectors of one length."""

    rows: tuple[Vector, ...]

    def phrase(self) -> Phrase:
        if sum(map(len, self.rows)) > 16:
            what = f"{len(self.rows)} vectors" if len(self.rows) > 1 else "the vector"
            yield f"{what} #{fingerprint(str([list(map(str, r)) for r in self.rows]).encode())}"
            return
        for index, row in enumerate(self.rows):
            yield from (", (" if index else "(", *joined(row), ")")


class SetVariation(Subject, frozen=True):
    f: Vector
    members: Vectors

    @property
    def label(self) -> str:
        return "variation"

    def phrase(self) -> Phrase:
        return "the variation of ", Vectors((self.f,)), " with respect to {", self.members, "}"


class Coefficients(Subject, frozen=True):
    of: SetVariation
    weights: Vector
    feature: Literal["support", "l1 norm"]

    @property
    def label(self) -> str:
        return self.feature

    def phrase(self) -> Phrase:
        yield "the number of non-zero" if self.feature == "support" else "the sum of the absolute"
        yield from (" weights in ", Vectors((self.weights,)), ", with which ", self.of.members)
        yield from (" add up to ", Vectors((self.of.f,)))


def _matrix(f: Vector, members: tuple[Vector, ...], factor: Vector) -> fmpq_mat:
    """The members as rows, once it is known that multiplying them by `factor` is affordable."""
    require(len(f) > 0 and len(members) > 0, "a vector or the set is empty")
    require(all(len(g) == len(f) for g in members), "the vectors differ in length")
    entries = [entry for g in members for entry in g]
    bits = sum(max(peak(n), q).bit_length() for n, q in map(cleared, (entries, factor)))
    WORDS.check(len(entries) * (4 + bits // 8))
    return fmpq_mat(len(members), len(f), entries)


def _combination(f: Vector, members: tuple[Vector, ...], weights: Vector) -> SetVariation:
    require(len(weights) == len(members), "each member needs one weight")
    matrix = _matrix(f, members, weights)
    total = fmpq_mat(1, len(weights), list(weights)) * matrix
    require(tuple(total.entries()) == f, "the combination is not f")
    return SetVariation(f, Vectors(members))


@rule
def coefficients(
    f: Vector, members: tuple[Vector, ...], weights: Vector, feature: Literal["support", "l1 norm"]
) -> Measure:
    """f is the sum of weights times members. Count the non-zero weights, or add their sizes."""
    subject = Coefficients(_combination(f, members, weights), weights, feature)
    return Measure.exactly(
        subject, total_size(weights) if feature != "support" else sum(map(bool, weights))
    )


@rule
def finite(f: Vector, members: tuple[Vector, ...], weights: Vector, h: Vector) -> Measure:
    """The variation with respect to a finite set is at least f.h, and at most the sum of |weights|.

    The premises are that f is the sum of weights times members, and |g.h| <= 1 for each member g.
    """
    subject = _combination(f, members, weights)
    require(len(h) == len(f), "the dual vector has the wrong length")
    column = fmpq_mat(len(h), 1, list(h))
    products = (_matrix(f, members, h) * column).entries()
    require(all(abs(p) <= 1 for p in products), "a member has |g.h| > 1")
    lower = (_matrix(f, (f,), h) * column)[0, 0]
    return Measure(subject, constant(lower), constant(total_size(weights)))


def _at_least(f: CubeFunction, activation: Activation, bound: fmpq) -> Measure:
    return Measure(HalfSpaceVariation(f, activation), constant(bound), None)


def _at_most(f: CubeFunction, activation: Activation, bound: fmpq) -> Measure:
    return Measure(HalfSpaceVariation(f, activation), None, constant(bound))


def _subject(fact: Fact[Measure]) -> HalfSpaceVariation:
    if not isinstance(fact.claim.subject, HalfSpaceVariation):
        raise Rejected("a premise is not about variation with respect to half-spaces")
    return fact.claim.subject


@rule
def dual(f: CubeFunction, activation: Activation, correlation: Fact[Measure]) -> Measure:
    """V(f) >= |f.h| / m, if |g.h| <= m for every unit g (Theorem 2.2).

    The premise bounds the correlation of h by c. For signum units m = c. A Heaviside unit is
    (1 + g)/2 for a signum unit g, so that m = (|sum of h| + c)/2.
    """
    subject, upper = correlation.claim.subject, correlation.claim.upper
    if not isinstance(subject, Correlation) or upper is None or not (most := upper.rational):
        raise Rejected("the premise is not a positive upper bound on a correlation")
    h = subject.h
    if activation == "heaviside":
        most = (most + abs(fmpq(walsh.dot(h.numerators(), h.counts()), h.denominator))) / 2
    return _at_least(f, activation, abs(f.dot(h)) / most)


@rule
def represented(
    f: CubeFunction, activation: Activation, weights: Vector, units: tuple[Unit, ...]
) -> Measure:
    """V(f) is at most the sum of |weights|, if f is the average of a network over its symmetries.

    A unit (w_0, ..., w_(d-1), b) is 1 where w.x + b >= 0, and elsewhere -1 (signum) or 0
    (Heaviside). The symmetries are the permutations of the variables that fix f; f must be
    symmetric, or have at most 8 variables. The check is that f and the network have the same sum
    over each orbit of points. Averaging permutes the units, and keeps the sum of |weights|.
    """
    require(len(weights) == len(units) > 0, "each unit needs one weight")
    require(all(len(unit) == f.d + 1 for unit in units), "a unit has the wrong length")
    numerators, denominator = cleared(weights)
    words = 8 + (peak(numerators).bit_length() + f.d) // 16
    if (levels := f.by_levels()) is not None:
        WORDS.check(sum(map(halfspace.classes, units)) * (8 + f.d // 8))
        WORDS.check(len(units) * (f.d + 1) * words)
        sums = np.array([halfspace.level_sums(unit, f.d) for unit in units], object)
        values, sizes = levels.values(), levels.counts()
    else:
        ENUMERATED.check(f.d)
        WORDS.check(len(units) * words << f.d)
        tables = np.array([halfspace.table(unit, f.d) for unit in units])
        first, orbit, sizes = halfspace.orbits(f.table())
        sums = halfspace.orbit_sums(tables, orbit)
        values = tuple(np.array(f.values(), object)[first])
    totals = numerators @ (sums if activation == "signum" else (sums + sizes) // 2)
    averages = (fmpq(t, denominator * n) for t, n in zip(totals, sizes.tolist(), strict=True))
    require(tuple(averages) == values, "the network does not compute f")
    return _at_most(f, activation, total_size(weights))


def rungs(f: CubeFunction, direction: tuple[int, ...]) -> tuple[Integers, Integers]:
    """The values of w.x in increasing order, and the numerator of f at each."""
    if f.symmetric:
        require(direction == (1,) * f.d, "a function stored by levels has the direction 1, ..., 1")
        return np.arange(f.d + 1), f.numerators()
    heights, table = halfspace.activations((*direction, 0), f.d), f.table()
    heights, first, rung = np.unique(heights, return_index=True, return_inverse=True)
    require(np.array_equal(table[first][rung], table), "f is not a function of w.x")
    return heights, table[first]


@rule
def ladder(f: CubeFunction, direction: tuple[int, ...]) -> Measure:
    """For signum units, V(f) <= |c_0 + c_m|/2 + sum |c_j - c_(j-1)|/2.

    Here f must be a function of w.x, for w the `direction`, with values c_0, ..., c_m as w.x
    increases. It is then a constant plus one unit for each step. If f is stored by levels, every
    entry of w is 1.
    """
    values = rungs(f, direction)[1]
    values = holding(values, 2 * peak(values))
    total = abs(int(values[0]) + int(values[-1])) + walsh.l1(np.diff(values))
    return _at_most(f, "signum", fmpq(total, 2 * f.denominator))


@rule
def parities(f: CubeFunction) -> Measure:
    """For signum units, V(f) <= 2^-d sum |W(u)| c(u), where W is the Walsh transform of f.

    A parity of k variables is a ladder with k steps of size 2, and a constant if k is even. So
    c(u) is the least odd number that is at least the number of ones in u.
    """
    spectrum = f.walsh()
    ones = np.arange(f.d + 1) if spectrum.symmetric else walsh.weights(f.d)
    total = walsh.dot(walsh.absolute(spectrum.numerators()), (ones | 1) * spectrum.counts())
    return _at_most(f, "signum", fmpq(total, spectrum.denominator * 2**f.d))


def edge_sums(f: CubeFunction) -> list[int]:
    """For each variable, the sum of the numerators of |f(x) - f(y)| over the edges along it."""
    values = holding(stored := f.numerators(), 2 * peak(stored))
    if f.symmetric:
        edges = np.array([comb(f.d - 1, k) for k in range(f.d)], object)
        return [walsh.dot(abs(np.diff(values)), edges)] * f.d
    TABULATED.check(f.d)
    affordable(f.entries * f.d, 2 * peak(values))
    return [walsh.l1(np.diff(values.reshape(-1, 2, 1 << i), axis=1).ravel()) for i in range(f.d)]


@rule
def boundary(f: CubeFunction) -> Measure:
    """For signum units, V(f) >= E(f) / (2 d m), where m = C(d - 1, floor((d - 1)/2)) and d >= 1.

    E(f) is the sum of |f(x) - f(y)| over the edges of the cube, a seminorm. A half-space g is
    monotone in each variable, so for some signs s_i, E(g) is the sum over x of
    g(x) sum s_i (2 x_i - 1). That is at most the sum of |d - 2|x||, which is 2 d m.
    """
    require(f.d >= 1, "the cube has no edges")
    most = 2 * f.d * comb(f.d - 1, (f.d - 1) // 2)
    return _at_least(f, "signum", fmpq(sum(edge_sums(f)), most * f.denominator))


def restriction(f: CubeFunction, fixed: tuple[int | None, ...]) -> CubeFunction:
    """f on the subcube where variable i is `fixed[i]`, or free if that is None."""
    require(len(fixed) == f.d and set(fixed) <= {0, 1, None}, "a subcube is malformed")
    if f.symmetric:
        values = f.numerators()[fixed.count(1) :][: fixed.count(None) + 1]
    else:
        index = tuple(slice(None) if bit is None else slice(bit, bit + 1) for bit in fixed[::-1])
        values = f.numerators().reshape((1, *(2,) * f.d))[:, *index].ravel()
    return CubeFunction.of(values, int(f.denominator), symmetric=f.symmetric)


@rule
def subcube(f: CubeFunction, fixed: tuple[int | None, ...], part: Fact[Measure]) -> Measure:
    """A lower bound for a restriction of f holds for f, since half-spaces restrict to half-spaces.

    Variable i is set to `fixed[i]`, or stays free if that is null. The premise is about the
    restriction, stored by levels if f is. If f depends on no fixed variable, an upper bound
    carries over too.
    """
    subject = _subject(part)
    require(restriction(f, fixed) == subject.f, "the premise is about another function")
    whole = not any(e for e, bit in zip(edge_sums(f), fixed, strict=True) if bit is not None)
    upper = part.claim.upper if whole else None
    return Measure(HalfSpaceVariation(f, subject.activation), part.claim.lower, upper)


@rule
def heaviside(signum: Fact[Measure]) -> Measure:
    """The variation for Heaviside units lies between V and 2V, where V is that for signum units.

    A Heaviside unit is (1 + g)/2, and a signum unit is the difference of two Heaviside units.
    """
    subject, upper = _subject(signum), signum.claim.upper
    require(subject.activation == "signum", "the premise is not about signum units")
    doubled = None if upper is None else upper * 2
    return Measure(HalfSpaceVariation(subject.f, "heaviside"), signum.claim.lower, doubled)


@rule
def between(below: Fact[Measure], above: Fact[Measure]) -> Measure:
    """The lower bound of one premise and the upper bound of the other, for the same variation."""
    require(_subject(below) == _subject(above), "the premises are about different numbers")
    return Measure(below.claim.subject, below.claim.lower, above.claim.upper)
