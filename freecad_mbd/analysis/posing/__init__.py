"""Moving a mechanism by hand, and the drives that pass through its poses."""

from .keys import key_poses, keyed_poses
from .poser import Poser

__all__ = ["Poser", "key_poses", "keyed_poses"]
