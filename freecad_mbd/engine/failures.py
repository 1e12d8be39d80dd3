"""What a fault of the kernels means to the user."""

from __future__ import annotations

import math

import numpy as np

from ..errors import quoted
from ..kernels import codes
from ..kernels.spatial_algebra import vec_at
from ..model import Cable, ProfileContact
from ..model.contacts import Contact
from ..spatial import Array
from ..spatial.vec3 import plus
from ..units.formatting import format_point, format_quantity
from .layout.cable_geometry import waypoint_title
from .layout.channel_columns import DRIVE
from .layout.contact_arrays import Site
from .layout.follower_arrays import derailment
from .layout.model_layout import DrivenFreedom
from .system import System

# An impulse that alone would give this many times the greatest speed so far.
CRUSHING = 1e6
EARLY = 0.01  # a conflict within this share of a run is a fault of the model, and not of its motion
NEAR_DEAD_POINT = 1e-2  # as a share of a loop's typical pivot
OUTSIDE = 1e-4  # a joint that is further beyond its limit, as a share of its scale, has started there
MOVE_LIMITS = "Limits are positions of the joint, not travels: move them, or the start."
UNBOUNDED = 1e6  # a contact force of this many times the typical load has no bound


class Failure(Exception):
    """The analysis cannot go on. The text is for the user."""

    def __init__(self, message: str, fault: int = codes.STALLED) -> None:
        super().__init__(message)
        self.fault = fault

    @property
    def is_conflict(self) -> bool:
        """Whether the drives and loops contradict each other."""
        return self.fault == codes.CONFLICT

    @property
    def lacks_inertia(self) -> bool:
        """Whether a motion without inertia is loaded."""
        return self.fault == codes.NO_INERTIA

    @property
    def is_jam(self) -> bool:
        """Whether no finite force lets the mechanism move against friction."""
        return self.fault == codes.NO_FRICTION_SOLUTION


def failure_for(system: System, fault: int) -> Failure:
    """The system must still be in the state in which the fault happened."""
    return Failure(explain(system, fault), fault)


def require(system: System, command: int) -> None:
    """Do a command of the kernels, or raise Failure."""
    if (outcome := system.run(command)) != codes.DONE:
        raise failure_for(system, outcome)


def record(system: System) -> Array:
    """Evaluate the system in its present modes. Returns its row of outputs, or raises Failure."""
    require(system, codes.RECORD)
    return np.array(system.w.output_row, dtype=float)


def engaged_drives(system: System, cluster: int) -> list[DrivenFreedom]:
    freedoms = system.freedoms_of(cluster)
    return [d for d in system.drives if d.freedom in freedoms and system.w.drive_program[d.freedom] >= 0]


def _where(system: System, drive: DrivenFreedom) -> str:
    position = system.w.q[drive.freedom] + system.w.freedom_start[drive.freedom]
    unit = system.channels.unit(f"{drive.link.name}.position{drive.suffix}")
    return f"'{drive.name}' at {format_quantity(position, unit, 6)}"


def _loop_joints(system: System, loop: int) -> str:
    return quoted(link.name for link, _ in system.topology.loops[loop].members)


def _cluster_of_loop(system: System, loop: int) -> int:
    return int(system.w.link_cluster[system.w.loop_link[loop]])


def _conflict(system: System, loop: int, when: str) -> str:
    w, cluster = system.w, _cluster_of_loop(system, loop)
    drives = engaged_drives(system, cluster)
    system.run(codes.RECORD)
    rivals = [d for d in drives if w.undetermined[system.columns.freedom(d.freedom) + DRIVE.start]]
    if len(drives) > 1:
        names = quoted(drive.name for drive in (rivals if len(rivals) > 1 else drives))
        return f"The drives of {names} conflict {when}: they set the same freedom. Remove one of them."
    if drives:
        return (
            f"The drive of {_where(system, drives[0])} cannot move the loop of {_loop_joints(system, loop)} "
            f"{when}: the loop is rigid, or stands at a dead point. Drive another joint, or change the pose."
        )
    return (
        f"The loop of {_loop_joints(system, loop)} comes apart {when}: it is in a singular position in which "
        "it cannot carry its load, or its axes are slightly out of line. Change the pose, or align the axes."
    )


