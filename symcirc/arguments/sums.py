"""Lemmas about finite sums. Each is an induction, carried out afresh for the term in hand."""

from collections.abc import Callable
from typing import TypeAlias

from symcirc.arguments.argument import Argument
from symcirc.arguments.steps import Step
from symcirc.arguments.terms import Term, delta, sum_of
from symcirc.circuit import Circuit
from symcirc.formats.values import FunctionLike
from symcirc.functions import equal, threshold

Matrix: TypeAlias = Callable[[Circuit, Circuit], FunctionLike]
Limits: TypeAlias = tuple[FunctionLike, FunctionLike]


def split(
    proof: Argument, term: Term, first: FunctionLike, middle: FunctionLike, last: FunctionLike
) -> Step:
    """A sum is its part up to `middle` and its part after it."""
    head = sum_of(term, first, middle)

    def claim(k: FunctionLike) -> object:
        return equal(sum_of(term, first, k), head + sum_of(term, Circuit(middle) + 1, k))

    return proof.have(claim(last), proof.induction(claim, middle, last)(last))


def swap(proof: Argument, term: Matrix, rows: Limits, columns: Limits) -> Step:
    """Σ_i Σ_j term(i, j) = Σ_j Σ_i term(i, j), with i over the `rows` and j over the `columns`."""
    first, last = rows

    def by_columns(k: FunctionLike) -> Circuit:
        return sum_of(lambda j: sum_of(lambda i: term(i, j), first, k), *columns)

    def row(i: Circuit) -> Circuit:
        return sum_of(lambda j: term(i, j), *columns)

    def claim(k: FunctionLike) -> object:
        return equal(sum_of(row, first, k), by_columns(k))

    start = Circuit(first) - 1
    general = proof.induction(
        claim,
        start,
        last,
        base=lambda: proof.termwise(equal(by_columns(start), 0)),
        by=lambda k: proof.termwise(equal(by_columns(k), by_columns(k - 1) + row(k))),
    )
    return proof.have(claim(last), general(last))


def exchange(
    proof: Argument,
    a: Term,
    matrix: Matrix,
    b: Term,
    rows: Limits,
    columns: Limits,
) -> Step:
    """Σ_i a(i) Σ_j matrix(i, j) b(j) = Σ_j b(j) Σ_i a(i) matrix(i, j)."""

    def term(i: Circuit, j: Circuit) -> Circuit:
        return Circuit(a(i)) * Circuit(matrix(i, j)) * Circuit(b(j))

    def spread(factor: Term, rest: Matrix, outer: Limits, inner: Limits) -> tuple[Circuit, Step]:
        def constant_out(i: Circuit) -> Step:
            with proof.each(proof.unused("c"), real=True) as c:
                inside = sum_of(lambda j: c * rest(i, j), *inner)
                outside = sum_of(lambda j: rest(i, j), *inner)
                linear = proof.termwise(equal(inside, c * outside))
            return linear(factor(i))

        factored = sum_of(lambda i: sum_of(lambda j: rest(i, j), *inner) * factor(i), *outer)
        plain = sum_of(lambda i: sum_of(lambda j: Circuit(factor(i)) * rest(i, j), *inner), *outer)
        return factored, proof.termwise(equal(factored, plain), constant_out)

    left, first = spread(a, lambda i, j: Circuit(matrix(i, j)) * b(j), rows, columns)
    right, second = spread(b, lambda j, i: Circuit(matrix(i, j)) * a(i), columns, rows)
    return proof.have(equal(left, right), first, second, swap(proof, term, rows, columns))


def pick_out(
    proof: Argument, term: Term, j: FunctionLike, first: FunctionLike, last: FunctionLike
) -> Step:
    """Σ_i delta(i, j) term(i) = term(j), for an integer j from `first` to `last`."""
    at = Circuit(j)

    def total(k: FunctionLike) -> Circuit:
        return sum_of(lambda i: delta(i, at) * term(i), first, k)

    general = proof.induction(
        lambda k: equal(total(k), threshold(k - at) * term(at)),
        Circuit(first) - 1,
        last,
        cases=lambda k: [k < at, k > at],
        by=lambda k: _same(proof, term, k, at),
    )
    return proof.have(equal(total(last), term(at)), general(last))


def _same(proof: Argument, term: Term, i: Circuit, j: Circuit) -> Step:
    with proof.suppose(i >= j, i <= j):
        return proof.rewrite(term, proof.have(equal(i, j)))
