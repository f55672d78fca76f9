"""Truncated polynomials on [-1, 1]^n, as arrays whose first axis runs over the monomials."""

from functools import lru_cache
from itertools import combinations_with_replacement, pairwise
from math import comb

import numpy as np

from symcirc.kernel.effort import spend
from symcirc.kernel.limits import Limit
from symcirc.kernel.models.arithmetic import FLOATS, Arithmetic, Array

ORDER = Limit("degrees in a Taylor model", 64)
MONOMIALS = Limit("monomials in a Taylor model", 1 << 12)


def monomials(variables: int, order: int) -> int:
    return comb(variables + order, order)


class Basis:
    """The monomials up to a degree, by degree: 1, then t_1 to t_n, and so on."""

    def __init__(self, variables: int, order: int) -> None:
        self.variables, self.order = variables, order
        self.factors = [
            factors
            for degree in range(order + 1)
            for factors in combinations_with_replacement(range(variables), degree)
        ]
        self.upto = [monomials(variables, degree) for degree in range(order + 1)]
        codes = [sum((order + 1) ** i for i in factors) for factors in self.factors]
        index = {code: k for k, code in enumerate(codes)}
        # products[i][j] is the place of monomial i times monomial j.
        self.products = [
            np.array([index[a + b] for b in codes[: self.upto[-1 - len(factors)]]])
            for a, factors in zip(codes, self.factors, strict=True)
        ]
        self.even = np.array([a[::2] == a[1::2] for a in self.factors])
        self.squares = [index[2 * code] for code in codes[1 : variables + 1] if order > 1]

    def highest(self, p: Array, error: Array) -> Array:
        """An upper bound on polynomials in floats plus errors, but for the last addition.

        A monomial lies in [-1, 1], or in [0, 1] if it is a square. Before that, a term -m t² with
        m > 0 is replaced by a tangent, ``m s² - 2 m s t``, which is above it for every s. With
        ``|s| <= 1`` that at most triples the term, and with it the roundings.
        """
        size, p, gain = abs(p[1:]).sum(0), p.copy(), np.zeros(p.shape[1:])
        for i, square in enumerate(self.squares, 1):
            m = np.maximum(-p[square], 0)
            s = np.clip(p[i] / np.where(m > 0, 2 * m, 1), -1, 1)
            p[i] -= 2 * m * s
            gain += m * s * s
        gain += np.where(self.even[1:, None], np.maximum(p[1:], 0), abs(p[1:])).sum(0)
        blur = FLOATS.rounding(3 * len(p) + 12) * size + error
        result: Array = p[0] + (gain + FLOATS.up(blur))
        return result


basis = lru_cache(32)(Basis)


class Model:
    """Polynomials, and bounds on their distance from the functions that they stand for."""

    def __init__(self, basis: Basis, polynomial: Array, error: Array | int) -> None:
        self.basis, self.polynomial, self.error = basis, polynomial, error
        ends = [end for end in basis.upto if end <= len(polynomial)]
        sizes = abs(polynomial)
        # Bounds on the terms of each degree, and on all but the constant.
        self.norms = [sizes[0], *(sizes[a:b].sum(0) for a, b in pairwise(ends))]
        self.swing = sum(self.norms[1:])

    def times(self, other: "Model", degree: int, numbers: Arithmetic) -> tuple[Array, Array]:
        """The product up to a degree, and a bound on the error d that is new in it.

        For functions p + e and q + h, the product is the result plus ``q(0) e + p(0) h + d``. So d
        is the dropped terms, the roundings, and ``(q - q(0) + h) e + (p - p(0)) h``.
        """
        basis = self.basis
        p, q = sorted((self.polynomial, other.polynomial), key=len)
        degree = min(degree, len(self.norms) + len(other.norms) - 2)
        spend(40 + 8 * min(len(p), basis.upto[degree]) + len(self.norms) * len(other.norms))
        result = numbers.zeros(basis.upto[degree], *p.shape[1:])
        result[: len(q)] = p[0] * q[: len(result)]
        for i in range(1, min(len(p), len(result))):
            count = min(len(q), basis.upto[degree - len(basis.factors[i])])
            result[basis.products[i][:count]] += p[i] * q[:count]
        new = self.error * (other.swing + other.error) + other.error * self.swing
        for k, norm in enumerate(self.norms):
            if beyond := other.norms[max(0, degree + 1 - k) :]:
                new = new + norm * sum(beyond[1:], beyond[0])
        size = (self.norms[0] + self.swing) * (other.norms[0] + other.swing)
        return result, new + numbers.rounding(len(p) + 1) * size
