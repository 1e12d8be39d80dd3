"""What a run with solids reports, against closed forms."""

import math
from copy import deepcopy

import numpy as np
import pytest
from pytest import approx
from solid_cases import FLOOR, MM, G, ball, block, scene, slope

import freecad_mbd as mbd
from freecad_mbd import Move, Shape
from freecad_mbd.engine.event_stepper import EventDrivenStepper, starting_state
from freecad_mbd.engine.state_contacts import contact_state
from freecad_mbd.engine.state_recovery import sampled_state
from freecad_mbd.engine.stepper import StepperOptions

X, Y, Z, ORIGIN = (1, 0, 0), (0, 1, 0), (0, 0, 1), (0, 0, 0)
SIZE, DROP = np.array([40, 40, 20]) * MM, 5 * MM
FALL = math.sqrt(2 * DROP / G)


def brick(name, z, x=0.0, **motion):
    """Of 1 kg."""
    return block(name, SIZE, (x, 0, z), 1 / SIZE.prod(), **motion)


def wall(x):
    return mbd.Solid("wall", shape=Shape.box(10 * MM, 0.1, 0.1), placement=Move(shift=(x + 5 * MM, 0, 0.05)))


def on_rail(**joint):
    rail = mbd.Prismatic("rail", bodies=("ground", "cart"), point=(0, 0, 0.05), axis=X, **joint)
    return scene([brick("cart", 0.05)], [wall(30 * MM)], 0.2, joints=[rail], step=0.01)


def happenings(result):
    return [(event.name, event.what) for event in result.events]


@pytest.fixture(scope="module")
def landing():
    parts = [brick("top", 30 * MM + DROP), brick("base", 10 * MM)]
    return mbd.simulate(scene(parts, [FLOOR], 0.1, step=0.005))


def test_a_block_lands_on_a_block(landing):
    heights = np.maximum(DROP - G * landing.time**2 / 2, 0)
    assert landing["top.z"] == approx(30 * MM + heights, abs=1e-7)
    assert landing["top_base.gap"] == approx(heights, abs=1e-7)
    assert landing["top_base.z"] == approx(20 * MM + heights / 2, abs=1e-7)
    assert landing["top_base.force.z"] == approx(G * (heights == 0), abs=1e-5)
    assert landing["base_floor.normal"] == approx(G * (1 + (heights == 0)), abs=1e-5)
    assert landing["ground.force.z"] == approx(-landing["base_floor.normal"], abs=1e-5)
    assert landing["energy.dissipated"][-1] == approx(G * DROP, rel=1e-4)
    assert not (landing.undetermined or landing.warnings)


def test_a_blow_is_an_event_and_no_force(landing):
    (hit,) = landing.events
    assert (hit.name, hit.what) == ("top_base", "hits")
    assert (hit.time, hit.impulse) == approx((FALL, G * FALL), rel=1e-4)
    assert landing["base_floor.impulse"][[0, -1]] == approx([0, G * FALL], rel=1e-4)
    found = landing.summary.of("top_base.normal")
    assert (found.min, found.max, found.mean) == approx((0, G, G * (1 - FALL / 0.1)), rel=1e-4)


def test_points_carry_the_force(landing):
    points = [point for point in landing.contact_points(-1) if point.contact == "top_base"]
    assert sum(point.force for point in points) == approx([0, 0, G], abs=1e-5)
    assert all(
        point.normal == approx(Z) and point.position[2] == approx(20 * MM, abs=1e-7) for point in points
    )


def test_it_judges_itself(landing):
    depth, unconverged, energy_made = landing.solids.checks
    assert depth < 1e-6 and unconverged < 0.05 and energy_made < 1e-4
    assert "Contacts between solids: overlap" in str(landing)
    assert landing.accuracy("top.z") < 1e-6 and landing.accuracy("top_base.normal") < 1e-3


def test_files_and_copies_keep_all_of_it(landing, tmp_path):
    landing.save(tmp_path / "run.npz")
    for copy in (mbd.Result.load(tmp_path / "run.npz"), deepcopy(landing)):
        assert np.array_equal(copy.table, landing.table) and copy.solids.checks == landing.solids.checks
        assert len(copy.contact_points(-1)) == len(landing.contact_points(-1))
        assert copy.peak("top_base.normal") == landing.peak("top_base.normal")


