"""The freedoms that are taken away by the contacts which are closed as drawn."""

from __future__ import annotations

from ...engine.release import closed_contact_rank
from ...engine.system import System
from ...model import Body, Model
from .motion_space import bare_model

MOST_INTERPRETED = 30  # contacts; beyond that, waiting for the compiler is quicker


def closed_contacts(model: Model) -> tuple[list[str], int]:
    """Their names, and how many independent constraints they are while they stay closed and may slide."""
    if not model.contacts:
        return [], 0
    system = System(_unloaded(model), compiled=len(model.contacts) > MOST_INTERPRETED)
    return closed_contact_rank(system)


def _unloaded(model: Model) -> Model:
    """With nothing that could open a contact, and with like bodies, so that only geometry sets the rank."""
    bare = bare_model(model, [joint.replace(limits=None) for joint in model.joints], set())
    contacts = [c.replace(friction=None, compliance=None, restitution=0.0) for c in model.contacts]
    bare = bare.replace(contacts=contacts)
    moment = System(bare, compiled=False).length ** 2
    inertia = (moment, 0.0, 0.0), (0.0, moment, 0.0), (0.0, 0.0, moment)
    return bare.replace(bodies=[Body(b.name, mass=1.0, com=b.com, inertia=inertia) for b in bare.bodies])
