"""The commands and outcomes of runs with solids."""

from ...codes import RECORD_INSTANT

NOTE_START, ADVANCE_IN_STEPS, RECORD_TOUCHES = range(RECORD_INSTANT + 1, RECORD_INSTANT + 4)
SEARCH_STEP, SEARCH_POSE = range(RECORD_TOUCHES + 1, RECORD_TOUCHES + 3)
NEEDS_TABLES, SITES_CHANGED, SOLIDS_PARTED, SOLIDS_MEET = range(80, 84)
AFTER_A_STEP = SITES_CHANGED, SOLIDS_PARTED
IDLE, TAKEN, SAMPLING = range(3)  # the phases of a step, at each of which the loop can pause
