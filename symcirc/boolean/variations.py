"""Variation with respect to half-spaces or to a finite set, and correlation with half-spaces."""

from concurrent.futures import Executor
from functools import cached_property
from typing import Any, get_args, overload

import numpy as np
from flint import fmpq

from symcirc.boolean.finite_sets import FiniteVariation, Reduction, finite_variation, reduce_support
from symcirc.boolean.function import BooleanFunction
from symcirc.boolean.terms import Bounds, Term, terms_of
from symcirc.circuit import Circuit
from symcirc.kernel.claims import Measure
from symcirc.kernel.cube import TABLE, CubeFunction, input_names
from symcirc.kernel.errors import InputError
from symcirc.kernel.facts import Fact
from symcirc.kernel.graph import affine
from symcirc.kernel.halfspace import ENUMERATED
from symcirc.kernel.rules.variation import Activation
from symcirc.search.variations import Search

__all__ = [
    "Correlation",
    "FiniteVariation",
    "Reduction",
    "Term",
    "Variation",
    "correlation",
    "reduce_support",
    "variation",
]


class Variation(Bounds):
    """Bounds on the variation of a function with respect to half-spaces."""

    @cached_property
    def terms(self) -> tuple[Term, ...]:
        """Perceptrons that add up to f. The sum of their absolute weights is at most `upper`."""
        return terms_of(self.fact)

    @cached_property
    def network(self) -> Circuit:
        """The `terms` as a circuit with one hidden layer, on the inputs x0, x1, ..."""
        subject: Any = self.fact.claim.subject
        total = affine((term.weight, term.circuit.node) for term in self.terms)
        return Circuit(total, input_names(subject.f.d))

    @cached_property
    def dual(self) -> BooleanFunction | None:
        """An h with ``|f.h| / max |g.h| >= lower``, or None if no dual vector gives the bound."""
        h = _dual(self.fact)
        return None if h is None else BooleanFunction(h)


def _dual(fact: Fact[Measure]) -> CubeFunction | None:
    given = fact.arguments
    if fact.rule == "variation.dual":
        h: CubeFunction = given["correlation"].claim.subject.h
        return h
    if not fact.premises:
        return None
    inner = _dual(given.get("below") or given.get("part") or given["signum"])
    if inner is None or fact.rule != "variation.subcube":
        return inner
    TABLE.check(given["f"].d)
    values, fixed = inner.table(), given["fixed"][::-1]
    table = np.zeros((2,) * len(fixed), values.dtype)
    place = tuple(slice(None) if bit is None else slice(bit, bit + 1) for bit in fixed)
    table[place] = values.reshape(table[place].shape)
    return CubeFunction.of(table.ravel(), int(inner.denominator))


class Correlation(Bounds):
    """Bounds on the largest ``|f.g|`` over signum half-spaces g."""

    @cached_property
    def unit(self) -> Term:
        """A half-space that attains `lower`."""
        return Term.of(fmpq(1), self.fact.arguments["unit"])


def _search(f: CubeFunction, exhaustive: bool, executor: Executor | None) -> Search:
    if exhaustive:
        ENUMERATED.check(f.d)
    if executor is not None and not hasattr(executor, "map"):
        raise InputError("executor must be an executor of concurrent.futures")
    return Search(exhaustive, executor)


@overload
def variation(
    f: Any,
    members: None = None,
    *,
    activation: str = "signum",
    exhaustive: bool = False,
    executor: Executor | None = None,
) -> Variation: ...


@overload
def variation(f: Any, members: Any) -> FiniteVariation: ...


def variation(
    f: Any,
    members: Any = None,
    *,
    activation: str = "signum",
    exhaustive: bool = False,
    executor: Executor | None = None,
) -> Variation | FiniteVariation:
    """The least sum of absolute output weights of a network that computes f.

    The units are half-spaces with `activation` ``"signum"`` or ``"heaviside"``; or else the
    `members` of a finite set, which like f are rational vectors of any one length.

    The result is exact for a finite set. For half-spaces it is exact if f depends on at most 7
    variables, or on 8 with about a hundred symmetries; for symmetric functions a proof by cases
    reaches 12. Otherwise `lower` and `upper` are certified bounds. `exhaustive` solves any function
    of 8 variables, which may take hours. An `executor` shares out the pass over all half-spaces.
    """
    kinds: dict[str, Activation] = {kind: kind for kind in get_args(Activation)}
    if (kind := kinds.get(str(activation).lower())) is None:
        raise InputError(f'the activation is "signum" or "heaviside", not {activation!r}')
    if members is not None:
        if kind != "signum":
            raise InputError("give either a finite set or an activation, not both")
        return finite_variation(f, members)
    cube = BooleanFunction(f).cube
    return Variation(_search(cube, exhaustive, executor).variation(cube, kind))


def correlation(
    f: Any, *, exhaustive: bool = False, executor: Executor | None = None
) -> Correlation:
    """The largest ``|f.g|`` over signum half-spaces g, with f.g the plain sum over the cube.

    It is exact in the same range as `variation`, and bounded on both sides past it.
    """
    cube = BooleanFunction(f).cube
    return Correlation(_search(cube, exhaustive, executor).correlation(cube))
