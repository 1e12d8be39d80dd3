"""Real documents hold dimensions that steer nothing, and parts that carry nothing."""

import pytest
from document.conftest import close_documents  # noqa: F401
from document.experiments.linkages import pendulum

import freecad_mbd as mbd
from freecad_mbd.document.experiments.designs import Design
from freecad_mbd.document.study import set_body, set_study


def test_a_dimension_that_steers_nothing_is_not_offered_and_is_warned_of():
    study = pendulum()
    study.Document.addObject("Part::Box", "Spare").recompute()
    design = Design(study)
    assert {"Variables.Arm", "Bar.Width"} <= set(design.paths()) and "Spare.Length" not in design.paths()

    def is_idle(values):
        return any("leaves the mechanism as it is" in warning for warning in design.model(values).warnings)

    assert is_idle({"Spare.Length": 0.02})
    assert not is_idle({"Variables.Arm": 0.1}) and not is_idle({"Variables.Arm": 0.2})


def test_a_part_that_falls_freely_has_no_loads_for_fem():
    study = pendulum()
    set_body(study, "Beam", support="free")
    set_study(study, gravity=(1.3, -9.7, 0.7))
    with pytest.raises(mbd.InputError, match="carries no load"):
        mbd.fem_analysis(study, "Bar")
