"""Arguments as an author writes them, and the near misses that must fail."""

import pickle

import pytest

import symcirc as sc
from symcirc.arguments import (
    Gap,
    between,
    ceil,
    cite,
    delta,
    exchange,
    floor,
    is_integer,
    pick_out,
    power,
    product_of,
    split,
    sum_of,
    swap,
)
from tests.support import replayed

REMAINDER = "s^(s^2+1)*exp(s)/factorial(s^2+1) <= 2^(-2*s)"


@pytest.fixture
def proof():
    return sc.Argument()


@pytest.mark.parametrize(
    ("term", "total"),
    [
        (lambda i: i**2, lambda k: k * (k + 1) * (2 * k + 1) / 6),
        (lambda i: 1 / (i * (i + 1)), lambda k: k / (k + 1)),
        (lambda i: 2**-i, lambda k: 1 - 2**-k),
        (lambda i: i * sc.factorial(i), lambda k: sc.factorial(k + 1) - 1),
    ],
)
def test_closed_forms(proof, term, total):
    step = proof.induction(lambda k: sc.equal(sum_of(term, 1, k), total(k)), 0)
    assert replayed(proof.conclude(step)).scope == "all"
    with pytest.raises(Gap):
        proof.induction(lambda k: sc.equal(sum_of(term, 1, k), total(k) + k / 2**100), 0)


def test_a_geometric_sum_with_any_ratio(proof):
    x = proof.real("x")

    def claim(k):
        return sc.equal((1 - x) * sum_of(lambda i: power(x, i), 0, k - 1), 1 - power(x, k))

    replayed(proof.conclude(proof.induction(claim, 0)))


def test_a_recurrence_lists_only_what_it_uses(proof):
    a = proof.function("a")
    proof.real("spare", 0)
    start = proof.assume(sc.equal(a(0), 0))
    with proof.each("i", 1) as i:
        rule = proof.assume(a(i) <= a(i - 1) / 2 + 1)
    theorem = proof.conclude(proof.induction(lambda n: a(n) < 2, 0, base=lambda: start, by=rule))
    assert len(replayed(theorem).claim.assumptions) == 2
    assert pickle.loads(pickle.dumps(theorem)).json == theorem.json


def test_induction_on_a_claim_about_all_values(proof):
    w = proof.function("w")
    with proof.each("i", 1) as i:
        rises = proof.assume(w(i - 1) <= w(i))

    def latest(k, j):
        with proof.suppose(j > k - 1):
            same = proof.rewrite(w, proof.have(sc.equal(j, k)))
        return rises(k), same

    step = proof.induction(
        lambda k, j: (*between(j, 0, k), w(j) <= w(k)),
        0,
        base=lambda j: proof.have(sc.equal(j, 0)),
        by=latest,
        cases=lambda k, j: [j > k - 1],
    )
    replayed(proof.conclude(step))


def test_lemmas_about_sums(proof):
    n, (a, b, m) = proof.integer("n", 1), map(proof.function, "abm")
    j, every = proof.integer("j", 1, n), (1, n)
    lemmas = split(proof, a, 1, j, n), pick_out(proof, a, j, 1, n), swap(proof, m, every, (1, j))
    replayed(proof.conclude(*lemmas, exchange(proof, a, m, b, every, every)))
    with pytest.raises(Gap):
        pick_out(proof, a, j + 1, 1, n)


def test_citations_are_listed(proof):
    n, a = proof.integer("n", 0), proof.function("a")
    ones = proof.termwise(sc.equal(sum_of(lambda i: 1, 1, n), n))
    claim = sum_of(a, 1, n) ** 2 <= n * sum_of(lambda i: a(i) ** 2, 1, n)
    theorem = proof.conclude(proof.have(claim, cite.cauchy_schwarz(a, lambda i: 1, 1, n), ones))
    assert [name.partition(":")[0] for name in replayed(theorem).cited] == ["Cauchy-Schwarz"]
    assert proof.conclude(ones).cited == ()


def test_integers(proof):
    d, x = proof.integer("d"), proof.real("x")
    proof.have(3 * ceil(d / 3) <= d + 2)
    proof.have(is_integer(d**2 - floor(x)))
    for false in 3 * ceil(x / 3) <= x + 2, is_integer(d / 2), is_integer(x), x <= x**2:
        with pytest.raises(Gap):
            proof.have(false)


@pytest.mark.parametrize(
    ("limits", "scope"), [((3, 3), "instances"), ((1, 9), "exhaustive"), ((1, None), "all")]
)
def test_scope(proof, limits, scope):
    n = proof.integer("n", *limits)
    assert replayed(proof.conclude(proof.have(n**2 >= 1))).scope in (scope, "all")
    top = limits[1] or n
    assert proof.conclude(proof.have(is_integer(n)), proof.have(n**2 <= top * n)).scope == scope


def test_scope_follows_limits_through_other_variables(proof):
    n, three = proof.integer("n", 1, 9), proof.let("three", 3)[0]
    k, x = proof.integer("k", 1, n), proof.real("x", 1, n)
    proof.assume(three >= 1)
    more = proof.let("more", three + 1)[0]
    for variable, top, scope in (k, 9, "exhaustive"), (x, 9, "all"), (more, 4, "instances"):
        steps = [proof.have(variable >= 1), proof.have(variable <= top)]
        if variable is k:
            steps += proof.have(is_integer(n + k)), proof.have(n >= 1)
        assert proof.conclude(*steps).scope == scope


