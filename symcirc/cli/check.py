"""``symcirc check``"""

import sys
from typing import Any

import click

from symcirc.cli import _shared as shared
from symcirc.kernel.certificate import check
from symcirc.kernel.errors import InvalidCertificate, SymcircError

_EXIT = {**shared.EXIT, "unreadable": shared.BAD_INPUT, "invalid": shared.INVALID}


def _report(path: str) -> dict[str, Any]:
    try:
        certificate = check(path)
    except SymcircError as error:
        verdict = "invalid" if isinstance(error, InvalidCertificate) else "unreadable"
        return {"file": path, "verdict": verdict, "error": str(error)}
    return {"file": path, **shared.described(certificate), "sha256": certificate.digest}


def _line(report: dict[str, Any]) -> str:
    if "error" in report:
        return f"{report['verdict']}: {report['error']}"
    notes = [*report["remarks"], *(f"cites {name}" for name in report["cited"])]
    head = f"{report['file']}: {report['verdict']} ({report['scope']}): {report['claim']}"
    return "; ".join((head, *notes))


@click.command()
@click.argument("files", nargs=-1, required=True)
@shared.jobs_option
@shared.json_option
def command(files: tuple[str, ...], jobs: int, as_json: bool) -> None:
    """Replay certificates. The exit code is the highest over all FILES."""
    with shared.workers(jobs) as executor:
        reports = list((executor.map if executor else map)(_report, files))
    shared.show(as_json, reports[0] if len(files) == 1 else reports, "\n".join(map(_line, reports)))
    sys.exit(max(_EXIT[report["verdict"]] for report in reports))
