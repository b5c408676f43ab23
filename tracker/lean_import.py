"""Imports a library without an optional part of it, to save that part's memory."""

import sys
from importlib import import_module


def import_without(module: str, *, unused: str) -> None:
    """The module must take an ImportError to mean that the part is not installed."""
    already_loaded = sys.modules.setdefault(unused, None)  # type: ignore[arg-type]
    try:
        import_module(module)
    finally:
        if not already_loaded:
            sys.modules.pop(unused, None)
