"""Importing the libraries of the `report` extra."""

from importlib import import_module
from typing import Any

from offbook.errors import OffbookError


def require(module: str) -> Any:
    try:
        return import_module(module)
    except ImportError:
        cause = f"this needs {module.partition('.')[0]}, which is not installed"
        repair = 'In Offbook\'s folder, run: pip install ".[report]"'
        raise OffbookError("missing-extra", cause, repair) from None
