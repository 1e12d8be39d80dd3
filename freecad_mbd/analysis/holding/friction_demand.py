"""What the last trial of a stance shows: what gives way, and how hard each place has to grip."""

from __future__ import annotations

from collections import defaultdict

import numpy as np

from ...engine.layout.channel_columns import CONTACT, DRIVE, FRICTION
from ...engine.layout.contact_arrays import Site
from ...engine.layout.force_arrays import EFFORT_UNITS
from ...engine.topology import RELEASE, Link
from ...errors import quoted
from ...kernels import codes
from ...kernels.contact.unilateral import force_on_body, site_gap
from ...kernels.manifolds.opposed_pairs import is_relieved
from ...kernels.nonsmooth.stick_slip import site_applies
from ...kernels.spatial_algebra import vec_at
from ...model.contacts import Contact
from .hold_result import Grip, Slip
from .release_trial import BALANCED, Stance, is_users_friction

# A freedom that takes a smaller share of the motion stands still.
STILL = 1e-6
# As shares of the mechanism's size: a gap that is none, and one that the drawing may not mean to have.
NO_GAP, SMALL_GAP = 1e-9, 1e-3
CONTACT_FRICTION, GAP = map([name for name, _ in CONTACT].index, ("friction", "gap"))


def _is_released(stance: Stance, link: Link | None) -> bool:
    freedoms = link.freedoms.items() if link else ()
    return any(name.startswith(RELEASE) and stance.w.status[k] != codes.HELD for name, k in freedoms)


def _gap(stance: Stance, index: int) -> float:
    return float(site_gap(stance.w, index)) if site_applies(stance.w, index) else np.inf


def _friction_column(stance: Stance, site: Site) -> int:
    """That of its friction, which its limit follows."""
    columns = stance.system.columns
    if isinstance(site.owner, Contact):
        return columns.contact(stance.model.contacts.index(site.owner)) + CONTACT_FRICTION
    return columns.freedom(site.freedoms[0]) + FRICTION.start


def _partings(stance: Stance) -> list[Slip]:
    w = stance.w
    opens: dict[tuple[str, int], list[bool]] = defaultdict(list)
    for index, site in enumerate(stance.system.sites):
        if site.kind in (codes.STOP, codes.NORMAL) and _gap(stance, index) <= NO_GAP * stance.w.length:
            is_pinched = site.pair and site.pair.kind == "profile" and is_relieved(w, w.site_pair[index])
            opens[site.name, site.kind] += [] if is_pinched else [bool(w.site_mode[index])]
    return [
        Slip(name, "leaves its stop" if kind == codes.STOP else "lifts off" if all(flags) else "tips")
        for (name, kind), flags in opens.items()
        if any(flags)
    ]


def _slidings(stance: Stance) -> list[Slip]:
    w, slips, headings = stance.w, [], defaultdict(list)
    for index in stance.sliding():
        site = stance.system.sites[index]
        if site.kind == codes.TANGENTIAL:
            headings[site.name].append(force_on_body(w, index, vec_at(w.site_heading, index)))
        elif not _is_released(stance, site.link):
            way = np.array(vec_at(w.site_heading, index))
            has_sign = site.size == 1 or (site.arms[0][0] == "slide" and abs(way[0]) > 1e-3)
            slips.append(Slip(site.name, "slips", int(np.sign(way[0])) if has_sign else 0))
    for name, ways in headings.items():
        mean = np.mean(ways, axis=0)
        size = np.linalg.norm(mean)  # next to nothing if it spins on the spot
        slips.append(Slip(name, "slips", heading=tuple((mean / size).tolist()) if size > STILL else None))
    return slips


def giving_way(stance: Stance, with_frictionless: bool) -> list[Slip]:
    slips = _slidings(stance) + _partings(stance)
    if not with_frictionless:
        return slips
    rates = stance.accelerations()
    named = {slip.name for slip in slips if slip.what == "slips"}
    named |= {c.body for c in stance.model.contacts if any(slip.name == c.name for slip in slips)}
    for link in stance.system.topology.links:
        own = rates[list(link.freedoms.values())]
        is_joint = link.name in stance.system.topology.joint_links and not _is_released(stance, link)
        name = link.name if is_joint else link.second
        if name not in named and abs(own).max(initial=0.0) > STILL * abs(rates).max(initial=0.0):
            named.add(name)
            has_one_way = is_joint and getattr(link.element, "dof", 0) == 1
            slips.append(Slip(name, "moves", int(np.sign(own[abs(own).argmax()])) if has_one_way else 0))
    return slips


def grips(stance: Stance, limit_factor: float = 1.0) -> list[Grip]:
    """`limit_factor` is the model's coefficients over those of the trial."""
    w, found = stance.w, {}
    for site in stance.system.sites:
        if site.friction.static and not _is_released(stance, site.link):
            column = _friction_column(stance, site)
            unit = "N"
            if not isinstance(site.owner, Contact):
                unit = EFFORT_UNITS[site.owner.coordinates.get(site.arms[0][0], "rad")]
            used, limit = abs(float(w.output_row[column])), float(w.output_row[column + 1])
            limit *= limit_factor if is_users_friction(site) else 1.0
            noise = 1e-13 * w.load_scale * (1.0 if unit == "N" else w.length)
            used, limit = (value if value > noise else 0.0 for value in (used, limit))
            found[column] = Grip(site.name, used, limit, unit, not w.undetermined[column])
    return list(found.values())


def undetermined_warnings(stance: Stance) -> list[str]:
    """For a trial that only just slips."""
    sites = [stance.system.sites[index] for index in stance.sliding()]
    names = [site.name for site in sites if stance.w.undetermined[_friction_column(stance, site) + 1]]
    if not names:
        return []
    return [
        f"The margin rests on the loads in {quoted(dict.fromkeys(names))}, which are undetermined. "
        "It takes them as shared without strain; a misfit or a preload would change it."
    ]


def gap_warnings(stance: Stance) -> list[str]:
    """Name the contacts and stops that all but touch."""
    gaps: dict[str, float] = {}
    for index, site in enumerate(stance.system.sites):
        if site.kind == codes.STOP:
            gaps[site.name] = min(gaps.get(site.name, np.inf), _gap(stance, index) / stance.w.length)
    for index, contact in enumerate(stance.model.contacts):
        gaps[contact.name] = stance.w.output_row[stance.system.columns.contact(index) + GAP] / stance.w.length
    names = [name for name, gap in gaps.items() if NO_GAP < gap < SMALL_GAP]
    if not names:
        return []
    return [f"The stop or contact of {quoted(names)} has a small gap. Close it, so that it bears."]


def loaded_drives(stance: Stance) -> list[str]:
    """The drives that bore a load in the last trial."""
    w, names = stance.w, []
    for drive in stance.system.drives:
        effort = w.output_row[stance.system.columns.freedom(drive.freedom) + DRIVE.start]
        if abs(effort) * w.freedom_scale[drive.freedom] > BALANCED * w.load_scale * w.length:
            names.append(drive.name)
    return names
