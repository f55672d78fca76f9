import pytest
from flint import fmpq
from hypothesis import given
from hypothesis import strategies as st

import symcirc as sc
from symcirc.constructions import parts
from symcirc.kernel.errors import Rejected
from symcirc.kernel.evaluate import value_at
from symcirc.kernel.gates import LN, TwoPiece
from symcirc.kernel.graph import X
from symcirc.kernel.interval import Box, Interval
from symcirc.kernel.numbers import ONE, ZERO, working
from symcirc.kernel.rules import layer, rounding, simulation, stability
from symcirc.kernel.rules.enclose import intervals
from symcirc.kernel.survey import Region, Survey
from symcirc.search.budget import Budget
from symcirc.search.explore import explore
from symcirc.search.goals import Range
from tests.support import damaged

UNIT = Interval(ZERO, ONE)


def node(text):
    return sc.parse(text).node


def side(text):
    return Interval.restore(text)


def on(*sides, integer=False):
    return Region(tuple(Box({"x": side(text)}) for text in sides), ("x",) * integer)


def near(g, f, *sides):
    g, f = node(g), node(f)
    return simulation.block(g, f, tuple(intervals(g - f, box, 64) for box in on(*sides).boxes))


def composed(f, region, **blocks):
    pairs = blocks.values()
    vertices, facts = tuple(node(v) for v, _ in pairs), tuple(fact for _, fact in pairs)
    return simulation.compose(node(f), region, vertices, facts, 64).claim


def test_block_needs_the_difference():
    with pytest.raises(Rejected, match="not of the difference"):
        simulation.block(X, node("sin(x)"), (intervals(X, on("[0, 1]").boxes[0], 64),))
    with pytest.raises(Rejected, match="lacks an input"):
        simulation.block(X, X, (intervals(X - X, Box({}), 64),))


@pytest.mark.parametrize(
    ("g", "f", "cell"),
    [
        ("x", "abs(x)", "[-1/1000, 1]"),
        ("0", "threshold(x)", "[-1, 0]"),
        ("2*sigmoid(x) - 1", "tanh(x)", "[0, 1]"),
        ("x + ln(x) - ln(x)", "x", "[0, 1]"),
        ("(x + 1)^2", "x^2 + 2*x + 1 + 2^-200", "[0, 1]"),
    ],
)
def test_same_turns_away_different_functions(g, f, cell):
    with pytest.raises(Rejected):
        simulation.same(node(g), node(f), on(cell), 64)


def test_chain_needs_one_middle_and_the_whole_region():
    first = near("x + 1/8", "x", "[0, 1/2)", "(1/2, 1]")
    assert simulation.chain(first, near("x", "x - 1/8", "[0, 1/3]")).claim.error == fmpq(1, 4)
    with pytest.raises(Rejected, match="too small"):
        simulation.chain(first, near("x", "x - 1/8", "[0, 1]"))
    with pytest.raises(Rejected, match="in common"):
        simulation.chain(first, near("2*x", "x", "[0, 1/3]"))
    whole = simulation.same(X, X, on("[0, 1]", integer=True), 64)
    with pytest.raises(Rejected, match="too small"):
        simulation.chain(whole, near("x", "x", "[0, 1]"))


def test_compose_follows_the_recurrence():
    off = near("abs(x) + 1/8", "abs(x)", "[-1, 1]")
    assert composed("(3*abs(x))^2", on("[-1, 1]"), a=("abs(x)", off)).error == fmpq(81, 32)
    assert composed("abs(x)*(x + 2)", on("[-1, 1]"), a=("abs(x)", off)).error == fmpq(3, 8)


@pytest.mark.parametrize(
    ("f", "cause"),
    [
        ("abs(abs(x))", "leave its block's box"),  # only because of the error before it
        ("sqrt(abs(x))", "undefined"),
        ("threshold(abs(x))", "may jump"),
    ],
)
def test_compose_allows_for_the_drift(f, cause):
    off = near("abs(x) - 1/8", "abs(x)", "[-1, 1]")
    with pytest.raises(Rejected, match=cause):
        composed(f, on("[-1, 1]"), a=("abs(x)", off), b=("abs(abs(x))", off))


def test_compose_checks_whom_a_block_is_for():
    with pytest.raises(Rejected, match="another gate"):
        composed("relu(x)", on("[0, 1]"), a=("relu(x)", near("x", "abs(x)", "[0, 1]")))
    with pytest.raises(Rejected, match="only a gate or a product"):
        composed("x", on("[0, 1]"), a=("x", near("x", "x", "[0, 1]")))


