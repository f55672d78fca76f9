"""A small step over cells, boxes or blocks buys little work."""

import numpy as np
import pytest
from flint import fmpq

import symcirc as sc
from symcirc.formats.text import formula as f
from symcirc.kernel import sizes
from symcirc.kernel.errors import LimitError
from symcirc.kernel.gates import SIN, Formula
from symcirc.kernel.graph import X, constant, order
from symcirc.kernel.interval import LINE, Box, Interval
from symcirc.kernel.limits import Limit
from symcirc.kernel.models import arithmetic, forms
from symcirc.kernel.models.bounds import bound
from symcirc.kernel.rules import boxes, enclose, layer, rounding, simulation, stability
from symcirc.kernel.survey import Region
from tests.support import replayed

UNIT, MOST = Interval(fmpq(0), fmpq(1)), 1 << 18
SQUARE, WHOLE = Box({"x": UNIT, "y": UNIT}), Region((Box({"x": LINE}),))
MANY = Region(tuple(Box({"x": UNIT + Interval.point(fmpq(k))}) for k in range(50)))


def doubled(times):
    """The sine, applied 2^times times by nested formula gates."""
    gate = SIN
    for _ in range(times):
        gate = Formula(gate(gate(X)))
    return gate


def split(g, tree="9", expansion=0, precision=64):
    return boxes.split(g, SQUARE, tree, LINE, (), SQUARE, expansion, precision)


def blocks_of_blocks():
    g = SIN(X)
    for _ in range(19):
        g = SIN(g)
    first = simulation.block(g, SIN(X), (enclose.intervals(g - SIN(X), WHOLE.boxes[0], 64),))
    fact, vertices = first, tuple(order(g)[1:])
    for _ in range(4):
        fact = simulation.chain(simulation.compose(g, WHOLE, vertices, (fact,) * 20, 64), first)


def convex():
    g = f("x^2 + y^2")
    flat = enclose.exact_value(g, (("x", constant(0)), ("y", constant(0))), 64)
    boxes.convex(enclose.intervals(g, SQUARE, 64), flat, True, MOST)


COSTLY = {
    "unfolding": lambda: split(doubled(15)(f("x + y"))),
    "many stages": lambda: split(doubled(7)(f("x + y"))),
    "many expansions": lambda: split(f("sin(999*x + y)"), "a" * 511 + "1" * 512),
    "a long expansion": lambda: split(f("sin(x*y)"), "1", 64),
    "a precise expansion": lambda: split(f("factorial(x + y + 5)"), "1", 1, MOST),
    "a precise constant": lambda: split(f("x + y + factorial(1/3)"), "1", 0, MOST),
    "a precise curvature": convex,
    "an identity": lambda: simulation.same(doubled(15)(X), X, MANY, 64),
    "many rings": lambda: simulation.same(f("(x + 1)^300"), f("(x^2 + 2*x + 1)^150"), MANY, 64),
    "a precise survey": lambda: stability.bound(SIN(X), MANY, MOST),
    "a nested survey": lambda: simulation.compose(doubled(10)(X), MANY, (), (), 64),
    "blocks of blocks": blocks_of_blocks,
    "twins": lambda: rounding.perturbed(X, doubled(15)(X), MANY, (), 64),
    "a precise layer": lambda: layer.layer(f("exp(x)"), UNIT, fmpq(2), 1024, MOST),
    "many cuts": lambda: layer.ladder(
        f("exp(-x)"), False, UNIT, tuple(map(fmpq, range(1, 600))), fmpq(2), 200, 64
    ),
}


@pytest.fixture(autouse=True)
def thrifty(monkeypatch):
    monkeypatch.setattr(sizes, "REPEATED", Limit("units of work on cells", 1 << 15))
    forms._form.cache_clear()


@pytest.mark.parametrize("name", COSTLY)
def test_a_small_step_cannot_ask_for_much(name):
    with pytest.raises(LimitError, match="work on cells"):
        COSTLY[name]()


def test_a_step_pays_the_same_whatever_came_before():
    program, paid = forms.form(f("erf(9*x + y)"), SQUARE, 0, 64).program, []
    arithmetic._entry.cache_clear()
    for _ in range(2):
        meter = sizes.allowance()
        with meter:
            list(bound(program, 2, np.zeros((2, 1)), np.full((2, 1), 0.01), np.zeros(2)))
        paid.append(meter.spent)
    assert paid[0] == paid[1]


def test_a_search_takes_smaller_steps_when_one_is_too_much(monkeypatch):
    def short(g, box, tree, *rest, whole=boxes.split):
        Limit("cells", 100).check(sum(map(str.isdigit, tree)))
        return whole(g, box, tree, *rest)

    monkeypatch.undo()
    monkeypatch.setattr(boxes, "split", short)
    monkeypatch.setattr("symcirc.search.split_tree.SHARE", 1 << 22)
    result = sc.supnorm("sin(30*x + y)*cos(20*y*x) + x*y/9", domain=(-1, 1))
    steps = [fact.rule for fact in replayed(result).fact.steps()]
    assert result.stalled is None and steps.count("boxes.split") > 1
