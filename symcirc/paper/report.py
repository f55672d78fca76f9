"""A certificate laid out for a reader. Everything here is printed from the checked data."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import TypeVar

from flint import fmpq

from symcirc.formats import wording
from symcirc.formats.wording import Piece, sentence
from symcirc.kernel import measure
from symcirc.kernel.certificate import Certificate
from symcirc.kernel.claims import Claim, Conjunction, Verdict
from symcirc.kernel.graph import Node
from symcirc.kernel.numbers import decimal
from symcirc.kernel.rules.count import CircuitFeature
from symcirc.kernel.rules.statement import Check, Part, Statement
from symcirc.paper.outcome import Outcome
from symcirc.paper.sides import Sides, of_constants

T = TypeVar("T")
MOST_GROUPS, MOST_ROWS, MOST_SENTENCES = 80, 12, 3
SMALLEST_CIRCUIT = 8  # below this size, a reader can see the whole formula


@dataclass
class Row:
    """A measured value against its bound, in one case."""

    case: str
    left: str
    sign: str
    right: str
    slack: str
    vacuous: bool


@dataclass
class Group:
    """The checks that share a label."""

    label: str
    role: str
    verdict: str
    scope: str
    count: int
    vacuous: int
    constants: bool  # whether the kernel only compared numbers that the author supplied
    sentences: list[tuple[str, list[Piece]]]
    rows: list[Row]


@dataclass
class Section:
    """The general argument, or all that is not in it."""

    groups: list[Group]
    left_out: int
    prose: list[str]


@dataclass
class Report:
    verdict: str
    scope: str
    digest: str
    size: int
    steps: int
    cited: list[str]
    remarks: list[str]
    checks: Section
    argument: Section | None = None
    argument_sets_scope: bool = False
    name: str = ""
    text: str = ""
    erratum: bool = False
    headline: str = ""
    circuits: list[tuple[str, int, int, int]] = field(default_factory=list)

    @property
    def standing(self) -> str:
        return self.scope or self.verdict

    @property
    def vacuous(self) -> bool:
        return any(group.vacuous for group in self.checks.groups)


def report(certificate: Certificate) -> Report:
    """The report on any certificate, a statement's or not."""
    claim = certificate.claim
    steps = [step.claim for step in certificate.fact.steps()]
    if isinstance(claim, Statement):
        checks, unchecked, inner = claim.checks, claim.unchecked, steps[:-1]
    else:
        members = claim.claims if isinstance(claim, Conjunction) else (claim,)
        checks, unchecked, inner = tuple((Part("claim", ""), c) for c in members), (), steps
    cited = [part.text for part in unchecked if part.role == "cited"]
    result = Report(
        verdict=str(certificate.verdict),
        scope=certificate.scope if certificate.verdict is Verdict.PROVED else "",
        digest=certificate.digest,
        size=len(certificate.json),
        steps=len(steps),
        cited=list(dict.fromkeys(cited + sorted(c.assumption for c in inner if c.assumption))),
        remarks=sorted({c.remark for c in inner if c.remark}),
        checks=_section(checks, unchecked, argument=False),
        circuits=list(_circuits(checks)),
    )
    if isinstance(claim, Statement):
        outcome, argument = Outcome(certificate), _section(checks, unchecked, argument=True)
        result.name, result.text, result.erratum = claim.name, claim.text, claim.erratum
        result.verdict, result.headline = outcome.verdict, outcome.headline
        result.argument_sets_scope = claim.scope_of(True) > claim.scope_of(False)
        result.argument = argument if argument.groups or argument.prose else None
    return result


def _section(checks: tuple[Check, ...], unchecked: tuple[Part, ...], argument: bool) -> Section:
    labelled = defaultdict(list)
    for part, claim in checks:
        if part.argument == argument:
            labelled[part.text, part.role, claim.verdict].append((part, claim))
    groups = list(labelled.values())
    prose = [p.text for p in unchecked if p.role == "prose" and p.argument == argument]
    left_out = sum(map(len, groups[MOST_GROUPS:]))
    return Section(list(map(_group, groups[:MOST_GROUPS])), left_out, prose)


def _group(checks: list[Check]) -> Group:
    """A comparison is spelled out where it is closest, and tabulated in the other cases."""
    first, claim = checks[0]
    measured = [(p, c, sides) for p, c in checks if (sides := Sides.of(c)) is not None]
    rows = [_row(part, sides) for part, _, sides in measured]
    spelled = _thinned(checks, MOST_SENTENCES)
    shown = _thinned(rows)
    if len(measured) == len(checks):
        ratios = [sides.ratio for _, _, sides in measured]
        closest = min(range(len(rows)), key=lambda k: (ratios[k] is None, ratios[k] or 0, -k))
        kept = {id(row) for row in (*shown, rows[closest])}
        spelled, shown = [checks[closest]], [row for row in rows if id(row) in kept]
    scope = min(c.scope for _, c in checks)
    return Group(
        label=first.text,
        role=first.role,
        verdict=str(claim.verdict),
        scope=str(scope) if claim.verdict is Verdict.PROVED and not first.case else "",
        count=len(checks),
        vacuous=sum(row.vacuous for row in rows),
        constants=all(of_constants(c) for _, c in checks),
        sentences=[(part.case, sentence(c)) for part, c in spelled],
        rows=shown,
    )


def _row(part: Part, sides: Sides) -> Row:
    ratio, slack = sides.ratio, ""
    if sides.left.is_point and sides.left == sides.right:
        slack = "equality"
    elif ratio is not None and ratio >= fmpq(101, 100):
        slack = f"a factor of {decimal(ratio, 3, up=False)}"
    elif sides.sign[0] in "<>":
        small, large = (sides.left, sides.right)[:: 1 if sides.sign[0] == "<" else -1]
        gap = (large + -small).lower
        slack = decimal(gap, 3, up=False) if gap > 0 else "none shown"
    sign = wording.SIGNS.get(sides.sign, sides.sign)
    left, right = sides.printed
    return Row(part.case, left, sign, right, slack, sides.vacuous(part.trivial))


def _thinned(items: list[T], most: int = MOST_ROWS) -> list[T]:
    """Evenly spread, with the first and the last."""
    if len(items) <= most:
        return items
    return [items[k * (len(items) - 1) // (most - 1)] for k in range(most)]


def _circuits(checks: tuple[Check, ...]) -> Iterator[tuple[str, int, int, int]]:
    """The size, depth and logarithmic size of the largest circuit in each case."""
    by_case: dict[str, list[Claim]] = defaultdict(list)
    for part, claim in checks:
        if not part.argument:
            by_case[part.case].append(claim)
    for case, claims in _thinned(list(by_case.items())):
        measures = [m for claim in claims for _, m in getattr(claim, "where", ())]
        counted: list[object] = [
            m.subject.f for m in measures if isinstance(m.subject, CircuitFeature)
        ]
        named = counted or [leaf for claim in claims for leaf in wording.leaves(claim.phrase())]
        sizes = {f: measure.size(f) for f in named if isinstance(f, Node) and f.inputs}
        f = max(sizes, key=sizes.__getitem__, default=None)
        if f is not None and (counted or sizes[f] >= SMALLEST_CIRCUIT):
            yield case, sizes[f], measure.depth(f), measure.log_size(f)
