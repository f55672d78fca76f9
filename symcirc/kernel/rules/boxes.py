"""Enclosures on boxes with several sides."""

from collections.abc import Sequence

import numpy as np
from flint import arb, fmpq

from symcirc.kernel import constants
from symcirc.kernel.claims import Enclosure, Value
from symcirc.kernel.effort import cost, spend
from symcirc.kernel.errors import require
from symcirc.kernel.evaluate import Intervals, derivative, unfold
from symcirc.kernel.facts import Fact, rule
from symcirc.kernel.graph import Input, Node, constant, order, substitute, terms, variable
from symcirc.kernel.interval import NONNEGATIVE, Box, Interval
from symcirc.kernel.limits import Limit
from symcirc.kernel.models.arithmetic import FLOATS, Array, rational
from symcirc.kernel.models.bounds import bound
from symcirc.kernel.models.forms import form
from symcirc.kernel.numbers import working
from symcirc.kernel.sizes import allowance
from symcirc.kernel.survey import require_plain

TREE = Limit("cells times sides in one split tree", 1 << 24)
CURVATURES = Limit("second derivatives times edges of a graph", 1 << 18)

FINEST = 2.0**-50  # With radii no smaller than this, every centre is exactly a float.
FIRST_AXIS, FIRST_ORDER, PART = ord("a"), ord("1"), ord("?")


def cell(frame: Box, names: Sequence[str], centre: Array, radius: Array, box: Box) -> Box:
    """The part of `box` within `radius` of `centre`, on a scale where `frame` is [-1, 1]^n."""
    sides = dict(box)
    for name, c, r in zip(names, centre.tolist(), radius.tolist(), strict=True):
        middle, reach = frame[name].middle, frame[name].radius
        closed = Interval(middle + reach * rational(c - r), middle + reach * rational(c + r))
        sides[name] = closed.meet(box[name]) or closed
    return Box(sides)


def halves(centres: Array, radii: Array, axes: Array) -> tuple[Array, Array]:
    """Each cell cut across one axis: its lower half, and then its upper half."""
    cut = np.arange(len(centres))[:, None] == axes
    step = radii * cut / 2
    both = np.stack([centres - step, centres + step], axis=2)
    return both.reshape(len(centres), 2 * len(axes)), (radii - step).repeat(2, axis=1)


def _root(frame: Box, names: Sequence[str], box: Box) -> tuple[Array, Array]:
    centre = [(box[name].middle - frame[name].middle) / frame[name].radius for name in names]
    radius = [box[name].radius / frame[name].radius for name in names]
    for c, r in zip(centre, radius, strict=True):
        dyadic = r.p == 1 and (rational(1 / FINEST) * r).q == 1 and (c / r).q == 1
        require(dyadic, "the box does not come from halving the frame")
    return FLOATS.array(centre)[:, None], FLOATS.array(radius)[:, None]


def _leaves(symbols: Array, centres: Array, radii: Array) -> list[Array]:
    """The symbols, centres and radii of the leaves."""
    levels, start = [], 0
    while count := centres.shape[1]:
        level, start = symbols[start : start + count], start + count
        require(len(level) == count, "the tree is cut short")
        cut = level >= FIRST_AXIS
        require(bool((level < FIRST_AXIS + len(centres)).all()), "the tree cuts an unknown side")
        levels.append((level[~cut], centres[:, ~cut], radii[:, ~cut]))
        centres, radii = halves(centres[:, cut], radii[:, cut], level[cut] - FIRST_AXIS)
        require(bool((radii >= FINEST).all()), "a side is halved too often")
    require(start == len(symbols), "the tree goes on after its last leaf")
    return [np.concatenate(arrays, axis=-1) for arrays in zip(*levels, strict=True)]


