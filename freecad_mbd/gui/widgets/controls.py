"""Where a row of a panel keeps its value, and what it may ask of the panel."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from PySide import QtCore, QtWidgets

from ..services.field_labels import help_of, label_of, rivals

if TYPE_CHECKING:
    from ..editing.edit_panel import EditPanel


@dataclass(frozen=True)
class Place:
    panel: EditPanel
    field: Any
    holder: Any  # the dictionary or list that the value is in
    index: Any
    key: str  # the parameter's name
    record: Any  # the class that declares it
    coordinate: str | None = None  # "rad" or "m", where the row is about one freedom of a joint

    @property
    def value(self) -> Any:
        return self.holder[self.index]

    @property
    def label(self) -> str:
        return label_of(self.field, self.key)

    def put(self, value: Any) -> None:
        self.holder[self.index] = value
        self.panel.changed()

    def reshape(self, value: Any) -> None:
        """Put a value that changes which rows there are."""
        self.holder[self.index] = value
        if value is not None and isinstance(self.holder, dict):
            self.holder.update(dict.fromkeys(rivals(self.record, self.key)))
        self.panel.rebuild()

    def entry(self, index: Any, field: Any = None) -> Place:
        return replace(self, holder=self.value, index=index, field=field or self.field)

    def unit(self, declared: str | None) -> str | None:
        """Of a pair such as "rad/s or m/s", the one that fits the joint; None if that is not known."""
        if declared is None:
            return self.coordinate and ({"rad": "N m", "m": "N"} if self.key == "effort" else {}).get(
                self.coordinate, self.coordinate
            )
        if " or " not in declared:
            return declared
        return self.coordinate and declared.split(" or ")[self.coordinate != "rad"]

    def named(self, widget: Any, suffix: str = "") -> Any:
        """The widget, with its property's name and help."""
        widget.setObjectName(self.field.name + suffix)
        widget.setToolTip(help_of(self.field))
        return widget


class Rows(QtWidgets.QWidget):
    """Labels and their fields."""

    def __init__(self, indented: bool = False) -> None:
        super().__init__()
        self._form = QtWidgets.QFormLayout(self)
        self._form.setContentsMargins(self.fontMetrics().height() if indented else 0, 0, 0, 0)
        self._form.setFieldGrowthPolicy(QtWidgets.QFormLayout.AllNonFixedFieldsGrow)

    def add(self, *label_and_field: Any) -> None:
        self._form.addRow(*label_and_field)

    @property
    def is_empty(self) -> bool:
        return not self._form.rowCount()


def beside(*widgets: Any) -> Any:
    """Widgets in a line, of which the first takes the spare room."""
    line = QtWidgets.QWidget()
    layout = QtWidgets.QHBoxLayout(line)
    layout.setContentsMargins(0, 0, 0, 0)
    for index, widget in enumerate(widgets):
        layout.addWidget(widget, stretch=int(index == 0))
    return line


def shrinkable(widget: Any) -> Any:
    """A widget that takes the room there is, so that a long name never widens the panel."""
    widget.setSizePolicy(QtWidgets.QSizePolicy.Ignored, widget.sizePolicy().verticalPolicy())
    widget.setMinimumWidth(8 * widget.fontMetrics().averageCharWidth())
    return widget


def combo(
    options: dict[str, Any] | list[tuple[str, Any]], current: Any, choose: Callable[[Any], None]
) -> Any:
    """A drop-down of texts and their values."""
    pairs = list(options.items()) if isinstance(options, dict) else options
    values = [value for _, value in pairs]
    box = shrinkable(QtWidgets.QComboBox())
    box.addItems([text for text, _ in pairs])
    box.setCurrentIndex(values.index(current) if current in values else -1)
    box.currentIndexChanged.connect(lambda index: choose(values[index]))
    return box


def button(name: str, text: str, action: Callable[[], None], tip: str = "") -> Any:
    widget = QtWidgets.QToolButton(objectName=name, text=text, toolTip=tip)
    widget.clicked.connect(lambda *_: action())
    return widget


def fold(panel: EditPanel, name: str, text: str, content: Any, is_open: bool = False) -> Any:
    """A button that shows and hides some content. The panel remembers which."""
    toggle = QtWidgets.QToolButton(objectName=name, text=text, autoRaise=True)
    toggle.setToolButtonStyle(QtCore.Qt.ToolButtonTextBesideIcon)

    def show(is_shown: bool) -> None:
        panel.unfolded[name] = is_shown
        toggle.setArrowType(QtCore.Qt.DownArrow if is_shown else QtCore.Qt.RightArrow)
        if content.parentWidget() or not is_shown:  # without a parent it would open as a window
            content.setVisible(is_shown)

    show(panel.unfolded.get(name, is_open))
    toggle.clicked.connect(lambda *_: show(not panel.unfolded[name]))
    return toggle
