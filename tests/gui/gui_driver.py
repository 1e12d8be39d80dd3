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
from PySide import QtCore, QtGui, QtWidgets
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


def dock():
    return Gui.getMainWindow().findChild(QtWidgets.QDockWidget, "MultibodyMotion")


def front_tab():
    return dock().tabs.made.get(dock().tabs.current_name)


def tab(name):
    """Click one of the dock's tabs."""
    from freecad_mbd.gui.motion.tab_stack import TABS

    bar = dock().tabs.tabBar()
    QTest.mouseClick(bar, QtCore.Qt.LeftButton, pos=bar.tabRect(list(TABS).index(name)).center())
    spin()
    assert dock().tabs.current_name == name
    return front_tab()


def widget(name):
    """The widget or menu entry of that name: in the task panel, else in the dock's front tab or frame."""
    form = Gui.getMainWindow().findChild(QtWidgets.QWidget, "MultibodyPanel")
    places = [form] if form else []
    if dock():
        places += [dock().tabs.currentWidget(), dock().runner.verdict, dock().titleBarWidget()]
    for place in places:
        if found := place.findChildren(QtWidgets.QWidget, name) or place.findChildren(QtGui.QAction, name):
            return next((each for each in found if each.isVisible()), found[0])
    raise AssertionError(f"nothing is called '{name}'")


def click(name):
    button = widget(name)
    wait_until(button.isVisible, f"'{name}' is hidden")  # FreeCAD may show its task area a moment late
    assert button.isEnabled(), f"'{name}' cannot be clicked"
    button.trigger() if isinstance(button, QtGui.QAction) else QTest.mouseClick(button, QtCore.Qt.LeftButton)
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


def verdict():
    """Wait for the run to end, and return the dock's headline."""
    wait_until(lambda: not dock().runner.job.is_running)
    spin()
    return dock().findChild(QtWidgets.QWidget, "headline_card").findChild(QtWidgets.QLabel, "status").text()


def outcome():
    """Wait for the front tab's job to end, and return its headline."""
    wait_until(lambda: not front_tab().job.is_running)
    return front_tab().job.status.text()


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
    return verdict()


def page(name):
    """Bring up a page of the Results tab, and return its text."""
    results = tab("results")
    assert results.titles.isTabVisible(list(results.pages).index(name)), f"the page '{name}' is hidden"
    results.turn_to(name)
    return results.pages[name].toPlainText()


def jump_to(text):
    menu = widget("jump").menu()
    menu.aboutToShow.emit()
    next(entry for entry in menu.actions() if text in entry.text()).trigger()
    spin()


def pause_at(seconds):
    if widget("play").text() == "Pause":
        click("play")
    widget("time").setValue(seconds)
    widget("time").valueChanged.emit(widget("time").value())  # also if it showed that already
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
    step_transfer = entry.startswith(("OCCT: ", "OCCT(trace): "))  # 26.3 logs each STEP file so
    return broken_pivy or saved_by_older_freecad or from_the_start or step_transfer


@pytest.fixture(autouse=True)
def quiet_workbench():
    """Each check starts in the workbench with no document, and must leave the Report view empty."""
    Gui.activateWorkbench("MultibodyWorkbench")
    yield
    if Gui.Control.activeDialog():
        Gui.Control.closeDialog()
    for name in App.listDocuments():
        App.closeDocument(name)
    if dock():
        dock().tabs.setCurrentIndex(0)
    entries = complaints()
    assert not entries, "".join(entries)
