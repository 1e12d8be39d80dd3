"""Balances the example `cart-pole` with a linear-quadratic regulator.

`python -m freecad_mbd.examples.cart_pole_regulator [VIDEO]` prints the run's report, and may film it.
"""

from __future__ import annotations

import sys
from typing import Any

import numpy as np
from scipy import linalg, signal

import freecad_mbd as mbd
from freecad_mbd import examples

PERIOD, END = 0.005, 10.0  # s
STRONGEST = 20.0  # N: the most that the motor gives
# Bryson's rule: each state and the force are weighted by the inverse square of what they may come to.
ALLOWED = {"Rail.position": 0.3, "Hinge.position": 0.1, "Rail.velocity": 1.0, "Hinge.velocity": 2.0}
USUAL_FORCE = 4.0  # N


def design(model: mbd.Model) -> dict[str, float]:
    """The gain of each state, for a force that is held over each period."""
    plant = mbd.linearise(model, inputs=["Push"], at={"Hinge.position": 0})
    A, B, *_ = signal.cont2discrete((plant.A, plant.B, plant.C, plant.D), PERIOD)
    Q, R = np.diag([ALLOWED[state] ** -2 for state in plant.states]), np.array([[USUAL_FORCE**-2]])
    P = linalg.solve_discrete_are(A, B, Q, R)
    return dict(zip(plant.states, np.linalg.solve(R + B.T @ P @ B, B.T @ P @ A)[0].tolist(), strict=True))


def target(time: float) -> float:
    """Where the cart is to be, m."""
    return 0.0 if time < 3 else 0.4 if time < 6 else -0.4


def balance(model: mbd.Model) -> mbd.Result:
    gains, simulation = design(model), mbd.Simulation(model)
    for _ in range(round(END / PERIOD)):
        force = gains["Rail.position"] * target(simulation.time)
        force -= sum(gain * simulation[state] for state, gain in gains.items())
        simulation.step(PERIOD, {"Push": min(max(force, -STRONGEST), STRONGEST)})
    return simulation.result()


def balance_study(study: Any) -> None:
    """Store the run in the study of an open document, where the workbench plots and plays it."""
    from freecad_mbd.document.study import store_result

    store_result(study, balance(mbd.load(study)))


if __name__ == "__main__":
    document = examples.path("cart-pole")
    result = balance(mbd.load(document))
    print(result)
    for video in sys.argv[1:2]:
        mbd.video(document, video, result=result)
