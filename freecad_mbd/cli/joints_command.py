"""The command that proposes joints from the solids, and the option that gives them to every other command."""

from __future__ import annotations

import sys
from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager

import freecad_mbd as mbd

from ..errors import quoted
from .console import ProgressBar, say
from .options import AddCommand, add_json, show, split_assignment


def add_commands(command: AddCommand) -> None:
    add = command(joints_command, reads_file=False)
    add("file", metavar="FILE", help="a FreeCAD document (.FCStd) or a STEP file")
    add("--study", metavar="NAME", help="the study to use, where the document has several")
    add("--assembly", metavar="NAME", help="the assembly to use, where the document has several")
    add("--ground", metavar="PART", help="the part that stands still (default: the likeliest)")
    repeated = {"action": "append", "default": []}
    add("--tick", **repeated, metavar="NAME[=TYPE]", help="take a proposal, perhaps as another type")
    add("--untick", **repeated, metavar="NAME", help="leave a proposal out")
    add("--out", metavar="F.FCStd", help="write a copy of the design with the ticked proposals in its study")
    add_json(add)


def joints_command(options: Namespace) -> None:
    """Propose joints, rigid groups of parts and a ground from the solids."""
    from ..document.copying import check_target, save_copy, visible_views
    from ..document.finished_run import is_path
    from ..document.joint_finding import add_to_study
    from ..document.session import opened

    is_path(options.file)
    chosen = {"study": options.study, "assembly": options.assembly}
    with opened(options.file) as document:
        if options.out:
            check_target(document, options.out)
        with ProgressBar() as progress:
            found = mbd.find_joints(document, ground=options.ground, progress=progress, **chosen)
        for text in options.tick:
            has_type = "=" in text
            found = found.tick(*split_assignment(text, "--tick", "", "") if has_type else [text])
        for name in options.untick:
            found = found.untick(name)
        if options.out:
            add_to_study(found, document, **chosen)
            save_copy(document, options.out, visible_views(document))
    show(found, options, options.out)


@contextmanager
def joints_found(options: Namespace) -> Iterator[None]:
    """With --find-joints the design stays open with its found joints, for whatever the command reads."""
    if not getattr(options, "find_joints", False):
        yield
        return
    from ..document.joint_finding import with_found_joints

    with with_found_joints(options.file, options.study, options.assembly) as (_, found):
        names = [f"{joint.name} ({joint.type})" for joint in found.joints]
        say(f"Found joints: {', '.join(names) or 'none'}.", sys.stderr)
        if grounds := [proposal.parts[0] for proposal in found.ticked if proposal.type == "ground"]:
            say(f"Took {quoted(grounds)} for the ground. The command 'joints' gives the reasons.", sys.stderr)
        yield
