"""The numbers of a Model by path, such as `rod.mass`, `pin.friction.kinetic` or `'my tip'.point.x`."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any, NamedTuple

from ..errors import InputError, suggest
from ..model import Body, Drive, Force, Friction, Limits, Model, Moves, Switch, Table, Torque
from ..model.forces import JointLoad
from ..model.joints import Joint
from ..model.laws import Condition, LawKind, as_expression
from ..model.notices import Notice, WarningKind
from ..model.overrides import ASSUMED, DEFAULT_RADIUS
from ..model.parameters import (
    GROUND,
    Element,
    Kind,
    Nested,
    Number,
    OneOrSeveral,
    Record,
    Several,
    Tensor,
    Vector,
    parameters,
)
from ..units.tokens import read_unit
from .link_length import length_of, with_length
from .model_sources import Quantity

GROUPS = ("bodies", "joints", "forces", "paths", "contacts", "probes", "collisions", "flexible")
Keys = tuple[Any, ...]

# These are no fields of a Record. Each stands for a change of several.
LENGTH, POSITION, MASS_FACTOR = "length", "position", "mass_factor"
_BOOKKEEPING = ("closing_move", "made_from", "solids", "placement", "seats")
_PART = re.compile(r"""\s*(?:'([^']+)'|"([^"]+)")\s*(?:\.|$)|([^.]+)(?:\.|$)""")


class Place(NamedTuple):
    """Where a path leads. `group` and `element` are empty for a setting of the model itself."""

    group: str
    element: str
    keys: Keys  # names of parameters, and indices
    unit: str
    value: float  # nan if it is absent, or a law that varies
    scale: float = 1.0  # the SI value of the unit in which the Model holds it

    @property
    def ends(self) -> list[Keys]:
        """The keys of all that a value sets."""
        if self.keys[-1] == "friction":
            return [(*self.keys, "static"), (*self.keys, "kinetic")]
        if self.keys[0] == "inertia":
            return [self.keys, ("inertia", self.keys[2], self.keys[1])]
        return [self.keys]

    def overlaps(self, other: Place) -> bool:
        pairs = [(a, b) for a in self.ends for b in other.ends]
        return self[:2] == other[:2] and any(a[: len(b)] == b[: len(a)] for a, b in pairs)


def quoted_name(name: str) -> str:
    """A label as it stands in a path or a measure."""
    if name.isidentifier():
        return name
    return f'"{name}"' if "'" in name else f"'{name}'"


def words_of(path: str) -> list[str]:
    return [match[1] or match[2] or match[3].strip() for match in _PART.finditer(path)]


def unquoted(path: str) -> str:
    return ".".join(words_of(path))


