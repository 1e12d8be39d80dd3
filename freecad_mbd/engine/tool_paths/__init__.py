"""Inverse kinematics ahead of a run: the laws with which joints lead their tools along paths."""

from .joint_choice import path_joints
from .joint_laws import with_paths_solved

__all__ = ["path_joints", "with_paths_solved"]
