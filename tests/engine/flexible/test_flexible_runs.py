"""Flexible bars in runs, against beam theory."""

import math

import numpy as np
import pytest
from flexible_cases import (
    AREA,
    BEAM_RATE,
    DENSITY,
    LENGTH,
    MIDDLE,
    MODULUS,
    ORIGIN,
    RIGIDITY,
    SECOND_MOMENT,
    THICKNESS,
    TIP,
    X,
    Z,
    bar,
    cantilever,
    flexible,
    hinged_bar,
    pinned_bar,
    slider_crank,
    whip,
)

import freecad_mbd as mbd
from freecad_mbd.model.model_file import model_from_json, model_to_json
from freecad_mbd.results.shared_files import load_all, save_further

LOAD = mbd.Force("load", body="bar", point=TIP, vector=(0, 100, 0))
TIP_DEFLECTION = 100 * LENGTH**3 / (3 * RIGIDITY)
ROOT_STRESS = 100 * LENGTH * THICKNESS / 2 / SECOND_MOMENT
TOP = (LENGTH / 2, THICKNESS / 2, 0)

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("analysis", ["dynamic", "static", "kinematic"])
def test_a_loaded_cantilever_starts_and_stays_bent(analysis):
    result = mbd.simulate(cantilever([LOAD]), end=0.05, analysis=analysis)
    assert result["tip.y"] == pytest.approx(TIP_DEFLECTION, rel=5e-3)
    assert result["middle.y"] == pytest.approx(5 / 16 * TIP_DEFLECTION, rel=5e-3)
    assert result["tip.x"] - LENGTH == pytest.approx(-0.6 * TIP_DEFLECTION**2 / LENGTH, rel=1e-2)
    assert result["bar.deflection"] == pytest.approx(TIP_DEFLECTION, rel=5e-3)
    assert result.flexible["bar"].stress_at(TOP) == pytest.approx(ROOT_STRESS / 2, rel=1e-2)
    assert result.flexible["bar"].stress_tensor_at(TOP)[0, 0, 0] == pytest.approx(-ROOT_STRESS / 2, rel=1e-2)
    assert result.peak("bar.stress").value == pytest.approx(ROOT_STRESS, rel=2e-2)
    assert result.flexible["bar"].peaks["stress"].point[0] < 0.02
    assert result.peak("clamp.force").value == pytest.approx(100, rel=1e-4)


def test_a_released_cantilever_rings_with_its_damping():
    released = LOAD.replace(switch=mbd.Switch(off=1e-3))
    result = mbd.simulate(cantilever([released]), end=0.09, step=2e-5)
    y = result["tip.y"]
    peaks = np.flatnonzero((y[1:-1] > y[:-2]) & (y[1:-1] > y[2:]) & (result.time[1:-1] > 0.03)) + 1
    assert 1 / np.diff(result.time[peaks]) == pytest.approx(1.8751**2 * BEAM_RATE / math.tau, rel=5e-3)
    assert y[peaks[1:]] / y[peaks[:-1]] == pytest.approx(math.exp(-0.01 * math.tau), abs=2e-3)
    # The bending stress reverses, so its range is nearly twice that under the load.
    assert result.flexible["bar"].stress_range(TOP) == pytest.approx(0.95 * ROOT_STRESS, rel=0.15)


def test_peaks_between_the_samples_are_found():
    model = cantilever([LOAD], starts="undeformed")
    coarse, fine = (mbd.simulate(model, end=0.019, step=step) for step in (0.019, 1e-5))
    assert coarse["bar.deflection"].max() < 0.2 * TIP_DEFLECTION
    assert coarse.peak("bar.deflection").value == pytest.approx(2 * TIP_DEFLECTION, rel=0.04)
    at_all_nodes = [fine.flexible["bar"].stresses(i).max() for i in range(0, len(fine.time), 5)]
    assert fine["bar.stress"][::5] == pytest.approx(at_all_nodes, rel=1e-4, abs=1.0)
    assert coarse.peak("bar.stress").value == pytest.approx(fine["bar.stress"].max(), rel=1e-3)


def test_a_rod_whips_as_a_nonlinear_beam_does():
    """The values are those of Exudyn's converged beam elements."""
    result = mbd.simulate(slider_crank(stiffness_damping=2.1715e-5, starts="undeformed"))
    assert (whip(result).max(), whip(result).min()) == pytest.approx((3.917e-3, -3.718e-3), rel=1e-2)
    assert result["bar.deflection"].max() == pytest.approx(3.917e-3, rel=2e-2)
    assert not result.undetermined


