"""Laying out one shape for the search for contact points. Its own items are numbered from zero."""
