"""The friction law of each type of joint, jams, and end stops."""

import math

import numpy as np
import pytest
from mechanisms import (
    DOWN,
    ORIGIN,
    G,
    X,
    Y,
    Z,
    bar,
    block,
    four_bar,
    happenings,
    moved,
    pin,
    random_placement,
    slider,
    vectors,
)
from scipy.integrate import solve_ivp

import freecad_mbd as mbd

GROUNDED = {"bodies": ("ground", "part"), "point": ORIGIN}


def part_on(joint, *forces, mass=1.0, moment=0.01, gravity=ORIGIN, **more):
    return mbd.Model(
        bodies=[block("part", mass, moment=moment, **more)], joints=[joint], forces=forces, gravity=gravity
    )


def push(vector, point=ORIGIN, **more):
    return mbd.Force(body="part", point=point, vector=vector, **more)


def test_pin_has_radial_thrust_tilt_preload_and_viscous_terms():
    friction = mbd.Friction(static=0.1, radius=0.01, thrust_radius=0.02, length=0.1, preload=50, viscous=0.03)
    joint = mbd.Revolute("pin", **GROUNDED, axis=Z, friction=friction, drive=mbd.Drive(velocity=4))
    result = mbd.simulate(part_on(joint, push((100, 0, -200), (0, 0, 0.2))), step=0.5)
    ends = 100 * (0.25 + 0.15) / 0.1
    assert result["pin.effort"] == pytest.approx(0.1 * (0.01 * (ends + 50) + 0.02 * 200) + 0.03 * 4)
    assert result["pin.friction"] == pytest.approx(-result["pin.effort"])


@pytest.mark.parametrize("swapped", [False, True])
@pytest.mark.parametrize(("forward", "reverse"), [(0.03, 0.01), (0.0, 0.02), (0.02, 0.0), (0.02, None)])
def test_thrust_rubs_on_the_shoulder_that_bears_it(swapped, forward, reverse):
    friction = mbd.Friction(static=0.1, radius=0, thrust_radius=forward, reverse_thrust_radius=reverse)
    bodies = ("part", "ground") if swapped else ("ground", "part")
    joint = mbd.Revolute(
        "pin", bodies=bodies, point=ORIGIN, axis=Z, friction=friction, drive=mbd.Drive(velocity=4)
    )
    result = mbd.simulate(part_on(joint, push(Z, magnitude="1000 * (t - 0.4)")), end=1, step=0.25)
    on_second = 1000 * (result.time - 0.4) * (1 if swapped else -1)
    radius = np.where(on_second > 0, forward, forward if reverse is None else reverse)
    assert result["pin.effort"] == pytest.approx(0.1 * radius * abs(on_second), abs=1e-9)


@pytest.mark.parametrize(("thrust", "radius"), [(-1000, 0.03), (1000, 0.01)])
def test_a_pin_holds_and_breaks_away_by_the_shoulder_that_bears(thrust, radius):
    friction = mbd.Friction(static=0.1, radius=0.005, thrust_radius=0.03, reverse_thrust_radius=0.01)
    joint, load = mbd.Revolute("pin", **GROUNDED, axis=Z, friction=friction), push((0, 0, thrust))
    held = mbd.hold(part_on(joint, load, mbd.Effort(joint="pin", effort=0.5)), travel=False)
    assert held.margin == pytest.approx(100 * radius / 0.5, rel=1e-4)
    result = mbd.simulate(part_on(joint, load, mbd.Effort(joint="pin", effort="4 * t")), end=1, step=0.5)
    assert result.events[-1].time == pytest.approx(100 * radius / 4)


def test_viscous_friction_alone():
    joint = mbd.Prismatic("rail", **GROUNDED, axis=X, friction=mbd.Friction(viscous=3))
    result = mbd.simulate(part_on(joint, velocity=X), step=0.5, tolerance=1e-9)
    assert result["rail.friction"] == pytest.approx(-3 * np.exp(-3 * result.time))


def jack(lead, *forces, moment=1e-3, mass=1.0, swapped=False, **more):
    friction = mbd.Friction(static=0.15, radius=0.009)
    bodies = ("part", "ground") if swapped else ("ground", "part")
    screw = mbd.Screw("screw", bodies=bodies, point=ORIGIN, axis=Z, lead=lead, friction=friction, **more)
    return part_on(screw, push((0, 0, -1000)), *forces, mass=mass, moment=moment)


