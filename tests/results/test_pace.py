"""Samples and the speed of showing follow the fastest motion."""

import math

import numpy as np
import pytest

import freecad_mbd as mbd
from freecad_mbd.analysis import simulation
from freecad_mbd.results.pace import pace_of, showing_speed


def rotor(rpm, **settings):
    drive = mbd.Drive(velocity=rpm * math.tau / 60)
    shaft = mbd.Revolute("shaft", bodies=("ground", "rotor"), point=(0, 0, 0), axis=(0, 0, 1), drive=drive)
    body = mbd.Body("rotor", mass=1, com=(0.01, 0, 0), inertia=np.eye(3) * 1e-3)
    return mbd.Model(bodies=[body], joints=[shaft], **settings)


def shaker(hertz, damping=0.0):
    rail = mbd.Prismatic("rail", bodies=("ground", "mass"), point=(0, 0, 0), axis=(1, 0, 0))
    ends = {"bodies": ("ground", "mass"), "points": ((-1, 0, 0), (0, 0, 0))}
    spring = mbd.SpringDamper("spring", **ends, stiffness=(math.tau * hertz) ** 2, damping=damping)
    return mbd.Model(bodies=[mbd.Body("mass", mass=1, velocity=(1, 0, 0))], joints=[rail], forces=[spring])


@pytest.mark.parametrize("rpm", [3000, pytest.param(30_000, marks=pytest.mark.slow)])  # a turn in each step
def test_a_fast_rotor_is_sampled_every_five_degrees_and_keeps_the_usual_samples(rpm):
    result = mbd.simulate(rotor(rpm))
    assert 4 < np.degrees(np.diff(result["shaft.position"])).max() <= 5 + 1e-6
    assert result.time[:: len(result.time) // 500] == pytest.approx(np.linspace(0, 1, 501))
    assert showing_speed(result) * rpm / 60 == pytest.approx(1)


def test_a_slow_motion_and_a_given_step_are_left_alone():
    slow = mbd.simulate(rotor(60, end_time=4))
    assert len(slow.time) == 501 and showing_speed(slow) == 1
    assert len(mbd.simulate(rotor(3000, step=0.01)).time) == 101
    coarse = mbd.simulate(rotor(3000), step=0.02)  # it seems to stand still
    assert len(coarse.time) == 51 and pace_of(coarse).turning == pytest.approx(50)


@pytest.mark.parametrize(("hertz", "damping"), [(130, 0), (83, 20)])
def test_a_vibration_is_resolved_also_if_it_dies_away(hertz, damping):
    result = mbd.simulate(shaker(hertz, damping))
    assert 20 < 1 / (hertz * result.time[1]) < 50


def test_a_mechanism_at_rest_has_no_pace():
    result = mbd.simulate(rotor(0, gravity=(0, -9.81, 0)))
    assert pace_of(result) == (0, 0) and len(result.time) == 501


def test_the_samples_stay_within_their_room(monkeypatch):
    monkeypatch.setattr(simulation, "MOST_PACED_VALUES", 150_000)
    result = mbd.simulate(rotor(3000))
    assert len(result.time) > 501 and result.table[1:].size <= 150_000
