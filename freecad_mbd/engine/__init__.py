"""A Model as a System with a State, and the stepping of that State through time."""
