"""Proposition 2.1: it is enough to simulate each gate."""

import symcirc as sc
from proofs.dasgupta_schnitger import paper
from proofs.dasgupta_schnitger.simulations import CUBE, admissible, within, x
from symcirc.paper import instances, step


def fan_in(n, s):
    """What a gate receives from n inputs with the largest weights allowed."""
    return sum(2**s * sc.variable(f"x{i}") for i in range(n))


@paper.erratum(
    "Proposition 2.1", repair="With n inputs, a gate receives at most (s + n) 4^s + 2^s."
)
def inputs_are_not_counted():
    r"""The proof bounds what a gate receives by $2^{3s}$, since it has at most $s$ predecessors.
    But inputs do not count towards the size: take $s = 2$, and one sigmoid on 17 inputs."""
    received = fan_in(17, 2)
    yield from admissible(sc.sigmoid(received), 2)
    yield "what the gate receives", sc.prove(received <= 2 ** (3 * 2), CUBE)
    yield step("the repair", sc.prove(abs(received) <= (2 + 17) * 4**2 + 2**2, CUBE))


def tent(folds):
    """The tent map, composed with itself. Each layer doubles the errors made before it."""
    u = x
    for _ in range(folds):
        u = 1 - 2 * abs(u)
    return u


@paper.proposition("2.1", title="Gate by gate", uses=["Definition 1.4", "Definition 2.1"])
@instances(gate=["sigmoid", "1/x", "exp"], s=[4, 8], thorough={"s": [16]})
def gate_by_gate(gate, s):
    r"""If $\Gamma_2$ $k$-simulates each gate function of $\Gamma_1$, then $\Gamma_1 \le \Gamma_2$
    on $n \le 2^s$ inputs: replace each gate by its block. The error $e_v$ at a vertex is at most
    its gate's Lipschitz constant times $\sum |w|\, e_u$, plus the error of its block.

    That recurrence is the kernel's rule for composing blocks. It is applied here to the deepest
    circuit of size $s$, a chain of $s - 1$ folds. The constant $k = 4$ is ours.
    """
    circuit = tent(s - 1)
    yield from admissible(circuit, s)
    built = sc.simulate(circuit, gate, CUBE, s)
    yield from within(built, s, 4, 2 * sc.depth(circuit))
