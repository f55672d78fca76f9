"""Truth tables and matrices in text files, as people and spreadsheets save them."""

import csv
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from flint import fmpq

from symcirc.formats import values
from symcirc.kernel import files
from symcirc.kernel.errors import InputError, Rejected

_TYPED = str.maketrans(
    dict.fromkeys("−–—‐‑", "-")
    | dict.fromkeys("|\u00a0\u202f\u2009", " ")
    | {"\ufeff": None}
    | dict(zip("₀₁₂₃₄₅₆₇₈₉", "0123456789", strict=True))
)
_NUMBER = re.compile(r"[-+]?(([0-9]+[.,]?[0-9]*|[.,][0-9]+)([eE][-+]?[0-9]+)?|[0-9]+/[0-9]+)")
_GROUPED = re.compile(r"[-+]?[1-9][0-9]{0,2}[.,][0-9]{3}")
_SHORT = re.compile(r"[-+]?[0-9]{1,18}")
_SIGNS = re.compile(r"[-+]+")
_HEX = re.compile(r"0[xX][0-9a-fA-F]+")
_COMMENT = re.compile(r'[ "]*(```|#(?![A-Z/0]+[!?]|N/A))')  # but not an error such as #DIV/0!
_NUMBERED = re.compile(r"(\D*?)[ _]?([0-9]+)[])}$]*")
_VARIABLE = re.compile(r"\b[^\W\d]+[\[({]?[0-9]+\b")
_RULE = re.compile(r'[-+=_*~:.,;"\s]*')
_ENTRY = re.compile(r"[-+.]*([0-9]\S*|nan|inf|infinity)|n/?a|null|none|true|false|#\S+", re.I)
_PADDED = re.compile(r"[-+]?0[0-9]+")
# A matrix with no headings is in doubt if all its lines have one of these forms.
_DOUBTS = (
    (r'.*[,;\t][ "]*', "the last column is empty: fill it, or remove the separator before it"),
    (
        r" *[-+]?[0-9]+,[0-9]+ *",
        "this may be one number or two: use decimal points, or put a space after the comma",
    ),
)


class Row(NamedTuple):
    line: int
    cells: list[str]


@contextmanager
def naming(place: object) -> Iterator[None]:
    """Put the place in front of the message of any error in the input."""
    try:
        yield
    except InputError as error:
        if str(error).startswith(f"cannot read {place}"):
            raise
        raise type(error)(f"{place}: {error}") from None


@contextmanager
def as_input() -> Iterator[None]:
    """What the kernel turns away here is the user's input, and not a failed proof."""
    try:
        yield
    except Rejected as error:
        raise InputError(str(error)) from None


def text(path: files.PathLike) -> str:
    try:
        content = files.read_bytes(path).decode("utf-8-sig")
    except UnicodeDecodeError:
        content = "\0"
    if "\0" in content:
        raise InputError("this is not UTF-8 text; save it as UTF-8 text or CSV")
    return content


def _is_data(cell: str) -> bool:
    return any(pattern.fullmatch(cell) for pattern in (_NUMBER, _SIGNS, _HEX))


def _cells(number: int, line: str, mark: str | None) -> list[str]:
    if not mark:
        return line.replace('"', " ").split()
    if '"' not in line:
        return [cell.strip() for cell in line.split(mark)]
    try:
        cells = next(csv.reader([line], delimiter=mark, skipinitialspace=True))
    except csv.Error as error:
        raise InputError(f"line {number}: {error}") from None
    return [cell.strip() for cell in cells]


def _trimmed(cells: list[str]) -> list[str]:
    while cells and not cells[-1]:
        cells.pop()
    return cells


