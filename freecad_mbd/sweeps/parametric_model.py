"""What an experiment works on: a Model or a source of them, with the paths that vary."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import lru_cache
from typing import Any

from ..analysis.simulation import require_runnable
from ..errors import InputError
from ..model import Model
from ..units.formatting import format_quantity
from .measures import CHANNEL, Lookup, Measure, lookup_in
from .model_sources import ModelSource, Quantity
from .parameter_paths import Place, locate, unquoted, with_values

Values = tuple[float, ...]  # one for each path, in SI


@contextmanager
def varying(path: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"Cannot vary '{path}': {error}") from None


class ParametricModel:
    """A Model as a function of the values of some paths."""

    def __init__(self, source: Model | ModelSource, paths: Iterable[str] = ()) -> None:
        paths = list(paths)
        if hasattr(source, "for_paths"):
            source = source.for_paths(paths)
        self._source = source if isinstance(source, ModelSource) else None
        self.model: Model = self._source.model({}) if self._source else source  # type: ignore[assignment]
        require_runnable(self.model)
        self.quantities: dict[str, Quantity] = {}
        self._places: dict[str, Place] = {}
        self._built = lru_cache(maxsize=64)(self._build)
        self.vary(paths)

    def vary(self, paths: Iterable[str]) -> None:
        for path in paths:
            with varying(path):
                self.quantities[path] = self._find(path)

    def _find(self, path: str) -> Quantity:
        try:
            place = locate(self.model, path)
        except InputError:
            if self._source and (found := self._source.find(path)):
                return Quantity(found.unit or "1", found.value)
            raise
        for other, taken in self._places.items():
            if place.overlaps(taken):
                raise InputError(f"'{other}' sets it already. Keep one of the two.")
        self._places[path] = place
        return Quantity(place.unit, place.value)

    @property
    def units(self) -> dict[str, str]:
        return {path: quantity.unit for path, quantity in self.quantities.items()}

    def unit_warnings(self, points: Sequence[Values]) -> list[str]:
        """FreeCAD shows millimetres, so that is what a length which dwarfs the present one may have meant."""
        unit_warnings = []
        for (path, now), values in zip(self.quantities.items(), zip(*points, strict=True), strict=True):
            most = max(values, key=abs)
            if now.unit == "m" and abs(now.value) > 1e-4 and abs(most) >= max(1.0, 200 * abs(now.value)):
                unit_warnings.append(
                    f"'{path}' is {format_quantity(now.value, 'm', 6)} now, and is varied to {most:.6g} m. "
                    f"Bare numbers are SI: write {most:.6g} mm if that is meant."
                )
        return unit_warnings

    def source_values(self, values: Values) -> tuple[tuple[str, float], ...]:
        """Those of the values for which the source makes a Model."""
        return tuple(
            item for item in zip(self.quantities, values, strict=True) if item[0] not in self._places
        )

    def _build(self, values: tuple[tuple[str, float], ...]) -> Model:
        return self._source.model(dict(values)) if self._source and values else self.model

    def base_at(self, values: Values) -> Model:
        """The Model to which `request_at` then applies the other values."""
        return self._built(self.source_values(values))

    def request_at(self, values: Values) -> dict[str, Any]:
        given = dict(zip(self.quantities, values, strict=True))
        return {
            "changes": [
                (p.group, p.element, p.keys, p.scale, given[path]) for path, p in self._places.items()
            ],
            "varied": {unquoted(path): value for path, value in given.items()},
        }

    def model_at(self, values: Values) -> Model:
        return self._changed(self.base_at(values), values)

    def _changed(self, model: Model, values: Values) -> Model:
        given = dict(zip(self.quantities, values, strict=True))
        return with_values(model, {place: given[path] for path, place in self._places.items()})

    def lookup(self, typical: Values) -> Lookup:
        """The names that measures may use. Values may add channels, as a drive adds `effort`."""
        with suppress(InputError):
            return lookup_in(self._changed(self.model, typical), self.units)
        return lookup_in(self.model, self.units)


def measures_request(
    measures: Sequence[Measure], lookup: Lookup, curves: Sequence[str] = ()
) -> dict[str, Any]:
    """The part of a request that all the runs share."""
    names = {name: found for measure in measures for name, found in measure.names.items()}
    for curve in curves:
        if lookup(curve)[0] != CHANNEL:
            raise InputError(f"'{curve}' is a parameter, so it has no curve. Name a channel.")
    return {
        "measures": [measure.text for measure in measures],
        "names": [(name, *found) for name, found in names.items()],
        "curves": list(curves),
    }
