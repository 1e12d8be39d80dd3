"""Outlines of each kind against closed forms, at their corners and ends, and drawn badly."""

import math

import numpy as np
import pytest
from engine.profile_contact import chance, rigs
from engine.profile_contact.rigs import arc, box, circle, line, loose, polygon, touch
from mechanisms import G, happenings

import freecad_mbd as mbd

slow = pytest.mark.slow
FLOOR = box(-1 - 0.1j, 1 + 0j)
BLOCK = box(-0.1 + 0j, 0.1 + 0.1j)
STEEL = mbd.Compliance(stiffness=1e6, damping=1e3)


def rough(mu):
    return mbd.Friction(static=mu)


def tilted(angle):
    return G * math.sin(angle), -G * math.cos(angle), 0


@pytest.mark.parametrize("mu", [0.29, 0.31])
def test_a_block_lies_flat_and_slides_only_beyond_the_friction_angle(mu):
    model = loose(BLOCK, 0.05j, FLOOR, gravity=tilted(math.atan(0.3)), friction=rough(mu))
    result, pressure = mbd.simulate(model, step=0.5), G / math.hypot(1, 0.3)
    assert result["part.x"][-1] == pytest.approx(max(0.3 - mu, 0) * pressure / 2, abs=1e-10)
    assert result["touch.normal"] == pytest.approx(pressure)
    assert result["touch.x"] - result["part.x"] == pytest.approx(0.05 * min(mu, 0.3))
    assert mbd.hold(model).margin == pytest.approx(mu / 0.3, rel=1e-5)


@pytest.mark.parametrize("laws", [{}, pytest.param({"compliance": STEEL}, marks=slow)])
def test_a_block_on_one_of_its_own_width_rests_there(laws):
    result = mbd.simulate(loose(BLOCK, 0.05j, box(-0.1 - 0.1j, 0.1 + 0j), **laws), step=0.5)
    assert result["part.y"][-1] == pytest.approx(0.05 - bool(laws) * G / 2e6, abs=1e-9)


def test_a_block_slides_over_a_seam_and_tips_when_its_centre_passes_the_edge():
    floor = [box(-1 - 0.1j, 0.1 + 0j), box(0.1 - 0.1j, 0.4 + 0j)]
    result = mbd.simulate(loose(BLOCK, 0.05j, floor, motion={"velocity": (1, 0, 0)}), end=0.42, step=0.03)
    assert result["part.x"][:-1] == pytest.approx(result.time[:-1])
    assert result["part.wz"][:-1] == pytest.approx(0, abs=1e-9)
    assert result["part.wz"][-1] < -0.1


@pytest.mark.parametrize("wider", [0, pytest.param(2e-6, marks=slow)])
def test_a_square_peg_falls_into_a_hole_of_its_own_width_and_stops_at_the_bottom(wider):
    hole = polygon(-0.3 + 0j, -0.3 - 0.4j, 0.3 - 0.4j, 0.3 + 0j, 0.1 + 0j, 0.1 - 0.3j, -0.1 - 0.3j, -0.1 + 0j)
    peg = box(complex(-0.1 - wider, -0.02 * bool(wider)), 0.1 + wider + 0.1j)
    result = mbd.simulate(loose(peg, 0.05j, hole, friction=rough(0.3)), end=0.4, step=0.2)
    assert result["part.y"] == pytest.approx([0.05, 0.05 - G * 0.02, -0.25 + 0.02 * bool(wider) - wider])


@slow
@pytest.mark.parametrize("radius", [0.01, 0.01 + 1e-6, 0.01 + 2e-5])
def test_a_pin_swings_in_a_curved_slot_of_its_own_width_and_stops_in_its_end(radius):
    start, end = 0.2 * rigs.turned(0.5), -0.2j
    slot = mbd.Curve([
        arc(0, 1.05 * start, -0.5 - math.pi / 2),
        arc(end, 1.05 * end, -math.pi),
        arc(0, 0.95 * end, 0.5 + math.pi / 2),
        arc(start, 0.95 * start, -math.pi),
    ])  # fmt: skip
    result = mbd.simulate(loose(circle(start, radius), start, slot, hollow2=True), end=0.5)
    hit = result.events[-1].time
    falling = result.time < hit
    drop = start.imag - result["part.y"][falling]
    assert result["part.speed"][falling] ** 2 == pytest.approx(2 * G * drop, abs=1e-4)
    assert np.hypot(result["part.x"], result["part.y"]) == pytest.approx(0.2, abs=1e-7)
    assert (result["part.x"][-1], result["part.vx"][-1]) == pytest.approx((0, 0), abs=1e-5)


@slow
def test_a_shaft_rests_in_a_bore_of_its_own_size():
    result = mbd.simulate(loose(circle(0, 0.1), 0, circle(0, 0.1), gravity=tilted(0.3), hollow2=True))
    assert np.hypot(result["part.x"], result["part.y"]) == pytest.approx(0, abs=1e-9)


@slow
def test_an_ellipse_rocks_at_its_natural_frequency():
    ellipse = mbd.Curve([mbd.Ellipse(centre=(0, 0.05, 0), major=(0.1, 0.05, 0), minor=(0, 0.1, 0))])
    motion = {"angular_velocity": (0, 0, 0.001), "velocity": (-0.00005, 0, 0)}
    result = mbd.simulate(loose(ellipse, 0.05j, FLOOR, motion=motion, friction=rough(1)), tolerance=1e-9)
    rate = math.sqrt(G * (0.1**2 / 0.05 - 0.05) / (1e-3 + 0.05**2))
    assert result["part.wz"] == pytest.approx(0.001 * np.cos(rate * result.time), abs=1e-8)


