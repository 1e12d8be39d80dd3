"""Numbers that stand for zero and infinity, so that interpreted code never raises where compiled does not."""

EPSILON = 2.2e-16  # the spacing of doubles at 1
HUGE = 1e100  # a larger value has diverged. Its square is still finite
# Floors for divisors: TINY where the quotient is only compared, SMALL where it is multiplied further.
TINY, SMALL = 1e-300, 1e-100
TINY_PIVOT = 1e-290  # keeps a floor that is in proportion to a matrix above zero
TINY_NORM = 1e-150  # the square of a shorter vector underflows, so it has no direction
