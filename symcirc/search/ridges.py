"""Functions of several inputs that depend on one linear form, and so are functions of one."""

from flint import fmpq

from symcirc.kernel.errors import LimitError, Rejected
from symcirc.kernel.graph import Input, Node, Sum, affine, constant, order, variable
from symcirc.kernel.interval import Box
from symcirc.kernel.numbers import ONE, ZERO
from symcirc.kernel.rules import boxes
from symcirc.search import line
from symcirc.search.budget import Stall
from symcirc.search.goals import Outcome
from symcirc.search.probe import Probe, member


def _direction(f: Node, box: Box) -> dict[str, fmpq] | None:
    """The weights, the first of them 1, with which every node reads the inputs that vary."""
    found: dict[str, fmpq] | None = None
    for node in order(f) if f.args else [f + 1]:
        weights = node.weights if isinstance(node, Sum) else [ONE] * len(node.args)
        read = sorted(
            (arg.name, weight)
            for weight, arg in zip(weights, node.args, strict=True)
            if isinstance(arg, Input) and not box[arg.name].is_point
        )
        if len(dict(read)) > 1 and not isinstance(node, Sum):
            return None
        if own := {name: weight / read[0][1] for name, weight in read}:
            if found not in (None, own):
                return None
            found = own
    return found


def explore(box: Box, probe: Probe) -> Outcome | None:
    """The search along the line, if the function is of this kind."""
    f, weights = probe.f, _direction(probe.f, box)
    if not weights:
        return None
    name, *others = weights
    if others and not all(box[n].is_bounded for n in weights):
        return None
    shear = affine((weights[n], variable(n)) for n in others)
    try:
        g, reach = boxes.straightened(f, box, name, shear)
    except (Rejected, LimitError):
        return None
    relay = probe.goal.fresh()
    outcome = line.explore(g, Box({name: reach}), relay, probe.budget)

    def point(u: Node) -> dict[str, Node]:
        """Where the form is u, on the diagonal of the box along which it grows."""
        inside = {n: constant(member(side, ZERO, 1)) for n, side in box.items()}
        if not others:
            return inside | {name: u}
        t = (u - reach.middle) / reach.radius
        ends = {n: box[n].radius if weight > 0 else -box[n].radius for n, weight in weights.items()}
        return inside | {n: box[n].middle + t * end for n, end in ends.items()}

    for value in filter(None, (relay.low, relay.high)):
        probe.look(point(dict(value.claim.point)[name]))
    if g is not f and outcome.enclosure and outcome.enclosure.remarked:
        return Outcome(None, Stall(box, "a 0/0 takes its limit only in a function of one input"))
    stall = outcome.stall
    if stall:
        where = stall.where.get(name, reach)
        place = f"= {constant(where.middle)}" if where.is_point else f"is in {where.rounded()}"
        why = f"{stall.why}, where {variable(name) + shear} {place}"
        stall = Stall(box, why) if others else Stall(box.replace(name, where), stall.why)
    return Outcome(outcome.enclosure and boxes.ridge(f, box, name, shear, outcome.enclosure), stall)
