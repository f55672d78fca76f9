"""Sparse polynomials for the search: a monomial is an integer with one field for each atom."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import TypeAlias

from flint import fmpq, fmpq_mpoly, fmpq_mpoly_ctx

from symcirc.kernel.graph import Node, affine, order, product
from symcirc.kernel.limits import Limit
from symcirc.kernel.numbers import ONE, ZERO
from symcirc.kernel.ring import Ring, is_atom

TERMS = Limit("terms in a polynomial for which a witness is sought", 20_000)
WIDTH = 20
FIELD = (1 << WIDTH) - 1

Poly: TypeAlias = dict[int, fmpq]
UNIT: Poly = {0: ONE}


def monomial(atom: int, exponent: int = 1) -> int:
    return exponent << WIDTH * atom


@lru_cache(1 << 14)
def powers(term: int) -> tuple[tuple[int, int], ...]:
    """The atoms of a monomial, each with its exponent."""
    found = []
    while term:
        atom = (term.bit_length() - 1) // WIDTH
        found.append((atom, term >> WIDTH * atom))
        term -= monomial(*found[-1])
    return tuple(found[::-1])


def exponent(term: int, atom: int) -> int:
    return term >> WIDTH * atom & FIELD


def divides(small: int, large: int) -> bool:
    return all(exponent(large, atom) >= k for atom, k in powers(small))


def atoms_of(poly: Iterable[int]) -> set[int]:
    return {atom for term in poly for atom, _ in powers(term)}


def degree(poly: Poly) -> int:
    return max((sum(k for _, k in powers(term)) for term in poly), default=0)


def plus(a: Poly, b: Poly, scale: fmpq = ONE) -> Poly:
    total = dict(a)
    for term, c in b.items():
        if value := total.get(term, ZERO) + scale * c:
            total[term] = value
        else:
            total.pop(term, None)
    return total


def times(a: Poly, b: Poly) -> Poly:
    TERMS.check(len(a) * len(b) // 8)
    total: Poly = {}
    for s, c in a.items():
        for t, d in b.items():
            total[s + t] = total[s + t] + c * d if s + t in total else c * d
    return {term: c for term, c in total.items() if c}


def leading(poly: Poly, atom: int) -> tuple[int, Poly]:
    """The degree in one atom, and the coefficient of that power."""
    k = max((exponent(term, atom) for term in poly), default=0)
    return k, {t - monomial(atom, k): c for t, c in poly.items() if exponent(t, atom) == k}


def ratio(a: Poly, b: Poly) -> fmpq | None:
    """The number q with a = q b, if there is one other than 0."""
    if not a or a.keys() != b.keys():
        return None
    q = a[min(a)] / b[min(a)]
    return q if all(c == q * b[term] for term, c in a.items()) else None


def _sparse(poly: fmpq_mpoly, atoms: Sequence[int]) -> Poly:
    return {
        sum(monomial(atom, int(k)) for atom, k in zip(atoms, term, strict=True) if k): c
        for term, c in poly.terms()
    }


def square_factor(poly: Poly) -> tuple[Poly, Poly]:
    """q and r with poly = q^2 r, where r is square-free."""
    atoms = sorted(atoms_of(poly))
    if not atoms or degree(poly) > 32:
        return UNIT, poly
    context = fmpq_mpoly_ctx.get(("x", len(atoms)), "lex")
    whole = context.from_dict({tuple(exponent(t, a) for a in atoms): c for t, c in poly.items()})
    root = context.constant(1)
    for factor, times_over in whole.factor_squarefree()[1]:
        root *= factor ** (times_over // 2)
    return _sparse(root, atoms), _sparse(whole / root**2, atoms)


class Atoms:
    """The kernel's view of formulas as polynomials, kept from one step to the next."""

    def __init__(self) -> None:
        self.ring = Ring((), 64)
        self.polys: dict[Node, Poly] = {}
        self.nodes: dict[int, Node] = {}
        self._partial: dict[Node, frozenset[str]] = {}

    def poly(self, node: Node) -> Poly:
        if node not in self.polys:
            self._extend(node)
            whole = self.ring.values[node].poly
            TERMS.check(len(whole))
            self.polys[node] = _sparse(whole, range(self.ring.size))
            for part in order(node):
                if is_atom(part):
                    self.nodes.setdefault(self.number(part), part)
        return self.polys[node]

    def _extend(self, *nodes: Node) -> None:
        """When the ring is full, a larger one takes in the same formulas in the same order."""
        try:
            for node in nodes:
                self.ring.extend(node)
        except IndexError:
            again = *self.ring.values, *nodes
            self.ring = Ring((), self.ring.size * 3 // 2)
            self._extend(*again)

    def number(self, atom: Node) -> int:
        [term] = self.poly(atom)
        return powers(term)[0][0]

    def node(self, poly: Poly) -> Node:
        return affine(
            (c, product(self.nodes[atom] ** k for atom, k in powers(term)))
            for term, c in poly.items()
        )

    def partial(self, node: Node) -> frozenset[str]:
        """The atoms of a formula that may be undefined."""
        if node not in self._partial:
            self.poly(node)
            self._partial[node] = self.ring.partial(node)
        return self._partial[node]
