"""The file from which an interrupted sweep resumes: a line of JSON for the sweep, and one a run."""

from __future__ import annotations

import json
from collections.abc import Sequence
from pathlib import Path

from ..errors import InputError
from ..files import PathLike, replacing
from .outcome_table import Run
from .parametric_model import Values

VERSION = 2  # the runs of an earlier one are made again, since its solver gave other results
MARK = "freecad_mbd sweep journal"


class Journal:
    """`runs` are those that the file held, if it was of the sweep with this fingerprint and these values."""

    def __init__(
        self, path: PathLike, fingerprint: str, points: Sequence[Values], count: int, restart: bool = False
    ) -> None:
        self._path, self._heading = Path(path), {"format": MARK, "version": VERSION, "sweep": fingerprint}
        self.runs: dict[int, Run] = {}
        self.was_of_another = False
        lines = self._lines()
        for line in () if restart else lines:
            try:
                entry = json.loads(line)
                run = Run.from_json(entry)
                if entry["run"] >= 0 and points[entry["run"]] == run.values and len(run.measures) == count:
                    self.runs[entry["run"]] = run
            except (ValueError, LookupError, TypeError, AttributeError):
                continue  # a line cut short by the interruption; its run is made again
        with replacing(path) as draft, open(draft, "w", encoding="utf-8") as file:
            file.write(json.dumps(self._heading) + "\n")
            file.writelines(_line(number, run) for number, run in self.runs.items())

    def _lines(self) -> list[bytes]:
        try:
            first, *lines = self._path.read_bytes().splitlines() or [b""]
        except FileNotFoundError:
            return []
        except OSError as error:
            raise InputError(
                f"Cannot read the journal '{self._path}': {error.strerror}. Choose another."
            ) from None
        if not first and not lines:
            return []
        try:
            heading = json.loads(first)
            is_ours, is_newer = heading["format"] == MARK, heading["version"] > VERSION
        except (ValueError, LookupError, TypeError):
            is_ours = is_newer = False
        if not is_ours:
            raise InputError(
                f"'{self._path}' is not the journal of a sweep. Remove it, or choose another file."
            )
        if is_newer:
            raise InputError(f"The journal '{self._path}' is of a newer version. Update, or remove it.")
        self.was_of_another = heading != self._heading and bool(lines)
        return lines if heading == self._heading else []

    def add(self, number: int, run: Run) -> None:
        try:
            with open(self._path, "a", encoding="utf-8") as file:
                file.write(_line(number, run))
        except OSError as error:
            raise InputError(
                f"Cannot write the journal '{self._path}': {error.strerror}. Make room, and resume."
            ) from None


def _line(number: int, run: Run) -> str:
    return json.dumps({"run": number} | run.to_json()) + "\n"
