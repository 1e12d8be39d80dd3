"""Picked vertices, edges and faces: their geometry, and finding them again after an edit."""
