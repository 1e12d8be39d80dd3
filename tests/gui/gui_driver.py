"""Working FreeCAD's GUI as a user does. Imported only inside it, as a pytest plugin.

PYTEST_DONT_REWRITE: it is imported before pytest starts.
"""

import os
import re
import time
from pathlib import Path

import FreeCAD as App
import FreeCADGui as Gui
import pytest
from PySide import QtCore, QtWidgets
from PySide6.QtTest import QTest

PATIENCE = 600  # s; only so that a fault cannot hang the tests, and enough to compile the kernels


def settle():
    """FreeCAD opens its Start page a moment after it starts, in front of whatever is there."""
    Gui.getMainWindow().setGeometry(0, 0, 1280, 900)
    if "Start_Start" in Gui.listCommands():
        wait_until(Gui.getMainWindow().findChild(QtWidgets.QMdiArea).subWindowList)


def dismiss_unanswered_messages():
    """A message box that no check expects would wait for ever. Its text goes to the Report view instead."""

    def look():
        box = QtWidgets.QApplication.activeModalWidget()
        if isinstance(box, QtWidgets.QMessageBox):
            if box.property("seen"):
                App.Console.PrintError(f"Nobody answered: {box.text()}\n")
                box.done(0)
            else:
                box.setProperty("seen", True)

    QtCore.QTimer(Gui.getMainWindow(), interval=10_000, timeout=look).start()


def draw_plainly():
    """Without a graphics card, FreeCAD's own decorations of the 3D view take a fifth of the checks' time."""
    view = App.ParamGet("User parameter:BaseApp/Preferences/View")
    view.SetInt("AntiAliasing", 0)
    view.SetBool("Simple", True)
    for name in ("Gradient", "ShowNaviCube", "CornerCoordSystem"):
        view.SetBool(name, False)


