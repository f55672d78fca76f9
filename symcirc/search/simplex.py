"""The least sum of absolute weights with which integer columns add up to a target.

HiGHS finds a basis in floats. It is then solved exactly, and exact pivots mend it if need be.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import highspy
import numpy as np
from flint import fmpq, fmpq_mat, fmpz_mat
from numpy.typing import NDArray

from symcirc.kernel.cube import cleared
from symcirc.kernel.errors import InputError
from symcirc.kernel.walsh import Integers

Floats = NDArray[np.float64]


class Highs:
    """A linear program with a fixed number of rows, to which columns of cost 1 are added."""

    def __init__(self, rows: int) -> None:
        self.model: Any = highspy.Highs()  # type: ignore[no-untyped-call]
        self.rows = rows
        self.model.setOptionValue("output_flag", False)
        self.model.setOptionValue("presolve", "off")
        self.model.setOptionValue("simplex_scale_strategy", 0)
        zeros = np.zeros(rows)
        self.model.addRows(rows, zeros, zeros, 0, [], [], [])

    def add(self, columns: Floats) -> None:
        """Non-negative variables, one for each row of `columns`."""
        n, (which, rows) = len(columns), np.nonzero(columns)
        starts = np.searchsorted(which, np.arange(n))
        bounds = np.ones(n), np.zeros(n), np.full(n, np.inf)
        self.model.addCols(n, *bounds, len(rows), starts, rows, columns[which, rows])

    def require(self, lower: Floats, upper: Floats) -> None:
        for row in zip(range(self.rows), lower.tolist(), upper.tolist(), strict=True):
            self.model.changeRowBounds(*row)

    def solve(self) -> bool:
        self.model.run()
        return bool(self.model.getModelStatus() == highspy.HighsModelStatus.kOptimal)


@dataclass
class Vertex:
    """Exact weights by column, and a dual vector y with ``|y.column| <= 1`` for every column."""

    weights: dict[int, fmpq]
    dual: list[fmpq]


class Program:
    """The problem over the columns that are known so far. `scales` are the sizes of the rows."""

    def __init__(self, target: Sequence[fmpq], scales: Integers) -> None:
        self.target, self.scales = list(target), scales.astype(object)
        self.columns: list[Integers] = []
        self.value, self.dual = np.inf, np.zeros(len(target))
        self._highs, self._active = Highs(len(target)), list[tuple[int, int]]()
        scaled = [t / int(s) for t, s in zip(target, scales, strict=True)]
        top = max(map(abs, scaled)) or 1
        floats = np.array([int((t / top * 2**60).floor()) / 2**60 for t in scaled])
        self._highs.require(floats, floats)
        self._known: dict[object, int] = {}
        self._lasting = 0

    def add(self, columns: Integers, *, lasting: bool = False) -> list[int]:
        """Offer columns, and return their numbers. Lasting ones come first, and always stay."""
        floats = (columns / (self.scales if columns.dtype == object else self._sizes)).astype(float)
        facing = np.where(floats @ self.dual < 0, -1, 1).tolist()
        present, numbers, rows, signs = set(self._active), [], [], []
        for row, column in enumerate(columns):
            key = tuple(column) if column.dtype == object else column.tobytes()
            numbers.append(number := self._known.setdefault(key, len(self.columns)))
            if number == len(self.columns):
                self.columns.append(column)
            for sign in (1, -1) if lasting else facing[row : row + 1]:
                if (number, sign) not in present:
                    present.add((number, sign))
                    self._active.append((number, sign))
                    rows.append(row)
                    signs.append(sign)
        if rows:
            self._highs.add(floats[rows] * np.array(signs)[:, None])
        if lasting:
            self._lasting = len(self._active)
        return numbers

    @property
    def _sizes(self) -> Floats:
        return self.scales.astype(float)

    def solve(self) -> None:
        """Update `value` and `dual`, which are floats for the scaled rows and a scaled target."""
        model = self._highs.model
        if not self._highs.solve():
            return
        model.setOptionValue("simplex_strategy", 4)  # A new column keeps a basis feasible.
        solution, before = model.getSolution(), self.value
        self.value, self.dual = model.getObjectiveValue(), np.array(solution.row_dual)
        most = self._lasting + 4 * len(self.target) + 32
        if len(self._active) > most and self.value < before - 1e-9:
            costs = np.array(solution.col_dual)
            costs[: self._lasting] = -1
            worst = np.argsort(costs, kind="stable")[most - len(self.target) :]
            worst = np.sort(worst[costs[worst] > 1e-4])
            model.deleteCols(len(worst), worst)
            dropped = set(worst.tolist())
            self._active = [a for i, a in enumerate(self._active) if i not in dropped]

    def _unit(self, row: int) -> list[int]:
        return [int(i == row) for i in range(len(self.target))]

    def _entries(self, number: int) -> list[int]:
        """A column, or for a negative number -1 - i the unit vector that fills in for row i."""
        return self.columns[number].tolist() if number >= 0 else self._unit(-1 - number)

    def _solve(self, basis: list[int], right: Sequence[Any], *, dual: bool = False) -> list[fmpq]:
        matrix = fmpq_mat(fmpz_mat([self._entries(number) for number in basis]))
        solution = (matrix if dual else matrix.transpose()).solve(fmpq_mat(len(right), 1, right))
        return list(solution.entries())

    def _start(self) -> tuple[list[int], list[int], list[fmpq]]:
        """A basis, with signs and weights. Both are 0 for a unit vector that fills in."""
        status = self._highs.model.getBasis()
        basic = highspy.HighsBasisStatus.kBasic
        signs = dict(a for a, s in zip(self._active, status.col_status, strict=True) if s == basic)
        basis = [*signs, *(-1 - i for i, s in enumerate(status.row_status) if s == basic)]
        for _ in range(2):
            try:
                weights = self._solve(basis, self.target) if len(basis) == len(self.target) else []
            except ZeroDivisionError:
                weights = []
            pairs = list(zip(basis, weights, strict=False))
            if pairs and not any(w for n, w in pairs if n < 0):
                facing = [(w > 0) - (w < 0) or signs.get(n, int(n >= 0)) for n, w in pairs]
                return basis, facing, weights
            basis = self._independent([*signs, *range(len(self.columns))])
        raise InputError("f is not in the span of the set, so its variation is infinite")

    def _independent(self, numbers: list[int]) -> list[int]:
        """The earliest of these columns that span them all, and unit vectors to make a basis."""
        numbers = numbers + [-1 - row for row in range(len(self.target))]
        reduced = fmpz_mat([self._entries(n) for n in numbers]).transpose().rref()[0]
        return [numbers[next(i for i, v in enumerate(row) if v)] for row in reduced.tolist()]

    def vertex(self, *, optimal: bool = True) -> Vertex:
        """The exact optimum over all columns so far; or only the weights of the float basis."""
        basis, signs, weights = self._start()
        dual, stalled = list[fmpq](), False
        pool = np.array(self.columns, object)
        while optimal:
            dual = self._solve(basis, signs, dual=True)
            numerators, denominator = cleared(dual)
            prices = pool @ numerators
            if not (violated := abs(prices) > denominator).any():
                break
            # After a pivot that gains nothing, Bland's rule keeps the method from cycling.
            entering = int(np.argmax(violated if stalled else abs(prices)))
            sign = 1 if prices[entering] > 0 else -1
            change = self._solve(basis, [sign * v for v in self._entries(entering)])
            step, _, leaving = min(
                (w / c, number, i)
                for i, (number, s, w, c) in enumerate(
                    zip(basis, signs, weights, change, strict=True)
                )
                if (s * c > 0 if s else c != 0)
            )
            weights = [w - step * c for w, c in zip(weights, change, strict=True)]
            basis[leaving], signs[leaving], weights[leaving] = entering, sign, sign * step
            stalled = not step
        return Vertex({n: w for n, w in zip(basis, weights, strict=True) if w}, dual)
