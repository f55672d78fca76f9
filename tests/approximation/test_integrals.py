import pytest
from flint import fmpq
from hypothesis import given, settings
from hypothesis import strategies as st

import symcirc as sc
from symcirc.gate_classes import fast_converging, nontrivially_smooth
from symcirc.integrals import integral
from symcirc.kernel.claims import Enclosure
from symcirc.kernel.errors import Rejected
from symcirc.kernel.facts import _fact
from symcirc.kernel.gates import TANH, Formula
from symcirc.kernel.graph import X
from symcirc.kernel.interval import Box, Interval
from symcirc.kernel.rules import integral as rules
from symcirc.kernel.rules.smooth import smooth
from tests.support import damaged, replayed

UNIT, FAR = Interval(fmpq(0), fmpq(1)), Interval.restore("[1, inf)")


def holds(result, value):
    return sc.parse(value).enclose(bits=300).within(Interval(result.lower, result.upper))


@pytest.mark.parametrize(
    ("f", "domain", "value", "bits"),
    [
        ("1/(1 + x^2)", (0, 1), "pi/4", 100),
        ("sqrt(abs(x))", (-1, 1), "4/3", 20),
        ("threshold(3*x - 1)", (0, 1), "2/3", 20),
        ("1/(1 + x^2)", ("-inf", "inf"), "pi", 12),
        ("exp(-x^2)", (0, "inf"), "sqrt(pi)/2", 20),
        ("1/x^2", ("-inf", -3), "1/3", 20),
        ("x", (1, 1), "0", 20),
    ],
)
def test_known_integrals(f, domain, value, bits):
    result = integral(f, domain, bits)
    assert holds(result, value)
    assert result.upper - result.lower <= fmpq(1, 2**bits)
    assert not result.stalled
    replayed(result)


@settings(max_examples=40)
@given(st.integers(-9, 9), st.integers(1, 9), st.integers(1, 5), st.sampled_from([0, 2, 4, 10]))
def test_a_cell_holds_the_integral(start, width, k, terms):
    a, b = fmpq(start, 4), fmpq(start + width, 4)
    f, antiderivative = sc.parse(f"exp(x) + {k}*cos({k}*x)"), sc.parse(f"exp(x) + sin({k}*x)")
    claim = rules.cell(f.node, "x", Interval(a, b), terms, 64).claim
    value = antiderivative.substitute({"x": b}) - antiderivative.substitute({"x": a})
    assert value.enclose().within(Interval(claim.lower.rational, claim.upper.rational))


def test_out_of_cells():
    result = integral("sin(100*x)^2", (0, 10), cells=3)
    assert result.stalled
    assert holds(result, "5 - sin(2000)/400")


@pytest.mark.parametrize(
    ("f", "domain"), [("1/x", (-1, 1)), ("ln(x)", (-2, -1)), ("1/x", (1, "inf")), ("x", (0, "pi"))]
)
def test_bad_integrals(f, domain):
    with pytest.raises(sc.InputError):
        integral(f, domain)


def test_false_steps_are_turned_away():
    def cell(f, over=UNIT, terms=0):
        return rules.cell(sc.parse(f).node, "x", over, terms, 64)

    for attempt in (
        lambda: cell("abs(x - 1/2)", terms=2),
        lambda: cell("exp(x)", terms=3),
        lambda: cell("1/(x - 1/2)"),
        lambda: cell("y"),
        lambda: rules.join(()),
        lambda: rules.join((cell("x"), cell("x"))),
        lambda: rules.join((cell("x"), cell("2*x", Interval(fmpq(1), fmpq(2))))),
        lambda: rules.join((sc.supnorm("x", 0, (0, 1)).fact,)),
    ):
        with pytest.raises(Rejected):
            attempt()


@pytest.mark.parametrize(
    ("rule", "change"),
    [
        ("integral.tail", {"over": "[1/2, inf)"}),
        ("integral.tail", {"over": "[2, 3]"}),
        ("integral.tail", {"f": 0}),
        ("integral.cell", {"terms": 1 << 40}),
        ("integral.cell", {"name": "y"}),
        ("integral.join", {"parts": lambda parts: parts[:1] + parts[2:]}),
    ],
)
def test_a_damaged_integral_is_invalid(rule, change):
    with pytest.raises(sc.InvalidCertificate):
        sc.check(damaged(integral("1/(1 + x^2)", (0, "inf"), 6), rule, **change))


def test_fast_convergence():
    found = fast_converging("1/x")
    assert holds(found.integral, "pi/2")
    assert holds(found.slope, 1)
    assert replayed(found).verdict == "proved"
    assert fast_converging("-exp(-x)").certificate.verdict == "refuted"
    for g in ("x^(-1/2)", "abs(x - 2)/x^2"):
        with pytest.raises(sc.InputError):
            fast_converging(g)


