"""The freedoms that are left while the contacts that touch as drawn stay closed."""

import pytest
from analysis.mobility.linkages import Y, Z, build, pin

import freecad_mbd as mbd

FLOOR = {"body": "part", "plane_point": (0, 0, 0), "plane_normal": Y}


def on_floor(kind, scale=1.0, height=1.0, mass=1.0, **shape):
    body = mbd.Body("part", mass=mass, com=(0, scale * height, 0), velocity=(0, mass, 0))
    return mbd.Model(bodies=[body], contacts=[kind("floor", point=body.com, **FLOOR, **shape)], gravity=Y)


@pytest.mark.parametrize("size", [1e-4, 1.0, 100.0])
@pytest.mark.parametrize("mass", [0.0, 1e4])
def test_shapes_on_a_floor(size, mass):
    for dof, kind, shape in (
        (5, mbd.SpherePlane, {"radius": size, "friction": {"static": 0.5}}),
        (5, mbd.SpherePlane, {"radius": 1.001 * size, "compliance": {"stiffness": 1e5}}),
        (4, mbd.CylinderPlane, {"radius": size, "length": size, "axis": Z}),
        (3, mbd.CylinderPlane, {"radius": size, "length": 2 * size, "axis": Y}),
        (3, mbd.BoxPlane, {"size": (size, 2 * size, size)}),
    ):
        found = mbd.mobility(on_floor(kind, size, mass=mass, **shape))
        assert (found.dof, found.dof_with_contacts, found.closed_contacts) == (6, dof, ["floor"])


def test_an_open_contact_takes_nothing_and_is_not_mentioned():
    found = mbd.mobility(on_floor(mbd.SpherePlane, height=1.001, radius=1))
    assert (found.dof_with_contacts, found.closed_contacts) == (6, [])
    assert "contact" not in str(found)


def test_a_contact_that_the_joints_keep_closed_takes_nothing():
    wheel = build(pin("axle", "ground", "part", Y))
    rim = mbd.SpherePlane("floor", point=Y, radius=1, **FLOOR)
    assert mbd.mobility(wheel.replace(contacts=[rim])).dof_with_contacts == 1


def test_a_disc_in_a_drum_has_two():
    disc = build(pin("plane", "ground", "part", (0, -0.4), kind=mbd.Planar))
    drum = {"cylinder_point": (0, 0, 0), "cylinder_axis": Z, "cylinder_radius": 0.5, "inside": True}
    contact = mbd.CircleCylinder("drum", body="part", point=(0, -0.4, 0), axis=Z, radius=0.1, **drum)
    found = mbd.mobility(disc.replace(contacts=[contact]))
    assert found.to_json()["dof_with_contacts"] == 2
    assert str(found).startswith("3 degrees of freedom, 2 with its contacts closed, 0 redundant constraints")
    assert found.verdict.endswith("While the contact 'drum' stays closed, it has 2 degrees of freedom.")
