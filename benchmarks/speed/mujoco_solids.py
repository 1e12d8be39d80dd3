"""A Model with solids in MuJoCo.

Boxes, cylinders and balls become its own primitives, and a floor its plane. Any other solid is given as
convex pieces, or else becomes a distance grid of a fine mesh. A steady drive is a heavy flywheel.
"""

import math
import time
from dataclasses import dataclass

import mujoco
import numpy as np
from scipy.spatial.transform import Rotation

import freecad_mbd as mbd

from .mujoco_peer import text

FLYWHEEL = 1e6  # kg m^2
SAMPLES = 500


@dataclass(frozen=True)
class Settings:
    step: float
    integrator: str = "implicitfast"
    time_constant: float = 2.0  # of the contacts, in steps
    damping_ratio: float = 1.0
    impedance: float = 0.9999  # the largest that MuJoCo accepts
    cone: str = "elliptic"
    impratio: float = 1.0
    noslip: int = 0  # iterations
    grid_depth: int = 6  # of a distance grid's octree
    sleeps: bool = False
    solver: str = "Newton"
    precision: float = 1e-8  # at which the solver stops


class Run(dict):
    """The bodies' channels, under our names."""

    time: np.ndarray
    seconds: float  # CPU time of the stepping alone
    deepest_overlap: float  # at any sample, m
    final_overlap: float


def quaternion(matrix):
    return text(np.roll(Rotation.from_matrix(matrix).as_quat(), 1))


def primitive(shape):
    """The attributes of the geom that is this shape, if there is one."""
    x, y, z = shape.bounds[1]
    radius = np.linalg.norm(shape.vertices[:, :2], axis=1).max()
    kinds = sorted(shape.face_kind)
    if kinds == [0] * 6:
        return f'type="box" size="{text((x, y, z))}"'
    if kinds == [0, 0, 1]:
        return f'type="cylinder" size="{text((radius, z))}"'
    return f'type="sphere" size="{text(np.linalg.norm(shape.vertices[0]))}"' if kinds == [2] else None


def build(model, settings, stand_ins):
    """`stand_ins` has, by Shape, a list of geoms' attributes or a mesh (vertices, triangles)."""
    meshes = {}

    def geoms(solid):
        pose = solid.placement.transform
        stand_in = stand_ins.get(solid.shape) or [primitive(solid.shape)]
        if solid.name == "floor":
            return '<geom type="plane" size="0 0 1"/>'
        if isinstance(stand_in, tuple):
            name = meshes.setdefault(solid.shape, f"mesh{len(meshes)}")
            stand_in = [f'type="sdf" mesh="{name}"']
        pieces = "".join(f"<geom {attributes}/>" for attributes in stand_in)
        return f'<frame pos="{text(pose[:3, 3])}" quat="{quaternion(pose[:3, :3])}">{pieces}</frame>'

    children, loops, rates = {}, [], []
    for joint in model.joints:  # the slider-crank's last joint closes its loop
        is_placed = any(j.bodies[1] == joint.bodies[1] for js in children.values() for j in js)
        (loops if is_placed else children.setdefault(joint.bodies[0], [])).append(joint)
    jointed = {joint.bodies[1] for joint in model.joints}

    def body_xml(name, joint=None):
        body = model.body(name)
        moments, axes = np.linalg.eigh(body.inertia)
        axes[:, 2] = np.cross(axes[:, 0], axes[:, 1])
        if joint is None:
            head = f'<body name="{name}" pos="{text(body.com)}"><freejoint/>'
            rates.extend([*body.velocity, *body.angular_velocity])
        else:
            offset = np.subtract(
                body.com, 0 if joint.bodies[0] == "ground" else model.body(joint.bodies[0]).com
            )
            head = (
                f'<body name="{name}" pos="{text(offset)}"><joint type="hinge" axis="{text(joint.axis)}"'
                f' pos="{text(np.subtract(joint.point, body.com))}"'
                f' armature="{FLYWHEEL * bool(joint.drive)}"/>'
            )
            rates.append(joint.drive.velocity if joint.drive else 0.0)
        return (
            f'{head}<inertial pos="0 0 0" quat="{quaternion(axes)}" mass="{body.mass}"'
            f' diaginertia="{text(moments)}"/>'
            f'<frame pos="{text(np.negative(body.com))}">{"".join(map(geoms, model.solids_on(name)))}</frame>'
            f"{''.join(body_xml(j.bodies[1], j) for j in children.get(name, []))}</body>"
        )

    world = "".join(map(geoms, model.solids_on("ground")))
    world += "".join(body_xml(j.bodies[1], j) for j in children.get("ground", []))
    world += "".join(body_xml(body.name) for body in model.bodies if body.name not in jointed)
    friction = model.collisions[0].friction
    stiffness = (
        f'solref="{text([settings.time_constant * settings.step, settings.damping_ratio])}"'
        f' solimp="{settings.impedance} {settings.impedance} 0.001"'
    )
    welds = "".join(f'<weld body1="{j.bodies[1]}" body2="carriage" {stiffness}/>' for j in loops)
    spec = mujoco.MjSpec.from_string(f"""<mujoco>
      <compiler angle="radian" inertiafromgeom="false"/>
      <size memory="500M"/>
      <option timestep="{settings.step!r}" gravity="{text(model.gravity)}" integrator="{settings.integrator}"
              cone="{settings.cone}" impratio="{settings.impratio}" noslip_iterations="{settings.noslip}"
              solver="{settings.solver}" tolerance="{settings.precision}">
        <flag autoreset="disable" sensor="disable" refsafe="disable"
              sleep="{"enable" if settings.sleeps else "disable"}"/>
      </option>
      <default>
        <geom condim="{3 if friction else 1}" friction="{friction.static if friction else 0} 0 0"
              {stiffness}/>
      </default>
      <worldbody>{world}</worldbody>
      <equality>{welds}</equality>
    </mujoco>""")
    for joint in loops:  # a slide
        carriage = spec.worldbody.add_body(name="carriage", pos=joint.point, mass=1e-3, inertia=[1e-7] * 3)
        carriage.explicitinertial, carriage.ipos = True, (0, 0, 0)
        carriage.add_joint(type=mujoco.mjtJoint.mjJNT_SLIDE, axis=joint.axis)
        rates.append(0.0)
    for shape, name in meshes.items():
        vertices, triangles = stand_ins[shape]
        mesh = spec.add_mesh(name=name, uservert=np.ravel(vertices), userface=np.ravel(triangles))
        mesh.octree_maxdepth = settings.grid_depth
    return spec.compile(), rates


