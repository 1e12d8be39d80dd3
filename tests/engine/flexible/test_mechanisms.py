"""Flexible bars with stops, friction, contacts, cables, gears and switches, against beam theory."""

import math

import numpy as np
import pytest
from flexible_cases import (
    AREA,
    DENSITY,
    LENGTH,
    MIDDLE,
    MODULUS,
    ORIGIN,
    RIGIDITY,
    THICKNESS,
    TIP,
    WIDTH,
    X,
    Y,
    Z,
    bar,
    cantilever,
    flexible,
    hinged_bar,
    pinned_bar,
    slider_crank,
)

import freecad_mbd as mbd
from freecad_mbd.engine.system import System

STIFFNESS, MASS = 3 * RIGIDITY / LENGTH**3, DENSITY * AREA * LENGTH
EULER = math.pi**2 * RIGIDITY / LENGTH**2
LOAD = mbd.Force("load", body="bar", point=TIP, vector=(0, -100, 0))
GRAVITY = (0, -9.81, 0)
BOTH = pytest.mark.parametrize("analysis", ["dynamic", "static"])

pytestmark = pytest.mark.slow


def with_ram(model, **joint):
    """A ram that slides across the tip, and is tied to it."""
    lift = mbd.Prismatic("lift", bodies=("ground", "ram"), point=TIP, axis=Y, **joint)
    nose = mbd.PointOnPlane("nose", bodies=("ram", "bar"), point=TIP, axis=Y)
    return model.replace(
        bodies=[bar(), mbd.Body("ram", mass=0.1, com=TIP)], joints=[*model.joints, lift, nose]
    )


def floor(gap, **more):
    return mbd.PointPlane("floor", body="bar", point=TIP, plane_point=(0, -gap, 0), plane_normal=Y, **more)


@BOTH
@pytest.mark.parametrize("joint", [{"limits": mbd.Limits(min=0.0)}, {"friction": mbd.Friction(effort=50)}])
def test_a_stop_or_friction_clamps_a_hinge(analysis, joint):
    result = mbd.simulate(hinged_bar([LOAD], **joint), end=0.02, analysis=analysis)
    assert result["tip.y"] == pytest.approx(-100 / STIFFNESS, rel=5e-3)


def test_a_bent_bar_breaks_away_at_the_friction_torque():
    model = hinged_bar([LOAD.replace(vector=Y, magnitude="100 * time")], friction=mbd.Friction(effort=20))
    (event,) = mbd.simulate(model, end=0.52).events
    assert event.time == pytest.approx(20 / (100 * LENGTH), rel=1e-2)


@BOTH
@pytest.mark.parametrize("gap", [0.0, 2e-3])
def test_a_tip_starts_on_the_prop_that_it_would_bend_past(analysis, gap):
    result = mbd.simulate(cantilever([LOAD]).replace(contacts=[floor(gap)]), end=0.02, analysis=analysis)
    assert result["floor.gap"] == pytest.approx(0, abs=1e-9)
    assert result["floor.normal"] == pytest.approx(100 - STIFFNESS * gap, rel=2e-3)
    assert not result.warnings


def test_a_tip_starts_on_the_stop_that_it_would_bend_past():
    result = mbd.simulate(with_ram(cantilever([LOAD]), limits=mbd.Limits(min=-2e-3)), end=0.02)
    assert result["lift.stop"] == pytest.approx(100 - STIFFNESS * 2e-3, rel=2e-3)
    assert not result.warnings


def test_a_bar_that_lies_on_a_prop_starts_at_rest_there():
    result = mbd.simulate(hinged_bar([LOAD.replace(point=MIDDLE)]).replace(contacts=[floor(0.0)]), end=0.02)
    assert result["middle.y"] == pytest.approx(-100 * LENGTH**3 / (48 * RIGIDITY), rel=5e-3)
    assert result["floor.normal"] == pytest.approx(50, rel=1e-3)
    assert result["bar.deflection"] == pytest.approx(100 * LENGTH**3 / (48 * RIGIDITY), rel=1e-2)