def _rows(content: str) -> tuple[list[Row], list[Row]]:
    """The rows of words above the data, comments first, and the rows of data."""
    lines, comments = list[tuple[int, str]](), list[tuple[int, str]]()
    for number, line in enumerate(content.translate(_TYPED).splitlines(), 1):
        if line.strip(' \t;,"'):
            (comments if _COMMENT.match(line) else lines).append((number, line))
    sample = lines[len(lines) // 2][1].strip() + lines[-1][1].strip() if lines else ""
    mark = next((mark for mark in ";\t," if mark in sample), None)
    above, rows, room = list[Row](), list[Row](), 0
    for number, line in lines:
        room = len(cells := _cells(number, line, mark))
        row = Row(number, cells := _trimmed(cells))
        if rows or all(_is_data(cell) for cell in cells if cell):
            rows.append(row)
        elif any(map(str.isalpha, line)) and 2 * sum(map(_is_data, cells)) <= len(cells):
            above.append(row)
        elif not _RULE.fullmatch(line):
            rows.append(row)
    if not rows:
        raise InputError("there are no rows of numbers")
    width = max(len(row.cells) for row in rows)
    for number, cells in above:
        if width < len(cells) <= room:
            raise InputError(f"line {number} has a column {cells[-1][:20]!r} with no entries")
    rows = [row for row in above if len(row.cells) == width and _spoiled(row, mark)] + rows
    above[:0] = (
        Row(number, _trimmed(_cells(number, line.replace('"', "").lstrip(" #"), mark)))
        for number, line in comments
        if number < rows[0].line
    )
    indent = next((j for j, cell in enumerate(rows[0].cells) if cell), 0)
    if indent and not any(any(row.cells[:indent]) for row in rows):
        above, rows = ([Row(n, cells[indent:]) for n, cells in part] for part in (above, rows))
    return above, rows


def _spoiled(row: Row, mark: str | None) -> bool:
    """Whether a row with words in it is data with a bad entry, unlike the title ``Layer 1``."""
    first, *rest = row.cells
    return any(map(_ENTRY.fullmatch, [first, *(c for c in rest if mark or not c.isdigit())]))


def _same_width(rows: list[Row]) -> int:
    width = len(rows[len(rows) // 2].cells)
    for line, cells in rows:
        if len(cells) != width:
            raise InputError(f"line {line} has {len(cells)} entries, and other lines have {width}")
    return width


def _headed(above: list[Row], rows: list[Row]) -> tuple[list[str], list[Row]]:
    """The headings, if there is one for each column, and the rows of numbers under them."""
    ruled = [all(len(c) > 1 and _SIGNS.fullmatch(c) for c in row.cells) for row in rows[:2]]
    rows = rows[1:] if ruled == [True, False] else rows
    fitting = [cells for _, cells in above if len(cells) == len(rows[0].cells)]
    return max(
        reversed(fitting), key=lambda c: len(_VARIABLE.findall(" ".join(c))), default=[]
    ), rows


def _unnumbered(headings: list[str], rows: list[Row]) -> tuple[list[str], list[Row]]:
    """Without the row numbers that pandas and R write under an empty heading."""
    if len(headings) > 1 and not headings[0] and all(headings[1:]):
        return headings[1:], [Row(line, cells[1:]) for line, cells in rows]
    return headings, rows


class _Numbers(dict[str, fmpq | int]):
    """The value of each cell, worked out once. A decimal comma must not be open to doubt."""

    def __init__(self, rows: list[Row]) -> None:
        first = {cell: line for line, cells in reversed(rows) for cell in cells}
        commas = any("," in cell for cell in first)
        for cell in sorted(first, key=first.__getitem__):
            with naming(f"line {first[cell]}"):
                value = self._read(cell, commas)
            self[cell] = int(value.p) if value.q == 1 else value

    @staticmethod
    def _read(cell: str, commas: bool) -> fmpq:
        if cell in ("+", "-"):
            return fmpq(int(cell + "1"))
        if not _NUMBER.fullmatch(cell):
            raise InputError(f"{cell[:40]!r} is not a number" if cell else "an entry is missing")
        if commas and _GROUPED.fullmatch(cell):
            raise InputError(
                f"{cell} may be a decimal or have a thousands mark; write it as a fraction, "
                "or use decimal points and no thousands marks"
            )
        if _SHORT.fullmatch(cell):
            return fmpq(int(cell))
        return values.number(cell.replace(",", ".").lstrip("+"))


def _values(numbers: _Numbers, rows: list[Row]) -> list[fmpq | int]:
    """The cells in order. What may be a gap, or a piece of a longer word, is refused."""
    cells = [cell for row in rows for cell in row.cells]
    kinds = set(cells)
    doubts = {
        cell: "starts with 0: keep a string of bits in one piece, and use no thousands marks"
        for cell in kinds
        if _PADDED.fullmatch(cell)
    }
    if "-" in kinds and "+" not in kinds and len(kinds) > 1:
        doubts["-"] = "may be a gap, 0 or -1: write the number"
    for line, row in rows if doubts else ():
        if wrong := [cell for cell in row if cell in doubts]:
            raise InputError(f"line {line}: {wrong[0][:20]!r} {doubts[wrong[0]]}")
    return [numbers[cell] for cell in cells]


def matrix(content: str) -> list[list[fmpq]]:
    """The rows of a matrix of numbers. Any shape will do, so none can show a misreading."""
    headings, rows = _unnumbered(*_headed(*_rows(content)))
    numbers, width = _Numbers(rows), _same_width(rows)
    entries = list(map(fmpq, _values(numbers, rows)))
    if (places := _places(headings)) and places != sorted(places):
        raise InputError(f"the columns are headed {' '.join(headings[:8])}: put them in order")
    lines = content.translate(_TYPED).splitlines()
    for doubt, cause in () if headings else _DOUBTS:
        if all(re.fullmatch(doubt, lines[row.line - 1]) for row in rows):
            raise InputError(f"line {rows[0].line}: {cause}")
    grid = [row.cells for row in rows]
    for what, (first, *rest) in (("row", grid), ("column", zip(*grid, strict=True))):
        counts = [list(map(str, range(start, start + len(first)))) for start in (0, 1)]
        whole = (_SHORT.fullmatch(cell) for cells in rest for cell in cells[1:])
        if len(first) > 1 and list(first) in counts and rest and not any(whole):
            raise InputError(
                f"the first {what} ({first[0]}, {first[1]}, ...) may only number the others: "
                f"remove it, or write its entries as decimals, such as {first[0]}.0"
            )
    return [entries[start : start + width] for start in range(0, len(entries), width)]


def hex_bits(digits: str) -> list[int]:
    """The bits of a hexadecimal number, least significant first, four for each digit."""
    digits = "".join(digits.split()).lower().removeprefix("0x")
    if wrong := re.search("[^0-9a-f]|^$", digits):
        raise InputError(f"{wrong[0]!r} at place {wrong.start() + 1} is no hexadecimal digit")
    return [int(bit) for bit in reversed(f"{int(digits, 16):0{4 * len(digits)}b}")]


def sign_rows(content: str) -> list[list[int]]:
    """The rows of a matrix, written as 1 and -1 or as + and -."""
    _, rows = _rows(content)
    rows = [
        Row(line, list(marks) if _SIGNS.fullmatch(marks := "".join(cells)) else cells)
        for line, cells in rows
    ]
    numbers = _Numbers(rows)
    _same_width(rows)
    signs = {cell: int(value) for cell, value in numbers.items() if value in (1, -1)}
    for line, cells in rows:
        if wrong := [cell for cell in cells if cell not in signs]:
            raise InputError(f"line {line} holds {wrong[0][:20]}; write 1 and -1, or + and -")
    return [[signs[cell] for cell in cells] for _, cells in rows]


def truth_table(content: str) -> Sequence[fmpq | int]:
    """The values of a function, in the order of their indices; see `BooleanFunction.read`."""
    above, rows = _rows(content)
    headings, rows = _headed(above, rows)
    if len(headings) > 2:
        headings, rows = _unnumbered(headings, rows)
    if len(rows) == 1 and len(rows[0].cells) == 1:
        line, [word] = rows[0]
        if _HEX.fullmatch(word):
            return hex_bits(word)
        if not re.fullmatch("[01]{2,}|[-+]{2,}", word):
            raise InputError(f"line {line} is the only row, and {word[:20]!r} is not a table")
        rows = [Row(line, list(word))]
    numbers, width = _Numbers(rows), _same_width(rows)
    if len(rows) == 1 or width == 1:
        if all(re.fullmatch("[01]{4,}", cell) for cell in numbers):
            raise InputError(f"line {rows[0].line}: keep a string of bits in one piece")
        return _values(numbers, rows)
    found: dict[int, Row] = {}
    if (j := _value_column(headings)) is not None:
        for cells in (headings, *(row.cells for row in rows)):
            cells.append(cells.pop(j))
    if _places(headings[:-1]) is None:
        _no_other_order(above, width)
    d, indices = _indices(headings, rows, numbers)
    for index, row in zip(indices, rows, strict=True):
        if found.setdefault(index, row) is not row:
            raise InputError(f"line {row.line} repeats the point of line {found[index].line}")
    if len(found) != 1 << d:
        index = next(i for i in range(len(found) + 1) if i not in found)
        point = ", ".join(str(index >> i & 1) for i in range(d))
        raise InputError(f"{d} input columns need 2^{d} rows, and none has the point ({point})")
    ordered = (found[index] for index in range(1 << d))
    return _values(numbers, [Row(line, cells[-1:]) for line, cells in ordered])


def _no_other_order(above: list[Row], width: int) -> None:
    """Words that name no columns must not suggest that the first bit is other than the lowest."""
    for line, cells in above:
        names = list(dict.fromkeys(_VARIABLE.findall(" ".join(cells).lower())))
        if (places := _places(names)) and places != sorted(places):
            raise InputError(
                f"line {line} puts the variables in the order {' '.join(names[:8])}; give each of "
                f"the {width} columns a heading of one word, and each input a column"
            )


def _value_column(headings: list[str]) -> int | None:
    """The column of the values, if its heading stands out. Otherwise it is the last."""
    names = [heading.lower() for heading in headings]
    named = [j for j, name in enumerate(names) if name in ("value", "output", "result", "f(x)")]
    plain = [j for j, name in enumerate(names) if not _NUMBERED.fullmatch(name)]
    if named or (len(plain) == 1 and len(names) > 2):
        return (named or plain)[-1]
    return 0 if names[:1] == ["f"] else None


def _indices(headings: list[str], rows: list[Row], numbers: _Numbers) -> tuple[int, list[int]]:
    """The dimension, and the index of the point that each row gives before its value."""
    points = [cells[:-1] for _, cells in rows]
    if len(points[0]) == 1 and len(rows) > 2:
        words, d = [word for [word] in points], (len(rows) - 1).bit_length()
        if all(re.fullmatch(f"[01]{{{d}}}", word) for word in words):
            return d, [int(word[::-1], 2) for word in words]
        if headings and set(words) <= set(map(str, range(1 << d))):
            return d, list(map(int, words))
        raise InputError(
            f"the first of two columns must hold strings of {d} bits, or indices from 0 under a "
            "row of headings; a single column needs decimal points, not commas"
        )
    places = _places(headings[:-1]) or range(len(points[0]))
    bits = {cell: int(value) for cell, value in numbers.items() if value in (0, 1)}
    for (line, _), point in zip(rows, points, strict=True):
        if wrong := [cell for cell in point if cell not in bits]:
            raise InputError(
                f"line {line} has {wrong[0][:20]} as an input; each row must be the bits of a "
                "point, as 0 and 1, and then its value, with no other columns"
            )
    return len(places), [sum(bits[c] << i for c, i in zip(p, places, strict=True)) for p in points]


def _places(names: list[str]) -> list[int] | None:
    """Which bit each column gives, if the headings are one name with numbers, such as x2 x1 x0."""
    parts = [match for name in names if (match := _NUMBERED.fullmatch(name.lower()))]
    if len(parts) != len(names) or len({match[1] for match in parts}) != 1:
        return None
    numbers = [int(match[2][:20]) for match in parts]
    if len(set(numbers)) != len(numbers):
        raise InputError("two columns have the same heading")
    return [sorted(numbers).index(number) for number in numbers]
