"""One statement of a paper, and running it."""

import importlib
import inspect
import re
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from typing import TYPE_CHECKING, Any, Literal

from symcirc.kernel.certificate import Certificate
from symcirc.kernel.claims import Claim, Verdict
from symcirc.kernel.errors import InputError
from symcirc.kernel.facts import Fact
from symcirc.kernel.rules.statement import Part, statement
from symcirc.paper import sources
from symcirc.paper.cases import cases
from symcirc.paper.outcome import Outcome
from symcirc.paper.parts import Picture, Yielded, understood
from symcirc.paper.tighten import tightened

if TYPE_CHECKING:
    from symcirc.paper.paper import Paper

Function = Callable[..., Iterable[Any]]


def slug(text: str) -> str:
    """A name for a file, a page or a test."""
    return "_".join(re.findall("[a-z0-9]+", text.lower()))[:80] or "statement"


@dataclass(frozen=True, eq=False, repr=False)
class Statement:
    """What the decorators of a `Paper` make of a function."""

    paper: "Paper"
    name: str
    function: Function
    kind: Literal["statement", "erratum", "argument"] = "statement"
    title: str = ""
    uses: tuple[str, ...] = ()
    after: str = ""
    repair: str = ""

    def __repr__(self) -> str:
        return f"<{self.kind}: {self.name}>"

    def __call__(self, *args: Any, **kwargs: Any) -> Iterable[Any]:
        """What the function yields at one instance."""
        return self.function(*args, **kwargs)

    @property
    def key(self) -> str:
        """The name of its test, its certificate and its page."""
        kind = "" if self.kind == "statement" else f"{self.kind}-"
        return f"{slug(self.name)}-{kind}{slug(self.function.__name__)}"

    @property
    def heading(self) -> str:
        """Its name and its title, in plain text."""
        name = self.name + ", as printed" * (self.kind == "erratum")
        return f"{name}: {self.title.replace('$', '')}" if self.title else name

    @property
    def text(self) -> str:
        """The statement in words."""
        return inspect.cleandoc(self.function.__doc__ or "")

    @property
    def arguments(self) -> list["Statement"]:
        """The general proofs that have been written for it."""
        found = [s for s in self.paper.written if s.kind == "argument"]
        return sorted((s for s in found if self.paper.target(s) is self), key=lambda s: s.key)

    @property
    def source(self) -> str:
        """A hash of the files that define it. A certificate with another hash is stale."""
        return sources.digest(s.function for s in (self, *self.arguments))

    def run(
        self, *, thorough: bool = False, tighten: bool = False, executor: Executor | None = None
    ) -> Outcome:
        """Check every instance, up to the first that fails.

        With `tighten`, only the first instance is run, and its first bound is moved past what was
        measured, so that the outcome must fail. If there is no such bound, it passes as usual.
        An `executor` shares out the instances. Its workers import the statement's module, and
        return no figures.
        """
        parts: dict[object, Part] = {}
        facts: list[Fact[Claim]] = []
        pictures: dict[str, Picture] = {}
        for part, item in self._yielded(thorough, 1 if tighten else None, pictures, executor):
            if item is None:
                parts[part] = part
            else:
                fact = (tighten and part.role == "claim" and tightened(item.fact)) or item.fact
                parts[len(facts)] = part
                facts.append(fact)
                printed = self.kind == "erratum" and part.role == "claim"
                if fact.claim.verdict is not (Verdict.REFUTED if printed else Verdict.PROVED):
                    break
        erratum, listed = self.kind == "erratum", tuple(parts.values())
        joined = statement(self.name, self.text, erratum, self.source, listed, tuple(facts))
        return Outcome(Certificate(joined), tuple(pictures.values()))

    def _yielded(
        self,
        thorough: bool,
        most: int | None,
        pictures: dict[str, Picture],
        executor: Executor | None,
    ) -> Iterator[tuple[Part, Certificate | None]]:
        for member in (self, *self.arguments):
            general = member.kind == "argument"
            if re.search("[\a\b\f\r\v]", member.function.__doc__ or ""):
                raise InputError(
                    f'{member.name}: a docstring with backslashes must start with r"""'
                )
            empty = True
            listed = list(islice(cases(member.function, thorough), most))
            results: Iterable[Iterable[Yielded | Picture]] = (
                executor.map(partial(member._instance, thorough), range(len(listed)))
                if executor
                else (member._called(arguments) for _, arguments in listed)
            )
            for (case, _), items in zip(listed, results, strict=True):
                for item in items:
                    if isinstance(item, Picture):
                        pictures[item.caption] = replace(item, case=case)
                        continue
                    empty, where = False, case if item.certificate else ""
                    words, where = (text.replace("\n", " ") for text in (item.text, where))
                    yield Part(item.role, words, where, general, item.trivial), item.certificate
            if empty:
                raise InputError(f"{member.name} yields nothing, so nothing was checked")

    def _instance(self, thorough: bool, number: int) -> list[Yielded]:
        """One instance, in a worker."""
        _, arguments = next(islice(cases(self.function, thorough), number, None))
        return [item for item in self._called(arguments) if isinstance(item, Yielded)]

    def __reduce__(self) -> tuple[Any, ...]:
        return _defined_in, (self.function.__module__, self.paper.title, self.key)

    def _called(self, arguments: dict[str, Any]) -> Iterator[Yielded | Picture]:
        try:
            inspect.signature(self.function).bind(**arguments)
        except TypeError as error:
            raise InputError(
                f"{self.name}: @instances and the function disagree: {error}"
            ) from None
        items = self.function(**arguments)
        if not isinstance(items, Iterator):
            raise InputError(f'{self.name} yields nothing: write yield "label", claim')
        return map(understood, items)


def _defined_in(module: str, title: str, key: str) -> Statement:
    written: list[Statement] = vars(importlib.import_module(module))["__statements__"]
    return [s for s in written if (s.paper.title, s.key) == (title, key)][-1]
