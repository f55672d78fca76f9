"""Each rule turns away a step that does not follow."""

import pytest
from flint import fmpq

import symcirc as sc
from symcirc.arguments import sum_of
from symcirc.formats import text, values
from symcirc.kernel.claims import Axis, Relation, Span
from symcirc.kernel.errors import Rejected
from symcirc.kernel.gates import Formula, Polynomial
from symcirc.kernel.gates.symbolic import FLOOR, Range, over, packed
from symcirc.kernel.graph import constant
from symcirc.kernel.logic import Clause, defined
from symcirc.kernel.ring import Ring
from symcirc.kernel.rules import algebra, cite, deduce
from symcirc.kernel.rules.algebra import Term
from tests.stored.makers.arguments import certificates
from tests.support import damaged, replayed

f = text.formula
ONE, X, N = constant(1), f("x"), f("n")


def r(claim):
    return text.relations(claim)[0]


def given(claim):
    return deduce.assume(Clause(r(claim) if isinstance(claim, str) else claim))


def combine(goal, premises, *terms):
    witness = tuple(Term(f(scale), factors, *map(f, root)) for scale, factors, *root in terms)
    return algebra.combine(r(goal), tuple(map(given, premises)), witness)


def trivial(term):
    return algebra.combine(defined(term), (), (Term(ONE, (0,)),))


def test_a_good_witness():
    combine("x^2 >= 0", [], ("1", (0,)), ("1", (), "x"))
    combine("x/x == 1", ["x * (1/x) == 1"], ("1", (0,)), ("-1", (1,)))


@pytest.mark.parametrize(
    "attempt",
    [
        ("x^2 > 0", [], ("1", (0,)), ("1", (), "x")),
        ("x^2 <= 0", [], ("1", (0,)), ("-1", (), "x")),
        ("x >= 0", [], ("1", (0,)), ("x", ())),
        ("x >= 0", [], ("1", (0,)), ("1", (), "x")),
        ("x >= 0", []),
        ("x >= 0", [], ("0", (0,))),
        ("x >= 0", [], ("1", (0,), "0")),
        ("x >= 0", ["x != 0"], ("1", (0,)), ("1", (1,))),
        ("x == 0", ["x <= 0"], ("1", (0,)), ("1", (1,))),
        ("x == 0", ["-x != 0"], ("1", (0,)), ("1", (1,))),
        ("x == 0", ["y >= 0", "x*y == 0"], ("1", (0, 1)), ("-1", (2,))),
        ("x > 0", ["x >= 0"], ("1", (0,)), ("1", (1,))),
        ("x >= 0", ["x > 0"], ("1", (0,)), ("1", (-1,))),
        ("x >= 0", [], ("1", (5,))),
        ("1/x == 1/x", [], ("1", (0,))),
        ("1/x == 1/x", ["1/y > 0"], ("1", (0,))),
        ("0*ln(x) == 0", [], ("1", (0,))),
        ("sqrt(x + 0*ln(x)) >= 0", ["sqrt(x) >= 0"], ("1", (0,)), ("1", (1,))),
    ],
)
def test_a_bad_witness(attempt):
    with pytest.raises(Rejected):
        combine(*attempt)


def test_a_sum_with_an_undefined_term_is_not_its_defined_twin():
    good, bad = (
        sum_of(term, 0, N).node for term in (lambda i: sc.sqrt(i), lambda i: sc.sqrt(i) + 0 / i)
    )
    with pytest.raises(Rejected, match="undefined"):
        algebra.combine(defined(bad), (given(defined(good)),), (Term(ONE, (0,)),))


def test_an_inner_index_is_not_an_outer_one():
    a = sc.Argument().function("a")
    plain = sum_of(a, 1, N)
    inner, outer = (
        sum_of(lambda i: plain, 1, N),
        sum_of(lambda i: sum_of(lambda j: a(i), 1, N), 1, N),
    )
    ring = Ring([inner.node, outer.node])
    assert ring.values[inner.node].poly != ring.values[outer.node].poly


def everything_about(claim, *variables):
    return deduce.assume(Clause(r(claim), (), variables))


def on_unit(*parts, hypotheses=(), domain=(0, 1)):
    return deduce.on_domain(values.domain(domain, "x"), hypotheses, parts)


def between(lower, upper, part):
    return deduce.on_domain((Axis("x", (Span(f(lower), f(upper)),)),), (), (part,))


