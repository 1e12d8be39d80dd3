"""Points on curves, and cams with their followers, against closed forms."""

import math

import numpy as np
import pytest
from mechanisms import DOWN, ORIGIN, G, X, Y, Z, bar, block, moved, pin, random_placement, slider, vectors
from scipy.special import ellipe, ellipk

import freecad_mbd as mbd

SPIN = mbd.Drive(velocity=math.tau)


def circle(centre, radius, axis=Z, **more):
    return mbd.Curve([mbd.Arc(centre=centre, axis=axis, start=np.add(centre, (radius, 0, 0)), **more)])


def polygon(*corners):
    points = [(x, y, 0) for x, y in corners]
    return mbd.Curve([mbd.Line(a, b) for a, b in zip(points, points[1:] + points[:1], strict=True)])


def flat(height, half=0.1):
    return mbd.Curve([mbd.Line((-half, height, 0), (half, height, 0))])


def lifter(curve, height, drive=SPIN, **follower):
    """A cam on the Z axis under a follower of 1 kg that slides along Y."""
    return mbd.Model(
        bodies=[block("cam", 1), block("follower", 1, (0, height))],
        joints=[
            pin("shaft", "ground", "cam", drive=drive),
            slider("guide", "ground", "follower", (0, height), Y),
            mbd.Cam(
                "pair", bodies=("cam", "follower"), point=(0, height, 0), axis=Z, curve=curve, **follower
            ),
        ],
        gravity=DOWN,
    )


def bead(curve, point, gravity=DOWN, **more):
    joint = mbd.PointOnCurve("wire", bodies=("ground", "bead"), point=point, curve=curve, **more)
    return mbd.Model(bodies=[block("bead", 2, point)], joints=[joint], gravity=gravity)


@pytest.mark.slow
@pytest.mark.parametrize("as_spline", [False, True])
@pytest.mark.parametrize("axis", [Z, (0, 0, -1)])
def test_an_eccentric_disc_lifts_a_flat_follower(as_spline, axis):
    disc = circle((0, -0.01, 0), 0.04, axis)
    if as_spline:  # the same circle, exactly
        poles = 0.04 * np.array(
            [(1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1), (1, 0)]
        )
        poles = [(x, axis[2] * y - 0.01, 0) for x, y in poles]
        knots, weights = [0, 0, 0, 1, 1, 2, 2, 3, 3, 4, 4, 4], [1, 0.5**0.5] * 4 + [1]
        disc = mbd.Curve([mbd.Spline(poles=poles, knots=knots, weights=weights)])
    model = lifter(disc, 0.03, curve2=flat(0.03))
    result = mbd.simulate(model, end=2, step=0.05, analysis="kinematic")
    angle = math.tau * result.time
    assert result["guide.position"] == pytest.approx(0.01 * (1 - np.cos(angle)), abs=1e-11)
    normal = G + 0.01 * math.tau**2 * np.cos(angle)
    assert result["pair.normal"] == pytest.approx(normal)
    assert result["shaft.effort"] == pytest.approx(normal * 0.01 * np.sin(angle), abs=1e-9)
    assert result["pair.x"] == pytest.approx(0.01 * np.sin(angle), abs=1e-11)
    assert result["pair.sliding_speed"] == pytest.approx(math.tau * (0.04 - 0.01 * np.cos(angle)))
    assert result["pair.pressure_angle"] == pytest.approx(0, abs=1e-9)
    assert not result.warnings
    found = mbd.mobility(model)
    assert (found.dof, found.redundant, found.kutzbach, found.planar) == (1, 0, 1, 1)


@pytest.mark.slow
@pytest.mark.parametrize(("speed", "pulls"), [(31.2, False), (31.45, True)])
def test_a_pair_that_has_to_pull_says_so(speed, pulls):
    model = lifter(circle((0, -0.01, 0), 0.04), 0.03, mbd.Drive(velocity=speed), curve2=flat(0.03))
    result = mbd.simulate(model, end=0.2, step=0.07)  # no sample is near the instant of the pull
    for texts in (result.warnings, result.surprises):
        assert any("would leave" in text for text in texts) == pulls


