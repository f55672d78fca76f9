"""A checked claim as words and formulas, for LaTeX, web pages and notebooks."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from flint import fmpq, fmpz

from symcirc.formats.latex import latex, symbol
from symcirc.kernel.claims import Worded
from symcirc.kernel.graph import Node, constant
from symcirc.kernel.interval import Interval
from symcirc.kernel.printing import summary

LONGEST, MOST_PIECES = 260, 240
SIGNS = {"<=": "≤", ">=": "≥", "!=": "≠", "==": "="}
_MATHS = re.compile(r"(?<!\\)\$\$(.+?)\$\$|(?<!\\)\$((?:\\.|[^$\\])+)\$|``(.+?)``", re.S)
_SYMBOLS = "≤le ≥ge ≠ne ∞infty √surd ∈in ≡equiv ≈approx πpi ΠPi ∫int ‖Vert ∂partial"
_SPELLED = {
    **{c: "\\" + c for c in "#$%&_{}"},
    "\\": r"\textbackslash{}",
    "^": r"\^{}",
    "~": r"\~{}",
    "−": "$-$",
    **{c: f"${c}$" for c in "<>|"},
    **{entry[0]: f"$\\{entry[1:]}$" for entry in _SYMBOLS.split()},
}


class Piece(NamedTuple):
    kind: str  # "words", "code", or LaTeX to be set "inline" or on "display"
    text: str


def leaves(worded: Worded) -> Iterator[object]:
    """The prose, numbers, intervals and graphs of a sentence."""
    for piece in worded.phrase():
        yield from leaves(piece) if isinstance(piece, Worded) else (piece,)


def sentence(claim: Worded) -> list[Piece]:
    """What a claim says. A formula that is too long to read is described instead."""
    found = list(islice(_pieces(claim), MOST_PIECES + 1))
    cut = [Piece("words", " ... (the certificate has the rest)")]
    return found if len(found) <= MOST_PIECES else found[:-1] + cut


def _pieces(worded: Worded) -> Iterator[Piece]:
    for leaf in leaves(worded):
        if isinstance(leaf, int | fmpq | fmpz):
            leaf = constant(fmpq(leaf))
        if isinstance(leaf, Node):
            yield _formula(leaf)
        elif isinstance(leaf, Interval):
            ends = re.sub(r"e(-?\d+)", r" \\cdot 10^{\1}", leaf.rounded(7))
            yield Piece("inline", ends.replace("inf", r"\infty"))
        else:
            words = re.sub(r"\binf\b", "∞", str(leaf))
            yield Piece("words", re.sub("[<>!=]=", lambda sign: SIGNS[sign[0]], words))


@lru_cache(256)
def _formula(f: Node) -> Piece:
    text = latex(f, LONGEST)
    described = text.startswith(r"\langle\text")
    return Piece("words", summary(f)[1:-1].join("[]")) if described else Piece("inline", text)


def authored(text: str) -> Iterator[Piece]:
    """An author's words, in which ``$...$`` and ``$$...$$`` are maths."""
    for index, part in enumerate(_MATHS.split(text)):
        if part:
            kind = ("words", "display", "inline", "code")[index % 4]
            yield Piece(kind, part.replace(r"\$", "$") if kind == "words" else part)


def escaped(words: str) -> str:
    """Words that LaTeX will print as they are."""
    return "".join(_SPELLED.get(c) or _greek(c) or c for c in words)


def _greek(letter: str) -> str | None:
    *kind, name = unicodedata.name(letter, "?").replace("LAMDA", "LAMBDA").split()
    command = symbol(name.lower() if "SMALL" in kind else name.capitalize())
    return f"${command}$" if "GREEK" in kind and "mathit" not in command else None


def as_latex(pieces: Iterable[Piece]) -> str:
    forms = {"words": "{}", "code": r"\texttt{{{}}}", "inline": "${}$", "display": r"\[{}\]"}
    text = "".join(
        forms[kind].format(escaped(text) if kind in ("words", "code") else text)
        for kind, text in pieces
    )
    return re.sub(r"(?<!\\)\$ *\$", " ", text)
