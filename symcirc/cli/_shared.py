"""Options and output that the commands share."""

import json
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import Executor
from contextlib import contextmanager
from typing import Any

import click

import symcirc as sc
from symcirc.kernel.errors import InputError

BAD_INPUT, INVALID = 2, 4
EXIT = {"proved": 0, "refuted": 1, "undecided": 3}
FORMULAS = {"ignore_unknown_options": True}  # so that a formula may start with a minus sign

json_option = click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
save_option = click.option("-o", "save", metavar="FILE", help="Write the certificate here.")
output_option = click.option("--output", type=int, help="Which output of a network to use.")
cells_option = click.option("--cells", type=int, help="A budget other than the default.")
jobs_option = click.option(
    "--jobs", type=click.IntRange(1, 1024), default=1, help="Worker processes to use."
)
on_option = click.option(
    "--on",
    multiple=True,
    metavar="x=LO:HI",
    help="The values of a variable: x=0:1, x=(0,1], or n=4..inf for integers. "
    "Repeat a name for a union; leave it out for every input.",
)


def domain(on: Sequence[str]) -> Any:
    """The domain that the ``--on`` options describe."""
    ranges: dict[str, list[Any]] = {}
    for item in on:
        name, _, text = item.rpartition("=")
        if ".." in text:
            span: Any = sc.integers(*text.split("..", 1))
        elif text.count(":") == 1:
            span = tuple(text.split(":"))
        elif "," in text and text.strip()[0] in "[(" and text.strip()[-1] in "])":
            span = text
        else:
            raise InputError(f"--on {item}: write x=LO:HI, x=(LO,HI] or n=LO..HI")
        ranges.setdefault(name.strip(), []).append(span)
    if "" in ranges and len(ranges) > 1:
        raise InputError("--on: name the variable in every range, or in none")
    return ranges.get("", ranges or None)


def function(text: str, output: int | None = None) -> "sc.Circuit":
    """A formula, or the circuit in a file."""
    if text.lower().endswith((".onnx", ".npz")):
        return sc.load(text, output)
    if text.lower().endswith(".json"):
        return sc.load(text)
    return sc.parse(text)


@contextmanager
def workers(jobs: int) -> Iterator[Executor | None]:
    if jobs == 1:
        yield None
        return
    from concurrent.futures import ProcessPoolExecutor

    with ProcessPoolExecutor(jobs) as pool:
        yield pool


def described(certificate: "sc.Certificate") -> dict[str, Any]:
    return {
        "verdict": certificate.verdict,
        "scope": certificate.scope,
        "claim": str(certificate.claim),
        "cited": certificate.cited,
        "remarks": certificate.remarks,
    }


def show(as_json: bool, data: Mapping[str, Any] | Sequence[Any], text: str) -> None:
    """Print a result. In JSON, rationals are exact strings."""
    click.echo(json.dumps(data, default=str) if as_json else text)
