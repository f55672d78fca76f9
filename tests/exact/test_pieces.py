"""The exact method against direct evaluation, on circuits with kinks, jumps and poles."""

import json
import pickle
from random import Random

import pytest
from flint import fmpq

import symcirc as sc
from symcirc.kernel import constants
from symcirc.kernel.errors import Rejected
from symcirc.kernel.gates import Formula
from symcirc.kernel.graph import constant, substitute, variable
from symcirc.kernel.interval import Box, Interval
from symcirc.kernel.rules import pieces as rules
from symcirc.search import exact
from symcirc.search.budget import Budget
from symcirc.search.goals import Inside, Norm, Range
from tests.support import cases, damaged, replayed

WORK = 1 << 20
GRID = [fmpq(k, 4) for k in range(-12, 13)]
SIDES = ["[-2, 2]", "(-1, 1)", "[0, 3)", "(0, inf)", "(-inf, inf)", "(-inf, 1/2]", "[1, 1]"]


def box(side):
    return Box({"x": Interval.restore(side)})


def node(text):
    return sc.parse(text).node


def random_circuit(random):
    nodes = [sc.variable("x")]
    kink = sc.flatten("abs(x^2 - 2)").to_circuit()
    gates = [sc.relu, abs, sc.threshold, sc.signum, lambda u: u**2, lambda u: u**-1]
    gates += [lambda u: u * random.choice(nodes), sc.gate("x/(1 + x^2)"), kink]
    for _ in range(random.randint(1, 4)):
        inputs = sum(random.choice([-2, -1, 1, 1]) * random.choice(nodes) for _ in range(2))
        nodes.append(
            sc.Circuit(random.choice(gates)(inputs + nodes[0] * 0 + random.choice(GRID[8:17])))
        )
    return (nodes[-1] + random.randint(-1, 1) * random.choice(nodes)).node


def direct(f, t):
    """f(t), or None where it is undefined."""
    return substitute(f, {"x": constant(t)}).rational


def is_true(value):
    """Whether a fact about one point survives exact substitution."""
    number, values = substitute(value.f, dict(value.point)), value.values
    return constants.sign(number - values.lower) >= 0 >= constants.sign(number - values.upper)


@pytest.mark.parametrize("seed", range(8))
def test_random_circuits(seed):
    random = Random(seed)
    for _ in range(25):
        f, where = random_circuit(random), box(random.choice(SIDES))
        function = rules.pieces(f, where, WORK).claim.function
        samples = {t: direct(f, t) for t in GRID if t in where["x"]}
        for t, value in samples.items():
            piece = function.pieces[function.index(t)]
            assert value == (None if piece is None else piece(t))

        goal = Range(20)
        outcome = exact.explore(f, where, goal, Budget(10))
        assert (outcome.enclosure is None) == (not function.defined)
        assert all(is_true(v.claim) for v in (goal.low, goal.high) if v)
        if outcome.enclosure:
            values = outcome.enclosure.claim.values
            assert all(value in values for value in samples.values())
            assert values.within(goal.band()) == values.is_bounded == (outcome.stall is None)

        for end in random.sample([v for v in samples.values() if v is not None] + GRID[11:13], 2):
            goal = Inside(Interval(end, sc.INF, random.random() < 0.5))
            outcome = exact.explore(f, where, goal, Budget(10))
            if goal.lost:
                assert is_true(goal.counterexample.claim)
            elif function.defined:
                assert outcome.enclosure.claim.values.within(goal.values) and not outcome.stall
            else:
                assert "undefined" in outcome.stall.why


@pytest.mark.parametrize("seed", range(3))
def test_smooth_pieces_of_random_circuits(seed):
    random = Random(seed)
    for _ in range(20):
        f = (sc.Circuit(random_circuit(random)) + "abs(x) + sin(relu(x - 1))").node
        where = box(random.choice(SIDES))
        cells = [fact.claim for fact in exact.smooth_pieces(f, where, Budget(10))]
        for t in (t for t in GRID if t in where["x"]):
            here = [substitute(c.g, {"x": constant(t)}) for c in cells if t in c.box["x"]]
            value = substitute(f, {"x": constant(t)})
            assert any(g.total for g in here) == value.total
            assert all((g - value).rational == 0 for g in here if g.total)


