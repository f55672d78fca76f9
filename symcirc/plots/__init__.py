"""Pictures, drawn from exact values and enclosures. Each call returns a matplotlib figure.

Floating point gives only noise on a circuit whose weights have hundreds of bits, so a number
becomes a float only once it is known well enough to be drawn.
"""

from symcirc.plots.canvas import svg
from symcirc.plots.charts import growth, rates, spectrum
from symcirc.plots.curves import error_curve, functions, spline
from symcirc.plots.diagrams import circuit, tree

__all__ = [
    "circuit",
    "error_curve",
    "functions",
    "growth",
    "rates",
    "spectrum",
    "spline",
    "svg",
    "tree",
]
