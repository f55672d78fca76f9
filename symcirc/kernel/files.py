"""Strict JSON documents, written atomically."""

import json
import os
import secrets
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NoReturn

import msgspec

from symcirc.kernel.errors import InputError
from symcirc.kernel.limits import FILE_BYTES

PathLike = str | os.PathLike[str]
VERSION = 1


def read_bytes(path: PathLike) -> bytes:
    try:
        FILE_BYTES.check(os.path.getsize(path))
        return Path(path).read_bytes()
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None


def write_bytes(path: PathLike, data: bytes) -> None:
    """Replace the file in one step, so that a killed run leaves the earlier one whole."""
    target = Path(path).resolve()
    draft = target.parent / f".{secrets.token_hex(8)}.tmp"
    try:
        try:
            with draft.open("xb") as file:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            if target.exists():
                draft.chmod(target.stat().st_mode)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None


def dump(kind: str, lists: Mapping[str, list[Any]]) -> bytes:
    """A document of lists, with one item on each line."""
    parts = [f'{{"format":"symcirc-{kind}","version":{VERSION}'.encode()]
    for key, items in lists.items():
        lines = b",\n".join(map(msgspec.json.encode, items))
        parts.append(b'"%b":[\n%b\n]' % (key.encode(), lines))
    return b",\n".join(parts) + b"}\n"


def load(data: bytes, kind: str, keys: tuple[str, ...]) -> list[list[Any]]:
    """The lists of a document. Floats, NaN, repeated keys and unknown keys are refused."""
    try:
        document = json.loads(
            data.decode("utf-8-sig"),
            parse_float=_no_float,
            parse_constant=_no_float,
            object_pairs_hook=_no_repeats,
        )
    except (ValueError, RecursionError) as error:
        raise InputError(f"damaged or cut-off JSON: {error}") from None
    if not isinstance(document, dict) or document.pop("format", None) != f"symcirc-{kind}":
        raise InputError(f"not a symcirc {kind} file")
    version = document.pop("version", None)
    if type(version) is not int or version != VERSION:
        raise InputError(f"format version {str(version)[:20]} is unknown; this release reads 1")
    if set(document) != set(keys) or not all(isinstance(v, list) for v in document.values()):
        raise InputError(f"a {kind} file holds the lists {', '.join(keys)} and nothing else")
    return [document[key] for key in keys]


def _no_float(text: str) -> NoReturn:
    raise ValueError(f'{text[:20]} is a float; write a rational as the string "p/q"')


def _no_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    result = dict(pairs)
    if len(result) != len(pairs):
        raise ValueError("an object repeats a key")
    return result