@pytest.mark.parametrize("sample", [2, 15])
def test_a_run_goes_on_from_a_sample(landing, sample):
    state = sampled_state(landing, sample, compiled=True)
    assert state["top_base.gap"] == landing["top_base.gap"][sample]
    EventDrivenStepper(state, StepperOptions(0.1, 1e-6)).advance(0.1)
    assert (state["top.z"], state["top_base.normal"]) == approx((30 * MM, G), rel=1e-5)


def test_the_starting_state_has_its_contacts():
    state = starting_state(scene([brick("block", 10 * MM)], [FLOOR], 1, gravity=slope(10)))
    found = contact_state(state, *state.model.contacts)
    assert found.is_stuck and found.force == approx(np.negative(slope(10)), abs=1e-6) and found.closed


def test_slip_and_its_end():
    result = mbd.simulate(scene([brick("block", 10 * MM, velocity=(0.2, 0, 0))], [FLOOR], 0.1, step=0.01))
    speeds = np.maximum(0.2 - 0.5 * G * result.time, 0)
    assert result["block_floor.slip"] == approx(speeds, abs=1e-6)
    assert result["block_floor.friction"] == approx(0.5 * G * (speeds > 0), abs=1e-5)
    assert result["block_floor.stuck"] == approx(1.0 * (speeds == 0))
    assert happenings(result) == [("block_floor", "sticks")]
    assert result.events[0].time == approx(0.2 / (0.5 * G), rel=1e-4)


def test_solids_that_never_meet_leave_the_smooth_run_as_it_is():
    hinge = mbd.Revolute("hinge", bodies=("ground", "bob"), point=(0, 0, 0.15), axis=Y)
    model = scene([brick("bob", 0.15, x=0.1)], [FLOOR], 0.5, joints=[hinge], step=0.05)
    found, right = mbd.simulate(model), mbd.simulate(model.replace(collisions=[]))
    assert found.table == approx(right.table, abs=1e-12) and not found.solids.checks


def test_a_fast_ball_meets_thin_sheet_within_a_long_smooth_step():
    sheet = mbd.Solid("sheet", shape=Shape.box(0.06, 0.06, 0.2 * MM))
    model = scene([ball((0, 0, 5), velocity=(0, 0, -50))], [sheet], 1, 0, 0.8, ORIGIN, step=0.1)
    result, time = mbd.simulate(model), (5 - 10.1 * MM) / 50
    assert [(event.what, event.time) for event in result.events] == [("hits", approx(time))]
    assert result["ball.z"][-1] == approx(10.1 * MM + 40 * (1 - time))


def test_a_joint_bears_what_a_contact_leaves():
    hinge = mbd.Revolute("hinge", bodies=("ground", "ball"), point=(-0.1, 0, 10 * MM), axis=Y)
    body, solid = ball((0, 0, 10 * MM))
    parts = [(body.replace(mass=1, com=(-0.025, 0, 10 * MM)), solid)]
    result = mbd.simulate(scene(parts, [FLOOR], 0.1, 0, joints=[hinge], step=0.05))
    assert result["ball_floor.normal"] == approx(0.75 * G) and result["hinge.force.z"] == approx(0.25 * G)
    assert not result.undetermined


def test_two_supports_share_a_load_in_an_undetermined_way():
    feet = [
        mbd.Solid(name, shape=Shape.box(0.01, 0.1, 0.01), placement=Move(shift=(x, 0, -5 * MM)))
        for name, x in (("left", -0.012), ("right", 0.012))
    ]
    result = mbd.simulate(scene([brick("beam", 10 * MM)], feet, 0.1, step=0.05))
    assert result["beam_left.normal"] + result["beam_right.normal"] == approx(G)
    assert {"beam_left.normal", "beam_right.force.x"} <= set(result.undetermined)
    assert "ground.force.z" not in result.undetermined


def test_a_named_contact_throws_a_switch():
    push = mbd.Effort("push", joint="rail", effort=2, switch=mbd.Switch(off="stop.gap < 0.006"))
    stop = mbd.SolidContact("stop", body="cart", other="ground")
    result = mbd.simulate(on_rail().replace(forces=[push], contacts=[stop], collisions=[]))
    off = math.sqrt(4 * MM)
    assert [event.time for event in result.events] == approx([off, off + 6 * MM / (2 * off)], rel=1e-4)
    assert result["stop.impulse"][-1] == approx(2 * off, rel=1e-4)


