"""The account of what a file holds of a model. Whatever a writer does not claim is named as left out."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator

from ...errors import quoted
from ...model import Model
from ...model.parameters import Element, Record, as_tuple, parameters

# These describe the drawing or the solving of a mechanism, and not the mechanism.
_OF_DRAWING = {"name", "alias", "made_from", "closing_move", "warnings", "faults"}
_NOT_PHYSICAL = _OF_DRAWING | {"end_time", "step", "tolerance"}
_Owner = tuple[str, str]  # a noun and a name


def _owner(record: Element | Model) -> _Owner:
    return record.noun, record.name


class Ledger:
    """A parameter is given by its path from its element, such as `limits.min`."""

    def __init__(self, model: Model) -> None:
        self._model = model
        self._claimed: dict[_Owner, set[str]] = defaultdict(set)
        self._notes: dict[tuple[str, str], list[str]] = defaultdict(list)

    def keep(self, record: Element | Model, paths: str) -> None:
        """The file holds these parameters, whose paths are parted by spaces."""
        self._claimed[_owner(record)].update(paths.split())

    def note(self, record: Element | Model, text: str, paths: str = "") -> None:
        """Say what became of an element. That accounts for `paths`, or with "*" for all of it."""
        self._notes[record.noun, text].append(record.name)
        if paths:
            self.keep(record, paths)

    def omit(self, element: Element, reason: str) -> None:
        self.note(element, f"left out, since {reason}.", "*")

    def sentences(self) -> tuple[str, ...]:
        """One for each kind of loss, with every element that it befell."""
        notes = {key: list(names) for key, names in self._notes.items()}
        for record, text in self._unclaimed():
            notes.setdefault((record.noun, text), []).append(record.name)
        return tuple(f"{_subject(noun, names)}: {text}" for (noun, text), names in notes.items())

    def _unclaimed(self) -> Iterator[tuple[Element | Model, str]]:
        model, claimed = self._model, self._claimed[_owner(self._model)]
        for name, parameter in parameters(type(model)).items():
            value = getattr(model, name)
            if name in _NOT_PHYSICAL or name in claimed or value == parameter.default:
                continue
            if not all(isinstance(item, Element) for item in as_tuple(value)):
                yield model, f"its {name} is left out."
                continue
            for element in as_tuple(value):
                if not (own := self._claimed[_owner(element)]):
                    yield element, f"left out, since the format has no such {element.noun}."
                elif "*" not in own:
                    paths = dict.fromkeys(_missing(element, own))
                    yield from ((element, f"its {path} is left out.") for path in paths)


def _missing(record: Record, claimed: set[str], prefix: str = "") -> Iterator[str]:
    for name, parameter in parameters(type(record)).items():
        path, value = prefix + name, getattr(record, name)
        if name in _NOT_PHYSICAL or path in claimed or value == parameter.default:
            continue
        if any(other.startswith(f"{path}.") for other in claimed):
            for part in as_tuple(value):
                yield from _missing(part, claimed, f"{path}.")
        else:
            yield path


def _subject(noun: str, names: list[str]) -> str:
    if noun == Model.noun:
        return "The model"
    plural = noun.removesuffix("y") + "ies" if noun.endswith("y") else f"{noun}s"
    return f"{(plural if len(set(names)) > 1 else noun).capitalize()} {quoted(names, most=len(names))}"
