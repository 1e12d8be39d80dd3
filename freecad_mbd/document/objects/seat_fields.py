"""The faces that are picked as a flexible part's seats, in a saved object."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import count, takewhile
from typing import Any

from ...errors import InputError, suggest
from ..geometry.brep import element_type
from ..parts import referred_to_by
from ..picks.geometric_signature import Signature
from ..picks.topological_naming import find_fragments, signature_of_pick
from ..session import App
from . import links
from .fields import Context, Field, Scene
from .pick_fields import as_lost_pick, declare_notes, read_note, write_note

Seats = tuple[tuple[str, tuple[str, ...]], ...]


def checked_seats(scene: Scene, part: App.DocumentObject, seats: Seats) -> list[App.DocumentObject]:
    """The object of each seat's joint or load. Raises InputError unless its faces are the part's."""
    own, found = {obj.Label: obj for obj in scene.study.Group}, []
    for name, faces in seats:
        try:
            found.append(own.get(name) or scene.object_named(name, False))
        except InputError:
            raise InputError(f"There is no joint or load '{name}' for a seat. {suggest(name, own)}") from None
        with referred_to_by(f"The seat of '{name}'"):
            if any(element_type(scene.structure.pick(part, face).element) != "Face" for face in faces):
                raise InputError(f"The seat of '{name}' must be faces of '{part.Label}', such as Face3.")
    return found


class SeatsField(Field):
    """In numbered slots, each with a link to a joint or a load and one to faces of the first part."""

    def _slot(self, number: int) -> tuple[str, str]:
        return f"Seat{number}Of", f"Seat{number}Faces"

    def _slots(self, obj: App.DocumentObject) -> list[tuple[str, str]]:
        return list(takewhile(lambda slot: hasattr(obj, slot[0]), map(self._slot, count(1))))

    def declare(self, obj: App.DocumentObject) -> None:
        declare_notes(obj)

    def exists(self, obj: App.DocumentObject) -> bool:
        return True

    def is_used(self, obj: App.DocumentObject) -> bool:
        return any(getattr(obj, of) for of, _ in self._slots(obj))

    def properties(self, obj: App.DocumentObject) -> Iterator[str]:
        return (name for slot in self._slots(obj) for name in slot)

    def write(self, obj: App.DocumentObject, value: Any, context: Context) -> None:
        targets = checked_seats(context.scene, context.carriers[0], value) if value else []
        for index in range(max(len(targets), len(self._slots(obj)))):
            of, link = self._slot(index + 1)
            self.add(obj, of, links.LINK, "The joint or the load that has this seat.")
            if self.add(obj, link, "App::PropertyLinkSubHidden", "The faces that it acts on."):
                obj.setEditorMode(link, ["ReadOnly"])
            links.set_links(obj, of, targets[index : index + 1])
            setattr(obj, link, None)  # FreeCAD would keep the lasting names of the old faces
            faces = value[index][1] if index < len(targets) else ()
            if faces:
                setattr(obj, link, (context.carriers[0], list(faces)))
            signatures = (signature_of_pick(context.scene.structure, context.carriers[0], f) for f in faces)
            write_note(obj, link, [signature.to_json() for signature in signatures])

    def read(self, obj: App.DocumentObject, context: Context) -> Seats:
        """A seat ends with the deletion of its joint or load."""
        seats = []
        for of, link in self._slots(obj):
            root, linked = getattr(obj, link) or (None, ())
            if (target := getattr(obj, of)) is not None and (root is None or root in context.carriers):
                pairs = zip(linked, read_note(obj, link, Signature) or (), strict=False)
                with as_lost_pick():
                    found = [find_fragments(context.scene.structure, root, *pair) for pair in pairs]
                seats.append((target.Label, tuple(dict.fromkeys(face for own in found for face in own))))
        return tuple(seats)
