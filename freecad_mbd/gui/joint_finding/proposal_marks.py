"""Proposals in the 3D view: a marker for each ticked joint, and the two parts of the current one aglow."""

from __future__ import annotations

from dataclasses import replace
from functools import cache

import FreeCAD
import numpy as np

from ...document.internal_units import placement_of
from ...document.joint_finding import Proposal
from ...document.parts import Member
from ..markers import inventor
from ..markers.glyph_nodes import glyph_nodes
from ..markers.glyphs import BLUE, ORANGE, RED, Glyph, element_glyphs
from ..markers.part_glow import part_glow
from ..services.design_context import DesignContext

_NAME = "MultibodyProposals"
PART_COLOURS = BLUE, ORANGE  # of a proposal's first and second part


class ProposalMarks:
    def __init__(self, study: FreeCAD.DocumentObject) -> None:
        self._document_name, self._design = study.Document.Name, DesignContext(study)
        self._glow = cache(self._placed_glow)

    def member(self, name: str) -> Member:
        return self._design.member(self._design.object_named(name, True))

    def show(self, ticked: list[Proposal], current: Proposal | None) -> None:
        glyphs = [glyph for p in ticked if p.is_joint and p != current for glyph in self._glyphs(p, "")]
        glows = ""
        if current:
            glows = "".join(map(self._glow, current.parts, PART_COLOURS))
            glyphs += [replace(glyph, colour=RED) for glyph in self._glyphs(current, current.name)]
        inventor.annotate(self._document_name, _NAME, glows + glyph_nodes(glyphs))

    def remove(self) -> None:
        inventor.annotate(self._document_name, _NAME, "")

    def _glyphs(self, proposal: Proposal, label: str) -> list[Glyph]:
        if proposal.is_joint:
            values = {"point": proposal.point, "axis": proposal.axis, "axis2": proposal.axis2}
            return element_glyphs(self._design, f"Joint.{proposal.type}", label, values)
        if proposal.point is None:
            return [
                Glyph("Multibody_Ground", self._design.box(self.member(proposal.parts[0]))[0], RED, [], label)
            ]
        return [Glyph("Multibody_Body", np.array(proposal.point), RED, [], label)]

    def _placed_glow(self, name: str, colour: str) -> str:
        member = self.member(name)
        placement = placement_of(member.frame)
        rotation = [*placement.Rotation.Axis, placement.Rotation.Angle]
        glow = part_glow(member, inventor.colour_of(colour))
        return inventor.group(
            inventor.UNLIT, inventor.transform(tuple(placement.Base), rotation=rotation), glow
        )