@BOTH
def test_a_weight_on_a_cable_starts_at_rest(analysis):
    hook = (LENGTH, -0.3, 0)
    rope = mbd.Cable(
        "rope", route=[mbd.Waypoint(body="bar", point=TIP), mbd.Waypoint(body="weight", point=hook)]
    )
    model = cantilever()
    model = model.replace(
        forces=[rope],
        bodies=[bar(), mbd.Body("weight", mass=5, com=hook)],
        joints=[*model.joints, mbd.Prismatic("guide", bodies=("ground", "weight"), point=hook, axis=Y)],
        gravity=GRAVITY,
    )
    result = mbd.simulate(model, end=0.05, analysis=analysis)
    assert result["tip.y"] == pytest.approx(-9.81 * (5 + 3 / 8 * MASS) / STIFFNESS, rel=5e-3)


def test_a_payload_that_is_picked_up_bends_it_twice_as_far():
    payload = mbd.Payload("load", body="bar", point=TIP, mass=5, switch=mbd.Switch(on=0.01))
    y = mbd.simulate(cantilever([payload], damping=0).replace(gravity=GRAVITY), end=0.07)["tip.y"]
    assert y[0] - y.min() == pytest.approx(2 * 5 * 9.81 / STIFFNESS, rel=1e-2)


def test_a_latch_takes_over_the_load_that_bent_it():
    latch = mbd.Fixed("latch", bodies=("ground", "bar"), point=TIP, switch=mbd.Switch(on=0.01))
    model = cantilever([LOAD.replace(switch=mbd.Switch(off=0.02))])
    result = mbd.simulate(model.replace(joints=[*model.joints, latch]), end=0.05)
    assert result["tip.y"] == pytest.approx(-100 / STIFFNESS, rel=5e-3)
    assert result["latch.force"][-1] == pytest.approx(100, rel=1e-4)


@BOTH
def test_a_drive_bends_a_clamped_bar(analysis):
    model = with_ram(cantilever(), drive=mbd.Drive(position="0.001 * (1 - cos(pi * time))"))
    result = mbd.simulate(model, end=1, step=0.25, analysis=analysis)
    assert result["lift.effort"][-1] == pytest.approx(0.002 * STIFFNESS, rel=5e-3)


@pytest.mark.parametrize("kind", [mbd.Gear, mbd.Belt])
def test_a_shaft_winds_up_behind_its_wheel(kind):
    centre = (LENGTH, 0.1, 0)
    model = mbd.Model(
        bodies=[bar(), mbd.Body("wheel", mass=1, com=centre, inertia=1e-3 * np.eye(3))],
        joints=[
            mbd.Revolute("in", bodies=("ground", "bar"), point=ORIGIN, axis=X, drive=mbd.Drive(velocity=10)),
            mbd.PointOnLine("far", bodies=("ground", "bar"), point=TIP, axis=X),
            mbd.Revolute("out", bodies=("ground", "wheel"), point=centre, axis=X),
            kind(
                "mesh",
                bodies=("bar", "wheel"),
                point=TIP,
                axis=X,
                point2=centre,
                axis2=X,
                radius=0.025,
                radius2=0.075,
            ),
        ],
        forces=[mbd.Effort("brake", joint="out", effort=30)],
    )
    rigid, wound = (mbd.simulate(own, end=0.7) for own in (model, model.replace(flexible=[flexible()])))
    # Saint-Venant's factor for sides of 2 to 1. Two cells across make the mesh 3 % too stiff in torsion.
    twist = 10 * LENGTH / (MODULUS / 2.6 * 0.229 * WIDTH * THICKNESS**3)
    assert wound["out.position"] - rigid["out.position"] == pytest.approx(twist / 3, rel=0.04)
    assert wound["in.effort"] == pytest.approx(rigid["in.effort"], rel=1e-4)