def test_friction_on_a_cam_takes_its_share_of_the_torque():
    model = lifter(circle((0, -0.01, 0), 0.04), 0.03, curve2=flat(0.03), friction=mbd.Friction(static=0.2))
    result = mbd.simulate(model, end=1, step=0.05)
    angle = math.tau * result.time
    normal, lever = G + 0.01 * math.tau**2 * np.cos(angle), 0.04 - 0.01 * np.cos(angle)
    assert result["shaft.effort"] == pytest.approx(normal * (0.01 * np.sin(angle) + 0.2 * lever))


def designed_lift(angle):
    """A cycloidal rise of 15 mm in a third of a turn, a dwell, the same fall and a dwell; and its slope."""
    rise, fall = (np.clip((angle % math.tau - start) / (math.tau / 3), 0, 1) for start in (0, math.pi))
    lift = sum(s * (x - np.sin(math.tau * x) / math.tau) for s, x in ((1, rise), (-1, fall)))
    return 0.015 * lift, 0.015 * 3 / math.tau * (np.cos(math.tau * fall) - np.cos(math.tau * rise))


@pytest.mark.slow
@pytest.mark.parametrize("radius", [0.0, 0.008])
def test_a_roller_reproduces_the_designed_lift(radius):
    angle = np.arange(120) * math.tau / 120
    lift, slope = designed_lift(angle)
    outward, onward = np.c_[np.sin(angle), np.cos(angle)], np.c_[np.cos(angle), -np.sin(angle)]
    normal = (0.04 + lift)[:, None] * outward - slope[:, None] * onward
    points = (0.04 + lift)[:, None] * outward - radius * normal / np.hypot(*normal.T)[:, None]
    curve = mbd.Curve([mbd.Spline.through(np.c_[points, 0 * angle], closed=True)])
    result = mbd.simulate(lifter(curve, 0.04, radius=radius), end=3, step=0.013, analysis="kinematic")
    lift, slope = designed_lift(math.tau * result.time)
    assert result["guide.position"] == pytest.approx(lift, abs=1e-6)
    assert result["pair.pressure_angle"] == pytest.approx(np.arctan(abs(slope) / (0.04 + lift)), abs=1e-4)


@pytest.mark.slow
@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize("first", range(2))
def test_a_roller_goes_round_the_corners_of_a_square(order, first):
    corners = np.roll([(0.03, 0.03), (-0.03, 0.03), (-0.03, -0.03), (0.03, -0.03)][::order], first, axis=0)
    result = mbd.simulate(lifter(polygon(*corners), 0.04, radius=0.01), end=1, step=0.02, tolerance=1e-5)
    off_flat = abs((math.tau * result.time + math.pi / 4) % (math.pi / 2) - math.pi / 4)
    off_corner, reach = math.pi / 4 - off_flat, 0.03 * math.sqrt(2)
    round_corner = reach * np.cos(off_corner) + np.sqrt(abs(0.01**2 - (reach * np.sin(off_corner)) ** 2))
    height = np.where(0.04 * np.tan(off_flat) < 0.03, 0.04 / np.cos(off_flat), round_corner)
    assert result["follower.y"] == pytest.approx(height, abs=1e-10)


@pytest.mark.slow
@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize("way", [1, -1])
def test_a_flat_follower_rests_on_a_corner(order, way):
    diamond = polygon(*[(0, 0.03), (-0.02, 0), (0, -0.03), (0.02, 0)][::order])
    model = lifter(diamond, 0.03, mbd.Drive(velocity=way), curve2=flat(0.03))
    result = mbd.simulate(model, end=0.9, step=0.1)
    assert result["follower.y"] == pytest.approx(0.03 * np.cos(result.time), abs=1e-11)
    with pytest.raises(mbd.SolveError, match=r"'pair' does not fit its cam at 0\.9827"):
        mbd.simulate(model, end=1.2)


