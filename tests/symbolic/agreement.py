"""Compares the symbolic equations with the numeric engine, and draws random small mechanisms for that."""

import runpy

import numpy as np
import sympy as sp
from engine.random_mechanisms.parts import Dice, Z
from mechanisms import DOWN, moved, vectors

import freecad_mbd as mbd

PAIRS = (mbd.Revolute, mbd.Revolute, mbd.Prismatic, mbd.Cylindrical, mbd.Universal, mbd.Screw, mbd.PinSlot)
LOOSE = (mbd.Spherical, mbd.Planar, mbd.PointOnLine, mbd.PointOnPlane, mbd.LineOnPlane, mbd.Parallel)
LOOSE += (mbd.Translational, mbd.Angle, mbd.Distance, mbd.PointLineDistance, mbd.AxisDistance)


def load_script(found, folder):
    found.save(folder / "script.py")
    return runpy.run_path(str(folder / "script.py"))


def starting_values(found, folder):
    """Every symbol's value at the start, by key, with the unknowns as the exported script solves them."""
    script, system, name = load_script(found, folder), found._system, found._writer.convert.name
    problem = script["PROBLEM"]
    now = script["Evaluation"](problem, problem.start_time, problem.start)
    mode = now.select_mode(None)
    solved = dict(
        zip([f"{q}_ddot" for q in problem.coordinates] + problem.loads, now.solve(mode), strict=True)
    )
    values = {key: solved.get(name(key), value) for key, value in system.table.values.items()}
    values |= {
        s.sign: way[0]
        for s, way in zip(system.frictions, mode.slip_directions, strict=False)
        if s.sign and way is not None
    }
    return values, mode


def misses(model, folder, coordinates="relative", release=None):
    """How far the accelerations, reactions and printed equations are from the engine's start, as shares."""
    release = [joint.name for joint in model.joints] if release is None else release
    found = mbd.equations(model, coordinates, release=release)
    values, mode = starting_values(found, folder)
    result = mbd.simulate(model, end=1e-7 * model.end_time, step=1)
    mechanism, change = found._system.mechanism, found._system.table.d_dt
    size, pairs = mechanism.table.size, {"accelerations": [], "reactions": []}
    for mass in mechanism.masses:
        if mass.mass:
            own = change.of_vector(change.of_vector(mass.centre)).at_start(values)
            pairs["accelerations"] += zip(own, vectors(result, f"{mass.body}.a")[0], strict=True)
        if np.linalg.matrix_rank(model.body(mass.body).inertia) == 3:
            own = change.of_vector(change.angular_velocity(mass.frame)).at_start(values)
            pairs["accelerations"] += zip(
                size * own, size * vectors(result, f"{mass.body}.alpha")[0], strict=True
            )
    if not found._system.redundant:
        pairs["reactions"] = list(_reactions(model, found, values, result, release))
    floors = {"accelerations": 9.81, "reactions": 9.81 * sum(body.mass for body in model.bodies)}
    errors = {
        kind: max(abs(a - b) for a, b in both) / max(floors[kind], *(abs(b) for _, b in both))
        for kind, both in pairs.items()
        if both
    }
    return errors | {"printed": max(_printed(found, values, mode), default=0.0)}


def _reactions(model, found, values, result, release):
    mechanism = found._system.mechanism
    normal, size = mechanism.geometry.normal, mechanism.table.size
    for element in (*(model.joint(name) for name in release), *model.contacts):
        names = {element.name, *(f.name for f in model.forces if getattr(f, "joint", None) == element.name)}
        actions = [action for action in mechanism.load_terms if action.element in names and action.wrenches]
        for part in ("force",) if element in model.contacts else ("force", "moment"):
            channel = f"{element.name}.{part}."
            loads = (getattr(a.wrenches[0], part).at_start(values) * a.size.value(values) for a in actions)
            own, theirs = sum(loads, np.zeros(3)), vectors(result, channel)[0]
            if any(channel + axis in result.undetermined for axis in "xyz"):
                if normal is None:
                    continue
                keep = np.outer(normal, normal) if part == "moment" else np.eye(3) - np.outer(normal, normal)
                own, theirs = keep @ own, keep @ theirs
            yield from zip(*(x / (size if part == "moment" else 1) for x in (own, theirs)), strict=True)


