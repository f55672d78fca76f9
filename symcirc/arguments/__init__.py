"""Proofs for all values of some parameters, step by step."""

from symcirc.arguments import cite
from symcirc.arguments.argument import Argument
from symcirc.arguments.steps import Gap, Step
from symcirc.arguments.sums import exchange, pick_out, split, swap
from symcirc.arguments.terms import (
    between,
    ceil,
    delta,
    floor,
    is_integer,
    power,
    product_of,
    sum_of,
)

__all__ = [
    "Argument",
    "Gap",
    "Step",
    "between",
    "ceil",
    "cite",
    "delta",
    "exchange",
    "floor",
    "is_integer",
    "pick_out",
    "power",
    "product_of",
    "split",
    "sum_of",
    "swap",
]
