"""The files that statements are written in: importing them, and noticing when they change."""

import ast
import hashlib
import importlib
import importlib.util
import pkgutil
import sys
from collections.abc import Callable, Iterable
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import Any

from symcirc.kernel.errors import InputError


def _top(path: Path) -> Path:
    """The outermost package that holds a file, or the file itself."""
    while (path.parent / "__init__.py").is_file() and path.parent.name.isidentifier():
        path = path.parent
    return path


def load(path: Path) -> ModuleType:
    """Import a file under the name that its packages give it."""
    path = path.resolve()
    root = _top(path).parent
    if str(root) not in sys.path:
        sys.path.insert(0, str(root))
    name = ".".join(path.relative_to(root).with_suffix("").parts).removesuffix(".__init__")
    module = importlib.import_module(name)
    if Path(getattr(module, "__file__", None) or "").resolve() != path:
        raise InputError(f"{path}: another module is already called {name}; rename this one")
    return module


def package_members(name: str) -> list[str]:
    """The names of the modules directly in a package, or none if it is a plain module."""
    folders = getattr(sys.modules.get(name), "__path__", [])
    return [m.name for m in pkgutil.iter_modules(folders, f"{name}.") if "conftest" not in m.name]


def digest(functions: Iterable[Callable[..., Any]]) -> str:
    """A hash of the functions' files, and of the files beside them that those import."""
    found: dict[Path, bytes] = {}
    waiting = [(Path(f.__code__.co_filename), f.__globals__.get("__package__")) for f in functions]
    while waiting:
        path, package = waiting.pop()
        if (path := path.resolve()) in found or not path.is_file():
            continue
        found[path] = path.read_bytes().replace(b"\r\n", b"\n")
        top = _top(path)
        for name in _imported(found[path], package or ""):
            place = top.parent.joinpath(*name.split("."))
            if top.is_file() or place.is_relative_to(top):
                waiting.append((place / "__init__.py", name))
                waiting.append((place.with_suffix(".py"), name.rpartition(".")[0]))
    return hashlib.sha256(b"\0".join(sorted(found.values()))).hexdigest()


@cache
def _imported(source: bytes, package: str) -> list[str]:
    names = []
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            names += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom) and (package or not node.level):
            base = importlib.util.resolve_name("." * node.level + (node.module or ""), package)
            names += [base, *(f"{base}.{alias.name}" for alias in node.names)]
    return [name for name in names if name.partition(".")[0] != "symcirc"]
