"""Write the keys in docs/reference/model-file.md from the declarations."""

import inspect
from dataclasses import MISSING
from pathlib import Path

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
    if parameter.default is MISSING:
        return "required"
    flat = str(parameter.default).replace("(", "").replace(")", "").replace(",", "").split()
    if parameter.default in (None, "", ()):
        return ""
    return "0" if set(flat) == {"0.0"} else f"`{parameter.default}`"


def table(record, inherited=()):
    rows = [
        f"| `{p.name}` | {unit_of(p.kind)} | {default_of(p)} | {p.help} |"
        for p in parameters(record).values()
        if p.name not in inherited
    ]
    return ["", "| Key | Unit | Default | Meaning |", "|---|---|---|---|", *rows] if rows else []


def family(title, base):
    shared = ", and these:" if parameters(base) else "."
    lines = ["", f"## {title}", "", f"Each has a `type` and the keys of that type{shared}", *table(base)]
    for name, record in base.types.items():
        lines += ["", f"### `{name}` (`{record.__name__}`)", "", inspect.getdoc(record)]
        lines += table(record, parameters(base))
    return lines


def page():
    lines = ["", "## The model", *table(mbd.Model)]
    for title, record in (("Bodies", mbd.Body), ("Probes", mbd.Probe), ("Paths", mbd.PathDrive)):
        lines += ["", f"## {title} (`{record.__name__}`)", "", inspect.getdoc(record), *table(record)]
    for record in (mbd.Friction, mbd.Drive, mbd.Limits, mbd.Switch, mbd.Compliance):
        lines += ["", f"## `{record.noun}` (`{record.__name__}`)", "", inspect.getdoc(record), *table(record)]
    lines += ["", "## Curves (`Curve`)", "", inspect.getdoc(mbd.Curve), *table(mbd.Curve)]
    lines += family("Edges", Edge)
    lines += family("Joints", Joint) + family("Forces", Load) + family("Contacts", Contact)
    return PAGE.read_text(encoding="utf-8").partition(MARK)[0] + MARK + "\n".join(lines) + "\n"


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
