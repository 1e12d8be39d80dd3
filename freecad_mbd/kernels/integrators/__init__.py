"""Stepping through time, with error control and event location."""