@slow
def test_a_disc_leaves_a_corner_that_it_rolls_round():
    model = loose(circle(0.1j, 0.1), 0.1j, box(-1 - 1j, 0j), moment=0.005, motion={"velocity": (0.3, 0, 0)})
    (event,) = (result := mbd.simulate(model, end=0.3, step=1e-4)).events
    height = np.interp(event.time, result.time, result["part.y"])
    assert height / 0.1 == pytest.approx((2 + 0.3**2 / G / 0.1) / 3, rel=1e-6)


@pytest.mark.parametrize("wall", [mbd.Curve([line(1 - 1j, 1 + 1j)]), box(1 - 1j, 1.00001 + 1j)])
@pytest.mark.parametrize("bullet", [circle(0, 1e-3), polygon(1e-3 + 0j, -1e-3 + 1e-4j, -1e-3 - 1e-4j)])
def test_nothing_passes_a_thin_wall_whatever_the_output_step(wall, bullet):
    model = loose(bullet, 0, wall, gravity=(0, 0, 0), motion={"velocity": (500, 0, 0)}, restitution=0.5)
    result = mbd.simulate(model, end=0.01, step=0.01)
    assert result["part.x"][-1] == pytest.approx(0.999 - 250 * (0.01 - 0.999 / 500))
    assert result["touch.gap"] == pytest.approx([0.999, 0.999 - result["part.x"][-1]])


@slow
@pytest.mark.parametrize("miss", [-1e-6, 1e-6])
def test_a_graze_of_a_micron_is_seen(miss):
    tooth = polygon(0.5 + (-0.1 - miss) * 1j, 0.4 - 0.3j, 0.6 - 0.3j)
    for shape in (circle(0, 0.1), polygon(-0.1j, 0.1 + 0j, -0.1 + 0j)):
        model = loose(shape, 0, tooth, gravity=(0, 0, 0), motion={"velocity": (50, 0, 0)})
        assert ("hits" in happenings(mbd.simulate(model, step=1))) == (miss < 0)


@pytest.mark.parametrize("gap", [1e-8, -1e-8, -2e-5])
def test_a_follower_drawn_a_hair_off_its_cam_starts_cleanly(gap):
    result = mbd.simulate(rigs.eccentric(5, gap=gap), end=0.1, step=0.05)
    assert result["touch.normal"] == pytest.approx(G + 0.25 * np.cos(5 * result.time))
    assert not result.events
    assert result.warnings == ["Contact 'touch' is drawn 0.02 mm deep, and is taken to touch there."] * (
        gap < -1e-6
    )


@pytest.mark.parametrize("outline", [box(-0.1 - 0.02j, 0.1 + 0.1j), circle(-0.05j, 0.01)])
def test_outlines_drawn_deep_in_each_other_are_refused(outline):
    with pytest.raises(mbd.InputError, match=r"Contact 'touch': 'part' starts \d+.* mm inside 'ground'"):
        mbd.simulate(loose(outline, 0.05j, FLOOR))


def test_only_curves_in_one_plane_meet():
    def raised(curve, height):
        return mbd.Curve(
            [e.replace(start=(*e.start[:2], height), end=(*e.end[:2], height)) for e in curve.edges]
        )

    shelves = [raised(FLOOR, 0.01), raised(box(-1 - 0.3j, 1 - 0.2j), 0.02)]
    result = mbd.simulate(loose(raised(BLOCK, 0.02), 0.05j, shelves), end=0.3, step=0.3)
    assert (result["part.y"][-1], result["touch.z"][-1]) == pytest.approx((-0.15, 0.02))


def test_parts_that_do_not_move_in_parallel_planes_are_told_what_to_use():
    model = rigs.eccentric(5)
    hinge = mbd.Revolute("lift", bodies=("ground", "follower"), point=(0, 0.02, 0.1), axis=(1, 0, 0))
    for analysis, changed in (
        (mbd.simulate, model.replace(joints=[model.joints[0], hinge])),
        (mbd.simulate, model.with_joint("lift", axis=(0, 1, 1))),
        (mbd.hold, model.replace(joints=[model.joints[0], hinge], gravity=(0, G, 0))),
    ):
        with pytest.raises(
            mbd.InputError, match=r"'follower' and 'cam' do not move in parallel planes.*sphere"
        ):
            analysis(changed)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"axis": (1, 0, 0)}, "curve 1 of profile does not lie in a plane across the axis"),
        ({"profile2": []}, "profile2 has no curve"),
        (
            dict.fromkeys(("profile", "profile2"), (mbd.Curve([line(0, 1)]),)),
            "both profiles have open curves",
        ),
    ],
)
def test_profiles_that_cannot_touch_are_refused(changes, message):
    with pytest.raises(mbd.InputError, match=f"Contact 'touch': {message}"):
        touch("part", BLOCK, "ground", FLOOR).replace(**changes)


def test_a_model_with_profiles_round_trips():
    model = rigs.geneva(1, friction=rough(0.1))
    assert mbd.Model.from_json(model.to_json()) == model


@slow
@pytest.mark.parametrize("seed", range(20, 56))
def test_random_outlines_never_overlap_or_gain_energy(seed):
    model, size = chance.random_model(seed)
    result = mbd.simulate(model, step=model.end_time / 12)
    assert result.energy_error < 2e-4
    if not model.contacts[0].compliance:
        assert chance.deepest_overlap(model, result) < 2e-4 * size  # the polygons' own error
        assert np.diff(result["energy.dissipated"]).min() > -1e-5 * G * size
