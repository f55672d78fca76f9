"""The gate functions. Each is defined in one place: domain, enclosure, series and derivative."""

from symcirc.kernel.gates.algebraic import Algebraic, AlgebraicSpline
from symcirc.kernel.gates.base import KINDS, Gate
from symcirc.kernel.gates.circular import ASIN, ATAN, COS, PI, SIN, TAN
from symcirc.kernel.gates.exponential import EXP, FACTORIAL, LN, LOG2
from symcirc.kernel.gates.formula import Formula, gate_of
from symcirc.kernel.gates.piecewise import (
    ABS,
    RELU,
    SIGNUM,
    THRESHOLD,
    Polynomial,
    TwoPiece,
    maximum,
    minimum,
    polynomial,
)
from symcirc.kernel.gates.power import Power
from symcirc.kernel.gates.remainder import Remainder
from symcirc.kernel.gates.sigmoidal import ERF, SIGMOID, TANH
from symcirc.kernel.gates.symbolic import FLOOR

NAMED: dict[str, Gate] = {
    gate.name: gate
    for family in (
        (EXP, LN, LOG2, FACTORIAL),
        (SIGMOID, TANH, ERF),
        (SIN, COS, TAN, ASIN, ATAN),
        (RELU, ABS, THRESHOLD, SIGNUM),
    )
    for gate in family
}

__all__ = [
    "ABS",
    "ASIN",
    "ATAN",
    "COS",
    "ERF",
    "EXP",
    "FACTORIAL",
    "FLOOR",
    "KINDS",
    "LN",
    "LOG2",
    "NAMED",
    "PI",
    "RELU",
    "SIGMOID",
    "SIGNUM",
    "SIN",
    "TAN",
    "TANH",
    "THRESHOLD",
    "Algebraic",
    "AlgebraicSpline",
    "Formula",
    "Gate",
    "Polynomial",
    "Power",
    "Remainder",
    "TwoPiece",
    "gate_of",
    "maximum",
    "minimum",
    "polynomial",
]
