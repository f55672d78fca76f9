"""Counting the half-spaces that the kernel enumerates, and listing them another way."""

from collections import Counter
from itertools import product
from math import factorial, prod

import numpy as np

from symcirc.kernel import enumeration, halfspace

# The number of threshold functions of at most d variables: OEIS A000609.
A000609 = [2, 4, 14, 104, 1882, 94572, 15028134, 8378070864, 17561539552946]


def enumerated(d, orders=None, signs=None):
    """The tables without crossings on all paths, by default under all orderings and signs."""
    orders = enumeration.orderings(np.arange(1 << d)) if orders is None else orders
    signs = np.arange(2 << d) if signs is None else signs
    prices = enumeration.Prices(np.zeros(1 << d, int))
    pairs = orders.repeat(len(signs), axis=0), np.tile(signs, len(orders))
    for chosen, tables in prices.reaching(*pairs, np.array(0)):
        yield tables[[not prices.diagram.crossed(row) for row in chosen]]


def all_tables(d):
    return np.unique(np.concatenate(list(enumerated(d))), axis=0)


def count_by_orbits(d):
    """By Chow's theorem, a half-space has the symmetries of its correlations with the inputs."""
    inputs, total = 2 * halfspace.points(d + 1)[1 << d :] - 1, 0
    for tables in enumerated(d, np.arange(d + 1)[None], np.zeros(1, int)):
        for chow in abs(tables @ inputs).tolist():
            repeats = prod(map(factorial, Counter(chow).values()))
            total += factorial(d + 1) // repeats << np.count_nonzero(chow).item()
    return total


def by_small_weights(d):
    """All half-spaces of up to 4 variables, for which weights of size 3 are enough."""
    weights = np.array(list(product(range(-3, 4), repeat=d)), int).reshape(7**d, d)
    sums = weights @ halfspace.points(d).T
    tables = np.concatenate([np.where(sums >= t, 1, -1) for t in range(-3 * d, 3 * d + 2)])
    return np.unique(tables, axis=0)
