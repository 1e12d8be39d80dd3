"""Negative lengths that FreeCAD 1.1 turns into zero as it opens an older file, read from that file."""

from __future__ import annotations

import re
import zipfile
import zlib
from xml.etree import ElementTree

from ..session import App

_LENGTHS = ("Distance", "Distance2", "LengthMin", "LengthMax")
_ANY_NEGATIVE = re.compile(rb'type="App::PropertyFloat"[^>]*>\s*<Float value="-')


class ZeroedLengths:
    def __init__(self) -> None:
        self._files: dict[str, dict[tuple[str, str], float]] = {}

    def saved_value(self, joint: App.DocumentObject, name: str) -> float | None:
        """The length in mm that the joint's file holds, if the open document has lost it."""
        value, file = getattr(joint, name), joint.Document.FileName
        if isinstance(value, float) or value.Value != 0 or not file:
            return None
        if file not in self._files:
            self._files[file] = _negative_lengths(file)
        return self._files[file].get((joint.Name, name))


def _negative_lengths(file: str) -> dict[tuple[str, str], float]:
    try:
        with zipfile.ZipFile(file) as archive:
            text = archive.read("Document.xml")
        if not _ANY_NEGATIVE.search(text):
            return {}
        root = ElementTree.fromstring(text)
    except (OSError, KeyError, zipfile.BadZipFile, zlib.error, ElementTree.ParseError):
        return {}  # the file has been moved or replaced since it was opened
    return {
        (obj.attrib["name"], saved.attrib["name"]): value
        for obj in root.iterfind("ObjectData/Object")
        for saved in obj.iterfind("Properties/Property[@type='App::PropertyFloat']")
        if saved.get("name") in _LENGTHS and (value := float(saved[0].attrib["value"])) < 0
    }