def run_checks(*arguments):
    """Run the check_*.py files of this folder. Capturing is off, or the Report view would stay empty."""
    settle()
    dismiss_unanswered_messages()
    if "FREECAD_MBD_SCREENSHOTS" not in os.environ:
        draw_plainly()
    options = "-q -s --tb=short --color=no --noconftest -p gui_driver -p no:cacheprovider -p no:faulthandler"
    os.environ["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
    return pytest.main([*options.split(), "-o", "python_files=check_*.py", "-o", "pythonpath=", *arguments])


def spin(seconds=0.03):
    loop = QtCore.QEventLoop()
    QtCore.QTimer.singleShot(round(1000 * seconds), loop.quit)
    loop.exec()
    QtCore.QCoreApplication.sendPostedEvents(None, QtCore.QEvent.DeferredDelete)


def wait_until(condition, complaint="waited in vain"):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline, complaint
        spin()


def command(name):
    assert Gui.Command.get(name).isActive(), f"{name} is greyed out"
    Gui.runCommand(name)
    spin()


def widget(name):
    """The widget of that name in the open task panel."""
    form = Gui.getMainWindow().findChild(QtWidgets.QWidget, "MultibodyPanel")
    assert form, "no panel is open"
    found = form.findChild(QtWidgets.QWidget, name)
    assert found is not None, f"the panel has no '{name}'"
    return found


def click(name):
    button = widget(name)
    wait_until(button.isVisible, f"'{name}' is hidden")  # FreeCAD may show its task area a moment late
    assert button.isEnabled(), f"'{name}' cannot be clicked"
    QTest.mouseClick(button, QtCore.Qt.LeftButton)
    spin()


def press(name, key):
    QTest.keyClick(widget(name), getattr(QtCore.Qt, f"Key_{key}"))
    spin()


def close_panel(button):
    """Click FreeCAD's own Ok, Cancel or Close."""
    standard = getattr(QtWidgets.QDialogButtonBox, button)
    boxes = [b for b in Gui.getMainWindow().findChildren(QtWidgets.QDialogButtonBox) if b.button(standard)]
    assert boxes, f"no panel has {button}"
    wait_until(lambda: any(box.isVisible() for box in boxes))  # FreeCAD 1.1 slides its task area in
    next(box for box in boxes if box.isVisible()).button(standard).click()
    spin()
    assert not Gui.Control.activeDialog()


def outcome():
    """Wait for the Run panel's job to end, and return the panel's headline."""
    wait_until(lambda: widget("cancel").isHidden())
    assert_not_clipped()
    return widget("status").text()


def task_area_of(form):
    """FreeCAD 26.3 gives it its width only when it first slides in, a moment after the panel opens."""
    for _ in range(100):
        if form.isVisible():
            break
        spin()
    area = form
    while not isinstance(area, QtWidgets.QScrollArea):
        area = area.parentWidget()
    return area


def assert_not_clipped():
    """FreeCAD's task area has no sideways scroll bar, and in 1.0 it starts narrow."""
    form = Gui.getMainWindow().findChild(QtWidgets.QWidget, "MultibodyPanel")
    area = task_area_of(form)
    assert (
        form.minimumSizeHint().width() < area.viewport().width() - 2 * form.mapTo(area, QtCore.QPoint()).x()
    )


def run():
    command("Multibody_Run")
    return outcome()


def page(name):
    """Bring up one of the Run panel's tabs, and return its text."""
    tabs = widget("findings")
    assert tabs.isTabVisible(tabs.indexOf(widget(name))), f"the tab '{name}' is hidden"
    tabs.setCurrentWidget(widget(name))
    return widget(name).toPlainText()


def pause_at(seconds):
    if widget("play").isChecked():
        click("play")
    widget("time").setValue(seconds)
    spin()


def shown_box(obj, path=""):
    """The bounding box in the 3D view's scene of an object, or of what lies at a path below it."""
    if int(App.Version()[0]) == 1:
        return obj.ViewObject.getBoundingBox(path)
    from pivy import coin  # later versions answer from a cache, which playback does not clear

    nodes, action = coin.SoPath(), coin.SoGetBoundingBoxAction(coin.SbViewportRegion())
    nodes.ref()
    obj.ViewObject.getDetailPath(path, nodes, True)
    action.apply(nodes)
    nodes.unref()
    box = action.getBoundingBox()
    return App.BoundBox(*box.getMin().getValue(), *box.getMax().getValue())


def shown_centre(part):
    """The middle of a part's bounding box in the 3D view's scene, in world axes, mm."""
    assembly = part.getParentGeoFeatureGroup()
    return tuple(shown_box(assembly, f"{part.Name}.").Center)


def is_modified(document):
    return Gui.getDocument(document.Name).Modified


def screenshot(name):
    """Save the window, if the variable FREECAD_MBD_SCREENSHOTS names a folder."""
    if folder := os.environ.get("FREECAD_MBD_SCREENSHOTS"):
        spin(0.7)
        Gui.getMainWindow().grab().save(str(Path(folder, f"{name}-{'.'.join(App.Version()[:2])}.png")))


def complaints():
    """The Report view's entries since the last call, but for those that FreeCAD has without us."""
    spin()
    view = Gui.getMainWindow().findChild(QtWidgets.QTextEdit, "Report view")
    entries = re.split(r"^\d\d:\d\d:\d\d  ", view.toPlainText(), flags=re.MULTILINE)
    view.clear()
    return [entry for entry in entries if entry.strip() and not _is_freecads_own(entry)]


def _is_freecads_own(entry):
    # In some builds of 1.0 pivy does not fit, and the Assembly workbench cannot draw its joints.
    broken_pivy = "No SWIG wrapped library" in entry and "Mod/Assembly/JointObject.py" in entry
    saved_by_older_freecad = "Recomputation required" in entry and "geo element version change" in entry
    from_the_start = "Migrating Start Workbench" in entry or entry.startswith("StyleParameters: ")
    return broken_pivy or saved_by_older_freecad or from_the_start


@pytest.fixture(autouse=True)
def quiet_workbench():
    """Each check starts in the workbench with no document, and must leave the Report view empty."""
    Gui.activateWorkbench("MultibodyWorkbench")
    yield
    if Gui.Control.activeDialog():
        Gui.Control.closeDialog()
    for name in App.listDocuments():
        App.closeDocument(name)
    entries = complaints()
    assert not entries, "".join(entries)
