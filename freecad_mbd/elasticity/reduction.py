"""Reducing a mesh to a few shapes: free modes, static shapes for each interface, and those of spinning."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from scipy import linalg, sparse
from scipy.sparse.linalg import LinearOperator, eigsh, splu

from ..errors import InputError
from ..model.surfaces import Indices
from ..model.volume_mesh import COLUMNS, ROWS, Reduction, VolumeMesh
from ..spatial import Array
from .elements import Elements
from .stress_shapes import stress_shapes
from .surface_patches import Patch, bearing_areas, rigid_fit, rigid_shifts

Report = Callable[[float], object]  # gets the share that is done, and raises to cancel
# Shares of a shape's strain energy. A mode or a response to spinning that adds less to the others is dropped.
NEW_IN_MODE, NEW_IN_SPIN = 1e-8, 1e-4
DISTINCT_INTERFACES = 1e-11  # the same share, below which two interfaces are one
MODE_TOLERANCE = 1e-7


class Shapes(NamedTuple):
    """A column for each. Besides the wrenches on the interfaces, only inertia loads them."""

    shifts: Array
    wrenches: Array


class FreePart:
    """A part that floats. Loads on it are balanced by its inertia, and its shifts have no mean motion."""

    def __init__(self, elements: Elements) -> None:
        self.node_masses, self.stiffness = elements.node_masses(), elements.stiffness()
        self.mass = sparse.kron(self.node_masses, sparse.identity(3), format="csr")
        nodes = elements.mesh.nodes
        self.arms = nodes - (self.node_masses @ nodes).sum(axis=0)
        rigid = rigid_shifts(self.arms).reshape(-1, 6)
        self._rigid = linalg.solve_triangular(
            linalg.cholesky(rigid.T @ (self.mass @ rigid)), rigid.T, trans="T"
        ).T
        self._momenta = self.mass @ self._rigid
        # Six unknowns that fix the rigid motion most firmly are held, so that the rest can be solved for.
        self._loose = np.sort(linalg.qr(self._rigid.T, mode="r", pivoting=True)[1][6:])
        self._factors = splu(
            self.stiffness[self._loose][:, self._loose].tocsc(),
            permc_spec="MMD_AT_PLUS_A",
            diag_pivot_thresh=0.0,
            options={"SymmetricMode": True},
        )

    def deflection(self, loads: Array) -> Array:
        shifts = np.zeros(loads.shape)
        shifts[self._loose] = self._factors.solve(
            (loads - self._momenta @ (self._rigid.T @ loads))[self._loose]
        )
        return self.without_mean_motion(shifts)

    def without_mean_motion(self, shifts: Array) -> Array:
        return shifts - self._rigid @ (self._momenta.T @ shifts)

    def modes(self, count: int, on_solve: Callable[[], object]) -> Array:
        def solve(loads: Array) -> Array:
            on_solve()
            return self.deflection(loads)

        size = self.arms.size
        count = min(count, size - 8)
        if not count:
            return np.zeros((size, 0))
        inverse = LinearOperator((size, size), solve, dtype=float)
        start = self.deflection(np.random.default_rng(0).standard_normal(size))
        return eigsh(
            self.stiffness, count, self.mass, sigma=0.0, OPinv=inverse, v0=start, tol=MODE_TOLERANCE
        )[1]

    def spin_responses(self) -> Array:
        """The centrifugal field is linear in the six products of the spin's components."""
        fields = np.zeros((6, 3, 3))
        fields[range(6), ROWS, COLUMNS] = fields[range(6), COLUMNS, ROWS] = 1.0
        fields[:3] -= np.eye(3)
        return self.deflection(self.mass @ (self.arms @ fields).reshape(6, -1).T)

    def energies(self, shapes: Array) -> Array:
        return np.einsum("ik,ik->k", shapes, self.stiffness @ shapes)

    def extended(self, basis: Shapes, added: Shapes, least: float) -> Shapes:
        """A basis that is orthonormal in strain energy, with what some shapes add to it."""
        shifts, wrenches = added
        for threshold in (least, 0.5):  # the second pass takes out the round-off of the first
            known = basis.shifts.T @ (self.stiffness @ shifts)
            shifts = self.without_mean_motion(shifts - basis.shifts @ known)
            energies, mixtures = np.linalg.eigh(shifts.T @ (self.stiffness @ shifts))
            mixtures = mixtures[:, energies > threshold] / np.sqrt(energies[energies > threshold])
            shifts, wrenches = shifts @ mixtures, (wrenches - basis.wrenches @ known) @ mixtures
        return Shapes(np.hstack([basis.shifts, shifts]), np.hstack([basis.wrenches, wrenches]))


