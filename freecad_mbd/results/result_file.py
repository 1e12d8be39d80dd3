"""A Result as a file: a zip of arrays and a JSON description. Nothing in it is pickled."""

from __future__ import annotations

import json
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

import numpy as np

from ..errors import InputError
from ..files import PathLike, replacing
from ..model import Flexible, Model
from ..model.contacts import Contact
from ..model.model_file import model_from_json, model_to_json
from ..model.notices import WarningText
from ..model.parameters import GROUND, Nested, Several
from ..spatial import Array
from .accuracy import Accuracy
from .channel_names import Channels
from .event_log import Event, EventKind
from .flexible_file import add_flexible, flexible_entries
from .motor_check import MotorCheck
from .saved_values import typed
from .solid_contacts import CONTACT, POINT_WIDTH, SAMPLE, ContactChecks, SolidResults
from .summary import Statistics, Summary
from .trajectory import BodyMotion, BodyRecord, Trajectory

VERSION = 2
# MIGRATIONS[n] changes the description of version n into that of version n + 1.
MIGRATIONS: dict[int, Callable[[dict[str, Any]], dict[str, Any]]] = {
    1: lambda description: description | {"surprises": [], "accuracy": None}
}
WARNING = WarningText(may_be_empty=True)
CONTACTS = Several(Nested(Contact))
PLAIN = {
    "name": str,
    "analysis": str,
    "undetermined": list,
    "surprises": list,
    "message": str,
    "constraint_error": float,
    "energy_error": float,
}


def write_result_file(
    path: PathLike, result: Trajectory, summary: Summary, accuracy: Accuracy | None, holds_parts: bool = True
) -> None:
    """Unless it `holds_parts`, it leaves the flexible bodies' meshes and reductions to another file."""
    description = {name: getattr(result, name) for name in PLAIN} | {
        "version": VERSION,
        "warnings": [WARNING.to_json(warning) for warning in result.warnings],
        "channels": result.channel_index.columns,
        "aliases": result.channel_index.aliases,
        "bodies": result.bodies,
        "events": result.events,
        "motors": [check.to_json() for check in result.motors.values()],
        "summary": {
            "statistics": dict(summary.statistics),
            "drives": summary.drives,
            "joints": summary.joints,
        },
        "accuracy": accuracy and [accuracy.errors.tolist(), accuracy.size, accuracy.trusted_until],
    }
    solids, arrays = result.solids, {"time": result.time, "table": result.table}
    if solids.names or solids.checks:
        solids.measure_gaps(result.table)
        description["solids"] = {
            "found": CONTACTS.to_json(solids.found),
            "names": solids.names,
            "checks": solids.checks,
        }
        arrays["contact_points"] = solids.points
    if result.flexible:
        description["flexible"], entries = flexible_entries(result, holds_parts)
        arrays |= entries
    if result.inputs:
        description["inputs"], arrays["inputs"] = list(result.inputs), np.array([*result.inputs.values()])
    with suppress(InputError):  # a Python function cannot be saved
        model = result.model.replace(flexible=()) if result.model and result.flexible else result.model
        description["model"] = model and model_to_json(model)
    text = np.frombuffer(json.dumps(description).encode(), dtype=np.uint8)
    # As numpy's savez_compressed, whose harder packing takes much longer and gains little on such numbers.
    with replacing(path) as draft, ZipFile(draft, "w", ZIP_DEFLATED, compresslevel=1) as archive:
        for name, array in {"description": text, **arrays}.items():
            with archive.open(f"{name}.npy", "w", force_zip64=True) as file:
                np.save(file, np.asarray(array), allow_pickle=False)


def read_result_file(
    path: PathLike, parts: Sequence[Flexible] = ()
) -> tuple[Trajectory, Summary, Accuracy | None]:
    """`parts` are the flexible bodies of a file that does not hold its own."""
    try:
        with open(path, "rb") as file, np.load(file, allow_pickle=False) as archive:
            description = json.loads(archive["description"].tobytes())
            if description["version"] > VERSION:
                raise InputError(f"The result '{path}' was saved by a newer version. Update freecad_mbd.")
            for step in range(max(description["version"], 1), VERSION):
                description = MIGRATIONS.get(step, dict)(description)
            trajectory = _trajectory(description, archive["time"], archive["table"])
            if "solids" in description:
                trajectory.solids = _solids(description["solids"], archive["contact_points"], trajectory)
            for index, saved in enumerate(description.get("flexible", ())):
                add_flexible(trajectory, index, saved, archive, parts)
            if names := _texts(description.get("inputs", [])):
                values = archive["inputs"].astype(float).reshape(len(names), len(trajectory.time))
                trajectory.inputs = dict(zip(names, values, strict=True))
            summary = _summary(description["summary"])
            accuracy = _accuracy(description["accuracy"], trajectory.table)
            if accuracy and not summary.statistics.keys() <= trajectory.channel_index.columns.keys():
                raise ValueError
            return trajectory, summary, accuracy
    except InputError:
        raise
    except OSError as error:
        raise InputError(f"Cannot read '{path}': {error.strerror or error}. Check the path.") from None
    except Exception:  # zipfile, zlib, numpy and json each have many ways to refuse damaged bytes
        raise InputError(f"'{path}' is not a result file, or is damaged. Run the study again.") from None


