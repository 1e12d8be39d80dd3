"""Seeded runs through singular positions, each with its own check of the branch that it takes."""

import cmath
import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from engine.random_mechanisms.trial import HANG, Budget
from mechanisms import (
    DOWN,
    ORIGIN,
    G,
    bar,
    benchmark,
    moved,
    parallelogram,
    parallelogram_angle,
    pin,
    random_placement,
)
from scipy.integrate import solve_ivp

import freecad_mbd as mbd

KINDS = "parallelogram", "crossed four-bar", "ladder", "Bricard", "start at rest in a singular pose"
CONDITIONS = "plain", "mass ratio of 1e6", "size from 0.1 mm to 100 m", "far from the origin"
OFF_BRANCH = 1e-2  # rad
SAMPLES = 200


class Case(NamedTuple):
    model: mbd.Model
    accuracy: float  # rad
    errors: Callable  # of a result: how far it is off its branch, and off its motion along it, in rad


class FourBar(NamedTuple):
    """Opposite links are equal, so it moves as a parallelogram or crossed, and both meet where it is flat."""

    crank: float
    span: float
    masses: np.ndarray
    crossed: bool

    def coupler_turn(self, angle):
        """The coupler's angle, and its first two derivatives by the crank's angle."""
        if not self.crossed:
            return 0.0, 0.0, 0.0
        tip = self.crank * cmath.exp(1j * angle)
        diagonal = tip - self.span  # the crossed linkage is the parallelogram, folded along this
        return 2 * cmath.phase(diagonal), 2 * (tip / diagonal).real, 2 * self.span * (tip / diagonal**2).imag

    def turns(self, angle):
        """The same for the crank, the coupler and the rocker."""
        crank, coupler = np.array([angle, 1, 0]), np.array(self.coupler_turn(angle))
        return crank, coupler, coupler - crank if self.crossed else crank

    def equation(self, angle):
        """M, C and Q of Lagrange's equation for the crank's angle: M a'' + C a'^2 = Q."""
        turns, lengths = self.turns(angle), (self.crank, self.span, self.crank)
        # The derivatives of each link's vector from end to end, as complex numbers.
        crank, coupler, rocker = (
            length * cmath.exp(1j * turn) * np.array([1j * slope, 1j * bend - slope**2])
            for length, (turn, slope, bend) in zip(lengths, turns, strict=True)
        )
        centres, inertia, bias, weight = (crank / 2, crank + coupler / 2, rocker / 2), 0, 0, 0
        for mass, length, (_, slope, bend), (first, second) in zip(
            self.masses, lengths, turns, centres, strict=True
        ):
            inertia += mass * (abs(first) ** 2 + (length * slope) ** 2 / 12)
            bias += mass * ((first.conjugate() * second).real + length**2 * slope * bend / 12)
            weight -= mass * G * first.imag
        return inertia, bias, weight

    def angles(self, angle, speed, times):
        def rates(_, state):
            inertia, bias, weight = self.equation(state[0])
            return state[1], (weight - bias * state[1] ** 2) / inertia

        return solve_ivp(rates, (0, times[-1]), (angle, speed), "DOP853", times, rtol=1e-12, atol=1e-12).y[0]

    def model(self, angle, speed):
        _, _, (rocker, _, _) = self.turns(angle)
        b, d = self.crank * np.array([math.cos(angle), math.sin(angle)]), np.array([self.span, 0])
        c = d + self.crank * np.array([math.cos(rocker), math.sin(rocker)])
        ends = {"crank": (ORIGIN, b), "coupler": (b, c), "rocker": (d, c)}
        return mbd.Model(
            bodies=[bar(name, *ends[name], mass) for name, mass in zip(ends, self.masses, strict=True)],
            joints=[
                pin("a", "ground", "crank", initial=angle, initial_velocity=speed or None),
                pin("b", "crank", "coupler", b),
                pin("c", "coupler", "rocker", c),
                pin("d", "ground", "rocker", d, initial=rocker),
            ],
            gravity=DOWN,
        )

    def errors(self, result, angle, speed):
        crank = result["a.position"]
        rocker = np.array([self.turns(value)[2][0] for value in crank])
        off_branch = np.angle(np.exp(1j * (result["d.position"] - rocker)))
        return abs(off_branch).max(), abs(crank - self.angles(angle, speed, result.time)).max()


def four_bar_case(kind, generator, size, masses):
    span = size * generator.choice([generator.uniform(0.3, 0.7), generator.uniform(1.4, 3)])
    linkage = FourBar(size, span, masses[:3], crossed=kind == "crossed four-bar")
    angle, speed = generator.uniform(0.1, 1.0), -generator.uniform(4, 9) / math.sqrt(size)
    if kind.startswith("start"):
        # By Gauss's principle it leaves by the branch on which gravity gives the larger M a''^2.
        def urge(branch):
            inertia, _, weight = branch.equation(angle)
            return weight**2 / inertia

        angle, speed = generator.choice([0, math.pi]), 0.0
        linkage = max(linkage, linkage._replace(crossed=True), key=urge)
    return linkage.model(angle, speed), lambda result: linkage.errors(result, angle, speed)


