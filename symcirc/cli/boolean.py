"""``symcirc boolean``."""

from collections.abc import Iterator
from typing import Any

import click
import numpy as np
from flint import fmpq

import symcirc as sc
from symcirc.boolean.measured import approximately
from symcirc.boolean.rates import Methods
from symcirc.cli._shared import jobs_option, json_option, save_option, show, workers
from symcirc.kernel import walsh
from symcirc.kernel.rules.compare import both

LISTED = 16  # coefficients that the text shows


@click.command()
@click.argument("file")
@click.option("--signs", is_flag=True, help="Turn the values 0 and 1 into +1 and -1.")
@click.option(
    "--units",
    "budgets",
    type=click.IntRange(0),
    multiple=True,
    metavar="N",
    help="A budget of perceptrons; may be repeated. By default 1, 2, 4, 8 and 16.",
)
@click.option("--no-variation", is_flag=True, help="Skip the variation, which is slow at d = 7.")
@jobs_option
@save_option
@json_option
def command(
    file: str,
    signs: bool,
    budgets: tuple[int, ...],
    no_variation: bool,
    jobs: int,
    save: str | None,
    as_json: bool,
) -> None:
    """Print the spectrum, norms, variation and rates of a truth table.

    FILE lists the 2^d values, with x0 as the lowest bit of the index, or has one row for each
    point: its bits, and then its value. Values are taken as they stand.
    """
    f = sc.BooleanFunction.read(file)
    f = f.signs() if signs else f
    norms = {"l1": f.norm(1), "l2": f.norm(2), "maximum": f.norm("inf")}
    norms["spectral"] = f.spectral_norm()
    results: list[Any] = list(norms.values())
    data: dict[str, Any] = {"d": f.d, "walsh": f.walsh().tolist() if as_json else None}
    data["norms"] = {name: norm.value for name, norm in norms.items()}
    if f.is_signs:
        data |= {"nonlinearity": f.nonlinearity(), "bent": f.is_bent()}
    if not no_variation:
        with workers(jobs) as executor:
            results.append(v := f.variation(executor=executor))
        data["variation"] = {"lower": v.lower, "upper": v.upper}
    methods = Methods(f, v if not no_variation and f.d <= 7 else None)
    data["rates"] = []
    for n in budgets or (1, 2, 4, 8, 16):
        results.append(network := methods.within(n, "l2"))
        data["rates"].append(
            {
                "budget": n,
                "units": int(float(network.units)),
                "method": network.method,
                "l2_error": network.l2_error.value,
                "max_error": network.max_error.value,
                "bound": network.bound,
                "bound_norm": str(network.norm),
            }
        )
    if save:
        sc.Certificate(both(tuple(part for r in results for part in _parts(r)))).save(save)
    show(as_json, data, "" if as_json else "\n".join(_lines(f, data)))


def _parts(result: Any) -> tuple[Any, ...]:
    fact = result.certificate.fact
    return tuple(fact.premises) if fact.rule == "compare.both" else (fact,)


def _number(value: Any) -> str:
    """Exactly if that is short, and with a decimal unless it is whole."""
    if isinstance(value, fmpq) and value.q == 1:
        return str(value)
    rough = f"about {approximately(value, 7)}"
    return f"{value} ({rough})" if len(str(value)) <= 70 else rough


def _spectrum(f: "sc.BooleanFunction") -> Iterator[str]:
    sums = f.walsh()
    if len(sums) <= 2 * LISTED:
        yield f"Walsh spectrum  {' '.join(map(str, sums))}"
        return
    sizes = walsh.absolute(sums.numerators)
    yield f"Walsh spectrum  {np.count_nonzero(sizes):,} sums other than 0; the largest are"
    for u in np.argsort(-sizes, kind="stable")[:LISTED].tolist():
        if sums[u]:
            names = " ".join(name for i, name in enumerate(f.inputs) if u >> i & 1)
            yield f"  {sums[u]!s:>12}  {names or 'constant'}"


def _lines(f: "sc.BooleanFunction", data: dict[str, Any]) -> Iterator[str]:
    yield f"variables       {f.d}"
    yield from _spectrum(f)
    for name, value in data["norms"].items():
        yield f"{name + ' norm':<16}{_number(value)}"
    if "bent" in data:
        yield f"nonlinearity    {data['nonlinearity']}{', bent' * data['bent']}"
    if "variation" in data:
        lower, upper = data["variation"].values()
        shown = _number(upper) if lower == upper else f"from {_number(lower)} to {_number(upper)}"
        yield f"variation       {shown}"
    yield "\nbudget  units    l2 error   max error       bound      method"
    for row in data["rates"]:
        figures = (f"{approximately(row[key]):>12}" for key in ("l2_error", "max_error", "bound"))
        norm = "l2 " if row["bound_norm"] == "2" else "max"
        yield f"{row['budget']:>6}{row['units']:>7}{''.join(figures)} {norm}  {row['method']}"
