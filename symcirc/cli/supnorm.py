"""``symcirc supnorm``"""

import sys

import click

import symcirc as sc
from symcirc.cli import _shared as shared


@click.command(context_settings=shared.FORMULAS)
@click.argument("f")
@click.argument("g", default="0")
@shared.on_option
@click.option("--bits", default=20, show_default=True, help="The relative accuracy.")
@click.option("--relative", is_flag=True, help="Bound |F - G| / |G|.")
@shared.output_option
@shared.cells_option
@shared.jobs_option
@shared.save_option
@shared.json_option
def command(
    f: str,
    g: str,
    on: tuple[str, ...],
    bits: int,
    relative: bool,
    output: int | None,
    cells: int | None,
    jobs: int,
    save: str | None,
    as_json: bool,
) -> None:
    """Certify the supremum of |F - G|. Each is a formula, or a .json, .onnx or .npz file."""
    measure = sc.relative_error if relative else sc.supnorm
    first, second = shared.function(f, output), shared.function(g, output)
    with shared.workers(jobs) as executor:
        result = measure(first, second, shared.domain(on), bits, cells=cells, executor=executor)
    data = {
        **shared.described(result.certificate),
        "verdict": "undecided" if result.stalled else "proved",
        "lower": result.lower,
        "upper": result.upper,
        "at": result.at,
        "stalled": result.stalled,
    }
    shared.show(as_json, data, "; ".join((str(result), *result.certificate.remarks)))
    if save:
        result.certificate.save(save)
    sys.exit(shared.EXIT[str(data["verdict"])])
