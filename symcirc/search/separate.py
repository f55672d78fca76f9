"""Integer weights for a table of ±1 values, if it is a half-space."""

import numpy as np

from symcirc.kernel import halfspace
from symcirc.kernel.halfspace import Unit
from symcirc.kernel.walsh import Integers
from symcirc.search.simplex import Highs


def separate(table: Integers) -> Unit | None:
    """A unit with this table, or None if none is found.

    Each variable is first turned so that the table rises with it, and the bias likewise. The
    weights are then non-negative, and only the lowest true and highest false points bind.
    """
    d = len(table).bit_length() - 1
    rises = [np.diff(table.reshape(-1, 2, 1 << i), axis=1) for i in range(d)]
    if any(rise.min() < 0 < rise.max() for rise in rises):
        return None
    signs = np.array([int(np.sign(rise.sum())) for rise in rises] + [int(np.sign(table.sum()))])
    binding = np.ones(len(table), bool)
    for i, rise in enumerate(rises):
        if signs[i]:
            pairs, flat = binding.reshape(-1, 2, 1 << i), rise[:, 0] == 0
            upper = table.reshape(-1, 2, 1 << i)[:, 0] * signs[i] > 0
            pairs[:, 0] &= ~(flat & ~upper)
            pairs[:, 1] &= ~(flat & upper)
    index = np.flatnonzero(binding)
    bits = (index[:, None] | 1 << d) >> np.arange(d + 1) & 1
    program = Highs(len(index))
    program.require(np.ones(len(index)), np.full(len(index), np.inf))
    program.add(((2.0 * bits - 1) * signs * table[index, None]).T)
    if not program.solve():
        return None
    real = np.array(program.model.getSolution().col_value) * signs
    for scale in (1, 2, 3, 4, d + 2):
        *weights, bias = np.rint(real * scale).astype(int).tolist()
        unit = (*weights, (bias - sum(weights)) // 2)  # from inputs ±1 to inputs 0 and 1
        if np.array_equal(halfspace.table(unit, d), table):
            return unit
    return None
