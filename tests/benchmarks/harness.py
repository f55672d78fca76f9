"""Timing ours and a peer side by side. Each ``bench_*.py`` yields `Row`s from ``rows()``."""

import resource
import time
from dataclasses import dataclass


@dataclass
class Row:
    job: str
    interface: str  # library, command line, pytest or Sphinx
    ours: float  # CPU seconds
    peer: str = ""
    theirs: float | None = None


def _used():
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def cpu(job, repeat=5, patience=1.0):
    """The median CPU seconds of a call, children included. Slow jobs run once."""
    times = []
    while len(times) < repeat and sum(times) < patience:
        start = _used()
        job()
        times.append(_used() - start)
    return sorted(times)[len(times) // 2]