def _printed(found, values, mode):
    """The misses of the equations as they are shown, and of the closed forms of the mode at the start."""
    name, sites = found._writer.convert.name, found._system.frictions
    numbers = {sp.Symbol(name(key)): sp.Float(value) for key, value in values.items()}
    titles = ["Lagrange's equations", "Reactions"]
    if not mode.open_constraints:
        titles += ["With the constraints put in", "Solved"]
        is_pressed = all(part.components[0].value(values) >= 0 for site in sites for part in site.load)
        titles += ["Stuck"] * all(way is None for way in mode.slip_directions)
        titles += ["Sliding"] * (all(way is not None for way in mode.slip_directions) and is_pressed)
    lines = [line for section in found.sections if section.title in titles for line in section.equations]
    for line in lines:
        terms = [*sp.Add.make_args(line.relation.lhs), *sp.Add.make_args(-line.relation.rhs)]
        sizes = [float(term.xreplace(numbers)) for term in terms]
        yield abs(sum(sizes)) / max(1.0, *map(abs, sizes))


def random_joint(dice, kind, name, bodies, point, planar=False, rough=False):
    axis = (
        dice.direction(planar) if kind in (mbd.Prismatic, mbd.PinSlot) or not planar else dice.one_of(Z, -Z)
    )
    geometry = {} if kind in (mbd.Spherical, mbd.Translational, mbd.Distance, mbd.Fixed) else {"axis": axis}
    if kind in (mbd.Universal, mbd.PinSlot, mbd.LineOnPlane, mbd.Angle):
        geometry["axis2"] = Z if planar else dice.direction() if kind is mbd.Angle else dice.square_to(axis)
    if kind in (mbd.Distance, mbd.PointLineDistance, mbd.AxisDistance):
        geometry["point2"] = point + dice.length(0.3, 0.6) * dice.direction(planar)
    if kind is mbd.Screw:
        geometry["lead"] = dice.one_of(1, -1) * dice.length(0.1, 0.5)
    friction = dice.joint_friction(kind) if kind.rubs and rough else None
    joint = kind(name, bodies=bodies[:: dice.one_of(1, -1)], point=point, friction=friction, **geometry)
    return (
        joint.replace(initial=dice.between(-1, 1) * dice.size)
        if joint.dof == 1 and dice.chance(0.3)
        else joint
    )


def small_mechanism(seed):
    """A chain or a loop with random joints and loads, already moving. Odd seeds are planar."""
    dice, planar = Dice(seed, plain=True), bool(seed % 2)
    is_loop, simple = dice.chance(0.45), (mbd.Revolute, mbd.Revolute, mbd.Prismatic)
    if planar:
        kinds = [dice.one_of(*simple) for _ in range(dice.one_of(1, 2))]
        kinds += (
            [mbd.Revolute] if is_loop else [dice.one_of(mbd.PinSlot, mbd.Revolute, mbd.Fixed, mbd.Planar)]
        )
        closing = dice.one_of(mbd.PinSlot, mbd.Distance, *[mbd.Revolute, mbd.Prismatic] * (len(kinds) > 2))
    elif is_loop:
        kinds = [dice.one_of(*simple), dice.one_of(*simple)]
        closing = dice.one_of(mbd.PointOnPlane, mbd.Distance, mbd.PointLineDistance)
    else:
        kinds = [dice.one_of(*PAIRS, *LOOSE)]
        kinds += [dice.one_of(*simple)] * (kinds[0] in simple)
    bodies, joints, point, rough = [], [], np.zeros(3), dice.one_of(-1, 0, len(kinds) - 1)
    for i, kind in enumerate(kinds):
        span, pair = dice.length(0.5, 1) * dice.direction(planar), (f"b{i - 1}" if i else "ground", f"b{i}")
        joints.append(random_joint(dice, kind, f"j{i}", pair, point, planar, i == rough))
        centre = point + dice.between(0.2, 0.8) * span + dice.length(0, 0.1) * dice.direction(planar)
        bodies.append(dice.body(f"b{i}", centre, planar=planar, **dice.throw(planar)))
        point = point + span
    if is_loop:
        joints.append(random_joint(dice, closing, "end", (bodies[-1].name, "ground"), point, planar))
    forces = dice.loads(bodies, planar)
    if joints[0].dof == 1 and dice.chance(0.3):
        joints[0] = joints[0].replace(
            drive=mbd.Drive(position=f"{0.3 * dice.size!r} * sin(t / {dice.time!r} + 1)")
        )
    if joints[-1].type == "revolute" and dice.chance(0.5):
        stiffness = dice.weight * dice.size
        forces.append(mbd.TorsionSpring(joint=joints[-1].name, stiffness=stiffness, rest_angle=0.4))
    model = mbd.Model(bodies=bodies, joints=joints, forces=forces, gravity=DOWN, end_time=dice.time)
    return moved(model, dice.axes(), dice.length(0, 3) * dice.direction()) if dice.chance(0.4) else model
