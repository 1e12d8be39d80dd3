"""Real documents hold many objects that are no part of the mechanism."""

from study.conftest import close_documents  # noqa: F401, I001
from experiments.linkages import pendulum

from freecad_mbd.document.experiments.designs import Design


def test_a_dimension_that_steers_nothing_is_not_offered_and_is_warned_of():
    study = pendulum()
    study.Document.addObject("Part::Box", "Spare").recompute()
    design = Design(study)
    assert {"Variables.Arm", "Bar.Width"} <= set(design.paths()) and "Spare.Length" not in design.paths()

    def is_idle(values):
        return any("leaves the mechanism as it is" in warning for warning in design.model(values).warnings)

    assert is_idle({"Spare.Length": 0.02})
    assert not is_idle({"Variables.Arm": 0.1}) and not is_idle({"Variables.Arm": 0.2})
