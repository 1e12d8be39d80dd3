"""A Model's layout in a workspace of its own, which holds its current state."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache, cached_property
from typing import get_type_hints

import numpy as np

from ..errors import InputError, quoted
from ..kernels import codes
from ..kernels.compilation.backends import make_backend
from ..kernels.compilation.builds import STEPPING
from ..kernels.compilation.compiler import can_compile, compiler
from ..kernels.workspace import Workspace
from ..model import Model
from ..model.joints import Joint
from ..spatial import Array, Mask
from .layout.contact_arrays import Site
from .layout.model_layout import STARTING_CAPACITY, layout_of, tight_topology
from .layout.tree_arrays import capacity_fields
from .topology import RELEASE, Cluster, Link, Topology

# Memory grows with its square, and the time of a step with its cube.
MOST_INDEPENDENT = 768  # independent freedoms in one cluster


def too_many_freedoms(cluster: Cluster) -> InputError:
    return InputError(
        f"The loops of {quoted((link.name for link in cluster.links), 3)} leave more than the limit of "
        f"{MOST_INDEPENDENT} freedoms. Use fewer links, or close the loop with a bushing."
    )


def is_always_interpreted() -> bool:
    return not can_compile()


def ask_for_time_stepper(announce: Callable[[], None]) -> None:
    """Have its build compiled before the others, since a run with solids needs it most."""
    if can_compile():
        compiler().entry(STEPPING, announce)


@cache
def _workspace_fields() -> list[str]:
    return list(get_type_hints(Workspace))


class System:
    """The workspace `w` of a model, at its starting pose, at rest, with no drive engaged.

    Only the engine reads `w`. Its arrays are lists or numpy arrays, so use them only in ways that suit both.
    """

    def __init__(
        self,
        model: Model,
        compiled: bool = True,
        announce: Callable[[], None] = lambda: None,
        topology: Topology | None = None,
        is_static: bool = False,
        takes_commands: bool = False,
    ) -> None:
        """In statics, cables are springs and not sites. With `takes_commands`, see `set_input`."""
        layout = layout_of(model, topology or tight_topology(model), is_static, takes_commands)
        self.model, self.topology, self.columns = model, layout.topology, layout.columns
        self.segments, self.sites = layout.segments, layout.sites
        self.elastic_freedoms = layout.elastic_freedoms  # by flexible body
        self.readings, self.laws, self.drives = layout.readings, layout.laws, layout.drives
        self.conditions, self.condition_columns = layout.conditions, layout.condition_columns
        self.ramp_program, self._input_programs = layout.ramp_program, layout.input_programs
        self.commands, self.python_laws, self.warnings = layout.commands, layout.python_laws, layout.warnings
        self.channels = layout.channels.copy()  # an analysis or a result may add its own
        self._capacity = STARTING_CAPACITY
        self._backend = backend = make_backend(compiled, announce, self.python_laws)
        self.install, self.runner, self.writer = backend.install, backend.runner, backend.writer
        self.install(layout.scratch)
        self.install(layout.constants)
        self.w = self._backend.w
        self.w.law_stop, self.w.tolerance, self.w.end_time = float("inf"), model.tolerance, model.end_time
        self.w.site_mode[:] = [float(site.kind != codes.JOINT_FRICTION) for site in self.sites]
        for link in self.topology.links:
            self.connect(link, True)

    @property
    def time(self) -> float:
        return float(self.w.time)

    @property
    def length(self) -> float:
        """The size of the mechanism, m."""
        return float(self.w.length)

    @property
    def freedom_count(self) -> int:
        return len(self.topology.freedom_links)

    @cached_property
    def freedom_scales(self) -> Array:
        """A typical travel of each freedom: 1 rad, or a length."""
        return np.array(self.w.freedom_scale, dtype=float)

    @property
    def elastic(self) -> list[int]:
        """The freedoms of all flexible bodies."""
        return [k for freedoms in self.elastic_freedoms.values() for k in freedoms]

    def viscosity(self, freedom: int) -> float:
        return float(self.w.viscosity[freedom])

    def rotor_inertia(self, freedom: int) -> float:
        return float(self.w.rotor_inertia[freedom])

    def friction_sites(self, link: Link) -> list[Site]:
        return [site for site in self.sites if site.link is link and site.kind == codes.JOINT_FRICTION]

    def force_column(self, force: int) -> int:
        """The first column of the force with this place in the model."""
        return self.columns.forces + codes.FORCE_COLUMNS * force

    @cached_property
    def _channel_names(self) -> dict[int, str]:
        return {column: name for name, (column, _) in self.channels.columns.items()}

    def channel_of(self, column: int) -> str:
        """The name of a column's channel; empty if it has none."""
        return self._channel_names.get(column, "")

    def owner_of(self, column: int) -> str:
        """What the channels of an element start with, given the first of its columns."""
        return self.channel_of(column).rpartition(".")[0]

    def place_of(self, column: int) -> tuple[Sequence[float], int, float, bool]:
        """Where a column's value is between steps: an array, an index, and what to add to that entry.

        The last is True if it needs the command RECORD first, which a freedom's position and rate do not.
        """
        w = self.w
        freedom, part = divmod(column - self.columns.freedom(0), codes.FREEDOM_COLUMNS)
        array, index, offset = w.output_row, column, 0.0
        if 0 <= freedom < self.freedom_count and part < 2 and not self.model.has_solid_contact:
            array, index, offset = (w.u, freedom, 0.0) if part else (w.q, freedom, w.freedom_start[freedom])
        # A memoryview gives Python's own floats, and sooner than numpy gives its scalars.
        values = memoryview(array) if isinstance(array, np.ndarray) else array
        return values, index, float(offset), array is w.output_row

    def law_variables(self) -> dict[str, float]:
        """The time, and the channels that laws read as they were in the last evaluation."""
        values = (float(self.w.program_registers[register]) for register in self.w.reading_register)
        return {"time": self.time, **dict(zip(self.readings, values, strict=False))}

    def undetermined_channels(self) -> list[str]:
        """Those that statics has left open in any evaluation since the marks were cleared."""
        return self.channels.marked(np.asarray(self.w.undetermined).tolist())

    def undetermined_columns(self) -> Mask:
        return np.array(self.w.undetermined, dtype=bool)

    def mark_undetermined(self, columns: Mask | None = None) -> None:
        """Mark just these columns, or none."""
        marks = self.w.undetermined
        if isinstance(marks, np.ndarray):
            marks[:] = 0 if columns is None else columns
        else:
            marks[:] = [0] * self.columns.count if columns is None else columns.astype(int).tolist()

    @property
    def has_guards(self) -> bool:
        """Whether some law can have a corner or a narrow feature as the mechanism moves."""
        return bool(self.w.guard_count)

    @property
    def is_compiled(self) -> bool:
        return self._backend.entry is not None

    def run(self, command: int) -> int:
        """Do a command of kernels/codes.py, and return its outcome."""
        w = self.w
        if command == codes.RECORD and w.is_time_stepping:  # only that build knows the solids' loads
            command = codes.RECORD_INSTANT
        saved = (list(w.q), list(w.perturbation)) if command == codes.PERTURB else None
        while (outcome := self._backend.run(command)) == codes.OUT_OF_CAPACITY:
            self._capacity *= 4
            if self._capacity > MOST_INDEPENDENT:
                raise too_many_freedoms(max(self.topology.clusters, key=lambda cluster: len(cluster.links)))
            self.install(capacity_fields(self.topology, [int(k) for k in w.cluster_freedoms], self._capacity))
            if command == codes.ADVANCE:
                w.restarts = int(w.step_taken == 0)
                return codes.PAUSED
            if saved:
                w.q[:], w.perturbation[:] = saved
                self.run(codes.PLACE)
                w.q[:] = saved[0]
        return outcome

    def hold(self, freedom: int, program: int = -1, gain: float = 1.0, offset: float = 0.0) -> None:
        """Hold a freedom where it is, or make it follow gain * law + offset."""
        w = self.w
        w.status[freedom], w.drive_program[freedom] = codes.HELD, program
        w.drive_gain[freedom], w.drive_offset[freedom] = gain, offset
        w.u[freedom] = w.drive_acceleration[freedom] = 0.0
        w.is_driven = int(w.is_driven or program >= 0)

    def free(self, freedom: int) -> None:
        self.w.status[freedom], self.w.drive_program[freedom] = codes.FREE, -1

    @contextmanager
    def holding(self, freedoms: Sequence[int]) -> Iterator[None]:
        for k in freedoms:
            self.hold(k)
        try:
            yield
        finally:
            for k in freedoms:
                self.free(k)

    def is_held(self, freedom: int) -> bool:
        return bool(self.w.status[freedom] == codes.HELD)

    def free_stuck(self) -> list[int]:
        """Free the freedoms that friction holds, and return them."""
        stuck = [k for k, status in enumerate(self.w.status) if status == codes.STUCK] if self.sites else []
        for k in stuck:
            self.free(k)
        return stuck

    def replace_law(self, force: int, value: float) -> None:
        """Give the force with this place in the model a constant in place of its law."""
        self.w.force_law[force], self.w.force_is_opaque[force] = self._input_programs[force], 0
        self.w.program_registers[self.w.program_results[self._input_programs[force]]] = value

    def set_input(self, force: int, value: float) -> None:
        """The same, but for one of `commands` the value is a servo's target or a motor's stall torque."""
        if command := self.commands.get(force):
            self.w.force_law[force], self.w.force_memory_law[force] = command.law, command.memory_law
            self.w.program_registers[command.register] = value
        else:
            self.replace_law(force, value)

    def command_of(self, force: int) -> float | None:
        """The target or stall torque that `set_input` has given, if any."""
        command = self.commands.get(force)
        is_given = command and self.w.force_law[force] == command.law
        return float(self.w.program_registers[self.input_register(force)]) if is_given else None

    def input_register(self, force: int) -> int:
        """The register that holds that value."""
        command = self.commands.get(force)
        return command.register if command else int(self.w.program_results[self._input_programs[force]])

    def copy_workspace(self, other: System) -> None:
        """Take over every field from a system of the same model."""
        self._capacity = other._capacity
        self.install({name: getattr(other.w, name, 0) for name in _workspace_fields()})

    def connect(self, link: Link, joined: bool) -> None:
        """Switch a joint on or off."""
        if isinstance(link.element, Joint) and link.element.switch:
            for name, freedom in link.freedoms.items():
                is_lent = self.w.freedom_borrower[freedom] >= 0  # it goes on turning with its gearbox's input
                (self.hold if name.startswith(RELEASE) == joined and not is_lent else self.free)(freedom)

    def freedoms_of(self, cluster: int) -> range:
        return range(*self.w.cluster_freedoms[cluster : cluster + 2])

    def cluster_of(self, freedom: int) -> int:
        return int(self.w.link_cluster[self.topology.freedom_links[freedom].index])