def test_the_worst_box_and_every_term_count():
    assert near("2*x", "x", "[0, 1]", "[1, 2]").claim.error == 2
    off = near("abs(x) + 1", "abs(x)", "[-9, 9]")
    assert composed("abs(x)^2", on("[0, 1]", "[2, 3]"), a=("abs(x)", off)).error >= 7
    both = {"a": ("abs(x)", off), "b": ("abs(x + 1)", off)}
    assert composed("abs(x)*abs(x + 1)", on("[1, 1]"), **both).error == 4
    step = TwoPiece(ZERO, [], [ONE, fmpq(9)])
    f, slight = step(node("x + abs(x) - 1/2")), near("abs(x) + 1/8", "abs(x)", "[-9, 9]")
    fact = simulation.compose(f, on("[0, 1]", integer=True), (node("abs(x)"),), (slight,), 64)
    assert fact.claim.error == fmpq(9, 8)


def test_a_block_is_used_only_on_its_own_inputs():
    off, square = near("abs(x) + 1", "abs(x)", "[0, 1]"), {"x1": UNIT, "x2": UNIT}
    exactly = simulation.same(node("x1*x2"), node("x1*x2"), Region((Box(square),)), 64)
    with pytest.raises(Rejected, match="leave"):
        composed("abs(x)*x", on("[0, 1]"), a=("abs(x)", off), b=("abs(x)*x", exactly))
    plane = Region((Box({"x": UNIT, "y": side("(-inf, inf)")}),))
    stray = simulation.same(node("x + (y + 1)^2 - y^2 - 2*y - 1"), node("abs(x)"), plane, 64)
    with pytest.raises(Rejected, match="another gate"):
        composed("abs(x)", on("[0, 1]"), a=("abs(x)", stray))
    assert not on("[0, 1]").within(Region((Box({"x": UNIT, "y": UNIT}),)))


def test_the_gates_are_bounded_on_every_box_and_in_every_block():
    sides = "[0, 1]", "[8, 9]"
    assert stability.bound(node("relu(x)"), on(*sides), 64).claim.upper.rational == 9
    tall = near("abs(x + 11) - 11", "abs(x)", *sides)
    assert composed("abs(x)", on(*sides), a=("abs(x)", tall)).steady == 20
    assert composed("ln(x)", on("[5, 6]", "[1, 2]")).steady is None
    plain = simulation.compose(X, on("[0, 1]"), (), (), 64)
    assert simulation.chain(near("exp(x)", "x", "[0, 1]"), plain).claim.steady is None
    one = near("1", "abs(x)", "[1, 1]")  # exp(1)^2 is rewritten as exp(2)
    assert composed("exp(abs(x))^2", on("[1, 1]"), a=("abs(x)", one)).steady is None


def test_a_survey_reads_its_premises_and_the_domain():
    far = (intervals(node("exp(x)"), on("[-9, -8]").boxes[0], 64),)
    assert stability.bound(node("exp(x)"), on("[0, 1]"), 64, (), far).claim.upper.rational > 7
    with pytest.raises(Rejected, match="undefined"):  # though its slope, 1/x, is defined
        Survey(Box({}), (), ()).slope(LN, side("[-2, -1]"))


@pytest.mark.parametrize(
    ("g", "f", "cells", "true"),
    [
        ("exp(9*x)", "exp(x)", ["[1, 1]"], "8000"),
        ("(9*x + 1)*(9*x + 2)", "(x + 1)*(x + 2)", ["[1, 1]"], "104"),
        ("(9*x + 1)*(x + 2)", "(x + 1)*(x + 2)", ["[1, 1]"], "24"),
        ("exp(9*x)", "exp(x)", ["[1, 1]", "[0, 0]"], "8000"),
    ],
)
def test_twins_are_no_closer_than_they_are(g, f, cells, true):
    fact = rounding.perturbed(node(g), node(f), on(*cells), ((node(f), node(g)),), 64)
    assert fact.claim.error >= node(true).rational


def test_a_ladder_counts_its_whole_range():
    cuts, reach = tuple(fmpq(3, 2) ** k for k in range(13)), fmpq(2)
    assert layer.ladder(node("1"), True, side("[1, 10]"), cuts, reach, 20, 64).claim.error >= 9
    even = layer.ladder(node("1"), False, UNIT, cuts[:2], reach, 20, 64)
    assert even.claim.error >= 1  # at 0
    with pytest.raises(Rejected, match="wider"):
        layer.layer(node("exp(x)"), UNIT, fmpq(1, 2), 1, 64)


def test_a_limit_is_not_put_into_another_formula():
    gate, where = sc.gate("sin(x)/x"), on("[-2, 2]")
    vertex, limited = gate("relu(x)").node, gate("x").node
    facts = (explore(limited, where.boxes[0], Range(5), Budget(500)).enclosure,)
    zero = simulation.block(limited, node("0"), facts)
    assert zero.remarked
    for attempt in (
        lambda: simulation.compose(vertex, where, (), (), 64, (), facts),
        lambda: simulation.compose(limited, where, (), (), 64, facts),
        lambda: simulation.compose(vertex, where, (vertex,), (zero,), 64),
        lambda: stability.bound(vertex, where, 64, (), facts),
    ):
        with pytest.raises(Rejected, match="0/0"):
            attempt()


