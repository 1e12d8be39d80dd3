"""MuJoCo's step, and constraints as hard as that step allows."""

from __future__ import annotations

import math

import numpy as np

from ....engine.state import State
from ..xml_text import add, text_of
from .document import Document
from .linkage import Linkage
from .signals import HEAVIER, Signals

_LONGEST, _LEAST_STEPS, _MOST_STEPS = 1e-3, 1000, 2_000_000  # s; in a run
# In rad for each step. Equalities and contacts are springs that need far shorter steps than a tree does.
_TURN, _CONSTRAINED_TURN, _VIBRATION, _DECAY = 0.02, 1e-3, 0.05, 0.5
_STOP_IN_A_LOOP = 4  # times as many steps, since a blow there must pass through the equalities
_MANY_WAVES = 40  # a series of more makes each step dear, and is less exact than a longer step
_TOLERANCE = 1e-12
_HARDEST = (0.9999, 0.9999, 0.001)  # MuJoCo's greatest impedance, at any depth
# The damping ratio of a blow with no rebound. A softer spring would let a part sink into a curved surface.
_DEAD_DAMPING, _DEAD_STOP_DAMPING = 5.0, 20.0
# That of equalities where there are blows, which they would otherwise give back; and with a stop in a loop.
_LOOP_DAMPING, _STOPPED_LOOP_DAMPING = 4.0, 10.0
_BLOW = 8  # the steps in which a blow that rebounds turns through one radian


def choose_step(document: Document, linkage: Linkage, signals: Signals, state: State) -> float:
    model, size = document.model, document.size
    paces = [*document.paces, math.sqrt(np.linalg.norm(model.gravity) / size)]
    for body in map(state.body, linkage.tree.bodies):
        speed, acceleration = (
            np.linalg.norm(np.nan_to_num(np.r_[angular, linear / size], posinf=0.0, neginf=0.0))
            for angular, linear in (
                (body.angular_velocity, body.velocity),
                (body.angular_acceleration, body.acceleration),
            )
        )
        paces += [float(speed), math.sqrt(acceleration)]
    has_friction = any(mount.tag.get("frictionloss") for mount in linkage.mounts.values())
    is_constrained = has_friction or document.rebounds or len(document.sections["equality"])
    if _has_stop_and_loop(document, linkage):
        paces = [_STOP_IN_A_LOOP * max(paces)]
    turn = _CONSTRAINED_TURN if is_constrained else _TURN
    if len(signals.starts) > _MANY_WAVES:
        turn = max(turn, _TURN / 2)
    vibration, decay = linkage.fastest_rates()
    frequency = max(
        1 / _LONGEST,
        _LEAST_STEPS / model.end_time,
        max(paces) / turn,
        max(vibration, signals.fastest) / _VIBRATION,
        decay / _DECAY,
    )
    if frequency > (most := max(1 / _LONGEST, _MOST_STEPS / model.end_time)):
        frequency = max(most, vibration, decay)
    decade = 10.0 ** math.floor(math.log10(1 / frequency) + 1e-9)
    return float(f"{max(digit for digit in (1, 2, 5) if digit * decade * frequency < 1 + 1e-6) * decade:.0e}")


def _has_stop_and_loop(document: Document, linkage: Linkage) -> bool:
    has_stop = any(tag.tag == "joint" for tag, *_ in document.rebounds)
    return has_stop and bool(linkage.tree.closing) and document.model.analysis != "kinematic"


def add_solver_settings(document: Document, linkage: Linkage, signals: Signals, step: float) -> None:
    model, sections = document.model, document.sections
    options = {
        "timestep": step,
        "gravity": model.gravity,
        "integrator": "RK4",
        "cone": "elliptic",
        "tolerance": _TOLERANCE / (HEAVIER if signals.starts else 1.0),  # it is relative to the mean inertia
    }
    sections["option"].attrib |= {name: text_of(value) for name, value in options.items()}
    add(sections["option"], "flag", filterparent="disable")
    sections["statistic"].set("extent", text_of(2 * document.size))
    sections["statistic"].set("center", text_of(np.mean([body.com for body in model.bodies], axis=0)))
    hard, defaults = (2 * step, 1), sections["default"]
    add(defaults, "joint", solimplimit=_HARDEST, solreffriction=hard, solimpfriction=_HARDEST)
    add(defaults, "geom", contype=0, conaffinity=0, solimp=_HARDEST)
    add(defaults, "site", size=document.size / 200)
    add(defaults, "pair", solimp=_HARDEST)
    has_blows = document.rebounds and model.analysis != "kinematic"
    damping = _STOPPED_LOOP_DAMPING if _has_stop_and_loop(document, linkage) else _LOOP_DAMPING
    add(defaults, "equality", solref=(2 * step, damping) if has_blows else hard, solimp=_HARDEST)
    add(defaults, "tendon", solimplimit=_HARDEST, width=document.size / 300)
    for tag, name, restitution in document.rebounds:
        tag.set(
            name,
            text_of(_solref(restitution, step, _DEAD_STOP_DAMPING if tag.tag == "joint" else _DEAD_DAMPING)),
        )


def _solref(restitution: float, step: float, dead: float) -> tuple[float, float]:
    """The spring and damper that rebound so, given that they let go as soon as they would pull."""
    if restitution <= _rebound(dead):
        return 2 * step, dead
    from scipy.optimize import brentq

    ratio = 0.0 if restitution == 1 else brentq(lambda own: _rebound(own) - restitution, 0.0, dead)
    frequency = 1 / (_BLOW * step * max(1.0, ratio))
    return -(frequency**2), -2 * ratio * frequency


def _rebound(ratio: float) -> float:
    root = np.emath.sqrt(1 - ratio**2)
    return math.exp(-2 * ratio * (abs(np.emath.arccos(ratio)) / abs(root) if root else 1.0))
