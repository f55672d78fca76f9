"""Facts, and the one way to make them: a rule.

A rule is a function that checks its premises and returns a claim. `rule` wraps it, so that a
call gives a `Fact` that records the rule and its arguments. A certificate is that record.
"""

import inspect
from collections.abc import Callable, Iterator
from functools import cached_property, wraps
from typing import Any, Generic, ParamSpec, TypeVar, get_args, get_origin, get_type_hints

from msgspec import Struct
from msgspec.structs import astuple

from symcirc.kernel.claims import Claim
from symcirc.kernel.effort import LONG_EFFORT, Allowance
from symcirc.kernel.errors import Rejected
from symcirc.kernel.graph import Node
from symcirc.kernel.sizes import size

C = TypeVar("C", bound=Claim, covariant=True)
D = TypeVar("D", bound=Claim)
P = ParamSpec("P")

HOME = "symcirc.kernel.rules."
RULES: dict[str, "Rule"] = {}
# The rules that the usual allowance of effort holds back. The others predict their own work.
_BRIEF = (
    "algebra",
    "bound",
    "calculus",
    "cite",
    "compare",
    "coordinates",
    "count",
    "deduce",
    "enclose",
    "tail",
    "taylor",
)


class Rule:
    """A rule's name, its parameters, and the kinds of claim that it takes as premises."""

    def __init__(self, function: Callable[..., Claim]) -> None:
        if not function.__module__.startswith(HOME):
            raise TypeError("only the kernel defines rules")
        self.function = function
        self.name = f"{function.__module__.removeprefix(HOME)}.{function.__name__}"
        self.limit = None if self.name.partition(".")[0] in _BRIEF else LONG_EFFORT
        self.parameters = inspect.signature(function).parameters
        self.defaults = {
            n: p.default for n, p in self.parameters.items() if p.default is not p.empty
        }

    @cached_property
    def types(self) -> dict[str, Any]:
        hints = get_type_hints(self.function)
        return {name: hints[name] for name in self.parameters}

    @cached_property
    def premise_kinds(self) -> dict[str, Any]:
        """Premises are parameters of type ``Fact[K]``, ``Fact[K] | None`` or a tuple of them."""
        return {
            name: get_args(inner)[0]
            for name, hint in self.types.items()
            for inner in (hint, *get_args(hint))
            if get_origin(inner) is Fact
        }

    def __call__(self, arguments: dict[str, Any]) -> "Fact[Any]":
        premises = []
        for name, kind in self.premise_kinds.items():
            given = arguments.get(name)
            for fact in () if given is None else given if type(given) is tuple else (given,):
                if type(fact) is not Fact or not isinstance(fact.claim, kind):
                    raise Rejected(f"{name} is not the kind of fact that {self.name} takes")
                premises.append(fact)
        with Allowance(lambda: _edges(*arguments.values()), self.limit):
            claim = self.function(**arguments)
        return _fact(claim, self.name, arguments, tuple(premises))


def _edges(*values: object) -> int:
    """The size of the graphs in some arguments and premises."""
    seen: dict[int, object] = {}
    pending = list(values)
    while pending:
        if id(value := pending.pop()) not in seen:
            seen[id(value)] = value
            if isinstance(value, Fact):
                pending.append(value.claim)
            elif isinstance(value, tuple | Struct):
                pending += value if isinstance(value, tuple) else astuple(value)
    return len(seen) + size(*(value for value in seen.values() if isinstance(value, Node)))


class Fact(Generic[C]):
    """A claim that a rule has checked."""

    __slots__ = ("arguments", "claim", "premises", "remarked", "rule")
    claim: C
    rule: str
    arguments: dict[str, Any]
    premises: tuple["Fact[Claim]", ...]
    remarked: bool  # whether some step under it has a remark, as where 0/0 takes its limit

    def __init__(self) -> None:
        raise TypeError("only a rule can make a fact")

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError("a fact is immutable")

    def __repr__(self) -> str:
        return f"<{self.rule}: {self.claim}>"

    def steps(self) -> Iterator["Fact[Claim]"]:
        """Every fact that this one rests on, each after its premises, ending with itself."""
        seen: set[Fact[Claim]] = {self}
        stack: list[tuple[Fact[Claim], Iterator[Fact[Claim]]]] = [(self, iter(self.premises))]
        while stack:
            for premise in stack[-1][1]:
                if premise not in seen:
                    seen.add(premise)
                    stack.append((premise, iter(premise.premises)))
                    break
            else:
                yield stack.pop()[0]

    def __reduce__(self) -> tuple[Any, ...]:
        """For worker processes, which are trusted: unpickling does not check a fact again."""
        index = {fact: number for number, fact in enumerate(self.steps())}

        def flat(value: object) -> object:
            if type(value) is tuple and value and type(value[0]) is Fact:
                return [index[fact] for fact in value]
            return {index[value]} if type(value) is Fact else (value,)

        rows = [(f.claim, f.rule, {k: flat(v) for k, v in f.arguments.items()}) for f in index]
        return _unpickled, (rows, [[index[p] for p in fact.premises] for fact in index])


def _fact(claim: Claim, rule: str, arguments: dict[str, Any], premises: Any) -> Fact[Any]:
    fact = object.__new__(Fact)
    remarked = any(premise.remarked for premise in premises) or bool(claim.remark)
    values = arguments, claim, premises, remarked, rule
    for name, value in zip(Fact.__slots__, values, strict=True):
        object.__setattr__(fact, name, value)
    return fact


def _unpickled(rows: list[Any], premises: list[list[int]]) -> Fact[Any]:
    facts: list[Fact[Any]] = []

    def whole(value: Any) -> object:
        if type(value) is list:
            return tuple(facts[number] for number in value)
        return facts[min(value)] if type(value) is set else value[0]

    for (claim, name, arguments), numbers in zip(rows, premises, strict=True):
        facts.append(
            _fact(claim, name, {k: whole(v) for k, v in arguments.items()}, whole(numbers))
        )
    return facts[-1]


def rule(function: Callable[P, D]) -> Callable[P, Fact[D]]:
    """Make a function a rule of inference. It raises `Rejected` unless every premise holds.

    Its parameters are what a certificate stores: ints, strings, Booleans, `fmpq`, `Interval`,
    `Box`, `Node`, earlier facts, and tuples and frozen structs of these.
    """
    new = Rule(function)
    RULES[new.name] = new

    @wraps(function)
    def apply(*args: P.args, **kwargs: P.kwargs) -> Fact[D]:
        return new(dict(zip(new.parameters, args, strict=False), **kwargs))

    return apply
