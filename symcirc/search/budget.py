"""What a search may spend, and how it reports. Budgets count cells, so results repeat anywhere."""

from collections.abc import Callable
from concurrent.futures import Executor
from dataclasses import dataclass

from symcirc.kernel.interval import Box


@dataclass(frozen=True)
class Stall:
    """Where a search gave up, and why."""

    where: Box
    why: str

    def __str__(self) -> str:
        return f"{self.why} ({self.where.rounded()})" if self.where else self.why


@dataclass
class Budget:
    """The cells that are left, and the most bits of working precision."""

    cells: int
    precision: int = 1 << 14
    executor: Executor | None = None
    watch: Callable[[int], object] | None = None  # told of the cells spent, for a progress display
    interrupted: bool = False  # set by Ctrl-C: return the best result so far
    whole: "Budget | None" = None  # the budget of which this is a portion

    def spend(self, cells: int = 1) -> bool:
        """Count work about to be done, and say whether it may be."""
        if self.cells <= 0 or self.interrupted:
            return False
        if self.whole and not self.whole.spend(cells):
            self.interrupted = self.whole.interrupted
            return False
        self.cells -= cells
        if self.watch:
            self.watch(cells)
        return True

    def portion(self, cells: int) -> "Budget":
        """A smaller budget for a side question, charged to this one."""
        return Budget(min(cells, self.cells), self.precision, whole=self)

    @property
    def why(self) -> str:
        return "interrupted" if self.interrupted else "the budget of cells ran out"
