"""Verdicts and scopes of statements, and what a statement may yield."""

import pickle

import pytest
from hypothesis import given
from hypothesis import strategies as st

import symcirc as sc
from symcirc.formats.wording import short
from symcirc.kernel.errors import Rejected
from symcirc.kernel.rules.compare import both
from symcirc.kernel.rules.statement import Part, statement
from symcirc.paper import Paper, against, cited, figure, instances, prose, step
from symcirc.paper.report import report
from symcirc.paper.tally import item_standings
from tests.support import damaged, replayed

ONE = sc.size("sin(x)") <= 2
FALSE = sc.size("sin(x)") <= 1
OPEN = sc.supnorm("sin(x)", domain=(0, 1), bits=4).quantity == "sin(1)"
RANGE = sc.prove("n^2 >= n", domain={"n": sc.integers(0, 5)})
EVERY = sc.prove("exp(x) > 0", domain=(0, 1))


def stated(*items, argument=(), erratum=False, **values):
    paper = Paper("A paper")

    def own(**_):
        """Words."""
        yield from items

    def general():
        yield from argument

    mark = paper.erratum("Lemma 1", repair="Less.") if erratum else paper.lemma("1")
    result = mark(instances(**values)(own) if values else own)
    if argument:
        paper.argument("Lemma 1")(general)
    return result


@pytest.mark.parametrize(
    ("made", "verdict", "scope"),
    [
        (stated(("a", EVERY)), "proved", "all"),
        (stated(EVERY, RANGE), "proved", "exhaustive"),
        (stated(EVERY, ONE), "proved", "instances"),
        (stated(EVERY, step("example", ONE)), "proved", "all"),
        (stated(ONE, step("lemma", EVERY)), "proved", "instances"),
        (stated(EVERY, n=[1]), "proved", "instances"),
        (stated(EVERY, prose("Clearly.")), "proved", "instances"),
        (stated(EVERY, cited("Euclid.")), "proved", "all"),
        (stated(ONE, n=[1, 2], argument=[EVERY]), "proved", "all"),
        (stated(ONE, argument=[EVERY, prose("Clearly.")]), "proved", "instances"),
        (stated(ONE, argument=[RANGE, prose("Clearly.")]), "proved", "instances"),
        (stated(ONE, prose("Clearly."), argument=[EVERY]), "proved", "instances"),
        (stated(RANGE, argument=[step("lemma", EVERY)]), "proved", "exhaustive"),
        (stated(step("lemma", EVERY), prose("Clearly.")), "argued", ""),
        (stated(cited("Euclid.")), "cited", ""),
        (stated(FALSE, step("why", ONE), erratum=True), "refuted", ""),
        (stated(prose("It is wrong."), erratum=True), "argued", ""),
    ],
)
def test_the_kernel_derives_verdict_and_scope(made, verdict, scope):
    outcome = made.run()
    assert outcome.passed
    assert (outcome.verdict, outcome.scope) == (verdict, scope)
    again = replayed(outcome)
    assert (again.claim.name, again.claim.text) == ("Lemma 1", "Words.")
    assert (again.verdict == "proved") == (verdict == "proved")


@pytest.mark.parametrize(
    "made",
    [
        stated(ONE, FALSE),
        stated(OPEN),
        stated(EVERY, step("example", FALSE)),
        stated(FALSE, argument=[EVERY]),
        stated(EVERY, argument=[step("lemma", OPEN)]),
        stated(ONE, erratum=True),
        stated(FALSE, ONE, erratum=True),
        stated(OPEN, erratum=True),
        stated(FALSE, step("why", FALSE), erratum=True),
    ],
)
def test_what_is_not_established_fails(made):
    outcome = made.run()
    assert not outcome.passed
    assert replayed(outcome).verdict != "proved"
    assert outcome.failure.startswith("Lemma 1: ")


@pytest.mark.parametrize(
    ("items", "message"),
    [
        ((), "yields nothing"),
        ((figure("Only a picture", print),), "yields nothing"),
        ((("a", True),), "Python's True"),
        ((False,), "Python's False"),
        ((("a", "x <= 1"),), "has no certificate"),
        (((ONE, "a"),), "a label and then a claim"),
        ((("a", sc.variable("x") <= 1),), "give sc.prove a domain"),
    ],
)
def test_what_certifies_nothing_is_refused(items, message):
    with pytest.raises(sc.InputError, match=message):
        stated(*items).run()


def test_a_failure_shows_the_counterexample_and_both_sides():
    text = stated(("tight", sc.prove("x^2 < 4", domain=(0, 2))), n=[7]).run().failure
    assert '"tight" is refuted at n = 7' in text
    assert "x = 2" in text
    assert "left side:      4\n  right side:     4" in text


@pytest.mark.parametrize("claim", [ONE, EVERY, RANGE, sc.size("x") == 1, sc.depth("x") > 0])
def test_tightening_turns_a_statement_red(claim):
    assert stated(claim).run(tighten=True).verdict == "refuted"


