"""The problems of contact between solids, against their tolerances and times, and beside MuJoCo."""

import statistics
import time

import numpy as np
from solid_cad_cases import CAD_CASES, bin_of_parts
from solid_cases import CASES, MM

import freecad_mbd as mbd

from . import mujoco_solids
from .mujoco_solids import Settings
from .mujoco_stand_ins import stand_ins_of
from .rows import Row, cpu_time, duration, figure

ALL_CASES = dict(sorted((CASES | CAD_CASES).items(), key=lambda item: int(item[0].split("-")[0])))
BIN, SEEDS, MOST_OVERLAP = "10", 10, 0.05 * MM
ROUND_OFF = 1e-12  # errors below this cannot be told apart

# From mujoco_tuning.py, with MuJoCo 4.2.
TUNED = {
    "1-holds": Settings(step=0.0002, integrator="RK4", impedance=0.9, impratio=100.0, noslip=10),
    "1-slides": Settings(step=0.0005, integrator="discrete", impratio=10.0, noslip=10),
    "2-rolls": Settings(
        step=2e-05, integrator="RK4", damping_ratio=0.3, cone="pyramidal", impratio=100.0, noslip=10
    ),
    "2-skids": Settings(
        step=0.0005,
        integrator="RK4",
        time_constant=20.0,
        damping_ratio=0.1,
        impedance=0.9,
        impratio=10.0,
        noslip=10,
    ),
    "3": Settings(step=0.0005, noslip=10),
    "4": Settings(step=0.0005, noslip=10),
    "4-heavy": Settings(step=0.0002, cone="pyramidal", impratio=100.0),
    "4-leans": Settings(step=0.0002, integrator="discrete", impratio=100.0),
    "5-loose": Settings(step=0.002, integrator="RK4", noslip=10),
    "5-exact": Settings(step=0.002, integrator="RK4", noslip=10),
    "5-tight": Settings(step=6e-05, cone="pyramidal", impratio=10.0, noslip=10),
    "5-spins-loose": Settings(
        step=5e-05, time_constant=20.0, damping_ratio=0.075, impedance=0.9, impratio=10.0
    ),
    "5-spins-exact": Settings(
        step=0.002, integrator="discrete", time_constant=20.0, damping_ratio=0.1, impedance=0.99
    ),
    "6-jams": Settings(step=7.5e-06, integrator="RK4", impedance=0.99, noslip=10),
    "8": Settings(step=0.0002, time_constant=20.0, impedance=0.99, grid_depth=8),
    "9-bounces": Settings(
        step=0.0002,
        integrator="RK4",
        time_constant=1.0,
        damping_ratio=0.3,
        cone="pyramidal",
        impratio=100.0,
        noslip=10,
    ),
    "9-sheet": Settings(
        step=2e-06,
        integrator="RK4",
        time_constant=1.0,
        damping_ratio=0.3,
        impedance=0.99,
        cone="pyramidal",
        impratio=100.0,
        noslip=10,
    ),
    "11": Settings(step=1e-05, impedance=0.9, impratio=100.0, noslip=50),
    "10": Settings(step=0.002, impedance=0.9, cone="pyramidal"),
    "7-smooth": Settings(step=0.0004, time_constant=20.0, impedance=0.99, noslip=10, grid_depth=8),
}


def shown(error):
    return f"{error.name} {error.value:.1g} {error.unit}".strip()


def single_cases():
    for key, make in ALL_CASES.items():
        if key == BIN:
            continue
        case = make()
        work = f"{key.split('-')[0]}. {case.name}"
        try:
            errors = case.errors(mbd.simulate(case.model))
        except (mbd.SolveError, mbd.InputError) as failure:
            yield Row(work, "", f"Failed: {failure}", False)
            continue
        seconds = cpu_time(lambda model=case.model: mbd.simulate(model))
        limits = [f"{error.limit:g} {error.unit}".strip() for error in errors]
        target = "; ".join([", ".join(limits), *([duration(case.seconds)] if case.seconds else [])])
        is_met = all(error.is_met for error in errors) and seconds <= (case.seconds or seconds)
        yield Row(work, target, f"{', '.join(map(shown, errors))}; {duration(seconds)}", is_met)
        if key in TUNED:
            run = mujoco_solids.solve(case.model, TUNED[key], stand_ins_of(case.model))
            theirs = case.motion(run)[0]
            is_compared = case.has_closed_form and theirs.value > 100 * ROUND_OFF
            yield Row(
                "MuJoCo on it",
                "100x our error" if is_compared else "",
                f"{shown(theirs)}; {duration(run.seconds)}",
                bool(100 * errors[0].value <= theirs.value) if is_compared else None,
            )


def deepest_overlap(result):
    return max(0.0, -min(result[channel].min() for channel in result if channel.endswith(".gap")))


def bins():
    """Medians of the times, and the worst of the rest, over the seeds."""
    ours, theirs = [], []
    for seed in range(SEEDS):
        case = bin_of_parts(seed)
        start = time.process_time()
        result = mbd.simulate(case.model)
        ours.append((time.process_time() - start, deepest_overlap(result), case.errors(result)))
        run = mujoco_solids.solve(case.model, TUNED[BIN], stand_ins_of(case.model))
        theirs.append((run.seconds, run.deepest_overlap, [case.motion(run)[0]]))
    lines = []
    for runs in (ours, theirs):
        seconds, overlaps, errors = zip(*runs, strict=True)
        worst = [max(each, key=lambda error: error.value) for each in zip(*errors, strict=True)]
        lines.append((statistics.median(seconds), max(overlaps), worst))
    texts = [
        f"{', '.join(map(shown, worst))}, overlap {figure(overlap / MM)} mm; {duration(seconds)}"
        for seconds, overlap, worst in lines
    ]
    (seconds, overlap, worst), (their_seconds, their_overlap, _) = lines
    is_met = all(error.is_met for error in worst) and overlap <= MOST_OVERLAP and seconds <= case.seconds
    yield Row(f"{BIN}. {case.name}, {SEEDS} seeds", "weight 0.001, overlap 0.05 mm; 3 s", texts[0], is_met)
    is_ahead = their_seconds >= 2 * seconds and their_overlap > overlap
    yield Row("MuJoCo on it, as convex pieces", "2x our time, more overlap", texts[1], bool(np.all(is_ahead)))


def clash_of_a_thread():
    from document.scenes import THREAD_CLEARANCE, nut_on_screw_joint

    lowered = mbd.clashes(nut_on_screw_joint(lowered=0.2))
    study = nut_on_screw_joint()
    result, start = mbd.simulate(mbd.load(study)), time.process_time()
    report = mbd.clashes(study, result, clearance=[("Nut", "Bolt")])
    seconds, error = time.process_time() - start, abs(report.clearances[0].distance - THREAD_CLEARANCE)
    is_right = bool(lowered.as_drawn) and not report.clashes and not report.as_drawn
    yield Row(
        "12. Clash check of a nut on a screw joint",
        "0.001 mm, overlap when lowered; 3 s",
        f"clearance {error / MM:.1g} mm, {'right' if is_right else 'wrong'} verdicts; {duration(seconds)}",
        is_right and error <= 0.001 * MM and seconds <= 3,
    )


MEASUREMENTS = single_cases, bins, clash_of_a_thread
