"""The names and units of the columns that output_row.py writes."""

from __future__ import annotations

from collections import defaultdict
from functools import lru_cache

from ...kernels import codes
from ...model import Cable, Model, PathDrive, ProfileContact
from ...model.divided_bodies import ElasticJoint, InterfaceBody
from ...model.joints import Joint
from ...model.parameters import GROUND, Element
from ...results.channel_names import Channels, Quantities, Run
from ..topology import Link, Topology
from .contact_arrays import Site
from .follower_arrays import following_links
from .force_arrays import ForceElement, load_quantities
from .mesh_arrays import mesh_links, mesh_quantities

ENERGY = ("kinetic", "potential", "dissipated", "input", "error")
POINT = (
    *((axis, "m") for axis in "xyz"),
    *((f"v{axis}", "m/s") for axis in "xyz"),
    *((f"a{axis}", "m/s^2") for axis in "xyz"),
    ("speed", "m/s"),
)
BODY = (
    *POINT,
    *((f"q{axis}", "1") for axis in "wxyz"),
    *((f"w{axis}", "rad/s") for axis in "xyz"),
    *((f"alpha{axis}", "rad/s^2") for axis in "xyz"),
)
LOAD = tuple(
    (f"{load}{part}", unit)
    for load, unit in (("force", "N"), ("moment", "N m"))
    for part in ("", ".x", ".y", ".z", ".radial", ".axial")
)
ON_GROUND = tuple(quantity for quantity in LOAD if not quantity[0].endswith(("radial", "axial")))
CONTACT = (
    ("normal", "N"),
    ("friction", "N"),
    ("friction_limit", "N"),
    ("friction_needed", "1"),
    ("gap", "m"),
    ("stuck", "1"),
    ("slip", "m/s"),
    ("impulse", "N s"),
    *((f"force.{axis}", "N") for axis in "xyz"),
    *((axis, "m") for axis in "xyz"),
    *((f"moment.{axis}", "N m") for axis in "xyz"),
)
PROFILE = (*CONTACT, ("pressure_angle", "rad"), ("sliding_speed", "m/s"))
FOLLOWER = (
    ("normal", "N"),
    ("pressure_angle", "rad"),
    ("sliding_speed", "m/s"),
    *((axis, "m") for axis in "xyz"),
)
MOTION, DRIVE, FRICTION, STOP = slice(0, 3), slice(3, 6), slice(6, 10), slice(10, 11)
FREEDOM = {
    unit: (
        ("position", unit),
        ("velocity", f"{unit}/s"),
        ("acceleration", f"{unit}/s^2"),
        ("effort", effort),
        ("power", "W"),
        ("inertia", inertia),
        ("friction", effort),
        ("friction_limit", effort),
        ("friction_needed", "1"),
        ("stuck", "1"),
        ("stop", effort),
    )
    for unit, effort, inertia in (("rad", "N m", "kg m^2"), ("m", "N", "kg"))
}


@lru_cache(maxsize=256)
def _named(quantities: tuple[tuple[str, str], ...]) -> Quantities:
    return Quantities(quantities)


@lru_cache(maxsize=256)
def _part_of_freedom(unit: str, suffix: str, first: int, end: int) -> Quantities:
    return Quantities((name + suffix, own) for name, own in FREEDOM[unit][first:end])


@lru_cache(maxsize=256)
def _of_freedom(unit: str, suffix: str, is_driven: bool, has_drag: bool) -> Quantities:
    """Its first columns, up to those of its stop."""
    every = [(name + suffix, own) for name, own in FREEDOM[unit]]
    drive = every[DRIVE] if is_driven else [("", "")] * len(every[DRIVE])
    return Quantities(every[MOTION] + drive + every[FRICTION] * has_drag)


_ENERGY, _POINT, _BODY, _LOAD, _ON_GROUND = map(
    Quantities, ([(name, "J") for name in ENERGY], POINT, BODY, LOAD, ON_GROUND)
)
_TURNING = Quantities(BODY[len(POINT) :])


def freedom_suffix(element: Joint | PathDrive, freedom: str) -> str:
    """What follows a quantity to tell which freedom it belongs to, where there are several."""
    return "" if isinstance(element, Joint) and element.dof == 1 else f".{freedom}"


