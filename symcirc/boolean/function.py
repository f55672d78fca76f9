"""Rational-valued functions on the Boolean cube."""

from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import product
from math import comb
from typing import TYPE_CHECKING, Any

import numpy as np
from flint import fmpq

from symcirc.boolean import tabulate
from symcirc.boolean.measured import Measured, norm_named
from symcirc.boolean.trees import DecisionTree
from symcirc.circuit import Circuit
from symcirc.formats import arrays, tables
from symcirc.formats.arrays import Values
from symcirc.formats.values import FunctionLike, NumberLike, integer, number
from symcirc.kernel import butterflies, walsh
from symcirc.kernel.cube import LEVELS, TABLE, CubeFunction, affordable, cleared, input_names
from symcirc.kernel.errors import InputError
from symcirc.kernel.files import PathLike
from symcirc.kernel.numbers import ONE, ZERO
from symcirc.kernel.rules import spectra
from symcirc.kernel.walsh import Integers

if TYPE_CHECKING:
    from symcirc.boolean.networks import Network

Encoding = Sequence[NumberLike]  # the numbers that stand for false and for true


def walsh_hadamard(table: Any) -> Values:
    """The exact transform of a list or array: the sum of ``table[x] * (-1)^(u.x)``, for each u."""
    if isinstance(table, BooleanFunction):
        return table.walsh()
    numerators, denominator = arrays.truth_table(table)
    TABLE.check(d := len(numerators).bit_length() - 1)
    if numerators.itemsize >= 8:
        affordable(len(numerators), walsh.peak(numerators) << d)
    return Values(butterflies.transform(numerators), denominator)


def basis_named(name: str) -> spectra.Basis:
    if str(name).lower() not in ("fourier", "euclidean"):
        raise InputError(f'the basis is "fourier" or "euclidean", not {name!r}')
    return "Fourier" if name.lower() == "fourier" else "Euclidean"


