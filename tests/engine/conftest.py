import pytest


@pytest.fixture
def always_in_steps(monkeypatch):
    """A model with solids stays on the time stepper, also while none of them touch."""
    monkeypatch.setattr("freecad_mbd.engine.time_stepper.TimeStepper.hands_over", False)
