"""Which spins are idle."""

import pytest
from analysis.mobility import linkages as make
from analysis.mobility.linkages import X, Z, ball, build, fixed, pin

import freecad_mbd as mbd
from freecad_mbd.analysis.mobility import undriven_freedoms

CRANK = pin("A", "ground", "crank", (0, 0.3))
SLIDE, SLEEVE = mbd.Prismatic, mbd.Cylindrical


def strut(kind):
    middle = (
        fixed("M", "barrel", "ram", (1, 0)) if kind is None else pin("M", "barrel", "ram", (1, 0), X, kind)
    )
    return build(CRANK, ball("B", "crank", "barrel", (0.3, 0)), middle, ball("C", "ram", "ground", (2, 0)))


def loose_pin():
    a, b, c, d = make.four_bar_joints()
    return build(
        a, pin("B1", "crank", "pin", (*b.point[:2], 0.1)), pin("B2", "pin", "coupler", b.point), c, d
    )


def massless(model):
    return model.replace(bodies=[mbd.Body(body.name, mass=0, com=(5, 6, 7)) for body in model.bodies])


# The DOF, and the parts of each idle spin.
CASES = {
    "rod": (make.rod(), 1, [["rod"]]),
    "slightly bent rod": (make.rod((0.02, 0, 0.8)), 1, [["rod"]]),
    "massless rod": (massless(make.rod()), 1, [["rod"]]),
    "door": (make.rod((0.4, 0, 0.8)), 1, []),
    "rod of two parts": (strut(None), 1, [["barrel", "ram"]]),
    "strut with a slider": (strut(SLIDE), 2, [["barrel", "ram"]]),
    "strut with a cylindrical joint": (strut(SLEEVE), 3, [["barrel"], ["ram"]]),
    "loose pin": (loose_pin(), 2, [["pin"]]),
    "massless loose pin": (massless(loose_pin()), 2, [["pin"]]),
    "pendulum on a loose pin": (
        build(pin("A", "ground", "pin", (0, 0)), pin("B", "pin", "bob", (0, 0)), coms={"bob": (1, 0, 0)}),
        2,
        [],  # neither joint alone holds the bob
    ),
    "piston rod": (
        build(
            CRANK,
            ball("B", "crank", "piston", (0.3, 0)),
            pin("C", "barrel", "piston", (1, 0), X, SLEEVE),
            pin("D", "ground", "barrel", (2, 0)),
        ),
        2,
        [["piston"]],
    ),
    "hanging rod": (
        build(ball("A", "ground", "rod", (0, 0)), ball("B", "rod", "bob", (1, 1)), coms={"bob": (2, 1, 0)}),
        6,
        [["rod"]],
    ),
    "wheel": (build(pin("A", "ground", "wheel", (0, 0))), 1, []),
    "spherical pendulum": (build(ball("A", "ground", "bob", (0, 0)), coms={"bob": (0, 0, -1)}), 3, []),
    "shaft in two bearing blocks": (
        build(
            fixed("F1", "ground", "block1", (0, -1)),
            fixed("F2", "ground", "block2", (1, -1)),
            ball("A", "block1", "shaft", (0, 0)),
            pin("B", "block2", "shaft", (1, 0), X, SLEEVE),
        ),
        1,
        [],
    ),
    "rod with a universal joint": (
        build(
            mbd.Universal("A", bodies=("ground", "rod"), point=(0, 0, 0), axis=Z, axis2=X),
            ball("B", "rod", "bob", (0, 0, -1)),  # in line with the first axis only as drawn
        ),
        5,
        [],
    ),
    "nut": (
        build(
            pin("A", "ground", "nut", (0, 0), Z, mbd.Screw, lead=0.01),
            pin("B", "nut", "arm", (0, 0), Z, SLEEVE),
        ),
        3,
        [],
    ),
}


@pytest.mark.parametrize("place", [(1, 0, 0), (1e-4, 1, 1e3), (100, 2, 1e3)])
@pytest.mark.parametrize("name", CASES)
def test_idle_spins(name, place):
    model, dof, spins = CASES[name]
    model = make.moved(model, *place)
    found = mbd.mobility(model)
    assert (found.dof, len(found.freedoms), found.idle) == (dof, dof, len(spins))
    assert sorted(freedom.parts for freedom in found.freedoms if freedom.idle) == spins
    assert len(undriven_freedoms(model)) == dof - len(spins)


def test_a_driven_spin_has_a_purpose():
    assert mbd.mobility(make.driven(loose_pin(), "B1")).idle == 0
    assert not undriven_freedoms(make.driven(strut(SLEEVE), "M", freedom="slide"))
