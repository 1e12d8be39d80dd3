"""Marks the channels that depend on a share of load which statics leaves open."""

from .algebra import largest6, norm, six_at
from .codes import HELD
from .columns import EFFORT, FRICTION_LIMIT, POWER, freedom_column, link_column
from .reactions import effort_along, stress_on, with_moment_times, write_wrench
from .responses import load_term
from .site_outputs import DETERMINED, mark_shared_forces, mark_site_undetermined
from .workspace import Workspace


def mark_undetermined(w: Workspace) -> None:
    """Mark each load that some self-stress changes, and each friction force that others could take over.

    The row's joint columns serve as scratch.
    """
    for stress in range(w.stress_count):
        first, end = w.stress_band[2 * stress], w.stress_band[2 * stress + 1]
        least = 0.0
        for band in range(first, end):
            least = max(least, DETERMINED * largest6(stress_on(w, stress, band)))
        for band in range(first, end):
            link = w.band_link[band]
            write_wrench(w, link, stress_on(w, stress, band))
            for column in range(link_column(w, link), link_column(w, link + 1)):
                if abs(w.output_row[column]) > least:
                    w.undetermined[column] = 1
            wrench = with_moment_times(stress_on(w, stress, band), w.moment_arm)
            for k in range(w.link_freedoms[link], w.link_freedoms[link + 1]):
                work = effort_along(w, link, six_at(w.freedom_twist, k), wrench) * w.freedom_scale[k]
                if w.status[k] == HELD and abs(work) > least * w.moment_arm:
                    w.undetermined[freedom_column(w, k) + EFFORT] = 1
                    w.undetermined[freedom_column(w, k) + POWER] = 1
        for site in range(w.site_count):
            link = w.site_link[site]
            for term in range(w.site_terms[site], w.site_terms[site + 1]):
                if first <= w.link_band[link] < end:
                    wrench = with_moment_times(stress_on(w, stress, w.link_band[link]), w.moment_arm)
                    if norm(load_term(w, term, link, wrench, 0.0)) > least:
                        w.undetermined[freedom_column(w, w.site_freedoms[3 * site]) + FRICTION_LIMIT] = 1
                        if w.site_direction[site] != 0.0:
                            mark_site_undetermined(w, site)
    mark_shared_forces(w)
