"""The numbers of a document that can be varied, by paths such as `Spreadsheet.crank` or `Pad.Length`."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import reduce
from typing import Any

from ...errors import InputError, suggest
from .. import object_tree
from ..internal_units import from_si, to_si
from ..object_tree import SHEET, documents_of, objects_named
from ..objects.catalogue import marker_of
from ..objects.quantities import storage
from ..session import App

SKETCH, VARSET = "Sketcher::SketchObject", "App::VarSet"

_UNITS = (
    *("", "m", "rad", "kg", "s", "N", "N m", "N/m", "W", "kg/m^3", "kg m^2"),
    *("m/s", "rad/s", "m/s^2", "N s/m", "N m/rad", "N m s/rad"),
)
_PLACEMENT = {"Base.x": "m", "Base.y": "m", "Base.z": "m", "Rotation.Angle": "rad"}
_LENGTH_VECTORS = ("App::PropertyPosition", "App::PropertyVectorDistance")
_DATUMS = ("Distance", "DistanceX", "DistanceY", "Radius", "Diameter", "Angle")
_CONSTANT = re.compile(r"=?\s*[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?\s*(?P<unit>.*)")
_QUOTED = re.compile(r"\"([^\"]*)\"|'([^']*)'|<<(.*?)>>")
_WHOLE = 1e-9  # a value this near to a whole number is that number, but for round-off


@dataclass(frozen=True)
class Dimension:
    """One number of an object. Values are SI; a number without a unit is as it stands."""

    obj: App.DocumentObject
    name: str  # what follows the object's label in a path

    @property
    def identity(self) -> tuple[App.DocumentObject, str]:
        """A key that is the same for each spelling of one dimension."""
        return self.obj, self.name

    def quantity(self) -> Any:
        """The value as a Quantity or a plain number; anything else if it is no number."""
        return self.obj.getPropertyByName(self.name)

    def write(self, quantity: App.Units.Quantity) -> None:
        if self.is_whole():
            if abs(quantity.Value - round(quantity.Value)) > _WHOLE:
                raise InputError(f"'{self}' takes whole numbers, not {quantity.Value:g}.")
            setattr(self.obj, self.name, round(quantity.Value))
        else:
            setattr(self.obj, self.name, quantity.Value)

    def formula(self) -> str:
        """The expression that gives it its value, if any."""
        bound = ((path.lstrip("."), text) for path, text in self.obj.ExpressionEngine)
        return next((text for path, text in bound if f"{self.name}.".startswith(f"{path}.")), "")

    def is_number(self) -> bool:
        with suppress(AttributeError, ValueError, NameError, RuntimeError):
            value = self.quantity()
            return hasattr(value, "Unit") or (isinstance(value, int | float) and not isinstance(value, bool))
        return False

    def is_whole(self) -> bool:
        """Whether it takes only whole numbers, as a count does."""
        return type(self) is Dimension and isinstance(self.quantity(), int)

    def is_result(self) -> bool:
        """Whether FreeCAD computes it, so that it cannot be set."""
        return bool(self.modes() & {"ReadOnly", "Output"})

    def modes(self) -> set[str]:
        """The editor modes and status flags of its property, such as Hidden."""
        owner = self.name.partition(".")[0]
        return {*self.obj.getEditorMode(owner), *self.obj.getTypeOfProperty(owner)}

    def _as_quantity(self) -> App.Units.Quantity:
        value = self.quantity()
        return value if hasattr(value, "Unit") else App.Units.Quantity(float(value))

    @property
    def value(self) -> float:
        return to_si(self._as_quantity())

    @property
    def unit(self) -> str:
        unit = self._as_quantity().Unit
        length, mass, time, *_, angle = unit.Signature
        powers = zip(("kg", "m", "s", "rad"), (mass, length, time, angle), strict=True)
        spelt = " ".join(name if power == 1 else f"{name}^{power}" for name, power in powers if power)
        return next((name for name in _UNITS if storage(name).unit == unit), spelt)

    def set(self, value: float) -> None:
        self.write(from_si(value, self._as_quantity().Unit))

    def __str__(self) -> str:
        return f"{_quoted(self.obj.Label)}.{self.name}"


class _Component(Dimension):
    """A coordinate of a vector, or of a placement."""

    def _unit(self) -> str:
        owner, _, rest = self.name.partition(".")
        is_length = self.obj.getTypeIdOfProperty(owner) in _LENGTH_VECTORS
        return _PLACEMENT.get(rest, "m" if is_length else "")

    def quantity(self) -> Any:
        number = reduce(getattr, self.name.split("."), self.obj)
        unit = self._unit()
        if unit == "rad":
            return from_si(number, unit)
        return App.Units.Quantity(number, storage(unit).unit)

    def write(self, quantity: App.Units.Quantity) -> None:
        owner, *steps, last = self.name.split(".")
        whole = self.obj.getPropertyByName(owner)
        inner = getattr(whole, steps[0]) if steps else whole
        if last == "Angle":
            inner = App.Rotation(inner.RawAxis, quantity.Value)
        else:
            inner = App.Vector(*(quantity.Value if k == last else getattr(inner, k) for k in "xyz"))
        if steps:
            whole = whole.copy()
            setattr(whole, steps[0], inner)
        setattr(self.obj, owner, whole if steps else inner)


class _Cell(Dimension):
    @property
    def _address(self) -> str:
        return self.obj.getCellFromAlias(self.name) or self.name

    @property
    def identity(self) -> tuple[App.DocumentObject, str]:
        return self.obj, self._address

    def quantity(self) -> Any:
        return self.obj.get(self._address)

    def _written_unit(self) -> str | None:
        """The unit after a constant; None if the cell holds a formula."""
        match = _CONSTANT.fullmatch(self.obj.getContents(self._address).strip())
        if match and match["unit"][:1] not in tuple("+-*/^"):
            with suppress(ValueError, RuntimeError):
                App.Units.Quantity(f"1 {match['unit']}")
                return match["unit"]
        return None

    def formula(self) -> str:
        content = self.obj.getContents(self._address)
        with suppress(ValueError, RuntimeError):  # arithmetic on constants follows nothing
            App.Units.Quantity(content.lstrip("="))
            return ""
        return content.lstrip("=")

    def is_result(self) -> bool:
        return False

    def write(self, quantity: App.Units.Quantity) -> None:
        unit = self._written_unit()
        if unit is None:
            unit = str(App.Units.Quantity(1.0, quantity.Unit)).partition(" ")[2]
        number = quantity.Value / App.Units.Quantity(f"1 {unit}").Value
        self.obj.set(self._address, f"={number:.15g} {unit}" if unit else f"{number:.15g}")


class _Datum(Dimension):
    """A constraint of a sketch: `Constraints.width`, or `Constraints[3]` where it has no name."""

    @property
    def _index(self) -> int:
        if self.name.startswith("Constraints["):
            return int(self.name.removeprefix("Constraints[")[:-1])
        names = [constraint.Name for constraint in self.obj.Constraints]
        return names.index(self.name.partition(".")[2])

    def quantity(self) -> Any:
        return self.obj.getDatum(self._index)

    def formula(self) -> str:
        label = self.name.partition(".")[2]
        spellings = self.name, f"Constraints.<<{label}>>", f"Constraints[{self._index}]"
        return next((text for path, text in self.obj.ExpressionEngine if path.lstrip(".") in spellings), "")

    def is_result(self) -> bool:
        return not self.obj.getDriving(self._index)

    def write(self, quantity: App.Units.Quantity) -> None:
        try:
            self.obj.setDatum(self._index, quantity)
        except ValueError:
            raise InputError(f"The sketch '{self.obj.Label}' has no solution with {quantity}.") from None


def _quoted(label: str) -> str:
    return label if re.fullmatch(r"\w+", label) else f"'{label}'" if '"' in label else f'"{label}"'


def _unquoted(text: str) -> str:
    return _QUOTED.sub(lambda match: next(group for group in match.groups() if group is not None), text)


def _candidates(obj: App.DocumentObject) -> Iterator[Dimension]:
    if object_tree.is_a(obj, SHEET):
        yield from (_Cell(obj, obj.getAlias(cell) or cell) for cell in obj.getNonEmptyCells())
        return
    if object_tree.is_a(obj, SKETCH):
        for index, constraint in enumerate(obj.Constraints):
            if constraint.Type in _DATUMS:
                yield _Datum(
                    obj, f"Constraints.{constraint.Name}" if constraint.Name else f"Constraints[{index}]"
                )
    for name in obj.PropertiesList:
        kind = obj.getTypeIdOfProperty(name)
        if kind == "App::PropertyPlacement":
            yield from (_Component(obj, f"{name}.{part}") for part in _PLACEMENT)
        elif kind in ("App::PropertyVector", *_LENGTH_VECTORS):
            yield from (_Component(obj, f"{name}.{axis}") for axis in "xyz")
        elif not re.search("Shape|Link|List|Python|Material|Enumeration", kind):
            yield Dimension(obj, name)


def dimensions_of(obj: App.DocumentObject) -> list[Dimension]:
    """The dimensions of an object that are visible in the GUI and can be set."""

    shown = (d for d in _candidates(obj) if isinstance(d, _Cell | _Datum) or "Hidden" not in d.modes())
    return [d for d in shown if d.is_number() and not (d.is_result() or d.formula())]


def path_of(dimension: Dimension, document: App.Document) -> str:
    home = dimension.obj.Document
    return str(dimension) if home == document else f"{_quoted(home.Label)}#{dimension}"


def main_dimensions(document: App.Document) -> list[Dimension]:
    """The usual design parameters: aliased cells, variable sets, sketch constraints and sizes."""
    found: list[Dimension] = []
    for obj in (obj for home in documents_of(document) for obj in home.Objects):
        if object_tree.is_a(obj, SHEET):
            found += [d for d in dimensions_of(obj) if obj.getCellFromAlias(d.name)]
        elif object_tree.is_a(obj, VARSET):
            found += dimensions_of(obj)
        elif object_tree.is_a(obj, SKETCH):
            found += [d for d in dimensions_of(obj) if isinstance(d, _Datum)]
        elif object_tree.is_a(obj, "Part::Feature") and not (object_tree.is_datum(obj) or marker_of(obj)):
            found += [d for d in dimensions_of(obj) if type(d) is Dimension and d.unit == "m" and d.value]
    return sorted(found, key=lambda d: (not object_tree.is_a(d.obj, SHEET, VARSET), d.name.endswith("]")))


def find_dimension(document: App.Document, path: str) -> Dimension | None:
    """The dimension with that path; None if it names no number of an object.

    Raises InputError for one that cannot be set.
    """
    for obj, name in _readings(document, _unquoted(path.strip())):
        candidates = list(_candidates(obj))
        if object_tree.is_a(obj, SHEET) and re.fullmatch(r"[A-Z]{1,2}[0-9]{1,5}", name):
            candidates.append(_Cell(obj, name))
        for dimension in candidates:
            if dimension.name in (name, f"Constraints.{name}"):
                return _checked(dimension)
        if object_tree.is_a(obj, SHEET, VARSET, SKETCH):
            known = [dimension.name for dimension in dimensions_of(obj)]
            raise InputError(f"'{obj.Label}' has no number named '{name}'. {suggest(name, known)}")
    return None


def _checked(dimension: Dimension) -> Dimension:
    if not dimension.is_number():
        raise InputError(f"'{dimension}' holds no number, so it cannot be varied. Choose another dimension.")
    if formula := dimension.formula():
        raise InputError(f"'{dimension}' follows the expression '{formula}'. Vary what it follows instead.")
    if dimension.is_result():
        raise InputError(f"'{dimension}' is worked out by FreeCAD. Vary a dimension that it follows from.")
    return dimension


def _readings(document: App.Document, path: str) -> Iterator[tuple[App.DocumentObject, str]]:
    """Each object that a path may start with, and the rest of the path. Labels may hold dots."""
    places = [(document, path)]
    for home in documents_of(document):
        names = (name for name in (home.Label, home.Name) if path.startswith(f"{name}#"))
        places += [(home, path[len(name) + 1 :]) for name in names]
    for home, rest in places:
        for dot in re.finditer(r"\.", rest):
            yield from ((obj, rest[dot.end() :]) for obj in objects_named(home, rest[: dot.start()]))
