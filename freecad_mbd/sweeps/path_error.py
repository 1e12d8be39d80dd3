"""How far the curve that a probe draws passes from given points."""

from __future__ import annotations

import math

import numpy as np
from scipy.interpolate import CubicHermiteSpline

from ..analysis.linkage import relative_motion, set_joints, travel_range
from ..analysis.linkage.positions import MARGIN
from ..analysis.simulation import Progress, simulate
from ..errors import Cancelled, InputError, SolveError
from ..model import Drive, Model
from ..model.overrides import split_freedom
from ..spatial import Array

STEPS_A_TURN = 240


def probe_curve(
    model: Model, probe: str, driver: str, turns: int, progress: Progress | None
) -> CubicHermiteSpline:
    """The probe's position while a parameter goes from 0 to 1, and the driver makes its turns.

    A driver that makes none goes through its travel as (1 - cos(pi u)) / 2, so that the probe has a finite
    speed at a dead point.
    """
    model = Model(
        bodies=tuple(body.replace(mass=0.0, inertia=np.zeros((3, 3))) for body in model.bodies),
        joints=tuple(
            joint.replace(friction=None, switch=None, initial_velocity=None) for joint in model.joints
        ),
        probes=model.probes,
        faults=model.faults,
    )
    law = f"{turns * math.tau!r} * t"
    if not turns:
        travel, swing = travel_range(model, driver), math.tau
        if math.isfinite(travel.swing):
            model = set_joints(model, {driver: travel.min + MARGIN * travel.swing})
            swing = (1 - 2 * MARGIN) * travel.swing
        elif travel.unit != "rad":
            raise InputError(f"Joint '{driver}' has no end to its travel. Give it limits.")
        law = f"{swing!r} * (1 - cos(pi * t)) / 2"
    name, freedom = split_freedom(model, driver)
    joints = []
    for joint in model.joints:
        moved = joint.freedom_named(freedom, "drive") if joint.name == name else None
        drives = [Drive(velocity=0.0, freedom=other) for other in joint.drives if other != moved]
        drives += [Drive(position=law, freedom=moved)] if moved else []
        joints.append(joint.replace(drive=tuple(drives) or None, limits=joint.limits if turns else None))
    step = 1 / (STEPS_A_TURN * max(turns, 1))
    try:
        result = simulate(
            model.replace(joints=joints), 1.0, step, 1e-10, analysis="kinematic", progress=progress
        )
    except SolveError as error:
        if isinstance(error, Cancelled) or not turns:
            raise
        raise SolveError(f"Joint '{driver}' cannot turn fully.") from None
    motion = relative_motion(result, probe)
    extrapolate = "periodic" if turns else True
    return CubicHermiteSpline(result.time, motion.position, motion.velocity, extrapolate=extrapolate)


def residuals(curve: CubicHermiteSpline, points: Array, timed: bool) -> Array:
    """From each point to the curve: to its nearest place, or to where the probe is at that point's time."""
    if not timed:
        return _refined_residuals(curve, points[:, None], _nearest(curve, points)[:, None])[:, 0]
    if curve.extrapolate == "periodic":
        if np.linalg.norm(points[0] - points[-1]) <= 1e-6 * np.ptp(points, axis=0).max():
            points = points[:-1]
        # Where on its turn the driver starts, and which way it goes, is left open.
        steps = np.arange(len(points)) / len(points)
        tried = np.concatenate([curve.x[:, None] + steps, curve.x[:, None] - steps])
        best = tried[((curve(tried) - points) ** 2).sum(axis=(1, 2)).argmin()]
        return _refined_residuals(curve, points[None], best[None])[0]
    parameters = np.arccos(np.linspace(1, -1, len(points))) / math.pi
    return min((curve(way) - points for way in (parameters, parameters[::-1])), key=np.linalg.norm)


def _nearest(curve: CubicHermiteSpline, points: Array) -> Array:
    """The parameter of each point's nearest place on the chords of the curve."""
    corners = curve(curve.x)
    chords, arms = np.diff(corners, axis=0), points[:, None] - corners[:-1]
    fractions = ((arms * chords).sum(axis=2) / np.maximum((chords**2).sum(axis=1), 1e-300)).clip(0, 1)
    nearest = ((arms - fractions[..., None] * chords) ** 2).sum(axis=2).argmin(axis=1)
    return curve.x[nearest] + curve.x[1] * fractions[np.arange(len(points)), nearest]


def _refined_residuals(curve: CubicHermiteSpline, points: Array, parameters: Array) -> Array:
    """The residuals after Newton's method has shifted each row of parameters as a whole to fit its points."""
    for _ in range(5):
        gap, rate = curve(parameters) - points, curve(parameters, 1)
        slope, speed = (gap * rate).sum(axis=(1, 2)), (rate**2).sum(axis=(1, 2))
        curvature = np.maximum(speed + (gap * curve(parameters, 2)).sum(axis=(1, 2)), 0.1 * speed + 1e-300)
        parameters = parameters - (slope / curvature).clip(-curve.x[1], curve.x[1])[:, None]
        if curve.extrapolate != "periodic":
            parameters = parameters.clip(0, 1)
    return curve(parameters) - points
