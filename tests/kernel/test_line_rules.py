"""Each rule for enclosures and verdicts turns away a false claim and a damaged witness."""

import random

import pytest
from flint import fmpq
from hypothesis import given
from hypothesis import strategies as st

import symcirc as sc
from symcirc.formats import values
from symcirc.formats.text import formula as f
from symcirc.formats.text import relations
from symcirc.kernel.claims import Axis, Span
from symcirc.kernel.errors import Rejected
from symcirc.kernel.graph import constant
from symcirc.kernel.interval import Box, Interval
from symcirc.kernel.rules import bound, calculus, compare, count, enclose
from symcirc.kernel.rules.tail import dominance
from symcirc.kernel.rules.taylor import taylor
from symcirc.kernel.slopes import steepness
from tests import oracle
from tests.support import damaged

span = Interval.restore


def box(text, **others):
    return Box({"x": span(text), **{name: span(side) for name, side in others.items()}})


def on(text, side, **others):
    return enclose.intervals(f(text), box(side, **others), 64)


def at(text, x):
    return enclose.exact_value(f(text), (("x", f(x)),), 64)


def axes(*ranges):
    return values.domain({"x": list(ranges)}, ())


def bounded(text, side, where=None):
    return bound.chart(f(text), axes(where or side), on(text, side))


def claim(text):
    return relations(text)[0]


@given(st.integers(0, 10**6), st.integers(1, 30), st.sampled_from([fmpq(9, 8), fmpq(2), fmpq(5)]))
def test_a_taylor_model_holds_the_function_however_short(seed, terms, reach):
    rng = random.Random(seed)
    text, function = oracle.random_function(rng, 2, oracle.SMOOTH)
    start, width = fmpq(rng.randint(-20, 20), 7), fmpq(1, 4)
    while True:
        try:
            cell = Box({"x": Interval(start, start + width)})
            found = taylor(f(text), cell, reach, terms, rng.choice([30, 90]), 20).claim.values
            break
        except Rejected:
            width /= 4
    for k in range(9):
        assert oracle.holds(found, oracle.value(function, start + width * k / 8))


TAILS = [
    "x^3*exp(-x)", "ln(x)^2/sqrt(x)", "(1+1/x)^x", "x*(1-erf(x))*exp(x^2)", "x*(atan(x)-pi/2)",
    "factorial(x)*exp(x)/x^x/sqrt(x)", "exp(2*x)*(1-tanh(x))", "exp(x)*sigmoid(-x)", "sin(x)/x",
    "sqrt(x^2+x)-x", "x*(ln(x+1)-ln(x))", "ln(ln(x+1))/ln(x)", "x^sin(x)/x^2", "x*sin(1/x)",
    "erf(-x)+tanh(-x)+atan(-x)", "abs(1-x)/(x+cos(x))", "(x+1)^12/x^12", "exp(-exp(x/9))*2^x",
]  # fmt: skip


@pytest.mark.parametrize("text", TAILS)
@pytest.mark.parametrize("depth", [1, 4])
def test_a_tail_holds_the_function(text, depth):
    for start in (3, 400):
        found = dominance(f(text), box(f"[{start}, inf)"), "inf", depth, 80).claim.values
        assert found.is_bounded or start == 3
        for x in (start, start + 1, 2 * start, 9 * start):
            assert sc.parse(text).enclose(x, 100).meet(found)
        mirrored = sc.parse(text).substitute({"x": "-1/x"})
        near = dominance(mirrored.node, box(f"[-1/{start}, 0)"), "upper", depth, 80).claim.values
        assert all(mirrored.enclose(fmpq(-1, k * start), 100).meet(near) for k in (1, 2, 9))


