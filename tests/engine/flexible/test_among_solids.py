"""A flexible rod drives a slider that pushes a block. Simple contacts take another route to the same."""

import math

import pytest
from flexible_cases import AREA, LENGTH, THICKNESS, WIDTH, slider_crank
from solid_cases import block

import freecad_mbd as mbd

pytestmark = pytest.mark.slow
G, FRICTION, MASS, SIDE = 9.81, 0.3, 5.0, 0.04


def pusher(speed, gap=0.0, by_solids=True, **settings):
    """From outer dead centre, so the slider pushes the block towards the crank, beside the rod."""
    model, size = slider_crank(**settings), (SIDE,) * 3
    at = (0.5 - SIDE - gap, 0.06, 0)
    load, solid = block("block", size, at, MASS / SIDE**3)
    rough = mbd.Friction(static=FRICTION)
    main = model.joint("main").replace(drive=mbd.Drive(velocity=speed))
    model = model.replace(
        bodies=[*model.bodies, load], joints=[main, *model.joints[1:]], gravity=(0, 0, -G), end_time=2 / speed
    )
    if not by_solids:
        floor = {"plane_point": (0, 0, -SIDE / 2), "plane_normal": (0, 0, 1), "friction": rough}
        face = {"other": "slider", "plane_point": (0.5 - SIDE / 2, 0, 0), "plane_normal": (-1, 0, 0)}
        return model.replace(
            contacts=[
                mbd.BoxPlane(name, body="block", point=at, size=size, **plane)
                for name, plane in (("rests", floor), ("pushed", face))
            ]
        )

    def box(name, body, size, at):
        return mbd.Solid(name, body=body, shape=mbd.Shape.box(*size), placement=mbd.Move(shift=at))

    solids = [
        solid,
        box("floor", "ground", (1, 0.06, 0.01), (0.3, 0.06, -SIDE / 2 - 0.005)),
        box("slider", "slider", (SIDE, 0.2, 0.03), (0.5, 0, 0)),
        box("bar", "bar", (LENGTH, THICKNESS, WIDTH), (0.1 + LENGTH / 2, 0, 0)),
    ]
    collisions = [mbd.Collision(), mbd.Collision("rough", solids=("block", "floor"), friction=rough)]
    return model.replace(solids=solids, collisions=collisions)


def test_a_rod_that_strikes_a_block_is_stressed_as_with_simple_contacts():
    simple, solid = (mbd.simulate(pusher(100, 0.01, by_solids), end=0.012) for by_solids in (False, True))
    for channel in ("bar.stress", "bar.deflection", "main.effort", "block.x"):
        peak = abs(simple[channel]).max()
        assert solid[channel] == pytest.approx(simple[channel], abs=0.005 * peak), channel
    assert solid.summary.of("bar.stress").max == pytest.approx(simple.summary.of("bar.stress").max, rel=2e-3)
    assert solid.summary.of("block_slider.normal").max > 0


def test_a_slow_rod_bears_the_friction_of_the_block():
    result = mbd.simulate(pusher(0.5), end=math.pi)  # to where the crank is square to the rail
    slope = 0.1 / math.sqrt(LENGTH**2 - 0.1**2)
    pull = FRICTION * MASS * G - (MASS + 0.5) * 0.1 * slope * 0.5**2
    assert [event.what for event in result.events] == ["touches", "breaks away"]
    assert abs(result["wrist.force.x"][-1]) == pytest.approx(pull, rel=2e-3)
    axial = result.flexible["bar"].stress_tensor_at((0.3, 0, 0))[-1, 0, 0]
    assert axial == pytest.approx(pull / math.cos(math.asin(0.1 / LENGTH)) / AREA, rel=0.02)


def test_a_solid_that_meets_the_rod_itself_ends_the_run():
    model = pusher(100, 0.01)
    post = mbd.Solid("post", body="ground", shape=mbd.Shape.box(0.02, 0.02, 0.02))
    post = post.replace(placement=mbd.Move(shift=(0.2, -0.05, 0)))
    main = model.joint("main").replace(drive=mbd.Drive(velocity=-100))
    with pytest.raises(mbd.SolveError, match=r"At 0\.00\d+ s 'ground' touches 'bar'.*only at fixed places"):
        mbd.simulate(model.replace(solids=[*model.solids, post], joints=[main, *model.joints[1:]]))


def test_a_contact_on_the_rod_is_refused():
    model = pusher(100).replace(contacts=[mbd.SolidContact("rub", body="bar", other="block")])
    with pytest.raises(mbd.InputError, match="'rub' travels over it"):
        mbd.simulate(model)


def test_in_statics_the_rod_holds_a_block_that_is_pressed_on_the_slider():
    press = mbd.Force("press", body="block", point=(0.5 - SIDE, 0.06, 0), vector=(100, 0, 0))
    model = pusher(1.0).replace(forces=[press], collisions=[mbd.Collision()])
    main = model.joint("main").replace(drive=mbd.Drive(position=0))
    result = mbd.simulate(model.replace(joints=[main, *model.joints[1:]]), 1, 1, analysis="static")
    assert result.flexible["bar"].stress_at((0.3, 0.005, 0))[-1] == pytest.approx(100 / AREA, rel=0.01)


def test_a_stepped_run_agrees_with_a_whole_one(tmp_path):
    model = pusher(100, 0.01)
    simulation = mbd.Simulation(model)
    for _ in range(6):
        simulation.step(1e-3)
    whole = mbd.simulate(model, end=6e-3)
    assert simulation["bar.stress"] == pytest.approx(whole["bar.stress"][-1], abs=3e6)  # of 545 MPa
    simulation.result().save(tmp_path / "run.npz")
    assert mbd.Result.load(tmp_path / "run.npz")["bar.stress"].max() > 1e7


def test_samples_within_long_steps_bear_the_friction_of_a_block_on_simple_contacts():
    result = mbd.simulate(pusher(0.5, by_solids=False), end=3, step=0.1)
    pull = FRICTION * MASS * G - (MASS + 0.5) * result["block.ax"]
    assert abs(result["wrist.force.x"][1:]) == pytest.approx(pull[1:], rel=2e-3)
