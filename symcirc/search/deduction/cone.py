"""A vanishing combination of polynomials: located by a linear program, then solved exactly."""

from collections.abc import Sequence
from enum import IntEnum

from flint import fmpq, fmpq_mat

from symcirc.kernel.numbers import ONE
from symcirc.search.deduction.sparse import Poly

_SCALE = -1  # in place of a monomial: the row which says that the positive columns add up to 1
_FEW, _MANY = (
    40,
    200,
)  # Up to _FEW columns floats are no help, and up to _MANY they may be overruled.
_PIVOTS, _TINY = 300, fmpq(1, 10**8)


class Kind(IntEnum):
    """What is known of a value. A product has the least kind of its factors."""

    ZERO = 0
    NONNEGATIVE = 1
    NONZERO = 2
    POSITIVE = 3


def _useful(polys: Sequence[Poly], kinds: Sequence[Kind]) -> list[int]:
    """The columns left when those are dropped that have a monomial which nothing can cancel."""
    signed = [{2 * term + (c > 0) for term, c in poly.items()} for poly in polys]
    live = list(range(len(polys)))
    while True:
        seen = set[int]().union(*(signed[j] for j in live))
        seen.update([mark ^ 1 for j in live if kinds[j] is Kind.ZERO for mark in signed[j]])
        lonely = {mark for mark in seen if mark ^ 1 not in seen}
        if not lonely:
            return live
        live = [j for j in live if signed[j].isdisjoint(lonely)]


def _basis(columns: list[Poly], free: list[bool]) -> list[int]:
    import highspy

    rows, starts, indices, entries = {_SCALE: 0}, [0], list[int](), list[float]()
    for column in columns:
        indices += [rows.setdefault(term, len(rows)) for term in column]
        entries += map(float, column.values())
        starts.append(len(indices))
    lp = highspy.HighsLp()
    lp.num_col_, lp.num_row_ = len(columns), len(rows)
    lp.col_cost_ = [0.0 if is_free else 1.0 for is_free in free]
    lp.col_lower_ = [-highspy.kHighsInf if is_free else 0.0 for is_free in free]
    lp.col_upper_ = [highspy.kHighsInf] * len(columns)
    lp.row_lower_ = lp.row_upper_ = [1.0] + [0.0] * (len(rows) - 1)
    lp.a_matrix_.start_, lp.a_matrix_.index_, lp.a_matrix_.value_ = starts, indices, entries
    solver = highspy.Highs()  # type: ignore[no-untyped-call]
    options = {"output_flag": False, "simplex_iteration_limit": 3000, "small_matrix_value": 1e-12}
    for option in options.items():
        solver.setOptionValue(*option)
    solver.passModel(lp)
    solver.run()
    if solver.getModelStatus() != highspy.HighsModelStatus.kOptimal:
        return []
    return [j for j, value in enumerate(solver.getSolution().col_value) if value]


def _exact(columns: list[Poly], free: list[bool]) -> dict[int, fmpq]:
    """The first phase of the simplex method in rationals, with Bland's rule."""
    rows = {term: i for i, term in enumerate(sorted({_SCALE}.union(*columns)))}
    signed = [(j, sign) for j in range(len(columns)) for sign in (1, -1)[: 1 + free[j]]]
    cost, side = len(rows), len(signed)
    table = fmpq_mat(cost + 1, side + 1)
    table[0, side] = table[cost, side] = ONE
    for place, (j, sign) in enumerate(signed):
        for term, c in columns[j].items():
            table[rows[term], place] = sign * c
        table[cost, place] = sign * sum(columns[j].values())
    basis = list(range(-cost, 0))
    for _ in range(_PIVOTS):
        if not table[cost, side]:
            chosen = [
                (signed[place], table[i, side]) for i, place in enumerate(basis) if place >= 0
            ]
            return {j: sign * weight for (j, sign), weight in chosen if weight}
        if (entering := next((k for k in range(side) if table[cost, k] > 0), None)) is None:
            break
        column = [table[i, entering] for i in range(cost + 1)]
        *_, i = min((table[i, side] / c, basis[i], i) for i, c in enumerate(column[:-1]) if c > 0)
        row = fmpq_mat(1, side + 1, [table[i, k] / column[i] for k in range(side + 1)])
        column[i], basis[i] = column[i] - 1, entering
        table -= fmpq_mat(cost + 1, 1, column) * row
    return {}


def _at_once(polys: Sequence[Poly], kinds: Sequence[Kind], live: list[int]) -> dict[int, fmpq]:
    """A column that is false by itself."""
    for j in live:
        if not polys[j] and kinds[j] is Kind.POSITIVE:
            return {j: ONE}
    return {}


def contradiction(polys: Sequence[Poly], kinds: Sequence[Kind]) -> dict[int, fmpq]:
    """Weights, by column, of a combination that is zero as a polynomial and positive by its signs.

    There are none if the search fails.
    """
    live = _useful(polys, kinds)
    if found := _at_once(polys, kinds, live):
        return found
    live = [j for j in live if polys[j]]
    if not any(kinds[j] is Kind.POSITIVE for j in live):
        return {}
    sizes = [max(map(abs, polys[j].values())) for j in live]
    columns = [
        {term: c / size for term, c in polys[j].items()}
        | ({_SCALE: ONE} if kinds[j] is Kind.POSITIVE else {})
        for j, size in zip(live, sizes, strict=True)
    ]
    free = [kinds[j] is Kind.ZERO for j in live]

    def on(support: Sequence[int]) -> dict[int, fmpq]:
        weights = _exact([columns[i] for i in support], [free[i] for i in support])
        return {live[support[k]]: w / sizes[support[k]] for k, w in weights.items()}

    if len(live) <= _FEW:
        return on(range(len(live)))
    support = _basis(columns, free)
    extreme = any(abs(c) < _TINY for column in columns for c in column.values())
    found = on(support) if support else {}
    return found or (on(range(len(live))) if (support or extreme) and len(live) <= _MANY else {})
