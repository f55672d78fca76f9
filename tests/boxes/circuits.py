"""Seeded random circuits in several inputs."""

import random

from flint import fmpq

import symcirc as sc

GATES = [
    *(sc.relu, sc.tanh, sc.sigmoid, sc.erf, sc.sin, sc.cos, sc.atan, abs, sc.threshold, sc.signum),
    lambda u: sc.exp(sc.sin(u)),
    lambda u: sc.ln(2 + sc.cos(u)) * sc.pi,
    lambda u: sc.log2(1 + abs(u)),
    lambda u: sc.sqrt(1 + u**2),
    lambda u: sc.asin(sc.tanh(u) / 2),
    lambda u: sc.tan(sc.sin(u)),
    lambda u: sc.sin(u) ** 70,
    sc.gate("x/(1 + x^2)"),
    sc.polynomial_gate(["1/3", -1, 0, "1/9"]),
    sc.spline_gate("1/2", [1, 1], ["5/4", 0, 1]),
]


def circuit(seed, inputs=2, size=5):
    """A circuit that reads all its inputs, and is defined everywhere."""
    draw = random.Random(seed)
    signals = list(sc.variables("x y z w"))[:inputs]

    def mix(parts):
        weights = [fmpq(draw.choice([-1, 1]) * draw.randint(1, 12), 7) for _ in parts]
        return sum(u * w for u, w in zip(parts, weights, strict=True)) + fmpq(
            draw.randint(-3, 3), 4
        )

    for _ in range(size):
        u = mix(draw.sample(signals, 2))
        signals.append(u * draw.choice(signals) if draw.random() < 0.2 else draw.choice(GATES)(u))
    return mix(signals)
