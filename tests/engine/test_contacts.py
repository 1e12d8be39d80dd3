"""Contacts against closed forms, on both sides of each threshold."""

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
    benchmark,
    block,
    happenings,
    moved,
    pin,
    random_placement,
    slider,
    vectors,
)
from scipy.integrate import solve_ivp

import freecad_mbd as mbd

slow = pytest.mark.slow
FLOOR = {"plane_point": ORIGIN, "plane_normal": Y}


def rough(mu, kinetic=None):
    return mbd.Friction(static=mu, kinetic=kinetic)


def tilted(angle):
    """Gravity on a floor that slopes down towards +X."""
    return G * math.sin(angle), -G * math.cos(angle), 0


def ball(height=0.1, radius=0.1, **more):
    return block("ball", 2, (0, height, 0), moment=0.8 * radius**2, **more)


@pytest.mark.slow
@pytest.mark.parametrize("seed", [None, 2])
def test_woodpecker(seed):
    model, problem = benchmark("woodpecker")
    R, shift = (np.eye(3), np.zeros(3)) if seed is None else random_placement(seed, 0.1)
    result = mbd.simulate(moved(model, R, shift), step=0.05, tolerance=1e-9)
    for probe, points in problem["reference"]["positions"].items():
        assert (vectors(result, f"{probe}.")[1:] - shift) @ R == pytest.approx(np.array(points), abs=1e-7)
    words = {"slip to stick": "sticks", "stick to slip": "breaks away", "slip to open": "lifts off"}
    expected = [(event["time"], *event["what"].split(": ")) for event in problem["reference"]["events"]]
    assert [(e.name, e.what) for e in result.events] == [
        (name, words.get(what, "hits")) for _, name, what in expected
    ]
    assert [e.time for e in result.events] == pytest.approx([time for time, _, _ in expected], abs=1e-6)


@pytest.mark.parametrize("share", [0.5, 0.999, 1.001])
def test_bar_on_a_turning_support_lifts_off_the_floor(share):
    length, angle = 0.8, 0.6
    spin = math.sqrt(share * 3 * G / (2 * length * math.cos(angle)))
    top, tip = (0, length * math.cos(angle), 0), (length * math.sin(angle), 0, 0)
    model = mbd.Model(
        bodies=[mbd.Body("support", mass=0), bar("bar", top, tip, 3)],
        joints=[
            pin("mast", "ground", "support", axis=Y, drive=mbd.Drive(velocity=spin)),
            pin("hinge", "support", "bar", top),
        ],
        contacts=[mbd.PointPlane("tip", body="bar", point=tip, **FLOOR)],
        gravity=DOWN,
    )
    result = mbd.simulate(model, end=0.5, step=0.25, tolerance=1e-9)
    assert result["tip.normal"] == pytest.approx(max(1 - share, 0) * 3 * G / 2, abs=1e-7)
    assert (result["tip.gap"][-1] > 1e-6) == (share > 1)


@pytest.mark.parametrize("share", [0.99, 1.01])
def test_disc_on_a_smooth_floor_rolls_along_a_rough_wall(share):
    angle, force, radius, mass = 0.7, 5.0, 0.2, 3.0
    mu = share / (3 * math.tan(angle))
    model = mbd.Model(
        bodies=[block("disc", mass, (0, radius, 0), moment=mass * radius**2 / 2)],
        joints=[mbd.Planar("floor", bodies=("ground", "disc"), point=(0, radius, 0), axis=Z)],
        contacts=[
            mbd.CirclePlane(
                "wall", body="disc", point=(0, radius, 0), axis=Z, radius=radius, friction=rough(mu), **FLOOR
            )
        ],
        forces=[
            mbd.Force(
                body="disc",
                point=(0, radius, 0),
                vector=(force * math.cos(angle), -force * math.sin(angle), 0),
            )
        ],
    )
    result = mbd.simulate(model, end=2, step=1, tolerance=1e-9)
    friction = min(share, 1) * force * math.cos(angle) / 3
    assert result["wall.friction"] == pytest.approx(friction)
    assert result["wall.normal"] == pytest.approx(force * math.sin(angle))
    assert result["disc.wz"] == pytest.approx(-2 * friction / (mass * radius) * result.time)
    assert (result["wall.stuck"] == (share > 1)).all()


