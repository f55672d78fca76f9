"""Measured numbers against a parameter."""

import math
from collections.abc import Mapping
from typing import Any

from flint import fmpq

import symcirc
from symcirc.circuit import Circuit
from symcirc.formats import values
from symcirc.kernel.errors import InputError
from symcirc.kernel.graph import constant, substitute
from symcirc.kernel.numbers import magnitude, power_of_two
from symcirc.plots.canvas import BLUE, GREY, RED, Axes, Figure, Scale, axes, legend
from symcirc.quantity import Quantity
from symcirc.search.points import enclose

MOST_BARS = 1024


def _number(value: Any) -> fmpq:
    """A number or a constant; or a measured quantity, at the upper ends of its measures."""
    quantity = Quantity.of(value)
    ends = {name: m.claim.upper or m.claim.lower for name, m in quantity.measures.items()}
    node = substitute(quantity.node, {name: end for name, end in ends.items() if end})
    return enclose(values.real(node), {}, 30).middle


def _series(given: Any, at: list[Any]) -> dict[Any, fmpq]:
    """A dict of values, or a Python function or a formula evaluated at the points."""
    if isinstance(given, Mapping):
        return {n: _number(given[n]) for n in sorted(given)}
    if callable(given) and not hasattr(given, "as_node") and not hasattr(given, "free_symbols"):
        return {n: _number(given(n)) for n in at}
    f = values.function(given)
    if len(f.inputs) > 1:
        raise InputError(f"{f} is to be drawn against one parameter")
    return {
        n: _number(substitute(f, dict.fromkeys(f.inputs, constant(values.number(n))))) for n in at
    }


def _logarithmic(ax: Axes, series: Mapping[Any, fmpq], *style: str, **options: Any) -> None:
    """Draw log2 of the positive values, which holds numbers far beyond the range of floats."""
    heights = {
        float(values.number(n)): magnitude(y) + math.log2(float(y / power_of_two(magnitude(y))))
        for n, y in series.items()
        if y > 0
    }
    ax.plot(list(heights), list(heights.values()), *style, ms=4, lw=1.3, **options)
    ax.locator_params(integer=True)
    ax.yaxis.set_major_formatter(lambda k, _: f"{2**k:.3g}" if -3 <= k < 10 else f"$2^{{{k:g}}}$")
    ax.grid(axis="y", color=GREY, alpha=0.2)


def rates(
    errors: Mapping[Any, Any],
    bounds: Mapping[str, Any] | None = None,
    *,
    xlabel: str = "perceptrons",
    ylabel: str = "error",
    ax: Axes | None = None,
) -> Figure:
    """Errors against a count, beside bounds, on a logarithmic scale that leaves out zeros.

    `errors` maps each n to a number, a quantity or a result; or it maps labels to such dicts.
    `bounds` maps labels to such dicts, to formulas in n, or to Python functions of n.
    """
    if not isinstance(errors, Mapping) or not errors:
        raise InputError("give the errors as a dict from each n to its error")
    nested = all(isinstance(series, Mapping) for series in errors.values())
    measured = errors if nested else {"measured": errors}
    at, ax = sorted({n for series in measured.values() for n in series}), axes(ax)
    for label, series in measured.items():
        _logarithmic(ax, _series(series, at), "o-", label=label)
    for label, bound in (bounds or {}).items():
        _logarithmic(ax, _series(bound, at), "--", label=label)
    ax.set(xlabel=xlabel, ylabel=ylabel)
    legend(ax)
    return ax.figure


def growth(
    circuits: Mapping[Any, Any], *, size: Any = None, bits: Any = None, xlabel: str = "s"
) -> Figure:
    """The size and the logarithmic size of circuits against a parameter s.

    `circuits` maps each s to a circuit, or to a result that has one. `size` and `bits` are bounds
    to draw beside them: formulas in s, or Python functions of s.
    """
    if not isinstance(circuits, Mapping) or not circuits:
        raise InputError("give the circuits as a dict from each s to its circuit")
    built = {s: Circuit(getattr(circuits[s], "circuit", circuits[s])) for s in sorted(circuits)}
    panels = (("size", "size", size), ("bits in a weight", "log_size", bits))
    for ax, (title, feature, bound) in zip(axes(height=3, columns=2), panels, strict=True):
        counted = {s: fmpq(getattr(c, feature)) for s, c in built.items()}
        _logarithmic(ax, counted, "o-", label="measured")
        if bound is not None:
            _logarithmic(ax, _series(bound, list(built)), "--", label="bound")
            legend(ax)
        ax.set(xlabel=xlabel, ylabel=title)
    return ax.figure


def spectrum(f: Any, *, ax: Axes | None = None) -> Figure:
    """The Fourier coefficients of a function on the cube, grouped by degree.

    Where there are too many to draw, each bar spans the extremes of the coefficients behind it.
    """
    whole = symcirc.BooleanFunction(f)
    sums = whole.walsh()
    indices = sorted(range(len(sums)), key=int.bit_count)
    width = max(1, len(sums) // MOST_BARS)
    bars = [[sums[u] for u in indices[k : k + width]] for k in range(0, len(sums), width)]
    low, high = ([pick(fmpq(0), *bar) / len(sums) for bar in bars] for pick in (min, max))
    up, ax, places = Scale(low + high), axes(ax), range(0, len(sums), width)
    colours = [(BLUE, RED)[indices[k].bit_count() % 2] for k in places]
    thickness = max(0.5, min(8, 250 / len(bars)))
    ax.vlines(places, list(map(up, low)), list(map(up, high)), colors=colours, lw=thickness)
    ax.axhline(0, color=GREY, lw=0.6)
    counts = [math.comb(whole.d, degree) for degree in range(whole.d + 1)]
    wide = [k for k, count in enumerate(counts) if count * 40 >= len(sums)]
    ax.set_xticks([sum(counts[:k]) + (counts[k] - 1) / 2 for k in wide], map(str, wide))
    ax.set(xlabel="parities, by degree", ylabel=up.label("coefficient"))
    return ax.figure
