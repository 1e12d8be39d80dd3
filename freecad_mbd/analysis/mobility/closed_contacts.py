"""The freedoms that are taken away by the closed contacts and the taut cables, as drawn."""

from __future__ import annotations

from ...engine.release import closed_contact_rank
from ...engine.solid_points import SolidPoints
from ...engine.stand_ins import as_drawn
from ...engine.system import System
from ...model import Body, Model
from .motion_space import bare_model
from .taut_cables import taut_cables

MOST_INTERPRETED = 30  # contacts; beyond that, waiting for the compiler is quicker
MOST_POINTS = 12  # of a contact between solids, which takes away at most six freedoms


def closed_contacts(model: Model) -> tuple[list[str], list[str], int]:
    """The names of both, and how many independent constraints they are while they stay so and may slide."""
    model = as_drawn(SolidPoints(model), most=MOST_POINTS) if model.has_solid_contact else model
    cables = taut_cables(model)
    if not (model.contacts or cables):
        return [], [], 0
    system = System(_unloaded(model).replace(forces=cables), compiled=len(model.contacts) > MOST_INTERPRETED)
    closed, rank = closed_contact_rank(system)
    return closed, [cable.name for cable in cables], rank


def _unloaded(model: Model) -> Model:
    """With nothing that could open a contact, and with like bodies, so that only geometry sets the rank."""
    bare = bare_model(model, [joint.replace(limits=None) for joint in model.joints], set())
    contacts = [c.replace(friction=None, compliance=None, restitution=0.0) for c in model.contacts]
    bare = bare.replace(contacts=contacts)
    moment = System(bare, compiled=False).length ** 2
    inertia = (moment, 0.0, 0.0), (0.0, moment, 0.0), (0.0, 0.0, moment)
    return bare.replace(bodies=[Body(b.name, mass=1.0, com=b.com, inertia=inertia) for b in bare.bodies])
