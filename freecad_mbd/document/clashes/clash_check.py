"""`clashes`: a design and its run in, a ClashReport out."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

from ...errors import InputError, quoted
from ...files import is_robot_file
from ...model import Model, Move, Shape, Solid
from ...model.merged_shapes import merged
from ...model.parameters import GROUND
from ...model.surfaces import SPLINE
from ...results.result import Progress
from ...results.solid_contacts import contacts_of
from ...spatial import Array
from ...units.formatting import format_quantity
from ..finished_run import (
    Checkpoint,
    Parts,
    current_result,
    failure_warnings,
    is_path,
    reading_for,
    require_result_of,
)
from ..geometry.brep import bounds, boxes_meet
from ..internal_units import MM
from ..mass_properties.part_solids import solids_of
from ..objects.clash_settings import ClashCheck, PartPair
from ..part_shapes import shapes_of
from ..robot_import import opened_robot
from ..session import Part
from ..versions import opened_to_read
from . import stored_clashes
from .clash_report import ClashReport

if TYPE_CHECKING:
    from ...results.flexible_parts import FlexibleResult
    from ...results.result import Result
    from .moving_parts import MovingPart

_FINEST_TOLERANCE = 1e-6  # as a share of the largest moving part
_BULGE = 0.03  # of a part's size: how far its faces may stand out of the box round its mesh
_MOST_SAMPLES = 20_000  # of a run that is made for the check
# FreeCAD's booleans on a part with more faces, or with more triangles on splines as a thread has, can take
# minutes, and cannot be cancelled.
_MOST_FACES, _MOST_SPLINE_TRIANGLES = 100, 400


def clashes(
    source: Any,
    result: Result | None = None,
    *,
    clearance: Iterable[Any] | None = None,
    ignore: Iterable[Any] | None = None,
    tolerance: float | None = None,
    store: bool = False,
    model: Model | None = None,
    study: Any = None,
    assembly: Any = None,
    repair: bool = False,
    progress: Progress | None = None,
) -> ClashReport:
    """Find which parts of an .FCStd file, a document, an assembly or a study interfere during a run.

    The run is `result`, else the study's stored one if that is current, else a new one; `model` is what
    is solved, where that is not the study's own. `clearance` lists the pairs of parts whose least distance
    is wanted, and `ignore` the pairs or single parts that may overlap. Overlaps shallower than `tolerance`
    (m; 0 for automatic) may pass as touching. A setting that is not given is that of the study's saved
    check, and `store` saves the settings and the findings there. `progress` is as for `simulate`.
    """
    settings: dict[str, Any] = {"clearance": clearance, "ignore": ignore, "tolerance": tolerance}
    chosen: dict[str, Any] = {"study": study, "assembly": assembly, "repair": repair}
    if is_path(source):
        if store:
            raise InputError("A check is stored in an open document. Give the document in place of its path.")
        with opened_robot(source) if is_robot_file(source) else opened_to_read(source) as document:
            return clashes(document, result, **settings, **chosen, model=model, progress=progress)
    reading = reading_for(source, model, **chosen, on_part=Checkpoint(progress, "Reading the parts"))
    if store and reading.study is None:
        raise InputError("A check is stored in a study, and there is none. Make one with create_study.")
    parts, model = Parts(reading), model or reading.model
    given: dict[str, Any] = {} if tolerance is None else {"tolerance": tolerance or None}
    for key, pairs in (("clearance", clearance), ("ignore", ignore)):
        given |= {} if pairs is None else {key: _pairs(parts, pairs, key)}
    saved = ClashCheck() if given.keys() == settings.keys() else stored_clashes.saved_settings(reading.study)
    check = saved.replace(**given)
    design = _MeshedParts(parts, check, Checkpoint(progress, "Meshing the parts"))
    if result is None:
        result = current_result(reading, model)
    if result is None:
        result = _fine_run(design, model, progress)
    require_result_of(reading, model, result)
    report = _examine(design, model, result, Checkpoint(progress, "Checking for clashes"))
    if store:
        checkpoint, found = Checkpoint(progress, "Measuring the overlaps"), report.clashes + report.as_drawn
        for index, clash in enumerate(found):
            checkpoint(index / len(found))
            clash.extent()
        stored_clashes.store(reading.study, check, report, result)
    return report


def _pairs(parts: Parts, given: Any, option: str) -> list[PartPair]:
    pairs = []
    for entry in given if isinstance(given, list | tuple) else [given]:
        if option == "ignore" and not isinstance(entry, list | tuple):
            pairs += [PartPair(first=member.name, second=member.name) for member in parts.named(entry)]
            continue
        if not isinstance(entry, list | tuple) or len(entry) != 2:
            raise InputError(
                f'{option} takes a list of pairs, as in [("Rod", "Transform")], not {given!r:.60}.'
            )
        for first, second in itertools.product(*map(parts.named, entry)):
            if first is second and option == "clearance":
                raise InputError(f"'{first.name}' has no clearance to itself. Name two different parts.")
            pairs.append(PartPair(first=first.name, second=second.name))
    return list(dict.fromkeys(pairs))


class _MeshedParts:
    """The parts as they are drawn. It needs nothing of the document once made."""

    def __init__(self, parts: Parts, check: ClashCheck, checkpoint: Checkpoint) -> None:
        self.check = check
        members = list(parts.structure.members.values())
        left_out = {pair.first for pair in check.ignore if pair.first == pair.second}
        wanted = {name for pair in check.clearance for name in (pair.first, pair.second)}
        self.solids: dict[str, Solid] = {}
        self.freecad_solids: dict[str, list[Part.Solid]] = {}
        sizes = []
        for index, member in enumerate(members):
            checkpoint(index / len(members))
            name, body, solids = member.name, parts.body_of(member), solids_of(member.obj, member.frame)
            own_sizes = [solid.BoundBox.DiagonalLength * MM for solid in solids]
            with suppress(InputError):
                is_needed = name in wanted or name not in left_out
                if placed := shapes_of(member.obj, member.frame, checkpoint) if is_needed else []:
                    shape, frame = merged(placed)
                    self.solids[name] = Solid(
                        name, body=body, shape=shape, placement=Move.from_transform(frame)
                    )
                    own_sizes = own_sizes or [shape.size]
                    # Copies, since FreeCAD's booleans leave marks in the shapes that they are given.
                    is_simple = len(solids) >= len(placed) and _suits_booleans(shape)
                    self.freecad_solids[name] = [solid.copy() for solid in solids if is_simple]
            sizes += own_sizes * (body != GROUND)
        self.tolerance = self._tolerance(max(sizes, default=0.1))
        if lacking := wanted - self.solids.keys():
            raise InputError(
                f"A clearance is asked of {quoted(sorted(lacking))}, which has no sound solid. "
                "Choose another part."
            )
        self.unchecked = [m.name for m in members if m.name not in self.solids and m.name not in left_out]
        self.by_size = sorted(self.solids.values(), key=lambda solid: solid.shape.size)

    def _tolerance(self, size: float) -> float:
        if self.check.tolerance is None:
            usual = min(5e-4 * size, max(0.1 * MM, 5e-5 * size))
            decade = 10.0 ** math.floor(math.log10(1.001 * usual))
            return max(step * decade for step in (1, 2, 5) if step * decade <= 1.001 * usual)
        if not _FINEST_TOLERANCE * size <= self.check.tolerance <= size / 20:
            raise InputError(
                f"A tolerance of {self.check.tolerance:g} m does not suit parts of {size:.3g} m. "
                f"Give one between {1.1 * _FINEST_TOLERANCE * size:.2g} m and {size / 22:.2g} m."
            )
        return self.check.tolerance

    def moved_by(self, result: Result) -> dict[str, MovingPart]:
        from ...results.pose_interpolation import Motion
        from .moving_parts import MovingPart, Track

        tracks = {body: Track(Motion(result, body), result.time) for body in {s.body for s in self.by_size}}
        places = {solid.name: place for place, solid in enumerate(self.by_size)}
        return {
            name: MovingPart(solid, places[name], self.freecad_solids[name], tracks[solid.body])
            for name, solid in self.solids.items()
        }


def _suits_booleans(shape: Shape) -> bool:
    on_splines = (shape.face_kind[shape.triangle_face] == SPLINE).sum()
    return bool(len(shape.face_kind) <= _MOST_FACES and on_splines <= _MOST_SPLINE_TRIANGLES)


def _finer_step(result: Result, pose_error: float, tolerance: float) -> float:
    """A step that brings the pose error within tolerance. It falls as step^4, or slower across a jerk."""
    return float(np.diff(result.time).max()) * min(0.5, (0.05 * tolerance / pose_error) ** (1 / 3))


def _fine_run(design: _MeshedParts, model: Model, progress: Progress | None) -> Result:
    """A run whose samples are near enough together, if that can be had."""
    from ...analysis.simulation import simulate
    from .time_search import SHRINK

    result = simulate(model, progress=progress)
    for _ in range(2):
        pose_error = 2 * max(
            (part.pose_error.max() for part in design.moved_by(result).values()), default=0.0
        )
        is_enough = pose_error <= SHRINK * design.tolerance or len(result.time) >= _MOST_SAMPLES
        if is_enough or model.analysis == "static":
            break
        step = max(_finer_step(result, pose_error, design.tolerance), model.end_time / _MOST_SAMPLES)
        result = simulate(model, step=step, progress=progress)
    return result


def _departure(own: FlexibleResult) -> float:
    """The furthest that any of a flexible part gets from its undeformed solid, m."""
    return float(replace(own, supports=()).extremes("deflection", own.coordinates).each().max())


def _penetrations(model: Model, result: Result) -> dict[frozenset[str], float]:
    """The greatest penetration of each contact, by its pair of bodies.

    A flexible part's solid is checked undeformed, which takes it off its seats by as much as it bends.
    """
    penetrations: dict[frozenset[str], float] = {}
    bends = {name: _departure(own) for name, own in result.flexible.items()}
    for joint in model.joints:
        if depth := sum(bends.get(body, 0.0) for body in joint.bodies):
            penetrations[frozenset(joint.bodies)] = 1.1 * depth
    for contact in contacts_of(model, result):
        bodies, depth = frozenset((contact.body, contact.other)), 0.0
        if contact.compliance and (channel := f"{contact.name}.gap") in result:
            depth = -1.1 * result.summary.of(channel).min
        penetrations[bodies] = max(penetrations.get(bodies, 0.0), depth)
    return penetrations


def _swept_boxes(part: MovingPart, times: Array) -> Array:
    """For each step, the low and the high corner of a box in the world that the part stays in."""
    instants = np.sort(np.concatenate([times, (times[:-1] + times[1:]) / 2]))
    corners = part.track.motion.at(instants)[:, :3] @ part.corners
    beyond = _BULGE * part.solid.shape.size
    if len(times) < 2:
        return np.stack([corners.min(axis=2) - beyond, corners.max(axis=2) + beyond])
    first, middle, last = corners[:-1:2], corners[1::2], corners[2::2]
    bulge = abs(middle - (first + last) / 2).max(axis=2) + 4 * part.pose_error[:, None] + beyond
    places = np.concatenate([first, middle, last], axis=2)
    return np.stack([places.min(axis=2) - bulge, places.max(axis=2) + bulge])


def _near_pairs(
    parts: dict[str, MovingPart], times: Array, checkpoint: Checkpoint
) -> Iterator[tuple[str, str]]:
    """Those whose boxes meet in some step."""
    names, reaches = list(parts), []
    for part in parts.values():
        checkpoint()
        reaches.append(_swept_boxes(part, times))
    whole = np.reshape([bounds(reach) for reach in reaches], (-1, 2, 3))
    for first, (low, high) in enumerate(reaches):
        for second in first + 1 + np.flatnonzero(boxes_meet(whole[first + 1 :], whole[first])):
            checkpoint()
            other_low, other_high = reaches[second]
            if ((low < other_high) & (other_low < high)).all(axis=1).any():
                yield names[first], names[second]


def _examine(design: _MeshedParts, model: Model, result: Result, checkpoint: Checkpoint) -> ClashReport:
    from ...engine.layout.solids.shape_arrays import shape_arrays
    from ...engine.solid_queries import SolidQueries
    from .pair_check import PairCheck

    report = ClashReport(float(result.time[-1]), design.tolerance, warnings=failure_warnings(result))
    parts, penetrations = design.moved_by(result), _penetrations(model, result)
    ignored = {frozenset((pair.first, pair.second)) for pair in design.check.ignore}
    wanted = {frozenset((p.first, p.second)): (p.first, p.second) for p in design.check.clearance}
    near = dict(wanted)
    for names in _near_pairs(parts, result.time, checkpoint):
        near.setdefault(frozenset(names), names)
    for solid in design.by_size[: shape_arrays.cache_info().maxsize]:  # ahead, so that it can be cancelled
        checkpoint()
        shape_arrays(solid.shape)
    pose_errors, queries = {}, SolidQueries(design.by_size)
    for index, (key, names) in enumerate(near.items()):
        is_ignored = any(entry <= key for entry in ignored)
        if is_ignored and key not in wanted:
            continue

        def advance(share: float, done: int = index) -> None:
            checkpoint((done + share) / len(near))

        advance(0.0)
        first, second = (parts[name] for name in names)
        penetration = penetrations.get(frozenset((first.solid.body, second.solid.body)))
        pair = PairCheck((first, second), queries, design.tolerance, penetration, advance)
        found, as_drawn, gap = pair.findings(with_clearance=key in wanted)
        report.clearances += [gap] if gap else []
        if not is_ignored:
            report.clashes += found
            report.as_drawn += as_drawn
            report.warnings += pair.warnings
        if pair.pose_error > design.tolerance:
            pose_errors[names] = pair.pose_error
    report.clashes.sort(key=lambda clash: clash.start)
    if pose_errors:
        pose_error, report.resolved = max(pose_errors.values()), False
        report.warnings.append(
            f"The samples are too far apart: between them {quoted(itertools.chain(*pose_errors))} may be "
            f"{format_quantity(pose_error, 'm', 2)} out of place, so a clash there may be missed or "
            f"mistimed. Run again with a step of {_finer_step(result, pose_error, design.tolerance):.1g} s."
        )
    report.warnings += [
        f"'{name}' is checked undeformed, so it may be {format_quantity(_departure(own), 'm', 2)} out of "
        "place. It may overlap the parts that it is joined to by that much."
        for name, own in result.flexible.items()
    ]
    if design.unchecked:
        report.warnings.append(f"Not checked, for want of a sound solid: {quoted(design.unchecked)}.")
    checkpoint(1.0)
    return report
