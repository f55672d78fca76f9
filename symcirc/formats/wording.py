"""A checked claim as words and formulas, for LaTeX, web pages and notebooks."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from flint import fmpq, fmpz

from symcirc.formats.latex import LatexPrinter, symbol
from symcirc.kernel.claims import Comparison, Phrase, Refuted, Worded, joined
from symcirc.kernel.gates.symbolic import Opaque
from symcirc.kernel.graph import Apply, Node, constant, variable
from symcirc.kernel.interval import Interval
from symcirc.kernel.logic import Sequent, Theorem
from symcirc.kernel.numbers import decimal
from symcirc.kernel.printing import ATOM, PRODUCT, Text, TooLong, summary

LONGEST, MOST_PIECES = 260, 240
SIGNS = {"<=": "≤", ">=": "≥", "!=": "≠", "==": "="}
_LONG_NUMBER = re.compile(r"(?<![\d.])\d{20,}")
_RANGES = {"sum": r"\sum", "product": r"\prod", "list": ""}
_MATHS = re.compile(r"(?<!\\)\$\$(.+?)\$\$|(?<!\\)\$((?:\\.|[^$\\])+)\$|``(.+?)``", re.S)
_SYMBOLS = "≤le ≥ge ≠ne ∞infty √surd ∈in ≡equiv ≈approx πpi ΠPi ∫int ‖Vert ∂partial •bullet"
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


def leaves(phrase: Phrase) -> Iterator[object]:
    """The prose, numbers, intervals and graphs of a sentence."""
    for piece in phrase:
        yield from leaves(piece.phrase()) if isinstance(piece, Worded) else (piece,)


def sentence(claim: Worded) -> list[Piece]:
    """What a claim says. A formula that is too long to read is described instead."""
    most = MOST_PIECES * _room(claim)
    found = list(islice(_pieces(claim), most + 1))
    cut = [Piece("words", " ... (the certificate has the rest)")]
    return found if len(found) <= most else found[:-1] + cut


def _room(claim: Worded) -> int:
    """The formulas of a general theorem are all that it says, so they may be far longer."""
    return 16 if isinstance(claim, Theorem | Sequent) else 1


def _pieces(claim: Worded) -> Iterator[Piece]:
    for leaf in leaves(_plainly(claim)):
        if isinstance(leaf, int | fmpq | fmpz):
            leaf = constant(fmpq(leaf))
        if isinstance(leaf, Node):
            yield _formula(leaf, LONGEST * _room(claim))
        elif isinstance(leaf, Interval):
            yield Piece("inline", _decimals(leaf.rounded(7)).replace("inf", r"\infty"))
        else:
            words = re.sub(r"\binf\b", "∞", str(leaf))
            yield Piece("words", re.sub("[<>!=]=", lambda sign: SIGNS[sign[0]], words))


def _plainly(claim: Worded) -> Phrase:
    """A theorem gets a line for each clause. One number against a constant needs no name."""
    if isinstance(claim, Theorem) and claim.assumptions:
        given, then = (joined(part, ";\n• ") for part in (claim.assumptions, claim.conclusions))
        return "Given\n• ", *given, ",\nit follows that\n• ", *then
    stated, shown = (claim.claim, claim.because) if isinstance(claim, Refuted) else (claim, claim)
    if isinstance(stated, Comparison) and isinstance(shown, Comparison) and len(shown.where) == 1:
        (name, measure), relation = shown.where[0], stated.relation
        if relation.left is variable(name) and not relation.right.inputs:
            verb = ", and so is" if stated is shown else ", and so is not"
            return measure, f"{verb} {relation.sign} ", relation.right
    return claim.phrase()


def _decimals(text: str) -> str:
    return re.sub(r"e(-?\d+)", r" \\cdot 10^{\1}", text).replace("...", r"\ldots ")


class _Printer(LatexPrinter):
    """Adds the notation of general arguments: sums, products, lists and arbitrary functions."""

    def gate(self, node: Apply, value: Text) -> Text:
        if isinstance(node.gate, Opaque):
            return node.gate.spelled(self, node, value)
        return super().gate(node, value)

    def call(self, name: str, *args: str) -> Text:
        if name == "floor":
            return rf"\left\lfloor {args[0]} \right\rfloor", ATOM
        if name not in _RANGES:
            return super().call(name, *args)
        term, index, first, last = args
        limits, bracketed = f"_{{{index} = {first}}}^{{{last}}}", self.brackets(term)
        return (
            _RANGES[name] + limits + bracketed if _RANGES[name] else bracketed + limits
        ), PRODUCT


@lru_cache(256)
def _formula(f: Node, longest: int) -> Piece:
    try:
        text = _Printer(longest).walk(f)[0]
    except TooLong:
        text = ""
    if f.rational is not None and (not text or _LONG_NUMBER.search(text)):
        return Piece("inline", _decimals(short(Interval.point(f.rational), 10)))
    if not text:
        return Piece("words", summary(f)[1:-1].join("[]"))
    text = _LONG_NUMBER.sub(lambda m: rf"{{{m[0][:6]}\text{{[{len(m[0]) - 6} digits]}}}}", text)
    return Piece("inline", re.sub(r"(\\mathit\{\w+)\}_\{\\mathit\{(\w+)\}\}", r"\1\\_\2}", text))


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


def short(value: Interval, digits: int = 5) -> str:
    """A number in a few characters. Digits that all its values share are followed by "..."."""
    lower, upper = decimal(value.lower, digits, up=False), decimal(value.upper, digits, up=True)
    if lower == upper:
        return lower
    if value.is_point and (number := value.middle).height_bits() <= (30 if number.q == 1 else 10):
        return str(number)
    negative = value.upper < 0
    cut = {decimal(end, digits, up=negative) for end in (value.lower, value.upper)}
    if len(cut) > 1:
        narrow = value.is_bounded and value.radius * 2**100 < abs(value.middle)
        near = decimal(value.magnitude, digits, up=False)
        return f"≈{'-' * negative}{near}" if narrow else f"[{lower}, {upper}]"
    figures, e, exponent = cut.pop().partition("e")
    missing = digits - len(figures.replace(".", "").lstrip("-0"))
    figures += "." * (missing > 0 and "." not in figures) + "0" * missing
    return f"{figures}...{e}{exponent}" if "." in figures else f"[{lower}, {upper}]"
