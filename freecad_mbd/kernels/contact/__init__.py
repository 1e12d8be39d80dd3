"""Unilateral contact and Coulomb friction: forces, modes and impacts."""