@pytest.mark.slow
@pytest.mark.parametrize("seed", [None, 1])
def test_ring_slides_until_it_rolls(seed):
    ring = mbd.Body("ring", mass=2, com=(0, 0.3, 0), inertia=np.diag([0.09, 0.09, 0.18]), velocity=(4, 0, 0))
    contact = mbd.CirclePlane(
        "road", body="ring", point=ring.com, axis=Z, radius=0.3, friction=rough(0.25), **FLOOR
    )
    model = mbd.Model(bodies=[ring], contacts=[contact], gravity=DOWN)
    result = mbd.simulate(
        model if seed is None else moved(model, *random_placement(seed)), end=1.2, step=0.6, tolerance=1e-9
    )
    assert [(e.what, e.time) for e in result.events] == [("sticks", pytest.approx(4 / (0.5 * G)))]
    assert result["ring.speed"][-1] == pytest.approx(2) and abs(result["road.gap"]).max() < 1e-12


@pytest.mark.slow
def test_motor_spins_a_disc_up_the_wall_of_a_cavity():
    mass, r, R, mu = 2.0, 0.1, 0.4, 0.2
    centre = (0, -R, 0)
    cavity = {"cylinder_point": ORIGIN, "cylinder_axis": Z, "cylinder_radius": R + r, "inside": True}
    model = mbd.Model(
        bodies=[
            mbd.Body("arm", mass=0),
            block("disc", mass, centre, moment=mass * r**2 / 2, angular_velocity=(0, 0, -50)),
        ],
        joints=[
            mbd.PinSlot("slot", bodies=("arm", "ground"), point=ORIGIN, axis=Y, axis2=Z),
            pin("motor", "arm", "disc", centre, drive=mbd.Drive(velocity=-50)),
        ],
        contacts=[
            mbd.CircleCylinder(
                "wall", body="disc", point=centre, axis=Z, radius=r, friction=rough(mu), **cavity
            )
        ],
        gravity=DOWN,
    )
    result = mbd.simulate(model, step=0.25, tolerance=1e-10)

    def loads(q, rate):
        normal = mass * (R * rate**2 + G * np.cos(q))
        return normal, (2 * (R + r) * mu * normal / mass - 2 * G * R * np.sin(q)) / (r**2 + 2 * R**2)

    q, rate = solve_ivp(
        lambda _, y: (y[1], loads(*y)[1]), (0, 1), (0, 0), t_eval=result.time, rtol=1e-11, atol=1e-12
    ).y
    normal, acceleration = loads(q, rate)
    torque = mu * normal * r - mass * r**2 * acceleration / 2
    assert result["disc.x"] == pytest.approx(R * np.sin(q), abs=1e-8)
    assert result["wall.normal"] == pytest.approx(normal) and result["motor.effort"] == pytest.approx(-torque)
    assert result["slot.force"] == pytest.approx(torque / R)


@pytest.mark.slow
def test_friction_is_a_cone_so_a_spinning_ball_swerves_on_a_parabola():
    """The slip keeps its direction, and the ball ends up rolling at 5/7 v + 2/7 r w x n."""
    velocity, spin = np.array([2.0, 0, 0]), np.array([30.0, 5, 10])
    contact = mbd.SpherePlane(
        "cloth", body="ball", point=(0, 0.1, 0), radius=0.1, friction=rough(0.2), **FLOOR
    )
    model = mbd.Model(
        bodies=[ball(velocity=velocity, angular_velocity=spin)], contacts=[contact], gravity=DOWN
    )
    result = mbd.simulate(model, step=0.5, tolerance=1e-9)
    rolling = 0.1 * np.cross(spin, Y)
    assert result.events[0].time == pytest.approx(np.linalg.norm(velocity - rolling) / (3.5 * 0.2 * G))
    assert vectors(result, "ball.v")[-1] == pytest.approx(5 / 7 * velocity + 2 / 7 * rolling, abs=1e-7)


