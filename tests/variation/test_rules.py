"""Each rule turns away what is false."""

import numpy as np
import pytest
from flint import fmpq, fmpz

import symcirc as sc
from symcirc.boolean import inner_product, parity, reduce_support, symmetric_bent
from symcirc.kernel.errors import Rejected
from symcirc.kernel.rules import correlation, count, variation
from tests.support import damaged

IP, XOR, ONE = inner_product(4).cube, parity(2).cube, fmpq(1)


def cube(*table):
    return sc.BooleanFunction(table).cube


def share(h=IP, bound=12, part=0, parts=1, bits=28):
    return correlation.share(h, fmpq(bound), bits, part, parts)


def vector(*entries):
    return tuple(map(fmpq, entries))


def size():
    return count.count(sc.parse("x").node, "size")


def ladder(f=XOR):
    return variation.ladder(f, (1, 1))


FALSE = {
    "a bound too low": lambda: share(bound=fmpq(119, 10)),
    "a bound too low by a hair": lambda: share(cube(2**99, 1, -1, 2**99), 2**100 + 1),
    "a negative bound": lambda: share(cube(0, 0), -1),
    "no such part": lambda: share(part=1),
    "no precision": lambda: share(bits=0),
    "no parts": lambda: correlation.enumerated(()),
    "a part left out": lambda: correlation.enumerated((share(parts=2),)),
    "a part twice": lambda: correlation.enumerated((share(parts=2), share(parts=2))),
    "parts of two functions": lambda: correlation.enumerated(
        (share(parts=2), share(XOR, part=1, parts=2))
    ),
    "no case": lambda: correlation.cases(XOR, ()),
    "a missing case": lambda: correlation.cases(XOR, (1, ())),
    "a case too many": lambda: correlation.cases(XOR, ((), ())),
    "a move not assumed": lambda: correlation.cases(XOR, (((0, 1, fmpz(1)),),)),
    "the same move in both cases": lambda: correlation.cases(
        cube(1, -1), (1, ((0, 1, fmpz(1)),), ((0, 1, fmpz(1)),))
    ),
    "a negative move": lambda: correlation.cases(cube(1, -1), (1, (), ((1, 0, fmpz(-1)),))),
    "a move off the cube": lambda: correlation.cases(XOR, (1, ((-2, -1, fmpz(1)),), ())),
    "sorting without symmetry": lambda: correlation.cases(cube(0, 1, -1, 0), (((1, 2, fmpz(1)),),)),
    "inexact products": lambda: correlation.spectral(cube(2**30, 1, 1, 1), 0),
    "endless squaring": lambda: correlation.spectral(IP, 10**9),
    "a short unit": lambda: correlation.attained(correlation.l1(IP), (1, 1)),
    "weights that would wrap": lambda: correlation.attained(correlation.l1(XOR), (2**62, 2**62, 0)),
    "attained for a size": lambda: correlation.attained(size(), (0,)),
    "a dual from a size": lambda: variation.dual(IP, "signum", size()),
    "a dual of zero": lambda: variation.dual(cube(1, 1), "signum", correlation.l1(cube(0, 0))),
    "a dual on another cube": lambda: variation.dual(IP, "signum", correlation.l1(XOR)),
    "a wrong network": lambda: variation.represented(IP, "signum", (ONE,), ((1, 1, 1, 1, -2),)),
    "a wrong symmetric one": lambda: variation.represented(XOR, "signum", (ONE,), ((1, 1, -1),)),
    "the other activation": lambda: variation.represented(
        cube(-1, 1), "heaviside", (ONE,), ((1, -1),)
    ),
    "no units": lambda: variation.represented(XOR, "signum", (), ()),
    "not a function of w.x": lambda: variation.ladder(IP, (1, 1, 1, 1)),
    "levels spread over the cube": lambda: variation.ladder(parity(24).cube, (2,) * 24),
    "a matrix from levels": lambda: correlation.spectral(parity(24).cube, 0),
    "no edges": lambda: variation.boundary(cube(1)),
    "another restriction": lambda: variation.subcube(IP, (None, None, 0, 0), ladder()),
    "no subcube": lambda: variation.subcube(IP, (None, None, 2, 0), ladder()),
    "Heaviside twice": lambda: variation.heaviside(variation.heaviside(ladder())),
    "two activations": lambda: variation.between(variation.heaviside(ladder()), ladder()),
    "two functions": lambda: variation.between(variation.boundary(IP), ladder()),
    "between sizes": lambda: variation.between(size(), size()),
    "a wrong combination": lambda: variation.finite(vector(1), (vector(2),), vector(1), vector(0)),
    "a dual too large": lambda: variation.finite(vector(2), (vector(2),), vector(1), vector(-1)),
    "ragged members": lambda: variation.coefficients(vector(1), (vector(1, 0),), (ONE,), "support"),
}


