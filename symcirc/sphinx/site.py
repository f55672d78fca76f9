"""Rechecking every statement's certificate, and writing a source page for each."""

import os
import re
import shutil
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import NoReturn
from weakref import WeakKeyDictionary, proxy

from sphinx.application import Sphinx
from sphinx.builders import Builder
from sphinx.environment import BuildEnvironment
from sphinx.util import logging

from symcirc.kernel import files
from symcirc.kernel.errors import InputError, SymcircError
from symcirc.paper import Paper, Statement
from symcirc.paper.paper import papers_in
from symcirc.paper.report import Report, report
from symcirc.paper.store import Store

DOWNLOADS = "_certificates"
MARK = ".. This file is written by symcirc.sphinx at every build.\n\n"
WORTH_A_POOL = 200_000  # bytes of certificates

logger = logging.getLogger(__name__)


def stop(message: str) -> NoReturn:
    """Fail the build. Sphinx would report any other exception as a crash, with a traceback."""
    raise SystemExit(f"symcirc: {message}") from None


@dataclass
class Page:
    statement: Statement
    report: Report
    figures: list[tuple[str, str, str]]  # the file, the caption and the case
    docname: str

    @property
    def heading(self) -> str:
        return self.statement.heading

    @property
    def download(self) -> str:
        return f"{DOWNLOADS}/{self.statement.paper.key}/{self.statement.key}.json"


Site = dict[Paper, list[Page]]
SITES: WeakKeyDictionary[BuildEnvironment, Site] = WeakKeyDictionary()
BUILDERS: WeakKeyDictionary[BuildEnvironment, Builder] = WeakKeyDictionary()


def prepare(app: Sphinx) -> None:
    """Before Sphinx looks for its sources."""
    BUILDERS[app.env] = proxy(app.builder)
    if not app.config.symcirc_proofs:
        return
    proofs = (app.confdir / app.config.symcirc_proofs).resolve()
    chosen = app.config.symcirc_certificates
    store = Store(app.confdir / chosen if chosen else proofs.parent / "build" / "certificates")
    try:
        site = _rechecked(app, proofs, store)
        _write_sources(app.srcdir, app.config.symcirc_pages, site)
    except SymcircError as error:
        stop(str(error))
    SITES[app.env] = site


def _rechecked(app: Sphinx, proofs: Path, store: Store) -> Site:
    papers = papers_in(proofs)
    statements = [statement for paper in papers for statement in paper.statements]
    if not statements:
        raise InputError(f"there are no statements in {proofs}")
    sizes = {s: path.stat().st_size if (path := store.path(s)).is_file() else 0 for s in statements}
    keys = [(s.paper.key, s.key) for s in sorted(statements, key=lambda s: -sizes[s])]
    shutil.rmtree(app.outdir / DOWNLOADS, ignore_errors=True)
    job = partial(_publish, proofs, store, Path(app.outdir))
    jobs = app.config.symcirc_jobs or (os.cpu_count() if sum(sizes.values()) > WORTH_A_POOL else 1)
    logger.info(f"symcirc: rechecking {len(keys)} certificates")
    if jobs == 1:
        results = dict(zip(keys, map(job, keys), strict=True))
    else:
        with ProcessPoolExecutor(min(jobs or 1, len(keys))) as pool:
            results = dict(zip(keys, pool.map(job, keys), strict=True))
    site: Site = {paper: [] for paper in papers}
    faults = []
    for s in statements:
        if isinstance(result := results[s.paper.key, s.key], str):
            faults.append(result)
        else:
            docname = f"{app.config.symcirc_pages}/{s.paper.key}/{s.key}"
            site[s.paper].append(Page(s, *result, docname))
    if faults:
        more = [f"and {len(faults) - 10} more"] * (len(faults) > 10)
        raise InputError("\n".join(faults[:10] + more))
    return site


def _publish(
    proofs: Path, store: Store, out: Path, key: tuple[str, str]
) -> tuple[Report, list[tuple[str, str, str]]] | str:
    """Recheck one certificate, and put the very bytes that were checked into the site."""
    (statement,) = (s for p in papers_in(proofs) for s in p.written if (p.key, s.key) == key)
    try:
        certificate, drawings = store.recheck(statement).certificate, store.drawings(statement)
    except SymcircError as error:
        return str(error)
    stem = f"{DOWNLOADS}/{key[0]}/{key[1]}"
    (out / stem).parent.mkdir(parents=True, exist_ok=True)
    (out / f"{stem}.json").write_bytes(certificate.json)
    for number, drawing in enumerate(drawings):
        (out / f"{stem}-{number}.svg").write_text(drawing.svg, "utf-8")
    figures = [(f"{stem}-{n}.svg", d.caption, d.case) for n, d in enumerate(drawings)]
    return report(certificate), figures


def _source(title: str, directive: str, children: tuple[str, ...] = ()) -> str:
    """A page's source. Each sign in the title is escaped, so that it stays text."""
    title = re.sub(r"[!-/:-@\[-`{-~]", r"\\\g<0>", " ".join(title.split())) or "Untitled"
    rule = "=" * 2 * len(title.encode())
    listed = "".join(f"   {child}\n" for child in children)
    toctree = f"\n.. toctree::\n   :hidden:\n\n{listed}" if children else ""
    return f"{MARK}{title}\n{rule}\n\n.. symcirc-{directive}\n{toctree}"


def _sources(site: Site) -> Iterator[tuple[str, str]]:
    errata = any(page.report.erratum for pages in site.values() for page in pages)
    children = (*(f"{paper.key}/index" for paper in site), *["errata"] * errata)
    yield "index", _source("Statements", "overview::", children)
    if errata:
        yield "errata", _source("Errata", "errata::")
    for paper, pages in site.items():
        keys = tuple(page.statement.key for page in pages)
        yield f"{paper.key}/index", _source(paper.short, f"overview:: {paper.key}", keys)
        for key, page in zip(keys, pages, strict=True):
            yield f"{paper.key}/{key}", _source(page.heading, f"statement:: {paper.key} {key}")


def _write_sources(srcdir: Path, name: str, site: Site) -> None:
    """Write the pages, and remove those of an earlier build. No other file is touched."""
    folder = srcdir / name
    wanted = {folder / f"{docname}.rst": text.encode() for docname, text in _sources(site)}
    existing = {path: path.read_bytes() for path in folder.rglob("*.rst")}
    if theirs := [path for path, data in existing.items() if not data.startswith(MARK.encode())]:
        raise InputError(f"{theirs[0]} is in the way: set symcirc_pages to an unused folder")
    for path in existing.keys() - wanted.keys():
        path.unlink()
    for path, data in {**wanted, folder / ".gitignore": b".gitignore\n*.rst\n"}.items():
        if existing.get(path) != data and (path.suffix or not path.exists()):
            path.parent.mkdir(parents=True, exist_ok=True)
            files.write_bytes(path, data)
