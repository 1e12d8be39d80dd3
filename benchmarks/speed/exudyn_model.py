"""A smooth benchmark problem as an Exudyn system, in one of four forms.

planar   three coordinates for each body
euler    spatial bodies with Euler parameters
lie      spatial bodies with rotation vectors
tree     joint coordinates, with constraints for the joints that close loops
"""

import sys
from contextlib import redirect_stdout

import numpy as np

sys.exudynFast = True  # chooses the build without range checks, so it must come before the import
with redirect_stdout(sys.stderr):  # its greeting would land in the table
    import exudyn as exu
    import exudyn.itemInterface as item


def frame(axis, column):
    """A rotation matrix with `axis` in the given column."""
    a = np.asarray(axis, float)
    b = np.cross(a, np.eye(3)[np.argmin(abs(a))])
    b /= np.linalg.norm(b)
    return np.roll(np.column_stack([a, b, np.cross(a, b)]), column, axis=1)


def is_planar(problem):
    return problem["gravity"][2] == 0 and all(
        j["type"] == "revolute" and abs(j["axis"][2]) == 1 for j in problem["joints"]
    )


class Model:
    def __init__(self, problem, form):
        self.problem, self.form = problem, form
        self.container = exu.SystemContainer()
        self.mbs = self.container.AddSystem()
        self.bodies = {b["name"]: b for b in problem["bodies"]}
        self.objects = {"ground": self.mbs.AddObject(item.ObjectGround())}
        self.origin = {"ground": np.zeros(3)}
        self.links = {}
        self.planar = form == "planar"
        if self.planar and not is_planar(problem):
            raise ValueError("not a planar problem")
        open_joints = self.add_tree() if form == "tree" else self.add_bodies()
        for joint in open_joints:
            self.add_joint(joint)
        for force in problem["forces"]:
            self.add_force(force)
        self.sensors = {p["name"]: self.add_probe(p) for p in problem["probes"]}
        self.mbs.Assemble()

    def add_bodies(self):
        mbs = self.mbs
        for name, b in self.bodies.items():
            c, v, w, J = (np.array(b[k], float) for k in ("com", "velocity", "angular_velocity", "inertia"))
            if self.planar:
                node = mbs.AddNode(
                    item.NodeRigidBody2D(referenceCoordinates=[*c[:2], 0], initialVelocities=[*v[:2], w[2]])
                )
                body = item.ObjectRigidBody2D(mass=b["mass"], inertia=J[2, 2], nodeNumber=node)
            else:
                if self.form == "euler":
                    node = item.NodeRigidBodyEP(
                        referenceCoordinates=[*c, 1, 0, 0, 0], initialVelocities=[*v, 0, *w / 2]
                    )
                else:
                    node = item.NodeRigidBodyRotVecLG(
                        referenceCoordinates=[*c, 0, 0, 0], initialVelocities=[*v, *w]
                    )
                node = mbs.AddNode(node)
                body = item.ObjectRigidBody(
                    mass=b["mass"], inertia=[*J.diagonal(), J[1, 2], J[0, 2], J[0, 1]], nodeNumber=node
                )
            self.objects[name], self.origin[name] = mbs.AddObject(body), c
            weight = b["mass"] * np.array(self.problem["gravity"])
            if weight.any():
                marker = mbs.AddMarker(item.MarkerNodePosition(nodeNumber=node))
                mbs.AddLoad(item.LoadForceVector(markerNumber=marker, loadVector=weight))
        return self.problem["joints"]

    def add_tree(self):
        """Grow a spanning tree from the ground; return the joints left over."""
        self.axes = {"ground": np.eye(3)}
        rows, left, queue = [], list(self.problem["joints"]), ["ground"]
        for parent in queue:
            for j in [j for j in left if parent in j["bodies"] and j["type"] != "spherical"]:
                child = j["bodies"][1 - j["bodies"].index(parent)]
                if child in queue:
                    continue
                left.remove(j)
                queue.append(child)
                b, p, slides = self.bodies[child], np.array(j["point"]), j["type"] == "prismatic"
                (v1, w1), (v0, w0) = self.twist(child, p), self.twist(parent, p)
                axes = [j[k] for k in ("axis", "axis2") if k in j][:: 1 if parent == j["bodies"][0] else -1]
                link, Rp, offset = self.links.get(parent, -1), self.axes[parent], p - self.origin[parent]
                for axis in axes:  # a universal joint is two hinges with a massless link between
                    R, share = frame(axis, 2), float(axis is axes[-1])
                    rows.append(
                        (
                            exu.JointType.PrismaticZ if slides else exu.JointType.RevoluteZ,
                            link,
                            Rp.T @ R,
                            Rp.T @ offset,
                            share * R.T @ b["inertia"] @ R,
                            R.T @ (b["com"] - p),
                            share * b["mass"],
                            R[:, 2] @ (v1 - v0 if slides else w1 - w0),
                        )
                    )
                    link, Rp, offset = len(rows) - 1, R, np.zeros(3)
                self.links[child] = link
                self.origin[child], self.axes[child] = p, R
        types, parents, turns, offsets, inertias, coms, masses, rates = map(list, zip(*rows, strict=True))
        zeros = [0.0] * len(rows)
        node = self.mbs.AddNode(
            item.NodeGenericODE2(
                referenceCoordinates=zeros,
                initialCoordinates=zeros,
                initialCoordinates_t=rates,
                numberOfODE2Coordinates=len(rows),
            )
        )
        self.tree = self.mbs.AddObject(
            item.ObjectKinematicTree(
                nodeNumber=node,
                gravity=self.problem["gravity"],
                jointTypes=types,
                linkParents=parents,
                jointTransformations=exu.Matrix3DList(turns),
                jointOffsets=exu.Vector3DList(offsets),
                linkInertiasCOM=exu.Matrix3DList(inertias),
                linkCOMs=exu.Vector3DList(coms),
                linkMasses=masses,
            )
        )
        return left

    def twist(self, name, point):
        if name == "ground":
            return np.zeros(3), np.zeros(3)
        b = self.bodies[name]
        w = np.array(b["angular_velocity"])
        return b["velocity"] + np.cross(w, point - b["com"]), w

    def body_axes(self, name):
        return self.axes[name] if name in self.links else np.eye(3)

    def local(self, name, point):
        return self.body_axes(name).T @ (np.array(point) - self.origin[name])

    def marker(self, name, point, rigid=False):
        p = self.local(name, point)
        if name in self.links:
            m = item.MarkerKinematicTreeRigid(
                objectNumber=self.tree, linkNumber=self.links[name], localPosition=p
            )
        else:
            kind = item.MarkerBodyRigid if rigid else item.MarkerBodyPosition
            m = kind(bodyNumber=self.objects[name], localPosition=p)
        return self.mbs.AddMarker(m)

    def add_joint(self, j):
        kind, (a, b), p = j["type"], j["bodies"], j["point"]
        if self.planar:
            joint = item.ObjectJointRevolute2D(markerNumbers=[self.marker(a, p), self.marker(b, p)])
        elif kind == "spherical" or (self.links and is_planar(self.problem)):
            joint = item.ObjectJointSpherical(
                markerNumbers=[self.marker(a, p), self.marker(b, p)],
                constrainedAxes=[1, 1, int(kind == "spherical")],
            )
        else:
            if kind == "universal":
                R = np.column_stack([j["axis"], j["axis2"], np.cross(j["axis"], j["axis2"])])
            else:
                R = frame(j["axis"], 2 if kind == "revolute" else 0)
            common = {
                "markerNumbers": [self.marker(a, p, True), self.marker(b, p, True)],
                "rotationMarker0": self.body_axes(a).T @ R,
                "rotationMarker1": self.body_axes(b).T @ R,
            }
            if kind == "universal":
                joint = item.ObjectJointGeneric(constrainedAxes=[1, 1, 1, 0, 0, 1], **common)
            else:
                joint = {"revolute": item.ObjectJointRevoluteZ, "prismatic": item.ObjectJointPrismaticX}[
                    kind
                ](**common)
        self.mbs.AddObject(joint)

    def add_force(self, f):
        if f["type"] == "spring_damper":
            self.mbs.AddObject(
                item.ObjectConnectorSpringDamper(
                    markerNumbers=[self.marker(b, p) for b, p in zip(f["bodies"], f["points"], strict=True)],
                    referenceLength=f["rest_length"],
                    stiffness=f["stiffness"],
                    damping=f["damping"],
                )
            )
        elif f["type"] == "torque":
            marker = self.marker(f["body"], self.origin[f["body"]], True)
            self.mbs.AddLoad(item.LoadTorqueVector(markerNumber=marker, loadVector=f["vector"]))
        else:
            raise ValueError(f"unknown force type {f['type']}")

    def add_probe(self, p):
        name = p["body"]
        common = {
            "localPosition": self.local(name, p["point"]),
            "storeInternal": True,
            "writeToFile": False,
            "outputVariableType": exu.OutputVariableType.Position,
        }
        if name in self.links:
            sensor = item.SensorKinematicTree(objectNumber=self.tree, linkNumber=self.links[name], **common)
        else:
            sensor = item.SensorBody(bodyNumber=self.objects[name], **common)
        return self.mbs.AddSensor(sensor)
