"""The saved sweeps, optimisations and syntheses."""

from __future__ import annotations

from ...model.parameters import Record
from ...sweeps.plans import OptimisationPlan, SweepPlan, SynthesisPlan

SWEEP, OPTIMISATION, SYNTHESIS = "Sweep", "Optimisation", "Synthesis"

RECORDS: dict[str, type[Record]] = {
    SWEEP: SweepPlan,
    OPTIMISATION: OptimisationPlan,
    SYNTHESIS: SynthesisPlan,
}
