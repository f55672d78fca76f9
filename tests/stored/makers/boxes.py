"""Several inputs, and exported networks."""

from pathlib import Path
from tempfile import TemporaryDirectory

import symcirc as sc

UNIT = (-1, 1)


def certificates():
    yield "split-floats", sc.supnorm("tanh(x + y/3) - relu(x - y)*cos(2*y)", 1, UNIT, bits=8)
    yield "split-jump", sc.supnorm("threshold(x - y/3)*(2 - x - y^2)", domain=UNIT, bits=4)
    yield "split-balls", sc.supnorm("2^60*(exp(x*y/2^60) - 1) - x^2", domain=UNIT, bits=8)
    yield "ridge", sc.supnorm("sin(3*x + 2*y)/(4 + 3*x + 2*y)", domain=(0, 1), bits=8)
    yield "monotone", sc.prove("sin(x) <= x + y*exp(x)", domain=(0, 1))
    yield "convex", sc.prove("exp(x) + exp(y) >= 2 + x + y", domain=UNIT)
    with TemporaryDirectory() as folder:
        yield (
            "rounded",
            sc.to_onnx("x*tanh(x/3 - y/7) + abs(y - 0.1)", Path(folder, "a.onnx"), UNIT),
        )