@pytest.mark.parametrize("step", [0.01, 1])
def test_a_fast_ball_does_not_tunnel(step):
    wall = mbd.SpherePlane(
        "wall",
        body="ball",
        point=ORIGIN,
        radius=0.0025,
        plane_point=X,
        plane_normal=(-1, 0, 0),
        restitution=0.5,
    )
    result = mbd.simulate(
        mbd.Model(bodies=[ball(0, 0.0025, velocity=(10, 0, 0))], contacts=[wall]), step=step
    )
    assert result["ball.vx"][-1] == pytest.approx(-5) and result["wall.impulse"][-1] == pytest.approx(30)
    assert result.events[0].time == pytest.approx(0.09975)


@pytest.mark.parametrize("offset", [0, 0.006, 0.00999, 0.01001])
def test_small_spheres_meet_however_glancingly(offset):
    bodies = [block("a", 1, (-37, offset), velocity=(10, 0, 0)), block("b", 1)]
    contact = mbd.SphereSphere(
        body="a", other="b", point=bodies[0].com, radius=0.005, point2=ORIGIN, radius2=0.005, restitution=1
    )
    result = mbd.simulate(mbd.Model(bodies=bodies, contacts=[contact]), end=10, step=10)
    assert result["b.speed"][-1] == pytest.approx(10 * math.sqrt(max(1 - (offset / 0.01) ** 2, 0)), abs=1e-5)


@pytest.mark.parametrize(("mu", "grips"), [(0.05, False), (0.5, True)])
@pytest.mark.parametrize("law", ["poisson", "newton"])
def test_oblique_bounce_with_friction(mu, grips, law):
    contact = mbd.SpherePlane(
        body="ball", point=(0, 0.2, 0), radius=0.1, friction=rough(mu), restitution=0.6, **FLOOR
    )
    result = mbd.simulate(
        mbd.Model(bodies=[ball(0.2, velocity=(3, -2, 4))], contacts=[contact], impact_law=law), step=1
    )
    speed = 5 * 5 / 7 if grips else 5 - mu * 1.6 * 2
    assert vectors(result, "ball.v")[-1] == pytest.approx((0.6 * speed, 1.2, 0.8 * speed))


def test_a_ball_bounces_itself_to_rest():
    contact = mbd.SpherePlane(
        "floor", body="ball", point=(0, 0.6, 0), radius=0.1, friction=rough(0.3), restitution=0.7, **FLOOR
    )
    result = mbd.simulate(
        mbd.Model(bodies=[ball(0.6, velocity=X)], contacts=[contact], gravity=DOWN), end=3, step=0.1
    )
    assert result.events[-1].time == pytest.approx(math.sqrt(1 / G) * 1.7 / 0.3, abs=1e-5)
    assert result["floor.normal"][-1] == pytest.approx(2 * G) and result["floor.gap"].min() > -1e-11
    assert result["ball.vx"][-1] == pytest.approx(5 / 7)


def crate(size, mu, gravity, height=0.0, **more):
    centre, squares = (0, size[1] / 2 + height, 0), np.square(size)
    body = mbd.Body("crate", mass=12, com=centre, inertia=np.diag(squares.sum() - squares), **more)
    contact = mbd.BoxPlane("floor", body="crate", point=centre, size=size, friction=rough(mu), **FLOOR)
    return mbd.Model(bodies=[body], contacts=[contact], gravity=gravity)


