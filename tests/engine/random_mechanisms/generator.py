"""Seeded random mechanisms with friction, stops and contacts, all valid at time zero."""

import math

import numpy as np
from engine.random_mechanisms.parts import Dice, X, Y, Z
from engine.random_mechanisms.shapes import Pose, touches
from mechanisms import DOWN, four_bar, moved, parallelogram, slider_crank

import freecad_mbd as mbd

UNMOVED = Pose(np.eye(3), np.zeros(3))
COMMON_JOINTS = (mbd.Revolute, mbd.Revolute, mbd.Prismatic, mbd.Cylindrical, mbd.Spherical)
OTHER_JOINTS = (mbd.Universal, mbd.Planar, mbd.Screw, mbd.PinSlot)


def massless(body):
    return mbd.Body(body.name, mass=0, com=body.com)


def slope(dice, planar=False):
    """The normal of a level or inclined floor."""
    tilt = dice.between(0, 0.6) if dice.chance(0.6) else 0
    return math.cos(tilt) * Y + math.sin(tilt) * (X if planar else dice.square_to(Y))


def with_gap(contact, gap):
    """The contact with its plane moved to leave that gap."""
    present = min(touch.gap[0] for touch in touches(contact, UNMOVED, UNMOVED))
    return contact.replace(plane_point=contact.plane_point + (present - gap) * np.array(contact.plane_normal))


def foot(dice, body, point, planar):
    """A point or sphere of a link, above a floor."""
    shape = {"radius": dice.length(0.05, 0.2)} if dice.chance(0.6) else {}
    kind, floor = mbd.SpherePlane if shape else mbd.PointPlane, slope(dice, planar)
    contact = kind(body=body, point=point, plane_point=point, plane_normal=floor, **shape, **dice.surfaces())
    return with_gap(contact, 0 if dice.chance(0.2) else dice.length(0.02, 0.5))


def chain(dice, planar, kinds):
    bodies, joints, point = [], [], np.zeros(3)
    for i in range(dice.one_of(1, 2) if dice.plain else dice.one_of(1, 2, 2, 3, 3, 4)):
        kind, span = dice.one_of(*kinds), dice.length(0.5, 1) * dice.direction(planar)
        axis = Z if planar and kind in (mbd.Revolute, mbd.Planar) else dice.direction(planar)
        pair = (bodies[-1].name if bodies else "ground", f"link{i}")
        joints.append(dice.joint(kind, f"joint{i}", pair[:: dice.one_of(1, 1, -1)], point, axis))
        motion = dice.throw(planar) if dice.chance(0.5) else {}
        bodies.append(dice.body(f"link{i}", point + dice.between(0.2, 0.8) * span, planar=planar, **motion))
        point = point + span
    if len(joints) > 1 and joints[0].dof + joints[1].dof <= (2 if planar else 4) and dice.chance(0.3):
        bodies[0] = massless(bodies[0])
    contacts = [foot(dice, bodies[-1].name, point, planar)] if dice.chance(0.4) else []
    if joints[0].dof == 1 and not contacts and dice.rarely(0.35):
        joints[0] = dice.driven(joints[0])
    return {"bodies": bodies, "joints": joints, "contacts": contacts, "forces": dice.loads(bodies, planar)}


def planar_chain(dice):
    others = () if dice.plain else (mbd.Revolute, mbd.PinSlot, mbd.Planar)
    return chain(dice, True, (mbd.Revolute, mbd.Revolute, mbd.Prismatic, *others))


def spatial_chain(dice):
    return chain(dice, False, COMMON_JOINTS + (() if dice.plain else OTHER_JOINTS))


def loop(dice, outline):
    """A planar loop whose first joint turns fully, with its parts drawn anew."""
    bodies = [dice.body(body.name, body.com, planar=True) for body in outline.bodies]
    if dice.chance(0.5):
        bodies[0] = bodies[0].replace(**dice.throw(planar=True))
    if dice.chance(0.25):
        bodies[1] = massless(bodies[1])
    is_driven = dice.rarely(0.3)
    stops = 0 if is_driven else 0.15
    joints = [dice.joint(type(j), j.name, j.bodies, j.point, j.axis, stops) for j in outline.joints]
    if is_driven:
        joints[0] = dice.driven(joints[0])
    contacts = [foot(dice, bodies[0].name, bodies[0].com, True)] if not is_driven and dice.chance(0.2) else []
    return {"bodies": bodies, "joints": joints, "contacts": contacts, "forces": dice.loads(bodies, True)}


