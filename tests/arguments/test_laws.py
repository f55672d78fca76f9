"""Every law and cited fact, and the polynomial view of sums, against plain evaluation."""

import itertools
import math
import random

import mpmath
import pytest

import symcirc as sc
from symcirc.arguments import cite, floor, product_of, sum_of
from symcirc.kernel.gates import Power, TwoPiece
from symcirc.kernel.gates.symbolic import Arbitrary, Determinant, Range, arguments
from symcirc.kernel.graph import Input, Product, Sum, constant
from symcirc.kernel.laws import NAMED_LAWS, gate_laws
from symcirc.kernel.ring import Ring

PLAIN = {
    "exp": mpmath.exp,
    "ln": math.log,
    "log2": math.log2,
    "floor": math.floor,
    "sin": mpmath.sin,
    "cos": mpmath.cos,
    "tanh": mpmath.tanh,
    "sigmoid": lambda u: 1 / (1 + mpmath.exp(-u)),
    "factorial": lambda u: math.gamma(u + 1) + 0 * math.sqrt(u),
}
GRID = [-2, -1, -0.5, 0, 0.25, 1, 2, 3]
x, y, n = sc.variables("x y n")
a, b, m = map(sc.Argument().function, "abm")


def value(node, at):
    """In floats. Raises ArithmeticError or ValueError where the formula is undefined."""
    if isinstance(node, Input):
        return at[node.name]
    args = [value(arg, at) for arg in arguments(node)]
    if isinstance(node, Sum):
        return float(node.offset) + sum(
            float(w) * v for w, v in zip(node.weights, args, strict=True)
        )
    if isinstance(node, Product):
        return math.prod(args)
    gate, u = node.gate, args[0]
    if isinstance(gate, Range):
        indices = range(math.ceil(u), math.floor(args[1]) + 1)
        terms = [
            value(gate.body, dict(zip(gate.names, [i, *args[2:]], strict=True))) for i in indices
        ]
        return {"sum": sum, "product": math.prod, "list": list}[gate.operation](terms)
    if isinstance(gate, Arbitrary):
        return at.get(
            gate.name, lambda *u: random.Random(str((gate.name, *map(float, u)))).randint(-3, 3)
        )(*args)
    if isinstance(gate, Determinant):
        return round(float(mpmath.det(mpmath.matrix(u))), 9) if u else 0
    if isinstance(gate, Power):
        return math.pow(u, value(gate.exponent, {}))
    if isinstance(gate, TwoPiece):
        piece = gate.left if u < float(gate.knot) else gate.right
        return sum(float(c) * u**k for k, c in enumerate(piece.numbers))
    return float(PLAIN[gate.kind](u))


def holds(relation, at, slack=0.0):
    try:
        margin = value(relation.margin, at)
    except (ArithmeticError, ValueError):
        return False
    close = abs(margin) <= slack
    return {"==": close, "!=": margin != 0}.get(
        relation.sign, margin > 0 or (close and "=" in relation.sign)
    )


def check(clause, **functions):
    """The clause holds on the grid, and is not vacuous there."""
    names, applied = sorted({*clause.free, *clause.variables}), 0
    for point in itertools.product(GRID, repeat=len(names)):
        at = dict(zip(names, point, strict=True)) | {f"{k}[]": f for k, f in functions.items()}
        if all(holds(hypothesis, at) for hypothesis in clause.hypotheses):
            applied += 1
            assert holds(clause.relation, at, 1e-8), (str(clause), point)
    assert applied


@pytest.mark.parametrize("name", NAMED_LAWS)
def test_named_laws(name):
    check(NAMED_LAWS[name])


GATES = ["1/x", "x^-3", "sqrt(x)", "x^(2/3)", "x^(-1/2)", "x^sqrt(2)", "1/sqrt(x)", "sqrt(1/x)"]
GATES += [
    f"{name}(x)" for name in (*PLAIN.keys() - {"floor"}, "abs", "relu", "signum", "threshold")
]
SUMS = [of(term, y, n) for of in (sum_of, product_of) for term in (a, lambda i: x / i)]


@pytest.mark.parametrize("term", [*map(sc.parse, sorted(GATES)), floor(1 / x), *SUMS], ids=repr)
def test_gate_laws(term):
    laws = gate_laws(term.node)
    assert laws
    for law in laws:
        check(law)


def test_cited_facts():
    matrix = cite.Matrix(m, n)
    steps = cite.cauchy_schwarz(a, b, y, n), cite.taylor("exp"), cite.taylor("ln"), cite.hoeffding()
    for step in *steps, matrix.hadamard(), matrix.integer():
        check(step.fact.claim.conclusion)
    solved = matrix.cramer(a, lambda i: sum_of(lambda j: m(i, j) * a(j), 1, n), y)
    check(solved.fact.claim.conclusion)


def random_term(rng, names, depth):
    if depth == 0:
        return rng.choice([*names, sc.parse("1")])

    def inner(*more):
        return random_term(random.Random(rng.random()), [*names[-2:], *more], depth - 1)

    forms = [
        lambda: inner() + inner(),
        lambda: inner() * inner(),
        lambda: a(inner()),
        lambda: m(inner(), inner()),
        lambda: sum_of(inner, 1, n),
        lambda: sum_of(inner, 1, names[-1]),
        lambda: product_of(inner, 1, n),
    ]
    return rng.choice(forms)()


def test_equal_polynomials_have_equal_values():
    rng, seen, matches = random.Random(1), {}, 0
    nodes = list(dict.fromkeys(random_term(rng, [n], 1 + i % 3).node for i in range(700)))
    ring = Ring([constant(0)], 3000)
    for node in nodes:
        ring.extend(node)
        other = seen.setdefault(str(ring.values[node].poly), node)
        matches += other is not node
        for point in 2, 3:
            assert other is node or value(node, {"n": point}) == value(other, {"n": point})
    assert matches
