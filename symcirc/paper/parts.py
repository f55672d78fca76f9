"""What a statement's function can yield."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from symcirc.formats import values
from symcirc.kernel.certificate import Certificate
from symcirc.kernel.errors import InputError
from symcirc.kernel.graph import Node
from symcirc.kernel.rules.statement import Role


@dataclass(frozen=True)
class Yielded:
    role: Role
    text: str
    certificate: Certificate | None = None
    trivial: Node | None = None


@dataclass(frozen=True)
class Picture:
    caption: str
    draw: Callable[[], Any]
    case: str = ""


def step(label: str, result: Any) -> Yielded:
    """A checked step or example. It must be proved, and has no say in the statement's scope."""
    return Yielded("step", label, _certificate(label, result))


def against(label: str, result: Any, *, trivial: values.NumberLike) -> Yielded:
    """A claim, with the bound that holds for no reason at all.

    Where the claimed bound is no better than `trivial`, the site flags it as vacuous.
    """
    return Yielded("claim", label, _certificate(label, result), values.real(trivial))


def prose(text: str) -> Yielded:
    """A step that is only argued. It is shown as such, and the scope cannot be "all"."""
    return Yielded("prose", " ".join(text.split()))


def cited(text: str) -> Yielded:
    """A result taken from the literature, with its source. It is shown as not checked."""
    return Yielded("cited", " ".join(text.split()))


def figure(caption: str, draw: Callable[[], Any]) -> Picture:
    """A picture for the statement's page. `draw` returns a matplotlib figure.

    If several instances yield the same caption, the last one is drawn.
    """
    if not callable(draw):
        raise InputError(f'figure "{caption}": give a function that draws it, such as a lambda')
    return Picture(caption, draw)


def understood(item: object) -> Yielded | Picture:
    """Anything yielded, in one of two forms."""
    if isinstance(item, Yielded | Picture):
        return item
    label, result = item if isinstance(item, tuple) and len(item) == 2 else ("claim", item)
    return Yielded("claim", label, _certificate(label, result))


def _certificate(label: object, result: Any) -> Certificate:
    if not isinstance(label, str):
        raise InputError('yield a label and then a claim: yield "label", claim')
    if type(result).__name__ == "bool":
        raise InputError(
            f'"{label}" is Python\'s {result}, which certifies nothing: compare a measured '
            "quantity, or use sc.equal or sc.prove"
        )
    certificate = getattr(result, "certificate", None)
    if not isinstance(certificate, Certificate):
        raise InputError(f'"{label}" is a {type(result).__name__}, which has no certificate')
    return certificate