POSITIVE = deduce.generalise(given("x > 0"), (r("x > 0"),), ("x",))
CITED = cite.cite("Cramer's rule")
MATRIX = cite.Matrix(f("i*j"), "i", "j", N)
FORGERIES = {
    "an unknown law": lambda: algebra.law("x == y"),
    "a law past the last": lambda: algebra.gate_law(f("exp(x)"), 1),
    "a law counted from the end": lambda: algebra.gate_law(f("exp(x)"), -1),
    "a law of no gate": lambda: algebra.gate_law(X, 0),
    "a sum with no limits": lambda: algebra.gate_law(Range("sum", 0, f("x0"))(X), 0),
    "a stray variable in a sum": lambda: Range("sum", 0, X),
    "a false constant": lambda: algebra.numerical(r("pi < 3")),
    "a strict tie": lambda: algebra.numerical(r("sqrt(2)^2 < 2")),
    "an undefined constant": lambda: algebra.numerical(r("ln(-1) == ln(-1)")),
    "a variable as a constant": lambda: algebra.numerical(r("x >= 0")),
    "half an integer": lambda: algebra.integer(f("n/2")),
    "a reciprocal integer": lambda: algebra.integer(f("1/n")),
    "a general premise": lambda: algebra.combine(
        r("x > 0"), (POSITIVE,), (Term(ONE, (0,)), Term(ONE, (1,)))
    ),
    "binding an assumed variable": lambda: deduce.generalise(given("x > 0"), (), ("x",)),
    "capturing a hypothesis": lambda: deduce.generalise(POSITIVE, (r("x < 0"),), ()),
    "a variable bound twice": lambda: everything_about("x > 0", "x", "x"),
    "no reason": lambda: deduce.specialise(POSITIVE, (N,), ()),
    "another reason": lambda: deduce.specialise(POSITIVE, (N,), (given("n >= 0"),)),
    "no value": lambda: deduce.specialise(POSITIVE, (), (given("x > 0"),)),
    "an undefined value": lambda: deduce.specialise(algebra.law("ln of exp"), (f("1/x"),), ()),
    "undefined cases": lambda: deduce.cases(r("1/x > 0"), trivial(X), trivial(X), trivial(X)),
    "cases that differ": lambda: deduce.cases(
        r("x > 0"), trivial(X), given("x > 0"), given("x <= 0")
    ),
    "no base case": lambda: deduce.induction("n", ONE, None, trivial(ONE), given("n < 0")),
    "a circular step": lambda: deduce.induction("n", ONE, None, given("1 < 2"), given("n < 2")),
    "a start that moves": lambda: deduce.induction("n", N, None, trivial(N), trivial(N)),
    "a captured start": lambda: deduce.induction(
        "n", X, None, *[everything_about("x > 0", "x")] * 2
    ),
    "no such span": lambda: deduce.adopt(on_unit(trivial(X)), (1,)),
    "no span": lambda: deduce.adopt(on_unit(trivial(X)), ()),
    "a narrower domain": lambda: on_unit(given("0 < x")),
    "a span left out": lambda: on_unit(given("0 <= x"), domain=[(0, 1), (-2, -1)]),
    "the wrong span": lambda: on_unit(*[given("0 <= x")] * 2, domain=[(0, 1), (-2, -1)]),
    "reals as integers": lambda: on_unit(given(Relation(FLOOR(X), "==", X))),
    "a variable with no domain": lambda: on_unit(trivial(N)),
    "an empty span": lambda: between("1", "0", given("x <= 0")),
    "an undefined end": lambda: between("0*ln(-1)", "1", trivial(X)),
    "an end that varies": lambda: between("0", "x - x^2", trivial(X)),
    "a hidden assumption": lambda: deduce.conclude((), (given("x > 0"),)),
    "no conclusion": lambda: deduce.conclude((), ()),
    "an unlisted citation": lambda: cite.cite("Fermat"),
    "the wrong citation": lambda: cite.cauchy_schwarz(CITED, X, X, "i", ONE, N),
    "the wrong citation for Taylor": lambda: cite.taylor(CITED, "exp"),
    "the wrong citation for Hoeffding": lambda: cite.hoeffding(CITED),
    "the wrong citation for Hadamard": lambda: cite.hadamard(CITED, MATRIX),
    "a solution that depends on the row": lambda: cite.cramer(CITED, MATRIX, f("i"), ONE, ONE),
    "a side that depends on the column": lambda: cite.cramer(CITED, MATRIX, ONE, f("j"), ONE),
    "one name for both indices": lambda: cite.integer_determinant(
        CITED, cite.Matrix(X, "i", "i", N)
    ),
    "a ragged matrix": lambda: cite.integer_determinant(CITED, cite.Matrix(X, "i", "j", f("i"))),
    "an undefined entry": lambda: cite.integer_determinant(
        CITED, cite.Matrix(f("1/x"), "i", "j", N)
    ),
}


