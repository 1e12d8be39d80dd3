"""A Result as a file: a zip of two arrays and a JSON description. Nothing in it is pickled."""

from __future__ import annotations

import json
import zipfile
import zlib
from typing import Any

import numpy as np

from ..errors import InputError
from ..files import PathLike, replacing
from .channels import Channels
from .result import Event, Placed, Result
from .summary import Statistics, Summary

VERSION = 1
PLAIN = ("name", "analysis", "warnings", "undetermined", "message", "constraint_error", "energy_error")


def save_result(result: Result, path: PathLike) -> None:
    summary = result.summary
    description = {name: getattr(result, name) for name in PLAIN} | {
        "version": VERSION,
        "channels": result._channels.columns,
        "aliases": result._channels.aliases,
        "bodies": result._bodies,
        "events": result.events,
        "summary": {"statistics": summary.statistics, "drives": summary.drives, "joints": summary.joints},
    }
    text = np.frombuffer(json.dumps(description).encode(), dtype=np.uint8)
    with replacing(path) as draft, open(draft, "wb") as file:
        np.savez_compressed(file, description=text, time=result.time, table=result._table)


def load_result(path: PathLike) -> Result:
    try:
        with open(path, "rb") as file, np.load(file, allow_pickle=False) as archive:
            description = json.loads(archive["description"].tobytes())
            if description["version"] > VERSION:
                raise InputError(f"The result '{path}' was saved by a newer version. Update freecad_mbd.")
            return _result(description, archive["time"], archive["table"])
    except InputError:
        raise
    except OSError as error:
        raise InputError(f"Cannot read '{path}': {error.strerror or error}. Check the path.") from None
    except (ValueError, KeyError, TypeError, EOFError, zipfile.BadZipFile, zlib.error):
        raise InputError(f"'{path}' is not a result file, or is damaged. Run the study again.") from None


def _result(description: dict[str, Any], time: Any, table: Any) -> Result:
    columns = {name: (int(column), str(unit)) for name, (column, unit) in description["channels"].items()}
    if table.ndim != 2 or len(table) != len(time) or any(c >= table.shape[1] for c, _ in columns.values()):
        raise ValueError("the table does not fit its description")
    summary = description["summary"]
    statistics = {name: Statistics(*values) for name, values in summary["statistics"].items()}
    return Result(
        time=time,
        _table=table,
        _channels=Channels(columns, description["aliases"]),
        _bodies={name: Placed(*values) for name, values in description["bodies"].items()},
        events=[Event(*values) for values in description["events"]],
        _summary=Summary(statistics, summary["drives"], summary["joints"]),
        **{name: description[name] for name in PLAIN},
    )
