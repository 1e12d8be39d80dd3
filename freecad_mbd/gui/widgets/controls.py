"""Labels, buttons, combo boxes and layouts, as all panels make them."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Mapping
from typing import Any, TypeVar

from PySide import QtCore, QtGui, QtWidgets

from .. import icon_file

_Widget = TypeVar("_Widget", bound=QtWidgets.QWidget)
_POPUP_MARGIN = 30  # px, for the scroll bar of a combo box's list


class Label(QtWidgets.QLabel):
    """A wrapping label for text that holds users' names, which must never be read as markup."""

    def __init__(self, name: str, text: str = "", bold: bool = False) -> None:
        super().__init__(text, objectName=name, wordWrap=True)
        self.setTextFormat(QtCore.Qt.PlainText)
        self.setTextInteractionFlags(QtCore.Qt.TextSelectableByMouse)
        # A long word such as a path must not widen the panel.
        policy = self.sizePolicy()
        policy.setHorizontalPolicy(QtWidgets.QSizePolicy.Ignored)
        self.setSizePolicy(policy)
        if bold:
            self.setFont(bold_font(self.font()))

    def show_text(self, text: str) -> None:
        """Without text the label is hidden."""
        self.setText(text)
        self.setVisible(bool(text))

    def show_warning(self, text: str) -> None:
        self.show_text(text and f"\N{WARNING SIGN} {text}")


def bold_font(font: QtGui.QFont) -> QtGui.QFont:
    font.setBold(True)
    return font


def button(
    name: str, text: str, action: Callable[[], object], tip: str = "", icon: str = ""
) -> QtWidgets.QPushButton:
    widget = QtWidgets.QPushButton(text, objectName=name, toolTip=tip, autoDefault=False)
    if icon:
        widget.setIcon(QtGui.QIcon(icon_file(icon)))
    widget.clicked.connect(lambda: action())
    return widget


def tool_button(name: str, text: str, action: Callable[[], object], tip: str = "") -> QtWidgets.QToolButton:
    """A compact button, to stand beside a field."""
    widget = QtWidgets.QToolButton(objectName=name, text=text, toolTip=tip)
    widget.clicked.connect(lambda: action())
    return widget


def menu_tool_button(name: str, text: str, menu: QtWidgets.QMenu, tip: str = "") -> QtWidgets.QToolButton:
    widget = QtWidgets.QToolButton(objectName=name, text=f"{text} \N{BLACK DOWN-POINTING SMALL TRIANGLE}")
    widget.setToolTip(tip)
    widget.setMenu(menu)
    widget.setPopupMode(QtWidgets.QToolButton.InstantPopup)
    widget.setStyleSheet("QToolButton::menu-indicator { image: none }")  # themes draw it over the text
    return widget


def combo_box(
    name: str, options: Mapping[Any, str] | None = None, chosen: object = None
) -> QtWidgets.QComboBox:
    """A combo box whose long entries do not widen the panel. `options` gives the text of each value."""
    box = QtWidgets.QComboBox(objectName=name, minimumContentsLength=10, maxVisibleItems=20)
    box.setSizeAdjustPolicy(QtWidgets.QComboBox.AdjustToMinimumContentsLengthWithIcon)
    fill_combo(box, options or {}, chosen)
    return box


def fill_combo(box: QtWidgets.QComboBox, options: Mapping[Any, str], chosen: object = None) -> None:
    """Replace the entries without a signal, and select the value `chosen`, or else the first."""
    with QtCore.QSignalBlocker(box):
        box.clear()
        for value, text in options.items():
            box.addItem(text, value)
        box.setCurrentIndex(list(options).index(chosen) if chosen in options else 0)
    widen_popup(box)


def widen_popup(box: QtWidgets.QComboBox) -> None:
    box.view().setMinimumWidth(box.view().sizeHintForColumn(0) + _POPUP_MARGIN)


def value_combo(
    options: Iterable[tuple[str, Any]], current: object, choose: Callable[[Any], None]
) -> QtWidgets.QComboBox:
    """A combo box of texts and any Python values, which calls `choose`. Blank if `current` is not offered."""
    pairs = list(options)
    values = [value for _, value in pairs]
    box = shrinkable(QtWidgets.QComboBox())
    box.addItems([text for text, _ in pairs])
    box.setCurrentIndex(values.index(current) if current in values else -1)
    box.currentIndexChanged.connect(lambda index: choose(values[index]))
    return box


