"""What a document holds for the derivation: the choices for its equations, and its parts' meshes."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..errors import InputError, prefixed
from .object_tree import document_of
from .objects.catalogue import active_children, type_of
from .objects.equation_settings import EQUATIONS, EquationChoices, SymbolChoice
from .objects.fields import Context
from .session import App
from .study.study_objects import editing, new_child, require_study
from .study.study_reader import Reading
from .tessellation import design_meshes

if TYPE_CHECKING:
    from ..html_report import Design

__all__ = ["equation_choices", "set_equations"]


def set_equations(
    study: App.DocumentObject,
    *,
    coordinates: str = "relative",
    rename: Mapping[str, str] | None = None,
    substitute: Mapping[str, str | float] | None = None,
    release: Iterable[str] = (),
    time: float = 0.0,
) -> App.DocumentObject:
    """Save these keywords of `equations` in a study, in place of any that it had. Returns their object."""
    rename, substitute = rename or {}, substitute or {}
    if not isinstance(rename, Mapping) or not isinstance(substitute, Mapping):
        raise InputError('Give rename and substitute as dictionaries, such as {"I": "m L^2/3"}.')
    formulas = {
        key: str(value) if isinstance(value, int | float) else value for key, value in substitute.items()
    }
    symbols = tuple(
        SymbolChoice(key, shown_as=rename.get(key), formula=formulas.get(key))
        for key in {**rename, **substitute}
    )
    released: Any = (release,) if isinstance(release, str) else release
    choices = EquationChoices(coordinates=coordinates, symbols=symbols, released=released, time=time)
    obj = _choices_object(require_study(study))
    with editing(obj) if obj else new_child(study, EQUATIONS, "") as obj:
        type_of(obj).fields.write(obj, choices, Context())
    return obj


def equation_choices(study: App.DocumentObject) -> dict[str, Any]:
    """The keywords of `equations` that a study has saved. With no study or no choices, there are none."""
    obj = None if study is None else _choices_object(require_study(study))
    if obj is None:
        return {}
    with prefixed(f"'{obj.Label}' of the study:"):
        choices = type_of(obj).fields.read(obj, Context())
    return {
        "coordinates": choices.coordinates,
        "rename": {symbol.original: symbol.shown_as for symbol in choices.symbols if symbol.shown_as},
        "substitute": {symbol.original: symbol.formula for symbol in choices.symbols if symbol.formula},
        "release": list(choices.released),
        "time": choices.time,
    }


def _choices_object(study: App.DocumentObject) -> App.DocumentObject | None:
    return next(iter(active_children(study, EQUATIONS)), None)


def design_for_report(reading: Reading) -> Design:
    from ..html_report import Design

    study = reading.study
    document = document_of(reading.assembly)
    origin = ", ".join(filter(None, [Path(document.FileName).name, study and study.Label]))
    return Design(origin, getattr(study, "Description", ""), design_meshes(reading), equation_choices(study))