@rule
def split(
    f: Node,
    box: Box,
    tree: str,
    values: Interval,
    parts: tuple[Fact[Enclosure], ...],
    frame: Box,
    expansion: int,
    precision: int,
) -> Enclosure:
    """f on a box, from its Taylor models on the leaves of a tree of halvings.

    The axes are the sides that f reads and that are not points, in the order of their names. They
    are bounded, and each is a side of `frame` halved at most 50 times. `tree` has a character for
    each cell, breadth first and the lower half first:

    - ``a`` halves the first axis, ``b`` the second, and so on by code point;
    - ``1`` to ``9`` is a leaf on which a model of that order, in floats, puts f inside `values`;
    - ``?`` is a leaf on which the next of `parts` does.

    If `expansion` is not 0, f is first replaced by its Taylor model of that order on all of
    `frame`, found with balls of `precision` bits. `symcirc.kernel.models` proves the bounds.
    """
    require(box.keys() == frame.keys() and box.within(frame), "the box is outside the frame")
    TREE.check(len(tree) * (1 + len(box)))
    g = form(f, frame, expansion, precision)
    symbols = np.fromiter(map(ord, tree), np.int32, len(tree))
    counts = {k: tree.count(str(k)) for k in range(1, 10) if str(k) in tree}
    symbols, centres, radii = _leaves(symbols, *_root(frame, g.names, box))
    given = np.flatnonzero(symbols == PART)
    require(len(given) == len(parts), "the leaves marked ? do not match the parts")
    require(len(given) + sum(counts.values()) == len(symbols), "the tree has an unknown symbol")
    for place, claim in zip(given, (part.claim for part in parts), strict=True):
        leaf = cell(frame, g.names, centres[:, place], radii[:, place], box)
        require(claim.f is f and leaf.within(claim.box), "a part does not cover its leaf")
        require(claim.values.within(values), "a part leaves the interval")
    with allowance(f, more=lambda: len(tree) // 8):
        for k in counts:
            own = symbols == FIRST_ORDER + k - 1
            for _, bounds in bound(g.program, k, centres[:, own], radii[:, own], g.aim(values)):
                below, above = bounds.max(1).tolist()
                require(
                    g.values(-below, above).within(values), "a leaf's model leaves the interval"
                )
    return Enclosure(f, box, values)


def straightened(f: Node, box: Box, name: str, shear: Node) -> tuple[Node, Interval]:
    """f with the sides that are points put in, in terms of u = name + shear; and the range of u."""
    require(name in box and name not in shear.inputs, "the shear must not read the sheared side")
    require(all(isinstance(arg, Input) for _, arg in terms(shear)[0]), "the shear is not affine")
    points = {n: constant(side.middle) for n, side in box.items() if side.is_point}
    require(name not in points and shear.inputs.isdisjoint(points), "a sheared side is a point")
    with working(64), allowance(f, shear):
        reach = Intervals(box).walk(variable(name) + shear)
        return substitute(f, {**points, name: variable(name) - shear}), reach


@rule
def ridge(f: Node, box: Box, name: str, shear: Node, profile: Fact[Enclosure]) -> Enclosure:
    """f on a box, if it depends on its inputs only through u = `name` + `shear`.

    `shear` is affine in the other inputs. The sides that are points are put in for their inputs,
    and `name` - `shear` for `name`. `profile` encloses the result, on the range of u alone.
    It may let a 0/0 take its limit only if the result is f itself: a limit along a line is none in
    the box.
    """
    g, reach = straightened(f, box, name, shear)
    require(profile.claim.f is g and g.inputs <= {name}, "the premise is about another function")
    require(g is f or not profile.remarked, "a 0/0 takes its limit only in one input")
    require(Box({name: reach}).within(profile.claim.box), "the premise covers too little")
    return Enclosure(f, box, profile.claim.values)


def closure(box: Box) -> Box:
    return Box({name: Interval(side.lower, side.upper) for name, side in box.items()})


def faces(box: Box, along: str) -> list[Box]:
    side = box[along]
    return [box.replace(along, Interval.point(side.middle + k * side.radius)) for k in (-1, 1)]


@rule
def monotone(
    box: Box,
    along: str,
    defined: Fact[Enclosure],
    slope: Fact[Enclosure],
    ends: tuple[Fact[Enclosure], ...],
) -> Enclosure:
    """If a partial derivative keeps its sign, f lies between its values on two opposite faces.

    `defined` shows that f exists on the box and both faces, `slope` encloses the derivative on
    the box, and `ends` enclose f on the lower and the upper face.
    """
    f = defined.claim.f
    require(along in box and len(ends) == 2, "a side and its two faces are needed")
    require(closure(box).within(defined.claim.box), "f may be undefined")
    require_plain(defined, slope, *ends)
    with allowance(f):
        require(slope.claim.f is derivative(unfold(f), along), "the slope is not the derivative")
    require(box.within(slope.claim.box), "the slope covers too little")
    steady = slope.claim.values.within(NONNEGATIVE) or slope.claim.values.within(-NONNEGATIVE)
    require(steady, "the derivative may change its sign")
    for face, end in zip(faces(box, along), ends, strict=True):
        require(end.claim.f is f and face.within(end.claim.box), "a face is not covered")
    return Enclosure(f, box, ends[0].claim.values.hull(ends[1].claim.values))


@rule
def convex(defined: Fact[Enclosure], flat: Fact[Value], upward: bool, precision: int) -> Enclosure:
    """A convex function is least where its gradient is 0, and a concave one greatest.

    `flat` is f at a rational point of the box of `defined`, where each partial derivative is
    exactly 0, leaving out sides that are points. The second derivatives are enclosed on the box in
    interval arithmetic, and negated unless `upward`. Gaussian elimination on these balls finds
    positive pivots, so every symmetric matrix in them is positive definite.
    """
    f, box, point = defined.claim.f, defined.claim.box, dict(flat.claim.point)
    require(flat.claim.f is f, "the premises are about different functions")
    require_plain(defined, flat)
    for name in f.inputs:
        at = point[name].rational if name in point and name in box else None
        require(at is not None and at in box[name], "the point is not a rational one of the box")
    with allowance(f):
        _require_least(f if upward else -f, box, point, precision)
    values = defined.claim.values.meet(flat.claim.values + NONNEGATIVE * fmpq(1 if upward else -1))
    assert values is not None
    return Enclosure(f, box, values)


def _require_least(f: Node, box: Box, point: dict[str, Node], precision: int) -> None:
    g, names = unfold(f), [name for name in sorted(f.inputs) if not box[name].is_point]
    CURVATURES.check(len(names) ** 2 * sum(1 + len(node.args) for node in order(g)))
    slopes = [derivative(g, name) for name in names]
    require(all(constants.sign(substitute(s, point)) == 0 for s in slopes), "the gradient is not 0")
    with working(precision):
        ranges, known = Intervals(box), dict[Node, Interval]()
        for slope in slopes:
            ranges.walk(slope, known)
        rows = [[ranges.walk(derivative(s, n), known).ball() for n in names] for s in slopes]
        spend(len(names) ** 3 * (4 + cost()) // 8)
        _require_positive(rows)


def _require_positive(rows: list[list[arb]]) -> None:
    while rows:
        (pivot, *top), *others = rows
        require(pivot > 0, "the second derivatives may not be definite")
        rows = [[b - a * t / pivot for b, t in zip(row, top, strict=True)] for a, *row in others]