def test_elliptical_wheels_roll_on_each_other():
    a, b, c = 0.05, 0.04, 0.03  # each turns about a focus
    wheels = [
        mbd.Curve([mbd.Ellipse(centre=(x, 0, 0), major=(x + a, 0, 0), minor=(x, b, 0))])
        for x in (c, c + 2 * a)
    ]
    pair = mbd.Cam(
        "pair",
        bodies=("one", "two"),
        point=(a + c, 0, 0),
        axis=Z,
        curve=wheels[0],
        curve2=wheels[1],
        slips=False,
    )
    joints = [pin("in", "ground", "one", drive=SPIN), pin("out", "ground", "two", (2 * a, 0)), pair]
    model = mbd.Model(bodies=[block("one", 1), block("two", 1, (2 * a, 0))], joints=joints)
    result = mbd.simulate(model, end=1, step=0.05, analysis="kinematic")
    radius = b * b / (a - c * np.cos(math.tau * result.time))
    assert result["out.velocity"] == pytest.approx(-math.tau * radius / (2 * a - radius))
    assert result["pair.velocity.roll"] == pytest.approx(result["out.velocity"] - math.tau)
    assert (mbd.mobility(model).dof, mbd.mobility(model).planar) == (1, 0)


@pytest.mark.parametrize("held", ["by a plane", "by the pair", "by the pair, swapped"])
def test_a_disc_rolls_in_a_drum_with_the_period_of_its_pendulum(held):
    centre = (0.4 * math.sin(1), -0.4 * math.cos(1), 0)
    drum, ends = circle(ORIGIN, 0.5), {"bodies": ("ground", "disc"), "point": centre, "axis": Z}
    joints = [mbd.Cam("pair", **ends, curve=drum, radius=0.1, slips=False)]
    if held == "by a plane":
        joints.append(mbd.Planar("plane", **ends))
    elif held.endswith("swapped"):
        joints = [
            joints[0].replace(bodies=("disc", "ground"), curve=circle(centre, 0.1), curve2=drum, radius=0)
        ]
    model = mbd.Model(bodies=[block("disc", 2, centre, 0.01)], joints=joints, gravity=DOWN)
    quarter = math.sqrt(1.5 * 0.4 / G) * ellipk(math.sin(0.5) ** 2)
    result = mbd.simulate(model, end=2 * quarter, step=quarter, tolerance=1e-9)
    assert result["disc.x"] == pytest.approx([centre[0], 0, -centre[0]], abs=1e-8)
    assert result["pair.normal"][1] == pytest.approx(2 * G * (7 - 4 * math.cos(1)) / 3)


@pytest.mark.slow
@pytest.mark.parametrize("swapped", [False, True])
def test_a_free_follower_on_a_free_cam_keeps_its_momenta(swapped):
    oval = mbd.Curve([mbd.Ellipse(centre=ORIGIN, major=(0.5, 0, 0), minor=(0, 0.3, 0))])
    other = mbd.Curve([mbd.Ellipse(centre=(0, 0.5, 0), major=(0.1, 0.5, 0), minor=(0, 0.7, 0))])
    bodies = [
        block("cam", 1 if swapped else 3, moment=0.1, angular_velocity=(0, 0, 2)),
        block("follower", 2, (0, 0.5), velocity=(1, 0, 0), angular_velocity=(0, 0, -3)),
    ]
    pair = mbd.Cam("pair", bodies=("cam", "follower"), point=(0, 0.3, 0), axis=Z, curve=oval, curve2=other)
    result = mbd.simulate(
        moved(mbd.Model(bodies=bodies, joints=[pair]), *random_placement(1)), end=1, step=0.1, tolerance=1e-9
    )
    assert result["energy.kinetic"] == pytest.approx(result["energy.kinetic"][0], rel=1e-7)
    momentum = sum(body.mass * vectors(result, f"{body.name}.v") for body in bodies)
    assert np.ptp(momentum, axis=0) == pytest.approx([0, 0, 0], abs=1e-7)