@pytest.mark.parametrize(
    ("f", "side", "values"),
    [
        ("x^4 - x^2", "[-1, 1]", "[-1/4, 0]"),
        ("(x^3 - x - 1)^2", "[0, 2]", "[0, 25]"),
        ("abs(x^2 - 2)", "[0, 2)", "[0, 2]"),
        ("x^2/(1 + x^2)", "(-inf, inf)", "[0, 1)"),
        ("1/x", "(0, 1]", "[1, inf)"),
        ("1/(x - 1)^3", "(-inf, 1)", "(-inf, 0)"),
        ("x*threshold(-x + 1)", "[0, 2]", "[0, 1]"),
        ("x*(1 - threshold(x - 1))", "[0, 2]", "[0, 1)"),
        ("x^2*(1 - threshold(x^2 - 2))", "[0, 2]", "[0, 2)"),
        ("threshold(-(x^2 - 2)^2)", "[0, 2]", "[0, 1]"),
        ("2^4000*(3*x - 1)^2 - 2", "[0, 1/3]", f"[-2, {2**4000 - 2}]"),
    ],
)
def test_rational_bounds_are_exact(f, side, values):
    outcome = exact.explore(node(f), box(side), Range(20), Budget(1))
    assert outcome.enclosure.claim.values == Interval.restore(values)
    replayed(sc.Certificate(outcome.enclosure))


@pytest.mark.parametrize("name", ["relu16_x2", "runge_d40", "newman64_abs"])
def test_known_norms(name):
    (case,) = (case for case in cases("supnorm") if case["name"] == name)
    f, goal = node(case["f"]) - node(case["g"]), Norm(20)
    outcome = exact.explore(f, Box({"x": Interval(*map(fmpq, case["domain"]))}), goal, Budget(1))
    upper, reference = outcome.enclosure.claim.values.magnitude, node(case["reference"]).rational
    assert not outcome.stall and goal.attained <= upper
    assert max(abs(end / reference - 1) for end in (goal.attained, upper)) < fmpq(1, 2**20)
    assert name != "relu16_x2" or goal.attained == upper == fmpq(1521, 10**6)


def decided(f, side, band):
    goal = Inside(Interval.restore(band))
    return exact.explore(node(f), box(side), goal, Budget(1)), goal.counterexample


def test_a_counterexample_is_rational_if_one_can_be():
    _, value = decided("x^4 - x^2", "[0, 1]", "(-1/4, inf)")
    assert str(replayed(sc.Certificate(value)).claim).endswith("= -1/4 at x = sqrt(1/2)")
    _, value = decided("x^4 - x^2 - 2^-300", "[0, 1]", "[-1/4, inf)")
    assert value.claim.point[0][1].rational is not None
    pickle.loads(pickle.dumps(value))


@pytest.mark.parametrize(("shift", "refuted"), [(0, True), (1, False)])
def test_an_irrational_bound_is_told_from_a_near_rational(shift, refuted):
    top = sc.parse("2/sqrt(27)").enclose(bits=600)
    bound = fmpq((top.lower * 2**500).floor() + shift, 2**500)
    outcome, value = decided("x - x^3", "[0, 1]", f"(-inf, {bound}]")
    assert (value is not None) == refuted == (outcome.stall is not None)


def test_poles_and_holes():
    outcome, value = decided("1/(x^2 - 2)", "[0, 2]", "(-inf, 1000000]")
    assert outcome.enclosure is None and value.claim.values.lower > 10**6
    outcome, value = decided("x/x", "[-1, 1]", "[0, 2]")
    assert value is None and outcome.stall.where == box("[0, 0]")


@pytest.mark.parametrize("f", ["sin(x)", "sqrt(x)", "x + pi", "x^100000", "x*y"])
def test_other_functions_are_declined(f):
    assert exact.explore(node(f), box("[0, 1]"), Norm(20), Budget(1)) is None
    assert exact.smooth_pieces(node(f), box("[0, 1]"), Budget(1)) is None


