"""Formulas and claims from text, by a small grammar of our own. Text is never executed."""

import re
from collections.abc import Callable
from functools import reduce
from typing import TypeAlias, cast

from flint import fmpq, fmpz

from symcirc.kernel import gates
from symcirc.kernel.claims import Relation, Sign
from symcirc.kernel.errors import InputError
from symcirc.kernel.gates import EXP, LN, PI, THRESHOLD
from symcirc.kernel.graph import Node, affine, constant, lift, product, variable
from symcirc.kernel.limits import BITS, Limit
from symcirc.kernel.numbers import HALF, ONE, ZERO, power

LENGTH = Limit("characters in a formula", 50_000_000)
NESTING = Limit("nested brackets in a formula", 20_000)

Operand: TypeAlias = fmpq | Node


def _piecewise(u: Node, knot: Node, left: Node, right: Node) -> Node:
    return left + (right - left) * THRESHOLD(u - knot)


# Each function, with the numbers of arguments that it takes; none listed means two or more.
FUNCTIONS: dict[str, tuple[Callable[..., Node], tuple[int, ...]]] = {
    **{name: (gate, (1,)) for name, gate in gates.NAMED.items()},
    **{f"arc{name}": (gates.NAMED[f"a{name}"], (1,)) for name in ("sin", "tan")},
    **dict.fromkeys(("acos", "arccos"), (lambda u: PI / 2 - gates.ASIN(u), (1,))),
    "sgn": (gates.SIGNUM, (1,)),
    "sqrt": (lambda u: u**HALF, (1,)),
    "pow": (lambda u, exponent: u**exponent, (2,)),
    "log": (lambda u, base=None: LN(u) if base is None else LN(u) / LN(base), (1, 2)),
    "log10": (lambda u: LN(u) / LN(constant(10)), (1,)),
    "log1p": (lambda u: LN(1 + u), (1,)),
    "expm1": (lambda u: EXP(u) - 1, (1,)),
    "softplus": (lambda u: LN(1 + EXP(u)), (1,)),
    "sinh": (lambda u: (EXP(u) - EXP(-u)) / 2, (1,)),
    "cosh": (lambda u: (EXP(u) + EXP(-u)) / 2, (1,)),
    "erfc": (lambda u: 1 - gates.ERF(u), (1,)),
    "sign": (lambda u: THRESHOLD(u) - THRESHOLD(-u), (1,)),
    "heaviside": (lambda u, at=HALF: at * THRESHOLD(u) + (1 - at) * (1 - THRESHOLD(-u)), (1, 2)),
    "max": (lambda *args: reduce(gates.maximum, args), ()),
    "min": (lambda *args: reduce(gates.minimum, args), ()),
    "piecewise": (_piecewise, (4,)),
}
CONSTANTS = {"pi": PI, "Pi": PI, "π": PI, "e": EXP(constant(1)), "E": EXP(constant(1))}

_NAME = r"[^\W\d]\w*"
_TOKEN = re.compile(
    rf"""\s*(?:
    (?P<fraction>\(-?[0-9]+/[1-9][0-9]*\))
    |(?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?)
    |(?P<call>{_NAME})\s*\(
    |(?P<name>{_NAME})
    |(?P<mark>\*\*|[<>=!]=|\S|\Z))""",
    re.VERBOSE,
)
_SIGNS = {"<": "<", "<=": "<=", "=": "==", "==": "==", "!=": "!=", ">=": ">=", ">": ">"}
_PASTED = str.maketrans(
    {"−": "-", "–": "-", "×": "*", "·": "*", "⋅": "*", "∗": "*", "÷": "/", "\ufeff": " "}
    | {"≤": "<=", "⩽": "<=", "≥": ">=", "⩾": ">=", "≠": "!=", "\u200b": " "}
)
_RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁺"
_LOWERED = str.maketrans(_RAISED, "0123456789-+")


def literal(text: str) -> fmpq:
    """The exact value of an unsigned decimal literal."""
    BITS.check(3 * len(text))
    if text.isdigit():
        return fmpq(fmpz(text))
    mantissa, _, exponent = text.lower().partition("e")
    whole, _, fraction = mantissa.partition(".")
    shift = int(fmpz(exponent.lstrip("+") or "0")) - len(fraction)
    return fmpz(whole + fraction) * power(fmpq(10), shift)


def _raised(base: Operand, exponent: Operand) -> Operand:
    if base is CONSTANTS["e"]:
        return EXP(lift(exponent))
    return _plain(lift(base) ** exponent)


def _plain(node: Node) -> Operand:
    return node if node.rational is None else node.rational