def test_a_bead_falls_down_a_helix_to_its_end():
    angle, pitch = np.linspace(0, math.tau, 41), 0.05
    helix = mbd.Curve(
        [mbd.Spline.through(np.c_[0.1 * np.cos(angle), 0.1 * np.sin(angle), -pitch * angle], degree=7)]
    )
    model = bead(helix, (0.1, 0, 0), (0, 0, -G))
    result = mbd.simulate(model, end=0.7, step=0.1, tolerance=1e-8)
    slope, length = pitch / math.hypot(0.1, pitch), math.tau * math.hypot(0.1, pitch)
    assert result["wire.position.slide"] == pytest.approx(
        np.minimum(G * slope * result.time**2 / 2, length), abs=1e-7
    )
    speed, level = G * slope * 0.4, math.sqrt(1 - slope**2)
    assert result["wire.normal"][4] == pytest.approx(
        2 * math.hypot(G * level, (speed * level) ** 2 / 0.1), rel=1e-6
    )
    assert result.events[-1].time == pytest.approx(math.sqrt(2 * length / (G * slope)), abs=1e-7)
    assert mbd.mobility(model).dof == 4


def test_a_wire_hangs_from_a_fixed_point_as_a_pendulum():
    """The ring has no inertia of its own, so it slides freely and hangs by its centre."""
    centre = (0.5 * math.sin(1), -0.5 * math.cos(1), 0)
    joint = mbd.PointOnCurve("peg", bodies=("ring", "ground"), point=ORIGIN, curve=circle(centre, 0.5))
    model = mbd.Model(bodies=[block("ring", 1, centre)], joints=[joint], gravity=DOWN)
    quarter = math.sqrt(0.5 / G) * ellipk(math.sin(0.5) ** 2)
    result = mbd.simulate(model, end=2 * quarter, step=quarter, tolerance=1e-9)
    assert result["ring.x"] == pytest.approx([centre[0], 0, -centre[0]], abs=1e-8)


@pytest.mark.parametrize("angle", [0.45, 0.48])
def test_friction_holds_a_bead_on_a_ring_up_to_its_angle(angle):
    point = (0.5 * math.sin(angle), -0.5 * math.cos(angle), 0)
    model = bead(circle(ORIGIN, 0.5), point, friction=mbd.Friction(static=0.5))
    assert mbd.hold(model).margin == pytest.approx(0.5 / math.tan(angle))
    assert (np.ptp(mbd.simulate(model, end=0.2)["bead.x"]) == 0) == (math.tan(angle) < 0.5)


def test_a_drive_along_a_curve_counts_its_length():
    oval = mbd.Curve([mbd.Ellipse(centre=ORIGIN, major=(0.5, 0, 0), minor=(0, 0.1, 0))])
    model = bead(oval, (0.5, 0, 0), drive=mbd.Drive(velocity=2 * ellipe(1 - 0.2**2)))
    result = mbd.simulate(model, end=1.25, step=0.25)
    assert result["bead.x"] == pytest.approx([0.5, 0, -0.5, 0, 0.5, 0], abs=1e-9)


def test_the_linkage_tools_follow_a_cam():
    model = lifter(circle((0, -0.01, 0), 0.04), 0.035, radius=0.005)
    travel = mbd.travel_range(model, "guide", driver="shaft")
    assert (travel.min, travel.max) == pytest.approx((0, 0.02), abs=1e-9)
    turned = mbd.set_joints(model, {"shaft": "450 deg"})
    assert turned.body("follower").com[1] == pytest.approx(math.sqrt(0.045**2 - 0.01**2))
    assert mbd.simulate(turned, end=0.25)["follower.y"][-1] == pytest.approx(0.055)


