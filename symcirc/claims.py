"""What a comparison builds: a claim that has yet to be decided."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NoReturn

from symcirc.kernel.certificate import Certificate
from symcirc.kernel.claims import Measure, Relation
from symcirc.kernel.errors import InputError
from symcirc.kernel.facts import Fact
from symcirc.kernel.graph import order, substitute, variable
from symcirc.kernel.rules.compare import compare


@dataclass(frozen=True, eq=False)
class Claim:
    """A comparison of circuits or quantities. It refuses to act as a Boolean."""

    relation: Relation
    measures: Mapping[str, Fact[Measure]] = field(default_factory=dict)

    def __bool__(self) -> NoReturn:
        raise InputError("a claim is neither True nor False until it is proved: use sc.prove")

    def __repr__(self) -> str:
        return f"<claim: {self._readable()[0]}>"

    def _readable(self) -> tuple[Relation, dict[str, Fact[Measure]]]:
        """The relation with each measured variable named after its subject."""
        relation, named, renamed = self.relation, dict[str, Fact[Measure]](), {}
        for node in order(relation.left, relation.right):
            if (key := getattr(node, "name", "")) in self.measures:
                label = self.measures[key].claim.subject.label
                stem = "".join(c if c.isalnum() else "_" for c in label).lstrip("0123456789") or "q"
                name = next(
                    n for i in range(1, len(named) + 2) if (n := _nth(stem, i)) not in named
                )
                named[name], renamed[key] = self.measures[key], variable(name)
        left, right = (substitute(side, renamed) for side in (relation.left, relation.right))
        return Relation(left, relation.sign, right), named

    @property
    def certificate(self) -> Certificate:
        """Decide a claim about constants and quantities. One with inputs needs `sc.prove`."""
        if free := (self.relation.left.inputs | self.relation.right.inputs) - set(self.measures):
            raise InputError(f"give sc.prove a domain for {', '.join(sorted(free))}")
        relation, named = self._readable()
        return Certificate(compare(relation, tuple(named), tuple(named.values())))


def _nth(stem: str, number: int) -> str:
    return stem if number == 1 else f"{stem}{number}"
