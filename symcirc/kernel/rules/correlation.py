"""The largest inner product of a function on the cube with a half-space.

A half-space is a function sgn(w.x + b), where sgn(0) = 1. The negative of one is another, so the
largest h.g is also the largest absolute value.
"""

from typing import TypeAlias

import numpy as np
from flint import arb, fmpq, fmpz

from symcirc.kernel import enumeration, halfspace
from symcirc.kernel.claims import Claim, Measure, Phrase, Subject
from symcirc.kernel.cube import CubeFunction
from symcirc.kernel.errors import Rejected, require
from symcirc.kernel.facts import Fact, rule
from symcirc.kernel.graph import constant
from symcirc.kernel.halfspace import ENUMERATED, TABULATED, Unit
from symcirc.kernel.limits import Limit
from symcirc.kernel.numbers import ends, exact, working
from symcirc.kernel.walsh import carrier, dot, peak

ENTRY_BITS = Limit("bits in an entry of a table that is priced against half-spaces", 1 << 12)
CASE_VARIABLES = Limit("variables in a proof by cases on the weights", 12)
CASE_DEPTH = Limit("nested cases on the weights", 256)
CASE_ENTRIES = Limit("table entries in all cases on the weights", 1 << 24)

Flow: TypeAlias = tuple[tuple[int, int, fmpz], ...]


class Correlation(Subject, frozen=True):
    h: CubeFunction

    @property
    def label(self) -> str:
        return "correlation"

    def phrase(self) -> Phrase:
        return "the largest absolute inner product of a signum half-space with ", self.h


class Share(Claim, frozen=True):
    h: CubeFunction
    part: int
    parts: int
    bound: fmpq

    def phrase(self) -> Phrase:
        yield f"in part {self.part} of {self.parts} of the enumeration of half-spaces, "
        yield from ("no inner product with ", self.h, " exceeds ", self.bound)


class Exceeded(Rejected):
    """A bound does not hold. The second argument is some tables that exceed it."""

    def __str__(self) -> str:
        return str(self.args[0])


def _at_most(h: CubeFunction, bound: fmpq) -> Measure:
    return Measure(Correlation(h), None, constant(bound))


@rule
def l1(h: CubeFunction) -> Measure:
    """The correlation is at most the sum of the absolute values of h."""
    return _at_most(h, h.l1())


@rule
def share(h: CubeFunction, bound: fmpq, bits: int, part: int, parts: int) -> Share:
    """No half-space in one part of the enumeration has h.g > bound.

    List in lexicographic order those orderings of the coordinates 0, ..., d (d is the bias) that
    no permutation of the variables that fixes h makes smaller. Part i of n holds every n-th of
    them from number i on, counting from 0. A half-space belongs to an ordering if it has weights,
    for inputs ±1, whose absolute values do not increase in that order. `bits` is the precision
    of a first pass in rounded integers, from 8 on, and below 60 if d >= 7.
    """
    ENUMERATED.check(h.d)
    ENTRY_BITS.check(h.bits)
    require(0 <= part < parts < 1 << 16, "there is no such part")
    require(bound >= 0, "the bound is negative")
    require(bits >= 8 and (bits < 60 or h.d < 7), "the precision is out of range")
    table, limit = h.table(), int((bound * h.denominator).floor())
    for tables in enumeration.exceeding(
        table, limit, enumeration.orderings(table)[part::parts], bits
    ):
        raise Exceeded("a half-space exceeds the bound", tables)
    return Share(h, part, parts, bound)


@rule
def enumerated(shares: tuple[Fact[Share], ...]) -> Measure:
    """The correlation is at most the largest bound in the shares: parts 0 to n - 1 of n."""
    claims = [fact.claim for fact in shares]
    require(len(claims) > 0, "there are no parts")
    for part, claim in enumerate(claims):
        require((claim.part, claim.parts) == (part, len(claims)), "a part is missing")
        require(claim.h == claims[0].h, "the parts are about different functions")
    return _at_most(claims[0].h, max(claim.bound for claim in claims))