@pytest.mark.parametrize("swapped", [False, True])
@pytest.mark.parametrize(
    ("lead", "speed", "torque"),
    [(0.004, 1, 2.008), (0.004, -1, -0.706), (0.02, 1, 4.787), (0.02, -1, 1.741), (-0.004, -1, -2.008)],
)
def test_screw_raising_and_lowering(lead, speed, torque, swapped):
    sign = -1 if swapped else 1
    result = mbd.simulate(jack(lead, swapped=swapped, drive=mbd.Drive(velocity=sign * speed)), step=0.5)
    assert result["screw.effort"] == pytest.approx(sign * torque, abs=1e-3)


@pytest.mark.parametrize(("mass", "moment"), [(1, 1e-3), (0, 0)])
def test_a_fine_screw_locks_itself_even_without_mass(mass, moment):
    result = mbd.simulate(jack(0.004, mass=mass, moment=moment), step=0.5)
    assert not result["screw.position"].any()
    assert result["screw.friction_needed"] == pytest.approx(0.004 / (0.018 * math.pi))


def test_a_steep_screw_runs_back():
    assert mbd.simulate(jack(0.02), end=0.01)["screw.position"][-1] < 0


@pytest.mark.parametrize(("equivalent_mass", "jams"), [(0.5, True), (0.6, False)])
def test_a_heavy_load_on_a_light_screw_jams_as_it_is_lowered(equivalent_mass, jams):
    model = jack(0.004, mass=100, moment=equivalent_mass * 0.009**2, initial_velocity=-50)
    result = mbd.simulate(model, end=0.1, step=0.05)
    assert ("jams" in happenings(result)) == jams
    assert result["screw.velocity"][-1] == 0 and (result["screw.position"][-1] == 0) == jams


def test_a_massless_screw_that_is_running_down_does_not_fall():
    with pytest.raises(mbd.SolveError, match="no mass or inertia"):
        mbd.simulate(jack(0.004, mass=0, moment=0, initial_velocity=-5))


def sleeve(*forces, **more):
    guide = mbd.Prismatic("guide", **GROUNDED, axis=X, friction=mbd.Friction(static=0.2, length=0.04))
    return part_on(guide, *forces, **more)


@pytest.mark.parametrize("force", [1, 1e4])
@pytest.mark.parametrize("offset", [0.05, 0.0999, 0.1001, 0.3])
def test_sleeve_jams_when_pushed_too_far_off_its_axis(offset, force):
    result = mbd.simulate(sleeve(push((force, 0, 0), (0, offset, 0))), step=1)
    assert result["guide.acceleration"] == pytest.approx(force * max(1 - offset / 0.1, 0), rel=1e-8, abs=0)


@pytest.mark.parametrize(("offset", "jams"), [(0.09, False), (0.11, True)])
def test_a_sliding_sleeve_with_a_far_centre_of_mass_jams_by_an_impulse(offset, jams):
    model = sleeve(push((-1, 0, 0), (0, 0, 0)), com=(0, offset, 0), velocity=X)
    result = mbd.simulate(model, end=0.05, step=0.025)
    assert ("jams" in happenings(result)) == jams
    if not jams:
        assert result["guide.acceleration"] == pytest.approx(-1 / (1 - offset / 0.1))


@pytest.mark.parametrize("offset", [0.09, 0.11])
def test_a_round_sleeve_with_no_radius_is_on_a_thin_rod(offset):
    rod = mbd.Cylindrical("rod", **GROUNDED, axis=X, friction=mbd.Friction(static=0.2, length=0.04))
    result = mbd.simulate(part_on(rod, push(X, (0, offset, 0))), step=1)
    assert result["part.ax"] == pytest.approx(max(1 - offset / 0.1, 0), rel=1e-8, abs=0)
    assert any("'rod' has no radius" in warning for warning in result.warnings)


def test_turning_a_shaft_lets_it_slide_under_a_small_push():
    """One law opposes the combined slip, so the axial speed settles at r w P / sqrt((mu N)^2 - P^2)."""
    friction, drive = mbd.Friction(static=0.3, radius=0.02), mbd.Drive(freedom="turn", velocity=10)
    joint = mbd.Cylindrical("bush", **GROUNDED, axis=Z, friction=friction, drive=drive)
    result = mbd.simulate(part_on(joint, push(Z), gravity=DOWN), end=3, step=1, tolerance=1e-9)
    assert result["bush.velocity.slide"][-1] == pytest.approx(0.2 / math.sqrt((0.3 * G) ** 2 - 1))
    assert result["bush.friction"] == pytest.approx(0.3 * G)


