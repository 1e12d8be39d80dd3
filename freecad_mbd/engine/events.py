"""Events, from the changes in the sites' modes."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from ..errors import InputError
from ..kernels import codes
from ..model import Cable, CircleCylinder, Model, ProfileContact
from ..model.contacts import Contact
from ..results.event_log import Event, EventKind
from ..units.formatting import format_quantity
from .layout.contact_arrays import Site
from .system import System

# As shares of the mechanism's size: a drawn overlap that is round-off, and one that is a mistake.
NO_OVERLAP = 1e-7
MOST_OVERLAP = 1e-3
# The sine of the angle by which a circle may lean in or on its cylinder.
MOST_LEAN = 1e-3
# As a share of the usual speed: outlines that touch already report no slower hit at a further place.
GENTLE = 1e-3
ROUND_OFF = 1e-10  # as a share of the greatest impulse of the same instant
AT_THE_START = 1e-5  # as a share of the run: an elastic cable that is stretched by then was drawn taut


class SiteModes:
    """The sites' modes at one moment."""

    def __init__(self, system: System) -> None:
        self._system = system
        self.directions: list[float] = np.asarray(system.w.site_mode).tolist()
        self._headings: list[float] = np.asarray(system.w.site_heading).tolist()

    def _impulses(self) -> list[float]:
        """Along each site's first direction. A blow leaves round-off in the sites that it passes by."""
        impulses = np.asarray(self._system.w.impulse)[: 3 * len(self.directions)]
        if impulses.any():
            impulses = np.where(abs(impulses) > ROUND_OFF * abs(impulses).max(), impulses, 0.0)
        return impulses[::3].tolist()

    def _changed_sites(self, old: SiteModes | None, impulses: list[float]) -> Iterator[int]:
        """Those that have had an impulse, or have another mode or heading."""
        old = old or self
        if any(impulses) or old.directions != self.directions or old._headings != self._headings:
            for i, (now, before) in enumerate(zip(self.directions, old.directions, strict=True)):
                if now != before or impulses[i] or (now and self._has_turned_back(old, i)):
                    yield i

    def _changed_groups(self, old: SiteModes | None, impulses: list[float]) -> Iterator[list[int]]:
        """For each of those, all the sites of its contact or cable. A joint's site stands alone."""
        sites, end = self._system.sites, 0
        for first in self._changed_sites(old, impulses):
            if first < end:
                continue
            site, end = sites[first], first + 1
            while not site.link and first > 0 and sites[first - 1].owner is site.owner:
                first -= 1
            while not site.link and end < len(sites) and sites[end].owner is site.owner:
                end += 1
            yield list(range(first, end))

    def events_since(self, old: SiteModes | None) -> Iterator[Event]:
        """What the last choice of modes changed. With no earlier modes, only impacts count."""
        sites, time, impulses = self._system.sites, self._system.w.time, self._impulses()
        for indices in self._changed_groups(old, impulses):
            site = sites[indices[0]]
            if site.segment:
                yield from self._cable_events(old, indices, max(impulses[i] for i in indices))
                continue
            normals = [i for i in indices if sites[i].kind in (codes.STOP, codes.NORMAL)]
            impulse = sum(impulses[i] for i in normals)
            was_closed = old is None or any(old.directions[i] == 0 for i in normals)
            is_closed = any(self.directions[i] == 0 for i in normals)
            newly = old is None or any(old.directions[i] != 0 for i in normals)
            if isinstance(site.owner, ProfileContact) and old is not None:
                w = self._system.w
                newly = not was_closed or w.last_approach > GENTLE * w.peak_rate * w.length
            if site.kind == codes.STOP:
                impulse *= abs(self._system.w.site_arms[3 * indices[0]])
                hit = EventKind.HITS_LOWER_STOP if site.arms[0][1] > 0 else EventKind.HITS_UPPER_STOP
                parted = EventKind.LEAVES_STOP
            is_stop = site.kind == codes.STOP and not site.is_flank
            if not is_stop:
                hit, parted = EventKind.HITS, EventKind.LIFTS_OFF
            if impulse > 0 and newly:
                yield Event(time, site.name, hit, impulse=impulse)
            if old is None:
                continue
            if is_closed and not was_closed and not impulse > 0:
                yield Event(time, site.name, hit if is_stop else EventKind.TOUCHES)
            elif was_closed and not is_closed:
                yield Event(time, site.name, parted)
            elif site.kind == codes.JOINT_FRICTION or (was_closed and is_closed):
                yield from self._friction_event(old, [i for i in indices if i not in normals])

    def _cable_events(self, old: SiteModes | None, indices: list[int], impulse: float) -> Iterator[Event]:
        """A cable is taut while all its segments are."""
        w, name = self._system.w, self._system.sites[indices[0]].name
        is_taut, was_taut = (not any(modes.directions[i] for i in indices) for modes in (self, old or self))
        if impulse > 0:
            yield Event(w.time, name, EventKind.SNAPS_TAUT, impulse=impulse)
        if was_taut and not is_taut:
            yield Event(w.time, name, EventKind.GOES_SLACK)
        elif is_taut and not was_taut and not impulse > 0 and w.time > AT_THE_START * w.end_time:
            yield Event(w.time, name, EventKind.COMES_TAUT)

    def _friction_sites(self, indices: list[int]) -> list[int]:
        return [
            i
            for i in indices
            if self._system.sites[i].kind == codes.JOINT_FRICTION or self.directions[i - 1] == 0
        ]

    def _friction_event(self, old: SiteModes, indices: list[int]) -> Iterator[Event]:
        before, now = old._friction_sites(indices), self._friction_sites(indices)
        if not now:
            return
        site, time = self._system.sites[now[0]], self._system.w.time
        was_stuck, is_stuck = (
            not any(m.directions[i] for i in sites) for m, sites in ((old, before), (self, now))
        )
        direction = int(self.directions[now[0]]) if site.size == 1 else 0
        if was_stuck != is_stuck:
            yield Event(time, site.name, EventKind.STICKS if is_stuck else EventKind.BREAKS_AWAY, direction)
        elif not is_stuck and all(i in before and self._has_turned_back(old, i) for i in now):
            yield Event(time, site.name, EventKind.REVERSES, direction)

    def _has_turned_back(self, old: SiteModes, site: int) -> bool:
        now, before, i = self._headings, old._headings, 3 * site
        return now[i] * before[i] + now[i + 1] * before[i + 1] + now[i + 2] * before[i + 2] < 0


