"""The Lipschitz-bound of a circuit (DasGupta and Schnitger, Definition 1.2)."""

from flint import fmpq

from symcirc.kernel import measure
from symcirc.kernel.claims import Enclosure, Measure, Phrase, Subject
from symcirc.kernel.facts import Fact, rule
from symcirc.kernel.graph import Node, constant
from symcirc.kernel.numbers import round_up, working
from symcirc.kernel.survey import Region, Survey


class LipschitzBound(Subject, frozen=True):
    """The least L that bounds three things.

    They are the numerators and denominators of the weights, the thresholds and the coefficients
    of polynomial and spline gates; the value of each gate; and the Lipschitz constant of each
    gate within distance 1 of each input that it receives. The sink applies no gate.
    """

    f: Node
    region: Region

    @property
    def label(self) -> str:
        return "Lipschitz-bound"

    def phrase(self) -> Phrase:
        return "the least Lipschitz-bound of ", self.f, self.region

    def given(self, steady: fmpq) -> Measure:
        """The measure, from a bound on the values and the Lipschitz constants of the gates."""
        height = fmpq(measure.height(self.f))
        return Measure(self, constant(height), constant(max(height, round_up(steady, 32))))


@rule
def bound(
    f: Node,
    region: Region,
    precision: int,
    known: tuple[Fact[Enclosure], ...] = (),
    gates: tuple[Fact[Enclosure], ...] = (),
) -> Measure:
    """The Lipschitz-bound of a circuit without products, box by box in interval arithmetic.

    A node that is the subject of one of `known` on the whole box takes its range from there. Each
    gate must be defined, and free of jumps, within 1 of the range of its input. Its values on the
    range, and its derivative on the wider one, are enclosed by interval arithmetic, or by those of
    `gates` that cover them. The largest numerator or denominator is a lower bound.
    """
    region.require_inputs(f)
    with working(precision), region.allowance(f, more=lambda: len({*known, *gates})):
        steady = max(Survey(box, known, gates).steady_throughout(f) for box in region.boxes)
    return LipschitzBound(f, region).given(steady)
