"""How many statements have each verdict and each scope."""

from collections import Counter
from collections.abc import Iterable

ORDER = ("all", "exhaustive", "instances", "refuted", "argued", "cited", "undecided", "failed")
WORDS = {
    "all": "proved for all values",
    "exhaustive": "proved exhaustively on a finite range",
    "instances": "proved on instances",
    "refuted": "refuted as printed",
    "argued": "only argued",
    "cited": "only cited",
}


def tally(standings: Iterable[str]) -> list[tuple[str, int, str]]:
    """Each standing that occurs, its count and its wording.

    A standing is the scope of a proved statement, and the verdict of any other.
    """
    counts = Counter(standings)
    return [(name, counts[name], WORDS.get(name, name)) for name in ORDER if counts[name]]


def item_standings(rows: Iterable[tuple[str | None, str, str, str]]) -> dict[str, str]:
    """The weakest standing in each numbered item, from (item, name, kind, standing) rows.

    Errata have no say. An argument that stands alone speaks for the statements of its name.
    """
    named: dict[tuple[str, str], dict[bool, list[str]]] = {}
    for item, name, kind, standing in rows:
        if item is not None and kind != "erratum":
            named.setdefault((item, name), {}).setdefault(kind == "argument", []).append(standing)
    result: dict[str, str] = {}
    for (item, _), kinds in named.items():
        standing = min((_weakest(group) for group in kinds.values()), key=ORDER.index)
        result[item] = _weakest([standing, result.get(item, standing)])
    return result


def _weakest(standings: list[str]) -> str:
    """What is partly proved and partly argued or cited counts as proved on instances."""
    best, worst = min(standings, key=ORDER.index), max(standings, key=ORDER.index)
    return "instances" if worst in ("argued", "cited") and best in ORDER[:3] else worst
