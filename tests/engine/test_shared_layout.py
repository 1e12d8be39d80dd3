"""The Systems of one Model share its layout, and nothing else."""

import gc
import pickle
import weakref
from concurrent.futures import ThreadPoolExecutor

import pytest

import freecad_mbd as mbd
from freecad_mbd.engine.system import System
from freecad_mbd.model.recent import MOST_KEPT

MASS = 2.0


def pushed_slider(force=4.0):
    return mbd.Model(
        bodies=[mbd.Body("block", mass=MASS, com=(0, 0, 0), inertia=((1, 0, 0), (0, 1, 0), (0, 0, 1)))],
        joints=[mbd.Prismatic("rail", bodies=("ground", "block"), point=(0, 0, 0), axis=(1, 0, 0))],
        forces=[mbd.Effort("push", joint="rail", effort=force)],
    )


def travel(model, end=1.0):
    return mbd.simulate(model, end=end, step=end)["rail.position"][-1]


def test_a_second_system_has_the_same_layout_and_a_state_of_its_own():
    model = pushed_slider()
    first = System(model)
    first.replace_law(0, 100.0)
    first.hold(0)
    first.w.q[0] = 1.0
    first.channels.columns["mine"] = (0, "m")
    second = System(model)
    assert second.columns is first.columns
    assert second.w.q[0] == 0 and not second.is_held(0) and "mine" not in second.channels
    assert travel(model) == pytest.approx(4.0 / MASS / 2)


def test_threads_solve_one_model_at_once():
    model, ends = pushed_slider(), [0.5 + 0.1 * i for i in range(12)]
    travel(model)
    with ThreadPoolExecutor(4) as pool:
        found = list(pool.map(lambda end: travel(model, end), ends))
    assert found == pytest.approx([4.0 / MASS * end**2 / 2 for end in ends])


def test_each_run_records_its_own_calls_of_a_python_law():
    force = [4.0]
    model = pushed_slider(lambda t: force[0])
    early = mbd.simulate(model, step=0.5)
    force[0] = 6.0
    late = mbd.simulate(model, step=0.5)
    assert late["rail.position"][-1] == pytest.approx(6.0 / MASS / 2)
    assert late.accuracy("rail.position") < 1e-6
    with pytest.raises(mbd.InputError, match="no longer gives"):
        early.accuracy("rail.position")


def test_a_run_adds_no_layout_to_a_pickled_model():
    model = pushed_slider()
    travel(model)
    assert b"engine" not in pickle.dumps(model)


def test_only_the_last_few_models_are_kept():
    model = pushed_slider()
    travel(model)
    reference = weakref.ref(model)
    for i in range(MOST_KEPT):
        model = pushed_slider(float(i))
        assert travel(model) == pytest.approx(i / MASS / 2)
    gc.collect()
    assert reference() is None