def test_a_flexible_coupler_keeps_a_parallelogram_through_its_change_point():
    corners = {"A": ORIGIN, "B": (0, 0.2, 0), "C": (LENGTH, 0.2, 0), "D": TIP}
    ends = {
        "A": ("ground", "crank"),
        "B": ("crank", "bar"),
        "C": ("bar", "rocker"),
        "D": ("ground", "rocker"),
    }
    model = mbd.Model(
        bodies=[
            mbd.Body("crank", mass=0),
            bar(corners["B"]),
            mbd.Body("rocker", mass=0.3, com=(LENGTH, 0.1, 0)),
        ],
        joints=[mbd.Revolute(name, bodies=ends[name], point=corners[name], axis=Z) for name in corners],
        flexible=[flexible(corners["B"])],
    )
    result = mbd.simulate(model.with_joint("A", drive=mbd.Drive(velocity=5)), end=0.6)
    assert result["D.position"][-1] == pytest.approx(3.0, abs=1e-3)


def shaft(speed, inertia=0.0):
    """Turning about its length, on a bearing at each end that lets it tilt. A flywheel is at the far end."""
    return mbd.Model(
        bodies=[
            bar(),
            mbd.Body("hub", mass=0),
            mbd.Body("wheel", mass=1e-6, com=TIP, inertia=np.diag([inertia, inertia / 2, inertia / 2])),
        ],
        joints=[
            mbd.Revolute(
                "in", bodies=("ground", "hub"), point=ORIGIN, axis=X, drive=mbd.Drive(velocity=speed)
            ),
            mbd.Universal("cross", bodies=("hub", "bar"), point=ORIGIN, axis=Y, axis2=Z),
            mbd.PointOnLine("far", bodies=("ground", "bar"), point=TIP, axis=X),
            mbd.Fixed("key", bodies=("bar", "wheel"), point=TIP),
        ],
        probes=[mbd.Probe("middle", body="bar", point=MIDDLE)],
        flexible=[flexible()],
    )


@pytest.mark.parametrize("has_loose_part", [False, True])
def test_a_drive_feels_the_inertia_beyond_a_flexible_shaft(has_loose_part):
    model = shaft(10, inertia=0.08)
    if has_loose_part:
        pivot = mbd.Revolute("pivot", bodies=("wheel", "idler"), point=TIP, axis=X)
        idler = mbd.Body("idler", mass=1, com=TIP, inertia=np.eye(3))
        model = model.replace(bodies=[*model.bodies, idler], joints=[*model.joints, pivot])
    inertia = mbd.simulate(model, end=0.01)["in.inertia"]
    assert inertia == pytest.approx(0.08 + MASS * (WIDTH**2 + THICKNESS**2) / 12, rel=1e-6)


def test_the_sag_of_a_turning_shaft_does_not_ring():
    """Its stiffness across its width is four times that across its thickness."""
    result = mbd.simulate(shaft(20).replace(gravity=GRAVITY), end=0.03)
    sag, angle = 5 * 9.81 * MASS * LENGTH**3 / (384 * RIGIDITY), 20 * result.time
    assert result["middle.y"] == pytest.approx(-sag * (np.cos(angle) ** 2 + np.sin(angle) ** 2 / 4), rel=5e-3)
    assert result["middle.z"] == pytest.approx(-0.75 * sag * np.cos(angle) * np.sin(angle), abs=2e-3 * sag)


def test_a_weight_that_hits_the_tip_bends_it_by_its_momentum():
    start = (LENGTH, 0.011, 0)
    model = cantilever()
    model = model.replace(
        bodies=[bar(), mbd.Body("ball", mass=5, com=start, velocity=(0, -0.3, 0))],
        joints=[*model.joints, mbd.Prismatic("guide", bodies=("ground", "ball"), point=start, axis=Y)],
        contacts=[
            mbd.SphereSphere(
                "hit", body="ball", other="bar", point=start, radius=0.005, point2=TIP, radius2=0.005
            )
        ],
    )
    lowest = -5 * 0.3 / math.sqrt((5 + 33 / 140 * MASS) * STIFFNESS)
    assert mbd.simulate(model, end=0.04)["tip.y"].min() == pytest.approx(lowest, rel=1e-2)


