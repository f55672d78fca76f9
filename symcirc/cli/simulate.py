"""``symcirc simulate``"""

import click

import symcirc as sc
from symcirc.cli import _shared as shared
from symcirc.kernel.numbers import decimal, exact, magnitude


@click.command(context_settings=shared.FORMULAS)
@click.argument("f")
@click.option(
    "--gate",
    default="sigmoid",
    show_default=True,
    help='The gate to build from: "spline", a name, or a formula in x such as "1/x".',
)
@shared.on_option
@click.option("--bits", default=16, show_default=True, help="The error is at most 2^-BITS.")
@click.option("--circuit", "circuit_file", metavar="FILE", help="Write the circuit here, as JSON.")
@shared.output_option
@shared.save_option
@shared.json_option
def command(
    f: str,
    gate: str,
    on: tuple[str, ...],
    bits: int,
    circuit_file: str | None,
    output: int | None,
    save: str | None,
    as_json: bool,
) -> None:
    """Rebuild F from one kind of gate. F is a formula, or a .json, .onnx or .npz file.

    Without --on, every input ranges over [-1, 1].
    """
    result = sc.simulate(shared.function(f, output), gate, shared.domain(on) or (-1, 1), bits)
    circuit, bound = result.circuit, exact(result.lipschitz_bound.upper)
    if circuit_file:
        circuit.save(circuit_file)
    if save:
        result.certificate.save(save)
    data = {
        **shared.described(result.certificate),
        "error": result.error,
        "size": circuit.size,
        "depth": circuit.depth,
        "log_size": circuit.log_size,
        "lipschitz_bound": bound,
    }
    text = (
        f"proved: error <= {decimal(result.error, 3, up=True)} <= 2^-{bits}; size {circuit.size}, "
        f"depth {circuit.depth}, logarithmic size {circuit.log_size}, "
        f"Lipschitz-bound 2^{magnitude(bound) + 1}"
    )
    shared.show(as_json, data, text)
