"""The colours of parts: from their views, or without a display from the views that their files have saved."""

from __future__ import annotations

import zipfile
import zlib
from contextlib import suppress
from xml.etree import ElementTree

from ..spatial import Vec
from .session import App

_VIEWS = "GuiDocument.xml"


class PartColours:
    """In sRGB, from 0 to 1. A part of several colours has that of its first face."""

    def __init__(self) -> None:
        self._saved: dict[str, dict[str, Vec]] = {}

    def of(self, part: App.DocumentObject, piece: App.DocumentObject) -> Vec | None:
        """`piece` is a shape within `part`, whose colour a link may override."""
        return (self._own(part) if part.isDerivedFrom("App::Link") else None) or self._own(piece)

    def _own(self, obj: App.DocumentObject) -> Vec | None:
        if view := getattr(obj, "ViewObject", None):
            if hasattr(view, "OverrideMaterial"):
                return view.ShapeMaterial.DiffuseColor[:3] if view.OverrideMaterial else None
            materials = getattr(view, "ShapeAppearance", ())
            return materials[0].DiffuseColor[:3] if materials else None
        if (file := obj.Document.FileName) not in self._saved:
            self._saved[file] = {}
            with suppress(
                OSError, KeyError, ValueError, zipfile.BadZipFile, zlib.error, ElementTree.ParseError
            ):
                self._saved[file] = _saved_colours(file)
        return self._saved[file].get(obj.Name)


def _saved_colours(file: str) -> dict[str, Vec]:
    found = {}
    with zipfile.ZipFile(file) as archive:
        for view in ElementTree.fromstring(archive.read(_VIEWS)).iter("ViewProvider"):
            values = {
                own.get("name"): own[0].attrib for own in view.iterfind("Properties/Property") if len(own)
            }
            packed = None
            if "OverrideMaterial" in values:
                if values["OverrideMaterial"]["value"] == "true":
                    packed = int(values["ShapeMaterial"]["diffuseColor"])
            elif name := values.get("ShapeAppearance", {}).get("file"):
                with archive.open(name) as materials:
                    # A count and the ambient colour come before the diffuse one.
                    packed = int.from_bytes(materials.read(12)[8:], "little")
            elif "ShapeColor" in values:
                packed = int(values["ShapeColor"]["value"])
            if packed is not None:
                found[view.attrib["name"]] = (
                    (packed >> 24 & 255) / 255,
                    (packed >> 16 & 255) / 255,
                    (packed >> 8 & 255) / 255,
                )
    return found
