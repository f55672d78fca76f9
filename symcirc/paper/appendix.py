"""A certificate as LaTeX, for an appendix."""

from collections.abc import Iterator

from symcirc.formats.wording import as_latex, authored, escaped
from symcirc.kernel.certificate import Certificate
from symcirc.paper.report import Group, Report, Section, report

PREAMBLE = "\\documentclass{article}\n\\usepackage[T1]{fontenc}\n\\usepackage{amsmath,amssymb}\n"


def latex(certificate: Certificate, standalone: bool = False) -> str:
    """LaTeX that needs only amsmath and amssymb. With `standalone`, a whole document."""
    body = "\n".join(_lines(report(certificate))) + "\n"
    return f"{PREAMBLE}\\begin{{document}}\n{body}\\end{{document}}\n" if standalone else body


def _lines(shown: Report) -> Iterator[str]:
    name = (shown.name or "Certificate") + ", as printed" * shown.erratum
    yield r"\begingroup\sloppy"
    yield rf"\paragraph{{{escaped(name)}.}} {as_latex(authored(shown.text))}"
    scope = f", with scope ``{shown.scope}''" if shown.scope else ""
    yield rf"\par\noindent\textbf{{Verdict:}} {shown.verdict}{scope}."
    yield from _section("Checked", shown.checks)
    if shown.argument:
        yield from _section("The general argument", shown.argument)
    yield from _listed("Cited, not checked", [as_latex(authored(text)) for text in shown.cited])
    yield from _listed("Remarks", list(map(escaped, shown.remarks)))
    yield rf"\par\noindent SHA-256 of the certificate: {{\footnotesize\texttt{{{shown.digest}}}}}"
    yield r"\par\endgroup"


def _listed(title: str, items: list[str]) -> Iterator[str]:
    if items:
        yield rf"\par\noindent\textbf{{{title}:}}"
        yield from (r"\begin{itemize}", *(rf"\item\relax {i}" for i in items), r"\end{itemize}")


def _section(title: str, section: Section) -> Iterator[str]:
    more = [f"{section.left_out} more checks are in the certificate."] * (section.left_out > 0)
    yield from _listed(title, ["\n".join(_group(group)) for group in section.groups] + more)
    yield from _listed("Argued, not checked", [as_latex(authored(t)) for t in section.prose])


def _group(group: Group) -> Iterator[str]:
    if group.label:
        cases = f", {group.count} cases" if group.count > 1 else ""
        yield rf"\emph{{{as_latex(authored(group.label))}}} ({group.verdict}{cases})."
    for case, pieces in group.sentences:
        yield (f"At {escaped(case)}: " if case else "") + as_latex(pieces) + "."
    if len(group.rows) > 1:
        yield r"\par{\small\begin{tabular}{lrcll} case & measured & & bound & slack \\ \hline"
        for row in group.rows:
            cells = (
                row.case,
                row.left,
                row.sign,
                row.right,
                "vacuous" if row.vacuous else row.slack,
            )
            yield " & ".join(f"{{{escaped(cell)}}}" for cell in cells) + r" \\"
        yield r"\end{tabular}}"
