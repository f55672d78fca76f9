"""What surrounds a search: its budget, Ctrl-C, and progress on a terminal."""

import signal
import sys
import threading
import time
from collections.abc import Iterator
from concurrent.futures import Executor
from contextlib import ExitStack, contextmanager

from symcirc.formats import values
from symcirc.kernel.claims import Domain
from symcirc.search.budget import Budget
from symcirc.search.ranges import default_cells

_QUIET = 1.5  # seconds before progress is shown


@contextmanager
def budgeted(
    domain: Domain, cells: int | None, executor: Executor | None, bits: int = 0
) -> Iterator[Budget]:
    """A budget that the first Ctrl-C ends. A second one raises as usual."""
    total = default_cells(domain) if cells is None else values.integer(cells, "cells", 1)
    budget = Budget(total, executor=executor)
    budget.precision += 4 * bits

    def interrupt(*_: object) -> None:
        budget.interrupted = True
        signal.signal(signal.SIGINT, signal.default_int_handler)

    with ExitStack() as stack:
        if threading.current_thread() is threading.main_thread():
            if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
                signal.signal(signal.SIGINT, interrupt)
                stack.callback(signal.signal, signal.SIGINT, signal.default_int_handler)
            if sys.stderr is not None and sys.stderr.isatty():
                _show_progress(budget, stack)
        yield budget


def _show_progress(budget: Budget, stack: ExitStack) -> None:
    start, total = time.monotonic(), budget.cells

    def wait(_: int) -> None:
        if time.monotonic() - start < _QUIET:
            return
        from rich.console import Console
        from rich.progress import Progress

        bar = stack.enter_context(Progress(console=Console(stderr=True), transient=True))
        task = bar.add_task("Budget used (Ctrl-C gives the best bound so far)", total=total)
        budget.watch = lambda _: bar.update(task, completed=total - budget.cells)

    budget.watch = wait
