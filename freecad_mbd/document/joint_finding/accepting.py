"""Turns proposals into the ordinary objects of a study."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from scipy.cluster.hierarchy import DisjointSet

from ...errors import InputError
from ...model.joints import Joint
from ...model.parameters import parameters
from .. import study as study_api
from ..objects.catalogue import BODY_SETTINGS, active_children
from ..objects.pick_fields import MATE
from ..parts import UniqueNames
from ..session import App
from ..study.scene import DrawnScene
from ..study.study_objects import many_edits, require_study, scene_of
from .proposals import FoundJoints, Proposal


def accept_joints(
    study: App.DocumentObject, proposals: FoundJoints | Iterable[Proposal | Mapping[str, Any]]
) -> list[App.DocumentObject]:
    """Add proposals to a study, and return their objects. Of a whole finding, the ticked ones are taken."""
    scene = scene_of(require_study(study))
    given = proposals.ticked if isinstance(proposals, FoundJoints) else proposals
    chosen = [_checked(proposal, scene) for proposal in given]
    bodies = DisjointSet(member.obj for member in scene.structure.members.values())
    merged = [obj for obj in active_children(study, BODY_SETTINGS) if obj.Merge]
    rigid = [[scene.object_named(name, True) for name in p.parts] for p in chosen if p.type == "rigid"]
    for parts in (*rigid, *([m.obj for part in obj.Parts for m in scene.members(part)] for obj in merged)):
        for part in parts[1:]:
            bodies.merge(parts[0], part)
    grounds = [scene.object_named(p.parts[0], True) for p in chosen if p.type == "ground"]
    names = UniqueNames(obj.Label for obj in study.Document.Objects)
    with _all_or_nothing(study.Document), many_edits(study):
        made = [_add_joint(scene, p) for p in chosen if p.is_joint]
        for root in dict.fromkeys(bodies[part] for part in (*grounds, *(parts[0] for parts in rigid))):
            parts = [obj for obj in scene.structure.members if bodies.connected(obj, root)]
            settings = {"support": "grounded"} if any(part in parts for part in grounds) else {}
            earlier = [obj for obj in merged if scene.member(obj.Parts[0]).obj in parts]
            if len(earlier) > 1:
                raise InputError(
                    f"The proposals would join the bodies '{earlier[0].Label}' and '{earlier[1].Label}'. "
                    "Make that proposal a fixed joint."
                )
            if earlier or len(parts) == 1:
                made.append(study_api.set_body(study, parts, into=next(iter(earlier), None), **settings))
            else:
                main = next((part for part in grounds if part in parts), None) or _main_part(
                    scene, chosen, parts
                )
                name = names.unique(f"{main.Label} group", main.Name)
                made.append(study_api.merge_parts(study, name, parts, **settings))
    return made


def _checked(given: Proposal | Mapping[str, Any], scene: DrawnScene) -> Proposal:
    try:
        proposal = given if isinstance(given, Proposal) else Proposal(**given)
    except TypeError:
        raise InputError(f"Give proposals that find_joints has made, not {given!r:.60}.") from None
    for name in proposal.parts:
        scene.object_named(name, True)
    return proposal.as_type(proposal.type)


def _main_part(
    scene: DrawnScene, chosen: list[Proposal], parts: list[App.DocumentObject]
) -> App.DocumentObject:
    """A rigid pair names first the part that the other is fixed to."""
    names = {scene.structure.members[part].name: part for part in parts}
    return next(names[p.parts[0]] for p in chosen if p.type == "rigid" and p.parts[0] in names)


def _add_joint(scene: DrawnScene, proposal: Proposal) -> App.DocumentObject:
    record = Joint.types[proposal.type]
    keys = [key for key in ("point", "axis", "axis2") if key in parameters(record)]
    joint = record(proposal.name, bodies=proposal.parts, **{key: getattr(proposal, key) for key in keys})
    picks = [
        (scene.object_named(n, True), face) for n, face in zip(proposal.parts, proposal.faces, strict=True)
    ]
    if proposal.type == "pin_slot":
        return study_api.add(scene.study, joint, at={"point": picks[1], "axis": picks[0], "axis2": picks[1]})
    if proposal.concentric:
        return study_api.add(scene.study, joint, at=picks)
    return study_api.add(scene.study, joint, at=dict.fromkeys(keys, picks[0]) | {MATE: None})


@contextmanager
def _all_or_nothing(document: App.Document) -> Iterator[None]:
    before = set(document.Objects)
    try:
        yield
    except BaseException:
        for name in [obj.Name for obj in document.Objects if obj not in before]:
            document.removeObject(name)
        raise
