"""`hold`: a Model in, a Holding out."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

import numpy as np

from ...engine.layout.contact_arrays import site_warnings
from ...engine.release import Outcome, Release, Trial
from ...engine.solid_points import SolidPoints
from ...engine.stand_ins import as_drawn
from ...errors import InputError, quoted
from ...model import Model
from ...model.couplings import Toothed
from ...model.flexible import rigid_notes
from ...model.path_motors import with_path_motors
from ...spatial import Array
from ..simulation import COMPILING, Progress, Reporter, require_runnable
from ..surprises import surprises_at_rest
from .contact_tracing import BEARING
from .critical_friction import MOST_COEFFICIENT, least_holding
from .friction_demand import gap_warnings, giving_way, grips, undetermined_warnings
from .hold_result import Grip, Holding, Slip
from .holding_efforts import holding_efforts
from .holding_range import NoRange, check_joint, holding_range, holding_range_on_contacts
from .solid_supports import greatest_play, with_play_taken_up

# Shares of the least friction that holds, at which to see what slips. The next serves if one is undecided.
JUST_SHORT = (1 - 1e-5, 1 - 1e-3, 0.97, 0.7)
SETTLED = "The solids are drawn with play. This answer is for the pose in which they have taken it up."
JAMS = (
    "It jams: no finite force lets it slide. That is counted as holding, but the loads in its joints and "
    "contacts depend on their stiffness."
)


def hold(
    model: Model, joint: str | None = None, *, travel: bool = True, progress: Progress | None = None
) -> Holding:
    """Whether a model that is let go from rest in its pose stays there, under its loads at time 0.

    The range over which it does is found along `joint`, or along the only freedom. `travel=False` skips that,
    and the range of each drive's effort. `progress` is as for `simulate`.
    """
    require_runnable(model)
    model = with_path_motors(model)
    if joint is not None:
        if not isinstance(joint, str):
            raise InputError(f"Give the joint by its name, not as {joint!r:.60}.")
        check_joint(model, joint)
    report = Reporter(progress, "Solving")
    settled = None
    if model.has_solid_contact:
        release, verdict, settled = _let_go_of_solids(model, report)
    else:
        release, verdict = _let_go(model, report)
    found, reason, tick = None, "", partial(report, 0.6)
    if travel:
        try:
            if model.contacts or model.has_solid_contact:
                touching = _made_rigid(settled or model, release.made_rigid)
                found = holding_range_on_contacts(touching, bool(settled), joint, verdict.holds, tick)
            else:
                found = holding_range(release, joint, verdict.holds, tick)
        except NoRange as lack:
            reason = str(lack)
    efforts = holding_efforts(model, tick) if travel and verdict.holds else []
    report(1.0, "Solving")
    warnings = [*release.model.warnings, *site_warnings(model), *release.warnings, *verdict.warnings]
    warnings += rigid_notes(model.flexible)
    return Holding(
        holds=verdict.holds,
        margin=verdict.margin,
        least_coefficient=verdict.least_coefficient,
        slips=verdict.slips,
        grips=verdict.grips,
        drives=verdict.drives,
        efforts=efforts,
        range=found,
        no_range=reason,
        warnings=list(dict.fromkeys(warnings)),
        surprises=[surprise.text for surprise in surprises_at_rest(model, dict.fromkeys(warnings))],
        self_locking=_self_locking(model, verdict.grips),
    )


def _let_go(model: Model, report: Reporter, has_settled: bool = False) -> tuple[Release, Verdict]:
    release = Release(model, partial(report, 0.0, COMPILING), has_settled)
    report(0.0, "Solving")
    return release, Verdict(release, partial(report, 0.2))


def _let_go_of_solids(model: Model, report: Reporter) -> tuple[Release, Verdict, Model | None]:
    """Also returns the model with its play taken up, if the verdict is for that."""
    solids = SolidPoints(model, partial(report, 0.0, COMPILING))
    play = greatest_play(solids)
    drawn, has_play = as_drawn(solids, play), (solids.search(play).gap > solids.tolerance).any()
    # Between the walls of a tight fit, the loads could be shared so as to clamp the part.
    found = None if solids.loosen_fits() else _let_go(drawn, report)
    if found and (found[1].holds or not has_play):
        return *found, None
    if not (settled := with_play_taken_up(model, partial(report, 0.2))):
        return *(found or _let_go(drawn, report)), None
    bearing = as_drawn(SolidPoints(settled), touching=BEARING).replace(warnings=drawn.warnings)
    release, verdict = _let_go(bearing, report, has_settled=True)
    verdict.warnings += [SETTLED] * bool(has_play)
    return release, verdict, settled


def _made_rigid(model: Model, names: list[str]) -> Model:
    return model.replace(
        contacts=[c.replace(compliance=None) if c.name in names else c for c in model.contacts]
    )


def _self_locking(model: Model, grips: list[Grip]) -> list[str]:
    loaded = {grip.name for grip in grips if grip.used}
    return [j.name for j in model.joints if isinstance(j, Toothed) and j.is_self_locking and j.name in loaded]


class Verdict:
    """All that concerns the drawn pose."""

    def __init__(self, release: Release, tick: Callable[[], None]) -> None:
        self._release, self._tick, given = release, tick, release.coefficients
        self.margin: float | None = None
        self.least_coefficient: float | None = 0.0
        self.slips: list[Slip] = []
        self.warnings: list[str] = []
        if release.made_rigid:
            self.warnings.append(
                f"The compliance of {quoted(release.made_rigid)} is left out, "
                "since it is drawn just touching."
            )
        trial = self._try(given)
        self.grips: list[Grip] = [] if trial.outcome is Outcome.JAMS else grips(release)
        self.drives = release.loaded_drives() if trial.holds else []
        # What slides with more friction is not jammed, even if the way that it slides was not found.
        self._jams = trial.outcome is Outcome.JAMS and not any(
            self._try(factor * given).outcome is Outcome.MOVES for factor in (1.001, 1.1, 2)
        )
        self.warnings += [JAMS] * self._jams
        self.holds = trial.holds or self._jams
        if (self.holds or trial.is_balanced) and release.needs_no_friction():
            self.holds = True
            self.drives = release.loaded_drives()
            return
        self.margin, self.least_coefficient = 0.0, None
        if given.size:
            self._find_margin()
        if not self.margin:
            roughest = MOST_COEFFICIENT / given.max() if given.size else 1.0
            self._find_slips(given, (roughest, 100.0, 1.0, *JUST_SHORT, 0.0), with_frictionless=True)
        if not self.holds:
            self.warnings += gap_warnings(release)

    def _try(self, coefficients: Array) -> Trial:
        self._tick()
        return self._release.let_go(coefficients)

    def _holds(self, shares: Array, coefficient: float) -> bool:
        trial = self._try(coefficient * shares)
        return trial.holds or (self._jams and trial.outcome is Outcome.JAMS)

    def _find_margin(self) -> None:
        given = self._release.coefficients
        largest, ones = float(given.max()), np.ones(given.size)
        least = least_holding(partial(self._holds, given / largest), largest, self.holds)
        if least is None:
            return
        self.margin, self.least_coefficient = largest / least, least
        if given.min() < largest:  # it holds with `least` everywhere, as that lowers none
            self.least_coefficient = least_holding(partial(self._holds, ones), least, True)
        if not self.holds and self._try(least * (given / largest)).holds:
            self.grips = grips(self._release, self.margin)
        if self._find_slips(given / self.margin, JUST_SHORT, with_frictionless=False):
            self.warnings += undetermined_warnings(self._release)

    def _find_slips(self, coefficients: Array, shares: tuple[float, ...], with_frictionless: bool) -> bool:
        moves = any(self._try(share * coefficients).outcome is Outcome.MOVES for share in shares)
        self.slips = giving_way(self._release, with_frictionless) if moves else []
        return moves
