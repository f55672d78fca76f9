"""Certified polynomials and splines that stand in for a smooth function."""

from flint import fmpq

from symcirc.constructions.spline_approximants import fitted, spline_block
from symcirc.constructions.target import bits_in
from symcirc.kernel.claims import Enclosure
from symcirc.kernel.errors import InputError
from symcirc.kernel.facts import Fact
from symcirc.kernel.gates import Gate, polynomial
from symcirc.kernel.graph import Node, X, variable
from symcirc.kernel.interval import Box, Interval
from symcirc.kernel.rules.simulation import Close, block
from symcirc.search.budget import Budget
from symcirc.search.explore import explore
from symcirc.search.goals import Inside
from symcirc.search.samples import Sampler
from symcirc.search.spline_fit import Fitter

_DEGREES = (24, 72, 192)


def _inside(difference: Node, box: Box, tolerance: fmpq) -> Fact[Enclosure] | None:
    band = Interval(-tolerance, tolerance)
    fact = explore(difference, box, Inside(band), Budget(5000)).enclosure
    return fact if fact and fact.claim.values.within(band) else None


def fitted_polynomial(f: Node, name: str, u: Interval, tolerance: fmpq) -> Fact[Close] | None:
    """One polynomial gate within the tolerance of f, if a moderate degree is enough."""
    for degree in _DEGREES:
        try:
            poly = Fitter(Sampler(f, name), bits_in(tolerance) - 1, degree).polynomial(u)
        except InputError:
            return None
        if poly is not None:
            g = polynomial(poly.coeffs(), variable(name))
            if fact := _inside(g - f, Box({name: u}), tolerance):
                return block(g, f, (fact,))
    return None


def certified_splines(gate: Gate, parts: tuple[Interval, ...], tolerance: fmpq) -> Fact[Close]:
    """A layer of 1-splines within the tolerance of a gate on each of the disjoint parts."""
    f, bits = gate(X), bits_in(tolerance)
    if len(parts) == 1:
        g, fact = spline_block(gate, parts[0], bits)
        return block(g, f, (fact,))
    g = fitted(f, "x", parts, bits).to_circuit(relu=False).node
    facts = [found for part in parts if (found := _inside(g - f, Box({"x": part}), tolerance))]
    if len(facts) < len(parts):
        raise InputError(f"certified no spline for {gate.name} on its {len(parts)} intervals")
    return block(g, f, tuple(facts))
