"""Each rule keeps every hypothesis and assumption that its conclusion needs."""

import numpy as np
import pytest
from flint import fmpq

import symcirc as sc
from symcirc.kernel.claims import Axis, Relation, Scope, Span
from symcirc.kernel.errors import Rejected
from symcirc.kernel.gates import Polynomial
from symcirc.kernel.gates.symbolic import FLOOR, Arbitrary, Range, over, packed
from symcirc.kernel.graph import constant
from symcirc.kernel.interval import Interval
from symcirc.kernel.laws import gate_laws
from symcirc.kernel.logic import Clause, Theorem, conditions, defined, whole
from symcirc.kernel.monomials import cancelled
from symcirc.kernel.ring import Ring
from symcirc.kernel.rules import algebra, cite, deduce
from symcirc.kernel.signs import SignMatrix, hadamard
from tests.arguments.test_rules import (
    CITED,
    MATRIX,
    ONE,
    POSITIVE,
    N,
    X,
    combine,
    everything_about,
    f,
    given,
    on_unit,
    r,
    trivial,
)

ZERO = constant(0)
CONDITIONAL = deduce.generalise(given("x > 0"), (r("x > 0"),), ())
EVERY_X = deduce.generalise(trivial(X), (), ("x",))
FORGERIES = {
    "a premise with a hypothesis": lambda: deduce.plain(CONDITIONAL),
    "a premise with a variable": lambda: deduce.plain(EVERY_X),
    "a variable bound again": lambda: deduce.generalise(EVERY_X, (), ("x",)),
    "a limit that is captured": lambda: deduce.induction("n", ONE, X, EVERY_X, EVERY_X),
    "a limit that moves": lambda: deduce.induction("n", ONE, N, EVERY_X, EVERY_X),
    "a step that skips a number": lambda: deduce.induction(
        "n", ONE, None, given("3 <= 1"), given("3 <= n")
    ),
    "a value that is captured": lambda: Clause(r("x < n"), (), ("x",)).at("n", X),
    "a value for a bound variable": lambda: Clause(r("x < n"), (), ("x",)).at("x", ONE),
    "binding a variable of an assumed hypothesis": lambda: deduce.generalise(
        deduce.assume(Clause(r("0 < 0"), (r("x == 1"),))), (), ("x",)
    ),
    "parts that differ": lambda: on_unit(
        given("0 <= x"), given("-2 <= x"), domain=[(0, 1), (-2, -1)]
    ),
    "a hypothesis with no domain": lambda: on_unit(trivial(X), hypotheses=(r("n > 0"),)),
    "an odd power as a positive term": lambda: combine(
        "x^3 > 0", ["x != 0"], ("1", (0,)), ("1", (1, 1, 1))
    ),
    "an integer and a half": lambda: algebra.integer(f("n + 1/2")),
    "a multiple of a list of arguments": lambda: gate_laws(
        Range("sum", 0, f("x0"))(2 * packed([ONE, N]))
    ),
    "a function named by a formula": lambda: Arbitrary(f("x + exp(x)"), 1),
    "a place that depends on the row": lambda: cite.cramer(CITED, MATRIX, ONE, ONE, f("i")),
    "a place that depends on the column": lambda: cite.cramer(CITED, MATRIX, ONE, ONE, f("j")),
    "the wrong citation for Cramer": lambda: cite.cramer(
        cite.cite("Cauchy-Schwarz"), MATRIX, ONE, ONE, ONE
    ),
    "inner products that cancel": lambda: hadamard(
        SignMatrix.of(np.array([[1, 1, 1, 1], [1, 1, 1, 1], [1, 1, -1, -1], [-1, -1, 1, 1]]))
    ),
    "a matrix that is cut short": lambda: SignMatrix(4, b"\0"),
}


@pytest.mark.parametrize("name", FORGERIES)
def test_forgeries(name):
    with pytest.raises(Rejected):
        FORGERIES[name]()


