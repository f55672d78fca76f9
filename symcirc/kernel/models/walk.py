"""The Taylor model of every node of a program, on many cells at once.

At each point of a cell, a node's value is its polynomial plus an error e. Each step writes

    e = Σ slope * (the error of an argument) + d

with known slopes and a bound on the new part d. Going forward, absolute values give a bound on
each e. Going backward gives the weight with which each d reaches the output. Errors that travel by
several paths cancel in these weights, so the output's bound, Σ |weight| |d|, is far smaller.
"""

import numpy as np

from symcirc.kernel.effort import spend
from symcirc.kernel.gates import RELU, TwoPiece
from symcirc.kernel.limits import Limit
from symcirc.kernel.models.arithmetic import Array, Expansion, Table
from symcirc.kernel.models.polynomials import Model, basis
from symcirc.kernel.models.stages import Gates, Products, Program, Stage, Sums

COEFFICIENTS = Limit("coefficients in the Taylor models of one cell", 1 << 22)

Step = tuple[Array, Array, Array]  # polynomials, the bound on d, and the bound on the rest of e


class Walk:
    """Input i is ``centres[i] + radii[i] t_i``. Arrays run over (monomials,) nodes and cells.

    `tilts` may give the slope of the line that replaces a ReLU or threshold across its knot.
    Where `cases` is 1 or -1, such a gate is replaced by its right or its left piece.
    Walks that share a `table` pay once for each expansion of a gate.
    """

    def __init__(
        self,
        program: Program,
        order: int,
        centres: Array,
        radii: Array,
        tilts: Array | None = None,
        cases: Array | None = None,
        table: Table | None = None,
    ) -> None:
        self.program, self.numbers, self.tilts, self.cases = program, program.numbers, tilts, cases
        numbers, self.table = program.numbers, {} if table is None else table
        spend(
            200 * (1 + len(program.stages)) + numbers.price(program.work(order) * centres.shape[1])
        )
        self.basis = basis(program.variables, order)
        COEFFICIENTS.check(self.basis.upto[-1] * program.rows)
        inputs, shape = np.arange(program.variables), (program.rows, centres.shape[1])
        self.polynomials = numbers.zeros(self.basis.upto[-1], *shape)
        self.polynomials[0, inputs], self.polynomials[1 + inputs, inputs] = centres, radii
        self.sizes, self.errors, self.new, self.slopes, self.weights = numbers.zeros(5, *shape)
        self.sizes[inputs] = abs(centres) + radii
        self.across = np.zeros(shape, bool)  # the gates whose knot may be in the cell
        for stage in program.stages:
            polynomial, new, inherited = self._forward(stage)
            polynomial, moved = numbers.settle(polynomial)
            self.polynomials[: len(polynomial), stage.rows] = polynomial
            self.sizes[stage.rows] = abs(polynomial).sum(0)
            self.new[stage.rows] = numbers.up(new + moved)
            self.errors[stage.rows] = numbers.up(new + moved + inherited)
        self.weights[program.root] += 1
        for stage in reversed(program.stages):
            self._backward(stage)
        # A weight has fewer than 2^21 roundings, each of a term of weight * inherited error.
        self.blame = abs(self.weights) * (self.new + numbers.rounding(1 << 21) * self.errors)
        self.polynomial, self.error = (
            self.polynomials[:, program.root],
            numbers.up(self.blame.sum(0)),
        )

    def _read(self, rows: Array) -> Array:
        """A copy of some polynomials, without the degrees that they cannot have."""
        degree = int(min(self.program.degree(rows), self.basis.order))
        return self.polynomials[: self.basis.upto[degree], rows]

    def _forward(self, stage: Stage) -> Step:
        if isinstance(stage, Sums):
            return self._sums(stage)
        if isinstance(stage, Gates):
            return self._gates(stage)
        a, b = (Model(self.basis, self._read(rows), self.errors[rows]) for rows in stage.args)
        product, new = a.times(b, self.basis.order, self.numbers)
        return product, new, a.norms[0] * b.error + b.norms[0] * a.error

    def _sums(self, stage: Sums) -> Step:
        polynomial = stage.weights @ self._read(stage.args)
        polynomial[0] += stage.offsets[:, None]
        weights, errors = abs(stage.weights), self.errors[stage.args]
        size = weights @ (self.sizes[stage.args] + errors) + abs(stage.offsets)[:, None]
        new = self.numbers.rounding(len(stage.args) + 2) * size + stage.doubts[:, None]
        return polynomial, new, weights @ errors

    def _gates(self, stage: Gates) -> Step:
        """Expand the gate at the constant term c of its argument u, and put u - c in by Horner."""
        numbers, order = self.numbers, self.basis.order
        w, error = self._read(stage.args), self.errors[stage.args]
        c, w[0] = w[0].copy(), numbers.zeros(1)
        r = numbers.up(abs(w).sum(0) + error)
        if isinstance(stage.gate, TwoPiece):
            series, unit, tail = self._line(stage, c, r)
        else:
            series, unit, tail = numbers.expand(stage.gate, c, r, order, self.table)
        t, total = Model(self.basis, w / unit, error / unit), Model(self.basis, series[-1:], 0)
        for k in range(len(series) - 2, -1, -1):
            polynomial, new = total.times(t, order - k, numbers)
            polynomial[0], inherited = series[k], total.norms[0] * t.error
            if k:
                total = Model(self.basis, polynomial, new + inherited)
        self.slopes[stage.rows] = series[1] / unit
        return polynomial, new + tail, inherited

    def _line(self, stage: Gates, c: Array, r: Array) -> Expansion:
        """A ReLU or threshold g. Whatever the slope s, g(u) - s u is linear on each side of 0,
        so it lies between its values at c - r, at c + r and on either side of 0.
        """
        numbers, on, off = self.numbers, c >= r, c + r < 0
        if self.cases is not None:
            case = self.cases[stage.rows]
            on, off = np.where(case, case > 0, on), np.where(case, case < 0, off)
        rise, jump = (1, 0) if stage.gate == RELU else (0, 1)
        series, error = numbers.zeros(2, *c.shape), numbers.zeros(*c.shape)
        series[0], series[1] = series[0] + on * (rise * c + jump), series[1] + on * rise
        across = self.across[stage.rows] = ~(on | off)
        c, r = c[across], r[across]
        s = rise * (c + r) / (2 * r) if self.tilts is None else self.tilts[stage.rows][across]
        left, right = s * (r - c), (rise - s) * (c + r) + jump
        top = numbers.maximum(numbers.maximum(left, right), jump)
        bottom = -numbers.maximum(numbers.maximum(-left, -right), 0)
        series[0][across], series[1][across] = s * c + (top + bottom) / 2, s
        size = (abs(s) + rise) * (abs(c) + r) + jump
        error[across] = (top - bottom) / 2 + numbers.rounding(16) * size
        return Expansion(series, 1, error)

    def _backward(self, stage: Stage) -> None:
        weights = self.weights[stage.rows]
        if isinstance(stage, Sums):
            self.weights[stage.args] += stage.weights.T @ weights
        elif isinstance(stage, Products):
            for rows, other in (stage.args, stage.args[::-1]):
                np.add.at(self.weights, rows, weights * self.polynomials[0, other])
        else:
            self.weights[stage.args] += weights * self.slopes[stage.rows]
