"""Nonsmooth RATTLE: steps of second order that resolve contacts without locating events."""