class _PlaceFinder:
    """Finds every number of an element, and those that it could have."""

    def __init__(self, model: Model, group: str, element: Record) -> None:
        self.model, self.group, self.element = model, group, element
        self.places: dict[str, Place] = {}
        self.joint = model.joint(element.joint) if isinstance(element, JointLoad) else element
        self._record(element, type(element), (), (), None)
        if isinstance(element, Body):
            self._add((MASS_FACTOR,), (MASS_FACTOR,), "", 1.0)
            if length := length_of(model, element.name):
                self._add((LENGTH,), (LENGTH,), "m", length)
        if isinstance(element, Joint):
            for freedom, unit in element.coordinates.items():
                words = (POSITION, freedom) if len(element.coordinates) > 1 else (POSITION,)
                self._add(words, (POSITION, freedom), unit, element.starts[freedom])

    def _add(self, words: tuple[str, ...], keys: Keys, unit: str, value: Any, scale: float = 1.0) -> None:
        name = self.element.name if isinstance(self.element, Element) else ""
        number = math.nan if value is None else scale * value
        self.places[".".join(words)] = Place(self.group, name, keys, unit or "1", number, scale)

    def _unit(self, choices: str, freedom: str | None) -> str:
        """One of a pair such as "rad or m", by whether the freedom turns."""
        units = self.joint.coordinates if isinstance(self.joint, Joint) else {}
        slides = units.get(freedom or next(iter(units), ""), "m") == "m"
        return choices.split(" or ")[-1 if slides else 0]

    def _record(
        self, record: Any, kind: type[Record], words: tuple[str, ...], keys: Keys, freedom: str | None
    ) -> None:
        freedom = getattr(record, "freedom", None) or freedom
        if kind is Friction:
            self._add(words, keys, "", record and record.kinetic)
        for name, parameter in parameters(kind).items():
            if self._applies(name):
                value = getattr(record, name, None)
                if name == "magnitude" and value is None and isinstance(record, Force | Torque):
                    value = math.hypot(*record.vector)
                self._value(parameter.kind, value, (*words, name), (*keys, name), freedom)

    def _applies(self, name: str) -> bool:
        joint = self.element
        if isinstance(joint, Joint) and name in ("drive", "limits", "initial", "initial_velocity"):
            return len(joint.coordinates) == 1 or bool(getattr(joint, name))
        if isinstance(joint, Joint) and name == "friction":
            return bool(joint.rubs)
        return name not in (*_BOOKKEEPING, *(GROUPS if isinstance(joint, Model) else ()))

    def _value(self, kind: Kind, value: Any, words: tuple[str, ...], keys: Keys, freedom: str | None) -> None:
        if isinstance(kind, OneOrSeveral) and not isinstance(value, tuple):
            kind = kind.kind
        if isinstance(kind, Number):
            self._add(words, keys, self._unit(kind.unit, freedom), value)
        elif isinstance(kind, Condition):
            self._add(words, keys, "s", None if isinstance(value, str) else value)
        elif isinstance(kind, LawKind):
            either = "N m or N" if words[-1] == "effort" else "rad or m"
            self._law(value, words, keys, kind.unit or self._unit(either, freedom))
        elif isinstance(kind, Vector) and value is not None:
            for index, axis in enumerate("xyz"):
                self._add((*words, axis), (*keys, index), kind.unit, value[index])
        elif isinstance(kind, Tensor):
            for i, j in ((0, 0), (1, 1), (2, 2), (0, 1), (0, 2), (1, 2)):
                self._add((*words, "xyz"[i] + "xyz"[j]), (*keys, i, j), kind.unit, value[i][j])
        elif isinstance(kind, Several):
            freedoms = list(getattr(self.element, "coordinates", ())) if keys == ("initial",) else []
            for index, item in enumerate(value or ()):
                named = freedoms[index] if freedoms else getattr(item, "freedom", None)
                word = (named,) if named else () if isinstance(item, Drive | Limits) else (str(index + 1),)
                self._value(kind.kind, item, (*words, *word), (*keys, index), named or freedom)
        elif isinstance(kind, Nested) and (value or kind.record in (Friction, Drive, Limits, Switch)):
            self._record(value, type(value) if value else kind.record, words, keys, freedom)

    def _law(self, law: Any, words: tuple[str, ...], keys: Keys, unit: str) -> None:
        """A number takes the place of the whole law. The entries of moves and tables have paths too."""
        value = law if isinstance(law, float) else None
        if isinstance(law, str):
            with suppress(InputError):
                value = as_expression(law, None).value
        if keys[-1] != "position" and self.group != "paths":  # a constant is no motion
            self._add(words, keys, unit, value)
        if isinstance(law, Moves):
            for index, move in enumerate(law.segments):
                word, key = (*words, "segments", str(index + 1)), (*keys, "segments", index)
                scale = read_unit(law.unit).factor
                self._add((*word, "travel"), (*key, "travel"), unit, move.travel, scale)
                self._add((*word, "duration"), (*key, "duration"), "s", move.duration)
                self._add((*word, "ramp"), (*key, "ramp"), "", move.ramp)
        if isinstance(law, Table):
            if law.area:
                self._add((*words, "area"), (*keys, "area"), "m^2", law.area)
            for index, height in enumerate(law.y):
                scale = read_unit(law.y_unit).factor
                self._add(
                    (*words, "y", str(index + 1)),
                    (*keys, "y", index),
                    "Pa" if law.area else unit,
                    height,
                    scale,
                )


def elements_of(model: Model) -> Iterator[tuple[str, Element]]:
    """Each with its group."""
    return ((group, element) for group in GROUPS for element in getattr(model, group))


def _own_places(model: Model) -> dict[str, Place]:
    places = _PlaceFinder(model, "", model).places
    if length := length_of(model, GROUND):
        places[f"{GROUND}.{LENGTH}"] = Place("bodies", GROUND, (LENGTH,), "m", length)
    return places


def paths_of(model: Model) -> dict[str, Quantity]:
    """Every path of a model."""
    places = {
        f"{quoted_name(element.name)}.{rest}": place
        for group, element in elements_of(model)
        for rest, place in _PlaceFinder(model, group, element).places.items()
    }
    return {path: Quantity(place.unit, place.value) for path, place in (places | _own_places(model)).items()}