def test_a_rocker_has_the_pressure_angle_of_its_arm():
    joints = [
        pin("shaft", "ground", "cam", drive=SPIN),
        pin("pivot", "ground", "arm", (0.1, 0.1)),
        pin("axle", "arm", "roller", (0, 0.05)),
        mbd.Cam(
            "pair",
            bodies=("cam", "roller"),
            point=(0, 0.05, 0),
            axis=Z,
            curve=circle(ORIGIN, 0.04),
            radius=0.01,
            slips=False,
        ),
    ]
    bodies = [block("cam", 1), bar("arm", (0.1, 0.1), (0, 0.05), 1), block("roller", 1, (0, 0.05))]
    model = mbd.Model(bodies=bodies, joints=joints)
    result = mbd.simulate(model, end=0.2, step=0.1, analysis="kinematic")
    assert result["pair.pressure_angle"] == pytest.approx(math.atan(0.5))
    assert result["roller.wz"] == pytest.approx(-4 * math.tau)
    found = mbd.mobility(model)
    assert (found.dof, found.redundant, found.planar) == (1, 0, 1)


@pytest.mark.parametrize("height", [0.06, 0.033])
def test_loading_moves_a_follower_onto_its_cam(height, tmp_path):
    model = lifter(circle((0.01, 0, 0), 0.03), height, radius=0.005)
    with pytest.raises(mbd.InputError, match=r"'follower' is .* mm from where it would touch"):
        mbd.simulate(model)
    mbd.save(model, tmp_path / "cam.json")
    loaded = mbd.load(tmp_path / "cam.json")
    assert loaded.body("follower").com[1] == pytest.approx(math.sqrt(0.035**2 - 0.01**2), abs=1e-11)
    assert "was moved onto it" in loaded.warnings[0]
    assert mbd.simulate(loaded, end=0.25)["follower.y"][-1] == pytest.approx(0.045)


def test_a_follower_that_cannot_reach_is_named(tmp_path):
    mbd.save(lifter(circle((0.2, 0, 0), 0.03), 0.05, radius=0.005), tmp_path / "cam.json")
    with pytest.raises(mbd.InputError, match=r"Joint 'pair': 'follower' is drawn 171\.2 mm off its curve"):
        mbd.load(tmp_path / "cam.json")


@pytest.mark.slow
def test_what_a_pair_cannot_follow_ends_the_run():
    short = lifter(circle((0, -0.01, 0), 0.04), 0.03, curve2=flat(0.03, 0.005))
    with pytest.raises(mbd.SolveError, match=r"'pair' runs off the end of a curve at 0\.0833"):
        mbd.simulate(short)
    notched = polygon((0.03, 0.03), (-0.03, 0.03), (-0.03, -0.03), (0.03, -0.03), (0.02, 0))
    with pytest.raises(mbd.SolveError, match="'pair' does not fit its cam"):
        mbd.simulate(lifter(notched, 0.04, radius=0.01))
    pair = mbd.Cam("pair", bodies=("ground", "disc"), point=(0, 0.1, 0), axis=Z, curve=flat(0), radius=0.1)
    toppling = mbd.Model(bodies=[block("disc", 1, (0, 0.1), angular_velocity=X)], joints=[pair])
    with pytest.raises(mbd.SolveError, match="leave their parallel planes"):
        mbd.simulate(toppling)


@pytest.mark.parametrize(
    ("changes", "text"),
    [
        ({"radius": 0}, "corner of 90 deg at"),
        ({"axis": X}, "do not lie in planes"),
        ({"curve2": flat(0.03)}, "a radius and a profile"),
        ({"radius": 0, "slips": False}, "cannot roll"),
        ({"radius": 0, "curve": flat(0.03), "curve2": flat(0.03)}, "flat lies on a flat"),
    ],
)
def test_bad_pairs_are_refused(changes, text):
    square = polygon((0.03, 0.03), (-0.03, 0.03), (-0.03, -0.03), (0.03, -0.03))
    with pytest.raises(mbd.InputError, match=f"Joint 'pair': .*{text}"):
        lifter(square, 0.04, radius=0.01).with_joint("pair", **changes)
