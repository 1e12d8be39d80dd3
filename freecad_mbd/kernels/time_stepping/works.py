"""The work that the kicks do, for the energy balance."""

from ..codes import DISSIPATED, INPUT
from ..contact.unilateral import stored_energy
from ..nonsmooth.equations_of_motion import add_drive_power
from ..spatial_algebra import (
    Vec,
    add,
    add_scaled,
    add_scaled6,
    dot,
    dot6,
    one_if,
    set_vec,
    six_at,
    subtract,
    vec_at,
)
from ..workspace import Workspace
from .kick_solver import apply_impulses, is_at_rest
from .kicks import is_soft
from .manifold_list import COMPLIANT, SEPARATING

FIRST_KICK, SECOND_KICK = range(2)


def elastic_energy_of(w: Workspace) -> float:
    """What the compliant contacts store, J."""
    energy = 0.0
    for c in range(w.constraint_count):
        if w.constraint_kind[c] == COMPLIANT:
            energy += stored_energy(vec_at(w.constraint_compliance, c), w.constraint_gap[c])
    return energy


def work_of_kick(w: Workspace, span: float) -> Vec:
    """The impulses times their mean velocities (Kelvin's formula): of separating, soft and all other ones."""
    separating = soft = rigid = 0.0
    for m in range(w.manifold_count):
        change = add_scaled6(six_at(w.manifold_change, m), six_at(w.manifold_free, m), span)
        twist = add_scaled6(six_at(w.manifold_twist, m), change, 0.5)
        if is_at_rest(w, twist):
            continue
        work = dot6(six_at(w.manifold_wrench, m), twist)
        if w.constraint_kind[w.manifold_constraints[m]] == SEPARATING:
            separating += work
        elif is_soft(w, w.manifold_constraints[m]):
            soft += work
        else:
            rigid += work
    return separating, soft, rigid


def work_of_bias(w: Workspace, span: float) -> Vec:
    """What `work_of_kick` lacks for the turning of the constraints, in a first kick; negated in a second."""
    soft = rigid = 0.0
    for place in range(0 if w.is_shaken else w.manifold_enforced[w.manifold_count]):
        c = w.enforced[place]
        work = w.normal_impulse[c] * w.constraint_bend[c]
        work = 0.5 * span * (work + dot(vec_at(w.friction_impulse, c), vec_at(w.constraint_swerve, c)))
        soft, rigid = (soft + work, rigid) if is_soft(w, c) else (soft, rigid + work)
    return 0.0, soft, rigid


def work_in_crowd(w: Workspace, span: float) -> float:
    """The same in a shaken crowd. There a blow may meet a curvature that lasts for far less than the kick."""
    work = 0.0
    for m in range(w.manifold_count):
        work -= 0.5 * span * dot6(six_at(w.manifold_wrench, m), six_at(w.manifold_bias, m))
    return work


def note_rigid_work(w: Workspace, work: float) -> None:
    w.energy_surplus = max(w.energy_surplus + work, 0.0)
    w.energy_made = max(w.energy_made, w.energy_surplus)


def drive_power(w: Workspace) -> float:
    """For the accelerations and the forces as they stand, by inverse dynamics."""
    if not w.is_driven:
        return 0.0
    before = w.integral_rates[INPUT]
    add_drive_power(w)
    power, w.integral_rates[INPUT] = w.integral_rates[INPUT] - before, before
    return power


def account_for_kick(w: Workspace, kick: int, span: float) -> None:
    """Store the works of the kick just solved."""
    supplied, soft, rigid = add_scaled(
        work_of_kick(w, span), work_of_bias(w, span), one_if(kick == FIRST_KICK)
    )
    if w.is_shaken:
        rigid += work_in_crowd(w, span if kick == FIRST_KICK else -span)
    if w.is_driven:
        apply_impulses(w, span, 1.0)
        supplied += span * drive_power(w)
    set_vec(w.kick_work, kick, (supplied, soft, rigid))


def add_works(w: Workspace, step: float) -> None:
    """Add the works of the kicks to the integrals. The biases must be those of the step's end."""
    second = subtract(vec_at(w.kick_work, SECOND_KICK), work_of_bias(w, 0.5 * step))
    supplied, soft, rigid = add(vec_at(w.kick_work, FIRST_KICK), second)
    w.integrals[INPUT] += supplied
    w.integrals[DISSIPATED] -= soft + rigid + elastic_energy_of(w) - w.elastic_energy
    note_rigid_work(w, rigid)
