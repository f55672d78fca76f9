"""The ``symcirc`` command. Each subcommand is the `command` of a module here, loaded on use."""

import importlib
import pkgutil
import sys
from typing import Any

import click

from symcirc.kernel.errors import InvalidCertificate, SymcircError


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(m.name for m in pkgutil.iter_modules(__path__) if m.name[0] != "_")

    def get_command(self, ctx: click.Context, cmd_name: str) -> Any:
        if cmd_name not in self.list_commands(ctx):
            return None
        return importlib.import_module(f"{__name__}.{cmd_name}").command

    def invoke(self, ctx: click.Context) -> Any:
        from symcirc.cli._shared import BAD_INPUT, INVALID, show

        as_json = "--json" in ctx.args
        try:
            return super().invoke(ctx)
        except SymcircError as error:
            if as_json:
                show(True, {"error": str(error)}, "")
            click.echo(f"symcirc: {error}", err=True)
            sys.exit(INVALID if isinstance(error, InvalidCertificate) else BAD_INPUT)


@click.group(cls=_Commands)
@click.version_option(package_name="symcirc")
def main() -> None:
    """Machine-checked bounds on neural circuits.

    Exit codes: 0 proved, 1 refuted, 2 bad input, 3 undecided, 4 invalid certificate.
    """
