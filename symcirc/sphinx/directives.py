"""The directives that show certificates."""

from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx import addnodes
from sphinx.util.docutils import SphinxDirective
from sphinx.util.osutil import relative_uri

from symcirc.kernel.certificate import check
from symcirc.kernel.errors import SymcircError
from symcirc.paper import Paper, appendix
from symcirc.paper.report import report
from symcirc.paper.tally import item_standings, tally
from symcirc.sphinx.graph import layout
from symcirc.sphinx.render import render
from symcirc.sphinx.site import BUILDERS, DOWNLOADS, SITES, Page, Site, stop


class _Shown(SphinxDirective):
    @property
    def site(self) -> Site:
        if self.env not in SITES:
            stop(f"{self.get_location()}: set symcirc_proofs in conf.py")
        return SITES[self.env]

    def paper(self, key: str) -> Paper:
        papers = {paper.key: paper for paper in self.site}
        if key not in papers:
            stop(f"{self.get_location()}: the papers are {', '.join(papers)}, not {key}")
        return papers[key]

    @property
    def builder(self) -> Any:
        return BUILDERS[self.env]

    def html(self, template: str, **context: Any) -> list[nodes.Node]:
        """A block that is made afresh at every build, as its certificates are checked afresh."""
        self.env.note_reread()
        if self.builder.format != "html":
            return []
        here = self.builder.get_target_uri(self.env.docname).partition("#")[0]
        text = render(
            template,
            file=lambda path: relative_uri(here, path),
            link=lambda name: self.builder.get_relative_uri(self.env.docname, name) or "#",
            **context,
        )
        return [nodes.raw("", text, format="html")]


def _rests_on(page: Page) -> list[str]:
    statement = page.statement
    return list(dict.fromkeys(n for s in (statement, *statement.arguments) for n in s.uses))


def _named(name: str, paper: Paper, pages: list[Page]) -> list[Page]:
    """The statements that a name refers to: those with that name, or else all of its item."""
    pages = [page for page in pages if not page.report.erratum]
    item = paper.item_of(name)
    return [page for page in pages if page.statement.name == name] or [
        page for page in pages if item and paper.item_of(page.statement.name) == item
    ]


class StatementPage(_Shown):
    required_arguments = 2

    def run(self) -> list[nodes.Node]:
        paper = self.paper(self.arguments[0])
        pages = self.site[paper]
        page = next((p for p in pages if p.statement.key == self.arguments[1]), None)
        if page is None:
            stop(f"{self.get_location()}: no statement {self.arguments[1]}")

        def used_by(user: Page) -> list[Page]:
            found = [p for name in _rests_on(user) for p in _named(name, paper, pages)]
            return list({p.docname: p for p in found if p is not user}.values())

        def repairs(erratum: Page) -> list[Page]:
            return _named(erratum.statement.name, paper, pages) if erratum.report.erratum else []

        related = {
            "Rests on": used_by(page),
            "Used by": [p for p in pages if any(page is used for used in used_by(p))],
            "Errata": [p for p in pages if any(page is repair for repair in repairs(p))],
            "As repaired": repairs(page),
        }
        return self.html("statement", page=page, related=related)


class Overview(_Shown):
    """Each paper, or the one named, at a glance."""

    optional_arguments = 1

    def run(self) -> list[nodes.Node]:
        papers = [self.paper(key) for key in self.arguments] or list(self.site)
        return self.html("overview", papers=list(map(self._glance, papers)))

    def _glance(self, paper: Paper) -> dict[str, Any]:
        pages = self.site[paper]
        stated = [page for page in pages if not page.report.erratum]

        def vertex(name: str) -> str:
            return paper.item_of(name) or name

        rows = [(p.statement.name, p.statement.kind, p.report.standing) for p in stated]
        standings = item_standings((vertex(row[0]), *row) for row in rows)
        rests_on: dict[str, list[str]] = {name: [] for name in standings}
        for page in stated:
            user = vertex(page.statement.name)
            for used in map(vertex, _rests_on(page)):
                if used in standings and used != user and used not in rests_on[user]:
                    rests_on[user].append(used)
        return {
            "paper": paper,
            "pages": pages,
            "counts": tally(page.report.standing for page in pages),
            "item_counts": tally(standings[item] for item in paper.items if item in standings),
            "unstated": [item for item in paper.items if item not in standings],
            "graph": layout(rests_on),
            "standings": standings,
            "first": {vertex(page.statement.name): page for page in reversed(stated)},
        }


class Errata(_Shown):
    def run(self) -> list[nodes.Node]:
        errata = {
            paper: [(p, _named(p.statement.name, paper, pages)) for p in pages if p.report.erratum]
            for paper, pages in self.site.items()
        }
        return self.html("errata", errata=errata)


class OneCertificate(_Shown):
    """Any certificate file, named as for ``include``."""

    required_arguments = 1
    final_argument_whitespace = True

    def run(self) -> list[nodes.Node]:
        try:
            certificate = check(self.env.relfn2path(self.arguments[0])[1])
        except SymcircError as error:
            stop(f"{self.get_location()}: {error}")
        download = f"{DOWNLOADS}/{certificate.digest[:16]}.json"
        target = Path(self.builder.outdir) / download
        target.parent.mkdir(parents=True, exist_ok=True)
        certificate.save(target)
        summary = nodes.paragraph(text=f"{certificate.verdict}: {certificate.claim}")
        return [
            *self.html("certificate", report=report(certificate), download=download),
            nodes.raw("", appendix.latex(certificate), format="latex"),
            addnodes.only("", summary, expr="not html and not latex"),
        ]


DIRECTIVES: dict[str, type[SphinxDirective]] = {
    "certificate": OneCertificate,
    "errata": Errata,
    "overview": Overview,
    "statement": StatementPage,
}
