"""The value of a function at one point."""

from collections.abc import Mapping
from contextlib import suppress

from symcirc.kernel import constants
from symcirc.kernel.claims import Value
from symcirc.kernel.errors import InputError, LimitError, Rejected
from symcirc.kernel.evaluate import Intervals
from symcirc.kernel.facts import Fact
from symcirc.kernel.graph import Node, substitute
from symcirc.kernel.interval import Interval
from symcirc.kernel.limits import PRECISION
from symcirc.kernel.numbers import ZERO, exact, power_of_two, working
from symcirc.kernel.rules.enclose import exact_value


def is_sharp(values: Interval, bits: int) -> bool:
    """Whether the ends agree to `bits` bits."""
    return values.is_bounded and 2 * values.radius <= exact(abs(values).lower) * power_of_two(-bits)


def enclose(f: Node, point: Mapping[str, Node], bits: int) -> Interval:
    """f at a point, to `bits` bits unless the value cannot be told from zero."""
    PRECISION.check(2 * bits)
    place = ", ".join(f"{name} = {value}" for name, value in list(point.items())[:8])
    best: Interval | None = None
    precision, failure = bits + 32, ""
    with suppress(LimitError):  # An exact value that is too long to hold is only enclosed.
        f, point = substitute(f, point), {}
    if f.rational is not None:
        return Interval.point(f.rational)
    while precision <= min(PRECISION.most, 4 * bits + (1 << 15)):
        try:
            with working(precision):
                best = Intervals({n: Intervals({}).walk(v) for n, v in point.items()}).walk(f)
                if is_sharp(best, bits):
                    return best
        except Rejected as error:
            failure = str(error)
        precision *= 2
    if best is None:
        raise InputError(f"no value at {place or 'all'}: {failure}")
    try:
        return Interval.point(ZERO) if not point and constants.sign(f) == 0 else best
    except Rejected:
        return best


def sharp_value(f: Node, point: dict[str, Node], bits: int) -> Fact[Value]:
    """The value at a point, with its sign, to `bits` bits if that can be had."""
    for precision in (2 * bits + 64, 8 * bits + 512, 8 * bits + 8192):
        fact = exact_value(f, tuple(point.items()), precision)
        if fact.claim.values.is_point or is_sharp(fact.claim.values, bits):
            break
    return fact
