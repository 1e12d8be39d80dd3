"""An MJCF file in the making, and what its parts must know of each other."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from ....model import Model
from ....model.parameters import GROUND
from ....spatial import Array, Vec
from ....spatial.vec3 import ZERO, minus
from ..ledger import Ledger
from ..xml_text import Names, Tag, add, legal

FAR = 1e9  # the open end of a range
_SECTIONS = "compiler option statistic default asset worldbody contact tendon equality actuator keyframe"
Terms = Mapping[str, float]  # a sum of joints, by their names in the file


@dataclass(eq=False)
class Node:
    """A body of the file. At time zero it has the world's axes."""

    tag: Tag
    origin: Vec = ZERO
    parent: Node | None = None
    inertia: Array = field(default_factory=lambda: np.zeros((6, 6)))  # spatial, about the world's origin

    @property
    def name(self) -> str:
        return self.tag.get("name", "world")


class Document:
    def __init__(self, model: Model, ledger: Ledger) -> None:
        self.model, self.ledger = model, ledger
        self.root = Tag("mujoco", model=legal(model.name) or "mechanism")
        self.sections = {name: add(self.root, name) for name in _SECTIONS.split()}
        self.nodes = {GROUND: Node(self.sections["worldbody"])}  # of the model's bodies
        self.names = {
            "body": Names(ledger, model.bodies, ["world"]),
            "joint": Names(ledger, model.joints),
            "site": Names(ledger, model.probes),
            "actuator": Names(ledger, model.forces),
        } | {kind: Names(ledger) for kind in ("tendon", "equality", "geom", "mesh")}
        points = [body.com for body in model.bodies] + [joint.point for joint in model.joints]
        radii = [np.sqrt(np.trace(body.inertia) / body.mass) for body in model.bodies if body.mass]
        self.size = float(max([np.linalg.norm(np.ptp(points, axis=0)), *radii])) or 1.0  # m
        self.activations: list[float] = []  # at the start, of the actuators that have one
        self.paces: list[float] = []  # rad/s, of motions that the steps must follow closely
        self.rebounds: list[tuple[Tag, str, float]] = []  # a tag, its solref's name, and its restitution

    def named(self, parent: Tag, tag: str, kind: str, name: str, /, **attributes: object) -> Tag:
        """An element with a name that is free among those of its kind."""
        return add(parent, tag, name=self.names[kind].take(name), **attributes)

    def site(self, body: str, point: Vec, name: str) -> str:
        node = self.nodes[body]
        return self.named(node.tag, "site", "site", name, pos=minus(point, node.origin)).attrib["name"]

    def fixed_tendon(self, name: str, terms: Terms, **attributes: object) -> Tag:
        tendon = self.named(self.sections["tendon"], "fixed", "tendon", name, **attributes)
        for joint, factor in terms.items():
            add(tendon, "joint", joint=joint, coef=factor)
        return tendon

    def spatial_tendon(self, name: str, route: list[tuple[str, Vec]], **attributes: object) -> Tag:
        """Through points of bodies."""
        tendon = self.named(self.sections["tendon"], "spatial", "tendon", name, **attributes)
        for place, (body, point) in enumerate(route, 1):
            add(tendon, "site", site=self.site(body, point, f"{name}.{place}"))
        return tendon

    def equality(self, kind: str, name: str, **attributes: object) -> Tag:
        return self.named(self.sections["equality"], kind, "equality", name, **attributes)

    def actuator(self, name: str, bias: tuple[float, float, float] = ZERO, **attributes: object) -> Tag:
        """Its force is its control, a constant, and multiples of its length and of its velocity."""
        affine = {"biastype": "affine", "biasprm": bias} if any(bias) else {}
        return self.named(self.sections["actuator"], "general", "actuator", name, **affine, **attributes)

    def timer(self, name: str, start: float, bias: tuple[float, float, float], **attributes: object) -> None:
        """An actuator whose control is clamped to 1, so that its activation runs by itself from `start`."""
        self.actuator(name, bias, ctrllimited="true", ctrlrange=(1, 1 + 1e-9), group=5, **attributes)
        self.activations.append(start)
