"""Run benchmarks and print Markdown tables: ``python -m tests.benchmarks [AREA ...]``."""

import importlib
import sys
from pathlib import Path

AREAS = sorted(
    path.stem.removeprefix("bench_") for path in Path(__file__).parent.glob("bench_*.py")
)

for area in sys.argv[1:] or AREAS:
    print(f"\n## {area}\n\n| Job | Interface | symcirc (s) | Peer | Peer (s) | Ratio |")
    print("|---|---|--:|---|--:|--:|")
    for row in importlib.import_module(f"tests.benchmarks.bench_{area}").rows():
        theirs = f"{row.theirs:.3g} | {row.theirs / row.ours:.1f}x" if row.theirs else " | "
        print(
            f"| {row.job} | {row.interface} | {row.ours:.3g} | {row.peer} | {theirs} |", flush=True
        )
