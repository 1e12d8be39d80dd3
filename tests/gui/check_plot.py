"""The Plot tab."""

import csv
import math

import FreeCAD as App
import FreeCADGui as Gui
import numpy as np
import pytest
from gui_driver import (
    click,
    command,
    dock,
    is_modified,
    pause_at,
    run,
    screenshot,
    shown_centre,
    spin,
    tab,
    verdict,
    wait_until,
    widget,
)
from gui_results import block_on_a_spring, choose, choose_file, menu_item
from PySide import QtCore, QtGui, QtWidgets
from PySide6.QtTest import QTest

import freecad_mbd as mbd
from freecad_mbd.document.study import create_study, store_result, studies

TIMES = np.linspace(0, 0.5, 51)
DROPS = 98.1 * (1 - np.cos(10 * TIMES))  # mm


@pytest.fixture(scope="module")
def solved(tmp_path_factory):
    Gui.activateWorkbench("MultibodyWorkbench")
    study, _ = block_on_a_spring()
    study.Document.getObjectsByLabel("Spring")[0].Label = "=Coil $1$"
    assert run() == "Solved to 0.5 s"
    path = tmp_path_factory.mktemp("plot") / "bounce.FCStd"
    study.Document.saveAs(str(path))
    App.closeDocument(study.Document.Name)
    return str(path)


@pytest.fixture
def study(solved):
    """The block on a spring, reopened and plotted."""
    document = App.openDocument(solved)
    command("Multibody_Plot")
    spin(0.1)
    return studies(document)[0]


def control(name):
    return dock().tabs.made["plot"].findChild(QtWidgets.QWidget, name)


def check_only(*channels):
    control("clear").click()
    for channel in channels:
        tab("plot").channels.items[channel].setCheckState(0, QtCore.Qt.Checked)


def curves():
    """Each panel's unit, and its curves as rows of x and y."""
    panels = control("canvas").figure.axes
    return {
        a.get_ylabel(): [line.get_xydata().T for line in a.lines if len(line.get_xdata()) > 2] for a in panels
    }


def test_it_plots_in_the_users_units_against_time_or_a_channel(study):
    assert curves()["mm"][0] == pytest.approx(np.array([TIMES, -DROPS]), abs=1e-4)
    check_only("=Coil $1$.tension", "Guide.velocity")
    choose(control("against"), "Guide.position")
    assert list(curves()) == ["N", "mm/s"]
    assert curves()["N"][0] == pytest.approx(np.array([-DROPS, 0.2 * DROPS]), abs=1e-4)
    screenshot("plot-against")
    choose(control("units"), "SI")
    assert curves()["m/s"][0][1] == pytest.approx(-0.981 * np.sin(10 * TIMES), abs=1e-6)
    schema = App.Units.getSchema()
    App.Units.setSchema(int(App.Units.Scheme.ImperialDecimal))
    choose(control("units"), "My units")
    App.Units.setSchema(schema)
    assert curves()["lbf"][0] == pytest.approx(np.array([-DROPS / 25.4, 0.2 * DROPS / 4.4482216]), abs=1e-4)
    assert not is_modified(study.Document)


def test_the_cursor_and_the_animation_move_each_other(study):
    block, canvas = study.Document.getObjectsByLabel("Block")[0], control("canvas")
    QTest.mouseClick(canvas, QtCore.Qt.LeftButton, pos=canvas.place_of(20).toPoint())
    spin()
    assert widget("time").value() == 0.2
    assert shown_centre(block)[2] == pytest.approx(-DROPS[20], abs=0.01)
    pause_at(0.3)
    assert canvas.frame == 30
    assert f"Guide.position {-DROPS[30]:.5g} mm" in control("readout").text()

    check_only("Guide.velocity")
    choose(control("against"), "Guide.position")  # an ellipse, which passes each position twice
    QTest.mouseClick(canvas, QtCore.Qt.LeftButton, pos=canvas.place_of(45).toPoint())
    assert widget("time").value() == 0.45


def test_the_dock_tells_one_documents_study_from_anothers(study):
    assert widget("subject").text() == "Study (bounce)"


def test_friction_is_drawn_once_where_there_is_little_else_to_plot():
    command("Multibody_ExampleSkiddingRing")
    run()
    command("Multibody_Plot")
    assert tab("plot").channels.checked == ["Tread.friction"]


def test_it_takes_its_colours_from_the_theme(study):
    tab("plot").setStyleSheet("QLabel { color: #fedcba }")
    wait_until(lambda: control("canvas").figure.axes[0].yaxis.label.get_color() == "#fedcba")
    tab("plot").setStyleSheet("")
    assert control("canvas").figure.get_facecolor()[3] == 0


