"""A claim says no more than was established."""

from contextlib import suppress

import pytest

import symcirc as sc
from symcirc.formats import values
from symcirc.formats.text import formula as f
from symcirc.formats.text import relations
from symcirc.kernel.claims import Axis, ForAll, Span
from symcirc.kernel.errors import InputError, Rejected
from symcirc.kernel.graph import variable
from symcirc.kernel.interval import Box, Interval
from symcirc.kernel.numbers import ZERO
from symcirc.kernel.rules import bound, calculus, compare, count, enclose
from tests.support import damaged


def box(side):
    return Box({"x": Interval.restore(side)})


def limited(g, side):
    """The value at 0 and the enclosure of a function whose 0/0 at 0 takes its limit."""
    limit = calculus.limit(g, box(side), ZERO)
    value = enclose.exact_value(limit.claim.g, (("x", f("0")),), 64)
    enclosure = enclose.intervals(limit.claim.g, box(side), 64)
    return enclose.transfer_value(limit, value), enclose.transfer(limit, enclosure)


def on_the_right(text):
    same = calculus.pieces(f(text), box("[0, 1]"), (enclose.intervals(f("x"), box("[0, 1]"), 64),))
    return same, *limited(same.claim.g, "[0, 1]")


@pytest.mark.parametrize("text", ["abs(x)/x", "x/abs(x)", "sin(abs(x))*(1/x + abs(x) - x)"])
def test_a_limit_from_one_side_is_no_value(text):
    same, value, enclosure = on_the_right(text)
    with pytest.raises(Rejected):
        enclose.transfer(same, enclosure)
    with pytest.raises(Rejected):
        enclose.transfer_value(same, value)


@pytest.mark.parametrize("kink", ["abs(x)", "x/(1 + abs(x))"])
def test_a_kink_outside_the_quotient_keeps_its_limit(kink):
    same, value, enclosure = on_the_right(f"sin(x)/x + {kink}")
    assert 1 in enclose.transfer(same, enclosure).claim.values
    assert enclose.transfer_value(same, value).claim.values == Interval.restore("[1, 1]")


def test_the_search_does_not_join_the_sides_of_a_jump():
    with suppress(Rejected):
        assert sc.prove("sin(abs(x))/x <= 0", (-1, 0)).verdict == "undecided"
    assert sc.prove("sin(x)/x + abs(x) >= 0.9", (-1, 1)).verdict == "proved"


def test_a_limit_along_one_line_is_no_value():
    domain = Axis("x", (Span(f("0"), f("1")),)), Axis("y", (Span(f("pi"), f("pi")),))
    with pytest.raises(Rejected, match="one line"):
        bound.chart(f("x/(x + y - pi)"), domain, limited(f("x/x"), "[0, 1]")[1])


@pytest.mark.parametrize(
    ("text", "verdict"),
    [("a >= 2", "proved"), ("1/a > 0", "undecided"), ("a < a + 1", "undecided")],
)
def test_a_supremum_may_be_infinite(text, verdict):
    reached = enclose.exact_value(f("1/x"), (("x", f("1/2")),), 64)
    domain, stated = values.domain({"x": "(0, 1]"}, ()), Interval.restore("[2, inf)")
    norm = bound.extreme(f("1/x"), domain, "sup norm", stated, None, reached)
    assert compare.compare(relations(text)[0], ("a",), (norm,)).claim.verdict == verdict


def test_a_box_is_not_rounded_outward():
    claim = enclose.intervals(f("1/x"), box("(0, 1/1000000007]"), 64).claim
    assert str(claim).endswith("for x in (0, 1/1000000007]")


def test_an_equation_says_where_it_holds():
    assert "wherever" in str(calculus.unfolded(f("ln(x)"), box("[-2, -1]")).claim)


def test_a_fixed_parameter_does_not_make_a_finite_range_general():
    domain = Axis("n", (Span(f("1"), f("9"), integer=True),)), Axis("a", (Span(f("pi"), f("pi")),))
    assert str(ForAll(relations("n*a > 0")[0], domain).scope) == "exhaustive"


@pytest.mark.parametrize("name", ["pi", "x. Hence 1 = 2, for y", "\ud800"])
def test_a_name_cannot_change_the_sentence(name):
    certificate = sc.Certificate(enclose.intervals(f("1"), box("[0, 1]"), 64))
    assert sc.check(damaged(certificate, "enclose.intervals", box={"y": "[0, 1]"}))
    with pytest.raises(sc.InvalidCertificate):
        sc.check(damaged(certificate, "enclose.intervals", box={name: "[0, 1]"}))
    for attempt in (
        lambda: variable(name),
        lambda: enclose.value(f("1"), ((name, f("1")),), 64),
        lambda: compare.compare(relations("1 < 2")[0], (name,), (count.count(f("x"), "size"),)),
    ):
        with pytest.raises(InputError):
            attempt()
