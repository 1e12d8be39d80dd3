"""XML as plain data: elements that know their lines. No entity is expanded, and nothing else is read."""

from __future__ import annotations

import os
import re
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from ..errors import InputError
from ..files import PathLike, decoded

MOST_NODES, DEEPEST = 300_000, 100
_OPENING, _CLOSINGS = re.compile(r"<!--|<!\[CDATA\["), {"<!--": "-->", "<![CDATA[": "]]>"}
_NO_ENTITIES = "Entities are never fetched or expanded. Remove the <!DOCTYPE>, and write their values out."


class Node(Element):
    line: int


def read_bytes(path: PathLike, most: int) -> bytes:
    """Errors are the end of a sentence about the file."""
    try:
        if not os.path.isfile(path):
            raise InputError("there is no such file. Check the path.")
        if os.path.getsize(path) > most:
            raise InputError(f"it is larger than {most // 10**6} MB, which is the limit. Simplify it.")
        with open(path, "rb") as file:
            return file.read(most)
    except OSError as error:
        raise InputError(f"{error.strerror}. Check that you may read it.") from None


def _without_comments(text: str) -> str:
    """As blanks. ROS takes a row of dashes in a comment, and one before the declaration, but XML does not."""
    pieces, done, searched = [], 0, 0
    while found := _OPENING.search(text, searched):
        closing = _CLOSINGS[found[0]]
        if (end := text.find(closing, found.end())) < 0:
            break
        searched = end + len(closing)
        if closing == "-->":
            lines = text[found.start() : searched].rsplit("\n", 1)
            pieces += [text[done : found.start()], "\n" * text.count("\n", found.start(), end)]
            pieces.append(" " * len(lines[-1]))
            done = searched
    return "".join([*pieces, text[done:]])


def parse_xml(data: bytes) -> Node:
    """Prefixes stay part of the names, since real files use some that they never declare."""
    if (whole := decoded(data)) is None:
        raise InputError("it is not a text file. Save it as XML in UTF-8.")
    whole = _without_comments(whole)
    text = whole.lstrip()
    skipped = whole[: len(whole) - len(text)].count("\n")
    parser, builder, count, depth = expat.ParserCreate(), TreeBuilder(Node), 0, 0

    def start(tag: str, attributes: dict[str, str]) -> None:
        nonlocal count, depth
        count, depth = count + 1, depth + 1
        if count > MOST_NODES or depth > DEEPEST:
            raise InputError(
                f"it has over {MOST_NODES:,} elements, or nests them over {DEEPEST} deep. Trim it."
            )
        builder.start(tag, attributes).line = parser.CurrentLineNumber + skipped  # type: ignore[attr-defined]

    def end(tag: str) -> None:
        nonlocal depth
        depth -= 1
        builder.end(tag)

    def doctype(name: str, system: str | None, public: str | None, has_subset: bool) -> None:
        if system or public or has_subset:
            raise InputError(f"line {parser.CurrentLineNumber + skipped} declares a DTD. {_NO_ENTITIES}")

    parser.StartElementHandler, parser.EndElementHandler = start, end
    parser.CharacterDataHandler, parser.StartDoctypeDeclHandler = builder.data, doctype
    parser.buffer_text = True
    try:
        parser.Parse(text, True)
    except expat.ExpatError as error:
        raise InputError(
            f"it is not well-formed XML: {expat.ErrorString(error.code)} at line {error.lineno + skipped}, "
            f"column {error.offset + 1}. Correct it there."
        ) from None
    return builder.close()  # type: ignore[return-value]
