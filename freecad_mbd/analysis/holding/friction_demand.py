"""What the last trial of a release shows: what gives way, and how much friction each place needs."""

from __future__ import annotations

from collections import defaultdict

import numpy as np

from ...engine.release import NO_GAP, Release, effort_unit, is_users_friction
from ...errors import quoted
from ...model.contacts import Contact
from .hold_result import Grip, Slip, SlipKind

STILL = 1e-6  # a freedom that takes a smaller share of the motion stands still
SMALL_GAP = 1e-3  # as a share of the mechanism's size: a gap that the drawing may not mean to have
LEAST_SLIDE = 1e-3  # the share of a slip that a joint's slide must take to give it a sign


def _partings(release: Release) -> list[Slip]:
    opens: dict[tuple[str, bool], list[bool]] = defaultdict(list)
    slack = {}
    for site, does_open in release.touching():
        if not site.segment:
            opens[site.name, isinstance(site.owner, Contact)].append(does_open)
        elif does_open:
            slack[site.name] = Slip(site.name, SlipKind.GOES_SLACK)
    return [*slack.values()] + [
        Slip(
            name,
            (SlipKind.LIFTS_OFF if all(flags) else SlipKind.TIPS) if is_contact else SlipKind.LEAVES_STOP,
        )
        for (name, is_contact), flags in opens.items()
        if any(flags)
    ]


def _slidings(release: Release) -> list[Slip]:
    slips, headings = [], defaultdict(list)
    for site, way in release.slip_directions():
        if isinstance(site.owner, Contact):
            headings[site.name].append(way)
        elif not release.is_switched_off(site.link):
            has_sign = site.size == 1 or (site.arms[0][0] == "slide" and abs(way[0]) > LEAST_SLIDE)
            slips.append(Slip(site.name, SlipKind.SLIPS, int(np.sign(way[0])) if has_sign else 0))
    for name, ways in headings.items():
        mean = np.mean(ways, axis=0)
        size = np.linalg.norm(mean)  # next to nothing if it spins on the spot
        slips.append(
            Slip(name, SlipKind.SLIPS, heading=tuple((mean / size).tolist()) if size > STILL else None)
        )
    return slips


def giving_way(release: Release, with_frictionless: bool) -> list[Slip]:
    slips = _slidings(release) + _partings(release)
    if not with_frictionless:
        return slips
    rates = release.accelerations()
    named = {slip.name for slip in slips if slip.what == SlipKind.SLIPS}
    named |= {c.body for c in release.model.contacts if any(slip.name == c.name for slip in slips)}
    for link in release.system.topology.links:
        own = rates[list(link.freedoms.values())]
        is_joint = link.name in release.system.topology.joint_links and not release.is_switched_off(link)
        name = link.name if is_joint else link.second
        if name not in named and abs(own).max(initial=0.0) > STILL * abs(rates).max(initial=0.0):
            named.add(name)
            has_one_way = is_joint and getattr(link.element, "dof", 0) == 1
            slips.append(
                Slip(name, SlipKind.MOVES, int(np.sign(own[abs(own).argmax()])) if has_one_way else 0)
            )
    return slips


def grips(release: Release, limit_factor: float = 1.0) -> list[Grip]:
    """`limit_factor` is the model's coefficients over those of the trial."""
    return [
        Grip(
            site.name,
            used,
            limit * limit_factor if is_users_friction(site) else limit,
            effort_unit(site),
            determined,
        )
        for site, used, limit, determined in release.friction_demands()
    ]


def undetermined_warnings(release: Release) -> list[str]:
    """For a trial that only just slips."""
    if not (names := release.sliding_under_undetermined_loads()):
        return []
    return [
        f"The margin rests on the loads in {quoted(dict.fromkeys(names))}, which are undetermined. "
        "It takes them as shared without strain; a misfit or a preload would change it."
    ]


def gap_warnings(release: Release) -> list[str]:
    """Name the contacts and stops that all but touch."""
    if not (names := [name for name, gap in release.gaps().items() if NO_GAP < gap < SMALL_GAP]):
        return []
    return [f"The stop or contact of {quoted(names)} has a small gap. Close it, so that it bears."]
