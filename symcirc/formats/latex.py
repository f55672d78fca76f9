"""Formulas as LaTeX."""

import re

from flint import fmpq

from symcirc.kernel.gates import NAMED
from symcirc.kernel.graph import Input, Node
from symcirc.kernel.printing import ATOM, POWER, PRODUCT, Printer, Text, TooLong, summary

_GREEK = re.compile(
    "alpha|beta|epsilon|zeta|eta|iota|kappa|mu|nu|rho|tau|upsilon|chi"
    "|[Gg]amma|[Dd]elta|[Tt]heta|[Ll]ambda|[Xx]i|[Ss]igma|[Pp]hi|[Pp]si|[Oo]mega"
)


def _word(word: str) -> str:
    if _GREEK.fullmatch(word):
        return "\\" + word
    if len(word) == 1 or word.isdigit():
        return word
    return r"\mathit{" + word.replace("_", r"\_") + "}" if word != "_" else r"\_"


def symbol(name: str) -> str:
    """A variable: ``x12`` and ``x_12`` get a subscript, and ``alpha`` is Greek."""
    if match := re.fullmatch(r"([^\W\d_]+)(?:_([^\W_]+)|([0-9]+))", name):
        return f"{_word(match[1])}_{{{_word(match[2] or match[3])}}}"
    return r"\_" if name == "_" else _word(name)


class LatexPrinter(Printer):
    def brackets(self, inner: str) -> str:
        return rf"\left({inner}\right)"

    def number(self, value: fmpq) -> Text:
        spelled, binding = super().number(value)
        if match := re.fullmatch(r"([0-9.]+)e(-?[0-9]+)", spelled):
            return rf"{match[1]} \cdot 10^{{{match[2]}}}".removeprefix(r"1 \cdot "), PRODUCT
        return spelled, binding

    def fraction(self, value: fmpq) -> Text:
        return self.quotient((str(value.p), ATOM), (str(value.q), ATOM))

    def power(self, base: Text, exponent: Text) -> Text:
        return f"{self.wrap(base, ATOM)}^{{{exponent[0]}}}", POWER

    def quotient(self, above: Text, below: Text) -> Text:
        return rf"\frac{{{above[0]}}}{{{below[0]}}}", POWER

    def multiply(self, factors: list[Text]) -> Text:
        """Side by side, with a dot only where a number or a fraction would run on."""
        if len(factors) == 1:
            return factors[0]
        first, *rest = (self.wrap(factor, PRODUCT) for factor in factors)
        glued = (r" \cdot " + f if re.match(r"[0-9]|\\frac", f) else " " + f for f in rest)
        return first + "".join(glued), PRODUCT

    def pi(self) -> Text:
        return r"\pi", ATOM

    def input(self, node: Input) -> Text:
        return symbol(node.name), ATOM

    def call(self, name: str, *args: str) -> Text:
        if name == "sqrt":
            return rf"\sqrt{{{args[0]}}}", ATOM
        if name == "abs":
            return rf"\left|{args[0]}\right|", ATOM
        if name == "factorial":
            return (args[0] if len(args[0]) == 1 else self.brackets(args[0])) + "!", POWER
        if name == "piecewise":
            u, knot, left, right = args
            rows = rf"{left} & {u} < {knot} \\ {right} & \text{{otherwise}}"
            return self.brackets(rf"\begin{{cases}} {rows} \end{{cases}}"), ATOM
        head = NAMED[name].latex if name in NAMED else None
        return (head or rf"\operatorname{{{name}}}") + self.brackets(", ".join(args)), ATOM


def latex(f: Node, longest: int = 400) -> str:
    """The formula without dollar signs, or a description if it is over `longest` characters."""
    try:
        return LatexPrinter(longest).walk(f)[0]
    except TooLong:
        words = summary(f)[1:-1].replace("_", r"\_")
        return rf"\langle\text{{{words}}}\rangle"
