"""Telling the files that define statements from other Python files, without importing them."""

import re
from pathlib import Path

_KINDS = (
    "theorem|proposition|lemma|corollary|remark|fact|claim|definition|statement|erratum|argument"
)
_DEFINITION = re.compile(rf"^[ \t]*(@[\w.]+|\w*paper)\.({_KINDS})\(|^\w+ = (\w+\.)?Paper\(", re.M)


def defines_statements(path: Path) -> bool:
    text = path.read_text("utf-8-sig", "replace") if path.suffix == ".py" else ""
    return ("symcirc" in text or "paper" in text) and _DEFINITION.search(text) is not None
