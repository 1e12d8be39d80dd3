"""Contacts between simple shapes, as pairs of MuJoCo's geoms."""

from __future__ import annotations

import numpy as np

from ....model import CirclePlane, Collision, CylinderPlane
from ....model.contacts import Contact, Pair, ShapeContact
from ....model.parameters import GROUND, Vector, parameters
from ....spatial import Vec
from ....spatial.vec3 import minus, plus
from ..xml_text import Tag, add
from .document import FAR, Document
from .linkage import set_range

HIDDEN = 3  # the group of geoms that only touch, which the viewer does not show at first
_POINT = 1e-4  # of the mechanism's size: the radius of a point, and half the thickness of a disc
_ENDLESS = 100.0  # times that size
_DIMENSIONS = "body other radius radius2 cylinder_radius length size inside slot_width slot_length"


def law_of(document: Document, law: Contact | Collision, is_pair: bool) -> dict[str, object]:
    """The attributes of a pair or a geom for its friction."""
    friction, ledger = law.friction, document.ledger
    ledger.keep(law, "restitution friction")
    if friction and friction.static:
        text = "its friction is MuJoCo's, in which parts creep and sliding ones lift a little."
        ledger.note(law, text)
    if friction and friction.static != friction.kinetic:
        ledger.note(law, "its static coefficient of friction is left out; the kinetic one stands for both.")
    if not friction or not friction.kinetic:
        return {"condim": 1}
    return {"condim": 3, "friction": (friction.kinetic,) * (1 + is_pair) + (0, 0) + (0,) * is_pair}


def add_pair(document: Document, one: Tag, other: Tag, law: Contact | Collision) -> None:
    pair = add(
        document.sections["contact"],
        "pair",
        geom1=one.get("name"),
        geom2=other.get("name"),
        **law_of(document, law, True),
    )
    document.rebounds.append((pair, "solref", law.restitution))


def add_contacts(document: Document) -> None:
    for contact in document.model.contacts:
        if not isinstance(contact, ShapeContact):
            continue
        pairs = [pair for pair in contact.pairs() if pair.kind != "rim"]
        if any(pair.kind == "cylinder" and (pair.surface_radius < 0 or any(pair.axis)) for pair in pairs):
            document.ledger.omit(contact, "MuJoCo has no hollow cylinders, and no circles on cylinders")
            continue
        placed = [name for name, own in parameters(type(contact)).items() if isinstance(own.kind, Vector)]
        document.ledger.keep(contact, " ".join([_DIMENSIONS, *placed]))
        for pair in pairs[:1] if isinstance(contact, CylinderPlane) else pairs:
            _add_place(document, contact, pair)


def _add_place(document: Document, contact: ShapeContact, pair: Pair) -> None:
    def geom(body: str, kind: str, point: Vec, size: object, axis: Vec | None = None) -> Tag:
        node = document.nodes[body]
        place = {"pos": minus(point, node.origin), "zaxis": axis}
        return document.named(
            node.tag, "geom", "geom", contact.name, type=kind, size=size, group=HIDDEN, **place
        )

    if pair.surface_radius < 0:  # a ball in a hollow ball is tethered to its centre
        tether = document.spatial_tendon(
            contact.name, [(contact.body, pair.centre), (contact.other, pair.surface_point)]
        )
        set_range(tether, -FAR, -pair.surface_radius - pair.radius)
        document.rebounds.append((tether, "solreflimit", contact.restitution))
        document.ledger.keep(contact, "restitution")
        return
    least, far = _POINT * document.size, _ENDLESS * document.size
    swelling = 0.0 if pair.radius else least  # of a point, which the surface gives way by
    if isinstance(contact, CirclePlane):
        half = contact.length / 2 if isinstance(contact, CylinderPlane) else least / 100
        shape = geom(contact.body, "cylinder", contact.point, (pair.radius, half), contact.axis)
    else:
        shape = geom(contact.body, "sphere", pair.centre, pair.radius + swelling)
    point, way = pair.surface_point, pair.surface_direction
    if pair.kind == "ball":
        surface = geom(contact.other, "sphere", point, max(pair.surface_radius - swelling, least))
    elif pair.kind == "cylinder":
        surface = geom(
            contact.other, "capsule", point, (max(pair.surface_radius - swelling, least), far), way
        )
    elif contact.other == GROUND:
        surface = geom(GROUND, "plane", plus(point, way, -swelling), (0, 0, document.size), way)
    else:  # MuJoCo's planes cannot move
        surface = geom(contact.other, "box", plus(point, way, -swelling - far), np.full(3, far), way)
    add_pair(document, shape, surface, contact)