def ladder_case(generator, size):
    """Two to five rhombuses, which are all flat at once and have many branches there."""
    loops, angle = int(generator.integers(2, 6)), generator.uniform(0.1, 1.2)
    speed = generator.uniform(-6, 1) / math.sqrt(size)

    def errors(result):
        cranks = np.array([result[f"foot{i}.position"] for i in range(loops + 1)])
        expected = parallelogram_angle(loops, angle, speed, result.time, size)
        return np.ptp(cranks, axis=0).max(), abs(cranks - expected).max()

    return parallelogram(loops, angle, speed, size, gravity=DOWN), errors


def bricard_case(generator, size, masses):
    """Without gravity it runs round and round, through the dead point of every joint.

    Alternate joints bend equally, by a and b with cos a cos b + cos a + cos b = 0. The energy is constant.
    """
    joints = benchmark("bricard")[0].joints
    corners = size * np.array([joint.point for joint in joints])
    edges = (np.roll(corners, -1, axis=0) - corners) / size
    drawn = [math.pi / 2 * np.cross(edges[i - 1], edges[i]) @ joints[i].axis for i in range(6)]
    speed = generator.choice([-1, 1]) * generator.uniform(3, 6) / math.sqrt(size)
    joints = [joint.replace(point=corner) for joint, corner in zip(joints, corners, strict=True)]
    joints[0] = joints[0].replace(initial_velocity=speed)
    bodies = [bar(f"rod{i + 1}", corners[i], corners[i + 1], masses[i]) for i in range(5)]
    # Thick rods, as a thin one has no inertia where it only spins about its length.
    bodies = [body.replace(inertia=body.inertia + body.mass * size**2 / 100 * np.eye(3)) for body in bodies]

    def errors(result):
        bends = np.array([result[f"{joint.name}.position"] for joint in joints]) + np.c_[drawn]
        a, b = np.cos(bends), np.cos(np.roll(bends, 1, axis=0))
        progress = np.diff(np.unwrap(np.arctan2(bends[0], bends[1])))
        if progress.min() * progress.max() <= 0:
            return math.inf, math.inf  # it turned back
        energy = result["energy.kinetic"]
        return abs(a * b + a + b).max(), abs(energy / energy[0] - 1).max()

    return mbd.Model(bodies=bodies, joints=joints, gravity=ORIGIN), errors


def singular_case(seed):
    generator = np.random.default_rng(seed)
    kind, condition = KINDS[seed % len(KINDS)], CONDITIONS[seed % len(CONDITIONS)]
    size, distance, masses = 1.0, 3.0, generator.uniform(0.3, 3, 5)
    if condition.startswith("mass") and kind == "ladder":
        condition = "plain"  # its reduced equation is for equal masses
    elif condition.startswith("mass"):
        masses = np.full(5, 1e-3)
        masses[generator.integers(3)] = 1e3
    elif condition.startswith("size"):
        size = generator.choice([1e-4, 100, 10 ** generator.uniform(-4, 2)])
        masses *= size**3
    elif condition.startswith("far"):
        distance = 10 ** generator.uniform(3, 5)
    if kind == "ladder":
        model, errors = ladder_case(generator, size)
    elif kind == "Bricard":
        model, errors = bricard_case(generator, size, masses)
    else:
        model, errors = four_bar_case(kind, generator, size, masses)
    end, tolerance = 2 * math.sqrt(size), 10 ** generator.uniform(-10, -5)
    model = model.replace(name=f"{kind}, {condition}", end_time=end, step=end / SAMPLES, tolerance=tolerance)
    # Links that miss their lengths by a share d leave the branches sqrt(d) apart where they should cross,
    # so the rounding of coordinates far from the origin limits how well the motion is defined.
    accuracy = max(1000 * tolerance, 1e-6, 10 * math.sqrt(math.ulp(distance)))
    return Case(moved(model, *random_placement(seed, distance * size)), accuracy, errors)


def finding(case, seconds=20):
    """What is wrong with the run of a case, as (sort, details), or None."""
    try:
        result = mbd.simulate(case.model, progress=Budget(seconds))
    except mbd.Cancelled:
        return "Stalls", HANG
    except (mbd.SolveError, mbd.InputError) as error:
        return "Ends in an error", str(error)
    off_branch, off_motion = case.errors(result)
    details = f"at a tolerance of {case.model.tolerance:.0e}"
    if not off_branch <= OFF_BRANCH:
        return "Takes a wrong branch", f"{off_branch:.1e} off {details}"
    if not max(off_branch, off_motion) <= case.accuracy:
        return "Is inaccurate", f"{max(off_branch, off_motion):.1e} off {details}"
    return None
