"""Vectors by their coordinates in an orthonormal basis, and their best n terms."""

from typing import Any

from symcirc.boolean.measured import Measured, norm_named
from symcirc.formats import arrays, values
from symcirc.kernel.rules.coordinates import tail


class Coordinates:
    """A vector in a Hilbert space of finite dimension. Its coordinates may be irrational."""

    def __init__(self, coordinates: Any) -> None:
        self.coordinates = tuple(map(values.real, arrays.listed(coordinates, "the coordinates")))

    def norm(self, p: Any = 2) -> Measured:
        """The norm 1, 2 or ``"inf"`` of the coordinates."""
        return Measured(tail(self.coordinates, norm_named(p), 0))

    def distance(self, n: int) -> Measured:
        """The least l2 error of a combination of at most n elements of the basis."""
        return Measured(tail(self.coordinates, "l2", values.integer(n, "n")))

    def __repr__(self) -> str:
        more = ", ..." * (len(self.coordinates) > 8)
        return f"({', '.join(map(str, self.coordinates[:8]))}{more})"
