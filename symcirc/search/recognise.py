"""Guessing the constant, such as π/4, at which a bound is touched."""

from contextlib import suppress

from msgspec.structs import replace

from symcirc.kernel import domains
from symcirc.kernel.claims import Axis, Domain
from symcirc.kernel.errors import Rejected
from symcirc.kernel.evaluate import Intervals
from symcirc.kernel.gates import EXP, LN, PI
from symcirc.kernel.graph import Node, X, constant, substitute
from symcirc.kernel.interval import Interval
from symcirc.kernel.numbers import HALF, exact, power_of_two, working
from symcirc.search.budget import Stall
from symcirc.search.cell import simplest

# A function of the place that may be a small rational, and the place in terms of that rational.
_FORMS = ((X / PI, X * PI), (X * X, X**HALF), (X * X, -(X**HALF)), (LN(X), EXP(X)), (EXP(X), LN(X)))
_SPANS = 16
_NEAR = Interval(-power_of_two(-60), power_of_two(-60))


def _guess(place: Interval, form: Node, inverse: Node) -> Node | None:
    with suppress(Rejected), working(256):
        values = Intervals({"x": place}).walk(form)
        q = simplest(exact(values.lower), exact(values.upper))
        if q.height_bits() <= 16:
            guess = substitute(inverse, {"x": constant(q)})
            return guess if Intervals({}).walk(guess).within(place) else None
    return None


def split_at_contact(domain: Domain, stall: Stall) -> Domain | None:
    """The same domain, cut at a simple constant in the narrow place where a search stalled."""
    if len(domain) != 1 or len((axis := domain[0]).spans) >= _SPANS:
        return None
    place = stall.where.get(axis.name)
    if place is None or not place.is_bounded or place.radius not in _NEAR:
        return None
    for at in filter(None, (_guess(place + _NEAR, *pair) for pair in _FORMS)):
        for index, span in enumerate(axis.spans):
            with suppress(Rejected):
                inside = replace(span, lower_open=True, upper_open=True)
                if at.rational is None and domains.in_span(at, inside):
                    left, right = (
                        replace(span, upper=at, upper_open=False),
                        replace(span, lower=at, lower_open=False),
                    )
                    return (
                        Axis(
                            axis.name, (*axis.spans[:index], left, right, *axis.spans[index + 1 :])
                        ),
                    )
    return None
