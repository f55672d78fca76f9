"""Small certificates for the rules of deduction, algebra and citation."""

import symcirc as sc
from symcirc.arguments import cite, floor, is_integer, sum_of
from symcirc.formats import text, values
from symcirc.kernel.claims import ForAll
from symcirc.search import algebra


def _over_a_domain():
    [claim], [hypothesis] = text.relations("x*y <= 1/4"), text.relations("x + y == 1")
    fact = algebra.prove(ForAll(claim, values.domain((0, 1), "xy"), (hypothesis,)))
    return sc.Certificate(fact)


def _triangle():
    proof = sc.Argument()
    n, w = proof.integer("n", 0), proof.function("w")
    return proof.conclude(proof.termwise(abs(sum_of(w, 1, n)) <= sum_of(lambda i: abs(w(i)), 1, n)))


def _cases_and_laws():
    proof = sc.Argument()
    x, n = proof.real("x", 0, 1), proof.integer("n")
    known = proof.known(sc.prove("exp(x) <= 3", domain=(0, 1)))
    return proof.conclude(
        proof.have(n <= n**2),
        proof.have(is_integer(2 * n + floor(x))),
        proof.have(sc.exp(2 * x) <= 9, known),
        proof.rewrite(sc.sin, proof.have(sc.equal(abs(x), x))),
    )


def _citations():
    proof = sc.Argument()
    n, a, b, m = proof.integer("n", 1), *map(proof.function, "abm")
    k, matrix = proof.integer("k"), cite.Matrix(m, n)
    steps = cite.cauchy_schwarz(a, b, 1, n), cite.taylor("exp"), cite.taylor("ln"), cite.hoeffding()
    return proof.conclude(*steps, matrix.hadamard(), matrix.cramer(a, b, k), matrix.integer())


def certificates():
    yield "algebra-on-a-domain", _over_a_domain()
    yield "argument-induction", _triangle()
    yield "argument-cases", _cases_and_laws()
    yield "argument-citations", _citations()
