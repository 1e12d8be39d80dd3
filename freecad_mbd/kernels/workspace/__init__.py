"""Everything that the kernels read and write, grouped by the stage that fills it.

Bodies hang on a spanning tree of *links*, one link to a joint; each further link closes a loop. Links that
share loops form a *cluster*, and a link in no loop is a cluster by itself. A cluster's bodies, links,
freedoms and loops are numbered consecutively, after those of the cluster that carries it. Body 0 is the
ground.

Names follow Drake's monogram notation: R_WB is the orientation of frame B in W, p_WQ the position of point Q
from W's origin, V_WB a twist and A_WB a spatial acceleration. Vectors are in W's axes unless a suffix says
otherwise, and all is in SI units.

| Frame | What it is |
|---|---|
| W | The world's axes, with the origin at `middle`, which keeps round-off at the mechanism's own scale |
| B | A body. It coincides with W at time zero, so a point or axis as drawn is its value in B |
| Bcm, Bo | A body's centre of mass with the payloads that it carries, and its own |
| C | The origin of a cluster, which travels with it. Its twists and wrenches are taken about this point |
| J, L, Q | The centre of a joint; the point at which a loop is cut; a contact point, or any other |
"""

from .cable_fields import Cables
from .collision_fields import ContactPoints, Outlines, Primitives
from .contact_fields import ContactProblem, Recursion
from .evaluation_fields import Dynamics, Kinematics, Programs, State
from .flexible_fields import FlexibleBodies
from .front_fields import Fronts
from .model_fields import Followers, Forces, Meshes, Sites, Structure
from .period_fields import Periods
from .run_fields import EventSearch, Implicit, Integration, Output, Polynomials, Statistics
from .solid_fields import ShapeMeshes, SolidPoints, Solids
from .solid_run_fields import SteppedRun, Touches
from .static_fields import Statics
from .stepping_fields import Constraints, Kicks, QuasiVelocities, SolidLaws, Steps
from .surface_fields import Surfaces
from .tangent_fields import Tangent
from .tile_fields import Cores, Tiles, TileSearch


class Workspace(
    Statics,
    Tangent,
    FlexibleBodies,
    Fronts,
    TileSearch,
    Tiles,
    Cores,
    SolidLaws,
    Touches,
    SteppedRun,
    QuasiVelocities,
    Constraints,
    Kicks,
    Steps,
    Surfaces,
    SolidPoints,
    ShapeMeshes,
    Solids,
    Structure,
    Followers,
    Meshes,
    Forces,
    Sites,
    Cables,
    ContactPoints,
    Primitives,
    Outlines,
    State,
    Programs,
    Kinematics,
    Dynamics,
    ContactProblem,
    Recursion,
    Integration,
    EventSearch,
    Implicit,
    Polynomials,
    Statistics,
    Output,
    Periods,
):
    """The fields of all stages. engine/layout/ fills the constant ones and allocates the rest."""