def crank_rocker(dice):
    lengths = [dice.length(*span) for span in ((1, 1.2), (0.25, 0.45), (0.9, 1.2), (0.8, 1))]
    return loop(dice, four_bar(lengths, dice.between(0, math.tau)))


def crank_slider(dice):
    crank = dice.length(0.25, 0.5)
    return loop(dice, slider_crank(dice.between(0, math.tau), crank=crank, rod=dice.length(0.8, 1.5)))


def parallel_cranks(dice):
    """They may swing through the singular position in which all links are in line."""
    return loop(dice, parallelogram(dice.one_of(1, 2), dice.between(-2.8, -0.3), size=dice.size))


def solid(dice, name, normal, is_square):
    """A free body at the origin, and its contact with a floor. `is_square` stands or lays it on that."""
    first = dice.square_to(normal)
    axes = np.column_stack([normal, first, np.cross(normal, first)]) if is_square else dice.axes()
    radius, height = dice.length(0.2, 0.5), dice.length(0.3, 1)
    kind = dice.one_of(mbd.SpherePlane, mbd.BoxPlane, mbd.BoxPlane, mbd.CirclePlane, mbd.CylinderPlane)
    if kind is mbd.SpherePlane:
        shape, edges = {"radius": radius}, [radius * math.sqrt(2.4)] * 3
    elif kind is mbd.BoxPlane:
        edges = [dice.length(0.3, 1) for _ in range(3)]
        shape = {"size": edges, "x_axis": axes[:, 0], "y_axis": axes[:, 1]}
    else:
        axes = np.roll(axes, dice.plain or dice.one_of(0, 1), axis=1)
        shape = {"radius": radius, "axis": axes[:, 0]} | (
            {"length": height} if kind is mbd.CylinderPlane else {}
        )
        edges = [shape.get("length", 0), *[radius * math.sqrt(3)] * 2]
    body = dice.body(name, np.zeros(3), edges, axes)
    floor = {"plane_point": body.com, "plane_normal": normal}
    return body, kind(body=name, point=body.com, **floor, **shape, **dice.surfaces())


def thrown(dice):
    body, contact = solid(dice, "solid", slope(dice), is_square=dice.chance(0.2))
    body = body.replace(**dice.throw()) if dice.chance(0.8) else body
    contacts = [with_gap(contact, dice.length(0.02, 0.6))]
    if dice.chance(0.3):
        wall = contact.replace(plane_normal=dice.square_to(Y))
        contacts.append(with_gap(wall, dice.length(0.02, 0.5)))
    return {"bodies": [body], "contacts": contacts}


def resting(dice):
    """A body that starts on a floor, and may be pushed or set sliding and spinning."""
    normal = slope(dice)
    body, contact = solid(dice, "solid", normal, is_square=True)
    if dice.chance(0.7):
        spin = dice.one_of(0, dice.between(-3, 3)) / dice.time * normal
        body = body.replace(velocity=dice.speed * dice.square_to(normal), angular_velocity=spin)
    forces = dice.loads([body])
    if dice.plain and contact.type == "box_plane":
        # Statics leaves open how four corners share the load, and with it how a box would turn.
        body, forces = body.replace(angular_velocity=np.zeros(3)), []
    return {"bodies": [body], "contacts": [with_gap(contact, 0)], "forces": forces}


def in_hollow(dice):
    """A ball inside a fixed or turning drum or a bowl, or dropped on the outside of one."""
    radius, wall, inside = dice.length(0.1, 0.4), dice.size, dice.chance(0.8)
    axis = np.cross(X, slope(dice))
    axis /= np.linalg.norm(axis)
    up, angle = np.cross(axis, X), dice.between(-1, 1) * (3 if inside else 0.3)
    gap = 0 if dice.chance(0.3) else dice.length(0.02, 0.4)
    distance = wall - radius - gap if inside else wall + radius + gap
    centre = distance * (math.cos(angle) * up + math.sin(angle) * X)
    bodies, joints = [dice.ball("ball", centre, radius, **(dice.throw() if gap else {}))], []
    if dice.chance(0.4):
        bodies.append(dice.body("drum", np.zeros(3), [2 * wall] * 3, angular_velocity=axis / dice.time))
        axle = dice.joint(mbd.Revolute, "axle", ("ground", "drum"), np.zeros(3), axis, stops=0)
        joints.append(dice.driven(axle) if dice.rarely(0.5) else axle)
    shape = {"body": "ball", "other": "drum" if joints else "ground", "point": centre, "inside": inside}
    shape |= dice.surfaces()
    tube = {"cylinder_point": np.zeros(3), "cylinder_axis": axis}
    contact = dice.one_of(
        mbd.SphereSphere(radius=radius, point2=np.zeros(3), radius2=wall, **shape),
        mbd.SphereCylinder(radius=radius, cylinder_radius=wall, **tube, **shape),
        mbd.PointCylinder(cylinder_radius=wall + (-radius if inside else radius), **tube, **shape),
    )
    return {"bodies": bodies, "joints": joints, "contacts": [contact]}


