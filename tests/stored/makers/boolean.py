"""Small certificates that use every rule about spectra, trees and Hadamard matrices."""

import symcirc as sc


def certificates():
    f = sc.BooleanFunction([3, "-1/2", 0, 7, 1, 1, -2, 5])
    yield "spectral-norm", f.spectral_norm() <= 20
    yield "long-values", sc.BooleanFunction([2**70, -1]).norm(2) >= 2**70
    yield "levels", sc.boolean.symmetric_bent(30).distance(2**29) == sc.sqrt(2**29)
    yield "network", sc.boolean.largest_terms(f, 2)
    yield "symmetric-network", sc.boolean.majority(5).network("symmetric").weight == 1
    yield "coordinates", sc.boolean.Coordinates(["sqrt(2)", -3, 1]).distance(1) == sc.sqrt(3)
    yield "tree", sc.DecisionTree((0, (1, 1, 2), (1, (0, 9, "1/2"), -3)))
    yield "read-once-tree", sc.DecisionTree((0, (1, 0, 2), 4)).sharper_bound()
    matrix = sc.HadamardMatrix.paley(7)
    yield "submatrix", sc.lindsey(matrix, [0, 1, 4], [2, 3])
    yield "submatrices", sc.lindsey(matrix)
    yield "orthogonal", sc.lindsey(matrix, exhaustive=False)
