"""Vectors by their coordinates in an orthonormal basis. A coordinate is any real constant."""

from collections import Counter
from functools import cmp_to_key
from typing import Any, Literal

from flint import fmpq

from symcirc.kernel.claims import Measure, Phrase, Subject, joined
from symcirc.kernel.constants import sign
from symcirc.kernel.errors import require
from symcirc.kernel.facts import rule
from symcirc.kernel.graph import Node, affine, constant
from symcirc.kernel.limits import Limit
from symcirc.kernel.numbers import HALF

IRRATIONAL = Limit("different irrational coordinates of a vector", 64)


class Tail(Subject, frozen=True):
    coordinates: tuple[Node, ...]
    kind: Literal["l1", "l2", "maximum"]
    n: int

    @property
    def label(self) -> str:
        return "distance" if self.n else f"{self.kind} norm"

    def phrase(self) -> Phrase:
        yield f"the least {self.kind} distance from (" if self.n else f"the {self.label} of ("
        yield from (*joined(self.coordinates), ")")
        if self.n:
            yield from (" to a vector with at most ", self.n, " coordinates other than zero")


@rule
def tail(coordinates: tuple[Node, ...], kind: Literal["l1", "l2", "maximum"], n: int) -> Measure:
    """A norm of what is left of a vector without its n largest coordinates, in absolute value.

    No vector with at most n coordinates other than zero is nearer. For n = 0 this is the norm.
    """
    require(n >= 0, "the number of terms is negative")
    counts = Counter(coordinates)
    require(not any(w.inputs for w in counts), "a coordinate is not a constant")
    IRRATIONAL.check(sum(w.rational is None for w in counts))
    sizes: dict[Any, Node] = {w: w * sign(w) for w in counts}
    ascending = sorted(sizes, key=cmp_to_key(lambda v, w: sign(sizes[v] - sizes[w])))
    left, kept = len(coordinates) - n, list[tuple[fmpq, Node]]()
    for w in ascending:
        if left > 0:
            kept.append((fmpq(min(left, counts[w])), sizes[w]))
        left -= counts[w]
    if kind == "maximum":
        value = kept[-1][1] if kept else constant(0)
    else:
        value = affine(kept) if kind == "l1" else affine((k, w * w) for k, w in kept) ** HALF
    return Measure.exactly(Tail(coordinates, kind, n), value)
