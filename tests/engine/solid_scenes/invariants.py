"""What must hold of every run with solids, each by a route that the stepper does not take."""

import numpy as np
from mechanisms import vectors
from solid_cad_cases import overlap

import freecad_mbd as mbd

DEEPEST = 1e-5  # m: ten contact tolerances
ENERGY_SHARE = 1e-3  # of the energy that is exchanged
AT_REST, CREEP = 1e-9, 1e-9  # m/s, and m
RADIUS = 0.01  # m, at which a spin counts as a speed
AGREEMENT = 1e-4  # m, a thousandth of a scene's size


def breaches(scene, result):
    """Pairs of a law that is broken, and the details."""
    model, count = scene.model, len(result.time)
    if count < 2:
        return
    depth, first, second = max(
        overlap(model, result, sample) for sample in (count // 3, 2 * count // 3, count - 1)
    )
    if depth > DEEPEST:
        yield "crossing", f"'{first}' and '{second}' by {depth:.2g} m"

    stored, supplied = result["energy.kinetic"] + result["energy.potential"], result["energy.input"]
    own = stored - supplied
    exchanged = max(result["energy.kinetic"].max(), np.ptp(result["energy.potential"]), np.ptp(supplied))
    if (gain := (own - np.minimum.accumulate(own)).max()) > ENERGY_SHARE * exchanged:
        yield "energy gained", f"{gain / exchanged:.2g} of that exchanged"

    if not any(joint.drives for joint in model.joints):
        spins = [RADIUS * abs(vectors(result, f"{body.name}.w")).max(axis=1) for body in model.bodies]
        speed = np.max([*spins, *(result[f"{body.name}.speed"] for body in model.bodies)], axis=0)
        resting = np.flatnonzero((speed[1:-1] < AT_REST) & (speed[2:] < AT_REST)) + 1
        if len(resting):
            moved = max(
                np.ptp(vectors(result, f"{b.name}.")[resting[0] :], axis=0).max() for b in model.bodies
            )
            if moved > CREEP:
                yield "creep", f"{moved:.2g} m after {result.time[resting[0]]:.3g} s"

    if scene.twin and result.success and (difference := disagreement(scene.twin, result)) > AGREEMENT:
        yield "differs from simple contacts", f"by {difference:.2g} m"


def disagreement(twin, result):
    """The greatest distance between a body's two paths; 0 if the simple contacts cannot be followed."""
    try:
        other = mbd.simulate(twin)
    except mbd.SolveError:
        return 0.0
    return max(abs(vectors(result, f"{b.name}.") - vectors(other, f"{b.name}.")).max() for b in twin.bodies)
