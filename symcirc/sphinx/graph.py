"""The graph of what rests on what. Graphviz places it; a template draws it."""

from collections.abc import Mapping
from dataclasses import dataclass

from symcirc.formats.extras import need

HEIGHT, LETTER, LONGEST = 26, 6.8, 26  # a vertex's height and a letter's width, in points
PAGE = 740  # a graph that is wider than this is laid out in whichever direction is narrower


@dataclass
class Vertex:
    name: str
    label: str
    x: float
    y: float
    width: float


@dataclass
class Layout:
    width: float
    height: float
    vertices: list[Vertex]
    paths: list[str]


def layout(rests_on: Mapping[str, list[str]]) -> Layout | None:
    """Arrows point from what is used to what uses it. Those that others imply are left out."""
    edges = [(used, user) for user, uses in rests_on.items() for used in uses]
    if not edges:
        return None
    names = list(dict.fromkeys(name for edge in edges for name in edge))
    labels = [n if len(n) <= LONGEST else n[: LONGEST - 1] + "…" for n in names]
    widths = [16 + LETTER * len(label) for label in labels]
    graph = need("pygraphviz", "plot").AGraph(
        directed=True, rankdir="LR", nodesep=0.14, ranksep=0.3
    )
    for number, width in enumerate(widths):
        size = {"width": width / 72, "height": HEIGHT / 72}
        graph.add_node(number, label="", shape="box", fixedsize=True, **size)
    for used, user in edges:
        if not any(used in _below(other, rests_on, user) for other in rests_on[user]):
            graph.add_edge(names.index(used), names.index(user), arrowsize=0.6)

    def laid(direction: str) -> tuple[float, float]:
        graph.graph_attr["rankdir"] = direction
        graph.layout("dot")
        *_, across, down = map(float, graph.graph_attr["bb"].split(","))
        return across, down

    width, height = laid(min(("LR", "TB"), key=lambda direction: max(laid(direction)[0], PAGE)))

    def point(text: str) -> tuple[float, float]:
        x, y = map(float, text.split(",")[-2:])
        return x, round(height - y, 1)

    paths = []
    for edge in graph.edges():
        _, start, *controls = ("{} {}".format(*point(p)) for p in edge.attr["pos"].split())
        paths.append(f"M {start} C {' '.join(controls)}")
    vertices = [
        Vertex(name, labels[k], *point(graph.get_node(k).attr["pos"]), widths[k])
        for k, name in enumerate(names)
    ]
    return Layout(width, height, vertices, paths)


def _below(top: str, rests_on: Mapping[str, list[str]], avoiding: str) -> set[str]:
    """All that `top` rests on, other than through `avoiding`."""
    found, waiting = {top, avoiding}, [top]
    while waiting:
        fresh = set(rests_on.get(waiting.pop(), ())) - found
        found |= fresh
        waiting += fresh
    return found - {top, avoiding}
