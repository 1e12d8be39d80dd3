"""Motions of the Assembly workbench's simulation keep their meaning."""

import numpy as np
import pytest
from document.documents import App, add_simulation, close, mentions, rig
from scipy.spatial.transform import Rotation

from freecad_mbd.analysis.simulation import simulate
from freecad_mbd.document.internal_units import frame_of
from freecad_mbd.document.study import create_study, set_joint, set_study
from freecad_mbd.document.study.study_reader import load_document
from freecad_mbd.examples.building import Builder, box, turned
from freecad_mbd.model import Drive

AXIS = np.array([0.0, 0.6, 0.8])


def test_motions_become_absolute_drives_with_their_times():
    made = rig()
    made.document.removeObject(made.study.Name)
    motions = [(made.hinge, "Angular", "pi/2*time^2"), (made.guide, "Linear", "10 + 5*time")]
    add_simulation(made.builder, motions, start=1, end=3, step=0.25)
    for source in (lambda: made.document, lambda: create_study(made.document)):
        model = load_document(source())
        hinge, guide = (joint.drive for joint in model.joints)
        assert (model.end_time, model.step, hinge.absolute, guide.absolute) == (2, 0.25, True, True)
        assert hinge.travel("rad")(1.0) == pytest.approx(2 * np.pi)
        assert guide.travel("m")(1.0) == pytest.approx(0.02)
        assert mentions(model.warnings, "'Simulation' drives 'Hinge' and 'Guide'")


def test_a_run_starts_where_an_imported_motion_does():
    made = rig(step=0.5)
    add_simulation(made.builder, [(made.hinge, "Angular", "4 + time"), (made.guide, "Linear", "10 - 5*time")])
    result = simulate(load_document(made.study))
    close([result["Hinge.position"], result["Guide.position"]], [[4, 4.5, 5], [0.01, 0.0075, 0.005]], 1e-9)
    close(result.displacements("Block")[0, :3, 3], (0.01, 0, 0), 1e-9)
    close(result.displacements("Arm")[0, :3, 0], (np.cos(4), 0, np.sin(4)), 1e-9)


def test_an_empty_motion_is_skipped_and_a_ramp_starts_with_the_simulation():
    made = rig()
    motions = [(made.hinge, "Angular", ""), (made.guide, "Linear", "rampstep(time,2,0,4,10)")]
    add_simulation(made.builder, motions, start=1, end=5)
    model = load_document(made.study)
    assert not model.faults and model.joint("Hinge").drive is None
    close(model.joint("Guide").drive.travel("m")(np.array([0, 1, 2, 4])), [0, 0, 0.005, 0.01], 1e-12)


def test_the_study_has_the_last_word():
    made = rig()
    add_simulation(made.builder, [(made.hinge, "Angular", "time +"), (made.guide, "Linear", "time")])
    assert mentions(load_document(made.study).faults, "'Motion'", "formula")
    set_joint(made.study, made.hinge, drive=Drive(velocity=3))
    model = load_document(made.study)
    assert not model.faults
    assert (model.joint("Hinge").drive, model.joint("Guide").drive.absolute) == (Drive(velocity=3), True)
    set_study(made.study, import_motions=False)
    assert load_document(made.study).joint("Guide").drive is None


def test_motions_that_cannot_be_followed_are_faults():
    made = rig()
    motions = [
        (made.hinge, "Linear", "time"),
        (made.guide, "Linear", "time"),
        (made.guide, "Linear", "2*time"),
    ]
    add_simulation(made.builder, motions)
    faults = load_document(made.study).faults
    assert mentions(faults, "'Motion'", "'Hinge' cannot slide")
    assert mentions(faults, "'Motion002'", "two drives")
    made.document.removeObject(made.guide.Name)
    assert mentions(load_document(made.study).faults, "'Motion001'", "deleted")


CASES = [
    pytest.param(kind, motion, swapped, flipped, None, id=f"{kind}-{motion}-{swapped}-{flipped}")
    for kind, motion in [("Revolute", "Angular"), ("Slider", "Linear"), ("Cylindrical", "Both")]
    for swapped in (False, True)
    for flipped in (False, True)
] + [
    pytest.param("Cylindrical", "Linear", swapped, False, "Cylindrical", id=f"merged-{swapped}")
    for swapped in (False, True)
]


@pytest.mark.skipif(int(App.Version()[0]) == 1 and int(App.Version()[1]) == 0, reason="1.0 has no simulation")
@pytest.mark.parametrize(("kind", "motion", "swapped", "flipped", "companion"), CASES)
def test_parts_go_where_freecads_own_simulation_puts_them(kind, motion, swapped, flipped, companion):
    builder = Builder()
    base = builder.part("Base", box((10, 10, 10)), turned((5, 0, 0), (0, 0, 1), 20), grounded=True)
    arm = builder.part("Arm", box((100, 10, 10)), turned((40, 10, -20), (1, 1, 0), 35))
    at = np.array([10.0, 20.0, 30.0])
    if companion:
        # A second guide, drawn the other way round and from another zero, makes the two one slider.
        builder.joint(companion, "Companion", base, arm, (60, 20, 30), -AXIS)
    joint = builder.joint(
        kind,
        "Driven",
        *((arm, base) if swapped else (base, arm)),
        at,
        AXIS,
        at2=at + 7 * AXIS * (kind != "Revolute"),
        axis2=-AXIS if flipped else AXIS,
        angle=25 * (kind != "Slider"),
    )
    builder.finish()
    motions = [(joint, "Angular", "0.3 + 0.4*time^2"), (joint, "Linear", "12*sin(time) - 3")]
    simulation = add_simulation(builder, [m for m in motions if motion in (m[1], "Both")], 0.5, 1.5, 0.25)
    (ours,) = load_document(builder.document).joints
    drawn = frame_of(arm.Placement)

    assert builder.assembly.generateSimulation(simulation) == 0
    assert builder.assembly.numberOfFrames() == 6
    for index in range(5):
        builder.assembly.updateForFrame(index + 1)
        travel = {
            freedom: drive.travel(ours.coordinates[freedom])(0.25 * index) - ours.starts[freedom]
            for freedom, drive in ours.drives.items()
        }
        axis = np.multiply(ours.axis, 1 if ours.bodies[1] == "Arm" else -1)
        move = np.eye(4)
        move[:3, :3] = Rotation.from_rotvec(axis * travel.get("turn", 0)).as_matrix()
        move[:3, 3] = ours.point - move[:3, :3] @ ours.point + axis * travel.get("slide", 0)
        close(move @ drawn, frame_of(arm.Placement), 1e-7)
