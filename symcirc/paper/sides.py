"""The values of the two sides of a comparison, for a reader."""

from collections.abc import Mapping
from dataclasses import dataclass

from flint import fmpq

from symcirc.formats.wording import short
from symcirc.kernel.claims import Claim, Comparison, Measure, Refuted, Relation, Sign, Undecided
from symcirc.kernel.errors import SymcircError
from symcirc.kernel.evaluate import Intervals
from symcirc.kernel.graph import Node, substitute
from symcirc.kernel.interval import Interval
from symcirc.kernel.numbers import INF, working
from symcirc.kernel.rules.bound import Counterexample


@dataclass(frozen=True)
class Sides:
    """Enclosures of both sides, and the sign that is claimed between them."""

    left: Interval
    sign: Sign
    right: Interval

    @classmethod
    def of(cls, claim: Claim) -> "Sides | None":
        """The sides of a comparison, or of a refuted inequality at its counterexample."""
        stated = claim.claim if isinstance(claim, Refuted | Undecided) else claim
        evidence = claim.because if isinstance(claim, Refuted) else stated
        relation = getattr(stated, "relation", None)
        if not isinstance(relation, Relation):
            return None
        known: dict[str, Measure | Node] = dict(
            evidence.where if isinstance(evidence, Comparison) else point(evidence)
        )
        left, right = enclosure(relation.left, known), enclosure(relation.right, known)
        return None if left is None or right is None else cls(left, relation.sign, right)

    @property
    def ratio(self) -> fmpq | None:
        """For an inequality of positive numbers, a lower bound on larger side over smaller."""
        if self.sign[0] not in "<>":
            return None
        small, large = (self.left, self.right)[:: 1 if self.sign[0] == "<" else -1]
        if isinstance(small.upper, fmpq) and isinstance(large.lower, fmpq) and small.upper > 0:
            return large.lower / small.upper if large.lower > 0 else None
        return None

    def vacuous(self, trivial: Node | None) -> bool:
        """Whether the bound on the right is no better than a trivial one."""
        if trivial is None or self.sign[0] not in "<>" or not (free := enclosure(trivial, {})):
            return False
        return self.right.above(free.upper) if self.sign[0] == "<" else self.right.below(free.lower)

    @property
    def printed(self) -> tuple[str, str]:
        """Both sides, with more digits if it takes more to tell them apart."""
        for digits in (5, 9, 14):
            left, right = short(self.left, digits), short(self.right, digits)
            if left != right:
                return left, right
        return short(self.left), short(self.right)

    def __str__(self) -> str:
        return f" {self.sign} ".join(self.printed)


def of_constants(claim: Claim) -> bool:
    """Whether the kernel measured nothing, and only compared numbers that the author supplied."""
    shown = claim.because if isinstance(claim, Refuted) else claim
    return isinstance(shown, Comparison) and not shown.where


def point(claim: Claim) -> tuple[tuple[str, Node], ...]:
    """The coordinates of a counterexample."""
    return claim.value.point if isinstance(claim, Counterexample) else ()


def enclosure(f: Node, known: Mapping[str, Measure | Node]) -> Interval | None:
    """The value of a formula in measured numbers and constants."""
    exact = {name: v for name, v in known.items() if isinstance(v, Node)}
    measures = {name: v for name, v in known.items() if isinstance(v, Measure)}
    exact |= {n: m.lower for n, m in measures.items() if m.lower and m.lower is m.upper}
    try:
        f = substitute(f, exact)
        if f.rational is not None:
            return Interval.point(f.rational)
        with working(256):
            box = {
                name: Interval(
                    Intervals({}).walk(m.lower).lower if m.lower else -INF,
                    Intervals({}).walk(m.upper).upper if m.upper else INF,
                )
                for name, m in measures.items()
            }
            return Intervals(box).walk(f)
    except SymcircError:
        return None
