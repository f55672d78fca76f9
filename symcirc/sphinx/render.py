"""The HTML templates, in which everything is escaped unless it was typeset here."""

import re
from functools import cache
from typing import Any

import jinja2
from markupsafe import Markup, escape

from symcirc.formats.wording import SIGNS
from symcirc.paper.tally import WORDS
from symcirc.sphinx import mathml


def _numbers(text: str) -> Markup:
    """Signs, ellipses and powers of ten as a book prints them."""
    text = re.sub("[<>!=]=", lambda sign: SIGNS[sign[0]], text).replace("...", "…")
    text = re.sub(r"(?<![\w)])-(?=\d|inf)", "−", text)
    powers = re.sub(r"(?<=[\d…])e(-?\d+)", r"×10<sup>\1</sup>", str(escape(text)))
    return Markup(re.sub(r"\binf\b", "∞", powers).replace("<sup>-", "<sup>−"))


@cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("symcirc.sphinx"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(
        typeset=mathml.typeset, words=mathml.words, paragraphs=mathml.paragraphs, numbers=_numbers
    )
    environment.globals["WORDS"] = WORDS
    return environment


def render(template: str, **context: Any) -> str:
    return _environment().get_template(f"{template}.jinja").render(context)