@pytest.mark.slow
@pytest.mark.parametrize("seed", [None, pytest.param(4, marks=slow)])
@pytest.mark.parametrize("share", [0.5, 0.999, 1.001, 1.5])
def test_crate_on_a_slope_stays_or_slides(share, seed):
    angle = math.atan(0.4 * share)
    model = crate((0.4, 0.2, 0.3), 0.4, tilted(angle))
    result = mbd.simulate(
        model if seed is None else moved(model, *random_placement(seed)), step=0.5, tolerance=1e-9
    )
    travel = np.linalg.norm(vectors(result, "crate.")[-1] - vectors(result, "crate.")[0])
    assert travel == pytest.approx(max(G * (math.sin(angle) - 0.4 * math.cos(angle)), 0) / 2, rel=1e-6, abs=0)
    assert result["floor.normal"] == pytest.approx(12 * G * math.cos(angle)) and not result.events


@pytest.mark.slow
@pytest.mark.parametrize("shape", ["box", "cylinder"])
@pytest.mark.parametrize("share", [0.99, 1.01])
def test_a_tall_body_tips_when_its_weight_leaves_its_base(share, shape):
    model = crate((0.2, 0.8, 0.2), 1.0, tilted(math.atan(0.25 * share)))
    if shape == "cylinder":
        drum = mbd.CylinderPlane(
            "floor",
            body="crate",
            point=(0, 0.4, 0),
            axis=Y,
            radius=0.1,
            length=0.8,
            friction=rough(1),
            **FLOOR,
        )
        model = model.replace(contacts=[drum])
    result = mbd.simulate(model, end=0.3, step=0.3, tolerance=1e-8)
    assert (result["crate.wz"][-1] < -1e-3) == (share > 1) and result["floor.stuck"].all()
    assert result["floor.gap"].min() > -1e-9


@pytest.mark.slow
def test_crate_dropped_flat_lands_on_all_corners_at_once_and_skids():
    result = mbd.simulate(
        crate((0.4, 0.2, 0.3), 0.3, DOWN, 0.2, velocity=(1.8, 0, 2.4)), end=2, step=1, tolerance=1e-9
    )
    fall = math.sqrt(0.4 / G)
    assert happenings(result) == ["hits", "sticks"]
    assert result.events[0].impulse == pytest.approx(12 * G * fall)
    assert result.events[1].time == pytest.approx(3 / (0.3 * G))


@slow
@pytest.mark.parametrize("seed", range(6))
def test_a_tumbling_crate_comes_to_rest_on_a_face(seed):
    spin = np.random.default_rng(seed).normal(size=3) * 4
    model = crate((0.4, 0.2, 0.3), 0.5, DOWN, 0.4, velocity=(1, 0, 0.5), angular_velocity=spin)
    model = model.replace(contacts=[model.contacts[0].replace(restitution=0.1 * seed)])
    result = mbd.simulate(model, end=6, step=0.05)
    assert result["energy.kinetic"][-1] == 0 and result["floor.gap"].min() > -1e-8
    assert min(abs(result["crate.y"][-1] - half) for half in (0.1, 0.15, 0.2)) < 1e-8
    assert np.diff(result["energy.dissipated"]).min() > -1e-5


def test_cylinder_rolls_down_a_slope():
    drum = mbd.CylinderPlane(
        body="drum", point=(0, 0.1, 0), axis=Z, radius=0.1, length=0.5, friction=rough(0.5), **FLOOR
    )
    model = mbd.Model(
        bodies=[block("drum", 2, (0, 0.1, 0), moment=0.01)], contacts=[drum], gravity=tilted(0.3)
    )
    result = mbd.simulate(model, step=0.5, tolerance=1e-9)
    assert (
        result["drum.x"] == pytest.approx(G * math.sin(0.3) / 3 * result.time**2, abs=1e-8)
        and not result.events
    )


