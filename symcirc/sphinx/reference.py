"""Directives that list what the code itself defines, so that the manual cannot drift from it."""

import importlib
import inspect
import pkgutil
import re
from collections.abc import Iterator
from pathlib import Path
from types import ModuleType
from typing import Any, get_args, get_origin, get_type_hints

import msgspec
from docutils import nodes
from sphinx.util.docutils import SphinxDirective

import symcirc
from symcirc import kernel
from symcirc.kernel import rules
from symcirc.kernel.facts import HOME, RULES, Fact
from symcirc.kernel.limits import Limit
from symcirc.kernel.rules.cite import STATEMENTS

FRONT_ENDS = ("symcirc.__main__", "symcirc.cli", "symcirc.pytest_plugin", "symcirc.sphinx")


def _modules(package: ModuleType) -> Iterator[ModuleType]:
    for found in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
        if not found.name.startswith(FRONT_ENDS):
            yield importlib.import_module(found.name)


def _type(hint: object) -> str:
    name = hint.__name__ if isinstance(hint, type) else str(hint)
    return re.sub(r"\b(?:symcirc|flint|typing)\.(?:\w+\.)*", "", name)


def _structs(hint: object, found: dict[Any, None]) -> None:
    """Note the structs that a parameter stores. A premise is stored only as a step's number."""
    if isinstance(hint, type) and issubclass(hint, msgspec.Struct) and hint not in found:
        found[hint] = None
        for inner in get_type_hints(hint).values():
            _structs(inner, found)
    elif get_origin(hint) is not Fact:
        for inner in get_args(hint):
            _structs(inner, found)


def with_bars(doc: str) -> str:
    """A docstring in which ``|x|`` is an absolute value, and no substitution."""
    return re.sub(
        r"(``.*?``|`.*?`|::\n\n.*?(?:\n\n|$)|>>> .*?(?:\n\n|$))|(?<!\\)\|",
        lambda match: match[1] or r"\|",
        doc,
        flags=re.S,
    )


def _entry(name: str, fields: list[tuple[str, object, bool]], doc: str | None) -> str:
    listed = (f"``{n}: {_type(hint)}``{' (optional)' * optional}" for n, hint, optional in fields)
    lines = [
        ", ".join(listed) or "No parameters.",
        "",
        *with_bars(inspect.cleandoc(doc or "")).splitlines(),
    ]
    return f"``{name}``\n" + "".join(f"   {line}\n" for line in lines)


def _table(header: tuple[str, ...], rows: list[tuple[str, ...]]) -> nodes.table:
    """A table whose cells are plain text."""

    def row(cells: tuple[str, ...]) -> nodes.row:
        return nodes.row("", *(nodes.entry("", nodes.paragraph(text=cell)) for cell in cells))

    group = nodes.tgroup("", *(nodes.colspec(colwidth=1) for _ in header), cols=len(header))
    group += [nodes.thead("", row(header)), nodes.tbody("", *map(row, rows))]
    return nodes.table("", group, classes=["colwidths-auto"])


class _Listing(SphinxDirective):
    def run(self) -> list[nodes.Node]:
        self.env.note_reread()
        return self.content_nodes()

    def content_nodes(self) -> list[nodes.Node]:
        raise NotImplementedError


class Rules(_Listing):
    """Every rule with its parameters and its docstring, and then the structs that they store."""

    def content_nodes(self) -> list[nodes.Node]:
        parts, structs = [], dict[Any, None]()
        for module in _modules(rules):
            topic = module.__name__.removeprefix(HOME)
            parts += [f".. rubric:: {topic}", with_bars(inspect.getdoc(module) or "")]
            for rule in RULES.values():
                if rule.function.__module__ == module.__name__:
                    fields = [(n, hint, n in rule.defaults) for n, hint in rule.types.items()]
                    parts.append(_entry(rule.name, fields, rule.function.__doc__))
                    for hint in rule.types.values():
                        _structs(hint, structs)
        parts.append(".. rubric:: Stored structures")
        for struct in sorted(structs, key=lambda struct: struct.__name__):
            fields = [(f.name, f.type, not f.required) for f in msgspec.structs.fields(struct)]
            parts.append(_entry(struct.__name__, fields, struct.__doc__))
        return self.parse_text_to_nodes("\n\n".join(parts))


class Cited(_Listing):
    """The classical results that a proof may take on trust."""

    def content_nodes(self) -> list[nodes.Node]:
        return [_table(("Name", "Statement"), list(STATEMENTS.items()))]


class Limits(_Listing):
    """Every module-level `Limit`."""

    def content_nodes(self) -> list[nodes.Node]:
        found = {v for m in _modules(symcirc) for v in vars(m).values() if isinstance(v, Limit)}
        ordered = sorted(found, key=lambda limit: (limit.what.lower(), limit.most))
        return [_table(("Of what", "At most"), [(x.what, _amount(x.most)) for x in ordered])]


def _amount(number: int) -> str:
    power = number > 2**20 and number.bit_count() == 1
    return f"2^{number.bit_length() - 1}" if power else f"{number:,}"


class KernelSize(_Listing):
    """The files and the lines of the kernel."""

    def content_nodes(self) -> list[nodes.Node]:
        root = Path(kernel.__file__).parent
        lines = {p: len(p.read_bytes().splitlines()) for p in root.rglob("*.py")}
        list(_modules(rules))
        rows = []
        for name, folder in (
            ("Arithmetic, the graph and certificates", root),
            ("Gates", root / "gates"),
            ("Models on boxes", root / "models"),
            (f"The {len(RULES)} rules", root / "rules"),
            ("In all", None),
        ):
            counts = [count for path, count in lines.items() if folder in (path.parent, None)]
            rows.append((name, str(len(counts)), f"{sum(counts):,}"))
        return [_table(("Part", "Files", "Lines, with blanks and docstrings"), list(rows))]


DIRECTIVES: dict[str, type[SphinxDirective]] = {
    "cited": Cited,
    "kernel-size": KernelSize,
    "limits": Limits,
    "rules": Rules,
}
