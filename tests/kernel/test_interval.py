import operator

import pytest
from flint import fmpq
from hypothesis import given, settings
from hypothesis import strategies as st

from symcirc.kernel import domains
from symcirc.kernel.errors import Rejected
from symcirc.kernel.interval import Box, Interval
from symcirc.kernel.numbers import INF
from symcirc.kernel.rules.enclose import covers

GRID = [fmpq(k, 2) for k in range(-8, 9)]


@st.composite
def intervals(draw):
    ends = [-INF, *map(fmpq, range(-2, 3)), INF]
    i = draw(st.integers(0, 5))
    j = draw(st.integers(max(i, 1), 6))
    flags = (False, False) if i == j else (draw(st.booleans()), draw(st.booleans()))
    return Interval(ends[i], ends[j], *flags)


def members(interval):
    return {x for x in GRID if x in interval}


@settings(max_examples=300)
@given(intervals(), intervals())
def test_arithmetic_holds_every_result(a, b):
    for operation in (operator.add, operator.sub, operator.mul):
        result = operation(a, b)
        assert result.is_bounded or not (a.is_bounded and b.is_bounded)
        assert all(operation(x, y) in result for x in members(a) for y in members(b))
    assert all(abs(x) in abs(a) for x in members(a))


@settings(max_examples=300)
@given(intervals(), intervals())
def test_set_operations_agree_with_membership(a, b):
    met = a.meet(b)
    assert (members(met) if met else set()) == members(a) & members(b)
    assert members(a.hull(b)) >= members(a) | members(b)
    assert a.within(b) == (members(a) <= members(b))
    assert Interval.restore(repr(a)) == a


@settings(max_examples=400)
@given(st.lists(intervals(), max_size=4), intervals(), st.booleans())
def test_a_cover_leaves_no_gap(parts, whole, ordered):
    def span(side):
        return domains.of_box(Box({"x": side}))[0].spans[0]

    parts = sorted(parts, key=lambda part: part.ends) if ordered else parts
    truly = members(whole) <= set().union(*map(members, parts))
    if covers(parts, whole):
        assert truly
    found = domains.covered(span(whole), list(map(span, parts)))
    assert found == truly if ordered else truly or not found


def test_an_open_end_at_zero_keeps_a_product_strict():
    unit = Interval(fmpq(0), fmpq(1), lower_open=True)
    assert 0 not in unit * unit
    assert 0 in unit * Interval(fmpq(0), fmpq(1))


def test_empty_and_float_intervals_are_refused():
    with pytest.raises(Rejected):
        Interval(fmpq(1), fmpq(1), True)
    with pytest.raises(TypeError):
        Interval(0.0, 1.0)


@pytest.mark.parametrize("factor", [fmpq(-3, 2), fmpq(0), fmpq(2)])
@pytest.mark.parametrize("text", ["(-1, 2]", "[1, 2)", "(0, inf)", "[3, 3]"])
def test_a_rational_factor_acts_as_its_point(text, factor):
    side = Interval.restore(text)
    assert side * factor == side * Interval.point(factor)
