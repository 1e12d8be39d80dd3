"""Adding and removing the dynamic properties of a document object."""

from __future__ import annotations

import os
from collections.abc import Iterable
from pathlib import Path

from ..session import App


def add_property(
    obj: App.DocumentObject, property_type: str, name: str, group: str, help: str, hidden: bool = False
) -> bool:
    """Add a property unless the object has it. Returns whether it is new."""
    if hasattr(obj, name):
        return False
    obj.addProperty(property_type, name, group, help, hidden=hidden)
    return True


def remove_properties(obj: App.DocumentObject, names: Iterable[str]) -> None:
    """Remove those that the object has. It is the only way to clear an included file."""
    for name in names:
        if hasattr(obj, name):
            obj.removeProperty(name)


def included_file(obj: App.DocumentObject, name: str) -> Path | None:
    """The read-only file that a PropertyFileIncluded holds, if any."""
    path = getattr(obj, name, "")
    return Path(path) if path and os.path.isfile(path) else None
