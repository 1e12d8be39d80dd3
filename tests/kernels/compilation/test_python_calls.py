"""Laws that are Python functions, called from the compiled kernels."""

import math
import signal
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from mechanisms import block, slider

import freecad_mbd as mbd
from freecad_mbd.engine.event_stepper import starting_state

pytest.importorskip("numba")


def cart(law):
    force = mbd.Effort("push", joint="rail", effort=law)
    return mbd.Model(bodies=[block("cart", 1)], joints=[slider("rail", "ground", "cart")], forces=[force])


def test_the_model_stays_compiled_and_a_copy_calls_for_itself():
    state = starting_state(cart(lambda t, x, v: 3.0), compiled=True).copy()
    state.forget_outputs()
    assert state.system.is_compiled
    assert state["rail.acceleration"] == 3


@pytest.mark.parametrize(
    "error", [ZeroDivisionError("mine"), KeyboardInterrupt(), SystemExit(3), GeneratorExit()]
)
def test_an_exception_comes_through_and_is_the_last_call(error, capfd):
    failures = []

    def law(t):
        if t > 0.5 or failures:
            failures.append(t)
            raise error
        return 1.0

    with pytest.raises(type(error)) as raised:
        mbd.simulate(cart(law))
    assert (raised.value, len(failures), capfd.readouterr().err) == (error, 1, "")


def test_what_is_no_number_is_named():
    with pytest.raises(mbd.InputError, match="must return a number, not None"):
        mbd.simulate(cart(lambda t: 1.0 if t < 0.5 else None))


@pytest.mark.skipif(not hasattr(signal, "setitimer"), reason="needs a timer that sends a signal")
def test_ctrl_c_is_never_lost_wherever_it_lands(capfd):
    model = cart(lambda t, x, v: 1 - 1e4 * x)
    mbd.simulate(model, end=0.01)
    usual = signal.signal(signal.SIGVTALRM, signal.default_int_handler)
    try:
        for _ in range(20):
            signal.setitimer(signal.ITIMER_VIRTUAL, 0.02)
            with pytest.raises(KeyboardInterrupt):
                mbd.simulate(model, end=2000)
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, usual)
    assert capfd.readouterr().err == ""


def test_each_thread_calls_its_own_functions():
    barrier = threading.Barrier(4)

    def run(rate):
        barrier.wait()
        return mbd.simulate(cart(lambda t, x, v: rate**2 * (1 - x) if rate else 1 / rate), tolerance=1e-9)

    with ThreadPoolExecutor(4) as pool:
        failing, *others = (pool.submit(run, rate) for rate in range(4))
    assert isinstance(failing.exception(), ZeroDivisionError)
    ends = [future.result()["rail.position"][-1] for future in others]
    np.testing.assert_allclose(ends, [1 - math.cos(rate) for rate in (1, 2, 3)], 1e-7)