def billiards(dice):
    """Balls on or above a level floor, the first thrown at a row of the others."""
    radius, bodies, contacts = dice.length(0.15, 0.3), [], []
    centre, is_flying = np.zeros(3), dice.chance(0.5)
    for i in range(2 if dice.plain else dice.one_of(2, 3)):
        name, height = f"ball{i}", is_flying * (i == 0) * dice.between(0.1, 2) * radius
        ball = dice.ball(name, centre + height * Y, radius, velocity=(i == 0) * 1.5 * dice.speed * X)
        shape = {"body": name, "point": ball.com, "radius": radius}
        contacts.append(mbd.SpherePlane(plane_point=-radius * Y, plane_normal=Y, **shape, **dice.surfaces()))
        for other in bodies:
            pair = {"other": other.name, "point2": other.com, "radius2": radius}
            contacts.append(mbd.SphereSphere(**pair, **shape, **dice.surfaces()))
        bodies.append(ball)
        angle, apart = dice.between(-0.4, 0.4), 2 if i and dice.chance(0.5) else dice.between(2.2, 4)
        centre = centre + apart * radius * (math.cos(angle) * X + math.sin(angle) * Z)
    return {"bodies": bodies, "contacts": contacts}


def on_table(dice):
    """A free body on a table that slides or tilts."""
    body, contact = solid(dice, "solid", Y, is_square=dice.chance(0.7))
    contact = with_gap(contact.replace(other="table"), dice.one_of(0, dice.length(0.02, 0.3)))
    centre = contact.plane_point + dice.length(-0.3, 0.3) * X
    table = dice.body("table", centre, [3 * dice.size] * 3, **dice.throw())
    kind, axis = dice.one_of((mbd.Prismatic, X), (mbd.Revolute, Z))
    joint = dice.joint(kind, "mount", ("ground", "table"), centre, axis, stops=0.7)
    joints = [dice.driven(joint) if dice.rarely(0.4) else joint]
    return {"bodies": [body, table], "joints": joints, "contacts": [contact]}


def with_play(dice):
    """A planar link whose pin rattles in a slot or in an oversized bore."""
    body = dice.body("link", dice.length(0.1, 0.6) * dice.direction(True), planar=True)
    body = body.replace(**dice.throw(True)) if dice.chance(0.5) else body
    radius, play, centre = dice.length(0.05, 0.15), dice.length(0.002, 0.05), np.zeros(3)
    shape = {"body": "link", "point": centre, "radius": radius, **dice.surfaces()}
    if dice.chance(0.6):
        along, width = dice.direction(True), 2 * radius + dice.one_of(0, play, play)
        slot = {"slot_point": centre, "slot_direction": along, "slot_normal": np.cross(Z, along)}
        contact = mbd.PinInSlot(slot_width=width, slot_length=dice.one_of(None, dice.size), **slot, **shape)
    else:
        bore = {"cylinder_point": play / 2 * X, "cylinder_axis": Z, "cylinder_radius": radius + play}
        contact = mbd.CircleCylinder(axis=Z, inside=True, **bore, **shape)
    plane = mbd.Planar("plane", bodies=("ground", "link"), point=centre, axis=Z)
    return {"bodies": [body], "joints": [plane], "contacts": [contact], "forces": dice.loads([body], True)}


PLAIN_FAMILIES = (
    *(planar_chain, spatial_chain, crank_rocker, crank_slider),
    *(thrown, resting, in_hollow, billiards, on_table),
)
FAMILIES = (*PLAIN_FAMILIES, parallel_cranks, with_play, planar_chain, spatial_chain)


def random_mechanism(seed, plain=False):
    """A model named after its family. A `plain` one is short, and has only what the time-stepper has."""
    dice, families = Dice(seed, plain), PLAIN_FAMILIES if plain else FAMILIES
    family = families[seed % len(families)]
    model = mbd.Model(
        name=family.__name__,
        **family(dice),
        gravity=DOWN,
        impact_law="poisson" if dice.rarely(0.75) else "newton",
        end_time=dice.time * (1.5 if plain else dice.between(4, 10)),
    )
    if dice.chance(0.3):
        return model
    return moved(model, dice.axes(), dice.length(0, 10) * dice.direction())