def test_it_follows_new_runs_and_overlays_earlier_ones_and_other_studies(study):
    study.Document.getObjectsByLabel("=Coil $1$")[0].Stiffness = "800 N/m"
    wait_until(widget("staleness").isVisible)
    assert "Out of date" in widget("staleness").text()
    run()
    wait_until(widget("staleness").isHidden)
    falling = create_study(study.Document, label="Falling", end_time=0.5, step=0.01)
    store_result(falling, mbd.simulate(mbd.load(falling)), mbd.load(falling))

    menu = control("runs")
    menu.aboutToShow.emit()
    assert [action.text() for action in menu.actions()] == ["run 1", "Falling"]
    for action in menu.actions():
        action.trigger()
    stiff, earlier, other = (y for _, y in curves()["mm"])
    assert stiff == pytest.approx(-98.1 / 4 * (1 - np.cos(20 * TIMES)), abs=1e-4)
    assert earlier == pytest.approx(-DROPS, abs=1e-4)
    assert other == pytest.approx(-9810 * TIMES**2 / 2, abs=1e-4)
    screenshot("plot-overlaid")


def test_it_compares_runs_that_were_made_behind_another_tab(study):
    tab("results")
    for stiffness in ("800 N/m", "1800 N/m"):
        study.Document.getObjectsByLabel("=Coil $1$")[0].Stiffness = stiffness
        run()
    menu = tab("plot").runs
    menu.aboutToShow.emit()
    assert [action.text() for action in menu.actions()] == ["run 1", "run 2"]
    menu.actions()[1].trigger()
    assert curves()["mm"][1][1] == pytest.approx(-98.1 / 4 * (1 - np.cos(20 * TIMES)), abs=1e-4)


def test_it_exports_files_and_spreadsheets(study, tmp_path):
    check_only("=Coil $1$.length")
    for suffix in ("csv", "png", "svg"):
        menu_item(control("export"), suffix)
        choose_file(tmp_path / "out")
    with open(tmp_path / "out.csv", encoding="utf-8") as file:
        headings, *rows = csv.reader(file)
    assert headings == ["time [s]", "'=Coil $1$.length [mm]"]
    assert pytest.approx(np.array([TIMES, 270 + DROPS]), abs=1e-4) == np.array(rows, dtype=float).T
    assert not QtGui.QImage(str(tmp_path / "out.png")).isNull()
    assert "$1$.length" in (tmp_path / "out.svg").read_text()

    menu_item(control("export"), "sheet")
    (sheet,) = study.Document.findObjects("Spreadsheet::Sheet")
    assert sheet.get("B1") == "=Coil $1$.length [mm]"
    assert (sheet.get("A52"), sheet.get("B52")) == pytest.approx((0.5, 270 + DROPS[-1]), abs=1e-4)
    assert study.Document.UndoNames == ["Export to spreadsheet"]
    spin(0.5)
    assert widget("staleness").isHidden()


def test_the_summary_sizes_a_drive_and_leads_to_its_peak():
    command("Multibody_ExampleSliderCrank")
    command("Multibody_Run")
    verdict()
    assert tab("plot").channels.checked == ["Motor.effort"]
    click("tabled")
    screenshot("plot-summary")
    table = control("peaks")
    effort = table.topLevelItem(0).child(0)
    assert [effort.text(i).lstrip("-") for i in (0, 1, 2, 5)] == [
        "Motor",
        "effort",
        "12.453",
        "N m",
    ]
    table.itemDoubleClicked.emit(effort, 0)
    spin()
    angle = 60 + 3600 * widget("time").value()
    assert abs(math.remainder(angle, 360)) == pytest.approx(36.66, abs=0.5)
    menu_item(control("export"), "summary")
    (sheet,) = App.ActiveDocument.findObjects("Spreadsheet::Sheet")
    assert sheet.get("E2") == pytest.approx(7.533, abs=1e-3)


@pytest.mark.parametrize("way", ["document", "study", "undo"])
def test_it_goes_when_its_result_goes(way):
    study, _ = block_on_a_spring()
    run()
    {
        "document": lambda: App.closeDocument(study.Document.Name),
        "study": lambda: study.Document.removeObject(study.Name),
        "undo": study.Document.undo,
    }[way]()
    spin(0.1)
    assert "plot" not in dock().tabs.made
    assert widget("status").text() == "Not run yet" if way == "undo" else dock().isHidden()
