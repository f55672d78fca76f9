"""``symcirc minimax``"""

import sys

import click

import symcirc as sc
from symcirc.cli import _shared


@click.command(context_settings=_shared.FORMULAS)
@click.argument("function")
@click.option("--degree", type=int, required=True, help="The largest degree allowed.")
@_shared.on_option
@click.option("--bits", type=int, default=20, show_default=True, help="Accuracy of the error.")
@_shared.output_option
@_shared.save_option
@_shared.json_option
def command(
    function: str,
    degree: int,
    on: tuple[str, ...],
    bits: int,
    output: int | None,
    save: str | None,
    as_json: bool,
) -> None:
    """Find the polynomial closest to FUNCTION, and prove that none is closer.

    FUNCTION is a formula, or a file that holds a circuit. The domain is [-1, 1] unless given.
    """
    f = _shared.function(function, output)
    best = sc.best_polynomial(f, degree, _shared.domain(on) or (-1, 1), bits)
    if save:
        best.certificate.save(save)
    data = {
        "lower": best.lower,
        "upper": best.upper,
        "coefficients": best.coefficients,
        "reference": best.reference,
        "stalled": best.stalled,
    }
    (name,) = best.polynomial.inputs
    rows = (f"{name}^{k}: {c}" for k, c in enumerate(best.coefficients) if c)
    _shared.show(as_json, data, "\n".join([str(best), *rows]))
    sys.exit(_shared.EXIT["undecided" if best.stalled else "proved"])
