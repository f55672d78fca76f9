"""Cancelling factors in a constant, such as π · (1/π) or e · exp(-1)."""

from collections import Counter

from symcirc.kernel.gates import EXP, Power
from symcirc.kernel.graph import Apply, Node, Product, Rebuild, constant, product, terms


class _Cancel(Rebuild):
    def __init__(self) -> None:
        self.rank: dict[Node, int] = {}

    def gate(self, node: Apply, value: Node) -> Node:
        if isinstance(node.gate, Power) and node.gate.integer is not None:
            return self._monomial([(value, node.gate.integer)])
        return super().gate(node, value)

    def product(self, node: Product, values: list[Node]) -> Node:
        return self._monomial([(value, 1) for value in values])

    def _monomial(self, pending: list[tuple[Node, int]]) -> Node:
        """The product of powers: one exponential, and each other base once, in a fixed order."""
        scale, exponent, powers = constant(1), constant(0), Counter[Node]()
        while pending:
            node, n = pending.pop()
            weighted, offset = terms(node)
            if not weighted:
                scale *= node**n
            elif not offset and len(weighted) == 1 and weighted[0][1] is not node:
                pending += [(constant(weighted[0][0]), n), (weighted[0][1], n)]
            elif isinstance(node, Product):
                pending += [(arg, n) for arg in node.args]
            elif isinstance(node, Apply) and node.gate == EXP:
                exponent += n * node.args[0]
            elif isinstance(node, Apply) and isinstance(node.gate, Power) and node.gate.integer:
                pending.append((node.args[0], n * node.gate.integer))
            else:
                powers[node] += n
                self.rank.setdefault(node, len(self.rank))
        bases = sorted(powers, key=self.rank.__getitem__)
        return product([scale, EXP(exponent), *(b ** powers[b] for b in bases if powers[b])])


def cancelled(f: Node) -> Node:
    """A formula that equals f wherever f is defined."""
    return _Cancel().walk(f)
