"""Remark 3.2 and the language L_n: sigmoids against thresholds on binary input."""

import symcirc as sc
from proofs.dasgupta_schnitger import paper
from symcirc.constructions.square_comparator import square_comparator
from symcirc.paper import cited, instances, prose, step

two = sc.parse(2)


def parity(n):
    """The parity of n bits, in depth 3: alternate the signs of "at least k are set"."""
    total = sum(sc.variable(f"x{i + 1}") for i in range(n))
    odd = sum((-1) ** k * sc.threshold(total - k - 1) for k in range(n))
    return sc.threshold(odd - 1)


def comparison(n):
    """Whether one binary number of n bits is at least another: one gate, with large weights."""
    return sc.threshold(sum(2**i * (sc.variable(f"x{i}") - sc.variable(f"y{i}")) for i in range(n)))


@paper.remark("3.2", title="Thresholds and sigmoids on binary input", uses=["Theorem 1.1"])
@instances(
    network={"parity of 5": parity(5), "comparison of 4 bits": comparison(4)},
    s=[4, 32],
    thorough={"network": {"parity of 12": parity(12)}},
)
def binary_input(network, s):
    r"""On binary input, sigmoid circuits and threshold circuits simulate one another, with a
    constant factor in depth and a polynomial in $s + n$ in size. On analog input they do not.

    One direction is built: sigmoids take the place of thresholds gate for gate, with error at most
    $2^{-s}$ on the whole cube. The other is cited.
    """
    built = sc.simulate(network, gate="sigmoid", domain=sc.integers(0, 1), bits=s)
    yield "size", sc.size(built.circuit) <= sc.size(network)
    yield "depth", sc.depth(built.circuit) <= sc.depth(network)
    yield "error", built
    yield cited("Threshold circuits approximate polynomials and splines efficiently: Reif (1987).")
    yield prose(
        """With one analog input, a threshold circuit without links from the input to the sink is
        piecewise constant, so the count of pieces in Proposition 3.1(b) keeps it far from x^2."""
    )


@paper.erratum("The language L_n", after="Remark 3.2", repair="A word has n + n² bits.")
def number_of_bits():
    r"""A word of $L_n$ is printed as $(x_1, \dots, x_n, y_1, \dots, y_n)$."""
    yield prose(r"The condition sums $y_i$ up to $i = n^2$, so it names bits that the word lacks.")


@paper.statement("The language L_n", after="Remark 3.2", title="A square in two gates")
@instances(gate=["sigmoid", "exp", "ln"], n=[2, 16], thorough={"n": [64, 256]})
def two_gates(gate, n):
    r"""One gate and the sink decide whether $(\sum_{i \le n} x_i)^2 \ge \sum_{j \le n^2} y_j$, for
    any gate function that is smooth and curved somewhere: the output is positive exactly then.

    The circuit is $Q(\sum x_i) - \sum y_j + 1/2$, where $Q(t)$ is within $1/2$ of $t^2$ on
    $[0, n]$. That margin is ours.
    """
    built = square_comparator(n, gate)
    yield "the square", built.error < "1/2"
    yield "size", sc.size(built.circuit) <= 2
    yield "gates", sc.uses_only(built.circuit, gate)
    yield prose(
        r"$(\sum x_i)^2 - \sum y_j$ is an integer, so adding less than 1 keeps it apart from 0."
    )
    yield cited(r"Threshold circuits need size $\Omega(\log n)$: DasGupta and Schnitger (1995).")
    if n == 2:
        x1, x2, *ys = map(sc.variable, built.circuit.inputs)
        exact = (x1 + x2) ** 2 - sum(ys) + "1/2"
        yield step("every word", sc.prove(built.circuit * exact > 0, sc.integers(0, 1)))
