"""The dimensions in which the Workspace's arrays are declared.

`V_WB: Annotated[Floats, BODIES, 6]` is a flat array with six entries for each body. It starts as zeros,
unless a `Fill` follows or the layout gives its entries. An array of shape `CLUSTERS + 1` that is named after
other items, such as `cluster_links`, holds the first index of each run and then the end of the last.
"""

from __future__ import annotations

from typing import NamedTuple


class Size(NamedTuple):
    """A count that depends on the model or on the run."""

    name: str
    extra: int = 0

    def __add__(self, extra: int) -> Size:  # type: ignore[override]
        return Size(self.name, self.extra + extra)


class Fill:
    """The values that are repeated to fill a new array."""

    def __init__(self, *pattern: float) -> None:
        self.pattern = pattern


# Set by the model.
ONE = Size("one")  # for arrays of a fixed length
BODIES, PROBES, CLUSTERS, LINKS = Size("bodies"), Size("probes"), Size("clusters"), Size("links")
MOTIONS, FREEDOMS, BALLS = Size("motions"), Size("freedoms"), Size("balls")
LOOPS, MEMBERS, LOOP_LINKS = Size("loops"), Size("members"), Size("loop_links")
HUBS = Size("hubs")  # links that lie in many loops
POSES = Size("poses")  # the bodies, then the far end of each link that closes a loop
POSITIONS = Size("positions")  # the freedoms, then a quaternion for each ball
INTEGRALS = Size("integrals")
STATES = Size("states")  # positions, rates and integrals
SPANS, SPAN_TERMS = Size("spans"), Size("span_terms")
FOLLOWERS, TRACKS, TRACK_PIECES = Size("followers"), Size("tracks"), Size("track_pieces")
FORCES, CONTACTS, PAIRS = Size("forces"), Size("contacts"), Size("pairs")
READINGS = Size("readings")  # the channels that laws read
SITES, TERMS, MESHES = Size("sites"), Size("terms"), Size("meshes")
SEGMENTS, LEGS = Size("segments"), Size("legs")  # of cables
ROWS = Size("rows")  # the directions of all sites
LEVELS, SIDES, EDGES = Size("levels"), Size("sides"), Size("edges")
PIECES, TREE_NODES = Size("pieces"), Size("tree_nodes")
PROGRAMS, INSTRUCTIONS, REGISTERS = Size("programs"), Size("instructions"), Size("registers")
TABLE_DATA, GUARDS = Size("table_data"), Size("guards")
SIGNALS = Size("signals")  # the sites' event functions, then the guards'
COLUMNS = Size("columns")  # of a row of results

# Set by the methods.
STAGES, PANEL_NODES = Size("stages"), Size("panel_nodes")

# Capacities, which grow when a kernel returns OUT_OF_CAPACITY or NEEDS_MATRICES.
BASIS_ENTRIES, MASS_ENTRIES = Size("basis_entries"), Size("mass_entries")
JACOBIAN_COLUMNS, STRESS_WRENCHES, CORE = Size("jacobian_columns"), Size("stress_wrenches"), Size("core")
ONCE_IMPLICIT = Size("once_implicit")  # 1 from then on

# Set by a run.
CONDITIONS, SAMPLES, TABLE_ROWS = Size("conditions"), Size("samples"), Size("table_rows")
PANEL_COLUMNS, KEPT_COLUMNS = Size("panel_columns"), Size("kept_columns")
KEPT_ENTRIES, TAPE_ENTRIES = Size("kept_entries"), Size("tape_entries")