def test_instances_are_a_product_with_stable_labels():
    made = stated(ONE, n=[1, 2**300], f={"dense": 0}, g=[object()], thorough={"n": [3]})
    cases = [part.case for part, _ in made.run(thorough=True).claim.checks]
    assert cases == [f"n = {n}, f = dense, g = #1" for n in ("1", "#2", "3")]
    assert len(made.run().claim.checks) == 2
    assert made.run().certificate.json == made.run().certificate.json
    assert pickle.loads(pickle.dumps(made.run().certificate)).verdict == "proved"


@pytest.mark.parametrize("values", [{"n": []}, {"n": 3}, {"n": {1, 2}}, {"thorough": {"n": [1]}}])
def test_instances_need_ordered_values(values):
    with pytest.raises(sc.InputError, match="instances"):
        instances(**values)


def test_the_order_and_the_gaps_of_a_paper():
    paper = Paper("A paper", items=["Lemma 2.1", "Lemma 2.10", "Claim 1"])
    for mark in (
        paper.statement("Aside"),
        paper.lemma("2.10", uses=["Lemma 7"]),
        paper.statement("Identity", after="Lemma 2.1"),
        paper.lemma("2.1", "b"),
        paper.erratum("Lemma 2.1(b)", repair="Less."),
        paper.erratum("Claim 1", repair="Less."),
    ):
        mark(lambda: iter([ONE]))
    assert [s.heading for s in paper.statements] == [
        "Lemma 2.1(b), as printed",
        "Lemma 2.1(b)",
        "Identity",
        "Lemma 2.10",
        "Claim 1, as printed",
        "Aside",
    ]
    assert paper.faults() == [
        "Claim 1 has no statement",
        "Lemma 2.10 refers to Lemma 7, which is not in the paper",
    ]
    with pytest.raises(sc.InputError, match="not among the items"):
        paper.theorem("2.1")


def test_an_item_is_as_weak_as_its_weakest_part():
    rows = [
        ("A", "A(a)", "statement", "all"),
        ("A", "A(b)", "statement", "exhaustive"),
        ("B", "B", "statement", "instances"),
        ("B", "B", "argument", "all"),
        ("B", "B", "erratum", "refuted"),
        ("C", "C(a)", "statement", "all"),
        ("C", "C(b)", "statement", "cited"),
    ]
    assert item_standings(rows) == {"A": "exhaustive", "B": "all", "C": "instances"}


@pytest.mark.parametrize(
    "changes",
    [
        {"facts": []},
        {"facts": lambda facts: facts * 2},
        {"parts": [], "facts": []},
        {"parts": [{"role": "prose", "text": "Clearly."}]},
        {"parts": [{"role": "proved", "text": ""}]},
        {"name": "Lemma\x1b[2K"},
        {"text": "\ud800"},
        {"parts": [{"role": "claim", "text": "a: 1 < 0\n  b"}]},
        {"parts": [{"role": "claim", "text": "a", "case": "\u202e"}]},
    ],
)
def test_a_damaged_statement_is_invalid(changes):
    with pytest.raises(sc.InvalidCertificate):
        sc.check(damaged(stated(ONE).run(), "statement.statement", **changes))


def test_no_change_of_flag_makes_a_false_statement_proved():
    erratum = stated(FALSE, erratum=True).run()
    for changes in ({"erratum": False}, {"parts": [{"role": "step", "text": ""}]}):
        assert sc.check(damaged(erratum, "statement.statement", **changes)).verdict != "proved"


def test_a_comparison_of_constants_is_labelled():
    assert stated(("a\nb", sc.parse(1) <= 2)).run().headline == "a b: 1 <= 2 (constants only)"
    assert "constants" not in stated(ONE).run().headline


def test_a_statement_that_fails_has_no_wide_scope():
    assert stated(EVERY, step("example", FALSE)).run().certificate.scope == "instances"


def test_statements_do_not_nest():
    inner = stated(EVERY).run().certificate.fact
    for fact in (inner, both((inner,))):
        with pytest.raises(Rejected):
            statement("Outer", "", False, "", (Part("claim", ""),), (fact,))


def test_a_vacuous_bound_is_flagged():
    size = sc.size("sin(x)")
    claims = [size <= 9, size <= 3, size >= 1, size >= 2]
    items = [against("size", c, trivial=t) for c, t in zip(claims, (9, 9, 1, 1), strict=True)]
    (group,) = report(stated(*items).run().certificate).checks.groups
    assert [row.vacuous for row in group.rows] == [True, False, True, False]
    assert [row.slack for row in group.rows[1:]] == ["a factor of 1.5", "a factor of 2", "equality"]


@given(st.fractions(), st.integers(-400, 400))
def test_a_short_number_is_true_to_its_digits(fraction, exponent):
    value = sc.parse(f"({fraction}) * 2^({exponent})").enclose()
    text = short(value)
    if text.startswith("["):
        lower, upper = (sc.parse(end)() for end in text[1:-1].split(","))
        assert lower <= value.lower <= upper
    else:
        shown = sc.parse(text.replace("...", ""))()
        assert abs(shown) <= abs(value.lower) <= abs(shown) * 10001 / 10000
        assert (shown == value.lower) == ("..." not in text)