def _lock_up(system: System, when: str) -> str | None:
    """The message if a loop has gone as far as its links reach."""
    w = system.w
    for cluster in range(w.cluster_count):
        drives = engaged_drives(system, cluster)
        if drives and w.min_pivot[cluster] < NEAR_DEAD_POINT * w.typical_pivot[cluster]:
            fastest = max(system.freedoms_of(cluster), key=lambda k: abs(w.u[k]) / w.freedom_scale[k])
            return (
                f"The mechanism locks up {when}, with {', '.join(_where(system, d) for d in drives)}: "
                f"joint '{system.topology.freedom_links[fastest].name}' cannot follow any further. "
                "Shorten the drive's travel, or change the lengths of the links."
            )
    return None


def _place(system: System, site: Site) -> str:
    w = system.w
    point = plus(vec_at(w.pair_point, w.site_pair[system.sites.index(site)]), vec_at(w.middle, 0))
    return f"at {format_point(point)}"


def _wedged(system: System, when: str) -> str | None:
    """The message if the force between two profiles has grown without bound."""
    w = system.w
    usual = w.total_mass * (math.hypot(*w.gravity) + w.length / w.end_time**2)
    for index, site in enumerate(system.sites):
        is_profile = isinstance(site.owner, ProfileContact) and site.kind == codes.NORMAL
        if is_profile and w.is_driven and w.end_force[3 * index] > UNBOUNDED * usual:
            return (
                f"The mechanism jams {when}: contact '{site.name}' pushes at so steep an angle "
                f"{_place(system, site)} that no finite force moves it. "
                "Lower its pressure angle or the friction."
            )
    return None


def crushed_site(system: System) -> int | None:
    """A stop, or else a contact, of several that the drives have just closed in on from opposite sides.

    No impulse stops that, and the solver's answer is a huge one that the others cancel.
    """
    w = system.w
    if not (w.is_driven and system.sites and w.peak_rate):
        return None
    changes = np.multiply(w.impulse[: 3 * w.site_count : 3], w.mobility[: w.site_count])
    crushed = np.flatnonzero(changes > CRUSHING * w.peak_rate * np.array(w.site_scale[: w.site_count]))
    one_sided = (
        i
        for kind in (codes.STOP, codes.SEGMENT, codes.NORMAL)
        for i in crushed
        if system.sites[i].kind == kind
    )
    return next(map(int, one_sided), None)


def _pushing_drives(system: System, site: Site) -> list[DrivenFreedom]:
    """The engaged drives, without those that cannot be what closes a site."""
    w = system.w
    drives = [drive for drive in system.drives if w.drive_program[drive.freedom] >= 0]
    if site.kind == codes.STOP:
        k = site.freedoms[0]
        drives = (
            [d for d in drives if d.freedom == k] or engaged_drives(system, system.cluster_of(k)) or drives
        )
    return [
        drive for drive in drives if drive.law.value is None and drive.law.derivative().value != 0
    ] or drives


def _blocked(system: System, site: Site, when: str) -> str:
    drives = quoted(drive.name for drive in _pushing_drives(system, site))
    if isinstance(site.owner, Cable):
        cause = f"the drive of {drives}" if drives else "the motion"
        return (
            f"Cable '{site.name}' is inextensible, and {cause} would stretch it {when}. "
            "Let its load move, or give the cable a stiffness."
        )
    if not drives:
        return f"'{site.name}' and the contacts near it cannot all hold {when}. Give them play."
    if isinstance(site.owner, ProfileContact):
        return (
            f"The drive of {drives} forces contact '{site.name}' shut {when}: '{site.owner.body}' runs into "
            f"'{site.owner.other}' {_place(system, site)}, and cannot give way. Give the outlines room there."
        )
    if isinstance(site.owner, Contact):
        return f"The drive of {drives} forces contact '{site.name}' shut {when}. Shorten its travel."
    if site.is_flank:
        return (
            f"The drive of {drives} forces the teeth of '{site.name}' together {when}. Drive only one wheel."
        )
    freedom, side = site.arms[0]
    unit, start, k = site.owner.coordinates[freedom], site.owner.starts[freedom], site.freedoms[0]
    limit = f"{'lower' if side > 0 else 'upper'} limit of {format_quantity(site.limit + start, unit, 6)}"
    if side * (site.limit - system.w.q[k]) > OUTSIDE * system.freedom_scales[k]:
        return (
            f"Joint '{site.name}' is at {format_quantity(start + system.w.q[k], unit, 6)} {when}, since it "
            f"starts outside its {limit}, and the drive of {drives} would take it further out. {MOVE_LIMITS}"
        )
    return (
        f"Joint '{site.name}' reaches its {limit} {when}, and "
        f"the drive of {drives} would force it through the stop. Shorten the travel, or widen the limit."
    )


