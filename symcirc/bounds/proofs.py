"""Proving and refuting claims."""

from collections.abc import Iterable
from concurrent.futures import Executor
from dataclasses import dataclass
from typing import Any, NoReturn

from flint import fmpq

from symcirc.bounds.norms import Point, point_of
from symcirc.bounds.running import budgeted
from symcirc.claims import Claim
from symcirc.formats import text, values
from symcirc.formats.notebook import Displayed
from symcirc.formats.values import DomainLike
from symcirc.kernel.certificate import Certificate
from symcirc.kernel.claims import ForAll, Refuted, Relation, Verdict
from symcirc.kernel.errors import InputError
from symcirc.kernel.interval import Interval
from symcirc.kernel.rules.bound import Counterexample
from symcirc.kernel.rules.compare import both
from symcirc.search.budget import Stall
from symcirc.search.decide import decide


@dataclass(frozen=True, repr=False)
class Proof(Displayed):
    """The outcome of `prove`.

    If it is undecided, ``stalled`` says where and why, and ``enclosure`` holds the best bounds
    found on the difference of the two sides.
    """

    certificate: Certificate
    stalled: Stall | None = None
    enclosure: Interval | None = None

    @property
    def verdict(self) -> Verdict:
        """``"proved"``, ``"refuted"`` or ``"undecided"``."""
        return self.certificate.verdict

    @property
    def scope(self) -> str:
        return self.certificate.scope

    @property
    def counterexample(self) -> Point | None:
        """The point at which a refuted claim fails."""
        claim = self.certificate.claim
        if isinstance(claim, Refuted) and isinstance(claim.because, Counterexample):
            return point_of(claim.because.value)
        return None

    def __bool__(self) -> NoReturn:
        raise InputError('a proof has three outcomes: compare its verdict with "proved"')

    def __str__(self) -> str:
        claim = self.certificate.claim
        if isinstance(claim, Refuted):
            return f"refuted: {claim.claim}, since {claim.because}"
        if self.verdict is Verdict.PROVED:
            return "; ".join((f"proved: {claim}", *self.certificate.remarks))
        best = f"; the margin lies in {self.enclosure.rounded()}" if self.enclosure else ""
        return f"undecided: {self.stalled or claim}{best}"

    def __repr__(self) -> str:
        return f"<{self}>"


def _relations(claim: Any) -> tuple[Relation, ...]:
    if isinstance(claim, str):
        return text.relations(claim)
    if isinstance(claim, Claim) and not claim.measures:
        return (claim.relation,)
    if hasattr(claim, "rel_op"):  # a SymPy relation
        return (Relation(values.function(claim.lhs), claim.rel_op, values.function(claim.rhs)),)
    raise InputError(f'a claim is a comparison such as "sin(x) <= x", not {type(claim).__name__}')


def prove(
    claim: Any,
    domain: DomainLike = None,
    *,
    given: Any = (),
    cells: int | None = None,
    executor: Executor | None = None,
) -> Proof:
    """Prove or refute a claim at every point of a domain where the `given` hypotheses hold.

    The claim is text, a SymPy relation, or a comparison of circuits or quantities. It is never
    proved where its formula is undefined, except that an isolated 0/0 takes its limit.
    """
    if isinstance(claim, Claim) and claim.measures:
        return Proof(claim.certificate)
    links = _relations(claim)
    listed = given if isinstance(given, Iterable) and not isinstance(given, str) else [given]
    hypotheses = tuple(link for item in listed for link in _relations(item))
    inputs = {name for r in links + hypotheses for name in r.left.inputs | r.right.inputs}
    axes = values.domain(domain, inputs)
    with budgeted(axes, cells, executor) as budget:
        results = [decide(ForAll(link, axes, hypotheses), budget) for link in links]
    for verdict in (Verdict.REFUTED, Verdict.UNDECIDED):
        for fact, stall, enclosure in results:
            if fact.claim.verdict is verdict:
                return Proof(Certificate(fact), stall, enclosure)
    facts = tuple(fact for fact, _, _ in results)
    return Proof(Certificate(facts[0] if len(facts) == 1 else both(facts)))


@dataclass(frozen=True, repr=False)
class Least(Displayed):
    """The least integer ``value`` from which a claim always holds.

    ``proof`` proves it from there on. ``before`` refutes it one step earlier, unless the search
    started at ``value``, or is undecided if the formula has no value there.
    """

    value: int
    proof: Proof
    before: Proof | None

    @property
    def certificate(self) -> Certificate:
        return self.proof.certificate

    def __repr__(self) -> str:
        return f"<least {self.value}; {self.proof}>"


def least(claim: Any, start: int = 1, *, cells: int | None = None) -> Least:
    """Make "for s large enough" exact: the least integer from `start` on that will do."""
    names = {name for r in _relations(claim) for name in r.left.inputs | r.right.inputs}
    if len(names) != 1:
        raise InputError("the claim must have exactly one variable")
    (name,) = names

    def attempt(lower: int, upper: object = "inf") -> Proof:
        return prove(claim, {name: values.integers(lower, upper)}, cells=cells)

    bad = int(values.integers(start, "inf").lower.rational.p) - 1  # type: ignore[union-attr]
    first, good = bad + 1, bad + 1
    while (proof := attempt(good)).verdict is not Verdict.PROVED:
        bad = max(good, _failure(proof, name, good))
        good = bad + 1 + (bad - first) ** 2 // max(1, abs(bad)) + (bad - first) ** 2 // 64
        if good.bit_length() > 512:
            raise InputError(f"no value from which the claim holds was found: {proof}")
    while good - bad > 1:
        middle = (good + bad) // 2
        if (found := attempt(middle)).verdict is Verdict.PROVED:
            good, proof = middle, found
        else:
            bad = min(good - 1, max(middle, _failure(found, name, middle)))
    return Least(good, proof, attempt(bad, bad) if good > first else None)


def _failure(proof: Proof, name: str, default: int) -> int:
    at = (proof.counterexample or {}).get(name)
    return int(at.floor()) if isinstance(at, fmpq) else default