def solve(model, settings, stand_ins=None, most_seconds=math.inf, most_overlap=math.inf):
    """None if it takes longer than `most_seconds`, or a sample overlaps by more than `most_overlap`."""
    peer, rates = build(model, settings, stand_ins or {})
    data = mujoco.MjData(peer)
    data.qvel[:] = rates
    for load in model.forces:
        wrench = np.r_[0, 0, 0, load.vector]
        if isinstance(load, mbd.Force):
            wrench = np.r_[
                load.vector, np.cross(np.subtract(load.point, model.body(load.body).com), load.vector)
            ]
        data.xfrc_applied[peer.body(load.body).id] += wrench
    steps = round(model.end_time / settings.step)
    marks = np.unique(np.linspace(0, steps, SAMPLES + 1).round().astype(int))
    run, rows, velocity = Run(), [], np.zeros(6)
    run.time, run.seconds, run.deepest_overlap = marks * settings.step, 0.0, 0.0
    ids = [peer.body(body.name).id for body in model.bodies]
    for count in np.diff(marks, prepend=0):
        start = time.process_time()
        if count:
            mujoco.mj_step(peer, data, nstep=count)
        run.seconds += time.process_time() - start
        run.final_overlap = -float(data.contact.dist.min(initial=0.0))
        if run.seconds > most_seconds or run.final_overlap > most_overlap:
            return None
        run.deepest_overlap = max(run.deepest_overlap, run.final_overlap)
        for stage in (mujoco.mj_kinematics, mujoco.mj_comPos, mujoco.mj_comVel):
            stage(peer, data)
        for body in ids:
            mujoco.mj_objectVelocity(peer, data, mujoco.mjtObj.mjOBJ_BODY, body, velocity, 0)
            rows.append([*data.xpos[body], *data.xquat[body], *velocity])
    table = np.reshape(rows, (len(marks), len(ids), -1))
    for i, body in enumerate(model.bodies):
        for j, quantity in enumerate(
            ["x", "y", "z", "qw", "qx", "qy", "qz", "wx", "wy", "wz", "vx", "vy", "vz"]
        ):
            run[f"{body.name}.{quantity}"] = table[:, i, j]
    return run
