"""A run as glTF, played by an independent reader."""

import numpy as np
import pytest
from export_cases import GRAVITY, arm, loose, model_of
from exported_gltf import Glb, validator_findings
from mechanisms import X, Z, block, pin

import freecad_mbd as mbd


def rotor(speed=1000.0, **more):
    """Its centre of mass is 0.1 m from its axis."""
    joint = pin("shaft", "ground", "rotor <1>", drive=mbd.Drive(velocity=speed))
    return model_of([block("rotor <1>", 1.0, (0.1, 0, 0.05))], [joint], **{"end_time": 0.1} | more)


def test_a_part_that_turns_more_than_once_between_samples_is_played_rightly(tmp_path):
    played = Glb(mbd.export(rotor(step=0.01), tmp_path / "rotor.glb").path)
    times = np.random.default_rng(1).uniform(0, 0.1, 300)
    # Z is up in the model and Y in the file, so the model's Y is the file's -Z.
    expected = np.column_stack(
        [0.12 * np.cos(1000 * times), np.full(300, 0.05), -0.12 * np.sin(1000 * times)]
    )
    assert played.points("rotor <1>", (0.02, 0, 0), times) == pytest.approx(expected, abs=5e-5)
    keys, turns = played.track("rotor <1>", "rotation")
    assert (keys[0], keys[-1]) == (0, pytest.approx(0.1)) and (
        (turns[1:] * turns[:-1]).sum(axis=1) > 0.8
    ).all()


@pytest.mark.parametrize("gravity", [GRAVITY, (0, -9.81, 0), (9.81, 0, 0), (0, 9.81, 0)])
def test_a_stone_falls_down_the_y_axis_in_metres_and_seconds(tmp_path, gravity):
    model = model_of([block("stone", 1.0)], gravity=gravity)
    times = np.linspace(0, 0.4, 37)
    points = Glb(mbd.export(model, tmp_path / "stone.glb").path).points("stone", (0, 0, 0), times)
    assert points == pytest.approx(np.outer(times**2, (0, -9.81 / 2, 0)), abs=1e-5)


def test_points_of_tumbling_bodies_follow_their_probes(tmp_path):
    model = arm().replace(probes=[mbd.Probe("tip", body="fore", point=(0.7, 0.1, 0))])
    played = Glb(mbd.export(model.replace(step=0.01), tmp_path / "arm.glb").path)
    run = mbd.simulate(model, step=0.0037)
    points = played.points("fore", np.subtract((0.7, 0.1, 0), model.body("fore").com), run.time)
    assert points == pytest.approx(np.column_stack([run["tip.x"], run["tip.z"], -run["tip.y"]]), abs=1e-4)


def test_the_validator_finds_nothing(tmp_path):
    box = mbd.Solid("box", body="stone", shape=mbd.Shape.cylinder(0.1, 0.2))
    models = rotor(), arm(), loose(solids=[box]), arm().replace(analysis="static", end_time=1e-3)
    assert (
        validator_findings(*(mbd.export(m, tmp_path / f"{i}.glb").path for i, m in enumerate(models))) == []
    )


def test_what_is_not_shown_is_named(tmp_path):
    spring = mbd.SpringDamper("coil", bodies=("ground", "fore"), points=(Z, X), stiffness=5)
    assert mbd.export(arm(spring), tmp_path / "arm.glb").notes == ("No shape is shown for 'coil'.",)


def test_a_run_that_fails_is_written_as_far_as_it_came(tmp_path):
    model = arm(drive=mbd.Drive(velocity=1.0), limits=mbd.Limits(max=-0.6))
    with pytest.raises(mbd.SolveError, match="shows the motion until then"):
        mbd.export(model, tmp_path / "arm.glb")
    assert Glb(tmp_path / "arm.glb").track("fore", "rotation")[0][-1] == pytest.approx(0.1, abs=1e-3)


def test_too_many_turns_are_refused(tmp_path):
    result = mbd.simulate(rotor(1.0))
    result.motion("rotor <1>").angular_velocity[:] *= 1e9
    with pytest.raises(mbd.InputError, match="Export a shorter one"):
        mbd.export(rotor(1.0), tmp_path / "rotor.glb", result=result)
    assert not list(tmp_path.iterdir())
