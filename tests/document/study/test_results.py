"""A result is kept in the document, and is known to be out of date when the model changes."""

from pathlib import Path

import numpy as np
import pytest
from document.documents import rig

import freecad_mbd as mbd
from freecad_mbd.document.study import (
    add,
    clear_result,
    result_is_current,
    set_body,
    set_joint,
    set_study,
    store_result,
    stored_result,
    stored_result_path,
)
from freecad_mbd.errors import InputError
from freecad_mbd.examples.building import FRONT, box, turned
from freecad_mbd.model import Friction, Probe


@pytest.fixture
def file(tmp_path):
    path = tmp_path / "result.npz"
    path.write_bytes(b"first")
    return path


def store_solved(study, file):
    """Stores an instant of a run as if it were the whole."""
    model = mbd.load(study)
    result = mbd.simulate(model, end=1e-4, step=1e-4)
    result.model = model
    result.save(file)
    store_result(study, file)


def test_a_result_is_there_after_reopening(reopen):
    made = rig(end_time=0.1, step=0.05)
    assert stored_result(made.study) is None
    result = mbd.simulate(mbd.load(made.study))
    store_result(made.study, result)
    study = reopen(made.document).Study
    assert result_is_current(study)
    np.testing.assert_array_equal(stored_result(study)["Hinge.position"], result["Hinge.position"])


@pytest.mark.parametrize("is_saved", [False, True])
def test_a_result_from_before_an_edit_is_not_current_when_it_is_stored(is_saved, file):
    made = rig(end_time=0.01, step=0.01)
    result = mbd.simulate(mbd.load(made.study))
    result.save(file)
    set_joint(made.study, made.hinge, initial_velocity=1)
    store_result(made.study, file if is_saved else result)
    assert not result_is_current(made.study)
    set_joint(made.study, made.hinge, initial_velocity=None)
    assert result_is_current(made.study)


def test_a_result_of_format_1_is_never_current(file):
    study, released = rig().study, Path(__file__).parents[2] / "fixtures" / "result-v1.npz"
    store_result(study, released)
    assert stored_result(study).success and not result_is_current(study)
    stored_result(study).save(file)
    for result in (released, file):
        store_result(study, result, mbd.load(study))
        assert not result_is_current(study)


@pytest.mark.parametrize("gap", [0, 1e-4, 0.3])
def test_saving_and_recomputing_leave_a_result_current(gap, file, reopen):
    made = rig()
    made.builder.assembly.Placement = turned((1000 / 3, 20, 0), (1, 2, 3), 37)
    made.arm.Placement = turned((0, gap, 0), FRONT, 1 / 3)
    set_body(made.study, made.cube, support="free", density=1234.5678)
    store_solved(made.study, file)
    document = reopen(made.document)
    document.Study.Description = "Only words"
    assert result_is_current(document.Study)
    if not gap:
        document.Assembly.touch()
        document.recompute()
        assert result_is_current(document.Study)


@pytest.mark.parametrize(
    "change",
    [
        lambda m: setattr(m.arm, "Placement", turned((0, 0, 0), FRONT, 0.001)),
        lambda m: setattr(m.arm, "Shape", box((200, 20.001, 10), (100, 0, 0))),
        lambda m: setattr(m.arm, "Label", "Lever"),
        lambda m: set_body(m.study, m.arm, inertia=np.eye(3) * 1e-3),
        lambda m: set_study(m.study, tolerance=1e-12),
        lambda m: set_joint(m.study, m.hinge, friction=Friction(static=0.1)),
        lambda m: add(m.study, Probe("Tip", body="Arm", point=(0, 0, 0))),
        lambda m: m.document.removeObject(m.guide.Name),
        lambda m: setattr(m.study, "EndTime", -1),
    ],
)
def test_a_change_puts_the_result_out_of_date(change, file):
    made = rig(tolerance=1e-13)
    store_solved(made.study, file)
    assert result_is_current(made.study)
    change(made)
    assert not result_is_current(made.study)
    assert stored_result_path(made.study).read_bytes() == file.read_bytes()


def test_storing_and_clearing_can_be_undone(file, reopen):
    made = rig()
    document, study = made.document, made.study
    document.UndoMode = 1
    for content in (b"first", b"second", None):
        document.openTransaction("Result")
        if content:
            file.write_bytes(content)
            store_result(study, file)
        else:
            clear_result(study)
        document.commitTransaction()
    assert stored_result_path(study) is None and not result_is_current(study)
    for content in (b"second", b"first"):
        document.undo()
        assert stored_result_path(study).read_bytes() == content
    with pytest.raises(InputError, match="Cannot read"):
        store_result(study, file.with_name("absent.npz"))
    assert stored_result_path(reopen(document).Study).read_bytes() == b"first"
    assert file.exists()