def _levels(system: System) -> Iterator[tuple[int, Site]]:
    """Each level of the profile contacts, with one of its sites."""
    w = system.w
    return (
        (level, system.sites[w.pair_site[w.level_pairs[2 * level + 1]]]) for level in range(w.level_count)
    )


def leaves_planes(contact: Contact, when: str) -> str:
    return (
        f"Contact '{contact.name}': '{contact.body}' and '{contact.other}' do not move in parallel planes"
        f"{when}, and profiles can touch only while they do. Keep them so with joints that turn about the "
        "contact's axis or slide across it, or use a sphere, circle or point contact, or a "
        "point_on_curve joint."
    )


def lost_profile(system: System) -> tuple[str, bool] | None:
    """The failure, if a profile contact cannot be followed, and whether its planes have parted."""
    w = system.w
    for level, site in _levels(system):
        assert isinstance(site.owner, Contact)
        if w.level_misalignment[level] >= 1:
            return leaves_planes(site.owner, f" by {w.time:.6g} s"), True
        if w.level_overflow[level]:
            count = w.level_pairs[2 * level + 1] - w.level_pairs[2 * level]
            return (
                f"Contact '{site.name}' touches in more than {count} places at {w.time:.6g} s. Give the "
                "parts play, join them with a joint, or divide the outlines among several contacts."
            ), False
    return None


def overlap_warnings(system: System) -> list[str]:
    """Name each stop or rigid contact that is drawn beyond its limit, once the first modes are chosen."""
    w, warnings = system.w, []
    drawn = {
        site: float(w.level_overlap[i])
        for i, site in _levels(system)
        if w.level_overlap[i] > w.level_fit_tolerance[i]
    }
    for index, site in enumerate(system.sites):
        depth = -float(w.site_min_gap[index])
        if isinstance(site.owner, ProfileContact):
            depth = 0.0 if site.owner.compliance else drawn.get(site, 0.0)
        if depth <= NO_OVERLAP * w.length:
            continue
        if isinstance(site.owner, Cable):
            raise site.owner.error(
                f"the start of the drives would stretch it by {format_quantity(depth, 'm')}. "
                "Set the joints to their starting positions, or lengthen it."
            )
        if not isinstance(site.owner, Contact):
            size = format_quantity(abs(site.limit), site.owner.coordinates[site.arms[0][0]])
            warnings.append(
                f"Joint '{site.name}' is drawn {size} outside its limit. The stop acts at the drawn position "
                "until the joint has come back inside."
            )
        elif depth > MOST_OVERLAP * w.length:
            raise InputError(
                f"Contact '{site.name}': '{site.owner.body}' starts {format_quantity(depth, 'm')} inside "
                f"'{site.owner.other}'. Move it out, or check the side to which the surface faces."
            )
        else:
            warnings.append(
                f"Contact '{site.name}' is drawn {format_quantity(depth, 'm', 2)} deep, "
                "and is taken to touch there."
            )
    return warnings


def may_tilt(model: Model) -> bool:
    """Whether `tilted_circle` must be asked after every step."""
    return any(isinstance(contact, CircleCylinder) for contact in model.contacts)


def tilted_circle(system: System) -> str | None:
    """The failure, if a circle has tilted to where its contact's geometry does not hold."""
    w = system.w
    for index, site in enumerate(system.sites):
        if site.pair is None or not isinstance(site.owner, Contact):
            continue
        tilt = w.pair_tilt[w.site_pair[index]]
        if site.pair.kind == "cylinder" and tilt > MOST_LEAN:
            return (
                f"The circle of contact '{site.name}' leans against its cylinder by {w.time:.6g} s. "
                "Keep the axes parallel with a joint, or use a sphere_cylinder."
            )
    return None