@rule
def cases(h: CubeFunction, tree: tuple[int | Flow, ...]) -> Measure:
    """An upper bound on the correlation, by cases on the weights w of the half-space g.

    `tree` is a binary tree in preorder. An integer, read in balanced ternary as a vector v with
    v_0 last, branches into the cases w.v >= 0 and w.v <= 0. If h is symmetric, then
    w_0 <= w_1 <= ... is assumed from the start, as loses nothing. A leaf is a list of moves
    (x, y, amount), where w.(y - x) >= 0 is one of its assumptions and the amount is positive.
    Then g(y) >= g(x), so moving that amount from the numerator of h(x) to that of h(y) cannot
    lower h.g. After all moves, h.g is at most the l1 norm. The largest of these is the bound.
    """
    CASE_VARIABLES.check(h.d)
    ENTRY_BITS.check(h.bits)
    CASE_ENTRIES.check(len(tree) * (1 + h.bits // 512) << h.d)
    table, codes, bound = h.table().tolist(), halfspace.ternary(h.d).tolist(), fmpz(0)
    pending = [sorted_weights(h)]
    for step in tree:
        require(len(pending) > 0, "the tree has ended")
        assumed = pending.pop()
        if isinstance(step, int):
            CASE_DEPTH.check(len(assumed) + len(pending))
            pending += [assumed | {-step}, assumed | {step}]
            continue
        moved = table.copy()
        for x, y, amount in step:
            require(0 <= x < len(table) and 0 <= y < len(table), "a move leaves the cube")
            require(codes[y] - codes[x] in assumed and amount > 0, "a move is not allowed")
            moved[x] -= amount
            moved[y] += amount
        bound = max(bound, fmpz(sum(map(abs, moved))))
    require(not pending, "a case is missing")
    return _at_most(h, fmpq(bound, h.denominator))


def sorted_weights(h: CubeFunction) -> frozenset[int]:
    """The assumptions w_(i+1) - w_i >= 0 if h is symmetric, and otherwise none."""
    return frozenset(() if h.by_levels() is None else (2 * 3**i for i in range(h.d - 1)))


@rule
def spectral(h: CubeFunction, squarings: int) -> Measure:
    """An upper bound on the correlation, from the largest singular value s of a matrix of h.

    Let M hold the numerators, with N = 2^floor(d/2) columns for the low bits of the index. Sort
    the columns by their share of w.x. Then row a of a half-space is S(b - t_a) in column b, where
    0 <= t_a <= N, and S is 1 on [0, N) and -1 on [-N, 0). As a Fourier series, S(t) is the sum of
    c_j z_j^t over the N roots of z^N = -1, with |c_j| = 1 / (N sin((2j - 1) pi / 2N)). Each term is
    a matrix of rank one whose factors have entries of modulus 1, and so contributes at most
    |c_j| s 2^(d/2). Hence h.g <= s 2^(d/2) sum |c_j|, rounded down since h.g is an integer.

    With k = 2^squarings, s^2k is at most the largest absolute row sum of (M^T M)^k. The products
    are exact: the terms of an entry total at most 2^53 in absolute value, or the step is rejected.
    h is not stored by levels: the matrix of such a function has a low rank, and gives nothing.
    """
    TABULATED.check(h.d)
    require(not h.symmetric, "the function is stored by levels")
    require(0 <= squarings <= (4 if h.d <= 20 else 0), "too many squarings")
    order = 1 << h.d // 2
    matrix = h.table().reshape(-1, order)
    reach = len(matrix) * peak(matrix) ** 2
    for _ in range(squarings + 1):
        require(reach * order < 1 << 63 and reach <= 1 << 53, "the entries are too large")
        matrix = matrix.astype(carrier(reach))
        matrix = (matrix.T @ matrix).astype(np.int64)
        row_sum = int(abs(matrix).sum(axis=1).max())
        reach = row_sum * peak(matrix)
    if not row_sum:
        return _at_most(h, fmpq(0))
    with working(128):
        angles = (fmpq(2 * j + 1, 2 * order) for j in range(order))
        total = sum((1 / arb.sin_pi_fmpq(angle) for angle in angles), arb(0)) / order
        bound = ends(arb(row_sum).root(2 << squarings) * arb(1 << h.d).sqrt() * total)[1]
    return _at_most(h, fmpq(exact(bound).floor(), h.denominator))


@rule
def attained(above: Fact[Measure], unit: Unit) -> Measure:
    """Add to bounds on a correlation the lower bound |h.g|, for the unit g = (w_0, ..., b)."""
    subject = above.claim.subject
    if not isinstance(subject, Correlation):
        raise Rejected("the premise is not about a correlation")
    h = subject.h
    sums = halfspace.level_sums(unit, h.d) if h.symmetric else halfspace.table(unit, h.d)
    lower = fmpq(abs(dot(h.numerators(), sums)), h.denominator)
    return Measure(subject, constant(lower), above.claim.upper)