def test_a_leaning_disc_rolls_round_a_circle():
    radius, lean, path = 0.2, 0.3, 1.0
    # The steady motion of a thin disc whose centre circles at `path`.
    rate = math.sqrt(4 * G * math.tan(lean) / (6 * path + radius * math.sin(lean)))
    axis = np.array([math.cos(lean), math.sin(lean), 0])
    centre, touch = (
        np.array([path, radius * math.cos(lean), 0]),
        np.array([path + radius * math.sin(lean), 0, 0]),
    )
    spin = rate * np.array(Y) - rate * touch[0] / radius * axis
    inertia = radius**2 / 4 * (np.eye(3) + np.outer(axis, axis))
    disc = mbd.Body(
        "disc",
        mass=1,
        com=centre,
        inertia=inertia,
        velocity=np.cross(spin, centre - touch),
        angular_velocity=spin,
    )
    contact = mbd.CirclePlane(body="disc", point=centre, axis=axis, radius=radius, friction=rough(1), **FLOOR)
    result = mbd.simulate(
        mbd.Model(bodies=[disc], contacts=[contact], gravity=DOWN), end=2, step=0.5, tolerance=1e-9
    )
    assert (
        result["disc.x"] == pytest.approx(path * np.cos(rate * result.time), abs=1e-6) and not result.events
    )


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["sphere", "cylinder"])
def test_a_particle_leaves_a_smooth_dome_at_two_thirds_of_its_height(kind):
    start = (math.sin(0.1), math.cos(0.1), 0)
    contact = {
        "sphere": mbd.SphereSphere(body="bead", point=start, radius=0, point2=ORIGIN, radius2=1),
        "cylinder": mbd.PointCylinder(
            body="bead", point=start, cylinder_point=ORIGIN, cylinder_axis=Z, cylinder_radius=1
        ),
    }[kind]
    model = mbd.Model(bodies=[mbd.Body("bead", mass=1, com=start)], contacts=[contact], gravity=DOWN)
    (event,) = mbd.simulate(model, end=1.2, tolerance=1e-9).events
    result = mbd.simulate(model, end=event.time, tolerance=1e-9)
    assert event.what == "lifts off" and result["bead.y"][-1] == pytest.approx(2 / 3 * start[1])


def test_a_block_on_a_moving_plank_is_dragged_along():
    contact = mbd.PointPlane("top", body="block", other="plank", point=ORIGIN, friction=rough(0.5), **FLOOR)
    model = mbd.Model(
        bodies=[block("plank", 3, velocity=(4, 0, 0)), block("block", 1)],
        joints=[slider("rail", "ground", "plank")],
        contacts=[contact],
        gravity=DOWN,
    )
    result = mbd.simulate(model, step=0.5)
    assert result.events[0].time == pytest.approx(3 / (0.5 * G)) and result["plank.vx"][-1] == pytest.approx(
        3
    )
    assert result["rail.force.y"] == pytest.approx(4 * G)


@pytest.mark.parametrize("play", [0, 0.001])
def test_follower_dwells_for_the_play_in_its_slot(play):
    slot = {"slot_point": (-play / 2, 0, 0), "slot_direction": Y, "slot_normal": X, "slot_width": 0.01 + play}
    model = mbd.Model(
        bodies=[block("driver", 1), block("follower", 0.01)],
        joints=[
            slider("in", "ground", "driver", drive=mbd.Drive(position="5 mm * (1 - cos(t))")),
            slider("out", "ground", "follower", friction=rough(0.5)),
        ],
        contacts=[mbd.PinInSlot("slot", body="driver", other="follower", point=ORIGIN, radius=0.005, **slot)],
        gravity=DOWN,
    )
    result = mbd.simulate(model, end=2 * math.pi, step=math.pi / 20, tolerance=1e-9)
    driver, back = result["in.position"], result.time > math.pi
    assert result["out.position"] == pytest.approx(
        np.where(back, np.minimum(driver + play, 0.01), driver), abs=1e-9
    )