def test_a_theorem_reads_as_it_was_written(proof):
    n, w = proof.integer("n", 0), proof.function("w")
    theorem = proof.conclude(proof.termwise(sum_of(lambda i: w(i, n) ** 2, 1, n) >= 0))
    assert str(theorem.claim) == "sum(w[i, n]^2, i, 1, n) >= 0, given: n an integer; 0 <= n"


def test_the_same_argument_gives_the_same_bytes():
    def make():
        proof = sc.Argument()
        n, m = proof.integer("n", 1), proof.function("m")
        return proof.conclude(swap(proof, m, (1, n), (1, n)), cite.Matrix(m, n).hadamard()).json

    assert make() == make()


def test_the_remainder_holds_from_4_and_not_from_3(proof):
    s = proof.integer("s", 3)
    with pytest.raises(Gap, match="not a proved claim"):
        proof.known(sc.prove(REMAINDER, domain={"s": sc.integers(3, "inf")}))
    from_four = proof.known(sc.prove(REMAINDER, domain={"s": sc.integers(4, "inf")}))
    with pytest.raises(Gap, match="a reason needs 4 <= s"):
        proof.have(REMAINDER, from_four)
    with proof.suppose(s > 3):
        proof.have(REMAINDER, from_four)


@pytest.mark.parametrize("first_failure", [10**6, 2**100])
def test_an_inequality_that_fails_late(proof, first_failure):
    def claim(n):
        return n**2 < first_failure * n

    with pytest.raises(Gap):
        proof.induction(claim, 1)
    with pytest.raises(Gap):
        proof.have(claim(proof.integer("m", 1, first_failure)))
    proof.have(claim(proof.integer("k", 1, first_failure - 1)))


def test_an_induction_with_no_base_case(proof):
    with pytest.raises(Gap):
        proof.induction(lambda n: sc.equal(sum_of(lambda i: i, 1, n), (2 * n + 1) ** 2 / 8), 0)


def test_a_division_by_what_may_be_zero(proof):
    x, n = proof.real("x", 0), proof.integer("n", 0)
    harmonic = sum_of(lambda i: 1 / i, 0, n)
    for claim in sc.equal(x / x, 1), sc.equal(0 / x, 0), 1 / x <= 1 / x, harmonic <= harmonic:
        with pytest.raises(Gap, match="may be undefined"):
            proof.have(claim)
    with pytest.raises(Gap):
        proof.let("y", 1 / x)
    with proof.suppose(x > 0):
        proof.have(sc.equal(x / x, 1))


def test_a_hypothesis_that_was_not_given(proof):
    x = proof.real("x")
    with proof.suppose(x >= 1):
        inside = proof.have(x**2 >= x)
    for reasons in (), (inside,):
        with pytest.raises(Gap):
            proof.have(x**2 >= x, *reasons)
    assert len(proof.conclude(inside).claim.conclusions[0].hypotheses) == 1

    other = sc.Argument()
    foreign = other.assume(other.real("x") >= 1)
    with pytest.raises(Gap, match="not given here"):
        proof.have(x >= 1, foreign)
    with pytest.raises(sc.SymcircError, match="not given"):
        proof.conclude(foreign)


def test_sums_that_only_look_alike(proof):
    n, (a, m) = proof.integer("n", 1), map(proof.function, "am")
    pairs = [
        (sum_of(a, 1, n), sum_of(a, 0, n)),
        (sum_of(a, 1, n), product_of(a, 1, n)),
        (
            sum_of(lambda i: sum_of(a, 1, n), 1, n),
            sum_of(lambda i: sum_of(lambda j: a(i), 1, i), 1, n),
        ),
        (
            sum_of(lambda i: sum_of(lambda j: m(i, j), 1, i), 1, n),
            sum_of(lambda i: sum_of(lambda j: m(j, i), 1, i), 1, n),
        ),
        (m(n, 1), m(1, n)),
        (delta(n, 1), 0),
    ]
    for left, right in pairs:
        with pytest.raises(Gap):
            proof.have(sc.equal(left, right))


def test_contradictory_assumptions_are_refused(proof):
    x = proof.real("x", 1, 0)
    with pytest.raises(Gap, match="contradict"):
        proof.conclude(proof.have(x >= 5))


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda proof, x: proof.real("x"), "taken"),
        (lambda proof, x: proof.have("y >= 0"), "y is not a variable"),
        (lambda proof, x: proof.have(x == 1), "sc.equal"),
        (lambda proof, x: proof.have("0 <= x <= 1"), "one comparison"),
        (lambda proof, x: proof.have(x >= x, x >= x), "earlier step"),
        (lambda proof, x: proof.have(x >= x, proof.law("ln of exp")(1, 2)), "takes 1 value"),
        (lambda proof, x: proof.law("magic"), "the laws are"),
        (lambda proof, x: proof.termwise(x >= x), "no sum"),
        (lambda proof, x: proof.let("y", "y + 1"), "itself"),
        (lambda proof, x: proof.hypothesis, "only inside"),
        (lambda proof, x: proof.conclude(), "one or more"),
        (lambda proof, x: proof.induction(x >= x, 0), "as a function"),
        (lambda proof, x: proof.rewrite(abs, proof.have(x >= x)), "needs an equation"),
        (lambda proof, x: sum_of("i^2", 1, 2), "function of its index"),
        (lambda proof, x: cite.taylor("sin"), "on the list"),
    ],
)
def test_mistakes_are_named(proof, mistake, message):
    with pytest.raises(sc.InputError, match=message):
        mistake(proof, proof.real("x"))
