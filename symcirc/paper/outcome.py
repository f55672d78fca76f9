"""What came of running a statement, read from its certificate."""

from dataclasses import dataclass

from symcirc.formats.wording import short
from symcirc.kernel.certificate import Certificate
from symcirc.kernel.claims import Claim, Refuted, Undecided, Verdict
from symcirc.kernel.errors import InputError
from symcirc.kernel.rules.statement import Part, Statement
from symcirc.paper.parts import Picture
from symcirc.paper.sides import Sides, of_constants


@dataclass(frozen=True, repr=False)
class Outcome:
    """A statement's certificate, and what a reader wants to know of it."""

    certificate: Certificate
    pictures: tuple[Picture, ...] = ()

    @property
    def claim(self) -> Statement:
        if not isinstance(claim := self.certificate.claim, Statement):
            raise InputError("this is not the certificate of a statement")
        return claim

    @property
    def passed(self) -> bool:
        """Whether every check is proved; for an erratum, whether every claim is refuted."""
        return self.claim.holds

    @property
    def verdict(self) -> str:
        """The kernel's verdict, or ``"argued"`` or ``"cited"`` if no claim was put to it."""
        claim = self.claim
        if claim.verdict is not Verdict.UNDECIDED or not claim.holds:
            return str(claim.verdict)
        return "cited" if {part.role for part in claim.unchecked} == {"cited"} else "argued"

    @property
    def scope(self) -> str:
        """The scope of a proved statement. Any other has none."""
        return self.certificate.scope if self.claim.verdict is Verdict.PROVED else ""

    @property
    def headline(self) -> str:
        """One measured value against its bound: the closest, counts and equalities aside.

        If nothing was measured, the number of checks.
        """
        best: tuple[tuple[object, ...], str] = ((), "")
        for part, claim in self.claim.checks:
            if (sides := Sides.of(claim)) is not None:
                whole = sides.left.is_point and sides.left.middle.q == 1
                rank = (
                    not self.claim.as_expected(part, claim),
                    part.role == "claim",
                    sides.ratio is not None,
                    not whole,
                    sides.ratio != 1,
                    -(sides.ratio or 0),
                )
                if rank > best[0]:
                    false = " is false" if isinstance(claim, Refuted) else ""
                    bare = " (constants only)" if of_constants(claim) else ""
                    best = rank, f"{part.text.replace('$', '')}: {sides}{false}{bare}"
        count = len(self.claim.checks)
        return best[1] or f"{count:,} check{'s' * (count > 1)}" * (count > 0)

    @property
    def failure(self) -> str:
        """The check that failed, with its counterexample and the values of both sides."""
        failed = [check for check in self.claim.checks if not self.claim.as_expected(*check)]
        return "\n".join(self._explained(*check) for check in failed)

    def _explained(self, part: Part, claim: Claim) -> str:
        at = f" at {part.case}" if part.case else ""
        lines = [f'{self.claim.name}: "{part.text}" is {claim.verdict}{at}']
        if isinstance(claim, Refuted):
            lines += [f"claimed:        {claim.claim}", f"counterexample: {claim.because}"]
        else:
            lines.append(str(claim))
        if sides := Sides.of(claim):
            lines.append(f"left side:      {short(sides.left, 17)}")
            lines.append(f"right side:     {short(sides.right, 17)}")
            if isinstance(claim, Undecided):
                lines.append("the enclosures overlap: measure with more bits, or use sc.prove")
        if self.claim.erratum and part.role == "claim":
            lines.append("an erratum passes only if it is refuted")
        return "\n  ".join(lines)

    def __repr__(self) -> str:
        return f"<{self.claim.name}: {', '.join(filter(None, (self.verdict, self.scope)))}>"