@pytest.mark.parametrize(
    ("gate", "centre", "k"),
    [("exp", 0, 2), ("sigmoid", 0, 2), ("ln", 2, 2), ("sqrt", 4, 3), ("x^(1/3)", 8, 4)],
)
def test_smooth_gates(gate, centre, k):
    found = nontrivially_smooth(gate)
    assert (found.centre, found.k) == (centre, k)
    replayed(found)


def test_a_polynomial_inside_a_gate():
    gate = sc.exp(sc.polynomial_gate([0, 1, "1/4"])(sc.variable("x")))
    assert nontrivially_smooth(gate, last=12).centre == 0


@pytest.mark.parametrize("gate", ["x^3", "x^sqrt(2)", "sqrt(2)/x", "relu"])
def test_gates_that_are_not_smooth(gate):
    with pytest.raises(sc.InputError, match="smooth"):
        nontrivially_smooth(gate, last=8)


@pytest.mark.parametrize(
    ("gate", "centre", "radius", "reason"),
    [
        ("ln(x)", 1, fmpq(1, 4), "branch point"),
        ("exp(x)/1000", 0, fmpq(1, 4), "too long"),
        ("exp(16*x)", 0, fmpq(1, 4), "too large"),
        ("1/(1 + x^5/4096)", 0, fmpq(1, 4), "too (long|many zeros)"),
        ("exp(x)", 0, fmpq(1, 5), "too long"),
        ("exp(x - 1/2)", 0, fmpq(1, 4), "not known to be rational"),
    ],
)
def test_false_smoothness_is_turned_away(gate, centre, radius, reason):
    with pytest.raises(Rejected, match=reason):
        smooth(sc.parse(gate).node, fmpq(centre), radius, 2, 10, fmpq(1))


@pytest.mark.parametrize(
    "change", [{"margin": "1/9"}, {"k": 1}, {"k": 10**9}, {"last": 10**9}, {"centre": "1"}]
)
def test_damaged_smoothness_is_invalid(change):
    with pytest.raises(sc.InvalidCertificate):
        sc.check(damaged(nontrivially_smooth("exp", last=8), "smooth.smooth", **change))


def test_no_point_falls_between_two_cells():
    f = sc.parse("atan(1/x)").node
    cells = tuple(rules.cell(f, "x", Interval.restore(s), 0, 64) for s in ("[-1, 0)", "(0, 1]"))
    with pytest.raises(Rejected, match="left out"):
        rules.join(cells)


def test_a_tail_has_one_input():
    f = sc.parse("atan(y)/x^2").node
    decay = _fact(Enclosure(X**2 * f, Box({"x": FAR}), UNIT), "given", {}, ())
    with pytest.raises(Rejected, match="another input"):
        rules.tail(f, FAR, decay)


def test_the_interval_is_printed_exactly():
    over = Interval.restore("(0, 123456789012/1000000000001]")
    assert f"for x in {over} " in str(rules.cell(X, "x", over, 0, 64).claim)


@pytest.mark.parametrize(("terms", "precision"), [(8000, 64), (2, 100_000)])
def test_a_cell_is_of_modest_size(terms, precision):
    with pytest.raises(sc.LimitError):
        rules.cell(X, "x", UNIT, terms, precision)


def test_nested_formulas_are_paid_for():
    f = TANH(X / 9)
    for _ in range(14):
        f = Formula(f)(Formula(f)(X) / 2)
    with pytest.raises(sc.LimitError):
        smooth(f, fmpq(0), fmpq(1, 4), 16, 2, fmpq(1))


@pytest.mark.parametrize("over", ["[1/2, inf)", "(-inf, -1]", "[2, 3]"])
def test_a_tail_is_unbounded_and_inside_its_premise(over):
    f = X**-2
    decay = _fact(Enclosure(X**2 * f, Box({"x": FAR}), Interval.point(fmpq(1))), "given", {}, ())
    with pytest.raises(Rejected):
        rules.tail(f, Interval.restore(over), decay)


def test_joined_integrals_have_one_variable():
    one = sc.parse(1).node
    parts = rules.cell(one, "x", -UNIT, 0, 64), rules.cell(one, "y", UNIT, 0, 64)
    with pytest.raises(Rejected, match="differ"):
        rules.join(parts)


@pytest.mark.parametrize(
    ("gate", "centre", "radius", "k", "margin", "reason"),
    [
        ("exp(x)", 0, "1/4", 16, "1/9", "margin"),
        ("1/(1 - x)", 0, "1/2", 1, "1/4", "too small"),
        ("1/(1 - x)", 0, "1", 4, "1/2", "singular"),
        ("1/(1 - x)", 0, "1/2", 2, "1/8", "too large"),
        ("exp(x - 5)", 5, "1/4", 2, "1", "too long"),
    ],
)
def test_each_parameter_of_smoothness_is_checked(gate, centre, radius, k, margin, reason):
    with pytest.raises(Rejected, match=reason):
        smooth(sc.parse(gate).node, fmpq(centre), fmpq(radius), k, 4, fmpq(margin))
