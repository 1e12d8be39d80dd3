"""What the Motion dock and its tabs share: the study that is shown, its result, and the player."""
