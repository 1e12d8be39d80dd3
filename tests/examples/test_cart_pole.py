"""The cart and pole falls by itself, and its script balances it."""

import math

import numpy as np
import pytest
from document.documents import App

import freecad_mbd as mbd
from freecad_mbd import examples
from freecad_mbd.document.study import result_is_current, stored_result
from freecad_mbd.examples import cart_pole_regulator


def test_it_falls_by_itself():
    result = mbd.simulate(mbd.load(examples.path("cart-pole")), end=1)
    assert result["Hinge.position"][0] == pytest.approx(math.radians(12))
    assert result["Hinge.position"].max() > math.pi


@pytest.mark.slow
def test_the_script_balances_it_and_stores_the_run(tmp_path):
    examples.write("cart-pole", tmp_path / "copy.FCStd")
    study = App.openDocument(str(tmp_path / "copy.FCStd")).Study
    cart_pole_regulator.balance_study(study)
    result = stored_result(study)
    assert result_is_current(study)
    assert (result.success, result.events, len(result.time)) == (True, [], 2001)
    settled = [600, 1200, 2000]
    np.testing.assert_allclose(result["Rail.position"][settled], [0, 0.4, -0.4], atol=0.02)
    assert abs(result["Hinge.position"][settled]).max() < 0.01
    assert result["Rail.position"][620] < result["Rail.position"][600]  # it starts the wrong way
    # Only the input changes the momentum along the rail.
    model = mbd.load(study)
    momentum = sum(model.body(name).mass * result[f"{name}.vx"] for name in ("Cart", "Pole"))
    np.testing.assert_allclose(momentum[1:], 0.005 * np.cumsum(result["Push.effort"][:-1]), atol=1e-5)
