"""Asking where to save an export."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import Any

from PySide import QtCore, QtWidgets


def ask_for_file(parent: Any, document: Any, title: str, suffix: str, write: Callable[[str], None]) -> None:
    """Open a dialog that calls `write` with the chosen path. It returns at once."""
    folder = Path(document.FileName).parent if document.FileName else Path.home()
    dialog = QtWidgets.QFileDialog(parent, title, str(folder))
    dialog.setAttribute(QtCore.Qt.WA_DeleteOnClose)
    dialog.setAcceptMode(QtWidgets.QFileDialog.AcceptSave)
    dialog.setNameFilter(f"{suffix.upper()} (*.{suffix})")
    dialog.setDefaultSuffix(suffix)
    dialog.selectFile(f"{document.Name}.{suffix}")
    # With another ending, a slip could replace the design itself.
    dialog.fileSelected.connect(
        lambda path: write(path if path.lower().endswith(f".{suffix}") else f"{path}.{suffix}")
    )
    dialog.open()
