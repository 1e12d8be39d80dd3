"""Phrases of the warnings that bear on the answer itself, and so stand in the verdict too.

The last sentence of such a warning is its remedy.
"""

RADIUS_ASSUMED = "mm is assumed"
ON_STILL_PARTS = "is left out, since it acts only on"
NO_SURFACE = "joints of that type have no surface that rubs"
OFF_CENTRE = "is not the centre of the smaller face"
OTHER_VELOCITY = "does not fit the joints and drives"
PULLS = "pulls on its follower"
SINGULAR_REST = "The equilibrium is a singular position"

ALARMS = (RADIUS_ASSUMED, NO_SURFACE, OFF_CENTRE, ON_STILL_PARTS, OTHER_VELOCITY, PULLS, SINGULAR_REST)