def test_cells_at_jumps_and_irrational_knots():
    def cells(f):
        return [c.claim.box["x"] for c in exact.smooth_pieces(node(f), box("[-1, 2]"), Budget(1))]

    assert str(cells("abs(x) - sin(x)")) == "[[-1, 0], [0, 2]]"
    assert str(cells("threshold(-x^2)*exp(x)")) == "[[-1, 0), [0, 0], (0, 2]]"
    left, right = cells("exp(abs(x^2 - 2))")
    assert left.upper**2 < 2 < right.lower**2 and right.lower - left.upper < fmpq(1, 2**100)
    assert exact.smooth_pieces(node("abs(sin(x))"), box("[-1, 2]"), Budget(1)) is None


@pytest.mark.parametrize("cell", ["[-1, 1]", "[-1, 0]", "[0, 3]", "[1/2, 1]", "[1, 1]"])
def test_a_cell_must_have_one_piece(cell):
    parts = rules.rational_parts(node("threshold(x)/(x - 1) + sin(x)"), box("[-1, 2]"), WORK)
    good = sc.Certificate(rules.piece(parts, Interval.restore("[-1, 0)")))
    replayed(good)
    with pytest.raises(sc.InvalidCertificate):
        sc.check(damaged(good, "pieces.piece", cell=cell))


def test_false_premises_are_rejected():
    def pieces(f, side="[-1, 1]"):
        return rules.pieces(node(f), box(side), WORK)

    for attempt in (
        lambda: pieces("exp(x)"),
        lambda: pieces("x + y"),
        lambda: rules.rational_parts(node("abs(x) + sin(x_0)"), box("[0, 1]"), WORK),
        lambda: rules.bounds(pieces("x/x"), 20, WORK),
        lambda: rules.bounds(pieces("x"), -1, WORK),
        lambda: rules.value(pieces("x/x"), constant(0), 64),
        lambda: rules.value(pieces("x", "[-1, 1)"), constant(1), 64),
        lambda: rules.value(pieces("x"), node("1/pi"), 64),
        lambda: rules.same(pieces("x"), pieces("x", "[0, 1]"), WORK),
        lambda: rules.same(pieces("x/x"), pieces("x/x"), WORK),
        lambda: rules.spline(pieces("signum(x)"), "knots"),
        lambda: rules.spline(pieces("1/(2 + x)"), "degree"),
        lambda: rules.spline(pieces("x", "[0, 0]"), "degree"),
    ):
        with pytest.raises(Rejected):
            attempt()


@pytest.mark.parametrize(
    ("rule", "change"),
    [
        ("pieces.pieces", {"work": 1 << 60}),
        ("pieces.pieces", {"work": 3}),
        ("pieces.pieces", {"box": {"x": "[-2, 1]"}}),
        ("pieces.pieces", {"box": {"y": "[0, 1]"}}),
        ("pieces.bounds", {"bits": 1 << 36}),
    ],
)
def test_damaged_bounds(rule, change):
    outcome = exact.explore(node("x^3/(x + 1)"), box("[0, 1]"), Norm(20), Budget(1))
    with pytest.raises(sc.InvalidCertificate):
        sc.check(damaged(sc.Certificate(outcome.enclosure), rule, **change))


@pytest.mark.parametrize("f", ["x^(2^60)", "(x + 2^100000)^10000", "((x^100 + 1)^100 + x)^100"])
def test_huge_polynomials_are_refused(f):
    with pytest.raises(sc.LimitError):
        rules.pieces(node(f), box("[0, 1]"), WORK)


def test_the_same_input_gives_the_same_bytes():
    def made():
        return sc.Certificate(decided("(x^3 - 2)^2", "[0, 2]", "(0, inf)")[1]).json

    assert made() == made() and json.loads(made())["steps"][-1]["rule"] == "pieces.value"


def test_the_box_names_every_input():
    hidden = Formula(constant(1))(variable("y"))
    with pytest.raises(Rejected, match="another input"):
        rules.pieces(hidden, box("[0, 1]"), WORK)


def test_a_domain_is_printed_exactly():
    """Rounded outward, it would take in the knot."""
    where = box("(0, 123456789012/1000000000001)")
    claim = rules.pieces(node("abs(x - 123456789012/1000000000001)"), where, WORK).claim
    assert str(claim).endswith(f"0 knots for {where}")
