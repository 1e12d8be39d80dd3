"""Numbers, names and notes in XML. A user's text is only ever the value of an attribute, or a comment."""

from __future__ import annotations

import re
from collections.abc import Iterable
from itertools import count
from xml.etree import ElementTree

import numpy as np

from ...model.parameters import Element
from ...version import __version__
from .ledger import Ledger

Tag = ElementTree.Element
SIGNATURE = "Written by freecad_mbd"
_NOT_IN_XML = re.compile("[\x00-\x1f\ufffe\uffff]")  # with tabs and line ends, which parsers turn to spaces


def text_of(value: object) -> str:
    """Numbers keep all their figures."""
    if isinstance(value, str):
        return value
    return " ".join(repr(float(x) + 0.0).removesuffix(".0") for x in np.ravel(value))  # type: ignore[call-overload]


def add(parent: Tag, tag: str, /, **attributes: object) -> Tag:
    """A child, without the attributes that are None."""
    given = {name: text_of(value) for name, value in attributes.items() if value is not None}
    return ElementTree.SubElement(parent, tag, given)


def legal(text: str) -> str:
    return _NOT_IN_XML.sub("_", text)


class Names:
    """One of a format's name spaces. The model's own elements choose first, and a change is noted."""

    def __init__(
        self, ledger: Ledger, elements: Iterable[Element] = (), reserved: Iterable[str] = ()
    ) -> None:
        self._taken, self._own = set(reserved), {}
        for element in sorted(elements, key=lambda element: legal(element.name) != element.name):
            self._own[element.name] = name = self.new(element.name)
            if name != element.name:
                ledger.note(element, f"named '{name}' in the file.")

    def new(self, wanted: str) -> str:
        names = (legal(wanted) if number == 1 else f"{legal(wanted)}_{number}" for number in count(1))
        self._taken.add(name := next(name for name in names if name not in self._taken))
        return name

    def take(self, wanted: str) -> str:
        """The name that an element has chosen, the first time, and else a new one."""
        return self._own.pop(wanted, None) or self.new(wanted)


def document_of(root: Tag, notes: Iterable[str]) -> bytes:
    """The notes go with the file, in its first comment."""
    lines = [f"{SIGNATURE} {__version__}, in SI units.", *map(legal, notes)]
    root.insert(0, ElementTree.Comment(" " + re.sub("-(?=-)", "- ", "\n       ".join(lines)) + " "))
    ElementTree.indent(root)
    return ElementTree.tostring(root, "utf-8", xml_declaration=True) + b"\n"
