"""Networks with one hidden layer of signum perceptrons, evaluated on the whole cube."""

from typing import NamedTuple

import numpy as np
from flint import fmpq

from symcirc.kernel import walsh
from symcirc.kernel.cube import LEVELS, CubeFunction, affordable, cleared, input_names
from symcirc.kernel.errors import require
from symcirc.kernel.gates import SIGNUM
from symcirc.kernel.graph import Apply, Node, terms, variable
from symcirc.kernel.limits import Limit
from symcirc.kernel.walsh import Integers, peak

WEIGHTS = Limit("weights in a perceptron network", 1 << 24)
EVALUATED = Limit("inputs of a perceptron network that is evaluated point by point", 24)
WORK = Limit("word operations to evaluate a perceptron network on the cube", 1 << 33)


class Layer(NamedTuple):
    """The sum over j of outputs[j] * sgn(weights[j] . x + biases[j]). A constant is a unit too."""

    outputs: list[fmpq]
    weights: Integers
    biases: Integers

    @classmethod
    def read(cls, network: Node, d: int) -> "Layer":
        """Each unit is scaled to integers by a positive factor, which keeps its sign."""
        require(d >= 0, "the number of variables is negative")
        LEVELS.check(d)
        units, offset = terms(network)
        WEIGHTS.check((len(units) + 1) * (d + 1))
        place = {variable(name): i for i, name in enumerate(input_names(d))}
        rows = np.zeros((len(units) + bool(offset), d + 1), object)
        for row, (_, unit) in zip(rows, units, strict=False):
            signum = isinstance(unit, Apply) and unit.gate == SIGNUM
            require(signum, "the network is not a sum of signum gates")
            inputs, bias = terms(unit.args[0])
            known = all(node in place for _, node in inputs)
            require(known, f"a unit reads something other than the {d} inputs from x0 on")
            places = [d, *(place[node] for _, node in inputs)]
            row[places] = cleared([bias, *(weight for weight, _ in inputs)])[0]
        affordable(rows.size, bound := peak(rows) * (d + 1))
        rows = rows.astype(walsh.narrowest(max(bound, d)))
        return cls([w for w, _ in units] + [offset] * bool(offset), rows[:, :d], rows[:, d])

    @property
    def symmetric(self) -> bool:
        """Whether each unit sees only the number of ones."""
        return bool((self.weights == self.weights[:, :1]).all())

    def sums(self, low: int, high: int) -> Integers:
        """Each unit's weighted sum at each setting of the inputs from `low` to `high` - 1."""
        result = np.zeros((len(self.biases), 1), self.weights.dtype)
        for i in range(low, high):
            result = np.hstack([result, result + self.weights[:, i : i + 1]])
        return result

    def level_sums(self) -> Integers:
        """For each unit of a symmetric layer, the weighted sum at each number of ones."""
        first = self.weights[:, :1].sum(axis=1, keepdims=True)
        result: Integers = first * np.arange(self.weights.shape[1] + 1).astype(first.dtype)
        return result

    def function(self) -> CubeFunction:
        """The values on the cube: twice the weight of the units that fire, less that of all."""
        count, d = self.weights.shape
        outputs, denominator = cleared(self.outputs)
        symmetric = self.symmetric
        if not symmetric:
            EVALUATED.check(d)
        points, bound = d + 1 if symmetric else 1 << d, 3 * int(abs(outputs).sum())
        longest = max(bound, peak(self.weights) * (d + 1), peak(self.biases) * (d + 1))
        slow = 1 if longest < 1 << 53 else 16 if longest < 1 << 63 else 256 + longest.bit_length()
        WORK.check((count + 32) * points * slow)
        affordable(points, bound)
        low = min(d, max(d // 2, 20 - count.bit_length()))
        affordable(count * min(points, 1 << low), longest)
        near = self.level_sums() if symmetric else self.sums(0, low)
        far = self.sums(d if symmetric else low, d) + self.biases[:, None]
        kind = walsh.carrier(bound)
        scaled: Integers = (2 * outputs).astype(kind)
        total = int(outputs.sum())
        values = np.empty((far.shape[1], near.shape[1]), walsh.narrowest(bound))
        for block, shift in zip(values, far.T, strict=True):
            block[:] = scaled @ (near >= -shift[:, None]).astype(kind) - total
        return CubeFunction.of(values.ravel(), denominator, symmetric=symmetric)
