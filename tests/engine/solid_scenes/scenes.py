"""Seeded scenes of FreeCAD solids with joints. Some have a twin with simple contacts in their place."""

import math
from typing import NamedTuple

import FreeCAD as App
import numpy as np
import Part
from scipy.spatial.transform import Rotation
from solid_cad_cases import PILED, drawn, made
from solid_cases import MM, G, scene, slope

import freecad_mbd as mbd
from freecad_mbd.examples.machine_parts import block, hexagon, rod
from freecad_mbd.spatial.transforms import displacement

X, Y, Z, ORIGIN = (1, 0, 0), (0, 1, 0), (0, 0, 1), (0, 0, 0)


class Scene(NamedTuple):
    model: mbd.Model
    twin: mbd.Model | None = None


def shifted(x=0.0, y=0.0, z=0.0):
    return displacement(ORIGIN, shift=np.array([x, y, z]) * MM)


def at(x=0.0, y=0.0, z=0.0):
    return x * MM, y * MM, z * MM


def ellipse(major, minor, length):
    face = Part.Face(Part.Wire(Part.Ellipse(App.Vector(0, 0, -length / 2), major, minor).toShape()))
    return face.extrude(App.Vector(0, 0, length))


def random_part(rng):
    """It fits in a ball of 25 mm radius about its centre of mass."""
    a, b, c = rng.uniform(10, 26, 3).tolist()
    makers = [
        lambda: block(a, b, c),
        lambda: block(a, b, 0.2 + c / 30),
        lambda: rod(a, b),
        lambda: rod(a, b).cut(rod(0.7 * a, 2 * b)),
        lambda: Part.makeSphere(a / 2),
        lambda: Part.makeCone(a / 2, rng.choice([0, a / 5]), b),
        lambda: Part.makeTorus(a / 2, b / 7),
        lambda: (box := block(a, b, c)).makeFillet(min(a, b, c) / 4, box.Edges),
        lambda: (peg := rod(a, b)).makeChamfer(1, [edge for edge in peg.Edges if edge.isClosed()]),
        lambda: hexagon(a, b / 2),
        lambda: ellipse(a / 2 + 3, a / 3, b),
    ]
    choice = rng.integers(len(makers) + len(PILED))
    return drawn(makers[choice]()) if choice < len(makers) else made(PILED[choice - len(makers)])


def loose(rng, name, centre, **motion):
    part = random_part(rng)
    return part.body(name, part.centred_at(centre, Rotation.random(random_state=rng).as_rotvec()), **motion)


def law(rng, bounces=True):
    static = rng.choice([0, 0.1, 0.3, 0.6, 0.9], p=[0.05, 0.2, 0.35, 0.3, 0.1])
    friction = mbd.Friction(static=static, kinetic=static * rng.choice([1, 0.8])) if static else None
    return {"friction": friction, "restitution": rng.choice([0, 0, 0.3, 0.6]) if bounces else 0}


def pin_friction(rng):
    return mbd.Friction(static=rng.uniform(0.05, 0.3), radius=3 * MM) if rng.random() < 0.6 else None


def assembled(name, parts, fixed, end, contact_law, **more):
    return scene(parts, fixed, end, name=name, **more).replace(collisions=[mbd.Collision(**contact_law)])


def floor():
    return made("block", 2000, 2000, 20, -20).fixed("floor")


