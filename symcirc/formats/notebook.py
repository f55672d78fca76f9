"""Certificates and results in Jupyter, with their maths typeset."""

import re
from typing import Any

from symcirc.formats.wording import sentence
from symcirc.kernel.certificate import Certificate


def _plain(words: str) -> str:
    return re.sub(r"[^\w\s.,;:=]|_", lambda c: f"&#{ord(c[0])};", words).replace("\n", "  \n")


def markdown(certificate: Certificate) -> str:
    """The verdict, the claim, and what is taken on trust."""
    pieces = sentence(certificate.claim)
    said = "".join(_plain(text) if kind == "words" else f"${text}$" for kind, text in pieces)
    notes = [*(f"Cited, not checked: {c}" for c in certificate.cited), *certificate.remarks]
    verdict = f"**{certificate.verdict.capitalize()}:** {said.replace('$$', ' ')}"
    return "\n\n".join([verdict, *map(_plain, notes)])


class Displayed:
    """A base for results, which a notebook then shows as the claim of their certificate."""

    def _repr_markdown_(self: Any) -> str:
        return markdown(self.certificate)
