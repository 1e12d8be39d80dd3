"""For statics with contacts, which finds the sites' forces itself: the points, and what forces cause."""

from ..contact.complementarity import update_loads
from ..contact.delassus import find_delassus
from ..contact.site_islands import list_islands
from ..contact.unilateral import apply_at_sites
from ..dynamics.forward_dynamics import accelerate
from ..manifolds.contact_tracking import assign_pairs, reassign_pairs
from ..nonsmooth.contact_forces import add_site_power
from ..nonsmooth.equations_of_motion import set_up_loads, update_geometry
from ..spatial_algebra import scaled6, six_at
from ..workspace import Workspace
from .columns import write_wrench
from .indeterminate_channels import mark_self_stress
from .output_row import fill_output_row

OUTLINE_REACH = 1e-3  # as a fraction of the mechanism's size: outlines that are this near get a pair


def renew_contact_points(w: Workspace) -> bool:
    """Place every pair, after assigning those of outlines afresh."""
    if not update_geometry(w, w.time, True):
        return False
    if w.level_count > 0:
        reassign_pairs(w)
        assign_pairs(w, OUTLINE_REACH * w.length)
    return True


def record_given_forces(w: Workspace) -> bool:
    """Fill `output_row` with `site_force` as it is. Joints with friction get their loads' responses too."""
    w.evaluations += 1
    if not set_up_loads(w, w.time, False):
        return False
    list_islands(w, True)
    if w.site_terms[w.site_count] > 0:
        find_delassus(w)
    update_loads(w)
    apply_at_sites(w, w.site_force, 1.0)
    if not accelerate(w, 1.0, True):
        return False
    add_site_power(w)
    if not fill_output_row(w, False):
        return False
    for stress in range(w.stress_count):
        mark_self_stress(w, stress)
    for link in range(w.link_count if w.stress_count > 0 else 0):  # marking has used their columns
        write_wrench(w, link, scaled6(six_at(w.link_wrench, link), w.link_sign[link]))
    return True
