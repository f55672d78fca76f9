"""A paper: its numbered items, and the statements written for them."""

import inspect
import re
import sys
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path
from typing import Any, TypedDict, Unpack

from symcirc.formats.proof_files import defines_statements
from symcirc.kernel.errors import InputError
from symcirc.paper.sources import load
from symcirc.paper.statement import Function, Statement, slug

Decorator = Callable[[Function], Statement]


class Options(TypedDict, total=False):
    title: str
    uses: Sequence[str]
    after: str


class Paper:
    """A paper whose statements are Python functions that yield claims.

    `items` lists its numbered items in order, such as ``"Lemma 2.1"``; a test fails while one of
    them has no statement. If the paper is made in a package's ``__init__.py``, every file of
    that package may add statements. `short` names the paper in the site's menu.

    The decorators take an optional `title`; `uses`, the names of what the statement rests on; and
    `after`, the item that an unnumbered statement follows. The docstring is the statement in
    words, with ``$maths$``.
    """

    def __init__(
        self,
        title: str,
        *,
        authors: str = "",
        short: str = "",
        reference: str = "",
        items: Sequence[str] = (),
    ) -> None:
        self.title, self.authors, self.reference = title, authors, reference
        self.items, self.short = tuple(items), short or title
        self.module: str = sys._getframe(1).f_globals.get("__name__", "paper")
        self.key = slug(self.module.rpartition(".")[2])
        self.written: list[Statement] = []

    def __repr__(self) -> str:
        return f"<paper: {self.title}>"

    def statement(self, name: str, **options: Unpack[Options]) -> Decorator:
        """A statement with no number, such as an identity in the running text."""
        return self._adding(name, **options)

    def theorem(self, number: str, part: str = "", **options: Unpack[Options]) -> Decorator:
        """``@paper.theorem("1.1", "a")`` marks Theorem 1.1(a)."""
        return self._numbered("Theorem", number, part, options)

    def proposition(self, number: str, part: str = "", **options: Unpack[Options]) -> Decorator:
        return self._numbered("Proposition", number, part, options)

    def lemma(self, number: str, part: str = "", **options: Unpack[Options]) -> Decorator:
        return self._numbered("Lemma", number, part, options)

    def corollary(self, number: str, part: str = "", **options: Unpack[Options]) -> Decorator:
        return self._numbered("Corollary", number, part, options)

    def remark(self, number: str, part: str = "", **options: Unpack[Options]) -> Decorator:
        return self._numbered("Remark", number, part, options)

    def fact(self, number: str, part: str = "", **options: Unpack[Options]) -> Decorator:
        return self._numbered("Fact", number, part, options)

    def claim(self, number: str, part: str = "", **options: Unpack[Options]) -> Decorator:
        return self._numbered("Claim", number, part, options)

    def definition(self, number: str, part: str = "", **options: Unpack[Options]) -> Decorator:
        return self._numbered("Definition", number, part, options)

    def erratum(self, name: str, *, repair: str, **options: Unpack[Options]) -> Decorator:
        """A claim that is false as printed. It passes only if each yielded claim is refuted.

        One that yields only `prose` is labelled "argued".
        """
        return self._adding(name, kind="erratum", repair=repair, **options)

    def argument(self, name: str, **options: Unpack[Options]) -> Decorator:
        """The general proof of the statement with this name, or with this function's name.

        If it yields the statement itself as a claim, and there is no prose, it sets the scope; the
        instances stand beside it as examples. Otherwise its proved steps are listed. If the name
        is that of no single statement, the argument is a statement of its own.
        """
        return self._adding(name, kind="argument", **options)

    def _numbered(self, kind: str, number: str, part: str, options: Options) -> Decorator:
        name = f"{kind} {number}"
        if self.items and name not in self.items:
            raise InputError(f"{name} is not among the items of the paper: add it to Paper(items=)")
        return self._adding(f"{name}({part})" if part else name, **options)

    def _adding(self, name: str, **fields: Any) -> Decorator:
        if not isinstance(name, str):
            raise InputError('name the statement: @paper.statement("Its name")')
        uses = fields.pop("uses", ())
        fields["uses"] = (uses,) if isinstance(uses, str) else tuple(uses)

        def add(function: Function) -> Statement:
            if not inspect.isfunction(function):
                raise InputError(f"{name}: a statement is a function with one such decorator")
            new = Statement(self, name, function, **fields)
            if any(old.key == new.key for old in self.written):
                raise InputError(f"{name} has two functions called {function.__name__}")
            self.written.append(new)
            function.__globals__.setdefault("__statements__", []).append(new)
            return new

        return add

    def item_of(self, name: str) -> str | None:
        """The numbered item that a name such as ``"Lemma 2.1(a)"`` belongs to."""
        return next((i for i in self.items if re.match(re.escape(i) + r"(?!\.?\d)", name)), None)

    def target(self, argument: Statement) -> Statement | None:
        """The one statement that an argument proves."""
        plain = [s for s in self.written if s.kind == "statement"]
        found = [s for s in plain if argument.name in (s.name, s.function.__name__)]
        return found[0] if argument.kind == "argument" and len(found) == 1 else None

    @property
    def statements(self) -> list[Statement]:
        """The statements and errata, in the paper's order. An erratum precedes its repair."""

        def place(s: Statement) -> tuple[Any, ...]:
            own, anchor = self.item_of(s.name), self.item_of(s.after)
            item = anchor or own
            code = s.function.__code__
            return (
                self.items.index(item) if item else len(self.items),
                (0, s.name) if own and not anchor else (1, ""),
                s.kind != "erratum",
                s.function.__module__,
                code.co_firstlineno,
            )

        return sorted((s for s in self.written if self.target(s) is None), key=place)

    def faults(self) -> list[str]:
        """Items that have no statement, and references that lead nowhere."""
        covered = {self.item_of(s.name) for s in self.written if s.kind != "erratum"}
        names = {s.name for s in self.written}
        return [f"{item} has no statement" for item in self.items if item not in covered] + [
            f"{s.name} refers to {name}, which is not in the paper"
            for s in self.written
            for name in (*s.uses, s.after)
            if name and name not in names and not self.item_of(name)
        ]


@cache
def papers_in(place: Path) -> tuple[Paper, ...]:
    """Import the statements in a folder or a file, and return their papers."""
    if not place.exists():
        raise InputError(f"cannot read {place}: there is no such folder")
    paths = sorted(place.rglob("*.py")) if place.is_dir() else [place]
    modules = [load(path) for path in paths if defines_statements(path)]
    papers = tuple({s.paper: None for m in modules for s in vars(m).get("__statements__", ())})
    if len({paper.key for paper in papers}) < len(papers):
        raise InputError(f"{place}: give each paper a file or a package with a name of its own")
    return papers