class BooleanFunction:
    """A function from {0,1}^d to the rationals, given by its 2^d values or by a `DecisionTree`.

    Variable x_i is bit i of the index, so x0 changes fastest. The values are taken as they
    stand: a table of 0 and 1 is not turned into one of +1 and -1 unless `signs` is called.
    """

    __array_ufunc__ = None

    def __init__(self, table: Any) -> None:
        if isinstance(table, BooleanFunction | DecisionTree):
            table = table.cube if isinstance(table, BooleanFunction) else table.tabulated()
        elif isinstance(table, str) or callable(table):
            raise InputError(
                "a table is a list or an array; for anything else use BooleanFunction.read, "
                ".from_hex, .from_formula or .from_callable"
            )
        elif not isinstance(table, CubeFunction):
            table = CubeFunction.of(*arrays.truth_table(table))
        self.cube: CubeFunction = table
        self.d: int = table.d
        self.inputs = input_names(self.d)

    @classmethod
    def from_levels(cls, levels: Any) -> "BooleanFunction":
        """The symmetric function that is ``levels[k]`` where k variables are 1."""
        numerators, denominator = arrays.exact(levels)
        if not len(numerators):
            raise InputError("a symmetric function needs at least one level")
        LEVELS.check(len(numerators) - 1)
        return cls(CubeFunction.of(numerators, denominator, symmetric=True))

    @classmethod
    def from_bits(cls, bits: Any, values: Encoding | None = None) -> "BooleanFunction":
        """From truth values. `values` is what false and true become: (0, 1), (1, -1), ..."""
        if values is None or len(pair := arrays.listed(values, "values")) != 2:
            raise InputError("say what false and true become: values=(0, 1), (1, -1) or (-1, 1)")
        numerators, denominator = cleared([number(v) for v in pair])
        table = numerators.astype(walsh.narrowest(walsh.peak(numerators)))
        return cls(Values(table[arrays.bits(bits, "a truth table")], denominator))

    @classmethod
    def from_hex(cls, digits: str, values: Encoding | None = None) -> "BooleanFunction":
        """From a hexadecimal number whose bit x is the truth value at index x; see `from_bits`."""
        return cls.from_bits(np.array(tables.hex_bits(str(digits))), values)

    @classmethod
    def from_callable(
        cls, f: Callable[[tuple[int, ...]], Any], d: int, values: Encoding | None = None
    ) -> "BooleanFunction":
        """From ``f(x)``, where x is a tuple of d bits. Truth values need `values`."""
        TABLE.check(d := integer(d, "the number of variables"))
        table = [f(x[::-1]) for x in product((0, 1), repeat=d)]
        return cls(table) if values is None else cls.from_bits(table, values)

    @classmethod
    def from_formula(
        cls, f: FunctionLike, inputs: Sequence[Any] | None = None, values: Encoding | None = None
    ) -> "BooleanFunction":
        """From a circuit, or a formula as text or in SymPy. A logical formula needs `values`.

        `inputs` lists the variables from the lowest bit up. By default they are a circuit's own,
        or those of the formula in natural order.
        """
        logical = tabulate.is_logical(f)
        table = tabulate.logic(f, inputs) if logical else tabulate.circuit(f, inputs)
        return cls.from_bits(table, values) if logical or values is not None else cls(table)

    from_circuit = from_formula

    @classmethod
    def read(cls, path: PathLike) -> "BooleanFunction":
        """From a text or CSV file: the values in order, or rows that give a point and its value."""
        with tables.naming(path):
            return cls(tables.truth_table(tables.text(path)))

    @property
    def table(self) -> Values:
        """The value at each index."""
        return Values(self.cube.table(), int(self.cube.denominator))

    @cached_property
    def levels(self) -> Values | None:
        """The value for each number of ones, or None if the function is not symmetric."""
        form = self.cube.by_levels()
        return None if form is None else Values(form.numerators(), int(form.denominator))

    def __call__(self, *point: Any) -> fmpq:
        """The value at a point, given by its d bits."""
        x = arrays.point(point, self.d)
        return self._stored[sum(bit << i * (not self.cube.symmetric) for i, bit in enumerate(x))]

    @cached_property
    def _stored(self) -> Values:
        return Values(self.cube.numerators(), int(self.cube.denominator))

    def _is_bits(self) -> bool:
        stored = self._stored
        return stored.denominator == 1 and bool(np.isin(stored.numerators, (0, 1)).all())

    @property
    def is_signs(self) -> bool:
        """Whether every value is +1 or -1."""
        return self.cube.bits == 1 and self.cube.denominator == 1

    def signs(self) -> "BooleanFunction":
        """(-1)^f, for a function with values 0 and 1."""
        if not self._is_bits():
            raise InputError("signs() is for a function whose values are 0 and 1")
        return 1 - 2 * self

    def walsh(self) -> Values:
        """The sum of f(x) (-1)^(u.x) over x, for each index u. Over 2^(d/2) it is orthonormal."""
        if self.cube.symmetric:
            return self.transform().table
        return Values(self.cube.transformed(), int(self.cube.denominator))

    def transform(self) -> "BooleanFunction":
        """`walsh` as a function of u. That of a symmetric function needs no table."""
        return BooleanFunction(self.cube.walsh())

    def norm(self, p: Any = 2, basis: str = "euclidean") -> Measured:
        """The norm 1, 2 or ``"inf"`` of the values, or of the ``"fourier"`` coefficients."""
        return Measured(spectra.norm(self.cube, norm_named(p), basis_named(basis)))

    def spectral_norm(self) -> Measured:
        """The l1 norm of the coefficients in the orthonormal basis 2^(-d/2) (-1)^(u.x)."""
        return self.norm(1, "fourier")

    def distance(self, n: int, basis: str = "fourier") -> Measured:
        """The least l2 error of a combination of n elements of the basis."""
        return Measured(spectra.distance(self.cube, basis_named(basis), integer(n, "n")))

    def dot(self, other: "BooleanFunction") -> fmpq:
        """The sum of f(x) g(x) over the cube."""
        return self.cube.dot(self._operand(other))

    def nonlinearity(self) -> int:
        """For values +1 and -1: how many must change to give a character or its negative."""
        if not self.is_signs:
            raise InputError("this is for the values +1 and -1; signs() converts 0 and 1 to them")
        return ((1 << self.d) - walsh.peak(self.cube.transformed())) // 2

    def is_bent(self) -> bool:
        """Whether all values and Fourier coefficients are +1 or -1. For 0 and 1, use `signs`."""
        if not self.is_signs and not self._is_bits():
            return False
        return bool((2**self.d - 2 * self.nonlinearity()) ** 2 == 2**self.d)

    def influences(self) -> list[fmpq]:
        """For each variable, the mean of ((f(x) - f(x with that bit flipped))/2)^2.

        For values +1 and -1, that is the chance that the flip changes the value.
        """
        stored, scale = (
            self._stored.numerators,
            fmpq(1, 2 ** (self.d + 1) * self.cube.denominator**2),
        )
        stored = walsh.holding(stored, 2 * walsh.peak(stored))
        if self.cube.symmetric:
            steps = enumerate(np.diff(stored).tolist())
            return [scale * sum(comb(self.d - 1, k) * step**2 for k, step in steps)] * self.d
        pairs = (stored.reshape(-1, 2, 1 << i) for i in range(self.d))
        return [scale * walsh.dot(s := (p[:, 0] - p[:, 1]).ravel(), s) for p in pairs]

    def communication_matrix(self) -> Integers:
        """The values as an array. The first d/2 variables pick the row, and the rest the column."""
        if self.d % 2:
            raise InputError(f"a communication matrix needs an even d, not {self.d}")
        return np.asarray(self.table).reshape(2 ** (self.d // 2), -1).T

    def variation(self, **options: Any) -> Any:
        """The variation with respect to half-spaces; see `variation`."""
        from symcirc.boolean.variations import variation

        return variation(self, **options)

    def network(self, method: str = "fourier") -> "Network":
        """An exact network of signum perceptrons; see `exact_network`."""
        from symcirc.boolean.networks import exact_network

        return exact_network(self, method)

    def best_network(self, units: int | None = None, **options: Any) -> "Network":
        """The best network for a budget of units, or for an ``error=``; see `best_network`."""
        from symcirc.boolean.rates import best_network

        return best_network(self, units, **options)

    def error(self, network: FunctionLike, p: Any = 2) -> Measured:
        """A norm of f less a network of signum perceptrons with the inputs x0, x1, ..."""
        with tables.as_input():
            return Measured(spectra.error(self.cube, Circuit(network).node, norm_named(p)))

    def _operand(self, other: Any) -> CubeFunction:
        if not isinstance(other, BooleanFunction):
            return CubeFunction.of_values([number(other)] * (self.d + 1), symmetric=True)
        if other.d != self.d:
            raise InputError(f"one function has {self.d} variables and the other has {other.d}")
        return other.cube

    def __add__(self, other: Any) -> "BooleanFunction":
        return BooleanFunction(self.cube.plus(self._operand(other), ONE))

    def __sub__(self, other: Any) -> "BooleanFunction":
        return BooleanFunction(self.cube.plus(self._operand(other), -ONE))

    def __mul__(self, factor: NumberLike) -> "BooleanFunction":
        return BooleanFunction(self._operand(ZERO).plus(self.cube, number(factor)))

    __radd__, __rmul__ = __add__, __mul__

    def __rsub__(self, other: Any) -> "BooleanFunction":
        return (-self).__add__(other)

    def __neg__(self) -> "BooleanFunction":
        return self * -1

    @cached_property
    def _canonical(self) -> CubeFunction:
        return self.cube.by_levels() or self.cube

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, BooleanFunction):
            return NotImplemented
        return self._canonical == other._canonical

    def __hash__(self) -> int:
        return hash(self._canonical)

    def __reduce__(self) -> tuple[Any, ...]:
        return BooleanFunction, (self.cube,)

    def __repr__(self) -> str:
        return f"<{str(self.cube).removeprefix('the ')}>"
