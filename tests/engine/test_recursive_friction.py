"""Friction in many joints is solved without matrices, and must obey the same laws."""

import itertools
import math

import numpy as np
import pytest
from engine.many_sites import LINK, LINK_MOMENT, rubbing_chain
from engine.random_mechanisms.checker import violations
from mechanisms import DOWN, G, parallelogram, with_friction

import freecad_mbd as mbd
from freecad_mbd.engine.event_stepper import starting_state
from freecad_mbd.engine.system import System

pytestmark = pytest.mark.slow


def first_accelerations(count, angle, most):
    """Of a straight chain at rest whose pins hold `most` N m, by trying every way to stick and slip."""
    levers = np.maximum(LINK * (np.arange(count)[:, None] + 0.5 - np.arange(count)), 0)
    turns = np.tril(np.ones((count, count)))
    mass, weight = levers.T @ levers + LINK_MOMENT * turns.T @ turns, G * math.sin(angle) * levers.sum(axis=0)
    for signs in map(np.array, itertools.product((0, 1, -1), repeat=count)):
        slips, rates = signs != 0, np.zeros(count)
        rates[slips] = np.linalg.solve(mass[np.ix_(slips, slips)], (weight - most * signs)[slips])
        if (np.sign(rates) == signs).all() and (abs(mass @ rates - weight) <= most + 1e-9).all():
            return rates
    raise AssertionError("a convex problem has a solution")


@pytest.mark.parametrize("most", [0.003, 0.05, 0.5, 20])
def test_the_right_pins_of_a_chain_break_away(most):
    result = mbd.simulate(rubbing_chain(7, 1e-3, mbd.Friction(effort=most)))
    found = [result[f"pin{i}.acceleration"][0] for i in range(7)]
    assert found == pytest.approx(first_accelerations(7, 0.6, most), abs=1e-8)


def test_a_long_chain_needs_no_matrices():
    w = starting_state(rubbing_chain(80, 1), compiled=True).system.w
    assert np.any(w.site_mode) and not np.all(w.site_mode) and not np.any(w.delassus)


@pytest.mark.parametrize(
    "model",
    [
        rubbing_chain(12, 0.5),
        with_friction(parallelogram(4, 0.2 - math.pi / 2, gravity=DOWN, end_time=3), 2.0),
    ],
    ids=["chain", "loops"],
)
def test_it_moves_as_the_matrices_have_it(model, monkeypatch):
    found = mbd.simulate(model, tolerance=1e-9)
    assert any(event.what == "sticks" for event in found.events) and not violations(model, found)
    run = System.run

    def run_with_matrices(system, command):
        system.w.prefers_matrices = 1  # which lasts until the next event, whose own choice is then checked
        return run(system, command)

    monkeypatch.setattr(System, "run", run_with_matrices)
    expected = mbd.simulate(model, tolerance=1e-9)
    assert [(e.name, e.what) for e in found.events] == [(e.name, e.what) for e in expected.events]
    for joint in model.joints:
        for channel in (f"{joint.name}.position", f"{joint.name}.friction"):
            assert found[channel] == pytest.approx(expected[channel], abs=1e-6)
