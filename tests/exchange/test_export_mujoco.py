"""Exported models move in MuJoCo as they do here, when they are only loaded and stepped."""

import numpy as np
import pytest
from export_cases import ROUGH, SMOOTH, SOLIDS, arm, lump, model_of, reaching
from exported_motion import STEPPER, in_mujoco, pose_errors, sound
from peers import ask_peer, peers_folder

import freecad_mbd as mbd

CASES = SMOOTH | ROUGH | SOLIDS
pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def answers(tmp_path_factory):
    """By the case, and by whether MuJoCo starts from the keyframe."""
    peers_folder()
    folder, questions = tmp_path_factory.mktemp("mjcf"), {}
    for index, (name, model) in enumerate(CASES.items()):
        path = mbd.export(model, folder / f"{index}.xml").path
        question = {
            "path": path,
            "bodies": [b.name for b in model.bodies],
            "times": np.linspace(0, model.end_time, 21),
        }
        questions |= {(name, key): question | {"key": key} for key in (False, True)}
    return dict(zip(questions, ask_peer(STEPPER, list(questions.values())), strict=True))


@pytest.mark.parametrize("name", CASES)
def test_it_moves_the_same(answers, name):
    result = mbd.simulate(CASES[name])
    errors = [pose_errors(sound(answers[name, key]), result) for key in (False, True)]
    assert max(errors[1]) < (2e-4 if name in SMOOTH else 2e-2)
    # Without the keyframe a push takes a few steps, in each of which a body may turn by a thousandth.
    assert max(errors[0]) < (1e-3 if name in SMOOTH else 2e-2)


def test_an_effort_of_nothing_is_a_motor_to_control(tmp_path):
    written = mbd.export(arm(mbd.Effort("push", joint="elbow", effort=0)), tmp_path / "arm.xml")
    assert '<general name="push" joint="elbow" />' in written.path.read_text("utf-8") and not written.notes


def test_a_path_out_of_reach_is_refused(tmp_path):
    with pytest.raises(mbd.InputError, match="'tool'"):
        mbd.export(reaching(by=["shoulder", "elbow"], x="2 * t^2", z=0), tmp_path / "arm.xml")


def test_odd_names_stay_text(tmp_path):
    names = ['<a b="c">&amp;', "world", "../x/\\y", "Ärm --> 腕", "two\nlines", "two_lines"]
    bodies = [lump(name, (index, 0, 0)) for index, name in enumerate(names)]
    written = mbd.export(model_of(bodies, name="-- & --"), tmp_path / "odd.xml")
    in_file = [*names[:1], "world_2", *names[2:4], "two_lines_2", "two_lines"]
    (poses,) = in_mujoco(written.path, in_file, [0.1])["poses"]
    assert np.array(poses)[:, :3] == pytest.approx(np.array([(i, 0, -9.81 * 0.005) for i in range(6)]))
    assert len(written.notes) == 2 and "'world_2'" in written.notes[0]
    assert {mesh.parent for mesh in written.meshes} == {tmp_path / "odd_meshes"}