def test_hypotheses_are_kept():
    wider = deduce.generalise(CONDITIONAL, (r("n > 0"),), ())
    assert wider.claim.conclusion.hypotheses == (r("n > 0"), r("x > 0"))
    from_half = deduce.induction("n", f("1/2"), None, POSITIVE, POSITIVE).claim.conclusion
    assert from_half.hypotheses == (whole(f("1/2")), whole(N), r("1/2 <= n"), r("x > 0"))
    adopted = deduce.adopt(on_unit(given("x > 0"), hypotheses=(r("x > 0"),)), (0,))
    assert adopted.claim.conclusion.hypotheses == (r("0 <= x"), r("x <= 1"), r("x > 0"))
    root = FLOOR(f("sqrt(x)"))
    assert algebra.integer(root).claim.conclusion.hypotheses == (defined(root),)


def test_cases_keep_the_assumptions_of_each_premise():
    sound = given(defined(f("1/x")))
    both = deduce.cases(r("1/x > 0"), sound, given("1/x > 0"), given("1/x > 0"))
    assert set(both.claim.assumptions) == {Clause(r("1/x > 0")), *sound.claim.assumptions}


def test_the_conditions_of_a_span():
    axis = Axis("x", ())
    assert conditions(axis, Span(ZERO, ONE, True, True)) == (r("0 < x"), r("x < 1"))
    assert conditions(axis, Span(ZERO, None, integer=True)) == (whole(X), r("0 <= x"))


def test_cited_facts_keep_their_hypotheses():
    schwarz = cite.cauchy_schwarz(cite.cite("Cauchy-Schwarz"), f("1/i"), ONE, "i", ZERO, N)
    assert schwarz.claim.conclusion.hypotheses == (
        defined(schwarz.claim.conclusion.relation.right),
    )
    for fact in cite.cramer(CITED, MATRIX, X, ONE, ONE), cite.integer_determinant(CITED, MATRIX):
        last = fact.claim.conclusion.hypotheses[-1]
        assert isinstance(last.left.gate, Range)
        assert last == Relation(last.left, "==", ZERO)


def test_a_theorem_has_the_scope_of_its_weakest_conclusion():
    general = everything_about("x^2 >= 0", "x").claim.conclusion
    example = Clause(r("x^2 >= 0"), (r("x == 3"),), ("x",))
    assert Theorem((general,), ()).scope is Scope.ALL
    assert Theorem((general, example), ()).scope is Scope.INSTANCES


@pytest.mark.parametrize(
    ("a", "b", "same"),
    [
        (f("1/x"), X, False),
        (f("1/x"), f("x^2"), False),
        (f("1/x"), f("x^3"), False),
        (over(X, "i", ONE, N), over(X, "i", ZERO, N), False),
        (Polynomial([fmpq(1), fmpq(0), fmpq(2)])(X), f("1 + 2*x^2"), True),
    ],
)
def test_equal_polynomials(a, b, same):
    ring = Ring([a, b])
    assert (ring.values[a].poly == ring.values[b].poly) is same


def test_the_memory_of_a_step_is_limited():
    with pytest.raises(sc.LimitError, match="coefficients"):
        Ring([f("*".join(f"(a{k} + 1)" for k in range(17)))], 4096)


def test_a_list_has_no_laws():
    assert not gate_laws(over(X, "i", ONE, N, "list"))


def test_the_floor():
    assert FLOOR(f("-1/2")) is constant(-1)
    assert fmpq(0) in FLOOR.enclose(Interval(fmpq(1, 2), fmpq(3, 2), True, True))


@pytest.mark.parametrize(
    "formula", ["(exp(x)*y)^3", "(x^2*y)^-3", "(2*x + 1)^2*y", "(3*x)^-2*x", "exp(x)/exp(2*x)*y/y"]
)
def test_cancelling_keeps_the_value(formula):
    gap = sc.Circuit(cancelled(f(formula)) - f(formula) + 0 * f("ln(x*y)"))
    values = gap.enclose({"x": 2, "y": 3})
    assert max(-values.lower, values.upper) < fmpq(1, 10**9)
