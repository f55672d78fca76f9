"""The graph as a flat table of JSON rows, in which a row names earlier rows by their index."""

from collections.abc import Sequence
from typing import Any

import msgspec

from symcirc.kernel.effort import Allowance
from symcirc.kernel.errors import InputError
from symcirc.kernel.gates import KINDS, Gate
from symcirc.kernel.graph import (
    Apply,
    Input,
    Node,
    Sum,
    affine,
    order,
    product,
    variable,
    with_formulas,
)
from symcirc.kernel.limits import EDGES, NODES, Limit
from symcirc.kernel.numbers import stored_rational

COMPUTED = Limit("bits in a number that a stored gate or product leaves to be computed", 1 << 12)


class _Row(msgspec.Struct, tag_field="node", forbid_unknown_fields=True, omit_defaults=True):
    pass


class _Input(_Row, tag="input"):
    name: str


class _Sum(_Row, tag="sum"):
    terms: list[tuple[str, int]] = []
    offset: str = "0"


class _Gate(_Row, tag="gate"):
    kind: str
    of: int
    numbers: list[str] = []
    formulas: list[int] = []


class _Product(_Row, tag="product"):
    of: list[int]


class Table:
    """Rows being written."""

    def __init__(self) -> None:
        self.rows: list[_Row] = []
        self._index: dict[Node, int] = {}

    def add(self, root: Node) -> int:
        """The index of the node's row, written now if need be."""
        for node in order(root, known=self._index, below=with_formulas):
            self._index[node] = len(self.rows)
            self.rows.append(self._row(node))
        return self._index[root]

    def _row(self, node: Node) -> _Row:
        args = [self._index[arg] for arg in node.args]
        if isinstance(node, Input):
            return _Input(node.name)
        if isinstance(node, Sum):
            return _Sum(list(zip(map(str, node.weights), args, strict=True)), str(node.offset))
        if isinstance(node, Apply):
            formulas = [self._index[f] for f in node.gate.formulas]
            return _Gate(node.gate.kind, args[0], list(map(str, node.gate.numbers)), formulas)
        return _Product(args)


def pick(items: Sequence[Any], index: object, what: str) -> Any:
    """An earlier row or step."""
    if type(index) is not int or not 0 <= index < len(items):
        raise InputError(f"{str(index)[:20]} is not the index of an earlier {what}")
    return items[index]


def read(rows: Sequence[object]) -> list[Node]:
    """The node of each row."""
    NODES.check(len(rows))
    with Allowance(lambda: len(repr(rows)) // 16):
        return _read(rows)


def _read(rows: Sequence[object]) -> list[Node]:
    nodes: list[Node] = []
    gates: dict[object, Gate] = {}
    edges = 0
    for number, raw in enumerate(rows):
        try:
            row = msgspec.convert(raw, _Input | _Sum | _Gate | _Product)
            nodes.append(node := _node(row, nodes, gates))
            if isinstance(node, Sum) and not isinstance(row, _Sum):  # No table is written so.
                COMPUTED.check(max(n.height_bits() for n in (node.offset, *node.weights)))
        except (ValueError, msgspec.ValidationError) as error:
            kind = type(error) if isinstance(error, InputError) else InputError
            raise kind(f"node {number}: {error}") from None
        edges += len(node.args)
        EDGES.check(edges)
    return nodes


def _node(row: _Row, nodes: list[Node], gates: dict[object, Gate]) -> Node:
    if isinstance(row, _Input):
        return variable(row.name)
    if isinstance(row, _Sum):
        weighted = [(stored_rational(w), pick(nodes, i, "node")) for w, i in row.terms]
        if any(isinstance(node, Sum) for _, node in weighted if len(node.args) > 1):
            raise InputError("a term of a sum is itself a sum")
        return affine(weighted, stored_rational(row.offset))
    if isinstance(row, _Product):
        return product(pick(nodes, i, "node") for i in row.of)
    assert isinstance(row, _Gate)
    if row.kind not in KINDS:
        raise InputError(f"unknown gate {row.kind[:40]!r}")
    key = (row.kind, *row.numbers, *row.formulas)
    if key not in gates:
        formulas = [pick(nodes, i, "node") for i in row.formulas]
        gates[key] = KINDS[row.kind].restore(list(map(stored_rational, row.numbers)), formulas)
    return gates[key](pick(nodes, row.of, "node"))


def pickled(node: Node) -> tuple[Any, ...]:
    """A node for a worker process. The table keeps a deep graph off the call stack."""
    table = Table()
    table.add(node)
    return _unpickled, (msgspec.to_builtins(table.rows),)


def _unpickled(rows: list[object]) -> Node:
    return read(rows)[-1]