def test_a_very_stiff_rod_needs_the_rigid_torque():
    model = slider_crank(modulus=1e4 * MODULUS)
    stiff, rigid = (mbd.simulate(own)["main.effort"] for own in (model, model.replace(flexible=())))
    assert abs(stiff - rigid).max() < 1e-3 * abs(rigid).max()


def test_friction_takes_the_rigid_loss_from_a_very_stiff_rod():
    model = slider_crank(mbd.Friction(static=0.1, radius=0.01), modulus=1e4 * MODULUS)
    stiff, rigid = (mbd.simulate(own)["energy.dissipated"][-1] for own in (model, model.replace(flexible=())))
    assert stiff == pytest.approx(rigid, rel=1e-3)


def test_a_thrown_bar_keeps_its_energy_and_needs_no_moment():
    model = mbd.Model(bodies=[bar(angular_velocity=(100, 5, 20))], flexible=[flexible(damping=0)])
    result = mbd.simulate(model, end=0.1)
    energy = result["energy.kinetic"] + result["energy.potential"]
    assert np.ptp(energy) < 1e-5 * energy[0]
    assert result["energy.potential"].max() > 0
    momentum = np.linalg.norm(np.dot(model.bodies[0].inertia, (100, 5, 20)))
    assert 0.1 * result.peak("ground.moment").value < 1e-5 * momentum


def test_three_bearings_share_a_weight_by_the_three_moment_equation():
    joints = [mbd.Revolute("left", bodies=("ground", "bar"), point=ORIGIN, axis=Z)] + [
        mbd.PointOnLine(name, bodies=("ground", "bar"), point=point, axis=X)
        for name, point in (("middle", MIDDLE), ("right", TIP))
    ]
    model = mbd.Model(bodies=[bar()], joints=joints, flexible=[flexible()], gravity=(0, -9.81, 0))
    result, weight = mbd.simulate(model, end=0.01), 9.81 * DENSITY * AREA * LENGTH
    shares = [result[f"{joint.name}.force.y"][-1] / weight for joint in joints]
    assert shares == pytest.approx([3 / 16, 10 / 16, 3 / 16], abs=2e-3)
    assert not result.undetermined


def test_a_turned_part_bends_in_its_own_axes():
    turn = mbd.Move(axis=(1, 2, 3), angle=1.1, shift=(0.3, -0.2, 5.0)).transform
    tip, side = (turn @ (*TIP, 1))[:3], turn[:3, 1]
    model = mbd.Model(
        bodies=[bar().moved(turn)],
        joints=[mbd.Fixed("clamp", bodies=("bar", "ground"), point=turn[:3, 3])],
        forces=[LOAD.replace(point=tip, vector=100 * side)],
        probes=[mbd.Probe("tip", body="bar", point=tip)],
        flexible=[flexible()],
    )
    result = mbd.simulate(model, end=0.01)
    moved = np.array([result[f"tip.{axis}"][-1] for axis in "xyz"]) - tip
    assert moved @ side == pytest.approx(TIP_DEFLECTION, rel=5e-3)
    assert result.flexible["bar"].deflection_at(tip)[-1] @ side == pytest.approx(TIP_DEFLECTION, rel=5e-3)


def test_the_verdict_tells_of_yield_and_of_large_deflection():
    assert not mbd.simulate(cantilever([LOAD], yield_strength=235e6), end=0.01).surprises
    heavy = LOAD.replace(vector=(0, 800, 0))
    large, yields = mbd.simulate(cantilever([heavy], yield_strength=235e6), end=0.01).surprises
    assert "over a tenth of its size" in large
    assert "yields at 235 MPa" in yields


def test_a_collar_that_slides_along_the_part_fails_the_run():
    slide = mbd.Prismatic("slide", bodies=("bar", "collar"), point=MIDDLE, axis=X, initial_velocity=1)
    model = cantilever()
    model = model.replace(
        bodies=[bar(), mbd.Body("collar", mass=0.1, com=MIDDLE)], joints=[*model.joints, slide]
    )
    with pytest.raises(mbd.SolveError, match="'slide' slides 50 mm over 'bar'"):
        mbd.simulate(model, end=0.05)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"forces": [mbd.Torque("twist", body="bar", vector=X)]}, "'twist' has no place on it"),
        ({"bodies": [bar().replace(mass=0)]}, "it has no mass"),
        (
            {
                "contacts": [
                    mbd.BoxPlane("floor", body="bar", point=MIDDLE, size=X, plane_point=Z, plane_normal=Z)
                ]
            },
            "'floor' travels over it",
        ),
    ],
)
def test_what_it_cannot_bear_is_refused(changes, message):
    with pytest.raises(mbd.InputError, match=f"Flexible body 'bar': .*{message}"):
        mbd.simulate(pinned_bar().replace(**changes))


