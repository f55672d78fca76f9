"""The folder in which ``pytest`` leaves certificates and pictures for Sphinx."""

from pathlib import Path

import msgspec

from symcirc.kernel import files
from symcirc.kernel.certificate import check
from symcirc.kernel.errors import InputError, InvalidCertificate
from symcirc.paper.outcome import Outcome
from symcirc.paper.statement import Statement

MOST_PICTURES = 4


class Drawing(msgspec.Struct, frozen=True):
    caption: str
    case: str
    svg: str


class Store:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def path(self, statement: Statement, suffix: str = ".json") -> Path:
        return self.folder / statement.paper.key / (statement.key + suffix)

    def forget(self, statement: Statement) -> None:
        """Remove an earlier run's files, so that a failure cannot be published as a success."""
        for suffix in (".json", ".pictures"):
            self.path(statement, suffix).unlink(missing_ok=True)

    def save(self, statement: Statement, outcome: Outcome, draw: bool) -> None:
        try:
            self.path(statement).parent.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise InputError(f"cannot write in {self.folder}: {error.strerror}") from None
        if draw and (pictures := outcome.pictures[-MOST_PICTURES:]):
            from symcirc.plots import svg

            drawings = [Drawing(p.caption, p.case, svg(p.draw())) for p in pictures]
            files.write_bytes(self.path(statement, ".pictures"), msgspec.json.encode(drawings))
        outcome.certificate.save(self.path(statement))

    def recheck(self, statement: Statement) -> Outcome:
        """Replay the stored certificate, which must be of this statement as it now stands."""
        path = self.path(statement)
        if not path.is_file():
            raise InvalidCertificate(f"{path} is missing: run pytest on the proofs")
        outcome = Outcome(check(path))
        try:
            claim = outcome.claim
        except InputError as error:
            raise InvalidCertificate(f"{path}: {error}") from None
        written = (statement.name, statement.text, statement.kind == "erratum", statement.source)
        if (claim.name, claim.text, claim.erratum, claim.source) != written:
            raise InvalidCertificate(f"{path} is stale: {statement.name} has changed; run pytest")
        if not outcome.passed:
            raise InvalidCertificate(f"{path}: {outcome.failure}")
        return outcome

    def drawings(self, statement: Statement) -> list[Drawing]:
        path = self.path(statement, ".pictures")
        if not path.is_file():
            return []
        try:
            return msgspec.json.decode(files.read_bytes(path), type=list[Drawing])
        except (msgspec.DecodeError, UnicodeDecodeError) as error:
            raise InputError(f"{path} is damaged: {error}") from None
