"""Formulas as text, in the syntax that `symcirc.parse` reads."""

from collections.abc import Sequence

from flint import fmpq

from symcirc.kernel import measure
from symcirc.kernel.gates import ATAN, EXP, LN, NAMED, Polynomial, Power, TwoPiece
from symcirc.kernel.graph import Algebra, Apply, Input, Node, Product, Sum, X, constant, terms
from symcirc.kernel.numbers import ONE, decimal

SUM, PRODUCT, POWER, ATOM = range(4)
Text = tuple[str, int]  # the text, and how tightly it binds


class TooLong(Exception):
    """A shared graph can be exponentially longer as text."""


class Printer(Algebra[Text]):
    """Plain text. The LaTeX printer overrides the methods that spell things."""

    times = "*"

    def __init__(self, longest: int) -> None:
        self.longest = longest

    def step(self, node: Node, values: list[Text]) -> Text:
        if sum(len(value) for value, _ in values) > self.longest:
            raise TooLong
        result = super().step(node, values)
        if len(result[0]) > self.longest:
            raise TooLong
        return result

    def brackets(self, inner: str) -> str:
        return f"({inner})"

    def number(self, value: fmpq) -> Text:
        """A non-negative rational."""
        if value.height_bits() > 4 * self.longest:
            raise TooLong
        shift = value.q.bit_length() - 1
        if value.p == 1 and shift > 10 and value.q == 1 << shift:
            return self.power(("2", ATOM), (f"-{shift}", ATOM))
        if value.q > 99 and 10**12 % value.q == 0 and len(str(value.p)) < 12:
            return decimal(value, 24, up=True), ATOM
        return (str(value.p), ATOM) if value.q == 1 else self.fraction(value)

    def fraction(self, value: fmpq) -> Text:
        return str(value), PRODUCT

    def power(self, base: Text, exponent: Text) -> Text:
        return f"{self.wrap(base, ATOM)}^{self.wrap(exponent, ATOM)}", POWER

    def quotient(self, above: Text, below: Text) -> Text:
        return f"{self.wrap(above, PRODUCT)}/{self.wrap(below, POWER)}", PRODUCT

    def call(self, name: str, *args: str) -> Text:
        return f"{name}({', '.join(args)})", ATOM

    def pi(self) -> Text:
        return "pi", ATOM

    def input(self, node: Input) -> Text:
        return node.name, ATOM

    def wrap(self, value: Text, binding: int) -> str:
        return value[0] if value[1] >= binding else self.brackets(value[0])

    def multiply(self, factors: list[Text]) -> Text:
        if len(factors) == 1:
            return factors[0]
        return self.times.join(self.wrap(factor, PRODUCT) for factor in factors), PRODUCT

    def sum(self, node: Sum, values: list[Text]) -> Text:
        signed = []
        for weight, arg in zip(node.weights, node.args, strict=True):
            factors = arg.args if isinstance(arg, Product) else (arg,)
            signed.append((weight < 0, self.term(abs(weight), factors)))
        if node.offset or not signed:
            first = bool(signed) and signed[0][0] and node.offset > 0
            signed.insert(
                0 if first else len(signed), (node.offset < 0, self.number(abs(node.offset)))
            )
        if len(signed) == 1 and not signed[0][0]:
            return signed[0][1]
        joined = "".join(f" {'+-'[minus]} {self.wrap(term, PRODUCT)}" for minus, term in signed)
        return "-" * signed[0][0] + joined[3:], SUM

    def gate(self, node: Apply, value: Text) -> Text:
        gate = node.gate
        if _is_quarter_pi(node):
            return self.quotient(self.pi(), ("4", ATOM))
        if gate == EXP and (pair := self._base_and_exponent(node.args[0])):
            return self.power(self.show(pair[0]), self.show(pair[1]))
        if isinstance(gate, Power):
            if gate.rational == fmpq(1, 2):
                return self.call("sqrt", value[0])
            if gate.integer == -1:
                return self.quotient(("1", ATOM), value)
            return self.power(value, self.walk(gate.exponent))
        if gate.name in NAMED and NAMED[gate.name] == gate:
            return self.call(gate.name, value[0])
        if isinstance(gate, TwoPiece):
            left, right = (self.walk(p.written_out(X), {X: value}) for p in (gate.left, gate.right))
            knot = self.walk(constant(gate.knot))
            return self.call("piecewise", value[0], knot[0], left[0], right[0])
        if body := gate.written_out(X) if isinstance(gate, Polynomial) else gate.definition(X):
            return self.walk(body, {X: value})
        shown = [str(n) for n in gate.numbers] + [self.walk(f)[0] for f in gate.formulas]
        return self.call(gate.kind, *shown, value[0])

    def product(self, node: Product, values: list[Text]) -> Text:
        return self.term(ONE, node.args)

    def term(self, weight: fmpq, factors: Sequence[Node]) -> Text:
        """A non-negative multiple of a product, with its reciprocals gathered under one bar."""
        above, below = [], []
        for arg in factors:
            if _is_quarter_pi(arg):
                weight /= 4
                above.append(self.pi())
            elif isinstance(arg, Apply) and isinstance(arg.gate, Power) and arg.gate.integer == -1:
                below.append(self.show(arg.args[0]))
            else:
                above.append(self.show(arg))
        if below and not above and weight.q == 1:
            return self.quotient(self.number(weight), self.multiply(below))
        result = self.multiply(above or [("1", ATOM)])
        result = self.quotient(result, self.multiply(below)) if below else result
        return result if weight == 1 else self.multiply([self.number(weight), result])

    def walk(self, root: Node, known: dict[Node, Text] | None = None) -> Text:
        outer = getattr(self, "_known", {})
        self._known = {} if known is None else known
        try:
            return super().walk(root, self._known)
        finally:
            self._known = outer

    def show(self, node: Node) -> Text:
        """A node of the walk in progress."""
        return self.walk(node, self._known)

    def _base_and_exponent(self, arg: Node) -> tuple[Node, Node] | None:
        """(b, e) if the argument is e ln b."""
        weighted, offset = terms(arg)
        if offset or len(weighted) != 1 or not isinstance(core := weighted[0][1], Product):
            return None
        *rest, last = core.args
        if len(rest) != 1 or not (isinstance(last, Apply) and last.gate == LN):
            return None
        return last.args[0], rest[0] * weighted[0][0]


def _is_quarter_pi(node: Node) -> bool:
    return isinstance(node, Apply) and node.gate == ATAN and node.args[0].rational == 1


def text(f: Node, longest: int = 400) -> str:
    """The formula, or a description if it is longer than `longest` characters."""
    try:
        return Printer(longest).walk(f)[0]
    except TooLong:
        return summary(f)


def summary(f: Node) -> str:
    if (value := f.rational) is not None:
        return f"<a {value.height_bits()}-bit rational near {decimal(value, up=value < 0)}>"
    inputs = ", ".join(sorted(f.inputs)) if len(f.inputs) <= 6 else f"{len(f.inputs)} inputs"
    shape = f"size {measure.size(f)} and depth {measure.depth(f)}"
    return f"<circuit of {shape} in {inputs or 'no input'}>"
