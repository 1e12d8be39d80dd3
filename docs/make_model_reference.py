"""Write the keys in docs/reference/model-file.md from the declarations."""

import inspect
from collections import Counter
from dataclasses import MISSING
from pathlib import Path

import numpy as np

import freecad_mbd as mbd
from freecad_mbd.model.contacts import Contact
from freecad_mbd.model.curves import Edge
from freecad_mbd.model.forces import Load
from freecad_mbd.model.joints import Joint
from freecad_mbd.model.parameters import Choice, Several, parameters

PAGE = Path(__file__).parent / "reference" / "model-file.md"
MARK = "<!-- The rest is written by make_model_reference.py. -->\n"


def unit_of(kind):
    if isinstance(kind, Choice):
        return ", ".join(f"`{option}`" for option in kind.options)
    return unit_of(kind.kind) if isinstance(kind, Several) else getattr(kind, "unit", None) or ""


def default_of(parameter):
    if parameter.default is None:
        return "optional"
    if parameter.default is MISSING or not parameter.default:
        return ""
    if isinstance(parameter.default, mbd.Move):
        return "optional"
    is_zero = isinstance(parameter.default, tuple) and not np.any(parameter.default)
    return "" if is_zero else f"default `{parameter.default}`"


def key_of(parameter):
    return f"**`{parameter.name}`**" if parameter.default is MISSING else f"`{parameter.name}`"


def entry(parameter):
    notes = "; ".join(note for note in (unit_of(parameter.kind), default_of(parameter)) if note)
    return f"- {key_of(parameter)}{f' ({notes})' if notes else ''}: {parameter.help}"


def keys(record, inherited=()):
    return [p for p in parameters(record).values() if p.name not in inherited]


def section(title, record):
    shared = () if record is mbd.Body else ("name", "alias")
    return [
        "",
        f"## {title} (`{record.__name__}`)",
        "",
        inspect.getdoc(record),
        "",
        *map(entry, keys(record, shared)),
    ]


def family(title, base):
    """Keys that three or more types share are explained once, ahead of the types."""
    own = {name: keys(record, parameters(base)) for name, record in base.types.items()}
    counts = Counter((p.name, entry(p)) for listed in own.values() for p in listed)
    meanings = {}  # one for each key, so that a type's "Takes" is never ambiguous
    for (key, text), count in counts.most_common():
        if count >= 3:
            meanings.setdefault(key, text)
    common = list(meanings.values())
    lines = ["", f"## {title}", "", "Each has a `type`."]
    if of_all := keys(base, ("name", "alias")):
        lines += ["All take these keys:", "", *map(entry, of_all)]
    if common:
        lines += ["", "Several types take these:", "", *common]
    for name, record in base.types.items():
        shared = ", ".join(key_of(p) for p in own[name] if entry(p) in common)
        takes = f" Takes {shared}." if shared else ""
        lines += ["", f"### `{name}` (`{record.__name__}`)", "", inspect.getdoc(record) + takes]
        if special := [entry(p) for p in own[name] if entry(p) not in common]:
            lines += ["", *special]
    return lines


def page():
    lines = ["", "## The model", "", *map(entry, keys(mbd.Model))]
    for title, record in (("Bodies", mbd.Body), ("Probes", mbd.Probe), ("Paths", mbd.PathDrive)):
        lines += section(title, record)
    lines += section("Solids", mbd.Solid) + section("Moves", mbd.Move) + section("Collisions", mbd.Collision)
    lines += section("Flexible bodies", mbd.Flexible) + section("Seats", mbd.Seat)
    drive = mbd.Drive, mbd.Gearbox, mbd.MotorRating
    for record in (mbd.Friction, *drive, mbd.Limits, mbd.Switch, mbd.Compliance, mbd.Waypoint):
        lines += section(f"`{record.noun}`", record)
    lines += section("Curves", mbd.Curve)
    lines += family("Edges", Edge)
    lines += family("Joints", Joint) + family("Forces", Load) + family("Contacts", Contact)
    return PAGE.read_text(encoding="utf-8").partition(MARK)[0] + MARK + "\n".join(lines) + "\n"


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