def shrinkable(widget: _Widget) -> _Widget:
    """Let a widget take whatever width there is, so that a long name never widens the panel."""
    widget.setSizePolicy(QtWidgets.QSizePolicy.Ignored, widget.sizePolicy().verticalPolicy())
    widget.setMinimumWidth(8 * widget.fontMetrics().averageCharWidth())
    return widget


def hbox(*items: QtCore.QObject, stretch: Collection[QtCore.QObject] = ()) -> QtWidgets.QHBoxLayout:
    """A row of widgets and layouts. Those in `stretch` share the spare space."""
    return add_to(QtWidgets.QHBoxLayout(), *items, stretch=stretch)


def vbox(*items: QtCore.QObject, stretch: Collection[QtCore.QObject] = ()) -> QtWidgets.QVBoxLayout:
    """As `hbox`, for a column."""
    return add_to(QtWidgets.QVBoxLayout(), *items, stretch=stretch)


def add_to(
    layout: QtWidgets.QBoxLayout, *items: QtCore.QObject, stretch: Collection[QtCore.QObject] = ()
) -> QtWidgets.QBoxLayout:
    for item in items:
        add = layout.addLayout if isinstance(item, QtWidgets.QLayout) else layout.addWidget
        add(item, int(item in stretch))
    return layout


def container(layout: QtWidgets.QLayout, widget: QtWidgets.QWidget | None = None) -> QtWidgets.QWidget:
    """Give a layout, without margins, to a widget: a new one by default."""
    widget = widget or QtWidgets.QWidget()
    layout.setContentsMargins(0, 0, 0, 0)
    widget.setLayout(layout)
    return widget


class _Column(QtWidgets.QScrollArea):
    def minimumSizeHint(self) -> QtCore.QSize:
        """As wide as what it holds, which depends on the theme."""
        width = self.widget().minimumSizeHint().width() + self.verticalScrollBar().sizeHint().width()
        return QtCore.QSize(width, super().minimumSizeHint().height())


def scrolling(layout: QtWidgets.QLayout) -> QtWidgets.QScrollArea:
    """A column that scrolls, and so never makes the dock taller."""
    area = _Column(widgetResizable=True, frameShape=QtWidgets.QFrame.NoFrame)
    area.setWidget(container(layout))
    layout.setContentsMargins(4, 2, 4, 2)
    return area


def beside(*widgets: QtWidgets.QWidget) -> QtWidgets.QWidget:
    """Widgets in a row, of which the first takes the spare width."""
    return container(hbox(*widgets, stretch=widgets[:1]))


class Rows(QtWidgets.QWidget):
    """A form: labels and their fields."""

    def __init__(self, indented: bool = False) -> None:
        super().__init__()
        self._form = QtWidgets.QFormLayout(self)
        self._form.setContentsMargins(self.fontMetrics().height() if indented else 0, 0, 0, 0)
        self._form.setFieldGrowthPolicy(QtWidgets.QFormLayout.AllNonFixedFieldsGrow)

    def add(self, *label_and_field: str | QtCore.QObject) -> None:
        self._form.addRow(*label_and_field)

    def set_row_visible(self, field: QtWidgets.QWidget, is_visible: bool) -> None:
        field.setVisible(is_visible)
        self._form.labelForField(field).setVisible(is_visible)

    @property
    def is_empty(self) -> bool:
        return not self._form.rowCount()


class ReturnKeyFilter(QtCore.QObject):
    """Takes the Return key in a widget, on which FreeCAD would close the task panel."""

    def __init__(self, widget: QtWidgets.QWidget, action: Callable[[], None] = lambda: None) -> None:
        super().__init__(widget)
        self._action = action
        widget.installEventFilter(self)

    def eventFilter(self, watched: QtCore.QObject, event: QtCore.QEvent) -> bool:
        keys = QtCore.Qt.Key_Return, QtCore.Qt.Key_Enter
        if event.type() != QtCore.QEvent.KeyPress or event.key() not in keys:
            return False
        event.accept()
        self._action()
        return True


def timer(
    interval: int, action: Callable[[], object], parent: QtCore.QObject | None = None, repeats: bool = False
) -> QtCore.QTimer:
    """A timer that is not started yet. `interval` is in ms."""
    made = QtCore.QTimer(parent, interval=interval, singleShot=not repeats)
    made.timeout.connect(action)
    return made


def is_restyling(event: QtCore.QEvent) -> bool:
    return event.type() in (QtCore.QEvent.PaletteChange, QtCore.QEvent.StyleChange)