@pytest.mark.parametrize("share", [0.999, 1.5])
def test_ball_holds_the_same_torque_in_any_direction(share):
    way, limit = np.array([2, -1, 2]) / 3, 0.2 * 0.05 * G
    joint = mbd.Spherical("ball", **GROUNDED, friction=mbd.Friction(static=0.2, radius=0.05))
    result = mbd.simulate(
        part_on(joint, mbd.Torque(body="part", vector=share * limit * way), gravity=DOWN), step=0.5
    )
    assert vectors(result, "part.w")[-1] == pytest.approx(
        max(share - 1, 0) * limit / 0.01 * way, rel=1e-6, abs=0
    )
    assert result["ball.friction"] == pytest.approx(min(share, 1) * limit)


def test_a_spinning_ball_stops_and_stays():
    joint = mbd.Spherical("ball", **GROUNDED, friction=mbd.Friction(static=0.2, radius=0.05))
    result = mbd.simulate(part_on(joint, gravity=DOWN, angular_velocity=(2, -1, 2)), step=0.5)
    assert [(e.what, e.time) for e in result.events] == [("sticks", pytest.approx(0.03 / (0.01 * G)))]
    assert not vectors(result, "part.w")[1:].any()


@pytest.mark.slow
@pytest.mark.parametrize("kind", [mbd.Planar, mbd.PointOnPlane])
@pytest.mark.parametrize("seed", [None, 3])
def test_block_thrown_across_an_incline_curves_and_stops(kind, seed):
    slope, mu = 0.2, 0.4
    joint = kind("plane", **GROUNDED, axis=Z, friction=mbd.Friction(static=mu))
    model = part_on(joint, gravity=(0, -G * math.sin(slope), -G * math.cos(slope)), velocity=(2, 0, 0))
    R, shift = (np.eye(3), np.zeros(3)) if seed is None else random_placement(seed)
    result = mbd.simulate(moved(model, R, shift), step=0.5, tolerance=1e-9)
    # Speed and downhill velocity change at rates that add up simply, which gives the path's end.
    drag, pull = mu * G * math.cos(slope), G * math.sin(slope)
    assert [(e.what, e.time) for e in result.events] == [
        ("sticks", pytest.approx(2 * drag / (drag**2 - pull**2), abs=1e-5))
    ]
    end = 4 * 2 * drag / (4 * drag**2 - pull**2), -4 * pull / (4 * (drag**2 - pull**2)), 0
    assert (vectors(result, "part.")[-1] - shift) @ R == pytest.approx(end, abs=1e-7)


@pytest.mark.slow
def test_sliding_in_two_directions_starts_from_rest_under_a_turning_force():
    joint = mbd.Planar("plane", **GROUNDED, axis=Z, friction=mbd.Friction(static=0.1))
    model = part_on(joint, push(X, magnitude="2 * t"), push((0, 0.6, 0)), gravity=(0, 0, -G))
    result = mbd.simulate(model, step=0.5, tolerance=1e-9)
    start = math.sqrt(0.981**2 - 0.36) / 2
    assert result.events[0].time == pytest.approx(start, abs=1e-7)

    def rates(time, state):
        return *state[2:], *((2 * time, 0.6) - 0.981 * state[2:] / np.hypot(*state[2:]))

    first = 0, 0, 2e-12 * start, 0.6e-12
    reference = solve_ivp(rates, (start, 1), first, method="Radau", rtol=1e-10, atol=1e-16)
    assert vectors(result, "part.")[-1, :2] == pytest.approx(reference.y[:2, -1], abs=2e-7)


def test_pin_in_a_slot_rubs_as_it_slides_and_as_it_turns():
    drives = [mbd.Drive(freedom="slide", velocity=1), mbd.Drive(freedom="turn", velocity=-2)]
    joint = mbd.PinSlot(
        "slot", **GROUNDED, axis=X, axis2=Z, friction=mbd.Friction(static=0.2, radius=0.01), drive=drives
    )
    result = mbd.simulate(part_on(joint, gravity=DOWN), step=0.5)
    assert result["slot.friction"] == pytest.approx(-0.2 * G)
    assert result["slot.friction.turn"] == pytest.approx(0.2 * 0.01 * G)


