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
