"""How a run with solids judges itself."""

from __future__ import annotations

import numpy as np

from ..model.notices import Notice, WarningKind
from ..results.result import Result
from ..results.solid_contacts import ContactChecks
from ..units.formatting import format_quantity
from .result_builder import energy_exchanged
from .system import System

MOST_DEPTH = 10.0  # in contact tolerances
MOST_UNCONVERGED = 0.2  # of the kicks; in a pile a few always are, and the next ones make up for them
MOST_ENERGY_MADE = 1e-2  # as a share of the energy exchanged


def judge_contacts(result: Result, system: System) -> None:
    """Set the result's checks, and add a warning for each that is out of bounds."""
    w, exchanged = system.w, energy_exchanged(result)
    # Lifting the parts by what they may overlap is no gain.
    unseen = MOST_DEPTH * w.contact_tolerance * w.total_mass * float(np.linalg.norm(w.gravity[:3]))
    checks = result.solids.checks = ContactChecks(
        depth=float(w.deepest_overlap),
        unconverged=w.unconverged_kicks / max(w.kick_count, 1),
        energy_made=float(w.energy_made / max(exchanged, unseen / MOST_ENERGY_MADE, 1e-300)),
    )
    findings = []
    if checks.depth > MOST_DEPTH * w.contact_tolerance:
        findings.append(f"Solids sank up to {format_quantity(checks.depth, 'm', 2)} into each other.")
    if checks.unconverged > MOST_UNCONVERGED:
        findings.append(
            f"The contact forces did not converge in {100 * checks.unconverged:.0f} % of the solves."
        )
    if checks.energy_made > MOST_ENERGY_MADE:
        findings.append(f"The contacts created {100 * checks.energy_made:.2g} % of the energy exchanged.")
    if findings and not result.message:  # a run that has failed tells its own cause and remedy
        remedy = "Run it again with a finer tolerance, and compare; or give tight fits some play."
        result.warnings.append(Notice(WarningKind.CONTACTS_IN_DOUBT, " ".join(findings), remedy))
