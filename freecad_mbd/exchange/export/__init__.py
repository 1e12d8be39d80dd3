"""Writing a model as URDF or MJCF, and its run as glTF."""
