"""Parts that do not touch each other are solved apart, and each moves as it would alone."""

import numpy as np
import pytest
from engine.many_sites import FLOOR, MU, box
from mechanisms import G

import freecad_mbd as mbd

pytestmark = pytest.mark.slow


def test_boxes_slide_land_and_rest_each_by_itself():
    speeds, masses = (1.0, 2.0, 0.0, 1.5), (1.0, 1e3, 1e-3, 5.0)
    boxes = [box(i, mass=masses[i], velocity=(speeds[i], 0, 0)) for i in range(4)] + [box(4, lift=0.2)]
    bodies, contacts = zip(*boxes, strict=True)
    result = mbd.simulate(mbd.Model(bodies=bodies, contacts=contacts, gravity=(0, 0, -G)), end=0.6, step=0.05)
    for i, (speed, mass) in enumerate(zip(speeds, masses, strict=True)):
        sliding = np.minimum(result.time, speed / (MU * G))
        assert result[f"box{i}.x"] == pytest.approx(speed * sliding - MU * G * sliding**2 / 2, abs=1e-8)
        assert result[f"floor{i}.normal"] == pytest.approx(mass * G, rel=1e-8)
    (hit,) = (event for event in result.events if event.impulse)
    assert (hit.name, hit.impulse) == ("floor4", pytest.approx(np.sqrt(2 * G * 0.2)))


def test_islands_join_while_they_touch():
    """One ball pushes another, which has no friction on it, and a third stands by."""
    centres = [(0.25 * i, 0, 0.1) for i in (0, 1, 8)]
    bodies = [mbd.Body(f"ball{i}", mass=1, com=at, inertia=0.004 * np.eye(3)) for i, at in enumerate(centres)]
    floor = FLOOR | {"friction": None}
    contacts = [mbd.SpherePlane(body=body.name, point=body.com, radius=0.1, **floor) for body in bodies]
    contacts.append(
        mbd.SphereSphere(
            body="ball0", other="ball1", point=centres[0], radius=0.1, point2=centres[1], radius2=0.1
        )
    )
    push = mbd.Force(body="ball0", point=centres[0], vector=(2, 0, 0))
    model = mbd.Model(bodies=bodies, contacts=contacts, forces=[push], gravity=(0, 0, -G))
    result = mbd.simulate(model, end=1, step=0.5)
    assert [result[f"ball{i}.vx"][-1] for i in range(3)] == pytest.approx([1, 1, 0], abs=1e-8)


def test_a_level_blow_is_no_hit_of_the_floor():
    """Four boxes in a row run into each other at the height of their centres."""
    boxes = [box(i, mass=1 + 0.3 * i, velocity=(0, speed, 0)) for i, speed in enumerate((4, 0, 0, -1.5))]
    bodies, floors = zip(*boxes, strict=True)
    buffers = [
        mbd.SpherePlane(
            f"buffer{i}",
            body=f"box{i}",
            other=f"box{i + 1}",
            point=bodies[i].com,
            radius=0.05,
            plane_point=(0, 0.3 * i + 0.25, 0),
            plane_normal=(0, -1, 0),
        )
        for i in range(3)
    ]
    result = mbd.simulate(mbd.Model(bodies=bodies, contacts=[*floors, *buffers], gravity=(0, 0, -G)))
    assert sorted(event.name for event in result.events if event.what == "hits") == [b.name for b in buffers]
