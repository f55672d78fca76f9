"""Certificates: the record of a fact as JSON, and its replay."""

import hashlib
import importlib
import pkgutil
from functools import cached_property
from typing import Any, get_origin

import msgspec
from flint import fmpq, fmpz

from symcirc.kernel import files, rules, table
from symcirc.kernel.claims import Claim, Verdict
from symcirc.kernel.errors import InputError, InvalidCertificate, SymcircError
from symcirc.kernel.facts import HOME, RULES, Fact, Rule
from symcirc.kernel.graph import Node, variable
from symcirc.kernel.interval import Box, Interval
from symcirc.kernel.limits import Limit
from symcirc.kernel.numbers import stored_rational

STEPS = Limit("steps in a certificate", 5_000_000)


class Certificate:
    """A checked claim, with the steps that prove it."""

    def __init__(self, fact: Fact[Claim]) -> None:
        if type(fact) is not Fact:
            raise TypeError("a certificate is made from a fact")
        self.fact = fact

    @property
    def claim(self) -> Claim:
        """What was checked. Print it to read it."""
        return self.fact.claim

    @property
    def verdict(self) -> Verdict:
        """``"proved"``, ``"refuted"`` or ``"undecided"``."""
        return self.claim.verdict

    @property
    def scope(self) -> str:
        """``"instances"``, ``"exhaustive"`` over a finite range, or ``"all"`` values."""
        return str(self.claim.scope)

    @property
    def cited(self) -> tuple[str, ...]:
        """The classical results that the proof takes on trust."""
        return tuple(sorted({a for step in self.fact.steps() if (a := step.claim.assumption)}))

    @property
    def remarks(self) -> tuple[str, ...]:
        """What else a reader must know, such as the points where 0/0 takes its limit."""
        return tuple(sorted({r for step in self.fact.steps() if (r := step.claim.remark)}))

    @property
    def certificate(self) -> "Certificate":
        """Itself, so that a certificate will do wherever a result is expected."""
        return self

    @cached_property
    def json(self) -> bytes:
        """The file's bytes. The same input always gives the same bytes."""
        nodes, index, steps = table.Table(), dict[Fact[Claim], int](), list[object]()

        def store(value: object) -> object:
            if isinstance(value, Node):
                return nodes.add(value)
            if isinstance(value, Fact):
                return index[value]
            if isinstance(value, Box):
                return dict(value)
            if isinstance(value, fmpq | fmpz | Interval):
                return str(value)
            raise TypeError(f"a certificate cannot store a {type(value).__name__}")

        for fact in self.fact.steps():
            arguments = msgspec.to_builtins(fact.arguments, enc_hook=store)
            index[fact] = len(steps)
            steps.append({"rule": fact.rule, **arguments})
        return files.dump("certificate", {"nodes": nodes.rows, "steps": steps})

    @property
    def digest(self) -> str:
        """The SHA-256 hash of the file."""
        return hashlib.sha256(self.json).hexdigest()

    def save(self, path: files.PathLike) -> None:
        files.write_bytes(path, self.json)

    def _repr_markdown_(self) -> str:
        """For Jupyter. Typesetting is no part of the kernel, and is looked up only now."""
        return str(importlib.import_module("symcirc.formats.notebook").markdown(self))

    def __repr__(self) -> str:
        return f"<certificate, {self.verdict}: {self.claim}>"


def check(source: files.PathLike | bytes | Certificate) -> Certificate:
    """Replay every step of a certificate: a file, its bytes, or one in memory.

    Raises `InvalidCertificate` if it is damaged or a step does not follow.
    """
    if isinstance(source, Certificate):
        source = source.json
    data = source if isinstance(source, bytes) else files.read_bytes(source)
    facts: list[Fact[Claim]] = []
    place = ""
    try:
        rows, steps = files.load(data, "certificate", ("nodes", "steps"))
        STEPS.check(len(steps))
        nodes = table.read(rows)
        for number, step in enumerate(steps):
            place = f"step {number}: "
            facts.append(_replay(step, nodes, facts))
        if not facts:
            raise InputError("there are no steps")
    except (SymcircError, msgspec.ValidationError, UnicodeError, RecursionError) as error:
        name = "" if isinstance(source, bytes) else f"{source}: "
        raise InvalidCertificate(f"{name}{place}{error}") from None
    certificate = Certificate(facts[-1])
    certificate.json = data
    return certificate


def _replay(step: object, nodes: list[Node], facts: list[Fact[Claim]]) -> Fact[Claim]:
    if not isinstance(step, dict) or not isinstance(name := step.pop("rule", None), str):
        raise InputError("a step is an object that names a rule")
    rule = _rule(name)
    if step.keys() | rule.defaults.keys() != rule.types.keys():
        raise InputError(f"{name} takes {', '.join(rule.types)}")

    def restore(kind: type, value: Any) -> object:
        if kind is Node:
            return table.pick(nodes, value, "node")
        if get_origin(kind) is Fact:
            return table.pick(facts, value, "step")
        if kind is Box and isinstance(value, dict):
            for name in value:
                variable(name)
            return Box({name: Interval.restore(side) for name, side in value.items()})
        if kind is Interval:
            return Interval.restore(value)
        if kind is fmpq:
            return stored_rational(value)
        if kind is fmpz and (number := stored_rational(value)).q == 1:
            return number.p
        raise InputError(f"expected {kind.__name__}")

    return rule({k: msgspec.convert(v, rule.types[k], dec_hook=restore) for k, v in step.items()})


def _rule(name: str) -> Rule:
    """A rule, whose module is loaded when a certificate first needs it."""
    module = name.partition(".")[0]
    if name not in RULES and any(m.name == module for m in pkgutil.iter_modules(rules.__path__)):
        importlib.import_module(HOME + module)
    if name not in RULES:
        raise InputError(f"unknown rule {name[:60]!r}")
    return RULES[name]
