"""All that follows from a Model alone, in the form that the kernels read."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from ...errors import InputError
from ...kernels import codes
from ...kernels.compilation.workspace_table import Arena
from ...model import Model, Motor, Servo, Switch
from ...model.joints import Joint
from ...model.laws import Expression, condition_expression, variable
from ...model.parameters import Element
from ...model.recent import Recent, remembered
from ..topology import Link, Topology
from .allocation import scratch_arena
from .cable_arrays import cable_fields, find_segments
from .channel_columns import Columns, freedom_suffix
from .channel_readings import find_readings, reading_fields
from .contact_arrays import find_sites, site_fields
from .flexible_arrays import elastic_freedoms, flexible_fields
from .force_arrays import commanded_element, element_of, force_fields
from .law_arrays import ProgramBuilder
from .mesh_arrays import mesh_fields
from .profile_arrays import profile_fields
from .tree_arrays import capacity_fields, structure_fields

RAMP = variable("time")
STARTING_CAPACITY = 12
MOST_SITE_ROWS = 6000  # memory grows with its square, and the time of a step with its cube


@dataclass(frozen=True, eq=False)
class DrivenFreedom:
    """A freedom whose position is prescribed by a law of time."""

    link: Link
    freedom: int
    suffix: str  # of its channels
    law: Expression
    program: int
    absolute: bool
    switch: Switch | None

    @cached_property
    def start(self) -> float:
        """Its law's value at time zero."""
        return float(self.law(0.0))

    @property
    def element(self) -> Element:
        assert self.link.element is not None
        return self.link.element

    @property
    def name(self) -> str:
        return self.link.name + self.suffix


class Command(NamedTuple):
    """The programs of a motor or a servo that obeys the value in a register."""

    register: int
    law: int
    memory_law: int


class Layout:
    """The Systems of a model share it, also between threads, so nothing may change it or its parts."""

    def __init__(self, model: Model, topology: Topology, is_static: bool, takes_commands: bool) -> None:
        assert not any(path.by for path in model.paths), "give it `with_paths_solved` or `with_path_motors`"
        self.model = model
        self.topology = topology
        self.elastic_freedoms = elastic_freedoms(self.topology)  # by flexible body
        self.segments = find_segments(model)
        self.sites = find_sites(model, self.topology, [] if is_static else self.segments, is_static)
        if (rows := sum(site.size for site in self.sites)) > MOST_SITE_ROWS:
            raise InputError(
                f"The model's friction, stops and contacts act in {rows:,} directions, and the limit is "
                f"{MOST_SITE_ROWS:,}. Keep those that matter."
            )
        self.columns = Columns(model, self.topology)
        elements = [element_of(load, model) for load in model.forces]
        self.channels, self.warnings = self.columns.channels(self.sites, elements)
        self.readings = find_readings(model, self.topology, self.columns, self.channels, elements)
        self.laws: list[tuple[Element, Expression]] = []  # all that may depend on time
        self._programs = ProgramBuilder()
        self.ramp_program = self._programs.add_motion(RAMP)
        self.drives = self._find_drives()
        self.conditions: dict[tuple[Switch, str], int] = {}  # the program of each that is not a time
        self.condition_columns: set[int] = set()  # that those read

        fields = structure_fields(model, self.topology)
        fields |= flexible_fields(model, self.topology)
        fields |= site_fields(model, self.topology, self.sites, fields)
        separated = {site.link for site in self.sites if site.kind == codes.SEPARATION}
        fields |= mesh_fields(self.topology, fields, separated) | {"mesh_column": self.columns.meshes}
        fields |= force_fields(model, self.topology, elements, fields["middle"], self._programs)
        self.laws += [
            (load, e.law) for load, e in zip(model.forces, elements, strict=True) if e.law is not None
        ]
        fields |= reading_fields(self.readings, self._programs)
        fields |= cable_fields(
            self.segments, [s.segment for s in self.sites], self.topology, fields["middle"]
        )
        fields["leg_column"] = self.columns.legs
        fields |= profile_fields(model, self.topology, fields)
        fields["integral_count"] += len(self.sites)
        fields |= {"column_count": self.columns.count, "follower_column": self.columns.followers}
        self._add_conditions()
        self.input_programs = [self._programs.add_input() for _ in model.forces]
        self.commands = self._add_commands() if takes_commands else {}  # by the force's place in the model
        fields["guard_count"] = len(self._programs.guard_kinds)
        fields |= self._programs.fields()
        self.python_laws = self._programs.python_laws
        self.scratch = scratch_arena(fields)
        self.constants = Arena(
            fields | capacity_fields(topology, fields["cluster_freedoms"], STARTING_CAPACITY)
        )

    def _add_commands(self) -> dict[int, Command]:
        commands, programs = {}, self._programs
        for index, load in enumerate(self.model.forces):
            if isinstance(load, Motor | Servo):
                name = f".command {index}"  # with its dot it is given from outside, as a channel is
                element = commanded_element(load, self.model, variable(name))
                laws = (-1 if law is None else programs.add(law) for law in (element.law, element.memory_law))
                commands[index] = Command(programs.register_of(name), *laws)
        return commands

    def _find_drives(self) -> list[DrivenFreedom]:
        drives = []
        for link in self.topology.links:
            element = link.element
            if element is None or link.lender:
                continue
            if isinstance(element, Joint):
                units = element.coordinates
                laws = {f: (d.travel(units[f]), d.absolute, d.switch) for f, d in element.drives.items()}
            else:
                laws = {axis: (law, False, element.switch) for axis, law in element.travels.items()}
            for freedom, (law, absolute, switch) in laws.items():
                suffix, program = freedom_suffix(element, freedom), self._programs.add_motion(law)
                drives.append(
                    DrivenFreedom(link, link.freedoms[freedom], suffix, law, program, absolute, switch)
                )
                self.laws.append((element, law))
        return drives

    def _add_conditions(self) -> None:
        owners: list[tuple[Element, Switch | None]] = [(d.element, d.switch) for d in self.drives]
        owners += [(joint, joint.switch) for joint in self.model.joints]
        owners += [(load, load.switch) for load in self.model.forces]
        for element, switch in owners:
            for side in ("on", "off"):
                if switch and isinstance(text := getattr(switch, side), str):
                    try:
                        law = condition_expression(text, self.channels.unit)
                    except InputError as error:
                        raise element.error(f"the condition that switches it {side} {error}") from None
                    columns = {name: self.channels.column(name) for name in law.variables if name != "time"}
                    self.conditions[switch, side] = self._programs.add(law, columns)
                    self.condition_columns.update(columns.values())
                    self.laws.append((element, law))


_layouts = Recent[Layout]()


def layout_of(model: Model, topology: Topology, is_static: bool, takes_commands: bool) -> Layout:
    """A Python function may change between runs, and each records its calls, so those are laid out anew."""
    options = topology, is_static, takes_commands
    if (layout := _layouts.find(model, options)) is None:
        layout = Layout(model, *options)
        if not layout.python_laws:
            _layouts.keep(model, options, layout)
    return layout


@remembered
def tight_topology(model: Model) -> Topology:
    """That in which no mesh has play."""
    return Topology(model)