REJECTED = {
    "value outside the domain": lambda: enclose.value(f("ln(x)"), (("x", f("-1")),), 64),
    "value without an input": lambda: enclose.value(f("x + y"), (("x", f("1")),), 64),
    "value at two places": lambda: enclose.value(f("x"), (("x", f("1")), ("x", f("2"))), 64),
    "value at a variable": lambda: enclose.exact_value(f("x - y"), (("x", f("y")),), 64),
    "exact value at an undefined point": lambda: at("1", "ln(0)"),
    "exact value of 0/0": lambda: at("x/x", "0"),
    "outer value with a stray input": lambda: enclose.outer_value(
        f("x + sin(x)"), at("sin(x)", "1"), 64
    ),
    "irrational point as a box": lambda: enclose.at_point(at("x", "pi")),
    "intervals outside the domain": lambda: on("0*ln(x)", "[0, 1]"),
    "intervals from a narrow premise": lambda: enclose.intervals(
        f("sqrt(x)"), box("[-1, 1]"), 64, (on("x", "[0, 1]"),)
    ),
    "cover with a gap": lambda: enclose.cover(
        box("[0, 2]"), "x", (on("x", "[0, 1)"), on("x", "(1, 2]"))
    ),
    "cover short of an end": lambda: enclose.cover(box("[0, 2]"), "x", (on("x", "[0, 2)"),)),
    "cover of nothing": lambda: enclose.cover(box("[0, 0]"), "x", ()),
    "cover by another function": lambda: enclose.cover(
        box("[0, 2]"), "x", (on("x", "[0, 1]"), on("0", "[1, 2]"))
    ),
    "cover by a thin slice": lambda: enclose.cover(
        box("[0, 1]", y="[0, 2]"), "x", (on("y", "[0, 1]", y="[0, 1]"),)
    ),
    "cover without a premise's axis": lambda: enclose.cover(
        box("[0, 1]"), "x", (on("y", "[0, 1]", y="[0, 1]"),)
    ),
    "transfer beyond the box": lambda: enclose.transfer(_right(), on("x", "[-1, 1]")),
    "transfer of another function": lambda: enclose.transfer(_right(), on("0", "[0, 1]")),
    "value transfer beyond the box": lambda: enclose.transfer_value(_right(), at("x", "-1")),
    "value transfer of another function": lambda: enclose.transfer_value(_right(), at("2*x", "1")),
    "pieces from a narrow premise": lambda: calculus.pieces(
        f("abs(x)"), box("[-1, 1]"), (on("x", "[0, 1]"),)
    ),
    "taylor past a pole": lambda: taylor(f("1/(1+x^2)"), box("[-1/2, 1/2]"), fmpq(3), 9, 64, 20),
    "taylor on a narrow disc": lambda: taylor(f("exp(x)"), box("[0, 1]"), fmpq(1, 2), 9, 64, 20),
    "taylor without terms": lambda: taylor(f("exp(x)"), box("[0, 1]"), fmpq(2), 0, 64, 20),
    "taylor on a half-line": lambda: taylor(f("exp(x)"), box("[0, inf)"), fmpq(2), 9, 64, 20),
    "taylor with a stray input": lambda: taylor(f("x + y"), box("[0, 1]"), fmpq(2), 9, 64, 20),
    "limit at a pole": lambda: calculus.limit(f("sin(x)/x^2"), box("[0, 1]"), fmpq(0)),
    "limit of a near miss": lambda: calculus.limit(
        f("(sin(x) + 2^-999)/x"), box("[0, 1]"), fmpq(0)
    ),
    "limit over zero": lambda: calculus.limit(
        f("x^50/(sin(x)^2 + cos(x)^2 - 1)"), box("[0, 1]"), fmpq(0)
    ),
    "limit at a kink": lambda: calculus.limit(f("abs(x)/x"), box("[-1, 1]"), fmpq(0)),
    "limit at a branch point": lambda: calculus.limit(f("x^(5/2)/x"), box("[-1, 1]"), fmpq(0)),
    "mean value from inside": lambda: _mean("x^2", "[-1, 1]", "0", "[-1, 1]", "2*x", "[-1, 1]"),
    "mean value with a wrong slope": lambda: _mean("x^2", "[0, 1]", "0", "[0, 1]", "x", "[0, 1]"),
    "mean value with a short slope": lambda: _mean(
        "x^2", "[0, 1]", "0", "[0, 1]", "2*x", "[0, 1/2]"
    ),
    "mean value where undefined": lambda: _mean("x^2", "(0, 1]", "0", "(0, 1]", "2*x", "[0, 1]"),
    "mean value over a jump": lambda: _mean(
        "threshold(x - 1/2)", "[0, 1]", "0", "[0, 1]", "0", "[0, 1]"
    ),
    "mean value of another function": lambda: calculus.mean_value(
        box("[0, 1]"), at("x", "0"), on("0", "[0, 1]"), on("1", "[0, 1]")
    ),
    "tail that starts too early": lambda: dominance(f("1/x"), box("[1, inf)"), "inf", 1, 64),
    "tail the wrong way": lambda: dominance(f("1/x"), box("[2, inf)"), "-inf", 1, 64),
    "tail to a closed end": lambda: dominance(f("x*ln(x)"), box("[0, 1/4]"), "lower", 1, 64),
    "tail outside the domain": lambda: dominance(f("sqrt(x - 9)"), box("[2, inf)"), "inf", 1, 64),
    "tail with a pole": lambda: dominance(f("1/(x - 9)"), box("[2, inf)"), "inf", 1, 64),
    "chart of a narrow box": lambda: bounded("x", "[0, 1)", "[0, 1]"),
    "chart that skips the change": lambda: bounded("x", "[0, 1]", "[0, pi]"),
    "chart of a reversed span": lambda: bound.chart(
        f("1"), (Axis("x", (Span(f("pi"), f("1")),)),), on("1", "[0, 1]")
    ),
    "union with a gap": lambda: bound.union(
        axes("[0, 2]"), 0, (bounded("x", "[0, 1)"), bounded("x", "(1, 2]"))
    ),
    "union of integers for reals": lambda: bound.union(
        axes("[0, 1]"), 0, (bounded("x", "[0, 1]", sc.integers(0, 1)),)
    ),
    "union that skips an integer": lambda: bound.union(
        axes(sc.integers(0, 2)), 0, (bounded("x", "[0, 0]"), bounded("x", "[2, 2]"))
    ),
    "union of other functions": lambda: bound.union(
        axes("[0, 2]"), 0, (bounded("x", "[0, 1]"), bounded("0", "[1, 2]"))
    ),
    "union on another axis": lambda: bound.union(
        values.domain({"y": (0, 1)}, ()), 0, (bounded("1", "[0, 1]"),)
    ),
    "strict from touching": lambda: bound.holds(claim("x > 0"), bounded("x", "[0, 1]")),
    "equal from near": lambda: bound.holds(claim("x == 0"), bounded("x", "[0, 1]")),
    "unequal from touching": lambda: bound.holds(claim("x != 0"), bounded("x", "[0, 1]")),
    "holds from another margin": lambda: bound.holds(claim("x <= 0"), bounded("x", "[0, 1]")),
    "holds from no leeway": lambda: bound.holds(
        claim("x > 0"), bounded("x + relu(-2*x)", "[0, 0]"), (claim("x >= 0"),)
    ),
    "fails outside the domain": lambda: bound.fails(claim("x > 0"), axes("(0, 1]"), at("x", "0")),
    "fails between integers": lambda: bound.fails(
        claim("x > 1"), axes(sc.integers(0, 1)), at("x - 1", "1/2")
    ),
    "fails where it touches": lambda: bound.fails(claim("x >= 0"), axes("[0, 1]"), at("x", "0")),
    "fails by another value": lambda: bound.fails(claim("x >= 0"), axes("[0, 1]"), at("-x", "1")),
    "fails without its hypothesis": lambda: _fails(),
    "fails against its hypothesis": lambda: _fails(at("x - 1", "0")),
    "fails with a hypothesis met elsewhere": lambda: _fails(at("x - 1", "2")),
    "fails with another hypothesis": lambda: _fails(at("1 - x", "0")),
    "norm stated too low": lambda: _norm("[0, 1/2]", bounded("x", "[0, 1]"), None),
    "norm stated too high": lambda: _norm("[1, 1]", bounded("x", "[0, 1]"), at("x", "1/2")),
    "norm from a smaller domain": lambda: _norm("[0, 1/2]", bounded("x", "[0, 1/2]"), None),
    "norm attained outside": lambda: _norm("[2, inf)", None, at("x", "2")),
    "norm of another function": lambda: _norm("[2, inf)", None, at("2*x", "1")),
    "lipschitz across a gap": lambda: bound.lipschitz(
        f("x"), axes("[0, 1]", "[2, 3]"), span("[0, inf)"), None, None, ()
    ),
    "lipschitz of a jump": lambda: bound.lipschitz(
        f("threshold(x)"),
        axes("[-1, 1]"),
        span("[0, 0]"),
        bounded("threshold(x)", "[-1, 1]"),
        bounded("0", "[-1, 1)"),
        (),
    ),
    "lipschitz where undefined": lambda: bound.lipschitz(
        f("x"), axes("[0, 1]"), span("[0, 1]"), None, bounded("1", "[0, 1)"), ()
    ),
    "lipschitz from a flat chord": lambda: bound.lipschitz(
        f("x^2"), axes("[0, 1]"), span("[2, inf)"), None, None, (at("x^2", "0"), at("x^2", "1"))
    ),
    "compare without a measure": lambda: compare.compare(claim("a <= 1"), (), ()),
    "compare with one name twice": lambda: compare.compare(
        claim("a <= 1"), ("a", "a"), (count.count(f("x"), "size"),) * 2
    ),
    "both with a refuted part": lambda: compare.both((compare.compare(claim("1 < 0"), (), ()),)),
    "uses with another gate": lambda: count.uses(f("exp(x) + sin(x)"), f("exp(x)")),
    "uses with a product": lambda: count.uses(f("x*exp(x)"), f("exp(x)")),
    "a premise of the wrong kind": lambda: enclose.at_point(on("x", "[0, 0]")),
    "a claim for a fact": lambda: enclose.at_point(at("x", "0").claim),
}