def test_friction_where_nothing_rubs_is_named():
    joint = mbd.Parallel("level", **GROUNDED, axis=Z, friction=mbd.Friction(static=0.2))
    assert "Friction is ignored in 'level'" in mbd.simulate(part_on(joint), step=1).warnings[0]


def dropped(restitution, **more):
    limits = mbd.Limits(min=-0.1, restitution=restitution)
    return part_on(mbd.Prismatic("rail", **GROUNDED, axis=Y, limits=limits, **more), gravity=DOWN)


def test_slider_lands_on_its_stop_and_rests():
    result = mbd.simulate(dropped(0), step=0.25)
    (event,) = result.events
    assert (event.what, event.time, event.impulse) == (
        "hits its lower stop",
        pytest.approx(math.sqrt(0.2 / G)),
        pytest.approx(1.400714),
    )
    assert result["rail.stop"][1:] == pytest.approx(G) and result["rail.force.y"][-1] == pytest.approx(G)
    assert (
        result["rail.position"][1:] == pytest.approx(-0.1, abs=1e-13)
        and np.ptp(result["rail.position"][1:]) == 0
    )


@pytest.mark.parametrize("law", ["poisson", "newton"])
def test_bouncing_ends_in_finite_time(law):
    result = mbd.simulate(dropped(0.5).replace(impact_law=law), step=0.25)
    fall = math.sqrt(0.2 / G)
    assert [event.time for event in result.events[:3]] == pytest.approx([fall, 2 * fall, 2.5 * fall])
    assert result.events[-1].time == pytest.approx(3 * fall, abs=1e-6)
    assert result["rail.velocity"][-1] == 0 and result["energy.dissipated"][-1] == pytest.approx(0.1 * G)


def test_joint_leaves_its_stop_when_it_is_pulled_off():
    model = dropped(0).replace(forces=[push(Y, magnitude="10 * t")])
    result = mbd.simulate(model, end=2, step=1)
    assert [(e.what, e.time) for e in result.events][-1] == ("leaves its stop", pytest.approx(G / 10))


def test_a_drive_that_meets_a_limit_is_reported():
    joint = mbd.Revolute(
        "pivot",
        **GROUNDED,
        axis=Z,
        limits=mbd.Limits(min=0, max=1.5 * math.pi),
        drive=mbd.Drive(position="90 deg/s * t"),
    )
    with pytest.raises(mbd.SolveError, match="'pivot' reaches its upper limit of 270 deg at 3 s") as caught:
        mbd.simulate(part_on(joint), end=4, step=0.4)
    assert caught.value.result["pivot.position"][-1] == pytest.approx(1.4 * math.pi)
    assert mbd.simulate(part_on(joint), end=3).success


def test_a_pose_outside_its_limit_is_named_and_gets_no_worse():
    result = mbd.simulate(dropped(0, initial=-0.15), step=0.5)
    assert "'rail' is drawn 50 mm outside its limit" in result.warnings[0]
    assert result["rail.position"] == pytest.approx(-0.15)


def test_a_stop_in_a_loop_halts_the_whole_linkage():
    model = four_bar(gravity=DOWN, angle=1.2).with_joint("d", limits=mbd.Limits(min=-0.1, max=0.1))
    result = mbd.simulate(model, step=0.1, tolerance=1e-9)
    assert result["d.position"][-1] == pytest.approx(-0.1, abs=1e-11)
    assert result["energy.kinetic"][-1] == 0 and result["d.stop"][-1] > 0


def test_a_blow_on_a_stop_passes_through_the_chain():
    """A hanging rod turns at 3 v / 2 l when its cart stops dead."""
    model = mbd.Model(
        bodies=[block("cart", 1, velocity=X), bar("rod", ORIGIN, (0, -1), 1, velocity=X)],
        joints=[slider("rail", "ground", "cart", limits=mbd.Limits(max=0.5)), pin("pin", "cart", "rod")],
    )
    result = mbd.simulate(model, end=0.51, step=0.51)
    assert result["pin.velocity"][-1] == pytest.approx(1.5, rel=1e-3)
    assert result.events[0].impulse == pytest.approx(2 - 0.75)
