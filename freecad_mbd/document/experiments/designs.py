"""A document as a source of Models, one for each set of values of its dimensions."""

from __future__ import annotations

import os
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import cached_property, partial
from typing import Any

from ...errors import InputError, prefixed, quoted, suggest
from ...files import PathLike
from ...model import Model
from ...model.parameters import Number
from ...sweeps.model_sources import Quantity
from ...sweeps.parameter_paths import locate
from ...sweeps.plans import Plan
from .. import object_tree
from ..copying import check_target, save_copy
from ..object_tree import Assembly, document_of, is_document
from ..session import App, opened
from ..staleness import touched_but_current
from ..study.result_storage import are_equivalent
from ..study.study_reader import Reading, read_study
from .applying import write_parameters
from .dimensions import Dimension, find_dimension, main_dimensions, path_of
from .part_placement import PartPlacer
from .point_tracking import PointTracker
from .rebuild_check import check_restored
from .rebuilding import rebuild
from .sketched_path import is_points, path_points, path_sources
from .stored_plans import find_experiment, plan_of
from .trials import design_transaction

_NOTICEABLE = 1e-4  # a relative change of a dimension that must show in the model if it has any effect


class Design:
    """A study or an assembly of an open document, which nothing else may change while this is in use."""

    def __init__(
        self,
        source: Any,
        study: App.DocumentObject | None = None,
        assembly: Assembly | None = None,
        repair: bool = False,
        friction: float | None = None,
        **overrides: Any,
    ) -> None:
        read: Callable[..., Reading] = read_study
        self._read = partial(read, repair=repair, friction=friction, **overrides)
        self.reading = self._read(source, study, assembly)
        self.drawn = self.reading.model
        top = self.reading.assembly
        self.document = document_of(top)
        self._options = self.reading.study, top
        self._found: dict[str, Dimension | None] = {}
        self._drawn_values: dict[Dimension, float] = {}
        self._tried: set[frozenset[Dimension]] = set()

    def for_paths(self, paths: Iterable[str]) -> Design:
        """This design, or one in which the joints whose friction is varied have their drawn sizes."""
        names = set()
        for path in paths:
            with suppress(InputError):
                if (place := locate(self.drawn, path)).group == "joints" and place.keys[0] == "friction":
                    names.add(place.element)
        bare = {
            j.name for j in self.drawn.joints if j.name in names and not (j.friction and j.friction.static)
        }
        if not bare:
            return self
        choices: dict[str, Any] = {**self._read.keywords, "with_friction": bare}
        return Design(self.document, *self._options, **choices)

    def owns(self, path: str) -> bool:
        """Whether a path names a number of the document, and not a parameter of the model."""
        if path not in self._found:
            self._found[path] = find_dimension(self.document, path)
        return self._found[path] is not None

    def dimension(self, path: str) -> Dimension:
        if self.owns(path) and (found := self._found[path]):
            return found
        raise InputError(f"The design has no dimension '{path}'. {suggest(path, self.paths())}")

    def find(self, path: str) -> Quantity | None:
        if not self.owns(path):
            return None
        dimension = self.dimension(path)
        return Quantity(dimension.unit or "1", dimension.value)

    def dimensions(self) -> list[Dimension]:
        """The main dimensions that the assembly or the study depends on."""
        found = main_dimensions(self.document)
        if is_document(self.reading.assembly):
            return found
        tops = filter(None, (self.reading.assembly, self.reading.study))
        used = {obj for top in tops for obj in top.OutListRecursive}
        return [dimension for dimension in found if dimension.obj in used]

    def paths(self) -> list[str]:
        return [path_of(dimension, self.document) for dimension in self.dimensions()]

    def model(self, values: Mapping[str, float]) -> Model:
        """The Model with other dimensions. The document is as it was when this returns or raises."""
        if not values:
            return self.drawn
        with self._trial(values):
            self._keep_current_shapes()
            return self._resize(values)

    def save_with(self, values: Mapping[str, float], path: PathLike) -> None:
        """Save a copy of the document that has these values."""
        self.check_copy(values, path)
        with self._trial(values):
            self.write(values)
            save_copy(self.document, path)

    def check_copy(self, varied: Iterable[str], path: PathLike) -> None:
        """Raises InputError unless a copy in that file could hold other values of these paths."""
        check_target(self.document, path)
        for name in varied:
            if self.owns(name) and (home := self.dimension(name).obj.Document) != self.document:
                raise InputError(
                    f"'{name}' lies in '{home.Label}', which a copy of '{self.document.Label}' only links. "
                    "Apply the values in the workbench."
                )

    def write(self, values: Mapping[str, float]) -> None:
        """Set dimensions and parameters of the model in the document itself, inside `transaction`."""
        for path, value in values.items():
            with prefixed(f"The value of '{path}'"):
                Number().clean(value)
        self._keep_current_shapes()
        if dimensions := {path: value for path, value in values.items() if self.owns(path)}:
            self._resize(dimensions)
            self.document.recompute()
        if rest := {path: value for path, value in values.items() if path not in dimensions}:
            write_parameters(self.document, self._read(self.document, *self._options), rest)

    def plan(self, name: str | None, record: type[Plan]) -> Plan:
        """The saved plan with that label, or else the only one of its kind."""
        return plan_of(find_experiment(self.reading.study, name, record))

    def path_points(self, path: Any) -> Any:
        """The points of a sketch or of edges. A list of points is returned as it is."""
        return path if is_points(path) else path_points(path_sources(self.document, path))

    @contextmanager
    def transaction(self, paths: Iterable[str], name: str = "", keep: bool = False) -> Iterator[None]:
        """A `design_transaction` in which these paths are to change.

        Whether their parts keep their numbers is found out in a trial before it. Most do, and are then
        rebuilt only once, since a second time FreeCAD may lose the faces that sketches lie on.
        """
        varied = frozenset(map(self.dimension, filter(self.owns, paths)))
        if varied and varied not in self._tried:
            with design_transaction(self.document):
                self._keep_current_shapes()
                for placer in self._placers:
                    placer.frames.follow_renumbering(self.document, varied)
            self._tried.add(varied)
        with design_transaction(self.document, name, keep):
            yield

    @contextmanager
    def _trial(self, paths: Collection[str]) -> Iterator[None]:
        for dimension in map(self.dimension, filter(self.owns, paths)):
            self._drawn_values.setdefault(dimension, dimension.value)
        try:
            with self.transaction(paths):
                yield
        finally:
            check_restored(self._drawn_values)

    def _keep_current_shapes(self) -> None:
        """Have FreeCAD rebuild only what a change touches. A trial puts the marks back.

        To rebuild the rest of another version's files is slow, and renumbers the faces that joints refer to.
        """
        for obj in self._touched_but_current:
            obj.purgeTouched()

    def _resize(self, values: Mapping[str, float]) -> Model:
        ends = {self.dimension(path): float(value) for path, value in values.items()}
        if len({dimension.identity for dimension in ends}) < len(values):
            raise InputError(f"Two of {', '.join(values)} are the same dimension. Vary it once.")
        starts = {dimension: dimension.value for dimension in ends}
        points, (*inner, top) = self._points, self._placers
        warnings: list[str] = []
        points.attach(ends)
        for placer in self._placers:
            placer.frames.follow_renumbering(self.document, ends)

        def rebuild_to(share: float) -> None:
            between = {
                d: starts[d] + share * (end - starts[d]) for d, end in ends.items() if not d.is_whole()
            }
            rebuild(self.document, ends if share == 1 else ends | between)
            warnings.clear()
            for placer in inner:
                warnings.extend(placer.frames.follow(ends))
                placer.pose(ends)
                self.document.recompute()
            warnings.extend(top.frames.follow(ends))
            warnings.extend(points.check())

        rebuild_to(1.0)
        top.pose(ends, rebuild_to)
        points.detach()
        model = self._read(self.document, *self._options).model
        if faults := [fault for fault in model.faults if fault not in self.drawn.faults]:
            raise InputError(faults[0])
        has_changed = any(abs(ends[d] - start) > _NOTICEABLE * abs(start) for d, start in starts.items())
        if has_changed and are_equivalent(model, self.drawn):
            warnings.append(f"Changing {quoted(values)} leaves the mechanism as it is. Check the path.")
        return model.replace(warnings=(*model.warnings, *warnings))

    @cached_property
    def _touched_but_current(self) -> list[App.DocumentObject]:
        return touched_but_current(self.reading.assembly, self.reading.study)

    @cached_property
    def _points(self) -> PointTracker:
        return PointTracker(self.reading)

    @cached_property
    def _placers(self) -> list[PartPlacer]:
        """One for each sub-assembly, the innermost first, and then one for the whole."""
        top = self.reading.assembly
        used = [] if is_document(top) else top.OutListRecursive
        inner = {obj for obj in used if object_tree.is_a(obj, "Assembly::AssemblyObject") and obj != top}
        ordered = sorted(inner, key=object_tree.dependency_order)
        return [*(PartPlacer(read_study(obj, repair=True)) for obj in ordered), PartPlacer(self.reading)]


@contextmanager
def open_design(source: Any, *choices: Any, **options: Any) -> Iterator[Design]:
    """The design in an .FCStd file, a document, an assembly or a study. The options are those of `Design`."""
    if isinstance(source, str | os.PathLike):
        with opened(source) as document:
            yield Design(document, *choices, **options)
    else:
        yield Design(source, *choices, **options)