def _right():
    return calculus.pieces(f("abs(x)"), box("[0, 1]"), (on("x", "[0, 1]"),))


def _mean(text, side, start, defined, slope, sloped):
    return calculus.mean_value(box(side), at(text, start), on(text, defined), on(slope, sloped))


def _fails(*met):
    return bound.fails(claim("x > 0"), axes("[0, 2]"), at("x", "0"), (claim("x >= 1"),), met)


def _norm(stated, everywhere, attained):
    return bound.extreme(f("x"), axes("[0, 1]"), "sup norm", span(stated), everywhere, attained)


@pytest.mark.parametrize("name", REJECTED)
def test_a_missing_premise_is_noticed(name):
    for helper in (_right(), _mean("x^2", "[0, 1]", "0", "[0, 1]", "2*x", "[0, 1]")):
        assert helper.claim  # The undamaged witnesses go through.
    with pytest.raises(Rejected):
        REJECTED[name]()


def test_the_mean_value_keeps_its_starting_point():
    assert _mean("x^2", "[0, 1]", "0", "[0, 1]", "2*x", "(0, 1)").claim.values == span("[0, 2)")
    assert _mean("x^2", "(0, 1]", "0", "[0, 1]", "2*x", "(0, 1)").claim.values == span("(0, 2)")


