"""Proposition 1.1: simulations can be chained."""

import symcirc as sc
from proofs.dasgupta_schnitger import paper
from proofs.dasgupta_schnitger.simulations import CUBE, admissible, simulates, two, x, y
from symcirc.paper import instances

SOURCE = sc.relu(x - y / 2) - sc.exp(x + y) / 4


@paper.proposition("1.1", title="Equivalence is an equivalence relation", uses=["Definition 1.4"])
@instances(
    route={
        "sigmoid, then exp": ("sigmoid", "exp"),
        "square root, then sigmoid": ("x^(1/2)", "sigmoid"),
        "splines, then 1/x": ("spline", "1/x"),
    },
    s=[8],
    thorough={"route": {"tanh, then ln": ("tanh", "ln")}},
)
def transitive(route, s):
    r"""$\equiv$ is reflexive, symmetric and transitive. For the last, simulate $C_1$ by $C_2$ and
    $C_2$ by $C_3$, each with error $2^{-(s+1)}$.

    In the examples $C_2$ is the compiler's own output, with its huge weights, and is compiled
    again. Their constants, $k = 1$ for reflexivity and $k = 4$ for the chain, are ours.
    """
    yield from admissible(SOURCE, s)
    second = sc.simulate(SOURCE, route[0], CUBE, s + 1)
    third = sc.simulate(second.circuit, route[1], CUBE, s + 1)
    yield "error, by the triangle inequality", second.quantity + third.quantity <= two**-s
    yield "gates", sc.uses_only(third.circuit, route[1])
    yield "size", sc.size(third.circuit) <= (s + 1) ** 4
    yield "depth", sc.depth(third.circuit) <= 4 * (sc.depth(SOURCE) + 1)
    yield "Lipschitz-bound", sc.log2(third.lipschitz_bound) <= (s + 1) ** 4
    yield from simulates("sigmoid", sc.sigmoid(x - sc.sigmoid(y)), s, k=1)