def tilting_tray(rng):
    """Parts fall into a tray, which a drive then tilts, or which hangs on a spring between stops."""
    parts = [made("open_box", 120, 60, 3).body("tray")]
    parts += [
        loose(rng, f"part{i}", at(55 * (i % 2) - 27, 55 * (i // 2) - 27, 30))
        for i in range(rng.integers(1, 4))
    ]
    hinge = mbd.Revolute(
        "hinge", bodies=("ground", "tray"), point=at(z=70), axis=Y, friction=pin_friction(rng)
    )
    if rng.random() < 0.5:
        hinge, forces = (
            hinge.replace(drive=mbd.Drive(position=f"{rng.uniform(0.1, 0.4)} * (1 - cos(4 * t))")),
            [],
        )
    else:
        hinge = hinge.replace(limits=mbd.Limits(min=-0.02, max=0.02))
        forces = [mbd.TorsionSpring(joint="hinge", stiffness=rng.uniform(0.01, 1), damping=0.02)]
    return Scene(assembled("tray", parts, [], 0.8, law(rng), joints=[hinge], forces=forces))


def hammer(rng):
    """A hinged arm with a head of any shape falls on a loose part."""
    arm = made("block", 100, 8, 4).body("arm", shifted(50, 0, 95))
    parts = [
        arm,
        loose(rng, "head", at(125, 0, 95)),
        loose(rng, "part", at(rng.uniform(60, 110), rng.uniform(-8, 8), 26)),
    ]
    joints = [
        mbd.Revolute("hinge", bodies=("ground", "arm"), point=at(z=95), axis=Y, friction=pin_friction(rng)),
        mbd.Fixed("weld", bodies=("arm", "head"), point=at(100, 0, 95)),
    ]
    return Scene(assembled("hammer", parts, [floor()], 0.8, law(rng), joints=joints))


def sweeper(rng):
    """The coupler of a driven four-bar, with redundant pins, carries a paddle through loose parts."""
    crank, reach, height = rng.uniform(20, 35), 100.0, 70.0
    corners = [at(0, 0, height), at(0, crank, height), at(reach, 70, height), at(reach, 0, height)]
    link = made("block", 10, 10, 4)
    parts = [
        (link.body(name, shifted(*np.array(corners[i]) / MM))[0], None)
        for name, i in (("crank", 1), ("rocker", 2))
    ]
    parts.append(made("block", 6, 60, 40, rng.choice([0.05, 2.0])).body("paddle", shifted(50, 50)))
    parts += [loose(rng, f"part{i}", at(20, 25 + 52 * i, 26)) for i in range(rng.integers(1, 3))]
    chain = "ground", "crank", "paddle", "rocker", "ground"
    joints = [
        mbd.Revolute(f"pin{i}", bodies=chain[i : i + 2], point=corners[i], axis=Z, friction=pin_friction(rng))
        for i in range(4)
    ]
    joints[0] = joints[0].replace(drive=mbd.Drive(position=f"{rng.uniform(3, 8)} * t^2"))
    return Scene(assembled("sweeper", parts, [floor()], 0.8, law(rng), joints=joints))


def clamp(rng):
    """A sprung jaw on a rough guide pushes a part over the floor and against a wall."""
    parts = [made("block", 10, 80, 50, 0.5).body("jaw", shifted(-32)), loose(rng, "part", at(z=26))]
    rough = mbd.Friction(static=0.1, length=60 * MM) if rng.random() < 0.5 else None
    guide = mbd.Prismatic(
        "guide",
        bodies=("ground", "jaw"),
        point=at(-32, 0, 25),
        axis=X,
        friction=rough,
        limits=mbd.Limits(max=55 * MM),
    )
    spring = mbd.SpringDamper(
        bodies=("ground", "jaw"),
        points=(at(-200, 0, 25), at(-32, 0, 25)),
        stiffness=rng.uniform(30, 300),
        damping=rng.uniform(10, 40),
        rest_length=0.25,
    )
    fixed = [floor(), made("block", 10, 200, 60, 0).fixed("wall", shifted(35))]
    return Scene(assembled("clamp", parts, fixed, 0.8, law(rng), joints=[guide], forces=[spring]))


def cam(rng):
    """An eccentric disc lifts a flat follower, which may leave it."""
    radius, throw, width = rng.uniform(15, 25), rng.uniform(2, 8), 10.0
    disc = drawn(rod(2 * radius, width)).body("cam", shifted(z=-throw) @ displacement((math.pi / 2, 0, 0)))
    top = radius - throw
    follower = made("block", 60, 20, 5, 0).body("follower", shifted(z=top))
    drive = mbd.Drive(position=f"{rng.uniform(10, 100)} * t^2")
    joints = [
        mbd.Revolute(
            "shaft", bodies=("ground", "cam"), point=ORIGIN, axis=Y, drive=drive, friction=pin_friction(rng)
        ),
        mbd.Prismatic("guide", bodies=("ground", "follower"), point=at(z=top), axis=Z),
    ]
    spring = mbd.SpringDamper(
        bodies=("follower", "ground"), points=(at(z=top), at(z=top + 80)), stiffness=rng.uniform(5, 200)
    )
    contact_law = law(rng, bounces=False)
    model = assembled("cam", [disc, follower], [], 0.4, contact_law, joints=joints, forces=[spring])
    simple = mbd.CirclePlane(
        body="cam",
        other="follower",
        point=at(z=-throw),
        axis=Y,
        radius=radius * MM,
        plane_point=at(z=top),
        plane_normal=(0, 0, -1),
        **contact_law,
    )
    return Scene(model, model.replace(solids=[], collisions=[], contacts=[simple]))


def tethered(rng):
    """A ball or a box at the end of a chain of two links falls on a slope, and bounces, slides or sticks."""
    size, centre = rng.uniform(15, 30, 3), at(70, 0, rng.uniform(30, 50))
    turn, height = rng.uniform(-0.7, 0.7), 60.0
    link = made("block", 40, 6, 6).body("link", shifted(20, 0, height))[0], None
    is_ball, contact_law = rng.random() < 0.5, law(rng)
    part = drawn(Part.makeSphere(size[0] / 2) if is_ball else block(*size))
    parts = [link, part.body("part", part.centred_at(centre, (0, turn, 0)))]
    joints = [
        mbd.Revolute(
            "shoulder", bodies=("ground", "link"), point=at(z=height), axis=Y, friction=pin_friction(rng)
        ),
        mbd.Revolute(
            "elbow", bodies=("link", "part"), point=at(40, 0, height), axis=Y, friction=pin_friction(rng)
        ),
    ]
    model = assembled(
        "tethered", parts, [floor()], 0.3, contact_law, joints=joints, gravity=slope(rng.uniform(-20, 20))
    )
    plane = {"body": "part", "point": centre, "plane_point": ORIGIN, "plane_normal": Z, **contact_law}
    if is_ball:
        simple = mbd.SpherePlane(radius=size[0] * MM / 2, **plane)
    else:
        simple = mbd.BoxPlane(size=size * MM, x_axis=(math.cos(turn), 0, -math.sin(turn)), y_axis=Y, **plane)
    return Scene(model, model.replace(solids=[], collisions=[], contacts=[simple]))


def loose_pin(rng):
    """A link swings on a real pin with little or no play, from a carriage that a drive shakes."""
    play, length = rng.choice([0, 0.05, 0.2]), rng.uniform(30, 80)
    bar = block(length + 20, 20, 6).translate(App.Vector(length / 2, 0, 0)).cut(rod(10 + play, 20))
    stud = (
        rod(10, 6 + play).fuse([rod(16, 2, side * (4 + play / 2) - 1) for side in (-1, 1)]).removeSplitter()
    )
    upright = displacement((0, rng.uniform(0.3, 1.3), 0)) @ displacement((math.pi / 2, 0, 0))
    parts = [drawn(stud).body("pin", upright), drawn(bar).body("link", upright)]
    drive = mbd.Drive(position=f"{rng.uniform(0, 0.002)} * (1 - cos(20 * t))")
    joints = [mbd.Prismatic("rail", bodies=("ground", "pin"), point=ORIGIN, axis=X, drive=drive)]
    return Scene(
        assembled("loose pin", parts, [], 0.5, law(rng, bounces=False), joints=joints, gravity=(0, 0, -G))
    )


KINDS = tilting_tray, hammer, sweeper, clamp, cam, tethered, loose_pin


def random_scene(seed):
    return KINDS[seed % len(KINDS)](np.random.default_rng(seed))