@pytest.mark.parametrize("name", FORGERIES)
def test_forgeries(name):
    with pytest.raises(Rejected):
        FORGERIES[name]()


def test_cases_keep_the_assumptions_that_they_do_not_discharge():
    both = deduce.cases(r("x > 0"), trivial(X), given("x <= 0"), given("x <= 0"))
    assert both.claim.assumptions == (Clause(r("x <= 0")),)


def test_congruence_asks_for_the_equation_and_definedness():
    clause = algebra.congruence(f("1/x"), "x", N).claim.conclusion
    assert clause == Clause(r("1/x == 1/n"), (r("x == n"), r("1/x == 1/x")))


def test_a_claim_that_takes_a_limit_is_no_premise():
    result = sc.prove("sin(x)/x >= 1/2", domain=(0, 1))
    assert result.verdict == "proved"
    with pytest.raises(Rejected, match="remark"):
        deduce.adopt(result.certificate.fact, (0,))


@pytest.mark.parametrize(
    "formula",
    ["(x + y + z + w)^4000", "(x + 1)^(2^60)", "(10^100000*x + 1)^10000", "((x + y)^99 + z)^99"],
)
def test_huge_polynomials_are_refused(formula):
    with pytest.raises(sc.LimitError):
        combine(f"{formula} >= 0", [], ("1", (0,)))


def test_many_small_operations_are_refused():
    term = Polynomial([fmpq(1)] * 600)(f("(x1 + 1)*x0 - x0*x1 - x0"))
    for _ in range(8):
        gate = Range("sum", 1, term)
        term = gate(packed([ONE, ONE, f("x1")])) + gate(packed([ONE, ONE, f("x1 + x0")]))
    with pytest.raises(sc.LimitError, match="word operations"):
        Ring([term])


def test_a_printed_sum_hides_nothing():
    hidden = over(f("1 + 0*ln(x)"), "i", ONE, N)
    assert str(Clause(defined(hidden))).startswith("sum(0*ln(x) + 1, i, 1, n)")
    captured = Formula(over(X, "i", ONE, constant(3)))(f("i")) + over(ONE, "i", ONE, N)
    assert "sum(i, j, 1, 3)" in str(Clause(defined(captured)))


def test_a_sum_that_is_costly_to_print_is_summarised():
    term = sum(f(f"sin((x1 + {k})^150000)") for k in range(40))
    total = Range("sum", 1, term)(packed([ONE, N, f("1009/1013")]))
    assert str(Clause(defined(total))).startswith("<circuit")


STORED = dict(certificates())


@pytest.mark.parametrize(
    ("name", "rule", "changes"),
    [
        ("algebra-on-a-domain", "algebra.combine", {"witness": lambda terms: terms[1:]}),
        ("algebra-on-a-domain", "deduce.on_domain", {"hypotheses": []}),
        ("argument-induction", "deduce.induction", {"base": 0}),
        ("argument-induction", "deduce.induction", {"last": None}),
        ("argument-induction", "deduce.specialise", {"reasons": lambda steps: steps[1:]}),
        ("argument-induction", "algebra.gate_law", {"number": 9}),
        ("argument-induction", "deduce.conclude", {"assumptions": []}),
        ("argument-cases", "deduce.cases", {"split": lambda split: split | {"sign": "=="}}),
        ("argument-cases", "deduce.generalise", {"variables": []}),
        ("argument-cases", "deduce.adopt", {"spans": [-1]}),
        ("argument-cases", "algebra.law", {"name": "ln tangent"}),
        ("argument-citations", "cite.cite", {"name": "Cauchy-Schwarz"}),
    ],
)
def test_damaged_certificates(name, rule, changes):
    replayed(STORED[name])
    with pytest.raises(sc.InvalidCertificate):
        sc.check(damaged(STORED[name], rule, **changes))
