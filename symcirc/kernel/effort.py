"""An allowance for the graph work of one step, so that a small file cannot ask for much.

Walks, gates and new nodes pay before they work. A unit is about a microsecond, but it is counted
from sizes alone, so a refusal repeats on any machine. Outside a step nothing is counted.
"""

from collections.abc import Callable
from contextvars import ContextVar
from math import isqrt

from flint import ctx

from symcirc.kernel.limits import Limit

EFFORT = Limit(
    "units of graph work (about a microsecond each) in one step, beyond 1,024 for each edge",
    1 << 22,
)
LONG_EFFORT = Limit("such units of graph work in a step whose rule has limits of its own", 1 << 28)
_PER_EDGE = 1 << 10
_CURRENT: ContextVar["Allowance | None"] = ContextVar("allowance", default=None)


class Allowance:
    """Counts the work in a ``with`` block. `edges` sizes its input, and is seldom called."""

    def __init__(self, edges: Callable[[], int], limit: Limit | None = None) -> None:
        self.edges: Callable[[], int] | None = edges
        self.spent, self.limit = 0, limit or EFFORT

    def __enter__(self) -> None:
        self._token = _CURRENT.set(self)

    def __exit__(self, *error: object) -> None:
        _CURRENT.reset(self._token)


def spend(units: int) -> None:
    if allowance := _CURRENT.get():
        allowance.spent += units
        if allowance.spent > allowance.limit.most:
            if edges := allowance.edges:
                allowance.edges = None
                allowance.spent -= _PER_EDGE * edges()
            allowance.limit.check(allowance.spent)


def cost(bits: int | None = None, terms: int = 1) -> int:
    """The units for one elementary function of a number or a series, by default at the precision.

    The same pays for reducing a fraction. One product of balls costs about a sixteenth of it.
    """
    words = (ctx.prec if bits is None else bits) // 64 + 1
    whole = words * terms
    return words * isqrt(words) // 8 + whole * isqrt(isqrt(whole)) // 8
