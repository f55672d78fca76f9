"""Circuits in our own JSON format."""

from collections.abc import Sequence

from symcirc.kernel import files, table
from symcirc.kernel.errors import InputError, LimitError, SymcircError
from symcirc.kernel.graph import Node


def save(path: files.PathLike, f: Node, inputs: Sequence[str]) -> None:
    nodes = table.Table()
    nodes.add(f)
    files.write_bytes(path, files.dump("circuit", {"inputs": list(inputs), "nodes": nodes.rows}))


def load(path: files.PathLike) -> tuple[Node, list[str]]:
    """The last node of the file, and the names of its inputs."""
    data = files.read_bytes(path)
    try:
        inputs, rows = files.load(data, "circuit", ("inputs", "nodes"))
        if not rows or not all(isinstance(name, str) for name in inputs):
            raise InputError("a circuit needs at least one node, and names for its inputs")
        return table.read(rows)[-1], inputs
    except SymcircError as error:
        kind = LimitError if isinstance(error, LimitError) else InputError
        raise kind(f"{path}: {error}") from None
