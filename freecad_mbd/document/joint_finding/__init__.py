"""Find Joints: proposes a design's joints, its rigid groups of parts and its ground from the solids.

part_surfaces recognises faces, fits pairs them, connections says what they allow between two groups,
fastening merges groups, sliding looks at the loops, grounding picks the frame, and mechanism_search runs
these in turn.
"""

from __future__ import annotations

from .accepting import accept_joints
from .joint_finder import add_to_study, find_joints, with_found_joints
from .proposals import FoundJoints, Proposal

__all__ = ["FoundJoints", "Proposal", "accept_joints", "add_to_study", "find_joints", "with_found_joints"]
