"""Random formulas, and their values from mpmath, which shares no arithmetic with the kernel."""

from fractions import Fraction

import mpmath
from flint import fmpq

FUNCTIONS = {
    "exp": mpmath.exp,
    "ln": mpmath.log,
    "log2": lambda u: mpmath.log(u, 2),
    "factorial": mpmath.factorial,
    "sigmoid": lambda u: 1 / (1 + mpmath.exp(-u)),
    "tanh": mpmath.tanh,
    "erf": mpmath.erf,
    "sin": mpmath.sin,
    "cos": mpmath.cos,
    "tan": mpmath.tan,
    "asin": mpmath.asin,
    "atan": mpmath.atan,
    "sqrt": mpmath.sqrt,
    "relu": lambda u: max(u, 0),
    "abs": abs,
    "threshold": lambda u: int(u >= 0),
    "signum": lambda u: 1 if u >= 0 else -1,
}
SMOOTH = ("sigmoid", "tanh", "erf", "sin", "cos", "atan", "exp")
KINKED = (*SMOOTH, "relu", "abs")
PRECISION = 700


def real(number):
    return mpmath.mpf(int(number.numerator)) / int(number.denominator)


def rational(value):
    sign, mantissa, exponent, _ = mpmath.mpf(value)._mpf_
    return fmpq(int(mantissa) * (-1) ** sign) * fmpq(2) ** int(exponent)


def holds(values, true):
    """Whether a finite enclosure holds an mpmath value, up to mpmath's own rounding."""
    assert values.is_bounded
    with mpmath.workprec(PRECISION):
        room = (1 + abs(true)) * mpmath.mpf(2) ** (100 - PRECISION)
        return real(values.lower) - room <= true <= real(values.upper) + room


def random_function(rng, depth=2, gates=KINKED):
    """A formula in x that is defined everywhere, and the same function over mpmath."""
    w, t = Fraction(rng.randint(-24, 24) or 1, 8), Fraction(rng.randint(-16, 16), 12)
    if depth == 0:
        return f"(({w})*x + ({t}))", lambda x: real(w) * x + real(t)
    (a, f), (b, g) = (random_function(rng, rng.randint(0, depth - 1), gates) for _ in "ab")
    name = rng.choice(gates)
    if name == "exp":
        a, f = f"sin({a})", lambda x, inner=f: mpmath.sin(inner(x))
    gate = FUNCTIONS[name]
    return rng.choice(
        [
            (f"(({w})*{name}({a}) + {b})", lambda x: real(w) * gate(f(x)) + g(x)),
            (f"({name}({a}) * {b})", lambda x: gate(f(x)) * g(x)),
            (f"({name}({a}) / (1 + {b}^2))", lambda x: gate(f(x)) / (1 + g(x) ** 2)),
            (
                f"({name}({a}) - ln(2 + sin({b})))",
                lambda x: gate(f(x)) - mpmath.log(2 + mpmath.sin(g(x))),
            ),
            (f"({name}({a}) * sqrt(1 + {b}^2))", lambda x: gate(f(x)) * mpmath.sqrt(1 + g(x) ** 2)),
        ]
    )


def value(function, x):
    with mpmath.workprec(PRECISION):
        return function(real(x))
