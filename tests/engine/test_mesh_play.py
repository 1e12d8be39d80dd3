"""Backlash, and wheels that their own teeth can push apart or along."""

import math

import pytest
from engine.transmissions import PRESSURE, pair, run, shafts, spur, worm
from mechanisms import Z, block, pin, slider
from pytest import approx

import freecad_mbd as mbd

TAN = math.tan(PRESSURE)
STILL = mbd.Drive(position=0)


@pytest.mark.parametrize("restitution", [0, 0.5])
def test_the_dwell_and_the_impact_of_backlash(restitution):
    """Along the pitch circles the wheels are two masses of 2.5 kg, of which the first comes at 0.2 m/s."""
    model = shafts(spur(backlash=4e-4, restitution=restitution), drive=None).with_joint(
        "in", initial_velocity=10
    )
    result = mbd.simulate(model, end=6e-3, step=5e-4, tolerance=1e-9)
    hits = [event for event in result.events if event.what == "hits"]
    assert [hit.time for hit in hits] == approx([1e-3, 5e-3] if restitution else [1e-3])
    assert hits[0].impulse == approx(1.25 * 0.2 * (1 + restitution))
    assert result["out.position"][1] == 0 and abs(result["mesh.play"][1]) == approx(1e-4)
    assert result["out.velocity"][3] == approx(-0.1 * (1 + restitution) / 0.04)
    assert result.energy_error < 1e-9


def test_each_flank_bears_in_turn():
    model = shafts(spur(backlash=4e-4, helix_angle=0.3), "8 * sign(0.05 - t)", drive=STILL)
    result = mbd.simulate(model, end=0.08, step=0.04)
    assert result["mesh.play"] == approx([0, 2e-4, -2e-4])
    assert result["in.force.x"] == approx([0, *[200 * TAN / math.cos(0.3)] * 2])
    assert result["in.force.z"] == approx([0, -200 * math.tan(0.3), 200 * math.tan(0.3)])
    assert [event.what for event in result.events] == ["hits", "lifts off", "hits"]
    assert result.events[-1].time == approx(0.05 + math.sqrt(2 * 0.01 / 2000))
    assert mbd.free_body(model, result, "b", 0.04).balanced


@pytest.mark.parametrize(
    ("mesh", "radius"), [(spur(), 0.04), (worm(efficiency=0.4), 0.04), (pair(mbd.Gear, Z, 0.01, 0.05), 0.05)]
)
@pytest.mark.parametrize("load", [8, -8])
def test_the_other_analyses_take_up_the_play(mesh, radius, load):
    tight, loose = (shafts(mesh.replace(backlash=play), load, drive=STILL) for play in (0, 4e-4))
    for analysis, share in (("static", 1), ("dynamic", 1), ("kinematic", 0)):
        result = run(loose, analysis=analysis)
        assert result["out.position"][-1] == approx(share * math.copysign(2e-4 / radius, load))
        assert result["out.force"][-1] == approx(run(tight, analysis=analysis)["out.force"][-1])
        assert mbd.free_body(loose, result, "b", 0.01).balanced
    assert mbd.mobility(loose).dof == 1 and mbd.hold(loose, travel=False).holds
    assert not mbd.modes(loose).modes


@pytest.mark.parametrize("backlash", [1e-5, 1e-3])
def test_a_worm_that_locks_stays_while_its_wheel_settles_through_the_play(backlash):
    result = run(shafts(worm(efficiency=0.3, backlash=backlash), 8, drive=None), analysis="static")
    assert result["out.position"][-1] == approx(backlash / 2 / 0.04, rel=1e-3)


def on_slide(mesh, load, **spring):
    """The second wheel's pin is on a carriage that slides along the line of centres."""
    model = shafts(mesh, drive=STILL)
    return model.replace(
        bodies=[*model.bodies, block("carriage", 1, mesh.point2)],
        joints=[
            model.joints[0],
            slider("way", "ground", "carriage", mesh.point2),
            pin("out", "carriage", "b", mesh.point2),
            mesh,
        ],
        forces=[mbd.Effort("load", joint="out", effort=load), mbd.Effort("press", joint="way", **spring)],
    )


@pytest.mark.parametrize("load", [8, -8])
def test_teeth_push_a_sprung_wheel_out_and_turn_on_through_the_play(load):
    model = on_slide(spur(), load, effort="-1e5 * x")
    static = run(model, analysis="static")
    assert static["way.position"][-1] == approx(200 * TAN / 1e5) == static["mesh.opening"][-1]
    assert static["out.position"][-1] == approx(math.copysign(200 * TAN**2 / 1e5 / 0.04, load))
    result, rate = run(model, tolerance=1e-9), math.sqrt(1e5 / (2 + 2.5 * TAN**2))
    assert result["way.position"] == approx([200 * TAN / 1e5 * (1 - math.cos(rate * t)) for t in result.time])
    assert result.energy_error < 1e-7 and not result.surprises


