"""Circuits and decision trees as diagrams."""

from collections import defaultdict
from itertools import count
from typing import Any, NamedTuple

from flint import fmpq

import symcirc
from symcirc.circuit import Circuit
from symcirc.formats.values import FunctionLike
from symcirc.kernel.graph import Apply, Input, Node, Product, order, terms
from symcirc.kernel.numbers import decimal
from symcirc.kernel.tree import LEAF
from symcirc.plots.canvas import BLUE, GREY, RED, Axes, Figure, axes

TALLEST, DEEPEST = 9, 10  # the most vertices drawn in a layer, and the most layers
WIDEST = 16  # the most leaves drawn
Place = tuple[float, float]


def _number(value: fmpq) -> str:
    return str(value) if value.height_bits() < 10 else "≈" + decimal(value, 2, up=value < 0)


def _box(ax: Axes, at: Place, text: str, fill: str = "#e3f0f8", size: float = 8) -> None:
    box = {"boxstyle": "round,pad=0.35", "fc": fill, "ec": GREY if size > 7 else "none", "lw": 0.8}
    ax.text(*at, text, ha="center", va="center", size=size, bbox=box, parse_math=False)


def _thinned(items: list[Any], most: int) -> list[Any]:
    """The first and last few, with the number left out in between."""
    if len(items) <= most:
        return items
    keep = (most - 1) // 2
    return [*items[:keep], len(items) - 2 * keep, *items[-keep:]]


def circuit(f: FunctionLike, *, ax: Axes | None = None) -> Figure:
    """A circuit by layers. Positive weights are blue and negative ones red.

    A small circuit shows its weights and thresholds. A large one shows the ends of each layer,
    and how many gates lie between them.
    """
    whole = Circuit(getattr(f, "circuit", f))
    feeds: dict[Node | None, list[Node]] = {
        node: list(node.args)
        for node in order(whole.node)
        if isinstance(node, Apply | Product | Input)
    }
    feeds[None] = [whole.node]  # the sink
    edges = {v: [term for arg in args for term in terms(arg)[0]] for v, args in feeds.items()}
    level: dict[Node | None, int] = {}
    layers = defaultdict(list)
    for vertex, sources in edges.items():
        level[vertex] = 1 + max((level[source] for _, source in sources), default=-1)
        layers[level[vertex]].append(vertex)
    layers[0].sort(key=lambda v: whole.inputs.index(v.name) if isinstance(v, Input) else 0)
    columns = _thinned([_thinned(layers[k], TALLEST) for k in sorted(layers)], DEEPEST)
    tallest = max(len(column) for column in columns if isinstance(column, list))
    ax = axes(ax, height=1.2 + 0.4 * tallest)
    small = sum(map(len, edges.values())) <= 14 and len(columns) <= 5
    places: dict[Node | None, Place] = {}
    for x, column in enumerate(columns):
        if isinstance(column, int):
            ax.text(x, 0, f"{column}\nlayers", ha="center", va="center", size=8, color=GREY)
            continue
        for row, vertex in enumerate(column):
            at = x, (len(column) - 1) / 2 - row
            if isinstance(vertex, int):
                _box(ax, at, f"{vertex} more", "white", 7)
                continue
            places[vertex] = at
            offset = terms(feeds[vertex][0])[1] if small and len(feeds[vertex]) == 1 else fmpq(0)
            shift = f"\n{'+' * (offset > 0)}{_number(offset)}" if offset else ""
            _box(ax, at, _name(vertex) + shift, "#e3f0f8" if vertex and vertex.args else "#f3f3f3")
    for vertex, end in places.items():
        for weight, source in edges[vertex]:
            if source in places:
                _edge(ax, places[source], end, weight, small)
    ax.set(xlim=(-0.5, len(columns) - 0.5), ylim=(-tallest / 2 - 0.4, tallest / 2 + 0.4))
    facts = f"size {whole.size}, depth {whole.depth}, logarithmic size {whole.log_size}"
    ax.set_title(facts, size=9)
    ax.set_axis_off()
    return ax.figure


def _name(vertex: Node | None) -> str:
    if isinstance(vertex, Apply):
        return vertex.gate.name if len(vertex.gate.name) <= 14 else vertex.gate.kind
    return vertex.name if isinstance(vertex, Input) else "×" if vertex else "Σ"


def _edge(ax: Axes, start: Place, end: Place, weight: fmpq, labelled: bool) -> None:
    """A line, which bows outward if it skips a layer so as to pass the gates in between."""
    sag = (0.7 if start[1] < 0 else -0.7) * (end[0] - start[0] > 1)
    steps = [k / 16 for k in range(17)] if sag else [0, 0.5, 1]
    xs = [start[0] + t * (end[0] - start[0]) for t in steps]
    ys = [start[1] + t * (end[1] - start[1]) - 4 * sag * t * (1 - t) for t in steps]
    ax.plot(xs, ys, color=RED if weight < 0 else BLUE, lw=0.9, alpha=0.8 if labelled else 0.4)
    if labelled and weight != 1:
        _box(ax, (xs[len(xs) // 2], ys[len(ys) // 2]), _number(weight), "white", 7)


class _Branch(NamedTuple):
    label: str
    leaves: int
    below: tuple["_Branch", ...]


def tree(t: Any, *, ax: Axes | None = None) -> Figure:
    """A decision tree. A dashed edge is taken on 0, and a solid one on 1.

    In a large tree, what lies below the first few levels is shown as a count of leaves.
    """
    stored = symcirc.DecisionTree(t).tree
    leaves = reversed(stored.leaves)
    built: list[_Branch] = []
    for test in reversed(stored.tests):
        if test == LEAF:
            built.append(_Branch(_number(next(leaves)), 1, ()))
        else:
            low, high = built.pop(), built.pop()
            built.append(_Branch(f"x{test}", low.leaves + high.leaves, (low, high)))
    levels = WIDEST if built[0].leaves <= WIDEST else 3
    ax, columns, depths = axes(ax, height=3), count(), list[int]()

    def place(branch: _Branch, level: int) -> Place:
        if not branch.below or level == levels:
            at = float(next(columns)), -level
            depths.append(-level)
            _box(ax, at, f"{branch.leaves}\nleaves" if branch.below else branch.label, "#f3f3f3")
            return at
        ends = [place(child, level + 1) for child in branch.below]
        at = (ends[0][0] + ends[1][0]) / 2, -level
        for end, style in zip(ends, ("--", "-"), strict=True):
            ax.plot(*zip(at, end, strict=True), style, color=GREY, lw=1)
        _box(ax, at, branch.label)
        return at

    place(built[0], 0)
    ax.set(xlim=(-0.6, next(columns) - 0.4), ylim=(min(depths) - 0.4, 0.4))
    ax.set_axis_off()
    return ax.figure
