"""Rows that show what parts weigh, and offer the materials of FreeCAD's library."""

from __future__ import annotations

import math
from functools import cache

import FreeCAD

from ...document.internal_units import to_si
from ...document.mass_properties.part_mass import MassCalculator
from ...document.objects.quantities import get_number
from ...model.flexible import MOST_POISSON
from ..services.user_units import in_user_units
from ..widgets.controls import Label, Rows, value_combo, widen_popup
from .edit_panel import EditPanel

translate = FreeCAD.Qt.translate

_MATERIAL = "Material"  # the key under which the one that gave the density is noted
_ELASTIC = {"modulus": "YoungsModulus", "poisson": "PoissonRatio", "yield_strength": "YieldStrength"}
_LEAST_DENSITY = 10.0  # kg/m^3; lighter ones are gases and placeholders


@cache
def _library_values(quantity: str, least: float) -> dict[str, float]:
    """In SI, by the material's name."""
    import Materials

    found = {}
    for material in Materials.MaterialManager().Materials.values():
        value = material.getPhysicalValue(quantity) if material.hasPhysicalProperty(quantity) else None
        number = to_si(value) if hasattr(value, "Unit") else value
        if isinstance(number, float) and number > least:
            found[material.Name] = float(f"{number:.12g}")
    return dict(sorted(found.items(), key=lambda item: item[0].casefold()))


def library_densities() -> dict[str, float]:
    return _library_values("Density", _LEAST_DENSITY)


def chosen_elasticity(panel: EditPanel) -> dict[str, float | None]:
    """The settings for the material which gave the density, if one did."""
    name = panel.typed_units.noted(_MATERIAL)
    is_chosen = (
        panel.values["density"] is not None and library_densities().get(name) == panel.values["density"]
    )
    found = {
        key: _library_values(card, 0.0).get(name) if is_chosen else None for key, card in _ELASTIC.items()
    }
    return found | {"poisson": found["poisson"] and min(found["poisson"], MOST_POISSON)}


def mass_rows(rows: Rows, panel: EditPanel, parts: list[FreeCAD.DocumentObject]) -> None:
    values, densities = panel.values, library_densities()

    def choose(name: str) -> None:
        panel.typed_units.note(_MATERIAL, name)
        values.update(density=densities.get(name), mass=None, massless=False)
        if values["flexible"]:
            values.update(chosen_elasticity(panel))
        panel.rebuild()

    options = [(translate("Multibody", "As in the design"), ""), *((name, name) for name in densities)]
    material, weight = value_combo(options, "", choose), Label("Weighs")
    material.setObjectName("Material")
    material.setToolTip(translate("Multibody", "Gives the parts this material's density in this study"))
    material.setStyleSheet("combobox-popup: 0")  # a list that scrolls, not one as tall as the screen
    widen_popup(material)
    rows.add(weight)
    rows.add(translate("Multibody", "Material"), material)
    members = [member.obj for part in parts for member in panel.design.structure.members_of(part)]
    default = get_number(panel.study, "Density", "kg/m^3")
    drawn = list(map(MassCalculator(default).mass_of, members))
    volume = sum(each.moments[3, 3] for each in map(MassCalculator(1.0, uniform=True).mass_of, members))

    def refresh() -> None:
        chosen = panel.typed_units.noted(_MATERIAL)
        name = (
            ""
            if values["density"] is None
            else chosen
            if densities.get(chosen) == values["density"]
            else None
        )
        material.blockSignals(True)
        material.setCurrentIndex([value for _, value in options].index(name) if name is not None else -1)
        material.blockSignals(False)
        mass, note = float(sum(each.moments[3, 3] for each in drawn)), ""
        if values["massless"]:
            mass = 0.0
        elif values["mass"] is not None:
            mass = _number(values["mass"]) * (1 if values["merge"] else len(members))
        elif values["density"] is not None:
            mass = _number(values["density"]) * volume
        elif any(each.assumed_density for each in drawn):
            note = translate("Multibody", ", at {} where no material is assigned")
        text = (
            translate("Multibody", "Mass: {}") if len(members) < 2 else translate("Multibody", "In all: {}")
        )
        text = text.format(in_user_units(mass, "kg", 4)) + note.format(in_user_units(default, "kg/m^3"))
        weight.show_text(text if members and not math.isnan(mass) else "")

    panel.on_change(refresh)


def _number(value: object) -> float:
    """NaN for one that is still being typed."""
    return value if isinstance(value, float) else math.nan
