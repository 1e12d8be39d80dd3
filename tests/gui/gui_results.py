"""Working the Motion dock, and reading back what they draw."""

import re
import tempfile
from pathlib import Path

import FreeCADGui as Gui
import numpy as np
from gui_driver import spin
from gui_scenes import finished
from PySide import QtGui, QtWidgets

import freecad_mbd as mbd
from freecad_mbd.document.study import add, set_body
from freecad_mbd.examples.building import Builder, Z, box


def block_on_a_spring():
    """2 kg on 200 N/m, let go with no tension: it drops by 0.0981 m * (1 - cos(10 t))."""
    builder = Builder("Bounce")
    hook = builder.part("Hook", box((40, 40, 10), (0, 0, 305)), grounded=True)
    block = builder.part("Block", box((60, 60, 60)))
    builder.joint("Slider", "Guide", hook, block, axis=Z)
    study = finished(builder, end_time=0.5, step=0.01, tolerance=1e-9)
    set_body(study, block, mass=2)
    ends = (0, 0, 0.3), (0, 0, 0.03)
    add(study, mbd.SpringDamper("Spring", bodies=("ground", "Block"), points=ends, stiffness=200))
    study.Document.clearUndos()
    Gui.getDocument(study.Document.Name).Modified = False
    return study, block


def choose(box, text):
    """Pick the first entry of a combo box that holds a text."""
    index = next(i for i in range(box.count()) if text in box.itemText(i))
    box.setCurrentIndex(index)
    box.activated.emit(index)
    spin()


def menu_item(button, name):
    button.menu().findChild(QtGui.QAction, name).trigger()
    spin()


def choose_file(path):
    dialog = Gui.getMainWindow().findChild(QtWidgets.QFileDialog)
    dialog.findChild(QtWidgets.QLineEdit, "fileNameEdit").setText(str(path))
    dialog.accept()
    spin()


def selected_labels():
    return {obj.Label for obj in Gui.Selection.getSelection()}


def scene_text():
    """The 3D view's scene graph, as Coin writes it."""
    with tempfile.TemporaryDirectory() as folder:
        Gui.ActiveDocument.ActiveView.dump(str(Path(folder, "scene.iv")))
        return " ".join(Path(folder, "scene.iv").read_text(errors="replace").split())


def drawn_lines(colour):
    """The lines of a colour in the scene, each as its points, mm."""
    pattern = (
        r"rgb ([^{}]*)} DrawStyle {[^{}]*} Coordinate3 { point ([^{}]*)} LineSet { numVertices ([^{}]*)}"
    )
    lines = []
    for rgb, points, counts in (map(_numbers, found) for found in re.findall(pattern, scene_text())):
        if np.allclose(rgb, colour):
            lines += np.split(points.reshape(-1, 3), np.cumsum(counts, dtype=int)[:-1])
    return lines


def drawn_marks():
    """The shape and the place, mm, of each mark of sticking or slipping."""
    pattern = r"Transform { (?:translation ([^a-df-z]*))?scaleFactor [^{}]*} BaseColor {[^{}]*} (Cube|Sphere)"
    return [(shape, _numbers(place or "0 0 0")) for place, shape in re.findall(pattern, scene_text())]


def _numbers(text):
    return np.array(re.sub(r"[\[\],]", " ", text).split(), dtype=float)
