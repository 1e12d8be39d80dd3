"""What a document holds for the derivation: the choices for its equations and linear model, and meshes."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..errors import InputError, prefixed
from ..model.parameters import Record
from .object_tree import document_of
from .objects.catalogue import active_children, type_of
from .objects.equation_settings import EQUATIONS, EquationChoices, SymbolChoice
from .objects.fields import Context
from .objects.linear_settings import LINEAR_MODEL, LinearChoices
from .session import App
from .study.study_objects import editing, new_child, require_study
from .study.study_reader import Reading
from .tessellation import design_meshes

if TYPE_CHECKING:
    from ..html_report import Design

__all__ = ["equation_choices", "linear_choices", "set_equations", "set_linear_model"]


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
    return _write(study, EQUATIONS, choices)


def equation_choices(study: App.DocumentObject) -> dict[str, Any]:
    """The keywords of `equations` that a study has saved. With no study or no choices, there are none."""
    if (choices := _read(study, EQUATIONS)) is None:
        return {}
    return {
        "coordinates": choices.coordinates,
        "rename": {symbol.original: symbol.shown_as for symbol in choices.symbols if symbol.shown_as},
        "substitute": {symbol.original: symbol.formula for symbol in choices.symbols if symbol.formula},
        "release": list(choices.released),
        "time": choices.time,
    }


def set_linear_model(
    study: App.DocumentObject,
    *,
    inputs: Iterable[str] = (),
    outputs: Iterable[str] = (),
    about: str = "drawn",
    time: float = 0.0,
    stuck: str = "free",
) -> App.DocumentObject:
    """Save the choices for a study's linear model, in place of any that it had. Returns their object.

    It is taken `about` the "drawn" pose, the "equilibrium", or the "run" at a `time`.
    """
    names: list[Any] = [(given,) if isinstance(given, str) else given for given in (inputs, outputs)]
    choices = LinearChoices(inputs=names[0], outputs=names[1], about=about, time=time, stuck=stuck)
    return _write(study, LINEAR_MODEL, choices)


def linear_choices(study: App.DocumentObject | None) -> dict[str, Any]:
    """The keywords of `set_linear_model` that a study has saved, or else the defaults."""
    choices = _read(study, LINEAR_MODEL) or LinearChoices()
    names = {"inputs": list(choices.inputs), "outputs": list(choices.outputs)}
    return names | {"about": choices.about, "time": choices.time, "stuck": choices.stuck}


def _choices_object(study: App.DocumentObject, marker: str) -> App.DocumentObject | None:
    return next(iter(active_children(require_study(study), marker)), None)


def _write(study: App.DocumentObject, marker: str, choices: Record) -> App.DocumentObject:
    obj = _choices_object(study, marker)
    with editing(obj) if obj else new_child(study, marker, "") as obj:
        type_of(obj).fields.write(obj, choices, Context())
    return obj


def _read(study: App.DocumentObject | None, marker: str) -> Any:
    obj = None if study is None else _choices_object(study, marker)
    if obj is None:
        return None
    with prefixed(f"'{obj.Label}' of the study:"):
        return type_of(obj).fields.read(obj, Context())


def design_for_report(reading: Reading) -> Design:
    from ..html_report import Design

    study = reading.study
    document = document_of(reading.assembly)
    origin = ", ".join(filter(None, [Path(document.FileName).name, study and study.Label]))
    return Design(origin, getattr(study, "Description", ""), design_meshes(reading), equation_choices(study))
