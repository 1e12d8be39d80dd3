"""The widgets in which a sheet is shown: a page of formulas, drawings and tables."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from PySide import QtCore, QtGui, QtWidgets

from ...html_report.html_writer import size_of_svg
from ..widgets.controls import is_restyling, timer

_MOST_ENLARGED = 1.5
_EM = 1.2  # of a formula, in the text's own
_SVG = '<svg xmlns="http://www.w3.org/2000/svg" '
_STYLE = """
h3 {{ font-size: medium; margin-top: 16px; margin-bottom: 2px }}
p {{ margin-top: 7px; margin-bottom: 7px }} .note {{ color: {faint} }} .formula {{ margin-left: 20px }}
table {{ border-collapse: collapse }} th {{ white-space: nowrap }}
th, td {{ padding: 2px 6px; vertical-align: middle; border-bottom: 1px solid {rule} }}
"""


class SheetView(QtWidgets.QTextBrowser):
    """Shows what a QtHtmlWriter wrote, in the theme's colours."""

    theme_changed = QtCore.Signal()

    def __init__(self, name: str = "sheet") -> None:
        super().__init__(objectName=name, openLinks=False)
        self.sheet: Mapping[str, Any] = {"html": "", "pictures": []}
        self.setWordWrapMode(QtGui.QTextOption.WordWrap)  # never inside a number
        self._text_colour = QtGui.QColor()
        self._timer = timer(80, self._adapt, self)

    @property
    def text_colour(self) -> QtGui.QColor:
        self.ensurePolished()
        return self.palette().color(QtGui.QPalette.Text)

    @property
    def theme(self) -> str:
        """By the text's colour, since a style sheet may paint a background that the palette lacks."""
        return "dark" if self.text_colour.lightnessF() > 0.5 else "light"

    def show_sheet(self, sheet: Mapping[str, Any]) -> None:
        """The scroll position is kept."""
        self.sheet, self._text_colour, position = sheet, self.text_colour, self.verticalScrollBar().value()
        rgb = ", ".join(map(str, self._text_colour.getRgb()[:3]))
        document = self.document()
        document.clear()  # or it would keep the old pictures
        document.setDocumentMargin(10)
        document.setDefaultStyleSheet(_STYLE.format(faint=f"rgba({rgb}, 0.72)", rule=f"rgba({rgb}, 0.2)"))
        self.setHtml(sheet["html"])
        self.verticalScrollBar().setValue(position)

    def _adapt(self) -> None:
        was_dark = self._text_colour.isValid() and self._text_colour.lightnessF() > 0.5
        self.show_sheet(self.sheet)
        if self.sheet["html"] and was_dark != (self.theme == "dark"):
            self.theme_changed.emit()

    # Qt calls these.

    def loadResource(self, kind: int, url: QtCore.QUrl) -> QtGui.QImage | None:
        """Only the sheet's own pictures: never a file."""
        name, pictures = url.toString(), self.sheet["pictures"]
        if not name.isdigit() or int(name) >= len(pictures):
            return None
        svg, width, height, unit = pictures[int(name)]
        scale = _EM * QtGui.QFontInfo(self.font()).pixelSize() if unit == "em" else 1.0
        scale = min(scale, max(self.viewport().width() - 60, 200) / width)
        return image_of(
            svg.replace("currentColor", self._text_colour.name()), scale * width, scale * height, self
        )

    def resizeEvent(self, event: QtGui.QResizeEvent) -> None:
        super().resizeEvent(event)
        if abs(event.size().width() - event.oldSize().width()) > 40:  # more than a scroll bar
            self._timer.start()

    def changeEvent(self, event: QtCore.QEvent) -> None:
        super().changeEvent(event)
        if is_restyling(event) and hasattr(self, "_timer"):
            self._timer.start()


class SvgView(QtWidgets.QTextBrowser):
    """An SVG picture that fills the widget, on the same background as a SheetView."""

    def __init__(self) -> None:
        super().__init__(objectName="drawing")
        self.svg = ""

    def show_svg(self, svg: str) -> None:
        self.svg = svg
        self.viewport().update()

    def paintEvent(self, event: QtGui.QPaintEvent) -> None:
        if self.svg:
            available, (width, height) = self.viewport().size(), size_of_svg(self.svg)
            scale = min(available.width() / width, available.height() / height, _MOST_ENLARGED)
            corner = (
                QtCore.QPointF(available.width() - scale * width, available.height() - scale * height) / 2
            )
            painter = QtGui.QPainter(self.viewport())
            painter.drawImage(corner.toPoint(), image_of(self.svg, scale * width, scale * height, self))
            painter.end()


def image_of(svg: str, width: float, height: float, widget: QtWidgets.QWidget) -> QtGui.QImage:
    """An SVG element at a size, with as many pixels as the widget's screen has there."""
    ratio = widget.devicePixelRatioF()
    svg = svg if "xmlns=" in svg.partition(">")[0] else svg.replace("<svg ", _SVG, 1)
    data = QtCore.QBuffer()
    data.setData(svg.encode(errors="replace"))
    reader = QtGui.QImageReader(data, b"svg")
    reader.setScaledSize(QtCore.QSize(max(1, round(ratio * width)), 2 * max(1, round(ratio * height / 2))))
    image = reader.read()
    image.setDevicePixelRatio(ratio)
    return image
