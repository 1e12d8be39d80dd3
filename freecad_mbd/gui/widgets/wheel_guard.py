"""Keeps the mouse wheel from changing a field that has no focus, so that it scrolls the panel instead."""

from __future__ import annotations

from PySide import QtCore, QtWidgets

_FIELDS = QtWidgets.QAbstractSpinBox, QtWidgets.QComboBox, QtWidgets.QSlider
_GUARDED = "isWheelGuarded"
# Fields come and go, so they are looked for again whenever the pointer may have come upon one.
_ARRIVALS = QtCore.QEvent.Enter, QtCore.QEvent.HoverMove, QtCore.QEvent.LayoutRequest, QtCore.QEvent.Show


class WheelGuard(QtCore.QObject):
    """For all the fields in a widget."""

    def __init__(self, area: QtWidgets.QWidget) -> None:
        super().__init__(area)
        self._refusal = _WheelRefusal(self)
        area.setAttribute(QtCore.Qt.WA_Hover)
        area.installEventFilter(self)

    def eventFilter(self, area: QtCore.QObject, event: QtCore.QEvent) -> bool:
        if event.type() in _ARRIVALS:
            for field in (field for kind in _FIELDS for field in area.findChildren(kind)):
                if not field.property(_GUARDED):
                    field.setProperty(_GUARDED, True)
                    field.installEventFilter(self._refusal)
                    if field.focusPolicy() == QtCore.Qt.WheelFocus:
                        field.setFocusPolicy(QtCore.Qt.StrongFocus)
        return False


class _WheelRefusal(QtCore.QObject):
    def eventFilter(self, field: QtCore.QObject, event: QtCore.QEvent) -> bool:
        if event.type() != QtCore.QEvent.Wheel or field.hasFocus():
            return False
        event.ignore()  # so that it goes on to the scroll area
        return True