def test_a_law_reads_a_gap():
    """It is a spring to the wall, which is 10 mm away."""
    pull = mbd.Effort("pull", joint="rail", effort="25 * stop.gap")
    stop = mbd.SolidContact("stop", body="cart", other="ground")
    result = mbd.simulate(on_rail().replace(forces=[pull], contacts=[stop], collisions=[]))
    assert result["stop.gap"] == approx(10 * MM * np.cos(5 * result.time), abs=1e-5)


@pytest.mark.parametrize("analysis", ["dynamic", "kinematic"])
def test_a_drive_into_a_wall_fails_the_run(analysis):
    with pytest.raises(mbd.SolveError, match=r"'rail' forces 'cart' into 'wall' at 0\.1") as caught:
        mbd.simulate(on_rail(drive=mbd.Drive(velocity=0.1)), analysis=analysis)
    assert caught.value.result.time[-1] <= 0.101


@pytest.mark.parametrize("analysis", ["dynamic", "kinematic"])
def test_a_driven_part_may_slide_along_another(analysis):
    rail = mbd.Prismatic("rail", bodies=("ground", "cart"), point=(0, 0, 1), axis=X)
    joints = [rail.replace(drive=mbd.Drive(position="t^2"))]
    model = scene([brick("cart", 10 * MM)], [FLOOR], 0.2, joints=joints, step=0.05)
    assert mbd.simulate(model, analysis=analysis)["rail.effort"] == approx(2)


def test_parts_that_miss_the_floor_are_a_surprise():
    result = mbd.simulate(scene([brick("block", 0.1, x=3)], [FLOOR], 0.5, step=0.1))
    assert "Nothing catches 'block'" in result.surprises[0]


def test_without_numba_a_large_scene_says_how_long_it_takes(monkeypatch):
    monkeypatch.setenv("FREECAD_MBD_INTERPRET", "1")
    model, texts = scene([brick(f"b{i}", 0.1, x=0.05 * i) for i in range(30)], [FLOOR], 5), []
    with pytest.raises(mbd.Cancelled):
        mbd.simulate(model, progress=lambda share, text: texts.append(text) or "numba" in text)
    assert " min" in texts[-1] and len(texts) == 2


@pytest.mark.parametrize(
    ("vector", "what", "force"), [(X, "breaks away", 0.5 * G), (Z, "lifts off", G)], ids=["slips", "lifts"]
)
def test_letting_go_is_timed_within_a_long_step(vector, what, force):
    pull = mbd.Force("pull", body="block", point=(0, 0, 10 * MM), vector=vector, magnitude="6 * t")
    result = mbd.simulate(
        scene([brick("block", 10 * MM)], [FLOOR], force / 6 + 0.02, forces=[pull], step=0.1)
    )
    assert [(event.what, event.time) for event in result.events] == [(what, approx(force / 6, abs=5e-5))]


def test_the_gaps_of_many_pairs_are_interpolated(monkeypatch):
    monkeypatch.setattr("freecad_mbd.engine.solid_gaps.FEW_PAIRS", 0)
    result = mbd.simulate(scene([brick("block", 10 * MM + DROP)], [FLOOR], 0.04, step=5e-4))
    heights = np.maximum(DROP - G * result.time**2 / 2, 0)
    assert result["block_floor.gap"] == approx(heights, abs=1e-7)


@pytest.mark.parametrize("has_numba", [True, False])
def test_gaps_are_measured_only_for_their_own_peaks(has_numba, monkeypatch):
    monkeypatch.setattr("freecad_mbd.engine.solid_gaps.is_always_interpreted", lambda: not has_numba)
    ball = mbd.Solid(
        "ball", body="ball", shape=mbd.Shape.sphere(0.01), placement=mbd.Move(shift=(0, 0, 0.07))
    )
    model = mbd.Model(
        bodies=[ball.as_body(7850)],
        solids=[ball, mbd.Solid("floor", shape=mbd.Shape.box(0.1, 0.1, 0.02))],
        collisions=[mbd.Collision(restitution=0.5)],
        gravity=(0, 0, -G),
    )
    result = mbd.simulate(model, end=0.15, step=0.005)
    result.peak("ball_floor.normal")
    assert len(result.solids.gap_sources) == 4
    assert result.peak("ball_floor.gap") == approx((0.05, 0))
    assert result["ball_floor.gap"] == approx(result["ball.z"] - 0.02, abs=1e-7)
