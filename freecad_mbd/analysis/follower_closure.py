"""The last step of reading a model: followers that are drawn off their curves are moved onto them."""

from __future__ import annotations

from ..model import Model
from ..model.higher_pairs import HigherPair


def with_followers_placed(model: Model) -> Model:
    """The engine takes a while to import, and most models have no follower."""
    if not any(isinstance(joint, HigherPair) for joint in model.joints):
        return model
    from .linkage.follower_placement import with_followers_on_curves

    return with_followers_on_curves(model)
