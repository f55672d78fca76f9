"""What a fact can say. A claim is plain data; only a `Fact` vouches for one."""

from collections.abc import Iterable, Iterator
from enum import IntEnum, StrEnum
from typing import Literal, TypeAlias

from flint import fmpq
from msgspec import Struct

from symcirc.kernel.graph import Node, constant
from symcirc.kernel.interval import Box, Interval

Phrase: TypeAlias = Iterable["str | int | fmpq | Node | Interval | Worded"]
Sign: TypeAlias = Literal["<", "<=", "==", "!=", ">=", ">"]

_LONGEST = 1 << 24  # Claims that repeat one another can be far longer than their certificate.
_CUT = "... (cut short: the certificate has the rest)"


class Verdict(StrEnum):
    PROVED = "proved"
    REFUTED = "refuted"
    UNDECIDED = "undecided"


class Scope(IntEnum):
    """How much was checked, weakest first."""

    INSTANCES = 0
    EXHAUSTIVE = 1
    ALL = 2

    def __str__(self) -> str:
        return self.name.lower()


class Worded(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """Checked data that puts itself into words, for text and for typeset pages alike."""

    def phrase(self) -> Phrase:
        """The sentence in pieces: strings are prose, and the rest is mathematics."""
        raise NotImplementedError

    def __str__(self) -> str:
        pieces, spelled, room = list(self.phrase()), dict[int, str](), _LONGEST
        for count, piece in enumerate(pieces):
            if id(piece) not in spelled:
                spelled[id(piece)] = _spell(piece)
            if (room := room - len(spelled[id(piece)])) < 0:
                pieces[count:] = [_CUT]
                spelled[id(_CUT)] = _CUT
                break
        return "".join(spelled[id(piece)] for piece in pieces)


def _spell(piece: object) -> str:
    if isinstance(piece, Interval):
        return piece.rounded()
    return str(constant(fmpq(piece)) if isinstance(piece, int | fmpq) else piece)


def joined(items: Iterable["int | fmpq | Node | Worded"], glue: str = ", ") -> Phrase:
    for index, item in enumerate(items):
        yield from (glue, item) if index else (item,)


class Claim(Worded, frozen=True):
    @property
    def verdict(self) -> Verdict:
        return Verdict.PROVED

    @property
    def scope(self) -> Scope:
        """A claim about particular objects is an instance; one that quantifies says so here."""
        return Scope.INSTANCES

    @property
    def assumption(self) -> str | None:
        """The classical result that this claim takes on trust, if it is one."""
        return None

    @property
    def remark(self) -> str | None:
        """What every reader of a certificate that rests on this claim must be told."""
        return None


class Refuted(Claim, frozen=True):
    """`claim` is false, as `because` shows."""

    claim: Claim
    because: Claim

    @property
    def verdict(self) -> Verdict:
        return Verdict.REFUTED

    def phrase(self) -> Phrase:
        return "it is false that ", self.claim, ", since ", self.because


class Undecided(Claim, frozen=True):
    """Nothing is asserted about `claim`."""

    claim: Claim

    @property
    def verdict(self) -> Verdict:
        return Verdict.UNDECIDED

    def phrase(self) -> Phrase:
        return "it is not decided whether ", self.claim


class Conjunction(Claim, frozen=True):
    claims: tuple[Claim, ...]

    @property
    def scope(self) -> Scope:
        return min(claim.scope for claim in self.claims)

    def phrase(self) -> Phrase:
        return joined(self.claims, "; ")


class Relation(Worded, frozen=True):
    """Both sides are defined, and compare as the sign says."""

    left: Node
    sign: Sign
    right: Node

    @property
    def margin(self) -> Node:
        """The difference of the sides that is positive when an inequality holds strictly."""
        return self.right - self.left if self.sign[0] == "<" else self.left - self.right

    def holds(self, margin: Interval) -> bool:
        """Whether the relation is true for every value of the margin in this interval."""
        if self.sign in ("==", "!="):
            zero = fmpq(0) in margin
            return zero and margin.is_point if self.sign == "==" else not zero
        return margin.above(fmpq(0), strictly="=" not in self.sign)

    def fails(self, margin: Interval) -> bool:
        """Whether the relation is false for every value of the margin in this interval."""
        return self.negated().holds(-margin)

    def negated(self) -> "Relation":
        return Relation(self.left, _NEGATION[self.sign], self.right)

    def phrase(self) -> Phrase:
        return self.left, f" {self.sign} ", self.right


_NEGATION: dict[Sign, Sign] = {"<": ">=", "<=": ">", "==": "!=", "!=": "==", ">=": "<", ">": "<="}


class Span(Worded, frozen=True):
    """The reals, or the integers, between two constants. None is an infinite end."""

    lower: Node | None
    upper: Node | None
    lower_open: bool = False
    upper_open: bool = False
    integer: bool = False

    @classmethod
    def of(cls, side: Interval) -> "Span":
        lower, upper = (constant(end) if isinstance(end, fmpq) else None for end, _ in side.ends)
        return cls(lower, upper, bool(lower and side.lower_open), bool(upper and side.upper_open))

    @property
    def is_point(self) -> bool:
        return self.lower is not None and self.lower is self.upper

    def phrase(self) -> Phrase:
        yield "the integers of " if self.integer else ""
        yield from ("(-inf",) if self.lower is None else ("[("[self.lower_open], self.lower)
        yield ", "
        yield from ("inf)",) if self.upper is None else (self.upper, "])"[self.upper_open])


class Axis(Worded, frozen=True):
    """The values of one variable: a union of spans."""

    name: str
    spans: tuple[Span, ...]

    def phrase(self) -> Phrase:
        return f"{self.name} in ", *joined(self.spans, " or ")


Domain: TypeAlias = tuple[Axis, ...]


def _throughout(box: Box) -> Phrase:
    """The sides exactly: rounded outward, as values are, they would claim too much."""
    for index, (name, side) in enumerate(box.items()):
        yield from (", " if index else " for ", Axis(name, (Span.of(side),)))


class ForAll(Claim, frozen=True):
    """The relation holds at every point of the domain at which the hypotheses hold."""

    relation: Relation
    domain: Domain
    hypotheses: tuple[Relation, ...] = ()

    @property
    def scope(self) -> Scope:
        spans = [span for axis in self.domain for span in axis.spans]
        if all(s.is_point for s in spans):
            return Scope.INSTANCES
        if all(s.is_point or (s.integer and None not in (s.lower, s.upper)) for s in spans):
            return Scope.EXHAUSTIVE
        return Scope.ALL

    def phrase(self) -> Phrase:
        yield self.relation
        if self.domain:
            yield from (" for all ", *joined(self.domain))
        if self.hypotheses:
            yield from (" with ", *joined(self.hypotheses, " and "))


class Enclosure(Claim, frozen=True):
    """On all of the box, f is defined and takes values in the interval."""

    f: Node
    box: Box
    values: Interval

    def phrase(self) -> Phrase:
        return self.f, " lies in ", self.values, *_throughout(self.box)


class Same(Claim, frozen=True):
    """Wherever in the box g is defined, f is defined too and has the same value."""

    f: Node
    g: Node
    box: Box

    def phrase(self) -> Phrase:
        proviso = "" if self.g.total else ", wherever the right side is defined"
        return self.f, " = ", self.g, *_throughout(self.box), proviso


class Value(Claim, frozen=True):
    """At one point, whose coordinates are constants, f is defined and lies in the interval."""

    f: Node
    point: tuple[tuple[str, Node], ...]
    values: Interval

    def phrase(self) -> Phrase:
        yield self.f
        yield from (" = ", self.values.middle) if self.values.is_point else (" is in ", self.values)
        for index, (name, value) in enumerate(self.point):
            yield from (", " if index else " at ", f"{name} = ", value)


class Subject(Worded, frozen=True):
    """A real number that some object defines, such as the depth of a circuit."""

    @property
    def label(self) -> str:
        """A word or two for a table; `phrase` says in full what is meant."""
        raise NotImplementedError


class Measure(Claim, frozen=True):
    """The subject lies between two constants, which are one node if it is known exactly."""

    subject: Subject
    lower: Node | None
    upper: Node | None

    @classmethod
    def exactly(cls, subject: Subject, value: Node | fmpq | int) -> "Measure":
        node = value if isinstance(value, Node) else constant(value)
        return cls(subject, node, node)

    def phrase(self) -> Iterator["str | Node | Interval | Worded"]:
        yield self.subject
        lower, upper = self.lower, self.upper
        if lower is None or upper is None:
            yield from (" is at most ", upper) if upper else (" is at least ", lower or "-inf")
        elif lower is upper:
            yield from (" is ", lower)
        elif lower.rational is not None and upper.rational is not None:
            yield from (" lies in ", Interval(lower.rational, upper.rational))
        else:
            yield from (" lies between ", lower, " and ", upper)


class Comparison(Claim, frozen=True):
    """A relation between constants and measured subjects, which its variables name."""

    relation: Relation
    where: tuple[tuple[str, Measure], ...]

    def phrase(self) -> Phrase:
        yield self.relation
        for index, (name, measure) in enumerate(self.where):
            yield from ("; " if index else ", where ", f"{name}: ", measure)