def test_a_rod_that_a_drive_tears_at_a_stop_is_told_of():
    model = slider_crank().with_joint("rail", limits=mbd.Limits(min=-0.05))
    assert any("a strain of" in text for text in mbd.simulate(model, end=0.006).surprises)


def thrust(magnitude):
    return [mbd.Force("thrust", body="bar", point=TIP, vector=(-1, 0, 0), magnitude=magnitude)]


@BOTH
@pytest.mark.parametrize(("column", "critical"), [(pinned_bar, EULER), (cantilever, EULER / 4)])
@pytest.mark.parametrize("share", [0.85, 0.95])
def test_the_verdict_tells_of_buckling(analysis, column, critical, share):
    result = mbd.simulate(column(thrust(share * critical)), end=1e-3, analysis=analysis)
    assert any("buckling load" in text for text in result.surprises) == (share > 0.9)


@pytest.mark.parametrize("column", [pinned_bar, cantilever])
def test_a_column_that_stays_straight_beyond_its_buckling_load_fails_the_run(column):
    with pytest.raises(mbd.SolveError, match="'bar' is beyond its buckling load"):
        mbd.simulate(column(thrust(f"{1.5 * EULER} * time")), end=1)


def test_a_column_that_collapses_fails_the_run():
    with pytest.raises(mbd.SolveError, match=r"'bar' deflects by .* means nothing"):
        mbd.simulate(cantilever(thrust(0.3 * EULER)), end=1e-3, analysis="static")


def test_a_static_column_bows_out_for_as_long_as_it_is_beyond_eulers_load():
    model = pinned_bar(thrust(f"{1.02 * EULER} * sin(pi * time)"))
    with pytest.raises(mbd.SolveError, match="buckling load") as failure:  # since how far it bows is rough
        mbd.simulate(model, end=1, step=0.01, analysis="static")
    result = failure.value.result
    onset = math.asin(1 / 1.02) / math.pi
    assert result.time[abs(result["middle.y"]) > 1e-4][[0, -1]] == pytest.approx([onset, 1 - onset], abs=0.01)


def pressed_slider_crank(friction=None):
    gas = mbd.Force("gas", body="slider", point=(0.5, 0, 0), vector=(-1000, 0, 0))
    return slider_crank(friction).replace(forces=[gas], gravity=GRAVITY, analysis="static")


def test_a_static_sweep_gives_the_rigid_torque_in_few_evaluations(monkeypatch):
    model, calls, run = pressed_slider_crank(), [], System.run
    rigid = mbd.simulate(model.replace(flexible=()), end=0.02, step=2e-4)["main.effort"]
    monkeypatch.setattr(System, "run", lambda system, command: calls.append(command) or run(system, command))
    assert mbd.simulate(model, end=0.02, step=2e-4)["main.effort"] == pytest.approx(rigid, abs=0.01)
    assert len(calls) < 100 * len(rigid)  # one stiffness alone takes 36


def test_the_efforts_to_move_it_are_those_of_pins_that_slide():
    model = mbd.set_joints(pressed_slider_crank(mbd.Friction(static=0.1, radius=0.01)), {"main": 1.0})
    bent, rigid = (mbd.simulate(own, end=4e-3, step=1e-3) for own in (model, model.replace(flexible=())))
    for channel in ("main.effort", "main.effort_forward", "main.effort_backward"):
        assert bent[channel] == pytest.approx(rigid[channel], rel=1e-4)
    assert not bent.warnings


def test_a_cancelled_run_keeps_its_stress():
    with pytest.raises(mbd.Cancelled) as caught:
        mbd.simulate(slider_crank(), end=5, progress=lambda share, text: text == "Solving" and share > 0.002)
    result = caught.value.result
    assert result["bar.stress"][-1] == pytest.approx(result.flexible["bar"].stresses(-1).max(), rel=1e-4)
