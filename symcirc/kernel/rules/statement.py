"""A statement of a paper: the author's words, joined to the facts that were checked for them.

The kernel cannot read the words. It vouches for the checks, and derives from them the verdict and
the scope that are shown beside the words.
"""

import re
from collections.abc import Iterable
from typing import Literal

from msgspec import Struct

from symcirc.kernel.claims import Claim, Conjunction, Phrase, Scope, Verdict
from symcirc.kernel.errors import require
from symcirc.kernel.facts import Fact, rule
from symcirc.kernel.graph import Node
from symcirc.kernel.limits import Limit

PARTS = Limit("parts of a statement", 200_000)
# Control characters, and those that reorder a line: with them, words could pass for a check.
_NOT_TEXT = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")

Role = Literal["claim", "step", "prose", "cited"]


class Part(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """A claim or a step, with its label; or the words of a step in prose, or of a citation."""

    role: Role
    text: str
    case: str = ""  # the values of the parameters, if the author chose some
    argument: bool = False  # whether it belongs to the general argument
    trivial: Node | None = None  # a bound that the author says holds with no proof


Check = tuple[Part, Claim]


class Statement(Claim, frozen=True):
    name: str
    text: str
    erratum: bool
    source: str
    checks: tuple[Check, ...]
    unchecked: tuple[Part, ...]

    def as_expected(self, part: Part, claim: Claim) -> bool:
        """Whether a check is proved or, if it is a claim of an erratum, refuted."""
        printed = self.erratum and part.role == "claim"
        return claim.verdict is (Verdict.REFUTED if printed else Verdict.PROVED)

    @property
    def holds(self) -> bool:
        return all(self.as_expected(*check) for check in self.checks)

    @property
    def verdict(self) -> Verdict:
        verdicts = {claim.verdict for part, claim in self.checks if part.role == "claim"}
        if Verdict.REFUTED in verdicts:
            return Verdict.REFUTED
        proved = verdicts and self.holds and not self.erratum
        return Verdict.PROVED if proved else Verdict.UNDECIDED

    @property
    def scope(self) -> Scope:
        if self.verdict is not Verdict.PROVED:
            return Scope.INSTANCES
        return max(self.scope_of(argument=False), self.scope_of(argument=True))

    def scope_of(self, argument: bool) -> Scope:
        """The scope of the general argument alone, or of all that is not in it."""
        weakest = min(
            (
                Scope.INSTANCES if part.case else claim.scope
                for part, claim in self.checks
                if part.role == "claim" and part.argument == argument
            ),
            default=Scope.INSTANCES,
        )
        gaps = [part for part in self.unchecked if part.role == "prose"]
        own = argument and any(part.argument for part in gaps)
        return Scope.INSTANCES if own or (gaps and weakest is Scope.ALL) else weakest

    def _words(self, role: Role) -> str | None:
        return " ".join(part.text for part in self.unchecked if part.role == role) or None

    @property
    def assumption(self) -> str | None:
        return self._words("cited")

    @property
    def remark(self) -> str | None:
        return (words := self._words("prose")) and f"argued, not checked: {words}"

    def phrase(self) -> Phrase:
        yield f"the checks for {self.name}, whose wording is the author's:"
        for part, claim in self.checks:
            yield from (f"\n  {part.text}", f" ({part.case})" if part.case else "", ": ", claim)
        yield "" if self.checks else " none"


def _members(claims: Iterable[Claim]) -> Iterable[Claim]:
    for claim in claims:
        yield from claim.claims if isinstance(claim, Conjunction) else (claim,)


@rule
def statement(
    name: str,
    text: str,
    erratum: bool,
    source: str,
    parts: tuple[Part, ...],
    facts: tuple[Fact[Claim], ...],
) -> Statement:
    """Join the parts of a statement. The n-th part that is a claim or a step has the n-th fact.

    `name` and `text` are the author's words, and `source` is a hash of the code that made the
    facts; none of them is checked. No fact is itself a statement.

    The verdict is refuted if a claim is refuted. It is proved if there is a claim, every claim and
    step is proved, and the statement is no `erratum`. Otherwise it is undecided.

    The parts marked `argument` form one group and the rest another. A group has the weakest scope
    of its claims; steps have no say. A claim with a `case` has scope instances, and so has a group
    with no claim. So has an argument with prose in it, and prose anywhere lowers all to
    instances. A proved statement has the stronger of the two groups' scopes.
    """
    PARTS.check(len(parts))
    require(len(parts) > 0, "the statement has no parts")
    lines = " ".join([name, source, *(f"{part.text} {part.case}" for part in parts)])
    clean = "\n" not in lines and not _NOT_TEXT.search(lines + text)
    require(clean, "the text holds a control character, or a label a line break")
    checked = [part for part in parts if part.role in ("claim", "step")]
    unchecked = tuple(part for part in parts if part.role in ("prose", "cited"))
    require(len(checked) == len(facts), "each claim and each step needs one fact")
    require(all(part.text.strip() for part in unchecked), "prose or a citation has no words")
    require(not any(p.trivial and p.trivial.inputs for p in parts), "a bound is not a constant")
    claims = [fact.claim for fact in facts]
    nested = any(isinstance(c, Statement) for c in _members(f.claim for f in set(facts)))
    require(not nested, "a statement cannot be a part of another")
    checks = tuple(zip(checked, claims, strict=True))
    return Statement(name, text, erratum, source, checks, unchecked)
