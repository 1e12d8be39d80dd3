"""Poles and the Bode plot, as a user works them."""

import numpy as np
import pytest
from gui_driver import command, front_tab, outcome, screenshot, spin, wait_until, widget
from gui_results import block_on_a_spring, choose, choose_file, menu_item

import freecad_mbd as mbd
from freecad_mbd.document.study import add
from freecad_mbd.document.working import linear_choices


def test_a_servo_loop_is_plotted_exported_saved_and_undone(tmp_path):
    study, _ = block_on_a_spring()
    document = study.Document
    command("Multibody_LinearModel")
    assert outcome().startswith("Marginally stable") and "no equilibrium" in front_tab().job.details.text()
    assert widget("poles").topLevelItem(0).text(0) == "0 ± 10i" and not widget("input").isVisible()

    add(study, mbd.Servo("Lift", joint="Guide", target=0, proportional=100, integral=900, derivative=4))
    add(study, mbd.Effort("Shake", joint="Guide", effort=0))
    document.recompute()
    wait_until(lambda: getattr(front_tab(), "linear", None) and front_tab().linear.inputs)
    assert outcome().startswith("Unstable: 2 poles grow") and not linear_choices(study)["inputs"]
    assert (widget("input").currentText(), widget("output").currentText()) == (
        "Lift.trajectory",
        "Guide.position",
    )
    screenshot("linear")
    choose(widget("output"), "Lift.effort")
    assert outcome() == "Cannot go on" and not widget("export").isEnabled()
    choose(widget("input"), "Shake")
    assert outcome().startswith("Unstable") and document.UndoNames[0] == "Edit linear model"
    saved = linear_choices(study)
    assert (saved["inputs"], saved["outputs"]) == (["Shake"], ["Lift.effort"])

    hertz, decibels = front_tab().figure.figure.axes[1].lines[0].get_data()
    s = 2j * np.pi * hertz
    expected = np.polyval([4, 100, 900], s) / np.polyval([2, 4, 300, 900], s)
    assert decibels == pytest.approx(20 * np.log10(abs(expected)), abs=1e-6)
    menu_item(widget("export"), "npz")
    choose_file(tmp_path / "loop.npz")
    assert np.poly(np.load(tmp_path / "loop.npz")["A"]) == pytest.approx([1, 2, 150, 450])

    choose(widget("about"), "A time")
    outcome()
    widget("time").setValue(0.25)
    outcome()
    assert "at 0.25 s" in front_tab().job.details.text() and linear_choices(study)["time"] == 0.25
    document.undo()
    document.undo()
    spin()
    wait_until(lambda: front_tab() and widget("about").currentData() == "drawn")
    assert outcome().startswith("Unstable") and widget("input").currentText() == "Shake"
