"""The pytest plugin: each statement of a `Paper` is a test, which leaves a certificate.

Every pytest run loads this module, so it imports the rest of symcirc only on meeting a statement.
"""

import importlib
import importlib.util
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

from symcirc.formats.proof_files import defines_statements

if TYPE_CHECKING:
    from symcirc.paper import Paper, Statement

_ROW = "symcirc"


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("symcirc", "statements of papers (symcirc)")
    with suppress(ValueError):  # Another plugin may offer the same switch.
        group.addoption("--thorough", action="store_true", help="take the parameters higher")
    group.addoption(
        "--certificates", metavar="DIR", help="where to write them (default: build/certificates)"
    )
    group.addoption("--no-figures", action="store_true", help="do not draw statements' figures")


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    if defines_statements(file_path):
        return ProofFile.from_parent(parent, path=file_path)
    return None


class ProofFile(pytest.Module):
    @property
    def is_test_file(self) -> bool:
        return any(map(self.path.match, self.config.getini("python_files")))

    def _getobj(self) -> Any:
        if self.is_test_file:
            return super()._getobj()  # type: ignore[no-untyped-call]
        from symcirc.kernel.errors import SymcircError
        from symcirc.paper.sources import load

        try:
            return load(self.path)
        except SymcircError as error:
            raise self.CollectError(_located(error, self.path)) from None

    def collect(self) -> Iterator[pytest.Item]:
        from symcirc.paper import Paper
        from symcirc.paper.sources import package_members

        module = self.obj
        papers = [value for value in vars(module).values() if isinstance(value, Paper)]
        written = vars(module).get("__statements__", ())
        if self.is_test_file:  # Its helpers may make statements that are meant to fail.
            written = [s for s in written if any(s is value for value in vars(module).values())]
        for paper in dict.fromkeys([*papers, *(s.paper for s in written)]):
            for name in package_members(paper.module):  # Its arguments may be in any of these.
                with suppress(Exception):  # Reported when that file is collected.
                    importlib.import_module(name)
        for statement in dict.fromkeys(s.paper.target(s) or s for s in written):
            yield StatementTest.from_parent(self, name=statement.key, statement=statement)
        for paper in papers:
            if paper.module == module.__name__ and paper.items:
                yield CoverageTest.from_parent(self, name="every_item_is_stated", paper=paper)


def pytest_collection_modifyitems(items: list[pytest.Item]) -> None:
    """A statement whose argument is in another file is collected from both. Keep its own."""
    ours = [item for item in items if isinstance(item, StatementTest)]
    kept = {test.statement: test for test in sorted(ours, key=lambda test: test.at_home)}
    items[:] = [i for i in items if not isinstance(i, StatementTest) or kept[i.statement] is i]


def _folder(config: pytest.Config) -> Path:
    chosen = config.getoption("certificates")
    return config.invocation_params.dir / (chosen or config.rootpath / "build" / "certificates")


def _located(error: BaseException, path: Path) -> str:
    import traceback

    frames = [f for f in traceback.extract_tb(error.__traceback__) if Path(f.filename) == path]
    return f"{path.name}:{frames[-1].lineno}: {error}" if frames else f"{path.name}: {error}"


class StatementTest(pytest.Item):
    def __init__(self, *, statement: "Statement", **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.statement = statement
        self.extra_keyword_matches.update(filter(None, (statement.name, statement.title)))
        self.home = Path(statement.function.__code__.co_filename)
        self.at_home = self.home == self.path

    def runtest(self) -> None:
        from symcirc.paper.store import Store

        statement, store = self.statement, Store(_folder(self.config))
        paper = statement.paper
        row = {
            "paper": paper.title,
            "place": paper.statements.index(statement),
            "heading": statement.heading,
            "item": paper.item_of(statement.name),
            "name": statement.name,
            "kind": statement.kind,
            "verdict": "error",
            "scope": "",
            "measured": "",
        }
        self.user_properties.append((_ROW, row))
        store.forget(statement)
        outcome = statement.run(thorough=self.config.getoption("thorough"))
        row.update(verdict=outcome.verdict, scope=outcome.scope, measured=outcome.headline)
        if not outcome.passed:
            pytest.fail(outcome.failure, pytrace=False)
        wanted = not self.config.getoption("no_figures")
        store.save(statement, outcome, wanted and bool(importlib.util.find_spec("matplotlib")))

    def repr_failure(self, excinfo: pytest.ExceptionInfo[BaseException], style: Any = None) -> Any:
        from symcirc.kernel.errors import SymcircError

        if isinstance(excinfo.value, SymcircError) and not self.config.getoption("fulltrace"):
            return _located(excinfo.value, self.home)
        excinfo.traceback = excinfo.traceback.cut(path=self.home)
        return super().repr_failure(excinfo, style or "short")

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.home, self.statement.function.__code__.co_firstlineno - 1, self.statement.name


class CoverageTest(pytest.Item):
    def __init__(self, *, paper: "Paper", **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.paper = paper

    def runtest(self) -> None:
        if faults := self.paper.faults():
            pytest.fail("\n".join(faults), pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, self.paper.title


def pytest_terminal_summary(terminalreporter: Any, config: pytest.Config) -> None:
    """The closing table. Its rows travel in the reports, so they arrive from xdist's workers."""
    rows = [
        {**row, "passed": report.passed}
        for status in ("passed", "failed")
        for report in terminalreporter.stats.get(status, ())
        for key, row in getattr(report, "user_properties", ())
        if key == _ROW
    ]
    if not rows:
        return
    from symcirc.paper.tally import item_standings, tally

    write = terminalreporter.write_line
    for title in sorted({row["paper"] for row in rows}):
        own = sorted((row for row in rows if row["paper"] == title), key=lambda row: row["place"])
        table = [("statement", "verdict", "scope", "measured against bound"), *map(_cells, own)]
        widths = [max(len(cells[column]) for cells in table) for column in range(3)]
        terminalreporter.section(title)
        for cells, row in zip(table, [None, *own], strict=True):
            line = "  ".join(map(str.ljust, cells, [*widths, 0])).rstrip()
            write(line, bold=row is None, red=row is not None and not row["passed"])
        standings = [(r["scope"] or r["verdict"]) if r["passed"] else "failed" for r in own]
        named = zip(own, standings, strict=True)
        items = item_standings((r["item"], r["name"], r["kind"], s) for r, s in named)
        write("")
        for what, counted in (("statements", standings), ("numbered items", items.values())):
            if counts := "; ".join(f"{count} {words}" for _, count, words in tally(counted)):
                write(f"{what}: {counts}")
    write(f"certificates: {_folder(config)}")


def _cells(row: dict[str, Any]) -> tuple[str, str, str, str]:
    name = row["heading"]
    verdict = row["verdict"]
    if not row["passed"]:
        verdict = "FAILED" if row["kind"] == "erratum" else f"FAILED ({verdict})"
    return name[:45] + "..." * (len(name) > 45), verdict, row["scope"] or "-", row["measured"]