@pytest.mark.parametrize("name", FALSE)
def test_false_premises_are_rejected(name):
    with pytest.raises(Rejected):
        FALSE[name]()


def test_an_upper_bound_for_a_restriction_does_not_carry_over():
    part = variation.ladder(cube(1, 1, 1, 1), (1, 1))
    assert variation.subcube(IP, (None, None, 0, 0), part).claim.upper is None


def test_closed_forms():
    assert variation.parities(IP).claim.upper.rational == 10
    assert variation.parities(parity(3).cube).claim.upper.rational == 3
    assert ladder().claim.upper.rational == 3
    assert variation.boundary(cube(-128, 127)).claim.lower.rational == fmpq(255, 2)
    assert correlation.spectral(inner_product(2).cube, 0).claim.upper.rational == 4
    assert correlation.spectral(inner_product(12).cube, 2).claim.upper.rational == 1848


@pytest.mark.parametrize(
    "call",
    [
        lambda: share(parity(9).cube),
        lambda: share(sc.BooleanFunction(np.arange(256) ** 2 % 251).cube, 10**4),
        lambda: share(cube(2**9999, 1)),
        lambda: correlation.cases(parity(40).cube, ((),)),
        lambda: correlation.cases(XOR, (1,) * 1000),
        lambda: correlation.spectral(parity(60).cube, 0),
        lambda: share(sc.BooleanFunction(np.arange(128) << 40).cube, 2**60, bits=59),
        lambda: share(cube(2**40, -(2**40), *range(62)), 2**41 + 2000, bits=8),
        lambda: variation.represented(parity(60).cube, "signum", (ONE,), (tuple(range(61)),)),
    ],
)
def test_too_much_work_is_refused(call):
    with pytest.raises(sc.LimitError):
        call()


def changed_first(items):
    return ["1/7", *items[1:]]


DAMAGE = {
    "correlation.share": (lambda: inner_product(4).variation(), {"bound": "1"}),
    "correlation.enumerated": (lambda: inner_product(4).variation(), {"shares": lambda s: s * 2}),
    "correlation.cases": (lambda: symmetric_bent(8).variation(), {"tree": lambda t: t[:-1]}),
    "correlation.attained": (lambda: sc.boolean.correlation(parity(3)), {"unit": []}),
    "correlation.spectral": (lambda: sc.boolean.correlation(inner_product(10)), {"squarings": -1}),
    "variation.dual": (lambda: inner_product(4).variation(), {"activation": "heaviside"}),
    "variation.represented": (lambda: inner_product(4).variation(), {"weights": changed_first}),
    "variation.ladder": (lambda: sc.boolean.majority(15).variation(), {"direction": [0] * 15}),
    "variation.subcube": (lambda: sc.variation([1, 2, 1, 2]), {"fixed": [0, None]}),
    "variation.finite": (lambda: sc.variation([1, 2], [[9, 0], [0, 1]]), {"h": changed_first}),
    "variation.coefficients": (lambda: reduce_support([1], [[2]]), {"weights": changed_first}),
}


@pytest.mark.parametrize("rule", DAMAGE)
def test_damaged_witnesses_are_invalid(rule):
    make, changes = DAMAGE[rule]
    with pytest.raises(sc.InvalidCertificate):
        sc.check(damaged(make(), rule, **changes))