def _texts(values: object) -> list[str]:
    (items,) = typed([values], list)
    return typed(items, *[str] * len(items))


def _warnings(values: object) -> list[str]:
    try:
        return [WARNING.clean(value) for value in typed([values], list)[0]]
    except InputError:
        raise ValueError from None


def _body(values: Any, table: Array) -> BodyRecord:
    column, com, rotation = typed(values, int, list, list)
    body = BodyRecord(column, typed(com, *[float] * 3), typed(rotation, *[float] * 4))
    turns = np.vstack([body.rotation, BodyMotion.in_rows(table, column).orientation])
    if (
        column < 0
        or not (abs(turns) < 1.1).all()
        or not np.allclose(np.linalg.norm(turns, axis=1), 1, atol=1e-3)
    ):
        raise ValueError
    if not (np.abs(body.com) < 1e100).all():
        raise ValueError
    return body


def _summary(saved: dict[str, Any]) -> Summary:
    fields = *[float] * 6, str, bool
    statistics = {name: Statistics(*typed(values, *fields)) for name, values in saved["statistics"].items()}
    for groups in (saved["drives"], saved["joints"]):
        for name, channels in groups.items():
            _texts([name, *channels])
            if statistics and not (channels and statistics.keys() >= set(channels.values())):
                raise ValueError
    return Summary(statistics, saved["drives"], saved["joints"])


def _accuracy(saved: list[Any] | None, table: Array) -> Accuracy | None:
    if saved is None:
        return None
    errors, size, until = saved
    size, until = *typed([size], float), None if until is None else typed([until], float)[0]
    if not (size > 0 and len(table)):
        raise ValueError
    return Accuracy(np.array(typed(errors, *[float] * table.shape[1])), size, until)


def _solids(saved: dict[str, Any], points: Array, run: Trajectory) -> SolidResults:
    try:
        found, names = CONTACTS.clean(saved["found"]), tuple(_texts(saved["names"]))
    except InputError:
        raise ValueError from None
    if not (points.dtype == np.float64 and points.shape[1:] == (POINT_WIDTH,) and np.isfinite(points).all()):
        raise ValueError
    channels = (
        f"{name}.{part}{axis}" for name in names for part in ("", "force.", "moment.") for axis in "xyz"
    )
    if not (
        np.isin(points[:, SAMPLE], np.arange(len(run.time))).all()
        and (np.diff(points[:, SAMPLE]) >= 0).all()
        and np.isin(points[:, CONTACT], np.arange(len(names))).all()
        and all(channel in run for channel in channels)
        and all(c.type == "solid" and c.name in names for c in found)
        and all({c.body, c.other} <= {GROUND, *run.bodies} for c in found)
    ):
        raise ValueError
    checks = saved.get("checks") and ContactChecks(*typed(saved["checks"], float, float, float))
    return SolidResults(found, names, points, checks or None)


def _model(saved: object) -> Model | None:
    """The numbers can be read without it, so one that this version refuses is only unknown."""
    with suppress(InputError):
        return None if saved is None else model_from_json(saved)
    return None


def _trajectory(description: dict[str, Any], time: Array, table: Array) -> Trajectory:
    columns = {name: tuple(typed(entry, int, str)) for name, entry in description["channels"].items()}
    fits = time.dtype == table.dtype == np.float64 and time.shape == table.shape[:1] and table.ndim == 2
    if not fits or not all(0 <= column < table.shape[1] for column, _ in columns.values()):
        raise ValueError
    saved_events = (typed(values, float, str, str, int, float) for values in description["events"])
    events = [Event(time, name, EventKind(what), *rest) for time, name, what, *rest in saved_events]
    if any(abs(event.direction) > 1 for event in events) or not (
        _texts(list(columns)) and np.isfinite(time).all()
    ):
        raise ValueError
    plain = dict(zip(PLAIN, typed([description[name] for name in PLAIN], *PLAIN.values()), strict=True))
    for name in ("undetermined", "surprises"):
        _texts(plain[name])
    return Trajectory(
        time=time,
        table=table,
        channel_index=Channels(
            columns, {alias: _texts(names) for alias, names in description["aliases"].items()}
        ),
        bodies={name: _body(values, table) for name, values in description["bodies"].items()},
        events=events,
        warnings=_warnings(description["warnings"]),
        model=_model(description.get("model")),
        motors={check.name: check for check in map(MotorCheck.from_json, description.get("motors", ()))},
        **plain,
    )
