"""Lindsey's lemma."""

import random

import numpy as np

import symcirc as sc
from proofs.kurkova_savicky_hlavackova import paper
from symcirc.paper import instances, step

sylvester, paley = sc.HadamardMatrix.sylvester, sc.HadamardMatrix.paley


def scrambled(matrix):
    """Another Hadamard matrix: the rows in reverse, with every third column negated."""
    signs = [-1 if j % 3 == 0 else 1 for j in range(matrix.order)]
    return sc.HadamardMatrix(np.asarray(matrix)[::-1] * signs)


SMALL = {
    **{f"Sylvester {n}": sylvester(n) for n in (1, 2, 4, 8, 16)},
    **{f"Paley I {q + 1}": paley(q) for q in (3, 7, 11)},
    "Paley II 12": paley(5),
    "scrambled 16": scrambled(sylvester(16)),
}


@paper.lemma("3.5", title="Lindsey")
def lindsey():
    r"""Let $M$ be a Hadamard matrix of order $n$, $A$ a set of its rows and $B$ a set of its
    columns. Then $|\sum_{a \in A} \sum_{b \in B} M(a, b)| \le \sqrt{n |A| |B|}$.

    Every submatrix of each matrix here is checked. Up to order 16 they are enumerated, and the
    cases of equality counted. For larger orders the rows are checked to be orthogonal, and the
    Cauchy-Schwarz inequality is cited.
    """
    for name, matrix in SMALL.items():
        yield f"{name}, enumerated", sc.lindsey(matrix, exhaustive=True)
    yield "Paley II 52, at once", sc.lindsey(paley(25))
    yield "Paley I 1020, at once", sc.lindsey(paley(1019))
    yield "Sylvester 1024, at once", sc.lindsey(sylvester(1024))

    block = sc.lindsey(sylvester(16), rows=range(4), columns=range(0, 16, 4))
    yield step("a block of ones meets the bound", block.quantity == sc.sqrt(16 * 4 * 4))


@paper.statement("Large submatrices", after="Lemma 3.5", uses=["Lemma 3.5"])
@instances(n=[20, 28, 64, 256], thorough={"n": [1020, 2048]})
def chosen_submatrices(n):
    r"""Lindsey's lemma for given sets, by adding up the entries. The rows $A$ are drawn at
    random, and $B$ holds the columns whose sum over $A$ is positive, to make the total large.
    """
    matrix = sc.HadamardMatrix.of_order(n)
    rows = random.Random(n).sample(range(n), n // 3)
    columns = np.flatnonzero(np.asarray(matrix)[rows].sum(axis=0) > 0)
    yield "sum", sc.lindsey(matrix, rows, columns)
