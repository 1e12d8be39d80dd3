"""The names and units of the columns that output_row.py writes."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable

from ...kernels import codes
from ...model import Cable, Model, PathDrive, ProfileContact
from ...model.divided_bodies import ElasticJoint, InterfaceBody
from ...model.joints import Joint
from ...model.parameters import GROUND, Element
from ...results.channel_names import Channels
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

Quantity = tuple[str, str, int]  # its name, unit and column


def _from(column: int, quantities: Iterable[tuple[str, str]]) -> list[Quantity]:
    return [(name, unit, column + i) for i, (name, unit) in enumerate(quantities) if name]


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

    def _of_link(self, link: Link, friction_sites: list[Site]) -> list[Quantity]:
        element = link.element
        assert element is not None
        if isinstance(element, Joint):
            units, driven = link.coordinates, set(element.drives)
        else:
            units = dict.fromkeys(element.axes, "m")
            driven = set(units)
        quantities = []
        for freedom, unit in units.items():
            k, suffix = link.freedoms[freedom], freedom_suffix(element, freedom)
            every = _from(self.freedom(k), [(name + suffix, unit) for name, unit in FREEDOM[unit]])
            quantities += every[MOTION]
            quantities += every[DRIVE] if freedom in driven else []
            quantities += every[FRICTION] if not (suffix or friction_sites) else []
            quantities += every[STOP] if isinstance(element, Joint) and freedom in element.stops else []
        for site in friction_sites:
            names = FREEDOM[units.get(site.arms[0][0], "rad")]
            quantities += _from(self.freedom(site.freedoms[0]), [(n + site.suffix, u) for n, u in names])[
                FRICTION
            ]
        if link in self._following:
            quantities += _from(
                self.followers + codes.FOLLOWER_COLUMNS * self._following.index(link), FOLLOWER
            )
        if link in self._meshes:
            quantities += _from(self.mesh(link), mesh_quantities(link))
        return quantities + _from(self.link(link.index), LOAD)

    def channels(self, sites: list[Site], elements: list[ForceElement]) -> tuple[Channels, list[str]]:
        """The channels, and a warning for each clash of names."""
        model, topology = self._model, self._topology
        channels, warnings = Channels(), []

        def add(element: Element, quantities: list[Quantity]) -> None:
            name = channels.add(element.name, quantities, element.alias)
            if name != element.name:
                title = element.title_of(element.name)
                warnings.append(f"{title} shares its name with something else. Its channels are '{name}'.")

        channels.add("energy", _from(0, [(name, "J") for name in ENERGY]))
        channels.add(GROUND, _from(self.ground, ON_GROUND))
        for i, probe in enumerate(model.probes):
            add(probe, _from(self.probes + codes.POINT_COLUMNS * i, POINT))
        friction_sites = defaultdict(list)
        for site in sites:
            if site.kind == codes.JOINT_FRICTION:
                friction_sites[site.link].append(site)
        probes = {probe.name for probe in model.probes}
        order = {element.name: i for i, element in enumerate((*model.joints, *model.paths))}
        for link in sorted(topology.links, key=lambda link: order.get(link.name, 0)):
            if link.element and not (link.lender or isinstance(link.element, ElasticJoint)):
                add(link.element, self._of_link(link, friction_sites[link]))
        for body in (body for body in model.bodies if not isinstance(body, InterfaceBody)):
            quantities = _from(self.body(topology.bodies[body.name]), BODY)
            add(body, quantities[len(POINT) :] if body.name in probes else quantities)
        for i, contact in enumerate(model.contacts):
            add(contact, _from(self.contact(i), PROFILE if isinstance(contact, ProfileContact) else CONTACT))
        for i, load in enumerate(model.forces):
            quantities = _from(
                self.forces + codes.FORCE_COLUMNS * i, load_quantities(load, elements[i], model)
            )
            if len(legs := self.cables.get(load.name, ())) > 1:
                quantities += [(f"tension.{number}", "N", column) for number, column in enumerate(legs, 1)]
            add(load, quantities)
        for name, _ in ON_GROUND:  # their names come first, but they are listed last
            channels.columns[f"{GROUND}.{name}"] = channels.columns.pop(f"{GROUND}.{name}")
        return channels, warnings

    def body_columns(self) -> dict[str, int]:
        return {name: self.body(i) for name, i in self._topology.bodies.items() if name != GROUND}
