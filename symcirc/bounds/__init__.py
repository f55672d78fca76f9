"""Certified bounds on any function: claims, sup norms, ranges and Lipschitz constants."""

from symcirc.bounds.norms import (
    Bound,
    Extremes,
    SupNorm,
    extremes,
    lipschitz_constant,
    relative_error,
    supnorm,
)
from symcirc.bounds.proofs import Least, Proof, least, prove

__all__ = [
    "Bound",
    "Extremes",
    "Least",
    "Proof",
    "SupNorm",
    "extremes",
    "least",
    "lipschitz_constant",
    "prove",
    "relative_error",
    "supnorm",
]