def test_the_reduction_and_the_fields_are_saved(tmp_path):
    result = mbd.simulate(cantilever([LOAD]), end=0.01)
    assert result.model.flexible[0].reduction
    assert model_from_json(model_to_json(result.model)) == result.model
    result.save(tmp_path / "run.npz")
    loaded = mbd.Result.load(tmp_path / "run.npz")
    assert loaded.model == result.model
    assert loaded.flexible["bar"].stress_at(TOP) == pytest.approx(ROOT_STRESS / 2, rel=1e-2)
    assert loaded.peak("bar.deflection") == result.peak("bar.deflection")


def test_a_points_history_has_the_crests_between_the_samples(tmp_path):
    """Under a sudden load an undamped cantilever swings to about twice its static deflection."""
    model = cantilever([LOAD], starts="undeformed", damping=0.002)
    fine, coarse = (mbd.simulate(model, end=1 / 52.2, step=1 / 52.2 / count) for count in (2000, 1))
    coarse.save(tmp_path / "run.npz")
    expected = fine.flexible["bar"].stress_at(TOP)
    assert coarse.flexible["bar"].stress_at(TOP).max() < 0.5 * expected.max()
    for result in (coarse, mbd.Result.load(tmp_path / "run.npz")):
        found = result.point_stress(point=TOP)
        assert found.peak.value == pytest.approx(expected.max(), rel=5e-3)
        assert found.history["point.stress"].max() == pytest.approx(expected.max(), rel=5e-3)
        assert found.range == pytest.approx(
            np.ptp(fine.flexible["bar"].stress_tensor_at(TOP)[:, 0, 0]), rel=5e-3
        )
        assert found.history["point.deflection"].max() == pytest.approx(2 * 5 / 16 * 6.095e-3, rel=0.05)


def test_results_of_one_model_hold_its_reduction_once_and_packed(tmp_path):
    found, paths = mbd.modes(cantilever()), [tmp_path / "first.npz", tmp_path / "second.npz"]
    first, second = (animate() for animate in found.animations[:2])
    first.save(paths[0])
    save_further(second, paths[1])
    reduction = first.flexible["bar"].part.reduction
    assert paths[0].stat().st_size < 0.6 * (reduction.stresses.nbytes + reduction.shifts.nbytes)
    assert paths[1].stat().st_size < 0.1 * paths[0].stat().st_size
    loaded = load_all(paths)[1].flexible["bar"]
    assert np.array_equal(loaded.deformed(5), second.flexible["bar"].deformed(5))
    with pytest.raises(mbd.InputError, match="damaged"):
        mbd.Result.load(paths[1])


def test_a_torque_along_a_clamped_bar_twists_all_of_it():
    """Saint-Venant's shear in a rectangle of 2 by 1 is T / (0.246 a b^2)."""
    result = mbd.simulate(cantilever([mbd.Torque("twist", body="bar", vector=(5, 0, 0))]), analysis="static")
    for x in (0.1, 0.35):
        shear = result.flexible["bar"].stress_tensor_at((x, 0.005, 0))[-1, 0, 2]
        assert abs(shear) == pytest.approx(5 / (0.246 * 0.02 * 0.01**2), rel=0.05)


def test_a_torque_that_turns_a_bar_acts_at_its_hinge():
    model = hinged_bar([mbd.Torque("turn", body="bar", vector=(0, 0, 2))])
    result = mbd.simulate(model, end=1e-3)
    # The outer half's inertia bends the middle by 5/16 of the torque.
    assert result.flexible["bar"].stress_at(TOP) == pytest.approx(5 / 16 * 2 / (0.02 * 0.01**2 / 6), rel=0.01)


@pytest.mark.parametrize("model", [cantilever(), hinged_bar(drive=mbd.Drive(velocity=1))])
def test_a_torque_across_a_held_bar_needs_a_seat(model):
    with pytest.raises(mbd.InputError, match="'bend' has no place on it"):
        mbd.simulate(model.replace(forces=[mbd.Torque("bend", body="bar", vector=(0, 0, 2))]))
