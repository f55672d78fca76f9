"""Run benchmarks and print the manual's tables: ``python -m tests.benchmarks [AREA ...]``."""

import importlib
import sys

AREAS = {
    "supnorm": "Sup norms",
    "core": "Circuits, claims and the command line",
    "boxes": "Several inputs and networks",
    "approximation": "Best polynomials, spline approximants and integrals",
    "exact": "Flattening, roots and linear systems",
    "compiler": "The compiler",
    "boolean": "Boolean functions",
    "variation": "Variation",
    "arguments": "Theorems for all values",
    "site": "pytest, Sphinx and pictures",
    "workers": "Two processes",
}

for area in sys.argv[1:] or AREAS:
    print(f"{AREAS[area]}\n{'-' * len(AREAS[area])}\n\n.. csv-table::\n   :delim: ;")
    print("   :header-rows: 1\n\n   Job; Interface; symcirc (s); Peer; Peer (s); Ratio")
    for row in importlib.import_module(f"tests.benchmarks.bench_{area}").rows():
        theirs = f"{row.theirs:.3g}; {row.theirs / row.ours:.1f}" if row.theirs else ";"
        job = row.job.replace("|", r"\|").replace(";", ",")
        print(f"   {job}; {row.interface}; {row.ours:.3g}; {row.peer}; {theirs}", flush=True)
    print()
