"""The search for a polynomial witness: ever longer products of premises and simple squares."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, combinations, islice, product
from math import comb

from flint import fmpq

from symcirc.kernel.claims import Relation
from symcirc.kernel.gates import Power
from symcirc.kernel.graph import Apply, Node, constant
from symcirc.kernel.numbers import ONE
from symcirc.kernel.rules.algebra import Term
from symcirc.search.deduction.cone import Kind, contradiction
from symcirc.search.deduction.rows import (
    NO_ROW,
    ONE_ROW,
    Pivot,
    Row,
    eliminated,
    merged,
    normal,
    reduced,
)
from symcirc.search.deduction.sparse import (
    Atoms,
    Poly,
    atoms_of,
    degree,
    divides,
    monomial,
    plus,
    powers,
    square_factor,
    times,
)

_KINDS = {"==": Kind.ZERO, "!=": Kind.NONZERO, "<": Kind.POSITIVE, ">": Kind.POSITIVE}
_COLUMNS, _ENTRIES = 3000, 60_000  # the most in one linear program


def _half(term: int) -> int | None:
    return None if any(k % 2 for _, k in powers(term)) else term >> 1


def _roots(target: Poly) -> Iterator[Poly]:
    """Polynomials whose squares may add up to `target`: by completing squares, and in pairs."""
    rest = target
    for _ in range(12):
        tops = [t for t, c in rest.items() if c > 0 and t and _half(t) is not None]
        if not tops:
            break
        top = max(tops, key=lambda term: (degree({term: ONE}), term))
        half = top >> 1
        root = {t - half: c / (2 * rest[top]) for t, c in rest.items() if divides(half, t)}
        root[half] = ONE
        yield root
        rest = plus(rest, times(root, root), -rest[top])
        if len(rest) > 200:
            break
    halves = sorted({0} | {h for term in target if (h := _half(term)) is not None})[:16]
    yield from ({half: ONE} for half in halves[1:])
    for a, b in combinations(halves, 2):
        yield from ({a: ONE, b: sign} for sign in (ONE, -ONE))


def _hidden_roots(target: Poly, again: list[Pivot]) -> Iterator[Poly]:
    """Roots that show once both sides are squared, or once a square factor is taken out."""
    if len(target) > 40:
        return
    if again:
        squared = Row(times(target, {term: abs(c) for term, c in target.items()}), Kind.POSITIVE)
        yield from islice(_roots(reduced(squared, again).poly), 3)
    root, rest = square_factor(target)
    if degree(root):
        yield from (times(root, other) for other in chain([{0: ONE}], islice(_roots(rest), 6)))


def _bound(row: Row) -> tuple[bool, fmpq, Kind]:
    """How good a bound on one atom is: lower bounds first, and then the tighter."""
    slope = row.poly[max(row.poly)]
    return slope > 0, -row.poly.get(0, fmpq(0)) / abs(slope), row.kind


def _shifted(rows: list[Row]) -> Iterator[Row]:
    """Products of one-atom bounds, with each shape that divides a monomial of the first row."""
    single = [row for row in rows[1:] if len(row.poly.keys() - {0}) == degree(row.poly) == 1]
    bounds = {max(row.poly): row for row in sorted(single, key=_bound)}
    made = {0: ONE_ROW}
    for term in rows[0].poly:
        known = [(atom, k) for atom, k in powers(term) if monomial(atom) in bounds]
        for shape in product(*([monomial(atom, e) for e in range(k + 1)] for atom, k in known)):
            if (whole := sum(shape)) not in made:
                last = monomial(powers(whole)[-1][0])
                made[whole] = made[whole - last] * bounds[last]
                yield made[whole]


def _products(rows: list[Row], length: int) -> Iterator[Row]:
    level = [(0, ONE_ROW)]
    for _ in range(length):
        previous, level = level, []
        for start, head in previous:
            for index in range(start, len(rows)):
                level.append((index, head * rows[index]))
                yield level[-1][1]


def _candidates(
    rows: list[Row], again: list[Pivot], hints: list[Row], effort: int
) -> Iterator[Row]:
    """Rows to combine, the likeliest first. The first of `rows` is the negated goal."""
    yield from (ONE_ROW, *rows, *hints)
    if effort == 0 or not rows:
        return
    goal, rest = rows[0], rows[1:]
    target = {term: -c for term, c in goal.poly.items()}
    singles = [{monomial(atom): ONE} for atom in sorted(atoms_of(goal.poly))[:8]]
    roots = [*_roots(target), *singles]
    if effort > 1:
        roots = [*_hidden_roots(target, again), *roots]
        roots += [plus(a, b, -ONE) for a, b in combinations(singles[:5], 2)]
    squares = hints + [Row.square(root) for root in {normal(r): r for r in roots}.values()]
    yield from squares
    yield from islice(_shifted(rows), 600)
    if effort == 1:
        yield from _products(rows, 2)
        yield from (square * row for square in squares[: len(hints) + 12] for row in rest)
        return
    yield from (square * row for square in hints for row in _products(rows[:24], 2))
    yield from (square * row for square in squares[len(hints) :][:40] for row in rest)
    yield from _products(rows, 2)
    most = max(3, degree(goal.poly))
    length = max(k for k in range(3, most + 1) if k == 3 or comb(len(rest) + k, k) < _COLUMNS)
    yield from (goal * row for row in _products(rest[:20], 2))
    yield from _products(rest[:22], length)


def _multiples(equations: list[Row], support: Iterable[int]) -> Iterator[Row]:
    """Each equation times the monomials that bring one of its terms into the support."""
    for equation in equations:
        shifts = {m - t for t in equation.poly if t for m in support if divides(t, m)}
        for shift in sorted(shifts | {0})[:300]:
            yield NO_ROW.plus({shift: ONE}, equation)


def _combination(
    rows: list[Row], again: list[Pivot], hints: list[Row], effort: int
) -> list[tuple[fmpq, Row]]:
    if rows[0].kind is Kind.NONZERO and not rows[0].poly:
        return [(ONE, rows[0])]
    equations = [row for row in rows if row.kind is Kind.ZERO and row.poly]
    signed: dict[object, Row] = {}
    for row in rows:
        row = row * row if row.kind is Kind.NONZERO else row
        if row.kind is not Kind.ZERO and (row is rows[0] or normal(row.poly) != normal({0: ONE})):
            key = normal(row.poly)
            signed[key] = row if key not in signed or row.kind > signed[key].kind else signed[key]
    columns, entries = list[Row](), 0
    for row in islice(_candidates(list(signed.values()), again, hints, effort), _COLUMNS):
        columns.append(reduced(row, again))
        if (entries := entries + len(row.poly)) > _ENTRIES:
            break
    support = {term for row in (columns if effort else rows[:1]) for term in row.poly}
    if effort:
        support.update(*(row.poly for row in _multiples(equations, rows[0].poly)))
    columns += _multiples(equations, support)
    weights = contradiction([row.poly for row in columns], [row.kind for row in columns])
    return [(weight, columns[j]) for j, weight in weights.items()]


def _is_radical(node: Node) -> bool:
    """Whether an atom is known only by an equation that it solves."""
    if not isinstance(node, Apply):
        return False
    return isinstance(node.gate, Power) or node.gate.name in ("sigmoid", "tanh")


def witness(
    atoms: Atoms, relations: Sequence[Relation], roots: Sequence[Node], efforts: Iterable[int]
) -> list[Term] | None:
    """Terms which show that the relations contradict one another.

    Effort 0 combines them linearly, 1 adds products of two and simple squares, 2 longer products.
    The squares of `roots` are always on offer.
    """
    rows = [
        Row.premise(number, atoms.poly(r.margin), _KINDS.get(r.sign, Kind.NONNEGATIVE))
        for number, r in enumerate(relations)
    ] + [Row.square(atoms.poly(root)) for root in roots]
    present = atoms_of(chain.from_iterable(row.poly for row in rows))
    last = {atom for atom in present if _is_radical(atoms.nodes[atom])}
    lefts = [atoms.poly(r.left) if r.sign == "==" else {} for r in relations]
    views = [eliminated(rows, lefts, last, clearing=False)]
    for effort in efforts:
        if last and len(views) == 1:
            views.insert(0, eliminated(views[0][0], lefts, last, clearing=True))
        for rows, again in views:
            given, hints = rows[: len(relations)], rows[len(relations) :]
            if found := _combination(given, again, hints, effort):
                return _terms(atoms, found)
    return None


def _terms(atoms: Atoms, found: list[tuple[fmpq, Row]]) -> list[Term]:
    products = [
        Term(constant(weight), row.factors, None if row.root is None else atoms.node(row.root))
        for weight, row in found
        if row.kind is not Kind.ZERO
    ]
    ideal = merged(({0: weight}, row.record[1]) for weight, row in found)
    return products + [Term(atoms.node(poly), (n,)) for n, poly in ideal.items() if poly]
