"""A model as MuJoCo's MJCF, which moves as it does here when it is only loaded and stepped."""
