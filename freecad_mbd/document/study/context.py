"""What the steps of reading a study share: its objects, warnings and faults, and the order of overrides."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from ...errors import InputError, quoted
from ..object_tree import Assembly
from ..objects import links
from ..objects.catalogue import children, type_of
from ..objects.fields import Context
from ..objects.pick_fields import LostPick
from ..session import App
from .scene import ModelScene

# An object of settings, how many parts or joints it serves, and what it says about one of them.
Override = tuple["App.DocumentObject", int, Mapping[Any, Any]]


class StudyReader:
    """One reading of a study. With no study, it has no objects."""

    def __init__(self, study: App.DocumentObject, assembly: Assembly, repair: bool) -> None:
        self.scene = ModelScene(study, assembly)
        self.warnings: list[str] = []
        self.faults: list[str] = []
        self.repairs = repair
        self._objects = [obj for obj in children(study) if not getattr(obj, "Suppressed", False)]

    def objects(self, family: str) -> list[App.DocumentObject]:
        return [obj for obj in self._objects if type_of(obj).family == family]

    def fault(self, text: str) -> None:
        """Report something that is left out, and that blocks a run unless repairs are asked for."""
        self.warnings.append(text)
        if not self.repairs:
            self.faults.append(text)

    @contextmanager
    def about(self, obj: App.DocumentObject) -> Iterator[None]:
        """Name the object in errors. If it refers to something that is gone, make that a fault and go on."""
        try:
            yield
        except links.Missing as problem:
            remedy = ", or" if isinstance(problem, LostPick) else ". Mend it, or"
            self.fault(f"'{obj.Label}' of the study {problem}{remedy} suppress or delete it.")
            self._objects = [other for other in self._objects if other != obj]
        except InputError as error:
            if f"'{obj.Label}'" in str(error):
                raise
            raise InputError(f"'{obj.Label}' of the study: {error}") from None

    def targets(self, obj: App.DocumentObject, link: str) -> list[App.DocumentObject]:
        """Those of an object's parts or joints that are still there."""
        found = links.remaining(obj, link)
        if lost := links.lost_labels(obj, link):
            self.fault(
                f"'{obj.Label}' of the study refers to {quoted(lost)}, which was deleted. "
                f"Set its property {link} again, or suppress or delete it."
            )
        elif not found and link != "Replaces":
            self.warnings.append(f"'{obj.Label}' of the study has no effect. Choose its {link.lower()}.")
        return found

    def record(self, obj: App.DocumentObject, keys: Collection[str] | None = None) -> Any:
        """The joint, force, path drive or probe that an object describes."""
        fields = type_of(obj).fields
        values = fields.read_values(obj, Context(self.scene), keys)
        return fields.record(name=obj.Label, alias=obj.Name, **values)


def resolve_overrides(overrides: Iterable[Override], subject: str) -> dict[Any, Any]:
    """The combined settings of several objects. One for fewer parts or joints overrules the others."""
    values: dict[Any, Any] = {}
    sources: dict[Any, tuple[App.DocumentObject, int]] = {}
    for obj, count, overridden in sorted(overrides, key=lambda override: override[1]):
        for key, value in overridden.items():
            if key not in values:
                values[key], sources[key] = value, (obj, count)
            elif sources[key][1] == count and values[key] != value:
                what = (key if isinstance(key, str) else key[0]).replace("_", " ")
                raise InputError(
                    f"'{sources[key][0].Label}' and '{obj.Label}' of the study both set the {what} "
                    f"of '{subject}'. Take it out of one of them."
                )
    return values
