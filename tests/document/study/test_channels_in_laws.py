"""A study keeps laws that read channels."""

import numpy as np
import pytest

import freecad_mbd as mbd
from freecad_mbd import examples
from freecad_mbd.document.study import add, change, linked_table


def labelled(document, label):
    return document.getObjectsByLabel(label)[0]


def test_a_rename_is_refused_by_label_and_followed_by_internal_name(reopen):
    document = examples.create("slider-crank")
    motor = labelled(document, "Motor")
    table = mbd.Table([0, 360], [0, 3.6], of="Motor.position", x_unit="deg", y_unit="bar", area=1e-3)
    gas = add(document.Study, mbd.Effort("Gas", joint="Guide", effort=table))
    motor.Label = "Main bearing"
    with pytest.raises(
        mbd.InputError, match=r"Force 'Gas': .* no channel 'Motor\.position'.* After a rename"
    ):
        mbd.simulate(mbd.load(document))
    change(
        document.Study,
        gas,
        mbd.Effort("Gas", joint="Guide", effort=table.replace(of=f"{motor.Name}.position")),
    )
    sheet = document.addObject("Spreadsheet::Sheet", "Sheet")
    for cell, text in {"A1": "0", "B1": "0", "A2": "10", "B2": "20"}.items():
        sheet.set(cell, text)
    document.recompute()
    add(
        document.Study,
        mbd.Effort("Sheeted", joint="Guide", effort=linked_table(sheet, of="'Main bearing'.position")),
    )
    result = mbd.simulate(mbd.load(reopen(document)), end=0.01, step=0.005)
    assert result["Gas.effort"] == pytest.approx(np.degrees(result["Main bearing.position"]))
    assert result["Sheeted.effort"] == pytest.approx(2 * result["Main bearing.position"])
