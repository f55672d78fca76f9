"""Functions of one input."""

from bisect import bisect_right
from collections.abc import Mapping
from math import nan
from typing import Any

from flint import fmpq, fmpq_poly

import symcirc
from symcirc.formats import values
from symcirc.formats.values import DomainLike, FunctionLike
from symcirc.kernel.errors import InputError
from symcirc.kernel.graph import Node
from symcirc.kernel.interval import Interval
from symcirc.kernel.numbers import ONE, ZERO, decimal, exact
from symcirc.plots.canvas import BLUE, GREEN, RED, Axes, Figure, Scale, axes, legend
from symcirc.plots.sampling import Samples, ranges, sample
from symcirc.search.points import enclose
from symcirc.splines import Spline, flatten

MOST_KNOTS = 512  # more than this are counted, but not marked


def _node(f: FunctionLike) -> Node:
    return values.function(getattr(f, "circuit", f))


def _heights(*curves: Samples) -> list[fmpq]:
    return [exact(value.magnitude) for curve in curves for _, value in curve if value]


def _draw(ax: Axes, curve: Samples, name: str, up: Scale, **style: Any) -> Scale:
    """The midpoints as a line, and the enclosures as a ribbon wherever they are wide."""
    across = Scale(x for x, _ in curve)
    xs = [across(x) for x, _ in curve]
    low, high = ([up(exact(v.ends[k][0])) if v else nan for _, v in curve] for k in (0, 1))
    (line,) = ax.plot(xs, [(a + b) / 2 for a, b in zip(low, high, strict=True)], lw=1.3, **style)
    if any(b - a > max(map(abs, (a, b))) / 100 for a, b in zip(low, high, strict=True)):
        ax.fill_between(xs, low, high, color=line.get_color(), alpha=0.3, lw=0)
    ax.set_xlabel(across.label(name))
    return across


def error_curve(
    f: FunctionLike,
    g: FunctionLike = 0,
    domain: DomainLike = (-1, 1),
    *,
    error: Any = None,
    bound: values.NumberLike | None = None,
    points: int | None = None,
    ax: Axes | None = None,
) -> Figure:
    """f - g inside its certified band.

    The band is that of `error`, a result with an ``upper`` such as that of `supnorm`, which is
    computed if it is not given. `bound` adds dashed lines at a bound to compare it with.
    """
    first, second = _node(f), _node(g)
    name, parts = ranges(domain, first.inputs | second.inputs)
    if error is None:
        error = symcirc.supnorm(first, second, domain=domain, bits=8)
    if not hasattr(error, "upper") or isinstance(error, str):
        raise InputError("error is a certified result; give a plain number as bound=")
    at = getattr(error, "at", None)
    worst = [x for x in (at.values() if isinstance(at, Mapping) else [at]) if isinstance(x, fmpq)]
    curve = sample(first - second, name, parts, points, worst)
    band = error.upper if isinstance(error.upper, fmpq) else None
    up, ax = Scale([*_heights(curve), band or fmpq(0)]), axes(ax)
    if band is not None:
        label = f"certified: within {decimal(band, 4, up=True)}"
        ax.axhspan(-up(band), up(band), color=GREEN, alpha=0.16, lw=0, label=label)
    if bound is not None:
        limit = enclose(values.real(bound), {}, 30).middle
        ax.axhline(up(limit), color=RED, ls="--", lw=1, label=f"bound {decimal(limit, 4, up=True)}")
        ax.axhline(-up(limit), color=RED, ls="--", lw=1)
    _draw(ax, curve, name, up, color=BLUE, label="error")
    ax.set_ylabel(up.label("error"))
    legend(ax)
    return ax.figure


def functions(
    named: Mapping[str, FunctionLike],
    domain: DomainLike = (-1, 1),
    *,
    points: int | None = None,
    ax: Axes | None = None,
) -> Figure:
    """The graphs of several functions of the same input, each under its label."""
    if not isinstance(named, Mapping) or not named:
        raise InputError("give the functions as a dict from labels to functions")
    nodes = {label: _node(f) for label, f in named.items()}
    name, parts = ranges(domain, {name for node in nodes.values() for name in node.inputs})
    curves = {label: sample(node, name, parts, points) for label, node in nodes.items()}
    up, ax = Scale(_heights(*curves.values())), axes(ax)
    for label, curve in curves.items():
        _draw(ax, curve, name, up, label=label)
    ax.set_ylabel(up.label("value"))
    legend(ax)
    return ax.figure


def spline(s: Any, domain: DomainLike = None, *, ax: Axes | None = None) -> Figure:
    """A spline with its knots. Anything else that stands for a function is flattened first."""
    s = s if isinstance(s, Spline) else flatten(_node(s), domain)
    knots = [
        k if isinstance(k, fmpq) else enclose(values.function(k), {}, 60).middle for k in s.knots
    ]
    if domain is None:
        first, last = (knots[0], knots[-1]) if knots else (ZERO, ZERO)
        margin = (last - first) / 6 or ONE
        lower, upper = s.domain.lower, s.domain.upper
        domain = (
            lower if isinstance(lower, fmpq) else min(first, upper) - margin,
            upper if isinstance(upper, fmpq) else max(last, lower) + margin,
        )
    _, parts = ranges(domain, [s.input])
    lower, upper = parts[0][0], parts[-1][1]
    if not Interval(lower, upper, True, True).within(s.domain):
        raise InputError(f"the spline is defined only on {s.domain}")
    marked = [k for k in knots if lower <= k <= upper]
    grid = [lower + (upper - lower) * fmpq(k, 400) for k in range(401)]

    def at(x: fmpq) -> fmpq:
        return fmpq_poly(list(s.pieces[bisect_right(knots, x)]))(x)

    heights = {x: at(x) for x in sorted(grid + marked)}
    across, up, ax = Scale(grid), Scale(heights.values()), axes(ax)
    ax.plot(list(map(across, heights)), list(map(up, heights.values())), color=BLUE, lw=1.3)
    dots = marked if len(marked) <= MOST_KNOTS else []
    label = f"{len(marked):,} knot{'s' * (len(marked) != 1)}, degree {s.degree}"
    ax.plot(
        list(map(across, dots)), [up(heights[x]) for x in dots], "o", ms=3.5, color=RED, label=label
    )
    ax.set(xlabel=across.label(s.input), ylabel=up.label("value"))
    legend(ax)
    return ax.figure