def locate(model: Model, path: str) -> Place:
    """An element may be given by its internal name, and a label needs quotes only to be unambiguous."""
    words, problem = unquoted(path).split("."), ""  # the quotes may go round the whole path
    for count in range(len(words), 0, -1):
        name, rest = ".".join(words[:count]), ".".join(words[count:])
        named = [(group, e) for group, e in elements_of(model) if name in (e.name, e.alias)]
        known: dict[str, Place] = {}
        for group, element in sorted(named, key=lambda found: found[1].name != name):
            known = _PlaceFinder(model, group, element).places | known
            if rest in known:
                return known[rest]
        if named:
            parts = [other for other in known if other.startswith(f"{rest}.")] if rest else known
            advice = f"Choose from: {', '.join(list(parts)[:24])}." if parts else suggest(rest, known)
            problem = problem or f"{named[0][1].title_of(name)} has no number '{rest}'. {advice}"
    own = _own_places(model)
    if ".".join(words) in own:
        return own[".".join(words)]
    advice = suggest(path, paths_of(model))
    raise InputError(problem or f"The model has no parameter '{path}'. {advice}")


def with_values(model: Model, values: Mapping[Place, float]) -> Model:
    """The model with these values. Links are then given their lengths, and last joints their positions."""
    changes: dict[Any, Any] = {}
    lengths, positions = {}, {}
    for place, value in values.items():
        if place.group == "bodies" and place.keys == (LENGTH,):
            lengths[place.element] = value
        elif place.group == "joints" and place.keys[0] == POSITION:
            several = len(model.joint(place.element).coordinates) > 1
            positions[place.element + (f".{place.keys[1]}" if several else "")] = value
        else:
            _add_change(changes, model, place, value / place.scale)
    model = _changed(model, Nested(Model), changes) if changes else model
    model = _with_radii(model, [place.element for place in values if place.keys[0] == "friction"])
    if lengths:
        model = with_length(model, lengths)
    if positions:
        from ..analysis.linkage import set_joints

        model = set_joints(model, positions)
    return model


def _add_change(changes: dict[Any, Any], model: Model, place: Place, value: float) -> None:
    """Changes form a tree of dictionaries, so that each Record is checked once, with all of its own."""
    start: Keys = ()
    if place.group:
        names = [element.name for element in getattr(model, place.group)]
        if place.element not in names:
            raise InputError(f"The model has lost '{place.element}', which is varied.")
        start = place.group, names.index(place.element)
    for *parents, last in place.ends:
        branch = changes
        for key in (*start, *parents):
            branch = branch.setdefault(key, {})
        branch[last] = value


def _changed(old: Any, kind: Kind, changes: Any) -> Any:
    if not isinstance(changes, dict):
        return changes
    if isinstance(old, tuple):
        inner = kind.kind if isinstance(kind, Several) else kind
        return tuple(_changed(x, inner, changes[i]) if i in changes else x for i, x in enumerate(old))
    record = type(old) if old else (kind.kind if isinstance(kind, Several) else kind).record  # type: ignore[attr-defined]
    declared = parameters(record)
    try:
        new = {
            name: _changed(getattr(old, name, None), declared[name].kind, change)
            for name, change in changes.items()
            if name in declared
        }
    except InputError as error:
        raise (old.error(str(error)) if isinstance(old, Element) else error) from None
    if not old:
        return record(**new)
    if isinstance(old, Drive) and "velocity" in new:
        new |= {"position": None, "absolute": False}
    if isinstance(old, Friction):  # the coefficient that is not varied gives way
        new.setdefault("static", max(old.static, new.get("kinetic", 0.0)))
        new.setdefault("kinetic", min(old.kinetic, max(new["static"], 0.0)))
    if MASS_FACTOR in changes:
        body, factor = old.replace(**new), changes[MASS_FACTOR]
        new |= {"mass": factor * body.mass, "inertia": [[factor * x for x in row] for row in body.inertia]}
    return old.replace(**new)


def _with_radii(model: Model, names: list[str]) -> Model:
    """A pin that had no friction has no radius either."""
    for joint in model.joints:
        if joint.name not in names or not joint.friction or joint.friction.effort:
            continue
        if joint.rubs == "round" and joint.friction.radius is None:
            finding = f"No radius is given for '{joint.name}', so {ASSUMED}."
            warning = Notice(WarningKind.RADIUS_ASSUMED, finding, "Give its friction a radius.")
            model = model.with_joint(joint.name, friction=joint.friction.replace(radius=DEFAULT_RADIUS))
            model = model.replace(warnings=(*model.warnings, warning))
    return model
