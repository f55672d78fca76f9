"""Libraries that come with an extra."""

import importlib
from typing import Any

from symcirc.kernel.errors import SymcircError


def need(module: str, extra: str) -> Any:
    """Import a module, or say which extra provides it."""
    try:
        return importlib.import_module(module)
    except ImportError:
        raise SymcircError(
            f"this needs {module}: install symcirc with its [{extra}] extra"
        ) from None
