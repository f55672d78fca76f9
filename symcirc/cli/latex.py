"""``symcirc latex``."""

import click

from symcirc.cli._shared import json_option, show
from symcirc.kernel.certificate import check
from symcirc.paper.appendix import latex


@click.command("latex")
@click.argument("file")
@click.option("--standalone", is_flag=True, help="Print a whole document, not a fragment.")
@json_option
def command(file: str, standalone: bool, as_json: bool) -> None:
    """Recheck a certificate, and print it as LaTeX for an appendix.

    The exit code is 0 whatever the verdict, which is part of the text.
    """
    certificate = check(file)
    text = latex(certificate, standalone)
    show(as_json, {"verdict": certificate.verdict, "latex": text}, text.rstrip())
