"""Attaching the waypoints of a cable that is added to a study to their picks."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import numpy as np

from ...errors import InputError, counted
from ...model import Waypoint
from ..measuring.waypoints import pitch_radius
from ..objects import links
from ..objects.fields import Context
from ..objects.pick_fields import is_same
from ..objects.route_fields import CableField
from ..parts import BrokenReference
from ..picks.attachments import Attachment
from ..picks.selection import Selected
from ..session import App
from .attachment_plan import given_pick
from .scene import DrawnScene


class RoutePlan:
    """As an AttachmentPlan. `at` has a pick or None for each waypoint."""

    def __init__(
        self,
        scene: DrawnScene,
        fields: CableField,
        values: Mapping[str, Any],
        at: Any,
        obj: App.DocumentObject | None = None,
    ) -> None:
        self._scene, self._fields, self.values = scene, fields, dict(values)
        route: tuple[Waypoint, ...] = values["route"]
        if at is None:
            picks = self._kept(obj, route) if obj else []
        elif isinstance(at, tuple | list) and len(at) in (0, len(route)):
            picks = [given and given_pick(scene, given) for given in at]
        else:
            raise InputError(
                f"`at` takes a list of {counted(len(route), 'pick')}: one or None for each waypoint."
            )
        self._attachments: dict[str, tuple[Attachment, float]] = {}
        for number, (waypoint, where) in enumerate(zip(route, picks, strict=False), start=1):
            if where:
                attachment = Attachment.to(scene.posed, where, np.array(waypoint.point), waypoint.axis)
                radius = pitch_radius(scene.posed.pick(*where)) if waypoint.radius else 0.0
                self._attachments[fields.route.slot(number).name] = attachment, radius

    def _kept(self, obj: App.DocumentObject, route: tuple[Waypoint, ...]) -> list[Selected | None]:
        """The picks of the waypoints that stay where they are."""
        fields, old = self._fields, []
        with suppress(links.Missing, BrokenReference):
            attachments, before = (
                fields.attachments(obj),
                fields.read_values(obj, Context(self._scene), ["route"]),
            )
            for slot, waypoint in zip(fields.used_slots(obj), before["route"], strict=True):
                if slot.name in attachments:
                    old.append((waypoint, attachments[slot.name].where(self._scene.posed)))
        return [
            next(
                (where for own, where in old if own.body == new.body and is_same(own.point, new.point)), None
            )
            for new in route
        ]

    def write(self, obj: App.DocumentObject) -> None:
        """Call this after writing `values`."""
        for key, (attachment, radius) in self._attachments.items():
            self._fields.set_attachment(obj, key, attachment)
            self._fields.set_picked_radius(obj, key, radius)