class Columns:
    """Where each item's columns start."""

    def __init__(self, model: Model, topology: Topology) -> None:
        self._model, self._topology = model, topology
        self.probes = self.body(len(topology.bodies))
        self._freedoms = self.probes + codes.POINT_COLUMNS * len(model.probes)
        self._links = self.freedom(len(topology.freedom_links))
        self._contacts = self.link(len(topology.links))
        self.followers = self.contact(len(model.contacts))
        self._following = [link for link, _ in following_links(topology)]
        self.legs = self.forces = self.followers + codes.FOLLOWER_COLUMNS * len(self._following)
        self.cables: dict[str, range] = {}  # the columns of the tensions in each one's legs
        for cable in (load for load in model.forces if isinstance(load, Cable)):
            self.cables[cable.name] = range(self.forces, self.forces + len(cable.route) - 1)
            self.forces += len(cable.route) - 1
        self.ground = self.forces + codes.FORCE_COLUMNS * len(model.forces)
        self.meshes = self.ground + codes.GROUND_COLUMNS
        self._meshes = {link: i for i, (link, _) in enumerate(mesh_links(topology))}
        self.count = self.meshes + codes.MESH_COLUMNS * len(self._meshes)

    def body(self, index: int) -> int:
        return codes.ENERGY_COLUMNS + codes.BODY_COLUMNS * (index - 1)

    def freedom(self, index: int) -> int:
        return self._freedoms + codes.FREEDOM_COLUMNS * index

    def link(self, index: int) -> int:
        return self._links + codes.LINK_COLUMNS * index

    def contact(self, index: int) -> int:
        return self._contacts + codes.CONTACT_COLUMNS * index

    def mesh(self, link: Link) -> int:
        return self.meshes + codes.MESH_COLUMNS * self._meshes[link]

    def _of_link(self, link: Link, friction_sites: list[Site]) -> list[Run]:
        element = link.element
        assert element is not None
        if isinstance(element, Joint):
            units, driven, stops = link.coordinates, set(element.drives), element.stops
        else:
            units, stops = dict.fromkeys(element.axes, "m"), {}
            driven = set(units)
        runs = []
        for freedom, unit in units.items():
            suffix, has_stop = freedom_suffix(element, freedom), freedom in stops
            has_drag = not (suffix or friction_sites)
            first = self.freedom(link.freedoms[freedom])
            runs.append((first, _of_freedom(unit, suffix, freedom in driven, has_drag)))
            if has_stop:
                runs.append((first + STOP.start, _part_of_freedom(unit, suffix, STOP.start, STOP.stop)))
        for site in friction_sites:
            unit, first = units.get(site.arms[0][0], "rad"), self.freedom(site.freedoms[0]) + FRICTION.start
            runs.append((first, _part_of_freedom(unit, site.suffix, FRICTION.start, FRICTION.stop)))
        if link in self._following:
            first = self.followers + codes.FOLLOWER_COLUMNS * self._following.index(link)
            runs.append((first, _named(FOLLOWER)))
        if link in self._meshes:
            runs.append((self.mesh(link), _named(tuple(mesh_quantities(link)))))
        return [*runs, (self.link(link.index), _LOAD)]

    def channels(self, sites: list[Site], elements: list[ForceElement]) -> tuple[Channels, list[str]]:
        """The channels, and a warning for each clash of names."""
        model, topology = self._model, self._topology
        channels, warnings = Channels(), []

        def add(element: Element, *runs: Run) -> None:
            name = channels.add(element.name, runs, element.alias)
            if name != element.name:
                title = element.title_of(element.name)
                warnings.append(f"{title} shares its name with something else. Its channels are '{name}'.")

        channels.add("energy", [(0, _ENERGY)])
        channels.add(GROUND, [(self.ground, _ON_GROUND)])
        for i, probe in enumerate(model.probes):
            add(probe, (self.probes + codes.POINT_COLUMNS * i, _POINT))
        friction_sites = defaultdict(list)
        for site in sites:
            if site.kind == codes.JOINT_FRICTION:
                friction_sites[site.link].append(site)
        probes = {probe.name for probe in model.probes}
        led = {link.name: link for link in topology.links if isinstance(link.element, PathDrive)}
        links = [topology.joint_links[joint.name] for joint in model.joints]
        for link in links + [led[path.name] for path in model.paths if path.name in led]:
            if link.element and not isinstance(link.element, ElasticJoint):
                add(link.element, *self._of_link(link, friction_sites[link]))
        for body in (body for body in model.bodies if not isinstance(body, InterfaceBody)):
            first = self.body(topology.bodies[body.name])
            add(body, (first + len(POINT), _TURNING) if body.name in probes else (first, _BODY))
        for i, contact in enumerate(model.contacts):
            add(
                contact,
                (self.contact(i), _named(PROFILE if isinstance(contact, ProfileContact) else CONTACT)),
            )
        for i, load in enumerate(model.forces):
            quantities = _named(tuple(load_quantities(load, elements[i], model)))
            runs = [(self.forces + codes.FORCE_COLUMNS * i, quantities)]
            if len(legs := self.cables.get(load.name, range(0))) > 1:
                runs.append((legs.start, Quantities((f"tension.{n + 1}", "N") for n in range(len(legs)))))
            add(load, *runs)
        # The ground has the first choice of names, but is listed last.
        channels.added.append(channels.added.pop(1))
        return channels, warnings

    def body_columns(self) -> dict[str, int]:
        return {name: self.body(i) for name, i in self._topology.bodies.items() if name != GROUND}
