"""Identities, inequalities and inductions, beside SymPy, whose answers come with no certificate."""

import sympy
from sympy.core.cache import clear_cache

import symcirc as sc
from symcirc.arguments import sum_of
from tests.benchmarks.harness import Row, cpu

IDENTITIES = {
    "Brahmagupta's identity": ("(a^2 + b^2)*(c^2 + d^2)", "(a*c - b*d)^2 + (a*d + b*c)^2"),
    "a product of degree 16 in 4 variables": (
        "(a + b + c + d + 1)^8 * (a + b + c + d - 1)^8",
        "((a + b + c + d)^2 - 1)^8",
    ),
    "partial fractions with 3 poles": ("2/(a*(a + 1)*(a + 2))", "1/a - 2/(a + 1) + 1/(a + 2)"),
    "a conjugate root": ("1/(sqrt(a + 1) + sqrt(a))", "sqrt(a + 1) - sqrt(a)"),
}
INEQUALITIES = {
    "a quadratic form": "a*b + b*c + c*d + d*a <= a^2 + b^2 + c^2 + d^2",
    "a harmonic mean": "4/(a + b) <= 1/a + 1/b",
    "Nesbitt's inequality": "a/(b + c) + b/(a + c) + c/(a + b) >= 3/2",
}


def derived(claim):
    proof = sc.Argument()
    for name in "abcd":
        proof.assume(proof.real(name) > 0)
    return proof.conclude(proof.have(claim))


def cold(job):
    return cpu(lambda: (clear_cache(), job()))


def power_sum(degree):
    i, n = sympy.symbols("i n", integer=True, positive=True)
    total = sc.parse(sympy.summation(i**degree, (i, 1, n)))

    def ours():
        proof = sc.Argument()
        step = proof.induction(lambda k: sc.equal(sum_of(lambda j: j**degree, 1, k), total(k)), 0)
        return proof.conclude(step)

    theirs = cold(lambda: sympy.summation(i**degree, (i, 1, n)))
    return Row(
        f"induction for a sum of powers {degree}", "library", cpu(ours), "SymPy summation", theirs
    )


def rows():
    for name, (left, right) in IDENTITIES.items():
        gap = sc.parse(f"{left} - ({right})").to_sympy()
        gap = gap.subs({x: sympy.Symbol(x.name, positive=True) for x in gap.free_symbols})
        method = sympy.simplify if "sqrt" in left else sympy.cancel if "/" in left else sympy.expand
        ours = cpu(lambda left=left, right=right: derived(f"{left} == {right}"))
        theirs = cold(lambda gap=gap, method=method: method(gap))
        yield Row(name, "library", ours, f"SymPy {method.__name__}", theirs)
    yield from map(power_sum, (3, 20))
    for name, claim in INEQUALITIES.items():
        stored = derived(claim).json
        search, replay = cpu(lambda claim=claim: derived(claim)), cpu(lambda s=stored: sc.check(s))
        yield Row(f"{name}: search", "library", search)
        yield Row(f"{name}: replay", "library", replay, "finding it again", search)
