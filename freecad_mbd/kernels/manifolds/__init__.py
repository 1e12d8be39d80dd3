"""Choosing the contact points of rims and outlines, where that depends on which of them carry load."""
