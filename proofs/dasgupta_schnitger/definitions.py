"""The basic definitions, each with an example on which the kernel's reading of it is checked."""

import symcirc as sc
from proofs.dasgupta_schnitger import paper
from symcirc.paper import figure, instances

x = sc.variable("x")
EXAMPLE = 3 * sc.tanh(2 * x - "1/2") - sc.tanh(sc.tanh(x) / 4 + x)


@paper.definition("1.1", title="Circuits, size and depth")
def size_and_depth():
    r"""Each vertex of a $\Gamma$-circuit applies a gate function from $\Gamma$ to an affine sum of
    its predecessors. The size counts the vertices that are not inputs, and the depth is the length
    of the longest path. We count the sink, which only adds, as a vertex.

    The example has three $\tanh$ gates, one of which feeds another.
    """
    yield "one gate function", sc.uses_only(EXAMPLE, "tanh")
    yield "size", sc.size(EXAMPLE) == 4
    yield "depth", sc.depth(EXAMPLE) == 3
    yield figure("The example.", lambda: sc.plots.circuit(EXAMPLE))


@paper.definition("1.2", title="Logarithmic size and Lipschitz-bound", uses=["Definition 1.1"])
def lipschitz_bound():
    r"""A fraction $p/q$ in lowest terms has logarithmic size at most $s$ if $|p|, |q| \le 2^s$.

    A circuit has Lipschitz-bound $L$ on $D$ if its weights and thresholds have logarithmic size at
    most $\log_2 L$, its vertices take values in $[-L, L]$, and each gate function has Lipschitz
    constant at most $L$ within distance 1 of the inputs that it receives.
    """
    yield "logarithmic size", sc.log_size(EXAMPLE) == 2
    yield "Lipschitz-bound on $[-1, 1]$", sc.lipschitz_bound(EXAMPLE, (-1, 1)) <= 5


@paper.definition("1.3", title="The Chebyshev norm")
def chebyshev_norm():
    r"""$\|f - g\|_D$ is the supremum of $|f(x) - g(x)|$ over $x \in D$.

    For example, $x^2 + 1/8$ is at distance $1/8$ from $|x|$ on $[-1, 1]$; here to within $10^{-6}$.
    """
    distance = sc.supnorm(abs(x), x**2 + "1/8", domain=(-1, 1))
    yield "at least", distance >= "1/8 - 1e-6"
    yield "at most", distance <= "1/8 + 1e-6"


@paper.definition("1.4", title="Simulation", uses=["Definition 1.2", "Definition 1.3"])
@instances(s=[4, 16])
def simulation(s):
    r"""$\Gamma_1 \le \Gamma_2$ if there is a $k$ such that each $\Gamma_1$-circuit of size $s$,
    depth $d$ and Lipschitz-bound $2^s$ on $[-1, 1]^n$ is approximated within $2^{-s}$ by a
    $\Gamma_2$-circuit of size $(s+1)^k$, depth $k(d+1)$ and Lipschitz-bound $2^{(s+1)^k}$.

    Sigmoids simulate the example of Definition 1.1 with $k = 1$, as $\tanh u = 2\sigma(2u) - 1$.
    """

    def tanh(u):
        return 2 * sc.sigmoid(2 * u) - 1

    circuit = 3 * tanh(2 * x - "1/2") - tanh(tanh(x) / 4 + x)
    yield "only sigmoids", sc.uses_only(circuit, "sigmoid")
    yield "error", sc.prove(abs(circuit - EXAMPLE) <= f"2^-{s}", domain=(-1, 1))
    yield "size", sc.size(circuit) <= s + 1
    yield "depth", sc.depth(circuit) <= sc.depth(EXAMPLE) + 1
    yield "Lipschitz-bound", sc.lipschitz_bound(circuit, (-1, 1)) <= 2 ** (s + 1)


@paper.definition("1.5", title="Splines", uses=["Definition 1.4"])
def splines():
    r"""A $k$-spline of degree $\delta$ is a continuous function that is a polynomial of degree at
    most $\delta$ on each of the intervals into which $k$ knots cut the line. The gates of a spline
    circuit are 1-splines.

    The example, a quadratic B-spline, is a spline circuit of four gates.
    """
    square = sc.spline_gate(0, [0], [0, 0, 1])
    bump = sc.flatten(square(x) - 3 * square(x - 1) + 3 * square(x - 2) - square(x - 3))
    yield "knots", bump.knot_count == 4
    yield "degree", bump.max_degree == 2
    yield figure("The example.", lambda: sc.plots.spline(bump))


@paper.definition("2.1", title="Simulating one gate", uses=["Definition 1.2"])
@instances(s=[2, 4])
def simulating_a_gate(s):
    r"""Write $\overline D$ for the points within distance 1 of $D$. $\Gamma$ $k$-simulates $\gamma$
    if, for each $s \ge k$ and each $D \subseteq [-2^{3s}, 2^{3s}]$ such that $\gamma$ has
    Lipschitz-bound $2^s$ on $\overline D$, some $\Gamma$-circuit of size $(s+1)^k$, depth $k$ and
    Lipschitz-bound $2^{(s+1)^k}$ approximates $\gamma$ within $2^{-s}$ on $\overline D$.

    The example is $\gamma(x) = |x|$ from two ReLU gates, with $k = 2$ and the largest $D$.
    """
    circuit, wide = sc.relu(x) + sc.relu(-x), (-(8**s) - 1, 8**s + 1)
    yield "error", sc.supnorm(circuit, abs(x), domain=wide) <= f"2^-{s}"
    yield "size", sc.size(circuit) <= (s + 1) ** 2
    yield "depth", sc.depth(circuit) <= 2
    yield "Lipschitz-bound", sc.lipschitz_bound(circuit, wide) <= 2 ** (s + 1) ** 2
