"""Solids that rest on each other."""

import math

from analysis.statics.resting import ORIGIN, G, X, ball, brick, eccentric_cam, rough, tilted_gravity

import freecad_mbd as mbd
from freecad_mbd.model.bodies import Move

LYING = {"axis": X, "angle": math.pi / 2}  # turns a shape's z onto -y


def solid(name, shape, at=ORIGIN, body=None, **turn):
    return mbd.Solid(name, body=body or name, shape=shape, placement=Move(shift=at, **turn))


def table(size=0.3):
    return solid("table", mbd.Shape.box(size, size, 0.02), (0, 0, -0.01), "ground")


def scene(bodies, solids, friction=0.5, slope=0.0, heading=0.0, **rest):
    collisions = [mbd.Collision(friction=rough(friction))]
    gravity = tilted_gravity(slope, heading)
    return mbd.Model(bodies=bodies, solids=solids, collisions=collisions, gravity=gravity, **rest)


def box_on_table(slope=0.0, friction=0.5, size=(0.04, 0.04, 0.02), lift=0.0, x=0.0):
    centre = (x, 0, size[2] / 2 + lift)
    return scene(
        [brick("block", size, centre)],
        [table(), solid("block", mbd.Shape.box(*size), centre)],
        friction,
        slope,
    )


def stack(count, slope=0.0):
    centres = {f"cube{i}": (0, 0, 0.02 + 0.04 * i) for i in range(count)}
    cube = mbd.Shape.box(0.04, 0.04, 0.04)
    bodies = [brick(name, (0.04,) * 3, centre) for name, centre in centres.items()]
    return scene(bodies, [table(), *(solid(name, cube, at) for name, at in centres.items())], slope=slope)


def can_on_table(slope, heading):
    centre = (0, 0, 0.05)
    solids = [table(), solid("can", mbd.Shape.cylinder(0.01, 0.1), centre)]
    return scene([brick("can", (0.02, 0.02, 0.1), centre)], solids, 0.5, slope, heading)


def ball_in_bowl(friction, degrees=0.0):
    angle = math.radians(degrees)
    centre = (0.09 * math.sin(angle), 0, -0.09 * math.cos(angle))
    bowl = mbd.Shape.revolved([(0, -0.11), (0.11, -0.11), (0.11, 0), (0.1, 0, -math.pi / 2), (0, -0.1)])
    solids = [solid("bowl", bowl, body="ground"), solid("ball", mbd.Shape.sphere(0.01), centre)]
    return scene([ball(0.01, centre)], solids, friction)


def solid_cam(friction):
    model = eccentric_cam()
    solids = [
        solid("cam", mbd.Shape.cylinder(0.03, 0.02), (0.005, 0, 0), **LYING),
        solid("follower", mbd.Shape.cylinder(0.01, 0.01), model.body("follower").com, **LYING),
    ]
    return scene(model.bodies, solids, friction, joints=model.joints)


def leaning_ladder(friction):
    """A rod of 1 m with ball ends, at 60 degrees, on a rough floor and a smooth wall."""
    foot, top = (0.51, 0, 0.01), (0.01, 0, 0.01 + math.sqrt(0.75))
    end = mbd.Shape.sphere(0.01)
    wall = solid("wall", mbd.Shape.box(0.02, 0.4, 1.2), (-0.01, 0, 0.6), "ground")
    smooth = mbd.SolidContact("lean", body="ladder", solids=["top"], solids2=["wall"])
    plane = mbd.Planar("plane", bodies=("ground", "ladder"), point=foot, axis=(0, 1, 0))
    body = brick("ladder", (0.5, 0.1, 0.8), (0.26, 0, (foot[2] + top[2]) / 2))
    solids = [table(3.0), wall, solid("foot", end, foot, "ladder"), solid("top", end, top, "ladder")]
    model = scene([body], solids, friction, joints=[plane], contacts=[smooth])
    return model.replace(collisions=[model.collisions[0].replace(jointed=True)])


def peg_in_bore(offset, bore=0.01005):
    """Weightless, 10 mm thick and pushed lengthwise. The bore is 20 mm long, so it jams beyond 33.3 mm."""
    sleeve = mbd.Shape.revolved([(bore / 2, -0.01), (0.01, -0.01), (0.01, 0.01), (bore / 2, 0.01)])
    solids = [solid("sleeve", sleeve, body="ground"), solid("peg", mbd.Shape.cylinder(0.005, 0.03))]
    push = mbd.Force(body="peg", point=(offset, 0, 0), vector=(0, 0, -1), magnitude=G)
    return scene([brick("peg", (0.01, 0.01, 0.03), ORIGIN)], solids, 0.3, forces=[push]).replace(
        gravity=ORIGIN
    )


def pushed_block(drive, gap=0.0, **rail):
    """A smooth pusher on a rail, behind a block of 1 kg on a table with the coefficients 0.5 and 0.2."""
    model, start = box_on_table(), (-0.025 - gap, 0, 0.006)
    return model.replace(
        bodies=[*model.bodies, brick("pusher", (0.01,) * 3, start)],
        solids=[*model.solids, solid("pusher", mbd.Shape.box(0.01, 0.01, 0.01), start)],
        joints=[mbd.Prismatic("rail", bodies=("ground", "pusher"), point=start, axis=X, drive=drive, **rail)],
        contacts=[mbd.SolidContact("push", body="pusher", other="block")],
        collisions=[mbd.Collision(friction=mbd.Friction(static=0.5, kinetic=0.2))],
    )