def test_a_jump_is_no_piece_at_its_knot():
    same = calculus.pieces(f("threshold(x)"), box("[-1, 0]"), (on("x", "[-1, 0]"),))
    assert same.claim.g is f("threshold(x)")


def test_the_right_derivative_at_shared_kinks():
    slope = sc.Circuit(steepness(f("relu(x) - 3*relu(-x)"), ["x"]))
    assert [slope(x) for x in (-1, 0, 1)] == [3, 1, 1]


@pytest.mark.parametrize(
    ("rule", "changes"),
    [
        ("enclose.cover", {"parts": lambda parts: parts[1:]}),
        ("taylor.taylor", {"count": 2}),
        ("taylor.taylor", {"reach": "1000"}),
        ("taylor.taylor", {"precision": 2**36}),
        ("taylor.taylor", {"f": 0}),
        ("bound.extreme", {"stated": "[0, 1/1000]"}),
        ("bound.extreme", {"attained": 10**6}),
        ("bound.chart", {"enclosure": 0}),
    ],
)
def test_a_damaged_certificate_is_invalid(rule, changes):
    result = sc.supnorm("tanh(3*x)", "sin(5*x)/2 + x", (-1, 1))
    with pytest.raises(sc.InvalidCertificate):
        sc.check(damaged(result, rule, **changes))


def test_comparisons_have_three_outcomes():
    norm = sc.supnorm("sin(x)", 0, (0, 1), bits=8)
    middle = (norm.lower + norm.upper) / 2
    verdicts = [c.certificate.verdict for c in (norm <= 1, norm <= "0.8", norm <= middle)]
    assert verdicts == ["proved", "refuted", "undecided"]
    assert (sc.size("exp(x)") * sc.sqrt(2) >= sc.sqrt(8)).certificate.verdict == "proved"
    assert (sc.size("exp(x)") * sc.sqrt(2) > sc.sqrt(8)).certificate.verdict == "refuted"
    assert (sc.log_size(constant(12)) == 2 + sc.log2(3)).certificate.verdict == "proved"