def test_a_region_is_shown_exactly_and_in_full():
    shown = str(simulation.same(X, X, on("(0, 100000000001/300000000000)"), 64).claim)
    assert shown.endswith("x in (0, 100000000001/300000000000)")
    plane = Region((Box({"x": side("[0, 1]"), "y": side("(-inf, inf)")}),), ("y",))
    first = simulation.same(node("x + (y + 1)^2 - y^2 - 2*y - 1"), X, plane, 64)
    with pytest.raises(Rejected, match="lacks an input"):
        simulation.chain(first, simulation.same(X, X, Region(on("[0, 1]").boxes, ("y",)), 64))


def test_only_integers_avoid_a_jump():
    step = near("x + 1/2", "threshold(x)", "[-1/2, -1/2]", "[1/2, 1/2]")
    f = "threshold(x - 1/2)"
    assert composed(f, on("[0, 1]", integer=True), a=(f, step)).error == 0
    with pytest.raises(Rejected, match="leave"):
        composed(f, on("[0, 1]"), a=(f, step))
    with pytest.raises(Rejected, match="leave"):
        composed(
            "threshold(x/2 - 1/2)", on("[0, 2]", integer=True), a=("threshold(x/2 - 1/2)", step)
        )


@pytest.mark.parametrize("f", ["ln(x)", "x*sin(x)"])
def test_no_lipschitz_bound_without_the_margin_or_with_a_product(f):
    with pytest.raises(Rejected):
        simulation.lipschitz(simulation.compose(node(f), on("[1, 2]"), (), (), 64))
    with pytest.raises(Rejected):
        stability.bound(node(f), on("[1, 2]"), 64)


def test_a_premise_for_another_box_is_passed_over():
    known = (intervals(X + 1, on("[5, 6]").boxes[0], 64),)
    gates = (intervals(node("1/x"), on("[5, 6]").boxes[0], 64),)
    with pytest.raises(Rejected):
        stability.bound(node("ln(x + 1)"), on("[0, 6]"), 64, known, gates)


@pytest.mark.parametrize("f", ["threshold(x)", "exp(x)", "x*relu(x)"])
def test_only_splines_are_splines(f):
    with pytest.raises(Rejected):
        simulation.splines(node(f))


@given(
    st.lists(
        st.tuples(
            st.sampled_from(["exp", "ln", "sigmoid", "sqrt", "sin"]),
            *[st.integers(-9, 9).filter(bool)] * 2,
        ),
        max_size=5,
    ),
    st.integers(1, 12),
    st.integers(-16, 16),
)
def test_a_layer_holds_its_values(gates, count, at):
    f = node("x/3" + "".join(f" + {w}*{name}(4 + {a}*x/8)" for name, w, a in gates))
    values = layer.layer(f, side("[-1, 1]"), fmpq(5, 4), count, 64).claim.values
    with working(128):
        assert values.is_bounded and values.meet(value_at(f, {"x": fmpq(at, 16)}))


@pytest.mark.parametrize("f", ["ln(x + 3/2)", "abs(x)", "exp(exp(x))", "exp(y)", "x*exp(x)"])
def test_a_layer_is_analytic_and_of_depth_two(f):
    with pytest.raises(Rejected):
        layer.layer(node(f), side("[-1, 1]"), fmpq(2), 8, 64)


@pytest.mark.parametrize(
    ("rule", "changes"),
    [
        ("layer.ladder", {"cuts": lambda cuts: cuts[1:]}),
        ("layer.ladder", {"cuts": lambda cuts: cuts[:-1]}),
        ("layer.ladder", {"cuts": lambda cuts: [cuts[0], cuts[2], cuts[1], *cuts[3:]]}),
        ("layer.ladder", {"side": "[0, 1]"}),
        ("layer.ladder", {"side": "[-1, 1]"}),
        ("layer.ladder", {"odd": False}),
        ("layer.ladder", {"reach": "4"}),
        ("layer.ladder", {"reach": "1"}),
        ("layer.ladder", {"count": 2}),
        ("layer.layer", {"cell": "[0, 1/2]"}),
        ("layer.layer", {"count": 1}),
        ("simulation.compose", {"blocks": lambda blocks: blocks[1:]}),
        ("simulation.compose", {"region": {"boxes": [{"x": "[-9, 9]"}]}}),
        ("simulation.compose", {"region": {"boxes": []}}),
        ("simulation.block", {"parts": []}),
        ("simulation.same", {"region": {"boxes": [{"x": "[-1, 1]"}], "integers": []}, "g": 0}),
        ("simulation.chain", {"first": 0}),
    ],
)
def test_a_damaged_certificate_proves_nothing(rule, changes):
    with pytest.raises(sc.InvalidCertificate):
        sc.check(damaged(parts.threshold("ln", 4), rule, **changes))
