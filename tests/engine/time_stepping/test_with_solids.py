"""Fits, compliance, blocked drives and crowds of solids, against closed forms."""

import math

import numpy as np
import pytest
from scipy.integrate import solve_ivp
from solid_cases import FLOOR, MM, G, ball, block, bore, cylinder, peg, scene, travel

import freecad_mbd as mbd

CUBE = [40 * MM] * 3


def ram(name, at, axis, **joint):
    part = block(name, [20 * MM] * 3, at)
    return part, mbd.Prismatic(f"{name}_guide", bodies=("ground", name), point=at, axis=axis, **joint)


@pytest.mark.parametrize("depth", [0.002, 0.05, 0.3])
def test_a_block_that_is_drawn_into_the_floor_slides_at_that_depth(depth):
    model = scene([block("block", CUBE, (0, 0, (20 - depth) * MM), velocity=(0.5, 0, 0))], [FLOOR], 0.2)
    result = mbd.simulate(model, step=0.05)
    assert travel(result, "block.z") == pytest.approx(0, abs=1e-9)
    assert travel(result, "block.x")[-1] == pytest.approx(0.5**2 / G, abs=1e-7)


@pytest.mark.parametrize("width", [40, 39.99])
def test_walls_without_play_do_not_brake_a_block(width):
    walls = [
        mbd.Solid(
            f"wall{side}",
            shape=mbd.Shape.box(1, 10 * MM, 30 * MM),
            placement=mbd.Move(shift=(0, side * (width / 2 + 5) * MM, 15 * MM)),
        )
        for side in (-1, 1)
    ]
    model = scene([block("block", CUBE, (0, 0, 20 * MM), velocity=(0.5, 0, 0))], [FLOOR, *walls], 0.2)
    assert travel(mbd.simulate(model, step=0.05), "block.x")[-1] == pytest.approx(0.5**2 / G, rel=1e-4)


@pytest.mark.slow
@pytest.mark.parametrize("diameter", [9.98, 9.8])
def test_a_peg_that_is_drawn_too_thick_for_its_bore_starts_without_a_jolt(diameter):
    result = mbd.simulate(scene([peg((0, 0, 0))], [bore(diameter)], 0.03, 0.2), step=0.01)
    assert travel(result, "peg.z") == pytest.approx(-G * result.time**2 / 2, abs=1e-6)


@pytest.mark.slow
@pytest.mark.parametrize("spin", [110, 200])
@pytest.mark.parametrize(("diameter", "friction"), [(20.1, 0.1), (20.04, 0.1), (20.1, 0.2)])
def test_a_shaft_coasts_in_a_loose_bore_without_rattling(spin, diameter, friction):
    shaft = cylinder("shaft", 10 * MM, 30 * MM, (0, 0, 0), angular_velocity=(0, 0, spin))
    result = mbd.simulate(scene([shaft], [bore(diameter)], 0.25, friction, gravity=(G, 0, 0)))
    slowing = 2 * G * math.sin(math.atan(friction)) / (10 * MM)
    assert travel(result, "shaft.wz")[-1] == pytest.approx(-slowing * 0.25, rel=5e-3)


@pytest.mark.parametrize("speed", [0.6, 1, 2])
@pytest.mark.parametrize(("tolerance", "error"), [(1e-6, 2e-2), (1e-8, 3e-3)])
def test_a_block_that_slides_off_an_edge_gets_no_blow_from_its_last_corner(speed, tolerance, error):
    """The reference is the block's equations of motion, with its underside sliding on the edge."""
    table = mbd.Solid("table", shape=mbd.Shape.box(1, 1, 0.01), placement=mbd.Move(shift=(-0.5, 0, -0.005)))
    part = block("block", CUBE, (-10 * MM, 0, 20 * MM), velocity=(speed, 0, 0))
    result = mbd.simulate(scene([part], [table], 0.1, friction=0), step=0.05, tolerance=tolerance)
    gyration = (40 * MM) ** 2 / 6

    def rates(_, state):
        x, z, angle, vx, vz, spin = state
        sine, cosine = math.sin(angle), math.cos(angle)
        along, rate = x * cosine - z * sine, vx * cosine - vz * sine
        push = (G * cosine - 2 * spin * rate + spin**2 * 20 * MM) / (1 + along**2 / gyration)
        push = max(push, 0) * (along < 20 * MM)
        return vx, vz, spin, push * sine, push * cosine - G, push * along / gyration

    start = 0, 20 * MM, 0, speed, 0, 0
    right = solve_ivp(rates, (10 * MM / speed, 0.1), start, rtol=1e-9, atol=1e-12, max_step=1e-3).y[5, -1]
    assert result["block.wy"][-1] == pytest.approx(right, rel=error)


@pytest.mark.slow
def test_a_steady_drive_beside_solids_puts_in_the_work_of_lifting_its_arm():
    arm = block("arm", (0.2, 0.02, 0.02), (0.1, 1, 0))[0]
    drive = mbd.Drive(velocity=5)
    pin = mbd.Revolute("pin", bodies=("ground", "arm"), point=(0, 1, 0), axis=(0, -1, 0), drive=drive)
    result = mbd.simulate(
        scene([block("block", CUBE, (0, 0, 20 * MM)), (arm, None)], [FLOOR], 1, joints=[pin])
    )
    most = arm.mass * G * 0.1
    assert result["energy.input"] == pytest.approx(most * np.sin(5 * result.time), abs=1e-3 * most)


