import itertools

import pytest
from flint import fmpq
from hypothesis import given, settings
from hypothesis import strategies as st

import symcirc as sc
from symcirc.constructions.folding import bit_extractor, folded_sine
from symcirc.constructions.newman import newman
from symcirc.constructions.square_comparator import square_comparator
from symcirc.kernel.errors import Rejected
from symcirc.kernel.gates import FLOOR
from symcirc.kernel.graph import X
from symcirc.kernel.interval import Box, Interval
from symcirc.kernel.rules import enclose
from symcirc.kernel.rules import oscillation as rules
from symcirc.oscillation import oscillations, sign_changes
from tests.support import damaged, replayed


@settings(max_examples=10)
@given(st.integers(1, 40))
def test_counts_for_the_cosine(k):
    wave = f"cos({k}*pi*x)"
    assert sign_changes(wave, (0, 1), "1/2").lower == k
    assert oscillations(wave, fmpq(1, 2 * k), (0, 1)).lower == k - 1


def test_height_and_spacing_both_count():
    assert oscillations("sin(20*x)/100", "1/10").lower == 0
    wide = oscillations("sin(20*x)", "1/2")
    assert (wide.lower, wide.upper) == (3, 4)
    assert oscillations("abs(x)", 1, level=1).lower == 1
    replayed(wide)
    replayed(sign_changes("ln(x)/x", "(0, 2)"))
    replayed(oscillations("sin(9*x)/x", "1/4"))


@pytest.mark.parametrize(
    "f", [sc.parse("signum(x)").node, 2 * FLOOR(X) + 1, 1 / X], ids=["signum", "floor", "pole"]
)
def test_a_jump_is_no_crossing(f):
    crossing = (fmpq(-1, 2), fmpq(1, 2))
    with pytest.raises(Rejected):
        rules.oscillations(
            f, "x", Interval(fmpq(-1), fmpq(1)), fmpq(1), fmpq(0), (crossing,), (), 64
        )


@pytest.mark.parametrize(
    "change",
    [
        {"epsilon": "1"},
        {"epsilon": "0"},
        {"level": "1/2"},
        {"over": "[0, 1]"},
        {"over": "[-1, inf)"},
        {"peaks": lambda peaks: peaks[1:]},
        {"peaks": lambda peaks: peaks[::-1]},
        {"crossings": lambda pairs: [pair[::-1] for pair in pairs]},
        {"crossings": lambda pairs: [[a, a] for a, _ in pairs]},
    ],
)
def test_damaged_oscillations_are_invalid(change):
    with pytest.raises(sc.InvalidCertificate):
        sc.check(damaged(oscillations("sin(9*x)", "1/4"), "oscillation.oscillations", **change))


@pytest.mark.parametrize(
    "change",
    [
        {"margin": "2"},
        {"margin": "0"},
        {"over": "[0, 1]"},
        {"name": "y"},
        {"points": lambda points: points[:1] + points[2:]},
        {"points": lambda points: points[:2] * 3},
    ],
)
def test_damaged_sign_changes_are_invalid(change):
    with pytest.raises(sc.InvalidCertificate):
        sc.check(damaged(sign_changes("sin(9*x)"), "oscillation.sign_changes", **change))


@pytest.mark.parametrize(
    "call",
    [
        lambda: sign_changes("x", margin=0),
        lambda: sign_changes("x", (0, "inf")),
        lambda: sign_changes("x", [(0, 1), (2, 3)]),
        lambda: oscillations("signum(x)", 1),
        lambda: oscillations(sc.gate("x + signum(x)"), 1),
        lambda: oscillations("1/x", 1),
        lambda: sign_changes("tan(x)", (0, 5)),
        lambda: bit_extractor(10**30, 2),
        lambda: bit_extractor(8, 1),
        lambda: folded_sine(8, 2, 4),
        lambda: newman(0),
        lambda: square_comparator(3, "relu"),
    ],
)
def test_bad_input(call):
    with pytest.raises(sc.InputError):
        call()


@settings(max_examples=25)
@given(st.integers(1, 60), st.integers(2, 6))
def test_bit_extractor(count, depth):
    circuit = bit_extractor(count, depth)
    assert [circuit(fmpq(i, count)) for i in range(count + 1)] == [i % 2 for i in range(count + 1)]
    assert circuit.depth <= depth
    assert circuit.size <= (depth - 1) * count ** (1 / (depth - 1)) + 1


@pytest.mark.parametrize("frequency", [0, "-7/2", 40])
def test_folded_sine(frequency):
    error = sc.supnorm(folded_sine(frequency, 4, 20), f"sin({frequency}*x)", (-1, 1), bits=2)
    assert error.upper <= fmpq(1, 2**20)


def test_newman_is_the_printed_formula():
    def p(x):
        return "*".join(f"({x} + exp(-{k}/sqrt(7)))" for k in range(7))

    printed = sc.parse(f"x*({p('x')} - {p('-x')})/({p('x')} + {p('-x')})")
    for at in ("-3/4", "1/100", 1):
        assert newman(7).enclose(at).meet(printed.enclose(at))


@pytest.mark.parametrize("gate", ["sigmoid", "exp", "1/x", "sqrt", "sin", "x^2"])
def test_square_comparator(gate):
    built = square_comparator(3, gate)
    assert built.certificate.verdict == square_comparator(50, gate).certificate.verdict == "proved"
    for xs, ys in itertools.product(range(4), range(10)):
        word = [int(k < xs) for k in range(3)] + [int(k < ys) for k in range(9)]
        assert (built.circuit.enclose(word).lower > 0) == (xs * xs >= ys)


@pytest.mark.parametrize(
    "shown", [None, ("1/x", "(0, 1]"), ("x", "[-1, 1]")], ids=["none", "too small", "another"]
)
def test_a_count_needs_f_defined_throughout(shown):
    over, defined = Interval(fmpq(-1), fmpq(1)), None
    if shown:
        box = Box({"x": Interval.restore(shown[1])})
        defined = enclose.intervals(sc.parse(shown[0]).node, box, 64, ())
    with pytest.raises(Rejected, match="undefined"):
        rules.sign_changes(1 / X, "x", over, fmpq(1), (fmpq(-1), fmpq(1)), 64, defined)
    with pytest.raises(Rejected, match="undefined"):
        rules.oscillations(1 / X, "x", over, fmpq(1), fmpq(0), (), (), 64, defined)


@pytest.mark.parametrize(("height", "epsilon", "reason"), [(8, 3, "close"), (1, 2, "low")])
def test_spacing_and_height_are_each_checked(height, epsilon, reason):
    one = fmpq(1)
    f, over, crossings = height * (X**2 - 1), Interval(-one, one), ((-one, -one), (one, one))
    with pytest.raises(Rejected, match=reason):
        rules.oscillations(f, "x", over, epsilon * one, 0 * one, crossings, (0 * one,), 64)
