"""Collision detection between solids: a mesh finds the contact points, and the true surfaces decide them."""
