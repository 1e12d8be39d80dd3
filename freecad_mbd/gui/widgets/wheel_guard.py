"""Keeps the mouse wheel from changing a field that has no focus, so that it scrolls the panel instead.

A window sees the wheel before its widgets do. So one filter serves all fields, which come and go.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache

from PySide import QtCore, QtGui, QtWidgets

_FIELDS = QtWidgets.QAbstractSpinBox, QtWidgets.QComboBox, QtWidgets.QSlider
_GUARDED = "isWheelGuarded"


def guard_wheel(area: QtWidgets.QWidget) -> None:
    """For all the fields in a widget, while it is in its present window."""
    area.setProperty(_GUARDED, True)
    if window := area.window().windowHandle():
        _windows.add(window)
        window.installEventFilter(_guard())


_windows: set[QtGui.QWindow] = set()  # PySide can crash when it wraps an object anew for a filter


class _WheelGuard(QtCore.QObject):
    def eventFilter(self, window: QtCore.QObject, event: QtCore.QEvent) -> bool:
        if event.type() != QtCore.QEvent.Wheel:
            return False
        under = list(_with_parents(QtWidgets.QApplication.widgetAt(event.globalPosition().toPoint())))
        field = next((widget for widget in under if isinstance(widget, _FIELDS)), None)
        if field is None or field.hasFocus() or not any(widget.property(_GUARDED) for widget in under):
            return False
        if area := next(
            (widget for widget in under if isinstance(widget, QtWidgets.QAbstractScrollArea)), None
        ):
            area.verticalScrollBar().event(event)
        return True


def _with_parents(widget: QtWidgets.QWidget | None) -> Iterator[QtWidgets.QWidget]:
    while widget is not None:
        yield widget
        widget = None if widget.isWindow() else widget.parentWidget()


@cache
def _guard() -> _WheelGuard:
    return _WheelGuard()
