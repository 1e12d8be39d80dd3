"""Where shapes touch: contact points, normals and gaps."""
