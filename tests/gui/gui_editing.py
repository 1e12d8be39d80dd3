"""Selecting, and filling the editing panels in, as a user does."""

import FreeCAD as App
import FreeCADGui as Gui
from gui_driver import close_panel, spin, task_area_of, wait_until, widget
from PySide import QtCore, QtWidgets
from PySide6.QtTest import QTest

from freecad_mbd.gui.markers.display import shown


def select(*picks):
    """Each pick is an object, or an object and an element."""
    Gui.Selection.clearSelection()
    for item in picks:
        pick(item)


def pick(item):
    obj, element = item if isinstance(item, tuple) else (item, "")
    Gui.Selection.addSelection(obj.Document.Name, obj.Name, element)
    spin(0.01)


def face(obj, wanted):
    """The first face, as a pick, for which a test holds."""
    return obj, f"Face{next(n for n, each in enumerate(obj.Shape.Faces, 1) if wanted(each))}"


def usable(name):
    """FreeCAD 1.1 slides its task area in, which takes a moment."""
    for _ in range(300):
        if widget(name).isVisible() and widget(name).isEnabled():
            return widget(name)
        spin()
    raise AssertionError(f"'{name}' is hidden or greyed out")


def type_in(name, text):
    box = usable(name)
    box.setFocus()
    spin(0.001)
    box.selectAll()
    QTest.keyClicks(box, text)
    QTest.keyClick(box, QtCore.Qt.Key_Tab)
    spin(0.001)


def choose(name, text):
    box = usable(name)
    assert box.findText(text) >= 0, f"'{name}' does not offer '{text}'"
    box.setCurrentIndex(box.findText(text))
    spin(0.001)


def tick(name):
    """Unlike a click in its middle, this also hits a check box whose row is wider than its text."""
    usable(name).click()
    spin(0.001)


def bind(name, expression):
    """Through FreeCAD's own formula editor."""
    box = usable(name)
    box.setFocus()
    QtWidgets.QApplication.sendEvent(box, QtCore.QEvent(QtCore.QEvent.Enter))
    spin()
    QTest.keyClick(box, "=")
    spin()
    (dialog,) = [each for each in box.findChildren(QtWidgets.QDialog) if each.isVisible()]
    editor = dialog.findChild(QtWidgets.QWidget, "expression")
    (editor.setText if isinstance(editor, QtWidgets.QLineEdit) else editor.setPlainText)(expression)
    spin(0.4)  # it checks the text after a pause
    dialog.accept()
    spin()


def click_row(name, row):
    table = widget(name)
    usable("lists").setCurrentWidget(table)
    middle = table.visualItemRect(table.item(row, 0)).center()
    QTest.mouseClick(table.viewport(), QtCore.Qt.LeftButton, pos=middle)
    spin()


def cells(name):
    table = widget(name)
    return [[table.item(r, c).text() for c in range(table.columnCount())] for r in range(table.rowCount())]


def double_click(obj):
    obj.ViewObject.doubleClicked()
    spin(0.001)
    spin()


def message():
    return widget("message").text()


def assert_fits():
    """The panel needs no more than 360 px, and no more than FreeCAD gives it."""
    form = widget("message").parentWidget()
    area = task_area_of(form)
    margins = 2 * form.mapTo(area, QtCore.QPoint()).x()
    assert form.minimumSizeHint().width() + margins <= min(360, area.viewport().width())


def ok():
    assert_fits()
    assert not message(), message()
    close_panel("Ok")


def refused():
    """Press OK, which must leave the panel open. Returns what the panel says."""
    wait_until(widget("message").parentWidget().isVisible)
    for box in Gui.getMainWindow().findChildren(QtWidgets.QDialogButtonBox):
        if box.isVisible() and box.button(QtWidgets.QDialogButtonBox.Ok):
            box.button(QtWidgets.QDialogButtonBox.Ok).click()
    spin()
    return message()


def markers():
    """Those of objects, which have icons."""
    spin(0.06)
    return [glyph for glyph in shown() if glyph.icon]


def plain_lines(colour):
    """Those of gravity, stops and highlights."""
    spin(0.06)
    return [line for glyph in shown() if not glyph.icon and glyph.colour == colour for line in glyph.lines]


def console_lines():
    console = Gui.getMainWindow().findChild(QtWidgets.QPlainTextEdit, "Python console")
    return [line[4:] for line in console.toPlainText().splitlines() if line.startswith(">>> ") and line[4:]]


def plain_document(name, **shapes):
    """Solids and nothing else, each given as a shape or as a shape and its placement."""
    document = App.newDocument(name)
    for label, given in shapes.items():
        obj = document.addObject("Part::Feature", label)
        obj.Shape, obj.Placement = given if isinstance(given, tuple) else (given, given.Placement)
    document.recompute()
    document.clearUndos()
    view = Gui.getDocument(document.Name)
    view.ActiveView.setAnimationEnabled(False)
    view.ActiveView.viewIsometric()
    view.ActiveView.fitAll()
    view.Modified = False
    return document
