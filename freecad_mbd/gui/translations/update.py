"""Collects the texts in Multibody.ts, merges them into each Multibody_<language>.ts, and compiles those.

Run it with `./dev run python -m freecad_mbd.gui.translations.update`. It needs Qt's lupdate and lrelease.
"""

from __future__ import annotations

import json
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from ...document.objects.catalogue import records
from ...document.objects.settings import MEASURES
from ...document.objects.sheets import SheetColumns
from ...document.session import import_freecad
from ...model.laws import Moves, Table
from ...model.parameters import Record, parameters

HERE = Path(__file__).parent


def declared_texts() -> Iterator[tuple[str, str]]:
    """The contexts and texts that panels make from declarations, which lupdate cannot find in the source."""
    import_freecad()
    from ..services.field_labels import plain_title, plain_words

    def of_record(record: type[Record]) -> Iterator[tuple[str, str]]:
        for name in filter(None, (record.type, *record.noun.split())):
            yield "Multibody", plain_words(name)
        for key, parameter in parameters(record).items():
            yield "App::Property", parameter.help
            kind = getattr(parameter.kind, "kind", parameter.kind)
            for name in (key, *getattr(kind, "options", ())):
                yield "Multibody", plain_words(name)
            if hasattr(kind, "record"):
                yield from of_record(kind.record)

    for record in (*records().values(), Moves, Table, SheetColumns):
        yield from of_record(record)
    for marker in records():
        yield from (("Multibody", plain_title(name)) for name in (marker, marker.partition(".")[0]))
    for key, measure in MEASURES.items():
        yield from (("Multibody", plain_words(key)), ("App::Property", measure.help))
    yield from (("Multibody", plain_words(name)) for name in ("turn", "slide"))


def qt_tool(name: str) -> str | None:
    beside_python = str(Path(sys.executable).parent)
    names = f"{name}6", name, f"pyside6-{name}"
    return next(
        filter(None, (shutil.which(n, path=path) for path in (beside_python, None) for n in names)), None
    )


def update(folder: Path = HERE) -> None:
    lupdate, lrelease = qt_tool("lupdate"), qt_tool("lrelease")
    if not (lupdate and lrelease):
        raise SystemExit("Qt's lupdate and lrelease were not found. Install Qt Linguist's tools.")
    languages = sorted(folder.glob("Multibody_*.ts"))
    with tempfile.TemporaryDirectory() as scratch:
        declared = Path(scratch, "declared.py")
        pairs = (map(json.dumps, pair) for pair in sorted(set(declared_texts())))
        declared.write_text("".join(f"translate({context}, {text})\n" for context, text in pairs))
        sources = [*sorted(HERE.parent.rglob("*.py")), declared]
        targets = [folder / "Multibody.ts", *languages]
        subprocess.run(
            [lupdate, "-silent", "-no-obsolete", "-locations", "none", *sources, "-ts", *targets], check=True
        )
    for path in languages:
        subprocess.run([lrelease, "-silent", path], check=True)


if __name__ == "__main__":
    update()
