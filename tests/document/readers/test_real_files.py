"""Assemblies by other people, which lie beside the repository and are no part of it."""

from pathlib import Path

import pytest
from document.readers.rigs import snapshot

import freecad_mbd as mbd
from freecad_mbd.document.session import opened

FOLDER = Path(__file__).parents[4] / "shared" / "assemblies"
pytestmark = pytest.mark.skipif(not FOLDER.is_dir(), reason="the real assemblies are not in ../shared")

# What each must give: counts where they are known, and words of a warning. "Faulty" ones need a repair.
FILES = {
    "excavator-fc10/AssemblyExample": {"dof": 4, "redundant": 8, "kutzbach": -4},
    "crank-slider/crank_and_slider_assembly": {"says": "cannot close", "faulty": True},
    "universal-joint/universal_joint_assembly": {"dof": 3},
    "pms-simple-pendulum/Demo01SimplePendulum": {"dof": 1},
    "pms-triple-pendulum/Demo09TriplePendulum": {"dof": 9, "says": "grounded"},
    "pms-translation/Demo07TranslationJoint": {"dof": 1, "redundant": 3},
    "pms-distance-link/Demo06RevoluteRevoluteJoint": {"dof": 3},
    "pms-pin-in-slot/Demo08RevoluteTranslationJoint": {},
    "ms-roll/MechSimRollBodies": {"dof": 4},
    "ms-rack-pinion/Demo12RackAndPinionDevelopment": {"dof": 1},
    "ms-gears/Demo13GearsDevelopment": {"dof": 1},
    "ms-trolley/MechSimTrolley": {"dof": 1, "redundant": 3},
    "delta-robot/deltarobot-example": {"dof": 9, "idle": 6, "says": "no joint"},
    "arm-3axis/3axis_robot": {"dof": 4},
    "arm-3axis-ball-target/3axis_robot_forced_simplified": {"dof": 0},
    "arm-6dof/6_dof_robot_arm3": {"dof": 6, "says": "no joint"},
    "arm-6dof-deactivated/6_dof_robot_arm": {"dof": 0, "says": "Every joint"},
    "arm-3dof/Assemblyt": {"dof": 3},
    "bike-jig/Assembly": {"dof": 0, "says": "FRAME_WELD_JIG.FCStd", "faulty": True},
    "drill-guide/TestAssembly": {"dof": 0, "says": "Beatcycle.FCStd", "faulty": True},
    "a2p-crane/CraneAssembly2": {"dof": 20},
    "a2p-robot-arm/assembly": {},
    "asm3-ujoint/bearing_ujoint": {"says": "renumbered", "faulty": True},
    "asm4-slotted-arm/asm_tuto2": {"dof": 0, "says": "stores no joints"},
}


@pytest.fixture(scope="module", params=FILES)
def reading(request):
    """What is expected, the model as drawn and as repaired, and whether reading changed the documents."""
    expected = FILES[request.param]
    with opened(FOLDER / f"{request.param}.FCStd") as document:
        before = snapshot()
        model = mbd.load(document)
        repaired = mbd.load(document, repair=True) if model.faults else model
        return expected, model, repaired, snapshot() != before


def test_freedoms_or_a_clear_message(reading):
    expected, model, repaired, changed = reading
    assert not changed
    assert bool(model.faults) == expected.get("faulty", False) and not repaired.faults
    mobility = mbd.mobility(model)
    for count in expected.keys() - {"says", "faulty"}:
        assert getattr(mobility, count) == expected[count]
    assert expected.get("says", "") in " ".join(mobility.warnings)


@pytest.mark.slow
def test_a_second_of_dynamics(reading):
    _, _, model, _ = reading
    if mbd.mobility(model).dof == 0:
        pytest.skip("nothing in it moves")
    result = mbd.simulate(model, end=1)
    assert result.success and result.time[-1] == 1
