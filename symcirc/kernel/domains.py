"""Membership in spans and domains, whose ends may be any constants."""

from flint import fmpq

from symcirc.kernel import constants
from symcirc.kernel.claims import Axis, Domain, Span
from symcirc.kernel.effort import spend
from symcirc.kernel.errors import require
from symcirc.kernel.graph import Node, constant, substitute, variable
from symcirc.kernel.interval import Box, Interval
from symcirc.kernel.numbers import INF, ONE, ZERO


def well_formed(domain: Domain, *functions: Node) -> None:
    """Each input has one axis, every end is a real constant, and no span is empty."""
    names = {axis.name for axis in domain}
    require(len(names) == len(domain), "a domain names a variable twice")
    require(all(f.inputs <= names for f in functions), "the domain lacks a variable")
    for axis in domain:
        variable(axis.name)
        require(len(axis.spans) > 0, "a variable has no values")
        for span in axis.spans:
            for end in (span.lower, span.upper):
                if end is not None:
                    require(not end.inputs, "the end of a span is not a constant")
                    constants.sign(end * 0)
                    whole = end.rational is not None and end.rational.q == 1
                    require(whole or not span.integer, "a range of integers has another end")
            closed = not (span.lower_open or span.upper_open)
            require(closed or not span.integer, "a range of integers is closed")
            require(precedes(span.lower, span.upper, not closed), "a span is empty")


def precedes(a: Node | None, b: Node | None, strictly: bool = False) -> bool:
    """Whether a <= b, or a < b; None is -inf on the left and +inf on the right."""
    if a is None or b is None:
        return True
    if a.rational is not None and b.rational is not None:
        return a.rational < b.rational if strictly else a.rational <= b.rational
    return constants.sign(b - a) >= strictly


def in_span(point: Node, span: Span) -> bool:
    """True only if the constant belongs to the span."""
    return (
        (not span.integer or (point.rational is not None and point.rational.q == 1))
        and precedes(span.lower, point, span.lower_open)
        and precedes(point, span.upper, span.upper_open)
    )


def in_domain(point: dict[str, Node], domain: Domain) -> bool:
    return all(
        axis.name in point and any(in_span(point[axis.name], span) for span in axis.spans)
        for axis in domain
    )


def of_box(box: Box) -> Domain:
    """The domain with the same points as a box."""
    return tuple(Axis(name, (Span.of(side),)) for name, side in box.items())


def covered(span: Span, parts: list[Span]) -> bool:
    """True only if the parts, taken in the order given, hold every member of the span."""
    reach, missing = span.lower, not span.lower_open  # Members below `reach` are covered.
    for part in parts:
        spend(4)
        if part.integer and not span.integer:
            continue
        if part.lower is not None and (
            reach is None or not precedes(part.lower, reach, part.lower_open and missing)
        ):
            continue
        if part.upper is None:
            return True
        if precedes(reach, part.upper, strictly=part.upper_open):
            reach, missing = part.upper, part.upper_open
            if span.integer and not missing and reach.rational is not None:
                reach, missing = constant(fmpq(reach.rational.floor() + 1)), True
        if None not in (reach, span.upper) and precedes(
            span.upper, reach, missing and not span.upper_open
        ):
            return True
    return False


def chart(f: Node, domain: Domain) -> tuple[Node, Box, dict[str, Node]]:
    """A function g on a rational box that takes every value that f takes on the domain.

    Each axis must be one span. Where an end is irrational, the input x is replaced by
    a + (b - a)x, a + x or b + x; these replacements are returned too.
    """
    sides, change = {}, {}
    for axis in domain:
        require(len(axis.spans) == 1, "a chart needs one span for each variable")
        (span,), x = axis.spans, variable(axis.name)
        a, b = span.lower, span.upper
        lower, upper = -INF if a is None else a.rational, INF if b is None else b.rational
        if lower is None or upper is None:
            lower, upper = -INF if a is None else ZERO, INF if b is None else ZERO
            if a is not None and b is not None:
                change[axis.name], upper = a + (b - a) * x, ONE
            else:
                change[axis.name] = (a or b or x) + x
        sides[axis.name] = Interval(lower, upper, span.lower_open, span.upper_open)
    return substitute(f, change) if change else f, Box(sides), change
