"""Exporting: the menu, the file dialog, and the message of success or failure."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from pathlib import Path

import FreeCAD
from PySide import QtCore, QtWidgets

from ...errors import InputError

translate = FreeCAD.Qt.translate


def ask_for_file(
    parent: QtWidgets.QWidget,
    document: FreeCAD.Document,
    title: str,
    suffix: str,
    write: Callable[[str], object],
) -> None:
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


def export(write: Callable[[], str], say: Callable[[str], None]) -> None:
    """Call `write`, which returns where it wrote to, and say how that went."""
    try:
        say(translate("Multibody", "Exported to {}").format(write()))
    except InputError as error:
        say(str(error))


def export_file(
    parent: QtWidgets.QWidget,
    document: FreeCAD.Document,
    suffix: str,
    write: Callable[[str], object],
    say: Callable[[str], None],
) -> None:
    """Ask for a file, and then export to it."""

    def written(path: str) -> str:
        write(path)
        return path

    title = translate("Multibody", "Export {}").format(suffix.upper())
    ask_for_file(parent, document, title, suffix, lambda path: export(lambda: written(path), say))


def export_button(entries: Mapping[str, str], choose: Callable[[str], None]) -> QtWidgets.QPushButton:
    """An Export button with a menu. `entries` gives the text for each name that `choose` may get."""
    widget = QtWidgets.QPushButton(translate("Multibody", "Export"), objectName="export")
    widget.setMenu(QtWidgets.QMenu(widget))
    for name, text in entries.items():
        action = widget.menu().addAction(text)
        action.setObjectName(name)
        action.triggered.connect(lambda _=False, name=name: choose(name))
    return widget
