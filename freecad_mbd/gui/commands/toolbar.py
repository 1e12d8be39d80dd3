"""The toolbar: a dozen buttons, most with a drop-down. The menu has every command."""

from __future__ import annotations

import FreeCAD

from .command_base import Group, register

QT_TRANSLATE_NOOP = FreeCAD.Qt.QT_TRANSLATE_NOOP

# A button is a command, or a drop-down's name, title and commands. Names lack the prefix "Multibody_".
_SECTIONS: list[list[str | tuple[str, str, str]]] = [
    [
        ("Studies", QT_TRANSLATE_NOOP("Workbench", "Study"), "NewStudy Overview"),
        "FindJoints",
        ("Bodies", QT_TRANSLATE_NOOP("Workbench", "Bodies"), "Body Ground"),
        (
            "Joints",
            QT_TRANSLATE_NOOP("Workbench", "Joints"),
            "Joint Cam PointOnCurve Transmission SwitchJoint",
        ),
        ("Contacts", QT_TRANSLATE_NOOP("Workbench", "Contacts"), "Collide Contact ProfileContact"),
    ],
    [
        "JointTable",
        (
            "Drives",
            QT_TRANSLATE_NOOP("Workbench", "Drives, Friction and Stops"),
            "Drive PathDrive InitialVelocity Friction Stop",
        ),
        "Springs",
        "Forces",
    ],
    [
        "Play",
        (
            "Analyses",
            QT_TRANSLATE_NOOP("Workbench", "Analyses"),
            "Run Hold Modes LinearModel Harmonics Linkage Sweep Optimisation Synthesis",
        ),
        (
            "Results",
            QT_TRANSLATE_NOOP("Workbench", "Results"),
            "Plot Probe FreeBody Equations Interactions Roadmap ClashCheck FemAnalysis Report Export",
        ),
    ],
]


def _full_names(commands: str) -> list[str]:
    return [f"Multibody_{name}" for name in commands.split()]


def tool_menu_entries() -> list[str | tuple[str, list[str]]]:
    """The last drop-downs are submenus too, so that the menu fits a small screen."""
    submenus = [(entry[1], _full_names(entry[2])) for entry in _SECTIONS[-1] if not isinstance(entry, str)]
    return [*_full_names("JointTable Play"), *submenus]


def register_toolbar() -> list[str]:
    """Returns the names of its buttons. Their commands must have been registered."""
    names = []
    for section in _SECTIONS:
        for entry in section:
            if isinstance(entry, str):
                names.append(f"Multibody_{entry}")
            else:
                name, title, commands = entry
                names += register(Group(f"Multibody_{name}", title, _full_names(commands)))
        names.append("Separator")
    return names[:-1]
