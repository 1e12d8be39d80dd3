"""The real pointer and keyboard, through xdotool: events take the way from the X server that a user's do."""

import shutil
import subprocess

import FreeCAD as App
import FreeCADGui as Gui
import pytest
from gui_driver import spin, wait_until
from PySide import QtCore, QtWidgets

clicks = []  # the place of each


def xdotool(*arguments, wait=0.08):
    if not shutil.which("xdotool") or QtWidgets.QApplication.platformName() != "xcb":
        pytest.skip("this needs xdotool and an X server")
    subprocess.run(["xdotool", *map(str, arguments)], check=True)
    spin(wait)
    for _ in range(3):  # on a busy machine, that wait can end before the events have come
        spin(0.005)


def middle(widget, rectangle=None):
    return widget.mapToGlobal((rectangle or widget.rect()).center())


def move_to(place, wait=0.08):
    xdotool("mousemove", place.x(), place.y(), wait=wait)


def click_at(place):
    clicks.append(place)
    spin(QtWidgets.QApplication.doubleClickInterval() / 1000 if clicks[-2:-1] == [place] else 0)
    move_to(place)
    xdotool("click", 1, wait=0.15)


def drag(start, end, steps=6, each=lambda: None):
    move_to(start)
    xdotool("mousedown", 1)
    for step in range(1, steps + 1):
        move_to(start + (end - start) * (step / steps), wait=0.03)
        each()
    xdotool("mouseup", 1, wait=0.15)


def click_menu(text):
    wait_until(QtWidgets.QApplication.activePopupWidget)
    menu = QtWidgets.QApplication.activePopupWidget()
    action = next(action for action in menu.actions() if action.text() == text)
    click_at(middle(menu, menu.actionGeometry(action)))


def click_toolbar(text):
    buttons = Gui.getMainWindow().findChildren(QtWidgets.QToolButton)
    click_at(middle(next(each for each in buttons if each.text() == text and each.isVisible())))


def on_screen(point):
    """Where the active 3D view shows a point of the world, given in m."""
    x, y = Gui.ActiveDocument.ActiveView.getPointOnViewport(App.Vector(*point) * 1000)
    window = Gui.getMainWindow().findChild(QtWidgets.QMdiArea).currentSubWindow()
    viewport = window.findChild(QtWidgets.QGraphicsView).viewport()
    return viewport.mapToGlobal(QtCore.QPoint(x, viewport.height() - 1 - y))
