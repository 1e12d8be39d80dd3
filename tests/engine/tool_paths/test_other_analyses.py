"""Every analysis takes a path by the joints as the drives of those joints."""

import flexible_cases
import numpy as np
import pytest
from arms import L1, L2, M1, M2, TIP, G, Z, track, two_link_solution, two_links

import freecad_mbd as mbd
from freecad_mbd.analysis.locking import with_locks
from freecad_mbd.analysis.mobility import undriven_freedoms
from freecad_mbd.engine.event_stepper import starting_state
from freecad_mbd.engine.tool_paths import with_paths_solved
from freecad_mbd.model.overrides import with_drive_train

ARM = two_links(waypoints=[(0.3, 0.3, 0)], duration=1)
HOLDING = G * L1 * (M1 / 2 + M2)


def test_files(tmp_path):
    ring = mbd.Curve([mbd.Arc(centre=(0.4, 0.4, 0), axis=Z, start=TIP)])
    for model in (ARM, two_links(curve=ring, speed=1, tool_axis=Z, yaw="t")):
        mbd.save(model, tmp_path / "arm.json")
        assert mbd.load(tmp_path / "arm.json") == model
    result = mbd.simulate(ARM, step=0.1)
    result.save(tmp_path / "run.npz")
    assert mbd.Result.load(tmp_path / "run.npz").model == ARM


def test_mobility_locks_and_hold():
    assert mbd.mobility(ARM).dof == 2
    assert not undriven_freedoms(ARM)
    assert with_locks(ARM, "others") == ARM
    holding = mbd.hold(ARM)
    assert holding.holds and "j1" in holding.drives
    assert starting_state(ARM)["j1.effort"] == pytest.approx(HOLDING)
    assert mbd.Poser(ARM).inputs == ["j1", "j2"]


def test_the_waypoints_stay_in_the_world_when_the_arm_is_posed():
    result = mbd.simulate(mbd.set_joints(ARM, {"j1": 0.2}), step=0.5)
    assert track(result)[:, -1] == pytest.approx((0.3, 0.3, 0), abs=1e-9)


def test_motor_sizing():
    model = with_drive_train(ARM, "j1", "gearbox", {"ratio": 50, "rotor_inertia": 1e-4})
    model = with_drive_train(model, "j1", "motor", {"peak": 1.0, "continuous": 0.5, "top_speed": 300})
    result = mbd.simulate(model, step=0.001)
    _, rates, torques = two_link_solution(*(track(result, own)[:2] for own in ("", "v", "a")))
    at_motor = torques[0] / 50 + 1e-4 * 50 * result["j1.acceleration"]
    check = result.motors["j1"]
    assert check.peak_torque == pytest.approx(abs(at_motor).max(), rel=1e-4)
    assert check.peak_speed == pytest.approx(50 * abs(rates[0]).max(), rel=1e-4)


def test_diagrams_have_no_hand_in_them():
    result = mbd.simulate(ARM, step=0.5)
    plain = with_paths_solved(ARM)
    for given, time in ((None, 0.0), (None, 0.5), (result, 0.5)):
        tables = (
            str(mbd.free_body(model, given, "link2", time)).split("within")[1:] for model in (ARM, plain)
        )
        assert len({"".join(table).partition("\n")[2] for table in tables}) == 1
    assert str(mbd.interactions(ARM)) == str(mbd.interactions(plain))
    assert str(mbd.roadmap(ARM, "j1.effort")) == str(mbd.roadmap(plain, "j1.effort"))
    assert str(mbd.planarity(ARM)) == str(mbd.planarity(plain))


def test_harmonics_take_their_period_from_the_path():
    model = two_links(x="0.05 * (cos(4 * pi * t) - 1)", y="0.05 * sin(4 * pi * t)")
    found = mbd.harmonics(model)
    assert (found.start, found.end) == pytest.approx((0.5, 1))


def test_a_joint_with_a_gearbox_can_be_posed():
    assert mbd.Poser(with_drive_train(ARM, "j1", "gearbox", {"ratio": 50})).set({"j1": 0.1})


def test_modes_and_linear_models_have_the_joints_held():
    assert not len(mbd.modes(ARM))
    inertia = M2 * (L2**2 / 3 + 1e-4)
    for at in (None, "equilibrium", (mbd.simulate(ARM, 2), 1.5)):
        linear = mbd.linearise(ARM, inputs=["j2"], outputs=["j2.effort"], at=at)
        assert linear.D[0, 0] == pytest.approx(inertia, rel=1e-6)


def test_urdf_names_the_path_as_lost_and_mjcf_drives_its_joints(tmp_path):
    assert "tool" in " ".join(mbd.export(ARM, tmp_path / "arm.urdf").notes)
    notes = mbd.export(ARM, tmp_path / "arm.xml").notes
    assert [note.partition(": its law is a series")[0] for note in notes] == ["Joint 'j1'", "Joint 'j2'"]


def test_stepping_goes_on_for_as_long_as_the_path_is_known():
    simulation = mbd.Simulation(ARM.replace(end_time=0.1))
    for _ in range(12):
        simulation.step(0.5)
    assert (simulation["tool.x"], simulation["tool.y"]) == pytest.approx((0.3, 0.3))
    simulation = mbd.Simulation(two_links(x="-0.1 * t^2", y=0))
    simulation.step(0.9)
    with pytest.raises(mbd.SolveError, match="solved up to 1 s only"):
        simulation.step(0.2)


@pytest.mark.slow
def test_the_motors_of_a_flexible_arm_get_the_laws_of_the_rigid_one():
    hub = mbd.Revolute("hub", bodies=("ground", "bar"), point=(0, 0, 0), axis=Z)
    lift = mbd.Moves([mbd.Segment("cycloidal", travel=0.1 * flexible_cases.LENGTH, duration=0.5)])
    path = mbd.PathDrive("tool", body="bar", point=flexible_cases.TIP, y=lift, by=["hub"])
    model = flexible_cases.cantilever().replace(joints=[hub], paths=[path])
    result = mbd.simulate(model, 0.5, 0.1)
    assert result["hub.position"][-1] == pytest.approx(np.arcsin(0.1))
    assert result["tool.y"] == pytest.approx(result["tip.y"], abs=1e-9)
    assert mbd.modes(model)[0].frequency == pytest.approx(
        mbd.modes(flexible_cases.cantilever())[0].frequency, rel=1e-2
    )


def test_equations():
    assert "j2" in str(mbd.equations(ARM))


@pytest.mark.slow
def test_report(tmp_path):
    mbd.report(ARM, tmp_path / "arm.html")
    text = (tmp_path / "arm.html").read_text(encoding="utf-8")
    assert "by j1 and j2" in text and "j1.effort" in text


def test_sweep_of_the_duration():
    outcome = mbd.sweep(ARM, {"tool.duration": [0.5, 1.0]}, ["max(tool.speed)"], workers=1)
    assert outcome["max(tool.speed)"] == pytest.approx(
        2 * np.hypot(0.2, 0.1) / np.array([0.5, 1.0]), rel=1e-6
    )
