"""The equations of gears, worms, belts and gearboxes have the engine's accelerations and reactions."""

import pytest
from engine.transmissions import gearbox, pair, shafts, spur, worm
from mechanisms import ORIGIN, X, Z, slider
from symbolic.agreement import misses

import freecad_mbd as mbd

RUB = mbd.Friction(static=0.1, radius=0.005)
RACK = {"point": (0, -0.02, 0), "axis": X, "point2": ORIGIN, "axis2": Z, "radius": 0.02}
MESHES = {
    "helical": spur(helix_angle=0.3, efficiency=0.9),
    "ring": pair(mbd.Gear, (0.04, 0, 0), 1, -3, helix_angle=0.2),
    "spiral bevel": pair(mbd.Gear, (0.02, 0, -0.04), 1, -2, X, helix_angle=0.5),
    "taut belt": pair(mbd.Belt, (0.1, 0, 0), 0.02, -0.04, pretension=300),
    "slack belt": pair(mbd.Belt, (0.1, 0, 0), 0.02, 0.04, pretension=5),
    "twisted belt": pair(mbd.Belt, (0.3, 0, 0), 0.02, 0.04, (0, 1, 0)),
    "worm": worm(efficiency=0.7),
    "gearbox": gearbox(efficiency=0.9),
    "rack": mbd.RackPinion("mesh", bodies=("a", "b"), helix_angle=0.3, **RACK),
}


@pytest.mark.parametrize("kind", MESHES)
@pytest.mark.slow
def test_with_friction_in_a_bearing(kind, tmp_path):
    model = shafts(MESHES[kind], -8, drive=None).with_joint("out", friction=RUB, initial_velocity=1)
    if kind == "rack":
        model = model.replace(joints=[slider("in", "ground", "a", RACK["point"]), *model.joints[1:]])
    found = misses(model, tmp_path, release=["in", "out"])
    assert max(found.values()) < 1e-9, found


def test_backlash_is_refused():
    with pytest.raises(mbd.InputError, match="'mesh': backlash"):
        mbd.equations(shafts(spur(backlash=1e-4)))
