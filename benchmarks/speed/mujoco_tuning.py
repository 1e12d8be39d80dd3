"""A search for MuJoCo's most accurate settings on each problem of solid contact.

    python -m benchmarks.speed.mujoco_tuning [CASE...]

It prints entries for TUNED in solid_contact.py. A run may take 20 times as long as ours may, from 1 to 10 s.
A case gets a minute. 10-tight is the bin, with as little overlap at every sample as ours may have.
"""

import math
import sys
import time
from dataclasses import replace

import mujoco

from . import mujoco_solids
from .mujoco_solids import Settings
from .mujoco_stand_ins import stand_ins_of
from .solid_contact import ALL_CASES, BIN, MOST_OVERLAP

CHOICES = {
    "noslip": (0, 10, 50),
    "impratio": (1.0, 10.0, 100.0),
    "integrator": ("implicitfast", "RK4", "discrete"),
    "impedance": (0.9999, 0.99, 0.9),
    "time_constant": (1.0, 2.0, 5.0, 20.0),
    "damping_ratio": (1.0, 0.3, 0.1, 0.075, 0.07),
    "cone": ("elliptic", "pyramidal"),
    "step": (2e-3, 1e-3, 5e-4, 2e-4, 1e-4, 5e-5, 2e-5, 1e-5, 2e-6),
}
ROUNDS, MOST_SECONDS = 2, 60
TIGHT_BIN = "10-tight"
# Settings with which the peg jams at any arm would be no answer.
MUST_ALSO_MEET = {"6-jams": "6-slides"}


def meets(case, settings):
    return case.motion(mujoco_solids.solve(case.model, settings, stand_ins_of(case.model)))[0].is_met


def tighten(case):
    """The longest step at which any of a few stiff contacts keeps the bin's overlap. Most runs end early."""
    for step in CHOICES["step"]:
        for time_constant, impedance in ((2.0, 0.99), (1.0, 0.9), (2.0, 0.9999)):
            settings = Settings(step, time_constant=time_constant, impedance=impedance, cone="pyramidal")
            run = mujoco_solids.solve(case.model, settings, stand_ins_of(case.model), math.inf, MOST_OVERLAP)
            if run and case.motion(run)[1].is_met:
                return settings, run.seconds
    raise RuntimeError("No settings keep the overlap.")


def tune(key):
    """Coordinate descent on the first error of the motion. For the bin it is on the time, and any settings
    will do that lose no part and end with little overlap.
    """
    case, is_bin, end = ALL_CASES[key](), key == BIN, time.process_time() + MOST_SECONDS
    stand_ins, budget, tried = stand_ins_of(case.model), min(max(20 * (case.seconds or 0), 1.0), 10.0), {}
    has_grids = any(isinstance(stand_in, tuple) for stand_in in stand_ins.values())

    def score(settings):
        if settings not in tried and time.process_time() < end:
            try:
                limit = min([budget, *tried.values()]) if is_bin else budget
                run = mujoco_solids.solve(case.model, settings, stand_ins, limit)
                error = math.inf if run is None else case.motion(run)[0].value
                if run and is_bin:
                    is_sound = run.final_overlap <= MOST_OVERLAP and case.motion(run)[1].is_met
                    error = run.seconds if is_sound else 1e3 + run.final_overlap
                if key in MUST_ALSO_MEET and not meets(ALL_CASES[MUST_ALSO_MEET[key]](), settings):
                    error = math.inf
            except (ValueError, IndexError, mujoco.FatalError):  # refused, or the motion is nothing like it
                error = math.inf
            tried[settings] = math.inf if math.isnan(error) else error
        return tried.get(settings, math.inf)

    best = Settings(min(5e-4, case.model.end_time / 2000), noslip=10)
    if is_bin:
        best = Settings(5e-4, cone="pyramidal")
    for _ in range(1 if is_bin or has_grids else ROUNDS):
        for name, values in (CHOICES | ({"grid_depth": (6, 8)} if has_grids else {})).items():
            best = min([best, *(replace(best, **{name: value}) for value in values)], key=score)
    return best, tried[best]


if __name__ == "__main__":
    mujoco.set_mju_user_warning(lambda message: None)
    for key in sys.argv[1:] or [*ALL_CASES, TIGHT_BIN]:
        settings, error = tighten(ALL_CASES[BIN]()) if key == TIGHT_BIN else tune(key)
        changed = ", ".join(
            f"{name}={value!r}"
            for name, value in vars(settings).items()
            if value != getattr(Settings, name, None)
        )
        print(f'    "{key}": Settings({changed}),  # {error:.2g}', flush=True)
