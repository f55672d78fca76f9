"""``symcirc prove``"""

import sys

import click

import symcirc as sc
from symcirc.cli import _shared as shared


@click.command(context_settings=shared.FORMULAS)
@click.argument("claim")
@shared.on_option
@click.option("--given", multiple=True, metavar="CLAIM", help="A hypothesis.")
@shared.cells_option
@shared.jobs_option
@shared.save_option
@shared.json_option
def command(
    claim: str,
    on: tuple[str, ...],
    given: tuple[str, ...],
    cells: int | None,
    jobs: int,
    save: str | None,
    as_json: bool,
) -> None:
    """Prove or refute a CLAIM such as "sin(x) <= x"."""
    with shared.workers(jobs) as executor:
        proof = sc.prove(claim, shared.domain(on), given=given, cells=cells, executor=executor)
    data = {
        **shared.described(proof.certificate),
        "counterexample": proof.counterexample,
        "enclosure": proof.enclosure,
        "stalled": proof.stalled,
    }
    shared.show(as_json, data, str(proof))
    if save:
        proof.certificate.save(save)
    sys.exit(shared.EXIT[proof.verdict])
