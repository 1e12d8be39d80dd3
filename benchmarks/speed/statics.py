"""Static runs of 501 poses, each checked by virtual work."""

import numpy as np
from flexible_cases import LENGTH, slider_crank

import freecad_mbd as mbd

from .rows import Row, Unmeasured, cpu_time, duration

CRANK, GAS = 0.1, 1000.0  # m and N


def pressed_slider_crank():
    gas = mbd.Force("gas", body="slider", point=(CRANK + LENGTH, 0, 0), vector=(-GAS, 0, 0))
    rubs = mbd.Friction(static=0.1, radius=0.01)
    for name, bends, friction in (("rigid", False, None), ("flexible", True, None), ("flexible", True, rubs)):
        model = slider_crank(friction).replace(forces=[gas], analysis="static")
        model = model if bends else model.replace(flexible=())
        result = mbd.simulate(model)
        across, along = (CRANK * turn(result["main.position"]) for turn in (np.sin, np.cos))
        torque = -GAS * across * (1 + along / np.sqrt(LENGTH**2 - across**2))
        if abs(result["main.effort"] - torque).max() > 1e-4 * GAS * CRANK:
            raise Unmeasured("The torque is not that of virtual work.")
        seconds = cpu_time(lambda reduced=result.model: mbd.simulate(reduced))
        rough = " and friction in its pins" if friction else ""
        yield Row(f"Statics of a slider-crank with a {name} rod{rough}, 501 poses", "", duration(seconds))


MEASUREMENTS = [pressed_slider_crank]
