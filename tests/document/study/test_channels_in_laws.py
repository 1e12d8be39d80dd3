"""A study keeps laws that read channels."""

import numpy as np
import pytest

import freecad_mbd as mbd
from freecad_mbd import examples
from freecad_mbd.document.experiments import add_sweep, plan_of
from freecad_mbd.document.study import add, create_study, linked_table


def labelled(document, label):
    return document.getObjectsByLabel(label)[0]


def test_tables_follow_a_rename(reopen):
    document = examples.create("slider-crank")
    motor = labelled(document, "Motor")
    table = mbd.Table([0, 360], [0, 3.6], of="Motor.position", x_unit="deg", y_unit="bar", area=1e-3)
    add(document.Study, mbd.Effort("Gas", joint="Guide", effort=table))
    sheet = document.addObject("Spreadsheet::Sheet", "Sheet")
    for cell, text in {"A1": "0", "B1": "0", "A2": "10", "B2": "20"}.items():
        sheet.set(cell, text)
    document.recompute()
    add(
        document.Study,
        mbd.Effort("Sheeted", joint="Guide", effort=linked_table(sheet, of="Motor.position")),
    )
    motor.Label = "Main bearing"
    result = mbd.simulate(mbd.load(reopen(document)), end=0.01, step=0.005)
    assert result["Gas.effort"] == pytest.approx(np.degrees(result["Main bearing.position"]))
    assert result["Sheeted.effort"] == pytest.approx(2 * result["Main bearing.position"])


def test_formulas_conditions_and_sweeps_follow_renames_and_their_undoing(reopen):
    document = examples.create("slider-crank")
    law = f"2*Motor.position +  Guide.velocity + {labelled(document, 'Motor').Name}.velocity"
    push = mbd.Effort("Push", joint="Guide", effort=law, switch=mbd.Switch(on="Motor.position > 1"))
    add(document.Study, push)
    add_sweep(document.Study, "Motor.position=0:1:2", "max(Motor.effort)", label="Poses")
    document = reopen(document)
    document.UndoMode = 1
    document.openTransaction("Swap")
    for old, new in (("Motor", "a.b"), ("Guide", "Motor"), ("a.b", "Crank's pin")):
        labelled(document, old).Label = new
    document.commitTransaction()
    found, plan = mbd.load(document).forces[-1], plan_of(labelled(document, "Poses"))
    pin = '"Crank\'s pin"'
    assert found.effort == law.replace("Motor", pin).replace("Guide", "Motor")
    assert found.switch.on == f"{pin}.position > 1"
    assert ([*plan.variations], plan.measures) == ([f"{pin}.position"], (f"max({pin}.effort)",))
    document.undo()
    assert mbd.load(document).forces[-1].effort == law


def test_a_renamed_probe_takes_only_its_own_channels_in_its_own_study():
    document = examples.create("slider-crank")
    both, law = [document.Study, create_study(document)], "Slider.x + Slider.wz"
    probes = [add(study, mbd.Probe("Slider", body="Slider", point=(0, 0, 0))) for study in both]
    for study in both:
        add(study, mbd.Effort("Push", joint="Guide", effort=law))
    probes[0].Label = "Tip"
    assert [mbd.load(study).forces[-1].effort for study in both] == ["Tip.x + Slider.wz", law]
