"""Cancelling factors in a constant, such as π · (1/π), e · exp(-1) or √π · π^(-1/2)."""

from flint import fmpq

from symcirc.kernel.gates import EXP, Power
from symcirc.kernel.graph import (
    Apply,
    Node,
    Product,
    Rebuild,
    Sum,
    affine,
    constant,
    product,
    terms,
)
from symcirc.kernel.numbers import ONE, ZERO


class _Cancel(Rebuild):
    def __init__(self) -> None:
        self.rank: dict[Node, int] = {}

    def sum(self, node: Sum, values: list[Node]) -> Node:
        weighted, offset = terms(super().sum(node, values))
        return affine([term for term in weighted if term[0]], offset)

    def gate(self, node: Apply, value: Node) -> Node:
        if isinstance(node.gate, Power) and node.gate.rational is not None:
            return self._monomial([(value, node.gate.rational)])
        return super().gate(node, value)

    def product(self, node: Product, values: list[Node]) -> Node:
        return self._monomial([(value, ONE) for value in values])

    def _monomial(self, pending: list[tuple[Node, fmpq]]) -> Node:
        """The product of powers: one exponential, and each other base once, in a fixed order.

        The base of a fractional power is not negative, but its factors may be. So only a whole
        power is taken factor by factor.
        """
        scale, exponent, powers = constant(1), constant(0), dict[Node, fmpq]()
        while pending:
            node, n = pending.pop()
            (weighted, offset), whole = terms(node), n.q == 1
            gate = node.gate if isinstance(node, Apply) else None
            multiple = not offset and len(weighted) == 1 and weighted[0][1] is not node
            if whole and not weighted:
                scale *= node**n
            elif multiple and (whole or weighted[0][0] > 0):
                pending += [(constant(weighted[0][0]), n), (weighted[0][1], n)]
            elif whole and isinstance(node, Product):
                pending += [(arg, n) for arg in node.args]
            elif gate == EXP:
                exponent += n * node.args[0]
            elif whole and isinstance(gate, Power) and gate.rational is not None:
                pending.append((node.args[0], n * gate.rational))
            else:
                powers[node] = powers.get(node, ZERO) + n
                self.rank.setdefault(node, len(self.rank))
        bases = sorted(powers, key=self.rank.__getitem__)
        return product([scale, EXP(exponent), *(b ** powers[b] for b in bases if powers[b])])


def cancelled(f: Node) -> Node:
    """A formula that equals f wherever f is defined."""
    return _Cancel().walk(f)
