"""Maths as MathML, which browsers set with no script and no network.

As a Sphinx extension, ``symcirc.sphinx.mathml`` does the same for ``:math:`` and ``.. math::``.
"""

import html
import re
from collections.abc import Iterable
from functools import lru_cache
from typing import Any
from xml.etree.ElementTree import Element

from docutils import nodes
from markupsafe import Markup, escape
from sphinx.application import Sphinx

from symcirc.formats.extras import need
from symcirc.formats.wording import Piece, authored

# Links, styles and classes are left out: an author's maths is only ever maths.
_ATTRIBUTES = re.compile(
    "accent|accentunder|columnalign|display|displaystyle|fence|form|largeop|linethickness|[lr]space"
    "|mathvariant|m(ax|in)size|movablelimits|scriptlevel|separator|stretchy|width"
)


@lru_cache(4096)
def mathml(latex: str, display: bool = False) -> Markup:
    """A formula, or its source as text if it cannot be read."""
    convert = need("latex2mathml.converter", "site").convert_to_element
    worded = re.sub(
        r"\\mathit(\{(?:\w|\\_)+\})", lambda m: r"\text" + m[1].replace("\\_", " "), latex
    )
    try:
        inner = _markup(convert(worded, display="block" if display else "inline"))
    except Exception:  # The converter's errors share no base class.
        return Markup("<code>{}</code>").format(latex)
    return Markup('<span class="sc-math{}">{}</span>').format(" sc-display" * display, inner)


def _markup(element: Element, previous: Element | None = None) -> Markup:
    text = html.unescape(element.text or "")
    tag = element.tag if re.fullmatch("m[a-z]+|none", element.tag) else "mrow"
    kept = {name: value for name, value in element.items() if _ATTRIBUTES.fullmatch(name)}
    if tag == "mo" and (space := _space(text, previous)):
        kept |= {"lspace": space, "rspace": space}
    attributes = Markup().join(Markup(' {}="{}"').format(*pair) for pair in kept.items())
    inner = escape(text) + Markup().join(map(_markup, element, [None, *element]))
    return Markup("<{0}{1}>{2}</{0}>").format(tag, attributes, inner)


def _space(sign: str, previous: Element | None) -> str | None:
    """The space around what the converter takes for a binary operator, where it is none."""
    if sign.isalpha():
        return "0.1em"
    before = html.unescape(previous.text or "") if previous is not None else ""
    unary = sign in ("−", "±") and before in tuple("([{,=<>≤≥")
    return "0" if unary or sign in tuple("∞/|‖!") else None


def typeset(pieces: Iterable[Piece]) -> Markup:
    forms = {"words": Markup("{}"), "code": Markup("<code>{}</code>")}
    return Markup().join(
        forms[kind].format(text) if kind in forms else mathml(text, kind == "display")
        for kind, text in pieces
    )


def words(text: str) -> Markup:
    """An author's words, with their maths typeset and all else as plain text."""
    return typeset(authored(text))


def paragraphs(text: str) -> Markup:
    """The same, with a new paragraph at each blank line and at each item of a list."""
    parts = re.split(r"\n\s*\n|\n(?=\s*[-*] [A-Za-z$])", text)
    return Markup().join(Markup("<p>{}</p>").format(words(part)) for part in parts if part)


def _visit(translator: Any, node: nodes.Element) -> None:
    display = isinstance(node, nodes.math_block)
    translator.body.append(translator.starttag(node, "span", ""))
    translator.body.extend(str(mathml(part, display)) for part in node.astext().split("\n\n"))
    translator.body.append("</span>")
    raise nodes.SkipNode


def setup(app: Sphinx) -> dict[str, Any]:
    app.setup_extension("symcirc.sphinx")
    app.add_html_math_renderer("mathml", (_visit, None), (_visit, None))
    return {"parallel_read_safe": True, "parallel_write_safe": True}