@pytest.mark.parametrize("shape", ["ball", "block"])
@pytest.mark.parametrize("exponent", [1, 1.5])
def test_a_compliant_pair_is_one_spring_however_many_points_it_has(shape, exponent):
    part = ball((0, 0, 10 * MM)) if shape == "ball" else block("block", CUBE, (0, 0, 20 * MM))
    mass, depth = part[0].mass, 0.1 * MM
    soft = mbd.Compliance(
        stiffness=mass * G / depth**exponent, damping=2 * mass * math.sqrt(G / depth), exponent=exponent
    )
    contacts = [mbd.SolidContact("mat", body=shape, compliance=soft)]
    result = mbd.simulate(scene([part], [FLOOR], 0.1, contacts=contacts), step=0.05)
    assert travel(result, f"{shape}.z")[-1] == pytest.approx(-depth, rel=1e-4)
    assert result["mat.normal"][-1] == pytest.approx(mass * G, rel=1e-4)


@pytest.mark.slow
def test_an_undamped_compliant_pair_throws_a_ball_back():
    part = ball((0, 0, 11 * MM), velocity=(0, 0, -1))
    contacts = [mbd.SolidContact("mat", body="ball", compliance=mbd.Compliance(stiffness=part[0].mass * 1e6))]
    model = scene([part], [FLOOR], 0.01, gravity=(0, 0, 0), contacts=contacts)
    result = mbd.simulate(model)
    assert result["ball.vz"][-1] == pytest.approx(1, rel=1e-3)
    assert result["ball.z"].min() == pytest.approx(9 * MM, rel=1e-3)


@pytest.mark.slow
def test_a_drive_that_crushes_a_block_fails_and_names_the_parts():
    part, guide = ram("ram", (0, 0, 51 * MM), (0, 0, -1), drive=mbd.Drive(velocity=0.01))
    model = scene([part, block("block", CUBE, (0, 0, 20 * MM))], [FLOOR], 0.2, joints=[guide])
    with pytest.raises(mbd.SolveError, match=r"The drive of 'ram_guide' forces '\w+' into '\w+' at 0\.10"):
        mbd.simulate(model)


@pytest.mark.slow
@pytest.mark.parametrize("share", [0.99, 1.01])
def test_two_jaws_hold_a_block_by_static_friction_alone(share):
    load = block("block", CUBE, (0, 0, 0))
    grip = share * load[0].mass * G / (2 * 0.5)
    parts, joints = zip(
        *(ram(f"jaw{i}", (s * 30 * MM, 0, 0), (-s, 0, 0)) for i, s in enumerate((-1, 1))), strict=True
    )
    forces = [mbd.Effort(joint=joint.name, effort=grip) for joint in joints]
    model = scene([load, *parts], [], 0.03, joints=joints, forces=forces)
    model = model.replace(collisions=[mbd.Collision(friction=mbd.Friction(static=0.5, kinetic=0.4))])
    fall = G * (1 - share * 0.4 / 0.5) * 0.03**2 / 2 * (share < 1)
    assert travel(mbd.simulate(model), "block.z")[-1] == pytest.approx(-fall, rel=1e-4, abs=1e-9)


@pytest.mark.slow
@pytest.mark.parametrize("restitution", [0, 0.5])
def test_a_crowd_of_cubes_lands_gains_no_energy_and_rests(restitution):
    dice = np.random.default_rng(0)
    places = [
        ((i % 3) * 21 * MM, (i // 3 % 3) * 21 * MM, (15 + 23 * (i // 9) + dice.random()) * MM)
        for i in range(18)
    ]
    cubes = [block(f"cube{i}", [20 * MM] * 3, at) for i, at in enumerate(places)]
    result = mbd.simulate(scene(cubes, [FLOOR], 0.6, restitution=restitution))
    energy = result["energy.kinetic"] + result["energy.potential"]
    assert np.diff(energy).max() < 1e-3 * np.ptp(energy)
    heights = np.array([result[f"cube{i}.z"][-20:] for i in range(18)])
    assert heights[:, -1] == pytest.approx(np.repeat([10 * MM, 30 * MM], 9), abs=2e-6)
    assert np.ptp(heights, axis=1).max() < 1e-9


@pytest.mark.slow
def test_a_bolt_that_drops_off_its_keeper_never_reverses():
    """Its guide then bears no load, so the way that it slides shows only in its speed."""
    bolt, guide = ram("bolt", (0, 0, 20 * MM), (0, 0, 1), friction=mbd.Friction(static=0.1))
    keeper, rail = ram("keeper", (15 * MM, 0, 0), (1, 0, 0), drive=mbd.Drive(velocity=0.1))
    result = mbd.simulate(scene([bolt, keeper], [], 0.1, 0.2, joints=[guide, rail]))
    assert [event.what for event in result.events if event.name == "bolt_guide"] == ["breaks away"]
    assert travel(result, "bolt.z")[-1] == pytest.approx(-G * 0.05**2 / 2, rel=1e-3)