class _Level:
    """The sum being read inside one pair of brackets."""

    def __init__(self, function: str | None, start: int) -> None:
        self.function, self.start = function, start
        self.arguments: list[Operand] = []
        self.terms: list[tuple[fmpq, Node]] = []
        self.factors: list[Node] = []
        self.tower: list[tuple[bool, Operand]] = []  # -a^-b^c is [(True, a), (True, b), (False, c)]
        self.offset, self.scale, self.dividing, self.minus = ZERO, ONE, False, False

    def push(self, value: Operand) -> None:
        self.tower.append((self.minus, value))
        self.minus = False

    def end_factor(self) -> None:
        minus, value = self.tower.pop()
        while self.tower:
            exponent = -value if minus else value
            minus, base = self.tower.pop()
            value = _raised(base, exponent)
        if minus:
            self.scale = -self.scale
        if isinstance(value, Node):
            self.factors.append(value**-1 if self.dividing else value)
        elif self.dividing and not value:
            raise InputError("division by zero")
        else:
            self.scale = self.scale / value if self.dividing else self.scale * value
            BITS.check(self.scale.height_bits())
        self.dividing = False

    def end_term(self) -> None:
        self.end_factor()
        if factors := self.factors:
            self.terms.append((self.scale, factors[0] if len(factors) == 1 else product(factors)))
        else:
            self.offset += self.scale
            BITS.check(self.offset.height_bits())
        self.scale, self.factors = ONE, []

    def end_sum(self) -> Operand:
        self.end_term()
        value = _plain(affine(self.terms, self.offset)) if self.terms else self.offset
        self.terms, self.offset = [], ZERO
        return value

    def close(self) -> Operand:
        value = self.end_sum()
        if self.function is None:
            return value
        build, counts = FUNCTIONS[self.function]
        count = len(self.arguments) + 1
        if count not in counts if counts else count < 2:
            wanted = " or ".join(map(str, counts)) or "2 or more"
            raise InputError(f"{self.function} takes {wanted} argument(s), not {count}")
        return _plain(build(*map(lift, self.arguments), lift(value)))


class _Reader:
    """Reads sums joined by relation signs. An explicit stack keeps deep formulas off Python's."""

    def __init__(self) -> None:
        self.levels = [_Level(None, 0)]
        self.sides: list[Node] = []
        self.signs: list[str] = []

    def operand(self, kind: str, token: str, position: int) -> bool:
        """Read a token where a value is due; say whether one is still due."""
        level = self.levels[-1]
        if kind == "fraction":
            BITS.check(len(token))
            level.push(fmpq(token[1:-1]))
        elif kind == "number":
            level.push(literal(token))
        elif kind == "name":
            if token.lower() in FUNCTIONS:
                raise InputError(f"{token} needs an argument in brackets")
            if token.lower() in ("inf", "oo", "infinity", "nan"):
                raise InputError(f"{token} is not a real number")
            level.push(CONSTANTS.get(token) or variable(token))
        elif kind == "call" or token == "(":
            if kind == "call" and token.lower() not in FUNCTIONS:
                raise InputError(f"unknown function {token[:40]} (for a product, write *)")
            self.levels.append(_Level(token.lower() if kind == "call" else None, position))
            NESTING.check(len(self.levels) - 1)
            return True
        elif token in ("+", "-"):
            level.minus ^= token == "-"
            return True
        else:
            hint = " (write abs(...))" if token == "|" else ""
            found = repr(token) if token else "the end"
            raise InputError(f"expected a number, a name or '(', found {found}{hint}")
        return False

    def operator(self, kind: str, token: str, position: int) -> bool:
        """Read a token that follows a value; say whether a value is due."""
        level, inside = self.levels[-1], len(self.levels) > 1
        if token in ("*", "/"):
            level.end_factor()
            level.dividing = token == "/"
        elif token in ("+", "-"):
            level.end_term()
            level.scale = ONE if token == "+" else -ONE
        elif token == ")" and inside:
            self.levels.pop()
            self.levels[-1].push(level.close())
            return False
        elif token == "!":
            minus, value = level.tower.pop()
            level.tower.append((minus, _plain(gates.FACTORIAL(lift(value)))))
            return False
        elif token == "," and level.function:
            level.arguments.append(level.end_sum())
        elif inside and (not token or token in _SIGNS):
            raise InputError(f"the bracket opened at column {level.start + 1} is not closed")
        elif not token or token in _SIGNS:
            self.sides.append(lift(level.end_sum()))
            self.signs.append(token)
        elif kind != "mark" or token == "(":
            raise InputError(f"expected an operator before {token[:20]!r} (for a product, write *)")
        elif token not in ("^", "**"):
            raise InputError(f"unexpected {token!r}" + " (write decimals with .)" * (token == ","))
        return True


def _read(text: str) -> _Reader:
    LENGTH.check(len(text))
    if not text.isascii():
        text = re.sub(f"[{_RAISED}]+", lambda m: f"^({m[0].translate(_LOWERED)})", text)
        text = text.translate(_PASTED)
    if "!!" in text:
        raise InputError("!! is ambiguous: write factorial(factorial(...)) if that is meant")
    reader, due = _Reader(), True
    for match in _TOKEN.finditer(text):
        kind = match.lastgroup or ""
        position = match.start(kind)
        try:
            due = (reader.operand if due else reader.operator)(kind, match[kind], position)
        except InputError as error:
            near = " ".join(text[max(0, position - 30) : position + 20].split())
            raise type(error)(f"{error}, at column {position + 1} of {near!r}") from None
        if not match[kind]:
            break
    return reader


def formula(text: str) -> Node:
    """The graph of a formula such as ``3*sigmoid(2*x - 1/2) - relu(x)``."""
    reader = _read(text)
    if len(reader.sides) > 1:
        raise InputError(f"expected a formula, found the comparison {reader.signs[0]}")
    return reader.sides[0]


def relations(text: str) -> tuple[Relation, ...]:
    """The links of a chain such as ``0 <= sin(x) <= x``."""
    reader = _read(text)
    if len(reader.sides) < 2:
        raise InputError(f"{text[:40]!r} is not a claim: it needs one of < <= == != >= >")
    links = zip(reader.sides, reader.signs, reader.sides[1:], strict=False)
    return tuple(Relation(left, cast(Sign, _SIGNS[sign]), right) for left, sign, right in links)
