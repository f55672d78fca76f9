"""The one input of a function, and its domain, as users give them."""

from symcirc.formats import values
from symcirc.kernel.claims import Axis
from symcirc.kernel.errors import InputError
from symcirc.kernel.graph import Node
from symcirc.kernel.interval import Interval
from symcirc.kernel.numbers import INF, Extended


def axis(f: Node, domain: values.DomainLike) -> Axis:
    """The values of the only input of f."""
    axes = values.domain(domain, f.inputs or ("x",))
    if len(axes) != 1:
        raise InputError(f"expected one input, not {', '.join(one.name for one in axes[:8])}")
    return axes[0]


def rational_interval(f: Node, domain: values.DomainLike) -> tuple[str, Interval]:
    """The only input of f, and one interval of its values, with rational or infinite ends."""
    only = axis(f, domain)
    span, *others = only.spans
    if others or span.integer:
        raise InputError(f"the domain must be one interval of real numbers, not {only}")

    def end(node: Node | None, otherwise: Extended) -> Extended:
        return otherwise if node is None else values.number(node)

    lower, upper = end(span.lower, -INF), end(span.upper, INF)
    return only.name, Interval(lower, upper, span.lower_open, span.upper_open)
