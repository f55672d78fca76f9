"""The rules for several inputs turn away false claims and damaged witnesses."""

import pytest
from flint import fmpq

import symcirc as sc
from symcirc.kernel.errors import LimitError, Rejected
from symcirc.kernel.evaluate import derivative
from symcirc.kernel.graph import constant
from symcirc.kernel.interval import LINE, Box, Interval
from symcirc.kernel.rules import boxes, enclose
from symcirc.search.budget import Budget
from symcirc.search.explore import explore
from symcirc.search.goals import Range
from tests.support import damaged


def node(text):
    return sc.parse(text).node


def span(text):
    return Interval.restore(text)


def box(x="[-1, 1]", y="[-1, 1]"):
    return Box({"x": span(x), "y": span(y)})


def crude(f, where):
    return enclose.intervals(f, where, 64)


SADDLE = node("x*y + x")  # from -2 to 2


def split(**changes):
    arguments = {"f": SADDLE, "box": box(), "tree": "ab222", "values": span("[-201/100, 201/100]")}
    arguments |= {"parts": (), "frame": box(), "expansion": 0, "precision": 64}
    return boxes.split(**arguments | changes)


def test_split_accepts_true_claims():
    assert split().claim.values == span("[-201/100, 201/100]")
    split(expansion=3)
    split(box=box("[0, 1/2]"), values=span("[-1, 101/100]"))
    split(tree="a?2", parts=(crude(SADDLE, box("[-1, 0]")),))
    split(box=box("[1, 1]", "[0, 0]"), frame=box("[1, 1]", "[0, 0]"), tree="9", expansion=2)


@pytest.mark.parametrize(
    "changes",
    [
        {"values": span("[-3, 1999999999999/1000000000000]")},
        {"values": span("(-2, 3]")},
        {"values": span("[-3, 2)"), "expansion": 4, "precision": 300},
        {"f": node("x + 0*ln(y)"), "values": LINE},
        {"f": node("x + 0*ln(y)"), "values": LINE, "expansion": 2},
        {"f": node("x + z")},
        *({"tree": tree} for tree in ("", "a2", "22", "c22", "0", "a2!", "?", "a2\U0010ffff")),
        {"tree": "a" + "a2" * 60 + "22"},
        {"tree": "a?2", "parts": (crude(SADDLE, box("[0, 1]")),)},
        {"tree": "a?2", "parts": (crude(SADDLE, box("[-1, 0)")),)},
        {"tree": "a?2", "parts": (crude(node("x"), box()),)},
        {"tree": "?", "parts": (crude(SADDLE, box("[-2, 2]")),)},
        {"parts": (crude(SADDLE, box()),)},
        {"box": box("[0, 2]")},
        {"box": box("[1, 3]"), "values": LINE},
        {"box": box("[-1/3, 2/3]"), "values": LINE},
        {"box": box("[0, 1/3]")},
        {"box": box("[0, 0]")},
        {"box": Box({"x": span("[0, 1]")})},
        {"frame": box("[-1, inf)")},
        {"expansion": -1},
        {"precision": 0},
    ],
    ids=str,
)
def test_split_turns_away(changes):
    with pytest.raises(Rejected):
        split(**changes)


def test_split_refuses_huge_work_at_once():
    names = [f"x{k}" for k in range(30)]
    wide = Box(dict.fromkeys(names, span("[0, 1]")))
    for changes in (
        {"expansion": 10**9},
        {"expansion": 60, "precision": 1 << 17},
        {"precision": 1 << 36},
        {"f": node(f"sin({'+'.join(names)})"), "box": wide, "frame": wide, "tree": "9"},
    ):
        with pytest.raises(LimitError):
            split(**changes)


def test_ridge():
    f, profile = node("sin(x + 2*y)"), crude(node("sin(x)"), Box({"x": span("[0, 1]")}))
    small = box("[0, 1/2]", "[0, 1/4]")
    assert boxes.ridge(f, small, "x", node("2*y"), profile).claim.values == profile.claim.values
    for where, name, shear in (
        (box("[0, 1/2]", "[0, 1/3]"), "x", "2*y"),
        (small, "x", "y"),
        (small, "y", "2*y"),
        (small, "z", "0"),
        (small, "x", "2*sin(y)"),
        (box("[0, 1/2]", "[0, 0]"), "x", "2*y"),
    ):
        with pytest.raises(Rejected):
            boxes.ridge(f, where, name, node(shear), profile)
    with pytest.raises(Rejected):  # x - y is not constant on the lines where x is
        boxes.ridge(node("x - y"), small, "x", node("0"), crude(node("x - y"), small))


