"""What all the pictures share: the axes, the colours, and the way from rationals to floats."""

import io
from collections.abc import Iterable
from typing import Any, TypeAlias

from flint import fmpq

from symcirc.formats.extras import need
from symcirc.kernel.errors import InputError
from symcirc.kernel.numbers import magnitude, power_of_two

Figure: TypeAlias = Any
Axes: TypeAlias = Any

# Okabe and Ito's colours, which colour-blind readers can tell apart.
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00")
BLUE, RED, GREEN = COLOURS[:3]
GREY = "#777777"


def axes(given: Axes | None = None, height: float = 3.4, columns: int = 1) -> Axes:
    """The axes to draw on: those given, or those of a new figure."""
    if given is not None:
        return given
    pyplot = need("matplotlib.pyplot", "plot")
    figure, made = pyplot.subplots(1, columns, figsize=(6.4, height), layout="constrained")
    for one in figure.axes:
        one.spines[["top", "right"]].set_visible(False)
        one.set_prop_cycle(color=COLOURS)
    return made


def legend(ax: Axes) -> None:
    """A legend above the axes, where it hides nothing."""
    ax.legend(frameon=False, loc="lower right", bbox_to_anchor=(1, 1), ncols=3, fontsize="small")


class Scale:
    """Floats for numbers that may be too large or too small to be floats, in a unit 2^k."""

    def __init__(self, numbers: Iterable[fmpq]) -> None:
        size = max((magnitude(number) for number in numbers if number), default=0)
        self.exponent = size if abs(size) > 12 else 0
        self.unit = power_of_two(self.exponent)

    def __call__(self, number: fmpq) -> float:
        scaled = number / self.unit
        return float(max(min(scaled, fmpq(2**100)), fmpq(-(2**100))))

    def label(self, name: str) -> str:
        return f"{name}, in units of $2^{{{self.exponent}}}$" if self.exponent else name


def svg(figure: Figure) -> str:
    """A figure as SVG, with the same bytes every time. The figure is closed."""
    if not hasattr(figure, "savefig"):
        raise InputError(f"expected a matplotlib figure, not {type(figure).__name__}")
    text = io.StringIO()
    with need("matplotlib", "plot").rc_context({"svg.hashsalt": "symcirc"}):
        figure.savefig(text, format="svg", transparent=True, metadata={"Date": None})
    need("matplotlib.pyplot", "plot").close(figure)
    return text.getvalue()