def test_a_drive_cannot_crush_a_contact():
    model = mbd.Model(
        bodies=[block("ram", 1, (0, 0.5))],
        joints=[slider("feed", "ground", "ram", axis=Y, drive=mbd.Drive(velocity=-1))],
        contacts=[mbd.PointPlane("anvil", body="ram", point=(0, 0.5, 0), **FLOOR)],
    )
    with pytest.raises(mbd.SolveError, match=r"'feed' forces contact 'anvil' shut at 0\.5 s"):
        mbd.simulate(model)


def test_a_contact_drawn_deep_inside_is_refused():
    contact = mbd.SpherePlane("floor", body="ball", point=(0, 0.05, 0), radius=0.1, **FLOOR)
    with pytest.raises(mbd.InputError, match="'ball' starts 50 mm inside 'ground'"):
        mbd.simulate(mbd.Model(bodies=[ball(0.05)], contacts=[contact]))


def test_compliant_contact_is_a_spring_while_it_touches():
    soft = mbd.Compliance(stiffness=2e4)
    contact = mbd.SpherePlane("mat", body="ball", point=(0, 0.2, 0), radius=0.1, compliance=soft, **FLOOR)
    result = mbd.simulate(
        mbd.Model(bodies=[ball(0.2, velocity=(0, -1, 0))], contacts=[contact]), step=1, tolerance=1e-9
    )
    assert [(e.what, e.time) for e in result.events] == [
        ("touches", pytest.approx(0.1)),
        ("lifts off", pytest.approx(0.1 + math.pi / 100)),
    ]
    assert result.peak("mat.normal").value == pytest.approx(200) and result["ball.vy"][-1] == pytest.approx(1)


def test_hertz_contact_settles():
    soft = mbd.Compliance(stiffness=1e6, damping=300, exponent=1.5)
    contact = mbd.SpherePlane("mat", body="ball", point=(0, 0.1, 0), radius=0.1, compliance=soft, **FLOOR)
    result = mbd.simulate(
        mbd.Model(bodies=[ball()], contacts=[contact], gravity=DOWN), step=0.5, tolerance=1e-8
    )
    assert result["mat.gap"][-1] == pytest.approx(-((2 * G / 1e6) ** (2 / 3)))


def test_a_ball_rolls_on_a_soft_floor_at_the_height_of_its_centre():
    height, soft = 0.099, mbd.Compliance(stiffness=2 * G / 0.001)
    contact = mbd.SpherePlane(
        "mat", body="ball", point=(0, height, 0), radius=0.1, compliance=soft, friction=rough(0.3), **FLOOR
    )
    result = mbd.simulate(
        mbd.Model(bodies=[ball(height, velocity=X)], contacts=[contact], gravity=DOWN), step=0.5
    )
    assert (
        result["ball.vx"][-1] == pytest.approx(height**2 / (height**2 + 0.004))
        and result["mat.stuck"][-1] == 1
    )


@pytest.mark.slow
def test_a_crate_rocks_on_a_soft_floor_without_slipping():
    model = crate((0.4, 0.2, 0.3), 0.8, tilted(0.1), -1e-3)
    model = model.replace(contacts=[model.contacts[0].replace(compliance=mbd.Compliance(stiffness=3e4))])
    result = mbd.simulate(model, end=0.2, step=0.02)
    assert result["floor.stuck"].all() and not result.events and abs(result["crate.wz"]).max() > 1e-3


def test_a_circle_that_leans_in_its_cylinder_is_a_failure():
    tube = {"cylinder_point": ORIGIN, "cylinder_axis": Z, "cylinder_radius": 1, "inside": True}
    contact = mbd.CircleCylinder("tube", body="ball", point=ORIGIN, axis=Z, radius=0.1, **tube)
    with pytest.raises(mbd.SolveError, match="'tube' leans"):
        mbd.simulate(mbd.Model(bodies=[ball(0, angular_velocity=X)], contacts=[contact]))