def test_ridge_refuses_what_is_no_change_of_variable():
    wide = Box({"x": span("[-9, 9]")})
    for f, where, shear, profile in (
        ("x", box(), "x", "0"),  # x - x would be put in for x
        ("x + y*y", box(), "y*y", "x"),
        ("x", box("[1, 1]"), "0", "x"),
        ("x", box(), "0", "sin(x)"),
    ):
        with pytest.raises(Rejected):
            boxes.ridge(node(f), where, "x", node(shear), crude(node(profile), wide))


def limited(text, side):
    """An enclosure in which a 0/0 takes its limit."""
    fact = explore(node(text), Box({"x": span(side)}), Range(5), Budget(500)).enclosure
    assert fact.remarked
    return fact


def test_a_limit_along_a_line_is_none_in_the_box():
    profile, edge = limited("sin(x)/x", "[-1, 2]"), box("[0, 1]", "[0, 0]")
    boxes.ridge(node("sin(x)/x"), edge, "x", node("0"), profile)
    for f, where, shear in (
        ("sin(x)/(x + y)", edge, "0"),
        ("sin(x + y)/(x + y)", box("[0, 1]", "[0, 1]"), "y"),
        ("sin(x + 1)/(x + 1)", box("[-1, 1]"), "1"),
    ):
        with pytest.raises(Rejected, match="0/0"):
            boxes.ridge(node(f), where, "x", node(shear), profile)
    assert sc.prove("sin(x)/(x + y) >= 1/2", {"x": (0, 1), "y": (0, 0)}).verdict == "undecided"


def test_calculus_needs_a_formula_that_is_defined():
    defined, line = limited("sin(x)/x", "[0, 1]"), Box({"x": span("[0, 1]")})
    with pytest.raises(Rejected, match="0/0"):
        boxes.monotone(line, "x", defined, defined, (defined, defined))
    flat = enclose.exact_value(defined.claim.f, (("x", constant(1)),), 64)
    with pytest.raises(Rejected, match="0/0"):
        boxes.convex(defined, flat, True, 64)


def monotone(text, where, **changes):
    f = node(text)
    premises = {
        "defined": crude(f, boxes.closure(where)),
        "slope": crude(derivative(f, "x"), where),
    }
    premises["ends"] = tuple(crude(f, face) for face in boxes.faces(where, "x"))
    return boxes.monotone(where, "x", **premises | changes)


def test_monotone():
    text, where = "2*x - x^2 + y", box("[0, 1]")
    assert monotone(text, where).claim.values == span("[-1, 2]")
    low, high = (crude(node(text), face) for face in boxes.faces(where, "x"))
    with pytest.raises(Rejected, match="sign"):
        monotone(text, box("[0, 2]"))
    with pytest.raises(Rejected, match="undefined"):
        monotone(text, box("(0, 1]"), defined=crude(node(text), box("(0, 1]")))
    for changes in (
        {"ends": (low, low)},
        {"ends": (high,)},
        {"ends": (low, crude(node("y"), where))},
        {"slope": crude(node("1"), where)},
        {"slope": crude(derivative(node(text), "x"), box("[0, 1/2]"))},
        {"defined": crude(node(text), box("(0, 1]"))},
    ):
        with pytest.raises(Rejected):
            monotone(text, where, **changes)


def convex(text, at=(0, 0), upward=True, where=None, of=None):
    point = tuple(zip("xy", map(constant, at), strict=False))
    flat = enclose.exact_value(node(of or text), point, 64)
    return boxes.convex(crude(node(text), where or box()), flat, upward, 64)


def test_convex():
    assert convex("x^2 + y^2 - x*y").claim.values.lower == 0
    assert convex("x*y - x^2 - y^2", upward=False).claim.values.upper == 0
    for text, changes in (
        ("x^2 + y^2 - 3*x*y", {}),
        ("x^2 + y^2", {"upward": False}),
        ("x^2 + y^2", {"at": (fmpq(1, 2**200), 0)}),
        ("x^2 + y^2", {"of": "x^2 + y^2 + 1"}),
        ("x^2 + y^2", {"of": "1", "at": ()}),
        ("x^2 + y^2 - x^3", {"where": box("[-1, 2]")}),
        ("x^2 + y^2 - x^3", {"where": box("[-2, -1]")}),
        ("x^2 + y^2 - threshold(x - 1/2)", {}),
    ):
        with pytest.raises(Rejected):
            convex(text, **changes)


@pytest.mark.parametrize(
    ("rule", "changes"),
    [
        ("boxes.split", {"tree": "2"}),
        ("boxes.split", {"tree": lambda tree: tree[:-1]}),
        ("boxes.split", {"tree": lambda tree: tree.replace("a", "b")}),
        ("boxes.split", {"values": "[-1/2, 1/2]"}),
    ],
)
def test_damaged_certificates(rule, changes):
    result = sc.supnorm("sin(3*x + y)*exp(-x^2 - y^2)", domain=(-1, 1))
    with pytest.raises(sc.InvalidCertificate):
        sc.check(damaged(result, rule, **changes))
