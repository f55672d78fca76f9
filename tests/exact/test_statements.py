"""The statements fail when their bounds or their constructions are wrong."""

import symcirc as sc
from proofs.dasgupta_schnitger import remark_2_1


def test_the_printed_count_holds_for_the_smallest_size():
    """So the erratum passes on the strength of its circuits, and not for any circuit."""
    spline = sc.flatten(remark_2_1.folded_chebyshev(3), (-1, 1))
    assert (spline.knot_count <= 3**2).certificate.verdict == "proved"


def test_the_count_of_pieces_is_sharp_for_the_tent_map():
    circuit, widths, _ = remark_2_1.CIRCUITS["tent map"]
    pieces = sc.flatten(circuit, (-1, 1)).knot_count + 1
    assert (pieces < 2 ** len(widths)).certificate.verdict == "refuted"


def test_a_flat_circuit_that_lacks_a_gate_is_another_function():
    spline = sc.flatten(remark_2_1.folded_chebyshev(4), (-1, 1))
    broken = sc.Spline(spline.knots[:-1], spline.pieces[:-1], (-1, 1))
    assert spline.equals(broken.to_circuit()).verdict == "refuted"
