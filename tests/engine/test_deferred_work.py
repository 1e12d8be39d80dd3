"""What a run leaves to be worked out on first use, and what it keeps from earlier runs."""

import copy
import itertools
import math
from types import SimpleNamespace

import numpy as np
import pytest

import freecad_mbd as mbd
from freecad_mbd.analysis import simulation
from freecad_mbd.results.channel_names import Channels, Quantities

G = 9.81


def test_peaks_of_flights_between_hits_on_a_stop_and_of_the_rest_on_it():
    drop, restitution, end = 0.2, 0.5, 1.0
    limits = mbd.Limits(min=-drop, restitution=restitution)
    rail = mbd.Prismatic("rail", bodies=("ground", "weight"), point=(0, 0, 0), axis=(0, 0, 1), limits=limits)
    model = mbd.Model(bodies=[mbd.Body("weight", mass=2)], joints=[rail], gravity=(0, 0, -G))
    statistics = mbd.simulate(model, end, end, 1e-9).summary.statistics
    fall = math.sqrt(2 * drop / G)
    flight = fall * (1 + restitution) / (1 - restitution)
    speed, acceleration = statistics["rail.velocity"], statistics["rail.acceleration"]
    assert (speed.min, speed.max) == pytest.approx((-G * fall, restitution * G * fall))
    assert (speed.mean, acceleration.max) == pytest.approx((-drop / end, 0), abs=1e-7)
    assert acceleration.mean == pytest.approx(-G * flight / end, rel=1e-3)


def two_link_arm(length=0.5, mass=2.0, elbow="0.3 * sin(2 * t)", **shoulder):
    def pin(name, bodies, x, law, **more):
        drive = law and mbd.Drive(position=law)
        return mbd.Revolute(name, bodies=bodies, point=(x, 0, 0), axis=(0, 0, 1), drive=drive, **more)

    return mbd.Model(
        bodies=[mbd.Body("upper", mass=0), mbd.Body("lower", mass=mass, com=(length + 0.3, 0, 0))],
        joints=[
            pin("shoulder", ("ground", "upper"), 0, "t^2", **shoulder),
            pin("elbow", ("upper", "lower"), length, elbow),
        ],
    )


@pytest.mark.parametrize(("length", "mass"), [(0.5, 2.0), (0.5, 3.0), (0.7, 3.0)])
def test_runs_of_like_models_each_have_their_own_inertias(length, mass):
    result = mbd.simulate(two_link_arm(length, mass), 1.0, 0.1)
    reach = length**2 + 0.3**2 + 2 * length * 0.3 * np.cos(0.3 * np.sin(2 * result.time))
    assert result["shoulder.inertia"] == pytest.approx(mass * reach)
    assert result["elbow.inertia"] == pytest.approx(mass * 0.3**2)
    assert result.peak("shoulder.inertia").value == pytest.approx(mass * (length + 0.3) ** 2)


def test_a_drive_feels_less_inertia_through_a_free_joint():
    result = mbd.simulate(two_link_arm(elbow=None), 1.0, 0.1)
    expected = 2.0 * (0.5 * np.sin(result["elbow.position"])) ** 2
    assert result["shoulder.inertia"] == pytest.approx(expected, abs=1e-9)


def test_surprises_are_the_same_however_they_are_reached(tmp_path):
    def run(**more):
        return mbd.simulate(two_link_arm(limits=mbd.Limits(velocity=1.5)), 1.0, 0.1, **more)

    run().save(tmp_path / "run.npz")
    copies = mbd.Result.load(tmp_path / "run.npz"), copy.deepcopy(run())
    for result in (run(), run(progress=lambda share, text: None), *copies):
        (surprise,) = result.surprises
        assert "'shoulder' needs 2 rad/s and is rated for 1.5" in surprise


def test_the_search_for_rated_peaks_can_be_cancelled(monkeypatch):
    clock = SimpleNamespace(monotonic=itertools.count().__next__, thread_time=float)  # every call reports
    monkeypatch.setattr(simulation, "time", clock)
    with pytest.raises(mbd.Cancelled) as cancelled:
        mbd.simulate(
            two_link_arm(limits=mbd.Limits(velocity=1.5)), 1.0, 0.1, progress=lambda share, _: share == 1
        )
    assert cancelled.value.result.peak("shoulder.velocity").value == pytest.approx(2)


def test_channels_of_owners_with_dots_do_not_clash():
    channels, load = Channels(), Quantities([("force", "N"), ("", ""), ("force.x", "N")])
    assert channels.add("pin", [(0, load)]) == "pin"
    assert channels.add("pin.force", [(3, Quantities([("x", "m")]))]) == "pin.force_2"
    assert channels.add("pin", [(4, Quantities([("x", "m")]))]) == "pin"
    expected = {"pin.force": (0, "N"), "pin.force.x": (2, "N"), "pin.force_2.x": (3, "m"), "pin.x": (4, "m")}
    assert {name: (channels.column(name), channels.unit(name)) for name in expected} == expected
    assert channels.columns == expected
