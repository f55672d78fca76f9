"""Rational-valued functions on the Boolean cube."""

from typing import Any

import numpy as np
from flint import fmpq

from symcirc.formats import values
from symcirc.kernel.cube import CubeFunction, cleared, input_names


class BooleanFunction:
    """A function on {0,1}^d. Variable x_i is bit i of the index; `cube` is the kernel's form."""

    def __init__(self, table: Any) -> None:
        if isinstance(table, BooleanFunction):
            table = table.cube
        if isinstance(table, np.ndarray) and table.dtype.kind == "i":
            table = CubeFunction.of(table)
        if not isinstance(table, CubeFunction):
            table = CubeFunction.of(*cleared([values.number(v) for v in table]))
        self.cube: CubeFunction = table
        self.d = self.cube.d
        self.inputs = input_names(self.d)

    @classmethod
    def from_levels(cls, levels: Any) -> "BooleanFunction":
        return cls(CubeFunction.of_values([values.number(v) for v in levels], symmetric=True))

    @property
    def table(self) -> tuple[fmpq, ...]:
        return self.cube.by_points().values()

    @property
    def levels(self) -> tuple[fmpq, ...] | None:
        return None if (form := self.cube.by_levels()) is None else form.values()

    def walsh(self) -> tuple[fmpq, ...]:
        return self.cube.walsh().by_points().values()

    def variation(self, **options: Any) -> Any:
        from symcirc.boolean.variations import variation

        return variation(self, **options)
