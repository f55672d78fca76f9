"""The steps of an argument, and the blocks in which they are made."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, TypeAlias

from symcirc.claims import Claim
from symcirc.formats import text, values
from symcirc.formats.values import FunctionLike
from symcirc.kernel.claims import Relation
from symcirc.kernel.errors import InputError, SymcircError
from symcirc.kernel.facts import Fact
from symcirc.kernel.graph import Node, variable
from symcirc.kernel.logic import Sequent
from symcirc.kernel.rules import deduce
from symcirc.search.algebra import Instance
from symcirc.search.deduction.context import Context

ClaimLike: TypeAlias = Any  # a comparison of circuits, text, or a tuple of these


class Gap(SymcircError):
    """A step could not be derived from the reasons given. It may still be true."""


def relations(claim: ClaimLike) -> tuple[Relation, ...]:
    if isinstance(claim, Claim) and not claim.measures:
        return (claim.relation,)
    if isinstance(claim, Relation):
        return (claim,)
    if isinstance(claim, str):
        return text.relations(claim)
    if isinstance(claim, tuple | list):
        return tuple(one for part in claim for one in relations(part))
    hint = " (write sc.equal(a, b) for a == b)" if isinstance(claim, bool) else ""
    raise InputError(f"expected a comparison of formulas, not {type(claim).__name__}{hint}")


def relation(claim: ClaimLike) -> Relation:
    if len(found := relations(claim)) != 1:
        raise InputError(f"a step is one comparison, not {len(found)}")
    return found[0]


@dataclass(eq=False)
class Block:
    """Some variables and hypotheses, which hold until the block ends."""

    variables: tuple[str, ...]
    hypotheses: tuple[Relation, ...]
    context: Context


@dataclass(frozen=True, eq=False)
class Step:
    """Something assumed or proved. Outside its block it holds for all the block's variables.

    Call it to give them values. Fewer values go to the last variables; the others keep their names.
    """

    fact: Fact[Sequent]
    blocks: tuple[Block, ...] = ()
    values: tuple[Node, ...] = ()

    def __call__(self, *given: FunctionLike) -> "Step":
        return replace(self, values=tuple(map(values.function, given)))

    def __repr__(self) -> str:
        return f"<step: {self.fact.claim.conclusion}>"

    def general(self, open_blocks: Sequence[Block]) -> Fact[Sequent]:
        """The step as it is seen from outside the blocks that have ended."""
        ended = [block for block in self.blocks if block not in open_blocks]
        hypotheses = tuple(h for block in ended for h in block.hypotheses)
        variables = tuple(name for block in ended for name in block.variables)
        return deduce.generalise(self.fact, hypotheses, variables) if ended else self.fact

    def instance(self, open_blocks: Sequence[Block]) -> Instance:
        fact = self.general(open_blocks)
        names = fact.claim.conclusion.variables
        if (kept := len(names) - len(self.values)) < 0:
            raise InputError(f"{self} takes {len(names)} value(s) here, not {len(self.values)}")
        return fact, (*map(variable, names[:kept]), *self.values)