@pytest.mark.parametrize("analysis", ["dynamic", "static"])
def test_wheels_that_are_pressed_together_run_on_both_flanks(analysis):
    model = on_slide(spur(), 8, effort=-100).with_joint("in", drive=mbd.Drive(velocity=10))
    result = run(model, analysis=analysis)
    assert (result["way.position"][-1], result["out.position"][-1]) == approx((0, -0.05), abs=1e-10)
    assert (result["mesh.separating"][-1], result["in.effort"][-1]) == approx((100, 4))
    assert mbd.hold(model).holds


@pytest.mark.parametrize("backlash", [0, 4e-4])
def test_unloaded_teeth_that_could_part_keep_their_ratio_in_a_vibration(backlash):
    model = on_slide(spur(backlash=backlash), 0, effort="-1e5 * x").with_joint("in", drive=None)
    found = mbd.modes(model.replace(forces=[*model.forces, mbd.TorsionSpring(joint="in", stiffness=200)]))
    assert found.frequencies * math.tau == approx([math.sqrt(1e5 / 2), math.sqrt(200 / (1e-3 + 4e-3 / 4))])
    assert "'mesh' bear no load" in found.warnings[-1]


@pytest.mark.parametrize("load", [40, -40])
@pytest.mark.parametrize("friction", [None, mbd.Friction(static=0.1, radius=0.005)], ids=["smooth", "rough"])
def test_planets_with_backlash_share_a_static_load(load, friction):
    origin, bodies = (0, 0, 0), [block(name, 1, (0, 0, 0), 1e-3) for name in ("sun", "carrier")]
    joints = [pin("in", "ground", "sun", origin, drive=STILL), pin("out", "ground", "carrier", origin)]
    for i in range(3):
        centre = (0.04 * math.cos(i * math.tau / 3), 0.04 * math.sin(i * math.tau / 3), 0)
        bodies.append(block(f"planet{i}", 1, centre, 1e-3))
        joints.append(pin(f"pin{i}", "carrier", f"planet{i}", centre, friction=friction))
        for body, teeth in (("sun", 1), ("ground", -3)):
            mesh = pair(mbd.Gear, centre, teeth, 1, backlash=1e-4)
            joints.append(mesh.replace(name=f"{body}{i}", bodies=(body, f"planet{i}")))
    model = mbd.Model(bodies=bodies, joints=joints, forces=[mbd.Effort(joint="out", effort=load)])
    result = run(model, analysis="static")
    assert [result[f"pin{i}.force"][-1] for i in range(3)] == approx([40 / 0.04 / 3] * 3)
    assert result["in.force"][-1] == approx(0, abs=1e-6)


def test_the_verdict_tells_of_wheels_that_are_pushed_out_of_mesh():
    assert "out of mesh" in run(on_slide(spur(), 8, effort=0), 0.05).surprises[0]


def test_a_helical_gear_that_is_free_to_slide_screws_itself_along():
    model = shafts(spur(helix_angle=0.3), 8, drive=STILL)
    sleeve = mbd.Cylindrical("out", bodies=("ground", "b"), point=(0.06, 0, 0), axis=Z)
    result = run(
        model.replace(
            joints=[model.joints[0], sleeve, model.joints[2]], forces=[mbd.Torque(body="b", vector=Z)]
        )
    )
    lead = -0.04 / math.tan(0.3)
    assert result["out.acceleration.slide"][-1] == approx(lead / (4e-3 + lead**2))
    assert result.energy_error < 1e-9


def test_a_belt_pulls_a_sprung_pulley_in():
    model = on_slide(pair(mbd.Belt, (0.3, 0, 0), 0.04, 0.04, pretension=50), 8, effort="-1e5 * x")
    assert run(model, analysis="static")["way.position"][-1] == approx(-200 / 1e5)
    result = run(model, tolerance=1e-9)
    assert result["way.position"][-1] == approx(-200 / 1e5 * (1 - math.cos(math.sqrt(5e4) * 0.01)))
    assert result.energy_error < 1e-7


def test_a_driven_arm_bears_the_separating_force():
    result = run(on_slide(spur(), 8, effort=0).with_joint("way", drive=mbd.Drive(velocity=1e-9)))
    assert result["way.effort"][-1] == approx(-200 * TAN)


@pytest.mark.slow
def test_a_flank_whose_load_fades_away_lets_go():
    """In this train a load passes zero so gently that a flank pulls within the solver's tolerance."""
    centres, rub = [(0.05 * i, 0, 0) for i in range(8)], mbd.Friction(static=0.1, radius=0.005)
    joints = [pin(f"p{i}", "ground", f"b{i}", centre, friction=rub) for i, centre in enumerate(centres)]
    joints[0] = joints[0].replace(drive=mbd.Drive(position="3 * (1 - cos(8 * t))"))
    for i in range(7):
        mesh = pair(mbd.Gear, centres[i + 1], 1, 1, point=centres[i], backlash=2e-4)
        joints.append(mesh.replace(name=f"g{i}", bodies=(f"b{i}", f"b{i + 1}")))
    bodies = [block(f"b{i}", 1, centre, 1e-3) for i, centre in enumerate(centres)]
    load = mbd.Effort(joint="p7", effort="6 * sin(11 * t)")
    result = mbd.simulate(mbd.Model(bodies=bodies, joints=joints, forces=[load]))
    assert abs(result["p7.position"] + result["p0.position"]).max() == approx(7 * 1e-4 / 0.025)
