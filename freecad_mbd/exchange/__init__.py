"""The file formats of other programs: robots come in as URDF, and go out as URDF, MJCF and glTF."""