def _off_route(system: System, fault: int, when: str) -> str:
    cable, leg = [(s.cable, leg) for s in system.segments for leg in s.legs][system.w.fault_index]
    first, second = (waypoint_title(cable.route, index) for index in (leg, leg + 1))
    if fault == codes.LEAVES_PULLEY:
        return f"Cable '{cable.name}' comes off {first} {when}. Move that, so that the cable always wraps it."
    return (
        f"Cable '{cable.name}' runs out {when}: {first} and {second} meet. "
        "Shorten the travel, add an end stop, or end the run sooner."
    )


def explain(system: System, fault: int) -> str:
    """The message for a fault. The system must still be in the state in which it happened."""
    w, topology = system.w, system.topology
    culprit, when = int(w.fault_index), f"at {w.time:.6g} s"
    if fault in (codes.OPEN_LOOP, codes.STALLED) and (message := derailment(system.w, system.topology, when)):
        return message
    if fault == codes.NO_INERTIA:
        link = topology.freedom_links[culprit]
        place = f"in joint '{link.name}'" if link.element else "freely"
        return (
            f"Body '{link.far}' can move {place} with no mass or inertia to resist, and is loaded that way "
            f"{when}. Give it a mass or inertia, or drive or fix that freedom."
        )
    if fault in (codes.BAD_DRIVE, codes.BAD_LAW):
        is_drive = fault == codes.BAD_DRIVE
        name = topology.freedom_links[culprit].name if is_drive else system.model.forces[culprit].name
        owner = f"The drive of '{name}'" if is_drive else f"The law of force '{name}'"
        return f"{owner} has no finite value {when}. Check it for a division by zero or a negative root."
    if fault in (codes.RUNS_OUT, codes.LEAVES_PULLEY):
        return _off_route(system, fault, when)
    if fault == codes.CONFLICT:
        return _conflict(system, culprit, when)
    if fault == codes.BLOCKED:
        return _blocked(system, system.sites[culprit], when)
    if fault == codes.NO_FRICTION_SOLUTION:
        names = quoted(site.name for site in system.sites if site.friction.static)
        # Friction jams a loop just short of a dead point, even one that its links could pass.
        place = ", close to a dead point" if _lock_up(system, when) else ""
        return (
            f"The mechanism jams {when}{place}: no finite force lets {names} "
            "move against friction. Lower the friction, or improve the angle at which the load acts."
        )
    if lock_up := _lock_up(system, when):
        return lock_up
    if fault == codes.STALLED and (wedged := _wedged(system, when)):
        return wedged
    if fault == codes.OPEN_LOOP and topology.loops:
        return (
            f"The loop of {_loop_joints(system, culprit)} cannot be kept closed {when}. "
            "Check that its links can reach, and that it does not stand in a singular position."
        )
    fastest = max(range(w.freedom_count), key=lambda k: abs(w.u[k]) / w.freedom_scale[k], default=None)
    place = "" if fastest is None else f", most of all in '{topology.freedom_links[fastest].name}'"
    return (
        f"The motion changes too abruptly to be followed {when}{place}. Look for a force that grows without "
        "bound or flips with the velocity, or for a link with no mass that must swing past a dead point."
    )