def _elastic_coordinates(fits: Array, masses: Array) -> Array:
    """The mixtures of an orthonormal basis for a unit of each coordinate, given its interfaces' motions.

    These are Craig and Bampton's: the least energy that moves one interface, and the modes with all held.
    """
    scales = np.linalg.norm(fits, axis=1)
    orthogonal, triangle = linalg.qr((fits / scales[:, None]).T)
    count = len(fits)
    static = (
        linalg.solve_triangular(triangle[:count], orthogonal[:, :count].T).T / scales if count else fits.T
    )
    inner = orthogonal[:, count:]
    modal_masses, modes = np.linalg.eigh(inner.T @ masses @ inner)
    # Scaled so that a coordinate is the root mean square of its shape's displacement.
    return np.hstack([static, (inner @ modes / np.sqrt(modal_masses))[:, ::-1]])


def _basis(part: FreePart, fits: Array, modes: int, on_solve: Callable[[], object]) -> Shapes:
    def of_inertia(shifts: Array) -> Shapes:
        return Shapes(shifts, np.zeros((len(fits), shifts.shape[1])))

    static = part.deflection(fits.T)
    scales = part.energies(static) ** -0.5
    basis = part.extended(
        of_inertia(static[:, :0]), Shapes(static * scales, np.diag(scales)), DISTINCT_INTERFACES
    )
    if basis.shifts.shape[1] < len(fits):
        raise InputError("Two of its seats are all but the same. Give them the same faces, or separate ones.")
    vibrations, spins = part.modes(modes, on_solve), part.spin_responses()
    basis = part.extended(basis, of_inertia(vibrations / np.sqrt(part.energies(vibrations))), NEW_IN_MODE)
    return part.extended(basis, of_inertia(spins / np.sqrt(part.energies(spins).max())), NEW_IN_SPIN)


def reduce_mesh(
    mesh: VolumeMesh, patches: Sequence[Patch], poisson: float, modes: int, source: Indices, report: Report
) -> Reduction:
    report(0.0)
    elements = Elements(mesh, poisson)
    areas = [bearing_areas(mesh, patch) for patch in patches]
    interfaces = [rigid_fit(mesh, own) for own in areas]
    fits = np.reshape([fit for _, fit in interfaces], (-1, mesh.nodes.size))
    report(0.05)
    part = FreePart(elements)
    report(0.5)
    basis, wrenches = _basis(part, fits, modes, lambda: report(0.6))
    strain = _elastic_coordinates(fits @ basis, basis.T @ (part.mass @ basis))
    count = len(strain)
    shapes, stressing = (basis @ strain).reshape(-1, 3, count), basis.reshape(-1, 3, count)
    terms = np.concatenate([part.arms[:, :, None], shapes], axis=2).reshape(len(shapes), -1)
    moments = (terms.T @ (part.node_masses @ terms)).reshape(3, count + 1, 3, count + 1).swapaxes(1, 2)
    geometric = np.zeros((count,) * 3)
    for share, own in elements.geometric_stiffness(shapes, stressing):
        geometric += own
        report(0.75 + 0.2 * share)
    fields = stress_shapes(mesh, poisson, areas, basis, wrenches.reshape(-1, 6, count), part.deflection)
    return Reduction(
        source=source,
        centres=np.reshape([centre for centre, _ in interfaces], (-1, 3)),
        strain=strain.T,
        geometric=geometric,
        moments=moments,
        shifts=shapes[mesh.surface_nodes],
        **fields._asdict(),
    )
